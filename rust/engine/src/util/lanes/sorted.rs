//! Cards in each lane, as running totals.
//!
//! A [`Pile`](super::Pile) must add up its counts to find a card. A [`SortedPile`] keeps those sums instead,
//! so finding a card takes one comparison for each kind, and none waits for another. It suits many kinds
//! that are often drawn from and seldom counted.

use fearless_simd::prelude::{Bytes as _, *};

use super::{Bytes, Lanewise, Mask, Words};
use crate::zip_fields;

/// Most vector units compare only signed bytes. With this bit flipped, 0 to 255 are in signed order.
const SIGN: u8 = 0x80;

/// At most 255 cards of `KINDS` kinds in each lane, laid out in order of kind.
#[derive(Clone, Copy)]
pub struct SortedPile<S: Simd, const KINDS: usize> {
    /// For each kind, how many cards are of it or an earlier one, with [`SIGN`] flipped.
    ends: [Bytes<S>; KINDS],
}

/// One card of a [`SortedPile`], or none, in each lane.
#[derive(Clone, Copy)]
pub struct SortedCard<S: Simd, const KINDS: usize> {
    /// For each kind, the lanes whose card is of it or an earlier one.
    up_to: [Mask<S>; KINDS],
}

#[inline(always)]
fn is_above<S: Simd>(flipped: Bytes<S>, other: Bytes<S>) -> Mask<S> {
    Mask(flipped.0.bitcast::<S::i8s>().simd_gt(other.0.bitcast::<S::i8s>()))
}

impl<S: Simd, const KINDS: usize> SortedPile<S, KINDS> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self { ends: [Bytes::splat(simd, SIGN); KINDS] }
    }

    /// Gives one lane these counts.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, counts: [u8; KINDS]) {
        let mut total = 0;
        for (end, count) in self.ends.iter_mut().zip(counts) {
            total += count;
            end[lane] = total ^ SIGN;
        }
    }

    #[inline(always)]
    pub fn size(&self) -> Bytes<S> {
        self.ends[KINDS - 1] ^ SIGN
    }

    #[inline(always)]
    fn start(&self, kind: usize) -> Bytes<S> {
        if kind == 0 { Bytes::splat(self.ends[0].simd(), SIGN) } else { self.ends[kind - 1] }
    }

    /// The count of the most common kind.
    #[inline(always)]
    pub fn most_of_a_kind(&self) -> Bytes<S> {
        let mut most = self.ends[0] - self.start(0);
        for kind in 1..KINDS {
            most = most.max(self.ends[kind] - self.start(kind));
        }
        most
    }

    /// Adds a card, which may come from a pile of fewer kinds.
    #[inline(always)]
    pub fn add<const FEWER: usize>(&mut self, card: &SortedCard<S, FEWER>) {
        for kind in 0..KINDS {
            self.ends[kind].increment(card.up_to[kind.min(FEWER - 1)]);
        }
    }

    #[inline(always)]
    pub fn remove<const FEWER: usize>(&mut self, card: &SortedCard<S, FEWER>) {
        for kind in 0..KINDS {
            self.ends[kind].decrement(card.up_to[kind.min(FEWER - 1)]);
        }
    }

    /// Adds all the cards of `other` in `lanes`.
    #[inline(always)]
    pub fn add_all<const FEWER: usize>(&mut self, other: &SortedPile<S, FEWER>, lanes: Mask<S>) {
        for kind in 0..KINDS {
            self.ends[kind] += lanes.then(other.ends[kind.min(FEWER - 1)] ^ SIGN);
        }
    }

    /// Becomes a copy of `other` in `lanes`.
    #[inline(always)]
    pub fn set(&mut self, lanes: Mask<S>, other: &Self) {
        for kind in 0..KINDS {
            self.ends[kind].set(lanes, other.ends[kind]);
        }
    }

    /// One card of each of the first `FIRST` kinds that the pile has. A seat chooses among these.
    #[inline(always)]
    pub fn distinct<const FIRST: usize>(&self) -> SortedPile<S, FIRST> {
        let (mut distinct, mut end) = (SortedPile::empty(self.ends[0].simd()), self.start(0));
        for kind in 0..FIRST {
            end.increment(is_above(self.ends[kind], self.start(kind)));
            distinct.ends[kind] = end;
        }
        distinct
    }

    /// Card number `rank`, and none where there are too few.
    #[inline(always)]
    pub fn nth(&self, rank: Bytes<S>) -> SortedCard<S, KINDS> {
        let mut card = SortedCard::none(rank.simd());
        for kind in 0..KINDS {
            card.up_to[kind] = is_above(self.ends[kind], rank ^ SIGN);
        }
        card
    }

    /// A random card in each of `lanes` that has any.
    #[inline(always)]
    pub fn pick(&self, words: &mut Words<S>, lanes: Mask<S>) -> SortedCard<S, KINDS> {
        self.nth(words.below(self.size(), lanes))
    }
}

impl<S: Simd, const KINDS: usize> SortedCard<S, KINDS> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self { up_to: [Mask::splat(simd, false); KINDS] }
    }

    /// The lanes that have a card.
    #[inline(always)]
    pub fn lanes(&self) -> Mask<S> {
        self.up_to[KINDS - 1]
    }

    #[inline(always)]
    pub fn is(&self, kind: u8) -> Mask<S> {
        match usize::from(kind) {
            0 => self.up_to[0],
            kind => self.up_to[kind] ^ self.up_to[kind - 1],
        }
    }

    /// The card in `lanes`, and none in the others.
    #[inline(always)]
    pub fn only_in(&self, lanes: Mask<S>) -> Self {
        let mut card = *self;
        for up_to in &mut card.up_to {
            *up_to &= lanes;
        }
        card
    }

    /// The card where it is of one of the first `FIRST` kinds.
    #[inline(always)]
    pub fn among_first<const FIRST: usize>(&self) -> SortedCard<S, FIRST> {
        SortedCard { up_to: *self.up_to.first_chunk().expect("there are that many kinds") }
    }

    /// The card where it is of none of the first `FIRST` kinds.
    #[inline(always)]
    pub fn past_first<const FIRST: usize>(&self) -> Self {
        let mut card = Self::none(self.lanes().simd());
        for kind in FIRST..KINDS {
            card.up_to[kind] = self.up_to[kind] ^ self.up_to[FIRST - 1];
        }
        card
    }
}

impl<S: Simd, const KINDS: usize> Lanewise<S> for SortedPile<S, KINDS> {
    zip_fields!(ends);
}
