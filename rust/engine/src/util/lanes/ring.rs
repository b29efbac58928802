//! Seats around a table that each lane can turn.

use std::ops::{Index, IndexMut};

use fearless_simd::Simd;

use super::{Bytes, Lanewise, Mask, Pairwise};

/// What each of up to `MOST` seats has, indexed by its place clockwise from the seat that sits first.
///
/// Lanes differ in whose turn it is. Once each has turned its table so that this seat sits first, they
/// all go round the same places in the same order.
#[derive(Clone, Copy)]
pub struct Ring<S: Simd, T, const MOST: usize> {
    places: [T; MOST],
    size: u8,
    first: Bytes<S>,
}

impl<S: Simd, T: Copy + Lanewise<S>, const MOST: usize> Ring<S, T, MOST> {
    /// A table of `size` equal seats, with seat 0 first.
    #[inline(always)]
    pub fn new(simd: S, size: u8, seat: T) -> Self {
        Self { places: [seat; MOST], size, first: Bytes::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn size(&self) -> u8 {
        self.size
    }

    /// The number of the seat that sits first.
    #[inline(always)]
    pub fn first(&self) -> Bytes<S> {
        self.first
    }

    /// The set of just the seat at `place`.
    #[inline(always)]
    pub fn singleton(&self, place: u8) -> Bytes<S> {
        (self.first + place).around(self.size).look_up(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0])
    }

    /// Turns each lane's table so that the seat with the number `seat` sits first.
    #[inline(always)]
    pub fn turn_to(&mut self, seat: Bytes<S>) {
        self.turn_by((seat + self.size - self.first).around(self.size));
    }

    /// Turns each lane's table so that the seat at `place` sits first.
    #[inline(always)]
    pub fn turn_by(&mut self, place: Bytes<S>) {
        self.first = (self.first + place).around(self.size);
        turn(&mut self.places[..self.size.into()], place);
    }
}

/// Rotates `places` so that each lane's `first` comes first. Like a barrel shifter, it takes one step for
/// each bit of that number.
#[inline(always)]
pub fn turn<S: Simd>(places: &mut [impl Lanewise<S>], first: Bytes<S>) {
    let mut step = 1;
    while step < places.len() {
        rotate(places, step, first.has(step as u8));
        step *= 2;
    }
}

/// Gries and Mills's rotation by swaps.
#[inline(always)]
fn rotate<S: Simd>(places: &mut [impl Lanewise<S>], step: usize, lanes: Mask<S>) {
    let (mut place, mut middle, mut source) = (0, step, step);
    while place != source {
        let (before, after) = places.split_at_mut(source);
        before[place].swap(&mut after[0], lanes);
        (place, source) = (place + 1, source + 1);
        if source == places.len() {
            source = middle;
        } else if place == middle {
            middle = source;
        }
    }
}

impl<S: Simd, T: Lanewise<S>, const MOST: usize> Lanewise<S> for Ring<S, T, MOST> {
    #[inline(always)]
    fn zip(&mut self, other: &mut Self, each: impl Pairwise<S>) {
        for place in 0..self.size {
            self[place].zip(&mut other[place], each);
        }
        self.first.zip(&mut other.first, each);
    }
}

impl<S: Simd, T, const MOST: usize> Index<u8> for Ring<S, T, MOST> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: u8) -> &T {
        &self.places[usize::from(place)]
    }
}

impl<S: Simd, T, const MOST: usize> IndexMut<u8> for Ring<S, T, MOST> {
    #[inline(always)]
    fn index_mut(&mut self, place: u8) -> &mut T {
        &mut self.places[usize::from(place)]
    }
}
