//! What several tests share.

use serde_json::{Value, json};

/// Small and odd cards, which run out sooner than the built-in ones.
pub fn setups() -> Vec<(&'static str, Value)> {
    let deck = json!({"cocoa": 1, "sugar": 3, "milk": 5, "vanilla": 7, "raisins": 9, "hazelnuts": 130, "witch": 100});
    let cauldrons = json!([{"cost": {}, "points": 0, "raven": true}, {"cost": {"red": 2, "green": 1}, "points": 15, "raven": true}]);
    let shelves =
        json!([{"threshold": 0, "points": 1, "raven": false}, {"threshold": 4, "points": 3, "raven": true}]);
    let potions = json!({
        "cauldrons": {"copper": cauldrons, "iron": cauldrons, "silver": []},
        "shelves": {"cutpurse": shelves, "begging_monk": shelves},
    });
    let verbs = ["mark", "peek", "reveal", "shuffle", "push", "swap", "take"];
    let team = |first: usize| {
        (0..7)
            .map(|card| json!({"number": first + 2 * card, "verbs": [verbs[card], if card < 6 { "take" } else { "swap" }]}))
            .collect::<Value>()
    };
    let tricks = json!({"actions": {"kids": team(1), "witches": team(24)}, "rolls": {"die": verbs[1..], "shadow": verbs[..6]}});
    let brew = json!({
        "amber": 9, "brimstone": 1, "coral": 2, "dew": 3, "ember": 4, "fern": 5, "garnet": 1, "hemlock": 2,
        "steal": 3, "spoil": 2, "scry": 2, "conjure": 2,
    });
    let mut setups = Vec::new();
    for players in 2..=6 {
        setups.push(("schoko_hexe", json!({"players": players, "trading": false, "cards": {"deck": deck}})));
        if players >= 5 {
            setups
                .push(("schoko_hexe", json!({"players": players, "trading": true, "cards": {"deck": deck}})));
        }
        if (3..=5).contains(&players) {
            setups.push((
                "witchs_brew",
                json!({"players": players, "barred_roles": players < 5, "max_sets": 10, "cards": potions}),
            ));
        }
        if players <= 4 {
            setups.push((
                "tricks_and_wits",
                json!({"players": players, "lone": "witches", "talk": players > 2, "cards": tricks}),
            ));
            let options = json!({"players": players, "lone": "witches", "talk": false, "pairs_leave": "last", "cards": tricks});
            setups.push(("tricks_and_wits", options));
        }
        if players >= 3 {
            let options = json!({"players": players, "emblem": "lot", "hand": 4, "draws": 2, "deposits": 2, "max_rounds": 12, "cards": {"deck": brew}});
            setups.push(("brew_and_fool", options));
        }
    }
    setups
}
