//! A pile of cards as a count of each kind.

use std::hint::select_unpredictable;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u64x2};

use super::bits::BitSet;
use super::error::Result;
use super::stored::{Reader, Stored, Writer, malformed};
use super::totals::Totals;

pub enum OfKinds {}
/// A set of kinds of card.
pub type Kinds = BitSet<OfKinds>;

/// The lowest bit of every byte. Multiplying by it adds each byte to all the bytes above it.
pub(super) const LOW_BITS: u64 = 0x0101_0101_0101_0101;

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
///
/// This is SWAR, "SIMD within a register". No byte can overflow, so piles add and subtract as plain integers.
///
/// ```
/// # use witchcore::util::counts::Counts;
/// let pile = Counts::<1>::one(0) + Counts::one(2) + Counts::one(2);
/// assert_eq!(pile.words(), [0x02_00_01]);
/// ```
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

    /// A single card.
    #[inline(always)]
    pub fn one(kind: u8) -> Self {
        Self::one_if(kind, true)
    }

    /// A single card or none, without a branch. `kind` may be anything if there is no card: the remainders
    /// keep the shift and the index in range, and so spare their checks.
    #[inline(always)]
    pub fn one_if(kind: u8, condition: bool) -> Self {
        if WORDS == 1 {
            return Self([u64::from(condition) << (kind % 8 * 8); WORDS]);
        }
        let card = &SINGLES[select_unpredictable(condition, usize::from(kind % 16), 16)];
        Self(std::array::from_fn(|word| card[word]))
    }

    /// The count of a kind. `% WORDS` changes no index, and spares the bounds check.
    #[inline(always)]
    pub fn get(&self, kind: u8) -> u8 {
        debug_assert!(usize::from(kind) < 8 * WORDS);
        (self.0[usize::from(kind / 8) % WORDS] >> (kind % 8 * 8)) as u8
    }

    /// The counts of the first `N` kinds.
    #[inline(always)]
    pub fn to_array<const N: usize>(self) -> [u8; N] {
        let bytes = self.0.map(u64::to_le_bytes);
        std::array::from_fn(|kind| bytes[kind / 8][kind % 8])
    }

    /// The counts of sixteen kinds.
    #[inline(always)]
    pub fn to_vector<S: Simd>(self, simd: S) -> u8x16<S> {
        u64x2::simd_from(simd, self.padded()).bitcast()
    }

    #[inline(always)]
    pub fn words(self) -> [u64; WORDS] {
        self.0
    }

    /// The number of cards, by a horizontal sum: one multiplication adds all the bytes into the highest.
    ///
    /// ```
    /// # use witchcore::util::counts::Counts;
    /// let pile = Counts::<1>::from_fn(3, |kind| [2, 0, 3][usize::from(kind)]);
    /// assert_eq!(pile.total(), 5);
    /// ```
    #[inline(always)]
    pub fn total(self) -> u8 {
        (self.0.iter().fold(0, |sum: u64, &word| sum.wrapping_add(word)).wrapping_mul(LOW_BITS) >> 56) as u8
    }

    /// The set of kinds with at least one card, by a comparison of vectors that gives a bit for each byte.
    ///
    /// ```
    /// # use witchcore::util::counts::Counts;
    /// let pile = Counts::<1>::from_fn(3, |kind| [2, 0, 3][usize::from(kind)]);
    /// assert!(pile.kinds().iter().eq([0, 2]));
    /// ```
    #[inline(always)]
    pub fn kinds(self) -> Kinds {
        Kinds::from_bits(bytes_above(self.padded(), 0))
    }

    /// Whether this pile has every card of `part`, by one comparison of vectors.
    ///
    /// ```
    /// # use witchcore::util::counts::Counts;
    /// let pile = Counts::<1>::from_fn(3, |kind| [2, 0, 3][usize::from(kind)]);
    /// assert!(pile.covers(Counts::one(2)) && !pile.covers(Counts::one(1)));
    /// ```
    #[inline(always)]
    pub fn covers(self, part: Self) -> bool {
        dispatch!(Level::baseline(), simd => {
            part.to_vector(simd).simd_le(self.to_vector(simd)).to_bitmask() == 0xffff
        })
    }

    /// One card fewer of every kind that has any.
    ///
    /// ```
    /// # use witchcore::util::counts::Counts;
    /// let pile = Counts::<1>::from_fn(3, |kind| [2, 0, 3][usize::from(kind)]);
    /// assert_eq!(pile.one_fewer_of_each().to_array(), [1, 0, 2]);
    /// ```
    #[inline(always)]
    pub fn one_fewer_of_each(self) -> Self {
        self.saturating_sub(Self([LOW_BITS; WORDS]))
    }

    /// One card of `kind` fewer, if there is any.
    #[inline(always)]
    pub fn without(self, kind: u8) -> Self {
        self.saturating_sub(Self::one(kind))
    }

    #[inline(always)]
    fn saturating_sub(self, other: Self) -> Self {
        dispatch!(Level::baseline(), simd => {
            let rest: u64x2<_> = self.to_vector(simd).saturating_sub(other.to_vector(simd)).bitcast();
            Self(*rest.as_array().first_chunk().expect("a pile has at most two words"))
        })
    }

    /// The kind of card number `rank`, with the cards in order of kind. One multiplication gives the prefix sums,
    /// and the kind is that of the first sum above the rank.
    ///
    /// ```
    /// # use witchcore::util::counts::Counts;
    /// let pile = Counts::<1>::from_fn(3, |kind| [2, 0, 3][usize::from(kind)]);
    /// assert_eq!([0, 1, 2, 4].map(|rank| pile.nth(rank)), [0, 0, 2, 2]);
    /// ```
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
