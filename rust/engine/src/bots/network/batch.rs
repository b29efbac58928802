//! Observations that go through a network together, so that each weight is fetched once for several.

use std::ops::Range;

use super::LANES;
use super::trails::Trails;

/// A row is padded with zeros to a multiple of this many bytes.
pub(super) const ROW_PADDING: usize = 64;

/// Observations, each with the outputs that are wanted for it. A row's outputs do not depend on the other rows.
#[derive(Default)]
pub struct Batch {
    observations: Vec<u8>,
    /// The indexes of the wanted outputs, row after row, and where each row's end.
    wanted: Vec<u16>,
    ends: Vec<usize>,
    /// One for each of `wanted`, once the batch has been evaluated, and a vector to spare.
    outputs: Vec<f32>,
    pub(super) trails: Trails,
}

impl Batch {
    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.observations.clear();
        self.wanted.clear();
        self.ends.clear();
        self.trails.by_row.clear();
    }

    /// Adds an observation of `size` bytes. `write` gets at least `room` bytes, and must leave the others 0.
    #[inline]
    pub(super) fn push(
        &mut self,
        (size, room): (usize, usize),
        write: impl FnOnce(&mut [u8]),
        wanted: impl Iterator<Item = u16>,
    ) {
        let (start, padded) = (self.observations.len(), size.next_multiple_of(ROW_PADDING));
        self.observations.resize(start + padded.max(room), 0);
        write(&mut self.observations[start..]);
        self.observations.truncate(start + padded);
        self.wanted.extend(wanted);
        self.ends.push(self.wanted.len());
    }

    /// Adds a row for an observation that is already written.
    pub fn push_copy(&mut self, observation: &[u8], wanted: impl Iterator<Item = u16>) {
        let size = observation.len();
        self.push((size, size), |row| row[..size].copy_from_slice(observation), wanted);
    }

    /// Says that the last row is much like the one that had this `trail` in an earlier batch, which saves time.
    ///
    /// Then every row must follow a trail of its own, and the batch must always go to the same network.
    #[inline]
    pub(crate) fn follow(&mut self, trail: usize) {
        debug_assert!(self.trails.by_row.len() + 1 == self.rows() && !self.trails.by_row.contains(&trail));
        self.trails.by_row.push(trail);
    }

    /// The outputs of a row, in the order in which they were wanted.
    #[inline]
    pub fn outputs(&mut self, row: usize) -> &mut [f32] {
        let span = self.span(row);
        &mut self.outputs[span]
    }

    #[inline(always)]
    fn span(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]
    }

    /// Makes room for the outputs, and checks that the rows have `size` bytes.
    pub(super) fn prepare(&mut self, size: usize) {
        let expected = self.rows() * size.next_multiple_of(ROW_PADDING);
        assert_eq!(self.observations.len(), expected, "the network was checked against its game");
        self.outputs.resize(self.wanted.len() + LANES, 0.0);
    }

    /// A row of `size` bytes, with its padding.
    #[inline(always)]
    pub(super) fn observation(&self, row: usize, size: usize) -> &[u8] {
        let padded = size.next_multiple_of(ROW_PADDING);
        &self.observations[row * padded..][..padded]
    }

    /// A vector that begins with the outputs of a row, and how many it has.
    #[inline(always)]
    pub(super) fn first_outputs(&self, row: usize) -> (&[f32; LANES], usize) {
        let span = self.span(row);
        (self.outputs[span.start..].first_chunk().expect("there is a vector to spare"), span.len())
    }

    /// The indexes of the outputs that a row wants, and where to write them.
    #[inline(always)]
    pub(super) fn asked(&mut self, row: usize) -> (&[u16], &mut [f32]) {
        let span = self.span(row);
        (&self.wanted[span.clone()], &mut self.outputs[span])
    }
}
