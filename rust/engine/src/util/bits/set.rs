//! A bit set that knows what it is a set of.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::{bit, bit_if, has, low_mask, lowest, mask_where, members, next_after, size};
use crate::util::error::Result;
use crate::util::stored::{Reader, Stored, Writer};

/// A set of small numbers, one bit each. `Of` only names what they stand for, so that a set of slots cannot
/// be taken for a set of cards. In memory and in a stored form, a set is just its integer.
///
/// `|`, `&`, `^` and `-` are the union, intersection, symmetric difference and difference.
///
/// ```
/// # use witchcore::util::bits::BitSet;
/// enum OfSuits {}
/// type Suits = BitSet<OfSuits, u8>;
///
/// let red = Suits::only(1) | Suits::only(2);
/// assert_eq!((Suits::below(4) - red).iter().collect::<Vec<_>>(), [0, 3]);
/// assert_eq!((red.len(), red.first(), red.bits()), (2, Some(1), 0b110));
/// assert_eq!(size_of::<Suits>(), 1);
/// ```
#[repr(transparent)]
pub struct BitSet<Of, B = u64>(B, PhantomData<fn() -> Of>);

/// An integer that can hold a [`BitSet`].
pub trait Bits: Copy + Eq + Hash + Into<u64> + Stored {
    const ZERO: Self;

    fn truncate(bits: u64) -> Self;
}

macro_rules! bits {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            const ZERO: Self = 0;

            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }
        }

        impl<Of> BitSet<Of, $integer> {
            /// The set of `0..count`.
            #[inline(always)]
            pub const fn below(count: u8) -> Self {
                Self::from_bits(low_mask(count) as $integer)
            }
        }
    )*};
}
bits!(u8, u16, u64);

impl<Of, B: Bits> BitSet<Of, B> {
    pub const EMPTY: Self = Self::from_bits(B::ZERO);

    #[inline(always)]
    pub const fn from_bits(bits: B) -> Self {
        Self(bits, PhantomData)
    }

    /// Keeps the bits that fit, and does not check that no others are set.
    #[inline(always)]
    pub fn from_bits_unchecked(bits: u64) -> Self {
        debug_assert_eq!(B::truncate(bits).into(), bits);
        Self::from_bits(B::truncate(bits))
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.into()
    }

    /// The same set in an integer of another width, which must have room for it.
    #[inline(always)]
    pub fn resize<To: Bits>(self) -> BitSet<Of, To> {
        BitSet::from_bits_unchecked(self.bits())
    }

    #[inline(always)]
    pub fn only(member: u8) -> Self {
        Self::from_bits_unchecked(bit(member))
    }

    /// The set of `member` or the empty one, without a branch.
    #[inline(always)]
    pub fn only_if(member: u8, condition: bool) -> Self {
        Self::from_bits_unchecked(bit_if(member, condition))
    }

    /// The set of the numbers below `count` that pass `test`.
    #[inline(always)]
    pub fn from_fn(count: u8, test: impl Fn(u8) -> bool) -> Self {
        Self::from_bits_unchecked(mask_where(count, test))
    }

    /// This set or the empty one, without a branch: a negated 1 is a mask of all ones.
    ///
    /// ```
    /// # type Set = witchcore::util::bits::BitSet<()>;
    /// assert_eq!([true, false].map(|keep| Set::below(3).kept_if(keep).bits()), [0b111, 0]);
    /// ```
    #[inline(always)]
    pub fn kept_if(self, condition: bool) -> Self {
        Self::from_bits_unchecked(self.bits() & u64::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == B::ZERO
    }

    #[inline(always)]
    pub fn len(self) -> u8 {
        size(self.bits())
    }

    /// Whether there is exactly one member, which needs no counting: the set is then a power of two.
    #[inline(always)]
    pub fn is_single(self) -> bool {
        self.bits().is_power_of_two()
    }

    #[inline(always)]
    pub fn contains(self, member: u8) -> bool {
        has(self.bits(), member)
    }

    #[inline(always)]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// The lowest member.
    #[inline(always)]
    pub fn first(self) -> Option<u8> {
        self.iter().next()
    }

    /// The lowest member of a set that is not empty. An empty one gives 64.
    #[inline(always)]
    pub fn first_unchecked(self) -> u8 {
        lowest(self.bits())
    }

    /// As [`next_after`], for a set that is not empty.
    #[inline(always)]
    pub fn next_after_unchecked(self, index: u8) -> u8 {
        next_after(self.bits(), index)
    }

    /// The members, ascending.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u8> + Clone + use<Of, B> {
        members(self.bits())
    }

    #[inline(always)]
    pub fn insert(&mut self, member: u8) {
        *self |= Self::only(member);
    }

    #[inline(always)]
    pub fn remove(&mut self, member: u8) {
        *self -= Self::only(member);
    }

    /// Adds a member that is absent, or removes one that is present, in a single instruction.
    #[inline(always)]
    pub fn toggle(&mut self, member: u8) {
        *self ^= Self::only(member);
    }
}

macro_rules! operator {
    ($name:ident::$method:ident, $assign:ident::$assign_method:ident, $bits:expr) => {
        impl<Of, B: Bits> $name for BitSet<Of, B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let combine: fn(u64, u64) -> u64 = $bits;
                Self::from_bits(B::truncate(combine(self.bits(), other.bits())))
            }
        }

        impl<Of, B: Bits> $assign for BitSet<Of, B> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}
operator!(BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b);
operator!(BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b);
operator!(BitXor::bitxor, BitXorAssign::bitxor_assign, |a, b| a ^ b);
operator!(Sub::sub, SubAssign::sub_assign, |a, b| a & !b);

impl<Of, B: Bits> FromIterator<u8> for BitSet<Of, B> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = u8>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set | Self::only(member))
    }
}

impl<Of, B: Bits> Stored for BitSet<Of, B> {
    fn store(&self, out: &mut Writer) {
        self.0.store(out);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        input.take().map(Self::from_bits)
    }
}

// Deriving the traits below would demand them of `Of` too.

impl<Of, B: Bits> Copy for BitSet<Of, B> {}

impl<Of, B: Bits> Clone for BitSet<Of, B> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<Of, B: Bits> Default for BitSet<Of, B> {
    #[inline(always)]
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<Of, B: Bits> Eq for BitSet<Of, B> {}

impl<Of, B: Bits> PartialEq for BitSet<Of, B> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<Of, B: Bits> Hash for BitSet<Of, B> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }

    /// In runs of bytes, as an array of integers is hashed, because search hashes a memory at every node.
    #[inline(always)]
    fn hash_slice<H: Hasher>(sets: &[Self], state: &mut H) {
        let (mut run, width) = ([0; 64], size_of::<B>());
        for chunk in sets.chunks(run.len() / width) {
            for (bytes, set) in run.chunks_exact_mut(width).zip(chunk) {
                bytes.copy_from_slice(&set.0.into().to_le_bytes()[..width]);
            }
            state.write(&run[..size_of_val(chunk)]);
        }
    }
}

impl<Of, B: Bits> Debug for BitSet<Of, B> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
