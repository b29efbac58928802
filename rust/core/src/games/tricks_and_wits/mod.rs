//! Hocus Pocus: Tricks & Wits: two teams hunt a book among face-down cards for six rounds.

mod actions;
mod board;
mod cards;
mod invariants;
mod knowledge;
mod memory;
mod places;
mod rules;
mod sampling;
mod stored;
mod strategy;
mod table;

use serde::Deserialize;

use self::cards::{ActionCards, Verb};
use crate::game::{Seat, Seating, Seats};
use crate::util::bits::{has, low_mask};

const MAX_PLAYERS: usize = 4;
const ROUNDS: u8 = 6;
const HAND_SIZE: u8 = 3;
const TOKENS: u8 = 4;
const MAX_TRICK_ROLLS: u8 = 8;

/// Sources of chance. Each team's deck is the source with the team's number.
const MIXES: u8 = 2;
const DIE: u8 = 3;

/// The first action id of each group.
mod action {
    pub const PLAY: u8 = 0;
    pub const VERB: u8 = 36;
    pub const SKIP: u8 = 43;
    pub const SHADOW_FIRST: u8 = 50;
    pub const PAIR: u8 = 52;
    pub const LEFT: u8 = 54;
    pub const ROW: u8 = 56;
    pub const SLOT: u8 = 59;
}

/// The first outcome id of each group.
mod outcome {
    pub const CARD: u8 = 0;
    pub const DEAL: u8 = 6;
    pub const ROLL: u8 = 42;
}

#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum StepKind {
    Card,
    Deal,
    Roll,
    Play,
    Say,
    Point,
    Order,
    Verb,
    Slot,
    SecondSlot,
    PutBack,
    Row,
    Side,
    Pair,
}

/// Why a game ended.
#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Reason {
    Specials,
    Book,
    NoPrize,
}

#[derive(Clone, Deserialize)]
#[serde(from = "Setup")]
pub struct TricksAndWits {
    seating: Seating,
    /// The Kids have the seats below this number, and the Witches the rest.
    kids: u8,
    alone: Seats,
    talk: bool,
    cards: ActionCards,
    die: [Verb; 6],
    shadow: [Verb; ROUNDS as usize],
}

#[derive(Deserialize)]
struct Setup {
    players: Seating,
    lone: String,
    talk: bool,
    cards: CardFile,
}

#[derive(Deserialize)]
struct CardFile {
    actions: ActionCards,
    rolls: Rolls,
}

#[derive(Deserialize)]
struct Rolls {
    die: [Verb; 6],
    shadow: [Verb; ROUNDS as usize],
}

impl From<Setup> for TricksAndWits {
    fn from(Setup { players, lone, talk, cards: CardFile { actions, rolls } }: Setup) -> Self {
        let (kids, alone) = match (players.0, lone.as_str()) {
            (2, _) => (1, 0b11),
            (3, "kids") => (1, 0b001),
            (3, _) => (2, 0b100),
            _ => (2, 0),
        };
        Self { seating: players, kids, alone, talk, cards: actions, die: rolls.die, shadow: rolls.shadow }
    }
}

impl TricksAndWits {
    #[inline(always)]
    fn is_witch(&self, seat: Seat) -> bool {
        seat >= self.kids
    }

    #[inline(always)]
    fn team(&self, seat: Seat) -> usize {
        self.is_witch(seat).into()
    }

    /// The seats of the team that `seat` is in.
    #[inline(always)]
    fn teammates(&self, seat: Seat) -> Seats {
        let kids = low_mask(self.kids) as Seats;
        if self.is_witch(seat) { self.seating.all() ^ kids } else { kids }
    }

    #[inline(always)]
    fn is_alone(&self, seat: Seat) -> bool {
        has(self.alone.into(), seat)
    }

    #[inline(always)]
    fn stash_limit(&self, seat: Seat) -> u8 {
        3 - u8::from((self.seating.0 == 3) & !self.is_alone(seat))
    }
}
