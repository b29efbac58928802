//! What passes between layers in whole numbers: the outputs of one as floats, and the inputs of the next.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u8x64, u32x16};

use super::batch::{Batch, LANES, ROW_PADDING};
use crate::util::cpu::BYTE_MEMBERS;

/// How many rows of a batch go through a layer together. More would push its weights out of the nearest cache.
pub const ROWS: usize = 16;
/// Inputs are whole numbers from 0 to this.
const INPUT_MAX: f32 = 4095.0;
/// The square roots of an observation's bytes are kept in steps of this size.
const ROOT_STEP: f32 = 1.0 / 256.0;

/// The low and the high byte of each byte's square root, in steps.
static ROOTS: [[u8; 256]; 2] = {
    let (mut roots, mut byte) = ([[0; _]; _], 0_usize);
    while byte < 256 {
        // Twice the root, rounded down, then halved upward: the nearest whole number.
        [roots[0][byte], roots[1][byte]] = ((byte << 18).isqrt().div_ceil(2) as u16).to_le_bytes();
        byte += 1;
    }
    roots
};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Vector(pub [f32; LANES]);

/// A layer's outputs, for some rows.
#[derive(Default)]
pub struct Units {
    vectors: Vec<Vector>,
    /// The vectors in a row, which are an even number.
    width: usize,
}

impl Units {
    #[inline(always)]
    pub fn reshape(&mut self, rows: usize, width: usize) {
        self.width = width;
        reserve(&mut self.vectors, rows * width);
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Vector] {
        &mut self.vectors[row * self.width..][..self.width]
    }
}

/// A layer's inputs, for some rows.
#[derive(Default)]
pub struct Activations {
    rows: usize,
    /// Two neighbors to a word. The first is in the low half, as every little-endian vector has it.
    pairs: Vec<u32>,
    /// Where the first row begins, which is at a cache line, and how many pairs a row has.
    start: usize,
    width: usize,
    /// What 1 stands for, by row.
    steps: [f32; ROWS],
    /// For each group of rows, the indexes of the pairs that are not 0 in all of them. Many are, in observations
    /// and after a ReLU alike.
    active: Vec<u16>,
    listed: [usize; ROWS],
}

impl Activations {
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn pairs(&self, row: usize) -> &[u32] {
        &self.pairs[self.start + row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn step(&self, row: usize) -> f32 {
        self.steps[row]
    }

    /// The rows in a group of `N`. A group that is short repeats its last row.
    #[inline(always)]
    pub fn group<const N: usize>(&self, group: usize) -> [usize; N] {
        let mut rows = [0; N];
        for member in 0..N {
            rows[member] = (group * N + member).min(self.rows - 1);
        }
        rows
    }

    #[inline(always)]
    pub fn active(&self, group: usize) -> &[u16] {
        &self.active[group * self.width..][..self.listed[group]]
    }

    #[inline(always)]
    fn reshape(&mut self, width: usize) {
        reserve(&mut self.pairs, self.rows * width + LANES);
        reserve(&mut self.active, self.rows * width + 8);
        (self.start, self.width) = (self.pairs.as_ptr().align_offset(64).min(LANES), width);
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [[u32; LANES]] {
        self.pairs[self.start + row * self.width..][..self.width].as_chunks_mut().0
    }

    /// Takes the square root of each of the `size` bytes in the rows of `batch`, from number `first` on.
    #[inline(always)]
    pub fn observe<S: Simd>(&mut self, simd: S, batch: &Batch, first: usize, size: usize) {
        (self.rows, self.steps) = (ROWS.min(batch.rows() - first), [ROOT_STEP; _]);
        self.reshape(size.next_multiple_of(ROW_PADDING) / 2);
        for row in 0..self.rows {
            let chunks = batch.observation(first + row, size).as_chunks().0;
            let pairs = &mut self.row_mut(row).as_chunks_mut::<2>().0[..chunks.len()];
            for chunk in 0..chunks.len() {
                let bytes = u8x64::simd_from(simd, chunks[chunk]);
                let (low, high) = match bytes.simd_lt(64).all_true() {
                    true => (
                        simd.swizzle_dyn_u8x64(u8x64::from_slice(simd, &ROOTS[0][..64]), bytes),
                        simd.swizzle_dyn_u8x64(u8x64::from_slice(simd, &ROOTS[1][..64]), bytes),
                    ),
                    false => (
                        look_up(&ROOTS[0], &chunks[chunk]).simd_into(simd),
                        look_up(&ROOTS[1], &chunks[chunk]).simd_into(simd),
                    ),
                };
                let (front, back) = simd.interleave_u8x64(low, high);
                pairs[chunk] =
                    [front.bitcast::<u32x16<S>>().to_array(), back.bitcast::<u32x16<S>>().to_array()];
            }
        }
    }

    /// Applies the ReLU to `units`, and scales the largest of each row to [`INPUT_MAX`].
    #[inline(always)]
    pub fn rectify<S: Simd>(&mut self, simd: S, units: &mut Units) {
        const LEAST_PEAK: f32 = 1e-12;
        /// Adding 2^23 leaves a float no bits for a fraction, so its low bits are the rounded number.
        const ROUNDER: f32 = (1 << 23) as f32;
        self.reshape(units.width / 2 * LANES);
        let mut scales = [0.0; ROWS];
        for row in 0..self.rows {
            let mut peaks = [f32x16::splat(simd, LEAST_PEAK); 2];
            for [Vector(low), Vector(high)] in units.row_mut(row).as_chunks().0 {
                peaks = [
                    peaks[0].max(f32x16::simd_from(simd, *low)),
                    peaks[1].max(f32x16::simd_from(simd, *high)),
                ];
            }
            let peak = peaks[0].max(peaks[1]).reduce_max();
            (scales[row], self.steps[row]) = (INPUT_MAX / peak, peak / INPUT_MAX);
        }
        for row in 0..self.rows {
            let vectors = units.row_mut(row).as_chunks().0;
            let pairs = &mut self.row_mut(row)[..vectors.len()];
            for index in 0..vectors.len() {
                let [Vector(low), Vector(high)] = vectors[index];
                let low = f32x16::simd_from(simd, low).max(0.0) * scales[row] + ROUNDER;
                let high = f32x16::simd_from(simd, high).max(0.0) * scales[row] + ROUNDER;
                pairs[index] =
                    simd.narrow_u32x16(low.bitcast(), high.bitcast()).bitcast::<u32x16<S>>().to_array();
            }
        }
    }

    /// Finds the active ones among the first `pairs`, for groups of `N` rows.
    #[inline(always)]
    pub fn list_active<S: Simd, const N: usize>(&mut self, simd: S, pairs: usize) {
        for group in 0..self.rows.div_ceil(N) {
            let (rows, mut listed) = (self.group::<N>(group), 0);
            for first in (0..pairs).step_by(LANES) {
                let mut any = u32x16::splat(simd, 0);
                for member in 0..N {
                    any |= u32x16::from_slice(simd, &self.pairs(rows[member])[first..][..LANES]);
                }
                let set = !any.simd_eq(0).to_bitmask();
                // Writing eight indexes and keeping some avoids a branch that the processor would mispredict.
                for half in [0, 8] {
                    let (byte, list) =
                        ((set >> half) as u8, &mut self.active[group * self.width + listed..][..8]);
                    for place in 0..8 {
                        list[place] =
                            u16::from(BYTE_MEMBERS[usize::from(byte)][place]) + (first + half) as u16;
                    }
                    listed += byte.count_ones() as usize;
                }
            }
            self.listed[group] = listed;
        }
    }
}

/// For the few observations with large bytes.
#[inline(never)]
fn look_up(table: &[u8; 256], bytes: &[u8; 64]) -> [u8; 64] {
    bytes.map(|byte| table[usize::from(byte)])
}

/// Never shrinks, so that layers of different widths clear nothing.
#[inline(always)]
fn reserve<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
}
