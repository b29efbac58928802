//! The ids of actions and outcomes: how a game numbers them, and sets of them.

use fearless_simd::Simd;

use super::{BitSet, Bits, bit, has, low_mask, lowest, size, wide_flags};

/// Numbers a game's actions or outcomes in the order in which they are listed, which must be that of their names.
///
/// Each becomes a `u8` constant of a new module. `NAME[count]` is a group of ids, and the constant is its first.
///
/// ```
/// witchcore::ids!(mod action { DRAW, PLAY[13], PASS });
///
/// assert_eq!([action::DRAW, action::PLAY, action::PASS], [0, 1, 14]);
/// ```
#[macro_export]
macro_rules! ids {
    ($(#[$doc:meta])* mod $module:ident { $($name:ident $([$count:expr])?),* $(,)? }) => {
        $(#[$doc])*
        #[allow(dead_code, unused_imports, clippy::unnecessary_cast)]
        mod $module {
            use super::*;

            $crate::ids!(@from 0; $($name $([$count])?,)*);
        }
    };
    (@from $next:expr; $name:ident, $($rest:tt)*) => {
        $crate::ids!(@from $next; $name[1], $($rest)*);
    };
    (@from $next:expr; $name:ident[$count:expr], $($rest:tt)*) => {
        pub const $name: u8 = $next as u8;
        $crate::ids!(@from ($next + $count as usize); $($rest)*);
    };
    (@from $end:expr;) => {
        const _: () = assert!($end <= $crate::util::bits::IdSet::CAPACITY, "too many ids");
    };
}

/// A set of action or outcome ids. Three words, because trading has 155 actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdSet(pub [u64; 3]);

crate::stored!(struct IdSet { 0: [u64; 3] });

impl IdSet {
    /// Every id is below this.
    pub const CAPACITY: usize = 192;

    /// The set of `first + offset` for each of `offsets`. A 128-bit shift carries them across two words.
    ///
    /// ```
    /// # use witchcore::util::bits::IdSet;
    /// let ids = IdSet::shifted(0b101, 63);
    /// assert!(ids.iter().eq([63, 65]));
    /// assert_eq!(ids.window(63), 0b101);
    /// ```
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

    /// The members of the group of `count` ids from `first` on, as offsets from it.
    #[inline(always)]
    pub fn group<Of, B: Bits>(&self, first: u8, count: u8) -> BitSet<Of, B> {
        BitSet::from_bits_unchecked(self.window(first) & low_mask(count))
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

    /// The members that are not in `other`.
    #[inline(always)]
    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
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
