//! Witch's Brew: pick five roles in secret, then gamble on each one's full action or take its favor.

mod board;
mod cards;
mod collecting;
mod goods;
mod invariants;
mod knowledge;
mod roles;
mod rules;
mod stored;
mod strategy;
mod table;

use serde::Deserialize;

use self::cards::Cards;
use crate::game::Seating;

const MAX_PLAYERS: usize = 5;
const HAND_SIZE: u8 = 5;
const RAVENS_TO_END: u8 = 4;

/// Sources of chance.
const BOOKS: u8 = 0;
const BARS: u8 = 1;

/// The first action id of each group.
mod action {
    pub const PICK: u8 = 0;
    pub const LEAD: u8 = 12;
    pub const CLAIM: u8 = 24;
    pub const FAVOR: u8 = 25;
    pub const USE: u8 = 26;
    pub const SKIP: u8 = 27;
    pub const TOP_UP: u8 = 28;
    pub const PAY: u8 = 29;
    pub const TAKE: u8 = 32;
    pub const BUY: u8 = 35;
}

#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum StepKind {
    Spell,
    Bar,
    Pick,
    Lead,
    Claim,
    Use,
    Pay,
    Take,
    Buy,
    TopUp,
}

/// Why a game ended.
#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Reason {
    Ravens,
    MaxSets,
}

#[derive(Clone, Deserialize)]
pub struct WitchsBrew {
    #[serde(rename = "players")]
    seating: Seating,
    barred_roles: bool,
    max_sets: u16,
    cards: Cards,
}
