//! Witch's Brew: pick five roles in secret, then gamble on each one's full action or take its favor.

mod board;
mod cards;
mod collecting;
mod edit;
mod goods;
mod inference;
mod invariants;
mod knowledge;
mod lanes;
mod roles;
mod rules;
mod setup;
mod stored;
mod strategy;
mod table;

use witchcore::game::Seating;

use self::cards::{Cards, METALS, ROLES, SPELLS};
use self::goods::COLORS;

const MAX_PLAYERS: usize = 5;
const HAND_SIZE: u8 = 5;

/// Sources of chance.
const BOOKS: u8 = 0;
const BARS: u8 = 1;

witchcore::ids!(mod action {
    PICK[ROLES],
    LEAD[ROLES],
    CLAIM,
    FAVOR,
    USE,
    SKIP,
    TOP_UP,
    PAY[COLORS],
    TAKE[COLORS],
    BUY[METALS.len()],
});
witchcore::ids!(mod outcome { SPELL[SPELLS], BAR[ROLES] });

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

#[derive(Clone)]
pub struct WitchsBrew {
    seating: Seating,
    barred_roles: bool,
    max_sets: u16,
    ravens_to_end: u8,
    cards: Cards,
}
