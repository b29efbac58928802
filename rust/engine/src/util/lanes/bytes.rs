//! A number from 0 to 255 in each lane, and a set of lanes.

use std::ops::{Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use std::ops::{Index, IndexMut, Sub, SubAssign};

use fearless_simd::prelude::{Bytes as _, *};
use fearless_simd::u8x16;

/// A byte in each lane of the widest vector that the instruction set has. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Bytes<S: Simd>(pub(super) S::u8s);

/// The lanes in which something is true.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(pub(super) S::mask8s);

/// [`Bytes`], or a number that is the same in all lanes.
pub trait Operand<S: Simd>: Copy {
    fn vector(self, simd: S) -> S::u8s;
}

impl<S: Simd> Operand<S> for Bytes<S> {
    #[inline(always)]
    fn vector(self, _simd: S) -> S::u8s {
        self.0
    }
}

impl<S: Simd> Operand<S> for u8 {
    #[inline(always)]
    fn vector(self, simd: S) -> S::u8s {
        S::u8s::splat(simd, self)
    }
}

impl<S: Simd> Bytes<S> {
    pub const LANES: usize = S::u8s::LEN;

    #[inline(always)]
    pub fn splat(simd: S, number: u8) -> Self {
        Self(number.vector(simd))
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.token()
    }

    #[inline(always)]
    pub fn is(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0.simd_eq(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn is_positive(self) -> Mask<S> {
        !self.is(0)
    }

    /// The lanes that have all of `bits`.
    #[inline(always)]
    pub fn has(self, bits: u8) -> Mask<S> {
        (self & bits).is(bits)
    }

    #[inline(always)]
    pub fn at_least(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0.simd_ge(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn min(self, other: impl Operand<S>) -> Self {
        Self(self.0.min(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<S>) -> Self {
        Self(self.0.max(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn saturating_add(self, other: impl Operand<S>) -> Self {
        Self(self.0.saturating_add(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn saturating_sub(self, other: impl Operand<S>) -> Self {
        Self(self.0.saturating_sub(other.vector(self.simd())))
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        Self(self.0.count_ones())
    }

    /// A number of less than two laps around `seats` seats, modulo that many.
    #[inline(always)]
    pub fn around(self, seats: u8) -> Self {
        self.min(self - seats)
    }

    /// Adds 1 in `lanes`. A mask's lanes hold -1, so this is one instruction.
    #[inline(always)]
    pub fn increment(&mut self, lanes: Mask<S>) {
        *self -= lanes.all_bits();
    }

    /// Takes 1 away in `lanes`.
    #[inline(always)]
    pub fn decrement(&mut self, lanes: Mask<S>) {
        *self += lanes.all_bits();
    }

    /// Takes on `value` in `lanes`.
    #[inline(always)]
    pub fn set(&mut self, lanes: Mask<S>, value: impl Operand<S>) {
        *self = lanes.select(value, *self);
    }

    /// The quotient, rounded down. No vector unit divides, so this multiplies by 512 / `DIVISOR`.
    #[inline(always)]
    pub fn divided_by<const DIVISOR: u16>(self) -> Self {
        const { assert!(matches!(DIVISOR, 2..=4), "a larger divisor needs more than 16 bits") };
        let (pairs, factor) = (self.0.bitcast::<S::u16s>(), 512_u16.div_ceil(DIVISOR));
        let (even, odd) = (((pairs & 0xff) * factor) >> 9, ((pairs >> 8) * factor) >> 9);
        Self((even | odd << 8).bitcast())
    }

    /// The entry of `table` at each lane's number, modulo 16.
    #[inline(always)]
    pub fn look_up(self, table: &[u8; 16]) -> Self {
        let table = S::u8s::block_splat(u8x16::from_slice(self.simd(), table));
        Self(table.swizzle_dyn_within_blocks(self.0 & 15))
    }
}

impl<S: Simd> Index<usize> for Bytes<S> {
    type Output = u8;

    #[inline(always)]
    fn index(&self, lane: usize) -> &u8 {
        &self.0[lane]
    }
}

impl<S: Simd> IndexMut<usize> for Bytes<S> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut u8 {
        &mut self.0[lane]
    }
}

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn splat(simd: S, is_true: bool) -> Self {
        Self(S::mask8s::splat(simd, is_true))
    }

    #[inline(always)]
    pub fn from_bits(simd: S, lanes: u64) -> Self {
        Self(S::mask8s::from_bitmask(simd, lanes))
    }

    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        self.0.to_bitmask()
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.all_bits().simd()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    /// `value` in these lanes, and 0 in the others.
    #[inline(always)]
    pub fn then(self, value: impl Operand<S>) -> Bytes<S> {
        self.all_bits() & value
    }

    #[inline(always)]
    pub fn select(self, inside: impl Operand<S>, outside: impl Operand<S>) -> Bytes<S> {
        Bytes(self.0.select(inside.vector(self.simd()), outside.vector(self.simd())))
    }

    /// 255 in these lanes, and 0 in the others.
    #[inline(always)]
    pub(super) fn all_bits(self) -> Bytes<S> {
        Bytes(self.0.to_vector().bitcast())
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! byte_operators {
    ($($Operator:ident $method:ident $Assign:ident $assign:ident),*) => {$(
        impl<S: Simd, O: Operand<S>> $Operator<O> for Bytes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: O) -> Self {
                Self(self.0.$method(other.vector(self.simd())))
            }
        }

        impl<S: Simd, O: Operand<S>> $Assign<O> for Bytes<S> {
            #[inline(always)]
            fn $assign(&mut self, other: O) {
                *self = self.$method(other);
            }
        }
    )*};
}

byte_operators!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

macro_rules! mask_operators {
    ($($Operator:ident $method:ident $Assign:ident $assign:ident),*) => {$(
        impl<S: Simd> $Operator for Mask<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $Assign for Mask<S> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

mask_operators!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);
