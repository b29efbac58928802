//! A pile of cards as a count of each kind.

use std::collections::HashMap;
use std::hint::select_unpredictable;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u64x2};

use super::error::Result;
use super::stored::{Reader, Stored, Writer, malformed};
use super::totals::Totals;

pub(super) const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// One card of each of sixteen kinds, and then none.
static SINGLES: [[u64; 2]; 17] = {
    let mut table = [[0; 2]; 17];
    let mut kind = 0;
    while kind < 16 {
        table[kind][kind / 8] = 1 << (kind % 8 * 8);
        kind += 1;
    }
    table
};

/// At most 255 cards of `8 * WORDS` kinds: one byte a kind, so a word handles eight kinds at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counts<const WORDS: usize>(pub(super) [u64; WORDS]);

impl<const WORDS: usize> Counts<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn from_fn(kinds: u8, count: impl Fn(u8) -> u8) -> Self {
        let mut counts = Self::EMPTY;
        for kind in 0..kinds {
            counts.0[usize::from(kind / 8)] |= u64::from(count(kind)) << (kind % 8 * 8);
        }
        counts
    }

    /// The pile with the given count for each of `names`.
    pub fn from_names(names: &[&str], counts: &HashMap<String, u8>) -> Self {
        Self::from_fn(names.len() as u8, |kind| counts.get(names[usize::from(kind)]).copied().unwrap_or(0))
    }

    /// A single card.
    #[inline(always)]
    pub fn one(kind: u8) -> Self {
        Self::one_if(kind, true)
    }

    /// A single card or none, without a branch.
    #[inline(always)]
    pub fn one_if(kind: u8, condition: bool) -> Self {
        if WORDS == 1 {
            return Self([u64::from(condition) << (kind % 8 * 8); WORDS]);
        }
        let card = &SINGLES[select_unpredictable(condition, usize::from(kind % 16), 16)];
        Self(std::array::from_fn(|word| card[word]))
    }

    #[inline(always)]
    pub fn get(&self, kind: u8) -> u8 {
        (self.0[usize::from(kind / 8) % WORDS] >> (kind % 8 * 8)) as u8
    }

    /// The counts of the first `N` kinds.
    #[inline(always)]
    pub fn to_array<const N: usize>(self) -> [u8; N] {
        let bytes = self.0.map(u64::to_le_bytes);
        std::array::from_fn(|kind| bytes[kind / 8][kind % 8])
    }

    #[inline(always)]
    pub fn words(self) -> [u64; WORDS] {
        self.0
    }

    #[inline(always)]
    pub fn total(self) -> u8 {
        (self.0.iter().fold(0, |sum: u64, &word| sum.wrapping_add(word)).wrapping_mul(LOW_BITS) >> 56) as u8
    }

    /// The set of kinds with at least one card.
    #[inline(always)]
    pub fn kinds(self) -> u64 {
        bytes_above(self.padded(), 0)
    }

    /// One card fewer of every kind that has any.
    #[inline(always)]
    pub fn one_fewer_of_each(self) -> Self {
        Self(self.0.map(|word| word - present(word)))
    }

    /// One card of `kind` fewer, if there is any.
    #[inline(always)]
    pub fn without(self, kind: u8) -> Self {
        let card = Self::one(kind);
        Self(std::array::from_fn(|index| self.0[index] - (card.0[index] & present(self.0[index]))))
    }

    /// The kind of card number `rank`, with the cards in order of kind.
    #[inline(always)]
    pub fn nth(self, rank: u8) -> u8 {
        // With one word, the first eight totals are all that a rank can fall below.
        let totals = if WORDS == 1 {
            Totals([self.0[0].wrapping_mul(LOW_BITS), 0])
        } else {
            Counts(self.padded()).into()
        };
        totals.nth(rank)
    }

    #[inline(always)]
    fn padded(self) -> [u64; 2] {
        [self.0[0], if WORDS > 1 { self.0[WORDS - 1] } else { 0 }]
    }
}

/// The set of the bytes that are greater than `limit`, with the vector instructions that every
/// machine of this kind has.
#[inline(always)]
pub(super) fn bytes_above(words: [u64; 2], limit: u8) -> u64 {
    dispatch!(Level::baseline(), simd => {
        let bytes: u8x16<_> = u64x2::simd_from(simd, words).bitcast();
        bytes.simd_le(limit).to_bitmask() ^ 0xffff
    })
}

/// 1 in each byte that is not 0.
#[inline(always)]
fn present(word: u64) -> u64 {
    ((((word & !HIGH_BITS) + !HIGH_BITS) | word) & HIGH_BITS) >> 7
}

impl<const WORDS: usize> Default for Counts<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> Add for Counts<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl<const WORDS: usize> Sub for Counts<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] - other.0[index]))
    }
}

impl<const WORDS: usize> AddAssign for Counts<WORDS> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const WORDS: usize> SubAssign for Counts<WORDS> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<const WORDS: usize> std::iter::Sum for Counts<WORDS> {
    fn sum<I: Iterator<Item = Self>>(piles: I) -> Self {
        piles.fold(Self::EMPTY, Add::add)
    }
}

impl From<Counts<1>> for Counts<2> {
    #[inline(always)]
    fn from(first_eight_kinds: Counts<1>) -> Self {
        Self([first_eight_kinds.0[0], 0])
    }
}

impl<const WORDS: usize> Stored for Counts<WORDS> {
    fn store(&self, out: &mut Writer) {
        out.put_list(&self.0);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        if input.take::<u64>()? == WORDS as u64 { input.take().map(Self) } else { Err(malformed()) }
    }
}
