//! Sets of small numbers, kept as the bits of an integer.
//!
//! The functions here are the bare tricks. The rules use them through [`BitSet`], which gives a set a type.

mod ids;
mod index;
mod set;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

pub use self::ids::IdSet;
pub use self::index::IndexUnchecked;
pub use self::set::{BitSet, Bits};

/// The set that holds only `index`.
#[inline(always)]
pub const fn bit(index: u8) -> u64 {
    1 << index
}

/// The set of `0..count`, for a count below 64. Taking 1 from a single bit borrows through all
/// the bits below it.
///
/// ```
/// assert_eq!(witchcore::util::bits::low_mask(3), 0b111);
/// ```
#[inline(always)]
pub const fn low_mask(count: u8) -> u64 {
    bit(count) - 1
}

/// The set that holds `index` if `condition` is true. Shifting the condition itself needs no branch.
///
/// ```
/// # use witchcore::util::bits::bit_if;
/// assert_eq!([bit_if(2, true), bit_if(2, false)], [0b100, 0]);
/// ```
#[inline(always)]
pub const fn bit_if(index: u8, condition: bool) -> u64 {
    (condition as u64) << index
}

#[inline(always)]
pub const fn has(set: u64, index: u8) -> bool {
    set >> index & 1 != 0
}

/// The lowest member, by a bit scan: it is the number of trailing zeros. The empty set gives 64.
///
/// ```
/// # use witchcore::util::bits::lowest;
/// assert_eq!([lowest(0b1100), lowest(0)], [2, 64]);
/// ```
#[inline(always)]
pub const fn lowest(set: u64) -> u8 {
    set.trailing_zeros() as u8
}

/// The number of members: the population count.
#[inline(always)]
pub const fn size(set: u64) -> u8 {
    set.count_ones() as u8
}

/// The members, ascending. This is Kernighan's loop: `set & (set - 1)` clears the lowest bit.
///
/// ```
/// assert!(witchcore::util::bits::members(0b10110).eq([1, 2, 4]));
/// ```
#[inline(always)]
pub fn members(mut set: u64) -> impl Iterator<Item = u8> + Clone {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let member = lowest(set);
            set &= set - 1;
            member
        })
    })
}

/// The set of the numbers below `count` that pass `test`.
#[inline(always)]
pub fn mask_where(count: u8, test: impl Fn(u8) -> bool) -> u64 {
    (0..count).fold(0, |set, index| set | bit_if(index, test(index)))
}

/// The lowest member above `index`, wrapping around to the lowest of all. The set must not be empty.
///
/// A rotation makes the member that is sought the lowest, and `% 64` turns it back.
///
/// ```
/// # use witchcore::util::bits::next_after;
/// assert_eq!([next_after(0b1010, 1), next_after(0b1010, 3)], [3, 1]);
/// ```
#[inline(always)]
pub fn next_after(set: u64, index: u8) -> u8 {
    (lowest(set.rotate_right(u32::from(index) + 1)) + index + 1) % 64
}

/// For each byte, its eight bits as flags.
///
/// ```
/// assert_eq!(witchcore::util::bits::FLAGS[0b101][..4], [true, false, true, false]);
/// ```
pub static FLAGS: [[bool; 8]; 256] = {
    let mut table = [[false; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = has(index as u64 / 8, index as u8 % 8);
        index += 1;
    }
    table
};

/// Each bit of `set` as a byte of 0 or 1. A loop over [`FLAGS`] would compile to a slow gather.
#[inline(always)]
pub fn wide_flags(simd: impl Simd, set: u32) -> [u8; 32] {
    let (yes, no) = (u8x32::splat(simd, 1), u8x32::splat(simd, 0));
    mask8x32::from_bitmask(simd, set.into()).select(yes, no).to_array()
}
