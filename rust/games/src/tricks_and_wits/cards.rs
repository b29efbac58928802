//! The Hocus Pocus cards, and the action cards with their verbs.

use serde::Deserialize;
use strum::VariantArray;
use witchcore::util::bits::{BitSet, IndexUnchecked};
use witchcore::util::counts::{Kinds, OfKinds};

pub const KINDS: [&str; 6] = ["book", "special", "trick", "broom", "mop", "vacuum"];
pub const BOOK: u8 = 0;
pub const SPECIAL: u8 = 1;
pub const TRICK: u8 = 2;
/// The kinds from this one on can be paired.
pub const BROOM: u8 = 3;
pub const PAIRING: Kinds = Kinds::from_bits(0b111 << BROOM);

/// A set of kinds in one byte, for a position or a memory.
pub type PackedKinds = BitSet<OfKinds, u8>;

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
pub const VERBS: u8 = <Verb as VariantArray>::VARIANTS.len() as u8;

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

pub type Verbs = BitSet<Verb, u8>;

impl Verb {
    #[inline(always)]
    pub fn new(index: u8) -> Option<Self> {
        Self::VARIANTS.get(usize::from(index)).copied()
    }

    #[inline(always)]
    pub const fn only(self) -> Verbs {
        Verbs::from_bits(1 << self as u8)
    }
}

pub enum OfActionCards {}
/// A set of action cards, which go by their printed number less one.
pub type ActionCards = BitSet<OfActionCards>;

/// The action cards in the box.
#[derive(Clone)]
pub struct Decks {
    pub of_team: [ActionCards; 2],
    /// By card, and padded to a power of two.
    pub(super) verbs: [Verbs; 64],
}

impl Decks {
    #[inline(always)]
    pub fn all(&self) -> ActionCards {
        self.of_team[0] | self.of_team[1]
    }

    #[inline(always)]
    pub fn verbs(&self, card: u8) -> Verbs {
        self.verbs.at_unchecked(card)
    }
}

/// The set of the card with a printed number, or the empty one for 0, whose bit the shift drops.
#[inline(always)]
pub fn numbered(number: u8) -> ActionCards {
    ActionCards::from_bits(1 << number >> 1)
}
