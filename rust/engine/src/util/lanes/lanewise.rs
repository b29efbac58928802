//! Moving whole values between lanes, and between vectors.

use fearless_simd::Simd;

use super::{Bytes, Mask};

/// A value of which each lane has its own, made of [`Bytes`].
pub trait Lanewise<S: Simd> {
    /// Calls `each` with every [`Bytes`] of this value and the matching one of `other`.
    fn zip(&mut self, other: &mut Self, each: impl Pairwise<S>);

    /// Changes places with `other` in `lanes`.
    #[inline(always)]
    fn swap(&mut self, other: &mut Self, lanes: Mask<S>) {
        self.zip(
            other,
            #[inline(always)]
            |ours, theirs| (*ours, *theirs) = (lanes.select(*theirs, *ours), lanes.select(*ours, *theirs)),
        );
    }

    /// Gives `lane` the value that `other` has in `their_lane`.
    #[inline(always)]
    fn take_over(&mut self, lane: usize, other: &mut Self, their_lane: usize) {
        self.zip(other, |ours, theirs| ours[lane] = theirs[their_lane]);
    }
}

/// What [`Lanewise::zip`] calls.
pub trait Pairwise<S: Simd>: Copy + Fn(&mut Bytes<S>, &mut Bytes<S>) {}
impl<S: Simd, F: Copy + Fn(&mut Bytes<S>, &mut Bytes<S>)> Pairwise<S> for F {}

impl<S: Simd> Lanewise<S> for Bytes<S> {
    #[inline(always)]
    fn zip(&mut self, other: &mut Self, each: impl Pairwise<S>) {
        each(self, other);
    }
}

impl<S: Simd, T: Lanewise<S>, const N: usize> Lanewise<S> for [T; N] {
    #[inline(always)]
    fn zip(&mut self, other: &mut Self, each: impl Pairwise<S>) {
        for index in 0..N {
            self[index].zip(&mut other[index], each);
        }
    }
}

/// Inside `impl Lanewise<S>`, writes `zip` for a struct from the fields in which its lanes differ.
#[macro_export]
macro_rules! zip_fields {
    ($($field:tt),+) => {
        #[inline(always)]
        fn zip(&mut self, other: &mut Self, each: impl $crate::util::lanes::Pairwise<S>) {
            $(self.$field.zip(&mut other.$field, each);)+
        }
    };
}
