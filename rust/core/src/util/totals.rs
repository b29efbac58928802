//! A deck that is quick to draw from.

use super::bits::lowest;
use super::counts::{Counts, LOW_BITS, bytes_above};

/// A pile of up to sixteen kinds as running totals. Each draw from it waits far less for the one
/// before than with [`Counts`], which must add them up every time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Totals(pub(super) [u64; 2]);

crate::stored!(struct Totals { 0: [u64; 2] });

/// For each kind, what one card adds to the running totals.
static FROM_KIND_ON: [[u64; 2]; 16] = {
    let mut table = [[0, LOW_BITS]; 16];
    let mut kind = 0;
    while kind < 16 {
        table[kind][kind / 8] = LOW_BITS << (kind % 8 * 8);
        kind += 1;
    }
    table
};

impl Totals {
    #[inline(always)]
    pub fn nth(self, rank: u8) -> u8 {
        lowest(bytes_above(self.0, rank))
    }

    #[inline(always)]
    pub fn remove(&mut self, kind: u8) {
        let card = FROM_KIND_ON[usize::from(kind % 16)];
        self.0 = [self.0[0] - card[0], self.0[1] - card[1]];
    }

    pub fn counts(self) -> Counts<2> {
        let [low, high] = self.0;
        Counts([low.wrapping_sub(low << 8), high.wrapping_sub(high << 8 | low >> 56)])
    }
}

impl From<Counts<2>> for Totals {
    #[inline(always)]
    fn from(counts: Counts<2>) -> Self {
        let [low, high] = counts.words();
        let low = low.wrapping_mul(LOW_BITS);
        Self([low, (high + (low >> 56)).wrapping_mul(LOW_BITS)])
    }
}
