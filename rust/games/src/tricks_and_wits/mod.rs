//! Hocus Pocus: Tricks & Wits: two teams hunt a book among face-down cards for six rounds.

mod actions;
mod board;
mod cards;
mod edit;
mod invariants;
mod knowledge;
mod lanes;
mod memory;
mod pairs;
mod places;
mod rules;
mod sampling;
mod setup;
mod stored;
mod strategy;
mod table;

use serde::Deserialize;
use witchcore::game::{Seat, Seating, Seats};
use witchcore::util::bits::{has, low_mask};

use self::cards::{Decks, KINDS, NUMBERS, VERBS, Verb};
use self::places::{MAX_PLAYERS, ROWS, SLOTS};

const ROUNDS: u8 = 6;
const HAND_SIZE: u8 = 3;
const TOKENS: u8 = 4;
const MAX_TRICK_ROLLS: u8 = 8;

/// Sources of chance. Each team's deck is the source with the team's number.
const MIXES: u8 = 2;
const DIE: u8 = 3;

witchcore::ids!(mod action {
    PLAY[NUMBERS],
    VERB[VERBS],
    SKIP,
    SAY[KINDS.len()],
    SHADOW_FIRST,
    CARD_FIRST,
    PAIR,
    END,
    LEFT,
    RIGHT,
    ROW[ROWS.len()],
    SLOT[SLOTS],
});
witchcore::ids!(mod outcome { CARD[KINDS.len()], DEAL[NUMBERS], ROLL[6] });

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

/// Whether a matching pair leaves the game before its two rolls or after them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PairsLeave {
    #[default]
    First,
    Last,
}

#[derive(Clone)]
pub struct TricksAndWits {
    seating: Seating,
    /// The Kids have the seats below this number, and the Witches the rest.
    kids: u8,
    alone: Seats,
    talk: bool,
    pairs_leave: PairsLeave,
    decks: Decks,
    die: [Verb; 6],
    shadow: [Verb; ROUNDS as usize],
    /// [`ROUNDS`], unless the game is cut short for vector lanes to play the rest.
    last_round: u8,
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
