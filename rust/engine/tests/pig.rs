//! A game from outside the crate gets states, playouts, views, search, bots and batches.

#[path = "../examples/pig.rs"]
mod pig;

use witchcore::batch::{Batch, Orders, VecEnvSetup};
use witchcore::bots::{Bot, Policy};
use witchcore::step::{ChanceMode, EventReader};

#[test]
fn the_example_runs() {
    pig::main().unwrap();
}

#[test]
fn its_invariants_hold() {
    let engine = witchcore::erase(pig::Pig).unwrap();
    assert!((0..200).all(|seed| engine.audit(seed).unwrap() > 30));
}

#[test]
fn the_heuristic_and_the_search_beat_random_play() {
    assert!(pig::contest(Policy::Heuristic, Policy::Random, 1000).unwrap().0 > 0.8);
    assert!(pig::contest(Policy::Mcts { iterations: 50 }, Policy::Random, 30).unwrap().0 > 0.6);
}

#[test]
fn states_and_views_show_the_game_and_can_be_stored() {
    let engine = witchcore::erase(pig::Pig).unwrap();
    let mut state = engine.clone().new_state(0, ChanceMode::Manual).unwrap();
    [0, 5, 0, 3, 1].into_iter().for_each(|id| state.apply(id).unwrap());
    let view = engine.clone().decode_state(&state.encode()).unwrap().view(1);
    let view = engine.clone().decode_view(&view.encode()).unwrap();
    let fields = ["scores", "turn_total"].map(String::from);
    assert_eq!(view.table().json(&fields).unwrap(), r#"{"scores":[10,0],"turn_total":0}"#);
    assert_eq!(view.observation(), [1, 0, 1, 0, 1, 0, 10, 0]);
    assert_eq!(view.events(&mut EventReader::default())[1], (-1, "die 6".to_owned()));
}

#[test]
fn a_batch_plays_games_to_their_end() {
    let opponents = vec![Bot::from(Policy::Heuristic)];
    let setup = VecEnvSetup { envs: 1, seed: 1, opponents, seat: Some(0), threads: 1 };
    let mut env = witchcore::erase(pig::Pig).unwrap().new_vec_env(setup).unwrap();
    let (mut rewards, mut terminated) = ([0.0], [false]);
    let stop = Orders { actions: vec![1], waiting: vec![], resigning: vec![] };
    for step in 0..200 {
        let batch = Batch {
            observations: &mut [0; 8],
            masks: &mut [false; 2],
            seats: &mut [0],
            rewards: &mut rewards,
            terminated: &mut terminated,
            truncated: &mut [false],
            final_observations: &mut [0; 8],
        };
        if step == 0 { env.reset(None, batch, &|| false) } else { env.step(&stop, batch, &|| false) }
            .unwrap();
        if terminated[0] {
            break;
        }
    }
    assert_eq!((terminated, rewards), ([true], [-1.0]), "a seat that never rolls loses");
}
