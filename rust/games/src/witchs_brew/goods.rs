//! Ingredients and gold.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x8, u64x2};
use witchcore::util::bits::BitSet;

pub const GOODS: [&str; 4] = ["red", "white", "green", "gold"];
pub const COLORS: u8 = 3;
pub const GOLD: u8 = 3;

/// The most of a good, of points or on a pile that an edit can give.
pub const MOST_SET_UP: u16 = 1000;

pub enum OfColors {}
pub type Colors = BitSet<OfColors>;

/// The highest bit of each count, which is kept free to catch a carry or a borrow.
const HIGH_BITS: u64 = 0x8000_8000_8000_8000;

/// 16 bits for each good. No seat gains 10 of one in a set, so 1,000 sets leave the high bits free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Goods(pub(super) u64);

impl Goods {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub const fn of(good: u8, count: u16) -> Self {
        Self((count as u64) << (16 * good))
    }

    #[inline(always)]
    pub const fn get(self, good: u8) -> u16 {
        (self.0 >> (16 * good)) as u16
    }

    #[inline(always)]
    pub const fn gold(self) -> u16 {
        self.get(GOLD)
    }

    /// A horizontal sum: one multiplication adds the three colors into the place of the third.
    #[inline(always)]
    pub const fn ingredients(self) -> u16 {
        (self.0.wrapping_mul(0x0001_0001_0001) >> 32) as u16
    }

    /// The colors with at least one ingredient. Adding 32,767 carries into the high bit of any count but 0.
    #[inline(always)]
    pub const fn colors(self) -> Colors {
        let present = (self.0 + !HIGH_BITS) & HIGH_BITS;
        Colors::from_bits((present >> 15 | present >> 30 | present >> 45) & 0b111)
    }

    /// The four counts, and then zeros.
    #[inline(always)]
    pub fn to_vector<S: Simd>(self, simd: S) -> u16x8<S> {
        u64x2::simd_from(simd, [self.0, 0]).bitcast()
    }

    /// A byte for each good, stopping at 255.
    #[inline(always)]
    pub fn saturated(self) -> u64 {
        dispatch!(Level::baseline(), simd => {
            self.to_vector(simd).saturating_narrow(Self::NONE.to_vector(simd)).bitcast::<u64x2<_>>()[0]
        })
    }

    /// Whether there is enough of every good. A count that falls short borrows its own high bit, and no other.
    #[inline(always)]
    pub const fn covers(self, cost: Self) -> bool {
        ((self.0 | HIGH_BITS) - cost.0) & HIGH_BITS == HIGH_BITS
    }
}

impl Add for Goods {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Goods {
    type Output = Self;

    #[inline(always)]
    fn sub(self, cost: Self) -> Self {
        debug_assert!(self.covers(cost));
        Self(self.0 - cost.0)
    }
}

impl AddAssign for Goods {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Goods {
    #[inline(always)]
    fn sub_assign(&mut self, cost: Self) {
        *self = *self - cost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tricks_agree_with_plain_counts() {
        let counts = [0, 1, 255, 256, 10_002];
        for index in 0..counts.len().pow(4) {
            let plain = [0, 1, 2, 3].map(|good| counts[index / counts.len().pow(good) % counts.len()]);
            let goods =
                (0..).zip(plain).fold(Goods::NONE, |goods, (good, count)| goods + Goods::of(good, count));
            assert_eq!(goods.ingredients(), plain[..3].iter().sum::<u16>());
            assert_eq!(goods.colors(), Colors::from_fn(COLORS, |color| plain[usize::from(color)] > 0));
            assert_eq!(goods.saturated(), witchcore::game::pack(plain.map(witchcore::game::saturate)));
            assert_eq!(
                goods.covers(Goods::of(1, 1) + Goods::of(GOLD, 256)),
                plain[1] >= 1 && plain[3] >= 256
            );
        }
    }
}
