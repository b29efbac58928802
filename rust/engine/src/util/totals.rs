//! A deck that is quick to draw from.

use super::bits::{IndexUnchecked, lowest};
use super::counts::{Counts, LOW_BITS, bytes_above};

/// A pile of up to sixteen kinds as running totals. Each draw from it waits far less for the one
/// before than with [`Counts`], which must add them up every time.
///
/// ```
/// # use witchcore::util::{counts::Counts, totals::Totals};
/// let mut deck = Totals::from(Counts::<2>::one(3) + Counts::one(9));
/// assert_eq!([deck.nth(0), deck.nth(1)], [3, 9]);
/// deck.remove_unchecked(3);
/// assert_eq!(deck.counts(), Counts::one(9));
/// ```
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
    /// The kind of card number `rank`: that of the first total above it.
    #[inline(always)]
    pub fn nth(self, rank: u8) -> u8 {
        lowest(bytes_above(self.0, rank))
    }

    /// Takes out a card that the pile must have.
    #[inline(always)]
    pub fn remove_unchecked(&mut self, kind: u8) {
        let card = FROM_KIND_ON.at_unchecked(kind);
        self.0 = [self.0[0] - card[0], self.0[1] - card[1]];
    }

    /// Each count is a total less the one before, which is the same word shifted by a byte.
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
