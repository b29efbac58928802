//! Brew & Fool: give the Royal Alchemist an ingredient, or fool them and risk the King's fine.

mod board;
mod invariants;
mod knowledge;
mod rules;
mod spells;
mod stored;
mod strategy;
mod table;

use std::collections::HashMap;

use serde::Deserialize;

use crate::game::Seating;
use crate::util::counts::Counts;

const KINDS: [&str; 13] = [
    "amber",
    "brimstone",
    "coral",
    "dew",
    "ember",
    "fern",
    "garnet",
    "hemlock",
    "steal",
    "spoil",
    "scry",
    "conjure",
    "sabotage",
];
const INGREDIENTS: u8 = 8;
const STEAL: u8 = 8;
const SPOIL: u8 = 9;
const SCRY: u8 = 10;
const CONJURE: u8 = 11;
/// The kinds before this one are the deck's.
const SABOTAGE: u8 = 12;

/// The two ways to win: this many of one kind, or as the Royal, a potion of this size and variety.
const OF_ONE_KIND: u8 = 7;
const POTION_SIZE: u8 = 10;
const POTION_KINDS: u8 = 6;

/// Sources of chance.
const DECK: u8 = 0;
const EMBLEM: u8 = 1;
const THEFTS: u8 = 2;

/// The first action id of each group.
mod action {
    pub const PLAY: u8 = 0;
    pub const GIVE: u8 = 13;
    pub const SPOIL: u8 = 25;
    pub const DEPOSIT: u8 = 33;
    pub const SKIP: u8 = 41;
    pub const TARGET: u8 = 42;
}

/// The first outcome id of each group.
mod outcome {
    pub const CARD: u8 = 0;
    pub const EMBLEM: u8 = 12;
}

#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum StepKind {
    Card,
    Emblem,
    Play,
    Give,
    Target,
    Spoil,
    Deposit,
}

/// Why a game ended.
#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Reason {
    Potion,
    SevenOfAKind,
    MaxRounds,
}

type Cards = Counts<2>;
type Cauldron = Counts<1>;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Emblem {
    Lot,
    Rotate,
}

#[derive(Clone, Deserialize)]
pub struct BrewAndFool {
    #[serde(rename = "players")]
    seating: Seating,
    emblem: Emblem,
    hand: u8,
    draws: u8,
    deposits: u8,
    max_rounds: u16,
    #[serde(rename = "cards", deserialize_with = "deck")]
    deck: Cards,
}

fn deck<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Cards, D::Error> {
    #[derive(Deserialize)]
    struct CardFile {
        deck: HashMap<String, u8>,
    }
    Ok(Cards::from_names(&KINDS, &CardFile::deserialize(deserializer)?.deck))
}
