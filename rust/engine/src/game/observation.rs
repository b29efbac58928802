//! Observations. One function both writes them and, with another writer, names their layout.

use fearless_simd::prelude::*;
use fearless_simd::u64x2;

use super::{Seat, Seating, Seats};
use crate::util::bits::{FLAGS, IndexUnchecked, bit_if, low_mask, wide_flags};
use crate::util::counts::Counts;

/// A count as one byte of an observation.
#[inline(always)]
pub fn saturate(count: u16) -> u8 {
    count.min(255) as u8
}

/// Up to eight bytes as one word, the first of them lowest.
///
/// ```
/// assert_eq!(witchcore::game::pack([1, 2]), 0x0201);
/// ```
#[inline(always)]
pub fn pack<const N: usize>(bytes: [u8; N]) -> u64 {
    let mut word = [0; 8];
    word[..N].copy_from_slice(&bytes);
    u64::from_le_bytes(word)
}

/// Takes an observation field by field, a word at a time.
pub trait ObservationWriter {
    /// Begins a field, which the calls that follow must fill exactly.
    fn field(&mut self, name: &str, shape: &[usize]);

    /// Appends the low `count` bytes of `word`, whose other bytes must be 0.
    fn put(&mut self, count: usize, word: u64);

    /// Appends the first `count` bytes of `words`, whose other bytes must be 0.
    fn put_wide(&mut self, count: usize, words: [u64; 2]);

    /// Appends a byte for each of `count` bits. There must be no bit beyond them.
    fn put_flags(&mut self, count: usize, set: u64);

    fn put_bytes(&mut self, bytes: &[u8]);

    #[inline(always)]
    fn put_counts<const WORDS: usize>(&mut self, kinds: usize, counts: Counts<WORDS>) {
        match counts.words()[..] {
            [low, high] => self.put_wide(kinds, [low, high]),
            _ => self.put(kinds, counts.words()[0]),
        }
    }

    #[inline(always)]
    fn numbers<const N: usize>(&mut self, name: &str, numbers: [u8; N]) {
        self.field(name, &[N]);
        self.put(N, pack(numbers));
    }

    #[inline(always)]
    fn counts<const WORDS: usize>(&mut self, name: &str, kinds: usize, counts: Counts<WORDS>) {
        self.field(name, &[kinds]);
        self.put_counts(kinds, counts);
    }

    #[inline(always)]
    fn flags(&mut self, name: &str, count: usize, set: u64) {
        self.field(name, &[count]);
        self.put_flags(count, set);
    }

    /// A field of `count` flags with at most one set.
    #[inline(always)]
    fn one_of(&mut self, name: &str, count: usize, index: Option<u8>) {
        self.flags(name, count, bit_if(index.unwrap_or(0), index.is_some()));
    }

    /// A flag for each seat, clockwise from the viewer.
    #[inline(always)]
    fn seats(&mut self, name: &str, seating: Seating, viewer: Seat, seats: Seats) {
        self.field(name, &[seating.size()]);
        self.put(
            seating.size(),
            pack(FLAGS.at_unchecked(seating.turned(seats.into(), 1, viewer) as u8).map(u8::from)),
        );
    }

    /// A flag for each seat, clockwise from the viewer, with at most one set.
    #[inline(always)]
    fn seat(&mut self, name: &str, seating: Seating, viewer: Seat, seat: Option<Seat>) {
        self.seats(name, seating, viewer, bit_if(seat.unwrap_or(0), seat.is_some()) as Seats);
    }

    /// A number for each seat, clockwise from the viewer, from a word with a byte for each.
    #[inline(always)]
    fn seat_numbers(&mut self, name: &str, seating: Seating, viewer: Seat, numbers: u64) {
        self.field(name, &[seating.size()]);
        self.put(seating.size(), seating.turned(numbers & low_mask(8 * seating.0), 8, viewer));
    }

    /// Counts for each seat, clockwise from the viewer.
    #[inline(always)]
    fn seat_counts<const WORDS: usize>(
        &mut self,
        name: &str,
        seating: Seating,
        viewer: Seat,
        kinds: usize,
        counts: &[Counts<WORDS>],
    ) {
        self.field(name, &[seating.size(), kinds]);
        for seat in seating.clockwise(viewer) {
            self.put_counts(kinds, counts[usize::from(seat)]);
        }
    }
}

/// Whole vectors are stored, so a [`Row`] may set up to this many bytes after its last field to 0.
pub const SPILL: usize = 32;

/// Bytes to fill. They need room for the [`SPILL`] unless the row is `TIGHT`, which costs a test at each store.
pub struct Row<'a, S, const TIGHT: bool> {
    simd: S,
    bytes: &'a mut [u8],
    filled: usize,
}

impl<'a, S: Simd, const TIGHT: bool> Row<'a, S, TIGHT> {
    #[inline(always)]
    pub fn new(simd: S, bytes: &'a mut [u8]) -> Self {
        Self { simd, bytes, filled: 0 }
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, count: usize, bytes: [u8; N]) {
        debug_assert!(bytes[count..].iter().all(|&byte| byte == 0));
        if TIGHT && self.filled + N > self.bytes.len() {
            return self.put_bytes(&bytes[..count]);
        }
        self.bytes[self.filled..self.filled + N].copy_from_slice(&bytes);
        self.filled += count;
    }
}

impl<S: Simd, const TIGHT: bool> ObservationWriter for Row<'_, S, TIGHT> {
    #[inline(always)]
    fn field(&mut self, _name: &str, _shape: &[usize]) {}

    #[inline(always)]
    fn put(&mut self, count: usize, word: u64) {
        self.store(count, word.to_le_bytes());
    }

    #[inline(always)]
    fn put_wide(&mut self, count: usize, words: [u64; 2]) {
        self.store(count, u64x2::simd_from(self.simd, words).to_bytes().to_array());
    }

    #[inline(always)]
    fn put_flags(&mut self, count: usize, set: u64) {
        if count <= 8 {
            return self.store(count, FLAGS.at_unchecked(set as u8).map(u8::from));
        }
        self.store(count.min(32), wide_flags(self.simd, set as u32));
        if count > 32 {
            self.store(count - 32, wide_flags(self.simd, (set >> 32) as u32));
        }
    }

    #[inline(always)]
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.bytes[self.filled..][..bytes.len()].copy_from_slice(bytes);
        self.filled += bytes.len();
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub start: usize,
    pub shape: Vec<usize>,
}

/// Where each field of an observation lies.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    pub size: usize,
}

impl ObservationWriter for Layout {
    fn field(&mut self, name: &str, shape: &[usize]) {
        debug_assert!(
            self.fields
                .last()
                .is_none_or(|last| last.start + last.shape.iter().product::<usize>() == self.size)
        );
        self.fields.push(Field { name: name.into(), start: self.size, shape: shape.to_vec() });
    }

    fn put(&mut self, count: usize, _word: u64) {
        self.size += count;
    }

    fn put_wide(&mut self, count: usize, _words: [u64; 2]) {
        self.size += count;
    }

    fn put_flags(&mut self, count: usize, _set: u64) {
        self.size += count;
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        self.size += bytes.len();
    }
}
