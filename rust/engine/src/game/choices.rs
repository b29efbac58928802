//! What a step offers: legal moves, or chance outcomes with their weights.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, mask32x4};

use crate::util::bits::{BitSet, Bits, IdSet, low_mask, lowest, size};
use crate::util::counts::Counts;
use crate::util::cpu::{Cpu, Portable};
use crate::util::rng::{Stream, Word};
use crate::util::totals::Totals;

pub trait Choices: Copy {
    /// The sum of the weights.
    fn total(self) -> u8;

    /// The choice that covers `rank`, with the choices in ascending order.
    fn nth(self, rank: u8, cpu: impl Cpu) -> u8;

    /// The choices with any weight, as ids from `first`.
    fn ids(self, first: u8) -> IdSet;

    /// The weight of a choice that is on offer.
    fn weight(self, _choice: u8) -> u8 {
        1
    }

    #[inline(always)]
    fn pick(self, word: Word, cpu: impl Cpu) -> u8 {
        self.nth(word.below(self.total()), cpu)
    }
}

/// The members of a bare bit mask, of equal weight, for choices of more than one sort.
#[derive(Clone, Copy)]
pub struct AnyOf(pub u64);

/// The numbers below a count, of equal weight.
#[derive(Clone, Copy)]
pub struct UpTo(pub u8);

impl Choices for AnyOf {
    #[inline(always)]
    fn total(self) -> u8 {
        size(self.0)
    }

    #[inline(always)]
    fn nth(self, rank: u8, cpu: impl Cpu) -> u8 {
        cpu.nth_member(self.0, rank)
    }

    #[inline(always)]
    fn ids(self, first: u8) -> IdSet {
        IdSet::shifted(self.0, first)
    }
}

/// The members, of equal weight.
impl<Of, B: Bits> Choices for BitSet<Of, B> {
    #[inline(always)]
    fn total(self) -> u8 {
        self.len()
    }

    #[inline(always)]
    fn nth(self, rank: u8, cpu: impl Cpu) -> u8 {
        AnyOf(self.bits()).nth(rank, cpu)
    }

    #[inline(always)]
    fn ids(self, first: u8) -> IdSet {
        AnyOf(self.bits()).ids(first)
    }
}

impl Choices for UpTo {
    #[inline(always)]
    fn total(self) -> u8 {
        self.0
    }

    #[inline(always)]
    fn nth(self, rank: u8, _cpu: impl Cpu) -> u8 {
        rank
    }

    #[inline(always)]
    fn ids(self, first: u8) -> IdSet {
        IdSet::shifted(low_mask(self.0), first)
    }
}

impl<const WORDS: usize> Choices for Counts<WORDS> {
    #[inline(always)]
    fn total(self) -> u8 {
        Counts::total(self)
    }

    #[inline(always)]
    fn nth(self, rank: u8, _cpu: impl Cpu) -> u8 {
        Counts::nth(self, rank)
    }

    #[inline(always)]
    fn ids(self, first: u8) -> IdSet {
        self.kinds().ids(first)
    }

    fn weight(self, kind: u8) -> u8 {
        self.get(kind)
    }
}

impl Choices for Totals {
    fn total(self) -> u8 {
        self.counts().total()
    }

    #[inline(always)]
    fn nth(self, rank: u8, _cpu: impl Cpu) -> u8 {
        Totals::nth(self, rank)
    }

    fn ids(self, first: u8) -> IdSet {
        self.counts().ids(first)
    }

    fn weight(self, kind: u8) -> u8 {
        self.counts().get(kind)
    }
}

/// Choices whose total is known already, so that a draw need not wait for the one before to count them.
#[derive(Clone, Copy)]
pub struct Counted<C>(pub C, pub u8);

impl<C: Choices> Choices for Counted<C> {
    #[inline(always)]
    fn total(self) -> u8 {
        debug_assert_eq!(self.0.total(), self.1);
        self.1
    }

    #[inline(always)]
    fn nth(self, rank: u8, cpu: impl Cpu) -> u8 {
        self.0.nth(rank, cpu)
    }

    #[inline(always)]
    fn ids(self, first: u8) -> IdSet {
        self.0.ids(first)
    }

    fn weight(self, choice: u8) -> u8 {
        self.0.weight(choice)
    }
}

/// Whole ids, for a step that asks with `first` at 0.
impl Choices for IdSet {
    #[inline(always)]
    fn total(self) -> u8 {
        self.count()
    }

    #[inline(always)]
    fn nth(self, rank: u8, cpu: impl Cpu) -> u8 {
        let [low, middle, high] = self.0;
        match rank.checked_sub(size(low)) {
            None => cpu.nth_member(low, rank),
            Some(rank) if rank < size(middle) => 64 + cpu.nth_member(middle, rank),
            Some(rank) => 128 + cpu.nth_member(high, rank - size(middle)),
        }
    }

    #[inline(always)]
    fn ids(self, first: u8) -> IdSet {
        debug_assert_eq!(first, 0);
        self
    }
}

/// Takes `count` members out of a set at random, or all of them if there are fewer.
pub fn take_some<Of, B: Bits>(set: &mut BitSet<Of, B>, count: u8, stream: &mut Stream) -> BitSet<Of, B> {
    let before = *set;
    for _ in 0..count.min(before.len()) {
        set.toggle(set.pick(stream.word(), Portable));
    }
    before ^ *set
}

/// Takes a random card out of a pile that is not empty.
pub fn take_one<const WORDS: usize>(pile: &mut Counts<WORDS>, stream: &mut Stream) -> Counts<WORDS> {
    let card = Counts::one(pile.pick(stream.word(), Portable));
    *pile -= card;
    card
}

/// The member of a set, which must not be empty, with the highest score. Ties go to the lowest.
#[inline(always)]
pub fn best_of<Of, B: Bits>(set: BitSet<Of, B>, score: impl Fn(u8) -> f32) -> u8 {
    let better = |best: (u8, f32), member| {
        let candidate = (member, score(member));
        std::hint::select_unpredictable(candidate.1 > best.1, candidate, best)
    };
    set.iter().fold((set.first_unchecked(), f32::NEG_INFINITY), better).0
}

/// [`best_of`] for a set that is often large, with a score for all that could be in it. The scores are
/// compared in vectors, and no branch depends on the size of the set.
///
/// ```
/// # use witchcore::{game::best_among, util::counts::Kinds};
/// assert_eq!(best_among(Kinds::from_bits(0b11_1101), [-2.0, 9.0, -3.0, -1.0, -4.0, -1.0]), 3);
/// ```
#[inline(always)]
pub fn best_among<Of, B: Bits, const N: usize>(set: BitSet<Of, B>, scores: [f32; N]) -> u8 {
    dispatch!(Level::baseline(), simd => {
        let none = f32x4::splat(simd, f32::NEG_INFINITY);
        let mut offered = [none; N];
        let offered = &mut offered[..N.div_ceil(4)];
        for (index, four) in offered.iter_mut().enumerate() {
            let score = |place: usize| scores[(4 * index + place).min(N - 1)];
            let members = mask32x4::from_bitmask(simd, set.bits() >> (4 * index));
            *four = members.select([score(0), score(1), score(2), score(3)].simd_into(simd), none);
        }
        let mut best = offered[0];
        for &four in &offered[1..] {
            best = best.max(four);
        }
        let (best, mut tied) = (best.reduce_max(), 0);
        for (index, four) in offered.iter().enumerate() {
            tied |= four.simd_eq(best).to_bitmask() << (4 * index);
        }
        lowest(tied)
    })
}
