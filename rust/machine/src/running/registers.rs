//! The registers of a running program.

use crate::program::{Register, Word};

/// With a place for every possible register, no access needs a check. Pages that stay untouched cost nothing.
const COUNT: usize = 1 << Register::BITS;
/// Where the high halves begin. The gap keeps a word's halves from looking alike to the cache.
const HIGH: usize = COUNT + 256;

/// The halves of each word lie apart. Side by side, they are written singly and read as one vector, and such a
/// read must wait for the cache: that took two fifths of the machine's time.
pub struct Registers(Box<[i64; HIGH + COUNT]>);

impl Registers {
    pub fn new() -> Self {
        Self(vec![0; HIGH + COUNT].try_into().expect("the lengths are equal"))
    }

    #[inline(always)]
    pub fn halves(&mut self) -> Halves<'_> {
        Halves(&mut self.0)
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> Word {
        join(self.0[usize::from(register)], self.0[HIGH + usize::from(register)])
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, word: Word) {
        self.halves().set(register, word);
    }

    #[inline]
    pub fn set_all(&mut self, first: usize, words: &[Word]) {
        (first..).zip(words).for_each(|(register, &word)| self.set(register as Register, word));
    }
}

/// [`Registers`] for a loop, which then keeps their address at hand.
pub struct Halves<'a>(&'a mut [i64; HIGH + COUNT]);

impl Halves<'_> {
    #[inline(always)]
    pub fn get(&self, register: Register) -> Word {
        join(self.number(register), self.0[HIGH + usize::from(register)])
    }

    #[inline(always)]
    pub fn number(&self, register: Register) -> i64 {
        self.0[usize::from(register)]
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, word: Word) {
        self.0[usize::from(register)] = word as i64;
        self.0[HIGH + usize::from(register)] = (word >> 64) as i64;
    }
}

#[inline(always)]
fn join(low: i64, high: i64) -> Word {
    Word::from(high) << 64 | Word::from(low as u64)
}
