//! Any edit is refused, or gives a position that plays like any other, with overflow checks on.

mod common;

use std::sync::Arc;

use common::setups;
use serde_json::{Map, Value, json};
use witchcore::AnyEngine;
use witchcore::bots::{Bot, Policy};
use witchcore::game::{Playout, Refusal};
use witchcore::play::AnyState;
use witchcore::run::{Method, Schedule};
use witchcore::step::ChanceMode;
use witchcore::util::rng::{Stream, game_seed};

/// For each setup. `WITCHCORE_EDITS` asks for more.
const EDITS: u64 = 400;

fn pick<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[stream.below(items.len() as u64) as usize]
}

/// Every unfinished position of a few games, chance steps included.
fn positions(engine: &Arc<dyn AnyEngine>, stream: &mut Stream) -> Vec<Box<dyn AnyState>> {
    let mut positions = Vec::new();
    for _ in 0..3 {
        let mut state = engine.clone().new_state(0, ChanceMode::Manual).unwrap();
        while !state.pending().is_over() {
            positions.push(state.duplicate());
            state.apply(*pick(&state.pending().legal.iter().collect::<Vec<_>>(), stream)).unwrap();
        }
    }
    positions
}

fn settable(state: &dyn AnyState) -> Vec<String> {
    match state.edit(r#"{"nonsense": 0}"#) {
        Err(Refusal::UnknownName(_, _, fields)) => fields,
        _ => panic!("an unknown field is refused by name"),
    }
}

/// Changes one thing, somewhere inside a value.
fn mutate(value: &mut Value, stream: &mut Stream) {
    match (value, stream.below(8)) {
        (Value::Array(items), choice) if !items.is_empty() => {
            let [one, other] = [(); 2].map(|()| stream.below(items.len() as u64) as usize);
            match choice {
                0 => drop(items.remove(one)),
                1 => items.push(items[one].clone()),
                2 => items.swap(one, other),
                _ => mutate(&mut items[one], stream),
            }
        }
        (Value::Object(entries), _) if !entries.is_empty() => {
            let index = stream.below(entries.len() as u64) as usize;
            mutate(entries.values_mut().nth(index).unwrap(), stream);
        }
        (Value::Bool(flag), _) => *flag ^= true,
        (value, _) => *value = json!(pick(&[0, 0, 0, 1, 1, 2, 3, 4, 6, 9, 20, 128, 255, 1000], stream)),
    }
}

/// Some fields of another position, most often one at the same kind of step, with a few things changed.
fn some_edit(state: &dyn AnyState, positions: &[Box<dyn AnyState>], stream: &mut Stream) -> String {
    let step = |state: &dyn AnyState| (state.pending().actor, state.pending().kind);
    let others: Vec<_> = (0..20).map(|_| &**pick(positions, stream)).collect();
    let donor = others.iter().find(|&&other| step(other) == step(state)).unwrap_or(&others[0]);
    let one_in = 1 + stream.below(6);
    let names: Vec<_> = settable(state).into_iter().filter(|_| stream.below(one_in) == 0).collect();
    let fields: Map<_, _> = serde_json::from_str(&donor.table().json(&names).unwrap()).unwrap();
    let mut fields = Value::Object(fields);
    (0..stream.below(3) * u64::from(!names.is_empty())).for_each(|_| mutate(&mut fields, stream));
    fields.to_string()
}

fn plays_like_any_other(engine: &Arc<dyn AnyEngine>, start: &mut dyn AnyState, seed: u64) {
    let players = engine.game_info().teams.len();
    assert_eq!(engine.clone().decode_state(&start.encode()).unwrap().encode(), start.encode());
    let policies = [Policy::Random, Policy::Random, Policy::Heuristic, Policy::Mcts { iterations: 3 }];
    let bots: Vec<_> = policies.map(Bot::from).into();
    for is_mixed in [false, true] {
        let (mut state, own_seed) = (start.duplicate(), game_seed(seed, 0));
        state.redraw(own_seed, ChanceMode::Auto).unwrap();
        while let Some(seat) = state.pending().seat() {
            let number = state.decisions() as usize;
            if is_mixed && (number < players || number.is_multiple_of(16)) {
                // Opening a view samples it, and checks the invariants and all that it remembers.
                engine.clone().decode_view(&state.view((number % players) as u8).encode()).unwrap();
            }
            let bot = &bots[if is_mixed { (3 + number) % if number < 8 { 4 } else { 3 } } else { 0 }];
            let action =
                state.choose(bot, bot.seed(own_seed, seat), &mut Default::default(), &|| false).unwrap();
            assert!(state.pending().legal.contains(action));
            state.apply(action).unwrap();
            assert!(state.decisions() <= engine.game_info().max_decisions);
        }
        engine.clone().decode_view(&state.view(0).encode()).unwrap();
        if !is_mixed {
            let mut playouts = [Playout::default(); 17];
            let runner = start.runner(&vec![bots[0].clone(); players], Method::default());
            runner
                .play(&Schedule::new(players as u8, seed, 0), 0, &mut playouts, &mut Vec::new(), &|| false)
                .unwrap();
            assert_eq!(playouts[0], state.playout(0));
        }
    }
}

#[test]
fn an_edit_is_refused_or_plays_like_any_position() {
    let edits = std::env::var("WITCHCORE_EDITS").map_or(EDITS, |edits| edits.parse().unwrap());
    for (name, setup) in setups() {
        let engine = witchcore_games::load(name, &setup.to_string()).unwrap();
        let stream = &mut Stream::new(1);
        let (mut positions, mut accepted) = (positions(&engine, stream), 0);
        for seed in 0..edits {
            let state = pick(&positions, stream);
            let fields = some_edit(&**state, &positions, stream);
            // Shown if the test fails.
            println!("{name} {}, at {:?}: {fields}", setup["players"], state.pending());
            if let Ok(mut edited) = state.edit(&fields) {
                assert_eq!(edited.pending().actor, state.pending().actor);
                plays_like_any_other(&engine, &mut *edited, seed);
                accepted += 1;
                // Later edits build on this one, and so stray further from any game.
                positions.push(edited);
            }
        }
        assert!((edits / 10..edits * 9 / 10).contains(&accepted), "{name}: {accepted} of {edits}");
    }
}
