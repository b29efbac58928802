//! A small set in each lane.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;

use super::{Bytes, Lanewise, Mask, Words};
use crate::zip_fields;

/// The members that one byte holds. Fewer than eight make it quicker to find one by its rank.
const WIDTH: u8 = 6;

/// A set of numbers below six times `BYTES` in each lane, one bit each.
#[derive(Clone, Copy)]
pub struct Set<S: Simd, const BYTES: usize>([Bytes<S>; BYTES]);

#[inline(always)]
const fn byte_of(members: u64, index: usize) -> u8 {
    (members >> (WIDTH as usize * index)) as u8 % (1 << WIDTH)
}

impl<S: Simd, const BYTES: usize> Set<S, BYTES> {
    /// The set with the bits of `members` in all lanes.
    #[inline(always)]
    pub fn splat(simd: S, members: u64) -> Self {
        let mut set = Self([Bytes::splat(simd, 0); BYTES]);
        for index in 0..BYTES {
            set.0[index] |= byte_of(members, index);
        }
        set
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, members: u64) {
        for index in 0..BYTES {
            self.0[index][lane] = byte_of(members, index);
        }
    }

    /// The lanes whose set has any member.
    #[inline(always)]
    pub fn lanes(self) -> Mask<S> {
        self.folded().is_positive()
    }

    #[inline(always)]
    pub fn has(self, member: u8) -> Mask<S> {
        self.0[usize::from(member / WIDTH)].has(1 << (member % WIDTH))
    }

    /// The member of a set that has exactly one.
    #[inline(always)]
    pub fn only_member(self) -> Bytes<S> {
        let mut member = (self.folded() - 1).count_ones();
        for index in 1..BYTES {
            member += self.0[index].is_positive().then(WIDTH * index as u8);
        }
        member
    }

    /// The set in `lanes`, and the empty set in the others.
    #[inline(always)]
    pub fn only_in(mut self, lanes: Mask<S>) -> Self {
        for byte in &mut self.0 {
            *byte = lanes.then(*byte);
        }
        self
    }

    /// The set of one random member, in each of `lanes` that has any.
    #[inline(always)]
    pub fn pick(mut self, words: &mut Words<S>, lanes: Mask<S>) -> Self {
        let zero = Bytes::splat(lanes.simd(), 0);
        let (mut sizes, mut size) = (self.0, zero);
        for byte in &mut sizes {
            *byte = byte.count_ones();
            size += *byte;
        }
        // Find the byte that the rank falls in. Past it, the rest has wrapped around and exceeds every size.
        let (mut rest, mut is_here) = (words.below(size, lanes), [lanes; BYTES]);
        let (mut byte, mut rank) = (zero, zero);
        for index in 0..BYTES {
            is_here[index] = !rest.at_least(sizes[index]);
            byte |= is_here[index].then(self.0[index]);
            rank |= is_here[index].then(rest);
            rest -= sizes[index];
        }
        // `x & (x - 1)` drops the lowest member. Kernighan counts bits with it; here it passes `rank` of them.
        for passed in 1..WIDTH {
            byte &= byte + rank.at_least(passed).all_bits();
        }
        let member = byte & (zero - byte);
        for (byte, is_here) in self.0.iter_mut().zip(is_here) {
            *byte = is_here.then(member);
        }
        self
    }

    #[inline(always)]
    fn folded(self) -> Bytes<S> {
        let mut bits = self.0[0];
        for byte in self.0 {
            bits |= byte;
        }
        bits
    }
}

macro_rules! operators {
    ($($Operator:ident $method:ident),*) => {$(
        impl<S: Simd, const BYTES: usize> $Operator for Set<S, BYTES> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..BYTES {
                    self.0[index] = self.0[index].$method(other.0[index]);
                }
                self
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd, const BYTES: usize> Lanewise<S> for Set<S, BYTES> {
    zip_fields!(0);
}
