//! The numbers that users' fast bots keep from one move to the next. Users know them as a bot's memory.

use crate::game::{MAX_SEATS, Seat};
use crate::util::error::Result;
use crate::util::stored::{Reader, Stored, Writer, malformed};

/// A row for each seat of one game. They take no room until a bot asks for its row.
#[derive(Clone, Default)]
pub struct Notes(Vec<f64>);

impl Notes {
    /// The first `count` numbers of a seat's row, which are 0 until its bot changes them.
    #[inline(always)]
    pub fn of(&mut self, seat: Seat, count: usize) -> &mut [f64] {
        if count * MAX_SEATS > self.0.len() {
            self.widen(count);
        }
        let width = self.0.len() / MAX_SEATS;
        &mut self.0[usize::from(seat) * width..][..count]
    }

    /// Begins a new game.
    #[inline(always)]
    pub fn clear(&mut self) {
        if !self.0.is_empty() {
            self.0.fill(0.0);
        }
    }

    #[cold]
    fn widen(&mut self, width: usize) {
        let (narrow, mut wide) = (self.0.len() / MAX_SEATS, vec![0.0; width * MAX_SEATS]);
        for seat in 0..MAX_SEATS {
            wide[seat * width..][..narrow].copy_from_slice(&self.0[seat * narrow..][..narrow]);
        }
        self.0 = wide;
    }
}

impl Stored for Notes {
    fn store(&self, out: &mut Writer) {
        out.put(&self.0.iter().map(|number| number.to_bits()).collect::<Vec<_>>());
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        let numbers: Vec<_> = input.take::<Vec<u64>>()?.into_iter().map(f64::from_bits).collect();
        if numbers.len().is_multiple_of(MAX_SEATS) { Ok(Self(numbers)) } else { Err(malformed()) }
    }
}
