//! What a step offers: legal moves, or chance outcomes with their weights.

use crate::util::bits::{BitSet, Bits, IdSet, low_mask, size};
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

/// [`best_of`] for a set that is often large, with a score for all that could be in it. The scores can then be
/// worked out in vectors, and no branch depends on the size of the set.
#[inline(always)]
pub fn best_among<Of, B: Bits, const N: usize>(set: BitSet<Of, B>, scores: [f32; N]) -> u8 {
    // As integers, floats keep their order once the negative ones are counted down from 0. The compiler may
    // take the maximum of integers in any order, which it may not for floats.
    let (mut ranks, members) = ([i32::MIN; N], set.bits() as u32);
    for member in 0..N {
        let size = scores[member].abs().to_bits() as i32;
        let rank = if scores[member] < 0.0 { -size } else { size };
        ranks[member] = if members & 1 << member != 0 { rank } else { i32::MIN };
    }
    let best = ranks.iter().fold(i32::MIN, |best, &rank| best.max(rank));
    (0..)
        .zip(ranks)
        .fold(u32::MAX, |first, (member, rank)| first.min(if rank == best { member } else { u32::MAX }))
        as u8
}
