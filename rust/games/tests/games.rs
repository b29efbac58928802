//! Every game through every algorithm, with overflow checks and debug assertions on.

mod common;

use std::sync::Arc;

use common::setups;
use witchcore::AnyEngine;
use witchcore::bots::{Bot, Policy};
use witchcore::game::Playout;
use witchcore::play::AnyState;
use witchcore::run::{Method, Schedule};
use witchcore::step::ChanceMode;
use witchcore::util::cpu::{instruction_sets, use_instruction_set};
use witchcore::util::rng::game_seed;

fn engines() -> impl Iterator<Item = Arc<dyn AnyEngine>> {
    setups().into_iter().map(|(name, setup)| witchcore_games::load(name, &setup.to_string()).unwrap())
}

fn everyone(engine: &dyn AnyEngine, policy: Policy) -> Vec<Bot> {
    vec![Bot::from(policy); engine.game_info().teams.len()]
}

/// The game that has `seed`, one step at a time.
fn stepped(engine: &Arc<dyn AnyEngine>, bots: &[Bot], seed: u64) -> Box<dyn AnyState> {
    let mut state = engine.clone().new_state(seed, ChanceMode::Auto).unwrap();
    while let Some(seat) = state.pending().seat() {
        let bot = &bots[usize::from(seat)];
        let action = state.choose(bot, bot.seed(seed, seat), &mut Default::default(), &|| false).unwrap();
        state.apply(action).unwrap();
    }
    state
}

#[test]
fn invariants_hold_at_every_step() {
    for engine in engines() {
        for seed in (0..100).flat_map(|number| [number, 64 * number]) {
            assert!(engine.audit(seed).unwrap() > 0);
        }
    }
}

#[test]
fn every_method_gives_the_games_that_single_steps_give() {
    for engine in engines() {
        let (bots, mut opening) =
            (everyone(&*engine, Policy::Random), engine.clone().new_state(0, ChanceMode::Manual).unwrap());
        let stepped: Vec<_> =
            (0..75).map(|number| stepped(&engine, &bots, game_seed(7, number)).playout(0)).collect();
        let sets = instruction_sets().into_iter().rev();
        for (name, method) in sets.flat_map(|(name, _)| [(name, Method::Lanes), (name, Method::Scalar)]) {
            use_instruction_set(Some(name)).unwrap();
            let mut playouts = vec![Playout::default(); stepped.len()];
            opening
                .runner(&bots, method)
                .play(&Schedule::new(bots.len() as u8, 7, 0), 0, &mut playouts, &mut Vec::new(), &|| false)
                .unwrap();
            assert_eq!(playouts, stepped, "{name}, {method:?}");
        }
    }
}

#[test]
fn views_of_searched_games_survive_encoding_and_sampling() {
    for engine in engines() {
        let bots = everyone(&*engine, Policy::Mcts { iterations: 8 });
        let mut end = stepped(&engine, &bots, 1);
        let mut replay = engine.clone().new_state(0, ChanceMode::Manual).unwrap();
        for (seed, step) in (0..).zip(end.history()) {
            replay.apply(step.id).unwrap();
            let view = replay.view(1);
            assert_eq!(view.observation().len(), engine.layout().size);
            if seed % 5 == 0 {
                let restored = engine.clone().decode_view(&view.encode()).unwrap();
                assert_eq!(
                    restored.sample(seed, ChanceMode::Manual).unwrap().view(1).encode(),
                    view.encode()
                );
            }
        }
        assert_eq!(replay.view(0).encode(), end.view(0).encode());
    }
}
