//! Schoko-Hexe: turn cards until you stop, or a witch takes what you turned.

mod knowledge;
mod lanes;
mod rules;
mod solver;
mod stored;
mod strategy;
mod trading;

use std::collections::HashMap;

use serde::Deserialize;

use crate::game::{Ending, MAX_SEATS, Seat, Seating};
use crate::util::bits::low_mask;
use crate::util::counts::Counts;

const KINDS: [&str; 7] = ["cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts", "witch"];
const INGREDIENTS: u8 = 6;
const WITCH: u8 = INGREDIENTS;
/// The set of all six ingredients.
const RECIPE: u64 = low_mask(INGREDIENTS);
/// The only source of chance.
const DECK: u8 = 0;

/// Action ids.
mod action {
    pub const DRAW: u8 = 0;
    pub const STOP: u8 = 1;
    pub const SKIP: u8 = 2;
    pub const ACCEPT: u8 = 3;
    pub const OFFER: u8 = 5;
}

#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum StepKind {
    Card,
    Draw,
    Offer,
    Answer,
}

/// Why a game ended.
#[derive(Clone, Copy, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Reason {
    Recipe,
    Trade,
    EmptyDeck,
}

type Cards = Counts<1>;

#[derive(Clone, Deserialize)]
#[serde(from = "Setup")]
pub struct SchokoHexe {
    seating: Seating,
    trading: bool,
    deck: Cards,
}

#[derive(Deserialize)]
struct Setup {
    players: Seating,
    trading: bool,
    cards: CardFile,
}

#[derive(Deserialize)]
struct CardFile {
    deck: HashMap<String, u8>,
}

impl From<Setup> for SchokoHexe {
    fn from(Setup { players, trading, cards }: Setup) -> Self {
        Self { seating: players, trading, deck: Counts::from_names(&KINDS, &cards.deck) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offer {
    asked: Seat,
    give: u8,
    get: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Offer,
    Answer(Offer),
    Card,
    DrawOrStop,
    Over(Ending),
}

/// The whole position: this game has no secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    deck: Cards,
    held: Cards,
    safe: [Cards; MAX_SEATS],
    /// Whose turn it is.
    seat: Seat,
    phase: Phase,
}

impl Board {
    #[inline(always)]
    fn safe(&self, seat: Seat) -> Cards {
        self.safe[usize::from(seat)]
    }

    /// The kinds that the seat whose turn it is has, safe or held.
    #[inline(always)]
    fn gathered(&self) -> u64 {
        (self.safe(self.seat) + self.held).kinds()
    }

    fn offer(&self) -> Option<Offer> {
        if let Phase::Answer(offer) = self.phase { Some(offer) } else { None }
    }
}

/// Bots count their random words by the cards left, which all vector lanes have in common.
#[inline(always)]
fn rng_counter(cards_left: u8, kind: StepKind) -> u32 {
    4 * u32::from(cards_left) + kind as u32
}
