//! Ingredients and gold.

use std::ops::{Add, AddAssign, Sub, SubAssign};

pub const GOODS: [&str; 4] = ["red", "white", "green", "gold"];
pub const COLORS: u8 = 3;
pub const GOLD: u8 = 3;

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

    #[inline(always)]
    pub const fn ingredients(self) -> u16 {
        (self.0.wrapping_mul(0x0001_0001_0001) >> 32) as u16
    }

    /// The set of colors with at least one ingredient.
    #[inline(always)]
    pub const fn colors(self) -> u64 {
        let present = (self.0 + !HIGH_BITS) & HIGH_BITS;
        (present >> 15 | present >> 30 | present >> 45) & 0b111
    }

    /// A byte for each good, stopping at 255.
    #[inline(always)]
    pub const fn saturated(self) -> u64 {
        let too_many = ((self.0 + 0x7f00_7f00_7f00_7f00) & HIGH_BITS) >> 15;
        let bytes = (self.0 | (too_many * 0xff)) & 0x00ff_00ff_00ff_00ff;
        let pairs = bytes | bytes >> 8;
        pairs & 0xffff | pairs >> 16 & 0xffff_0000
    }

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
