//! Sets of small numbers, kept as the bits of an integer.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

/// The set that holds only `index`.
#[inline(always)]
pub const fn bit(index: u8) -> u64 {
    1 << index
}

/// The set of `0..count`, for a count below 64.
#[inline(always)]
pub const fn low_mask(count: u8) -> u64 {
    bit(count) - 1
}

/// The set that holds `index` if `condition` is true, without a branch.
#[inline(always)]
pub const fn bit_if(index: u8, condition: bool) -> u64 {
    (condition as u64) << index
}

#[inline(always)]
pub const fn has(set: u64, index: u8) -> bool {
    set >> index & 1 != 0
}

#[inline(always)]
pub const fn lowest(set: u64) -> u8 {
    set.trailing_zeros() as u8
}

#[inline(always)]
pub const fn size(set: u64) -> u8 {
    set.count_ones() as u8
}

/// The members, ascending.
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

/// The lowest member above `index`, wrapping around to the lowest of all.
#[inline(always)]
pub fn next_after(set: u64, index: u8) -> u8 {
    (lowest(set.rotate_right(u32::from(index) + 1)) + index + 1) % 64
}

/// For each byte, its eight bits as flags.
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

/// A set of action or outcome ids. Three words, because trading has 155 actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdSet(pub [u64; 3]);

crate::stored!(struct IdSet { 0: [u64; 3] });

impl IdSet {
    /// Every id is below this.
    pub const CAPACITY: usize = 192;

    /// The set of `first + offset` for each of `offsets`.
    #[inline(always)]
    pub fn shifted(offsets: u64, first: u8) -> Self {
        let wide = u128::from(offsets) << (first % 64);
        let (low, high) = (wide as u64, (wide >> 64) as u64);
        Self(match first / 64 {
            0 => [low, high, 0],
            1 => [0, low, high],
            _ => [0, 0, low],
        })
    }

    /// The members among the 64 ids from `first` on, as offsets from it.
    #[inline(always)]
    pub fn window(&self, first: u8) -> u64 {
        let word = |index: u8| u128::from(self.0.get(usize::from(index)).copied().unwrap_or(0));
        ((word(first / 64) | word(first / 64 + 1) << 64) >> (first % 64)) as u64
    }

    #[inline(always)]
    pub fn insert(&mut self, id: u8) {
        self.0[usize::from(id / 64)] |= bit(id % 64);
    }

    #[inline(always)]
    pub fn contains(&self, id: u8) -> bool {
        self.0.get(usize::from(id / 64)).is_some_and(|&word| has(word, id % 64))
    }

    #[inline(always)]
    pub fn count(&self) -> u8 {
        size(self.0[0]) + size(self.0[1]) + size(self.0[2])
    }

    /// The member of a set that has exactly one.
    #[inline(always)]
    pub fn only(&self) -> Option<u8> {
        if self.count() == 1 { self.iter().next() } else { None }
    }

    /// The members, ascending.
    #[inline]
    pub fn iter(mut self) -> impl ExactSizeIterator<Item = u8> {
        let mut word = 0;
        (0..self.count()).map(move |_| {
            while self.0[word] == 0 {
                word += 1;
            }
            let id = 64 * word as u8 + lowest(self.0[word]);
            self.0[word] &= self.0[word] - 1;
            id
        })
    }

    /// Writes a flag for each of the first `count` ids. Any of the next 31 in `mask` may be cleared.
    #[inline(always)]
    pub fn write_mask(&self, simd: impl Simd, count: usize, mask: &mut [bool]) {
        let Some(blocks) = mask.as_chunks_mut::<32>().0.get_mut(..count.div_ceil(32)) else {
            return (0..).zip(&mut mask[..count]).for_each(|(id, flag)| *flag = self.contains(id));
        };
        for (block, first) in blocks.iter_mut().zip((0..192).step_by(32)) {
            let flags = wide_flags(simd, (self.0[first / 64] >> (first % 64)) as u32);
            block.iter_mut().zip(flags).for_each(|(flag, byte)| *flag = byte != 0);
        }
    }
}
