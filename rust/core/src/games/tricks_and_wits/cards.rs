//! The Hocus Pocus cards, and the action cards with their verbs.

use serde::Deserialize;
use strum::VariantArray;

use crate::util::bits::bit;

pub const KINDS: [&str; 6] = ["book", "special", "trick", "broom", "mop", "vacuum"];
pub const BOOK: u8 = 0;
pub const SPECIAL: u8 = 1;
pub const TRICK: u8 = 2;
/// The set of the kinds that can be paired.
pub const PAIRING: u64 = 0b11_1000;

pub const CARDS: usize = 13;
/// The kind of each piece in the box.
pub const PIECES: [u8; CARDS] = [0, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 5, 5];

/// Which pieces are of `kind`.
#[inline(always)]
pub fn pieces(kind: u8) -> std::ops::Range<usize> {
    const FIRST: [usize; 7] = [0, 1, 3, 7, 9, 11, 13];
    FIRST[usize::from(kind)]..FIRST[usize::from(kind) + 1]
}

pub const NUMBERS: u8 = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, strum::VariantNames, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verb {
    Mark,
    Peek,
    Reveal,
    Shuffle,
    Push,
    Swap,
    Take,
}

/// A set of verbs, one bit each.
pub type Verbs = u8;

impl Verb {
    #[inline(always)]
    pub fn new(index: u8) -> Option<Self> {
        Self::VARIANTS.get(usize::from(index)).copied()
    }

    #[inline(always)]
    pub const fn only(self) -> Verbs {
        1 << self as u8
    }
}

/// Action cards go by their number less one, and a set of them is one bit each.
#[derive(Clone, Deserialize)]
#[serde(from = "Decks")]
pub struct ActionCards {
    pub decks: [u64; 2],
    verbs: [Verbs; 64],
}

impl ActionCards {
    #[inline(always)]
    pub fn verbs(&self, card: u8) -> Verbs {
        self.verbs[usize::from(card % 64)]
    }
}

#[derive(Deserialize)]
struct Decks {
    kids: Vec<ActionCard>,
    witches: Vec<ActionCard>,
}

#[derive(Deserialize)]
struct ActionCard {
    number: u8,
    verbs: Vec<Verb>,
}

impl From<Decks> for ActionCards {
    fn from(Decks { kids, witches }: Decks) -> Self {
        let mut verbs = [0; 64];
        for card in kids.iter().chain(&witches) {
            verbs[usize::from(card.number - 1)] =
                card.verbs.iter().fold(0, |verbs, verb| verbs | verb.only());
        }
        Self {
            decks: [kids, witches].map(|deck| deck.iter().fold(0, |deck, card| deck | bit(card.number - 1))),
            verbs,
        }
    }
}
