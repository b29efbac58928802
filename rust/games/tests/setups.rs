//! The core refuses a bad setup itself, and can play every one that it accepts.

mod common;

use common::setups;
use serde_json::{Value, json};
use witchcore::Error;
use witchcore::util::rng::Stream;
use witchcore_games::load;

/// Sets the value at a path such as `/cards/deck/milk`, which may end in a new key.
fn set(setup: &mut Value, path: &str, value: Value) {
    let (parent, key) = path.rsplit_once('/').unwrap();
    match setup.pointer_mut(parent).unwrap() {
        Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
        table => table[key] = value,
    }
}

/// Each row is a change to the game's first setup, and words that its error must have.
fn assert_refuses(game: &str, rows: &[(&str, Value, &str)]) {
    let (_, good) = setups().into_iter().find(|&(name, _)| name == game).unwrap();
    let unknown_keys =
        [("/colour", json!(1), "unknown field `colour`"), ("/cards/extra", json!({}), "`extra`")];
    for (path, value, cause) in rows.iter().chain(&unknown_keys) {
        let mut setup = good.clone();
        set(&mut setup, path, value.clone());
        let Err(Error::Option(message)) = load(game, &setup.to_string()) else {
            panic!("{path} = {value} is taken")
        };
        assert!(message.contains(cause), "{path} = {value}: {message}");
    }
}

#[test]
fn schoko_hexe_names_what_is_wrong() {
    let rows = [
        ("/players", json!(9), "players: invalid value: integer `9`, expected a whole number from 2 to 6"),
        ("/players", json!(-2), "from 2 to 6"),
        ("/players", json!(2.5), "from 2 to 6"),
        ("/trading", json!(true), "trading needs 5 or 6 players, not 2"),
        ("/trading", json!("yes"), "trading: invalid type"),
        ("/cards/deck/milk", json!(0), "cards.deck.milk: an ingredient needs"),
        ("/cards/deck/milk", json!(256), "cards.deck.milk: invalid value"),
        ("/cards/deck/milk", json!(6), "at most 255 cards, not 256"),
        ("/cards/deck/salt", json!(0), "unknown kind \"salt\""),
        ("/cards/deck", json!({"cocoa": 1}), "missing kind \"sugar\""),
    ];
    assert_refuses("schoko_hexe", &rows);
}

#[test]
fn brew_and_fool_names_what_is_wrong() {
    let rows = [
        ("/players", json!(2), "from 3 to 6"),
        ("/emblem", json!("vote"), "emblem: unknown variant `vote`"),
        ("/hand", json!(11), "from 0 to 10"),
        ("/draws", json!(0), "from 1 to 5"),
        ("/deposits", json!(11), "from 1 to 10"),
        ("/max_rounds", json!(1001), "from 1 to 1000"),
        ("/alike_to_win", json!(1), "from 2 to 30"),
        ("/cards/deck/sabotage", json!(1), "unknown kind \"sabotage\""),
        ("/cards/deck/hemlock", json!(0), "cards.deck.hemlock"),
    ];
    assert_refuses("brew_and_fool", &rows);
}

#[test]
fn witchs_brew_names_what_is_wrong() {
    let shelf = json!({"threshold": 1, "points": 1});
    let no_ravens = json!({
        "cauldrons": {"copper": [], "iron": [], "silver": []},
        "shelves": {"cutpurse": [shelf], "begging_monk": []},
    });
    let rows = [
        ("/players", json!(6), "from 3 to 5"),
        ("/players", json!(5), "barred_roles needs 3 or 4 players, not 5"),
        ("/max_sets", json!(0), "from 1 to 1000"),
        ("/ravens_to_end", json!(80), "at least 80 ravens to end a game"),
        ("/cards", no_ravens, "at least 4 ravens to end a game, not 0"),
        ("/cards/cauldrons/iron/1/cost/red", json!(16), "cards.cauldrons.iron[1].cost.red: invalid value"),
        ("/cards/cauldrons/iron/1/cost/gold", json!(1), "unknown field `gold`"),
        ("/cards/cauldrons/iron/0/threshold", json!(1), "unknown field `threshold`"),
        ("/cards/shelves/cutpurse/0/points", json!(16), "from 0 to 15"),
        ("/cards/shelves/cutpurse", json!(vec![shelf; 17]), "cutpurse: must have 0 to 16 items, not 17"),
    ];
    assert_refuses("witchs_brew", &rows);
}

#[test]
fn tricks_and_wits_names_what_is_wrong() {
    let rows = [
        ("/players", json!(5), "from 2 to 4"),
        ("/lone", json!("kids"), "needs 3 players, not 2"),
        ("/lone", json!("cats"), "lone: unknown variant"),
        ("/talk", json!(true), "talk needs 3 or 4 players, not 2"),
        ("/pairs_leave", json!("never"), "pairs_leave: unknown variant"),
        ("/cards/actions/kids", json!([]), "kids: must have 6 to 30 items, not 0"),
        ("/cards/actions/kids/0/number", json!(0), "from 1 to 36"),
        ("/cards/actions/kids/0/number", json!(3), "two cards have the number 3"),
        ("/cards/actions/kids/0/number", json!(24), "two cards have the number 24"),
        ("/cards/actions/kids/0/verbs", json!([]), "must have 1 to 7 items"),
        ("/cards/actions/kids/0/verbs", json!(["take", "take"]), "card 1 has one of its verbs twice"),
        ("/cards/rolls/die/2", json!("jump"), "cards.rolls.die[2]: unknown variant `jump`"),
        ("/cards/rolls/shadow", json!(["peek"]), "shadow: must have 6 items, not 1"),
    ];
    assert_refuses("tricks_and_wits", &rows);
}

#[test]
fn text_that_is_no_setup_is_refused() {
    for (game, setup) in setups() {
        let text = setup.to_string();
        for bad in ["", "null", "{}", "[]", &text[..text.len() / 2], &"[".repeat(10_000)] {
            assert!(matches!(load(game, bad), Err(Error::Option(_))), "{game} takes {bad}");
        }
    }
}

/// Changes one value somewhere inside `value`, often to one at or just beyond a limit.
fn mutate(value: &mut Value, stream: &mut Stream) {
    let numbers = [0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 15, 16, 36, 37, 64, 200, 255, 256, 1000, 1001, 65_536, -1];
    let words = ["kids", "last", "rotate", "mark", "push", "shuffle", "swap", "take", ""];
    let odd = [json!(null), json!(true), json!(1.5), json!("2"), json!([]), json!({})];
    let mut any = |count: usize| stream.below(count as u64) as usize;
    match (any(12), value) {
        (0, value) => *value = odd[any(odd.len())].clone(),
        (1, Value::Array(items)) => items.truncate(any(items.len() + 1)),
        (2, Value::Array(items)) if !items.is_empty() => items.extend(vec![items[0].clone(); any(16)]),
        (_, Value::Array(items)) if !items.is_empty() => {
            let index = any(items.len());
            mutate(&mut items[index], stream);
        }
        (roll, Value::Object(table)) if !table.is_empty() => {
            let key = table.keys().nth(any(table.len())).unwrap().clone();
            if roll == 1 { drop(table.remove(&key)) } else { mutate(&mut table[&key], stream) }
        }
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, value @ Value::String(_)) => *value = json!(words[any(words.len())]),
        (_, value) => *value = json!(numbers[any(numbers.len())]),
    }
}

#[test]
fn every_mutated_setup_that_is_accepted_passes_the_audit() {
    let mut stream = Stream::new(1);
    for (game, good) in setups() {
        let (mut setup, mut accepted) = (good, 0);
        for number in 0..400 {
            // Accepted changes add up, so the walk reaches setups with many limits met at once.
            let mut changed = setup.clone();
            mutate(&mut changed, &mut stream);
            match load(game, &changed.to_string()) {
                Ok(engine) => {
                    engine.audit(16 * number).unwrap_or_else(|broken| panic!("{game} {changed}: {broken}"));
                    (setup, accepted) = (changed, accepted + 1);
                }
                Err(error) => assert!(matches!(error, Error::Option(_)), "{game} {changed}: {error}"),
            }
        }
        assert!((5..350).contains(&accepted), "{game}: {accepted} changes were accepted");
    }
}
