//! Each lane's random words.

use std::ops::{Add, Mul};
use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::{Bytes as _, *};

use super::bytes::Operand;
use super::{Bytes, MAX_LANES, Mask};
use crate::util::rng::{Key, STRIDE, scramble};

/// Undoes a multiplication by [`STRIDE`].
const INVERSE_STRIDE: u32 = 0x144c_bc89;
const _: () = assert!(STRIDE.wrapping_mul(INVERSE_STRIDE) == 1);

/// For each lane, a key and its own position among that key's words.
///
/// A word needs 32 bits, so the lanes fill four vectors. Lane `n` lies in vector `n % 4`, in the element
/// that covers byte `n`. Shifts alone then lead from bytes to words and back, with no shuffle.
#[derive(Clone, Copy)]
pub struct Words<S: Simd> {
    /// The key's low half plus `STRIDE` times the position, which is where scrambling begins.
    counters: [S::u32s; 4],
    high: [S::u32s; 4],
    /// What each word adds to its lane's counter.
    step: u32,
}

impl<S: Simd> Words<S> {
    /// Words that are read at every `step`-th position.
    #[inline(always)]
    pub fn new(simd: S, step: u32) -> Self {
        let zeros = [S::u32s::splat(simd, 0); 4];
        Self { counters: zeros, high: zeros, step: step.wrapping_mul(STRIDE) }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, key: Key, position: u32) {
        self.counters[lane % 4][lane / 4] = key.low.wrapping_add(position.wrapping_mul(STRIDE));
        self.high[lane % 4][lane / 4] = key.high;
    }

    /// The position of `lane`, whose key is `key`.
    #[inline(always)]
    pub fn position(&self, lane: usize, key: Key) -> u32 {
        self.counters[lane % 4][lane / 4].wrapping_sub(key.low).wrapping_mul(INVERSE_STRIDE)
    }

    /// Gives `lane` the key and the position that `other` has in `their_lane`.
    #[inline(always)]
    pub fn take_over(&mut self, lane: usize, other: &Self, their_lane: usize) {
        self.counters[lane % 4][lane / 4] = other.counters[their_lane % 4][their_lane / 4];
        self.high[lane % 4][lane / 4] = other.high[their_lane % 4][their_lane / 4];
    }

    /// A number below `count` from the next word of each of `lanes`.
    ///
    /// A lane that is left out, or has nothing to choose from, keeps its word and gets 255, which is
    /// the rank of no choice.
    #[inline(always)]
    pub fn below(&mut self, count: impl Operand<S>, lanes: Mask<S>) -> Bytes<S> {
        let count = lanes.then(count);
        let mut ranks = S::u32s::splat(count.simd(), 0);
        for quarter in 0..4 {
            let count = (count.0.bitcast::<S::u32s>() >> (8 * quarter as u32)) & 0xff;
            ranks |= self.ranks(quarter, 0, count);
            self.counters[quarter] += !count.simd_eq(0).to_vector().bitcast::<S::u32s>() & self.step;
        }
        // Narrower vector units have too few registers to hold piles from one choice to the next, and the compiler
        // would copy them to the stack. The fence is no instruction, but makes it read them where they are.
        if Bytes::<S>::LANES < MAX_LANES {
            compiler_fence(Ordering::SeqCst);
        }
        Bytes(ranks.bitcast()) + count.is(0).all_bits()
    }

    /// A number below `count` from the word that lies `ahead` of each lane's position. Nothing moves on.
    #[inline(always)]
    pub fn peek_below(&self, ahead: u32, count: u8) -> Bytes<S> {
        let count = S::u32s::splat(self.high[0].token(), count.into());
        let mut ranks = self.ranks(0, ahead, count);
        for quarter in 1..4 {
            ranks |= self.ranks(quarter, ahead, count);
        }
        Bytes(ranks.bitcast())
    }

    /// The ranks of a quarter of the lanes, each in its lane's byte.
    #[inline(always)]
    fn ranks(&self, quarter: usize, ahead: u32, count: S::u32s) -> S::u32s {
        let words: S::u32s = scramble!(self.counters[quarter], self.high[quarter], ahead, Add::add, Mul::mul);
        ((words * count) >> 24) << (8 * quarter as u32)
    }
}
