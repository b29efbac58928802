//! Cards in each lane, as a count of each kind.

use fearless_simd::prelude::{Bytes as _, *};

use super::{Bytes, Lanewise, Mask, Words};
use crate::zip_fields;

/// At most 255 cards of `KINDS` kinds in each lane.
#[derive(Clone, Copy)]
pub struct Pile<S: Simd, const KINDS: usize> {
    pub counts: [Bytes<S>; KINDS],
    /// The sum of the counts.
    pub size: Bytes<S>,
}

/// One card or none in each lane. It also serves for any other choice among `KINDS` things.
#[derive(Clone, Copy)]
pub struct Card<S: Simd, const KINDS: usize> {
    /// For each kind, the lanes whose card is of it.
    pub kinds: [Mask<S>; KINDS],
    /// The lanes that have a card.
    pub lanes: Mask<S>,
}

impl<S: Simd, const KINDS: usize> Pile<S, KINDS> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self { counts: [Bytes::splat(simd, 0); KINDS], size: Bytes::splat(simd, 0) }
    }

    /// Gives one lane these counts.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, counts: [u8; KINDS]) {
        let mut size = 0_u8;
        for (all, count) in self.counts.iter_mut().zip(counts) {
            all[lane] = count;
            size = size.saturating_add(count);
        }
        self.size[lane] = size;
    }

    #[inline(always)]
    pub fn add(&mut self, card: &Card<S, KINDS>) {
        for kind in 0..KINDS {
            self.counts[kind].increment(card.kinds[kind]);
        }
        self.size.increment(card.lanes);
    }

    #[inline(always)]
    pub fn remove(&mut self, card: &Card<S, KINDS>) {
        for kind in 0..KINDS {
            self.counts[kind].decrement(card.kinds[kind]);
        }
        self.size.decrement(card.lanes);
    }

    /// Takes away all the cards of `other` in `lanes`.
    #[inline(always)]
    pub fn remove_all(&mut self, other: &Self, lanes: Mask<S>) {
        for kind in 0..KINDS {
            self.counts[kind] -= lanes.then(other.counts[kind]);
        }
        self.size -= lanes.then(other.size);
    }

    /// The lanes in which this pile has all the cards of `other`.
    #[inline(always)]
    pub fn covers(&self, other: &Self) -> Mask<S> {
        let mut lanes = Mask::splat(self.size.simd(), true);
        for kind in 0..KINDS {
            lanes &= self.counts[kind].at_least(other.counts[kind]);
        }
        lanes
    }

    /// One card of each kind that the pile has. A seat chooses among these.
    #[inline(always)]
    pub fn distinct(&self) -> Self {
        let mut distinct = Self::empty(self.size.simd());
        for kind in 0..KINDS {
            distinct.counts[kind] = self.counts[kind].min(1);
            distinct.size += distinct.counts[kind];
        }
        distinct
    }

    /// Card number `rank`, with the cards in order of kind, and none where there are too few.
    #[inline(always)]
    pub fn nth(&self, rank: Bytes<S>) -> Card<S, KINDS> {
        // The rest of the rank wraps around at the card's kind, and is above the rank from there on.
        // Both have their top bit flipped, since most vector units compare only signed bytes.
        let rank = rank ^ 0x80;
        let (mut card, mut rest) = (Card::none(rank.simd()), rank);
        for kind in 0..KINDS {
            rest -= self.counts[kind];
            let reached = Mask(rest.0.bitcast::<S::i8s>().simd_gt(rank.0.bitcast::<S::i8s>()));
            (card.kinds[kind], card.lanes) = (reached ^ card.lanes, reached);
        }
        card
    }

    /// A random card in each of `lanes` that has any.
    #[inline(always)]
    pub fn pick(&self, words: &mut Words<S>, lanes: Mask<S>) -> Card<S, KINDS> {
        self.nth(words.below(self.size, lanes))
    }
}

impl<S: Simd, const KINDS: usize> Card<S, KINDS> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self::new([Mask::splat(simd, false); KINDS])
    }

    /// No lane may be in two of `kinds`.
    #[inline(always)]
    pub fn new(kinds: [Mask<S>; KINDS]) -> Self {
        let mut lanes = kinds[0];
        for kind in kinds {
            lanes |= kind;
        }
        Self { kinds, lanes }
    }

    /// The card of each lane's `kind`, and none where there is no such kind.
    #[inline(always)]
    pub fn of_kind(kind: Bytes<S>) -> Self {
        let mut kinds = [kind.is(0); KINDS];
        for (number, lanes) in (0..).zip(&mut kinds) {
            *lanes = kind.is(number);
        }
        Self::new(kinds)
    }

    #[inline(always)]
    pub fn is(&self, kind: u8) -> Mask<S> {
        self.kinds[usize::from(kind)]
    }

    /// The card in `lanes`, and none in the others.
    #[inline(always)]
    pub fn only_in(&self, lanes: Mask<S>) -> Self {
        let mut card = *self;
        for kind in &mut card.kinds {
            *kind &= lanes;
        }
        card.lanes &= lanes;
        card
    }

    /// The one of `by_kind` that belongs to this card, and 0 where there is none.
    #[inline(always)]
    pub fn look_up(&self, by_kind: &[Bytes<S>; KINDS]) -> Bytes<S> {
        let mut found = Bytes::splat(self.lanes.simd(), 0);
        for (lanes, value) in self.kinds.iter().zip(by_kind) {
            found |= lanes.then(*value);
        }
        found
    }
}

impl<S: Simd, const KINDS: usize> Lanewise<S> for Pile<S, KINDS> {
    zip_fields!(counts, size);
}
