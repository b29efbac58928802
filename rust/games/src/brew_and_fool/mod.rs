//! Brew & Fool: give the Royal Alchemist an ingredient, or fool them and risk the King's fine.

mod board;
mod edit;
mod invariants;
mod knowledge;
mod lanes;
mod memory;
mod rules;
mod setup;
mod spells;
mod stored;
mod strategy;
mod table;

use serde::Deserialize;
use witchcore::game::{MAX_SEATS, Seating};
use witchcore::util::bits::BitSet;
use witchcore::util::counts::Counts;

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

/// The Royal wins with a potion of this size and variety.
const POTION_SIZE: u8 = 10;
const POTION_KINDS: u8 = 6;

const FINE: u8 = 2;
const CONJURED: u8 = 2;

/// Sources of chance.
const DECK: u8 = 0;
const EMBLEM: u8 = 1;
const THEFTS: u8 = 2;

witchcore::ids!(mod action {
    PLAY[KINDS.len()],
    GIVE[SABOTAGE],
    SPOIL[INGREDIENTS],
    DEPOSIT[INGREDIENTS],
    SKIP,
    TARGET[MAX_SEATS - 1],
});
witchcore::ids!(mod outcome { CARD[SABOTAGE], EMBLEM[MAX_SEATS] });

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

enum OfTargets {}
/// A set of other seats as actions count them: member 0 is the next seat clockwise.
type Targets = BitSet<OfTargets>;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Emblem {
    Lot,
    Rotate,
}

#[derive(Clone)]
pub struct BrewAndFool {
    seating: Seating,
    emblem: Emblem,
    hand: u8,
    draws: u8,
    deposits: u8,
    max_rounds: u16,
    alike_to_win: u8,
    deck: Cards,
}
