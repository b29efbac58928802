//! Schoko-Hexe: turn cards until you stop, or a witch takes what you turned.

mod edit;
mod knowledge;
mod lanes;
mod rules;
mod setup;
mod solver;
mod stored;
mod strategy;
mod trading;

use std::hash::{Hash, Hasher};

use witchcore::game::{Ending, MAX_SEATS, Seat, Seating};
use witchcore::util::counts::{Counts, Kinds};

const KINDS: [&str; 7] = ["cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts", "witch"];
const INGREDIENTS: u8 = 6;
const WITCH: u8 = INGREDIENTS;
/// All six ingredients.
const RECIPE: Kinds = Kinds::below(INGREDIENTS);
/// The only source of chance.
const DECK: u8 = 0;

/// Each ingredient may be given for each of the five others.
const OFFERS_TO_A_SEAT: u8 = INGREDIENTS * (INGREDIENTS - 1);

witchcore::ids!(mod action { DRAW, STOP, SKIP, ACCEPT, REFUSE, OFFER[OFFERS_TO_A_SEAT as usize * (MAX_SEATS - 1)] });
witchcore::ids!(mod outcome { CARD[KINDS.len()] });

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

#[derive(Clone)]
pub struct SchokoHexe {
    seating: Seating,
    trading: bool,
    deck: Cards,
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
    turn: TurnNumber,
}

/// The number of the turn, from 1. It is for statistics alone, and no part of the position: it is not compared,
/// hashed or stored, so that all paths to a position still meet.
#[derive(Clone, Copy, Debug, Eq)]
struct TurnNumber(u8);

impl PartialEq for TurnNumber {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl Hash for TurnNumber {
    fn hash<H: Hasher>(&self, _hasher: &mut H) {}
}

impl Board {
    #[inline(always)]
    fn safe(&self, seat: Seat) -> Cards {
        self.safe[usize::from(seat)]
    }

    /// The kinds that the seat whose turn it is has, safe or held.
    #[inline(always)]
    fn gathered(&self) -> Kinds {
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
