//! The inputs of a layer in whole numbers: from observations, or from the sums of the layer before.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u8x64, u16x32, u32x16};

use super::batch::{Batch, ROW_PADDING};
use super::trails::{Line, Sums, Trails};
use super::{LANES, ROWS};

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
    /// For each group of rows, the set of the pairs that are not 0 in all of them. Many are, in observations and
    /// after a ReLU alike.
    active: Vec<u64>,
    /// The outputs of the layer before, as floats.
    units: Vec<Line>,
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
    pub fn active(&self, group: usize) -> &[u64] {
        let words = self.width.div_ceil(64);
        &self.active[group * words..][..words]
    }

    #[inline(always)]
    fn reshape(&mut self, width: usize) {
        reserve(&mut self.pairs, self.rows * width + LANES);
        reserve(&mut self.active, self.rows * width.div_ceil(64));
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

    /// Turns `sums` into outputs, applies the ReLU, and scales the largest of each row to [`INPUT_MAX`].
    ///
    /// `steps` says what 1 stands for in each output's weights.
    #[inline(always)]
    pub fn rectify<S: Simd>(&mut self, simd: S, sums: &mut Sums, steps: &[f32], bias: &[f32]) {
        const LEAST_PEAK: f32 = 1e-12;
        /// Adding 2^23 leaves a float no bits for a fraction, so its low bits are the rounded number.
        const ROUNDER: f32 = (1 << 23) as f32;
        let (vectors, mut scales) = (bias.len() / LANES, [0.0; ROWS]);
        let (steps, bias) = (&steps.as_chunks().0[..vectors], &bias.as_chunks().0[..vectors]);
        self.reshape(vectors / 2 * LANES);
        reserve(&mut self.units, self.rows * vectors);
        for row in 0..self.rows {
            let (sums, units) = (sums.of(row, 0, vectors), &mut self.units[row * vectors..][..vectors]);
            let (step, mut peaks) = (self.steps[row], f32x16::splat(simd, LEAST_PEAK));
            for vector in 0..vectors {
                let sum = simd.cvt_f32_i32x16(u32x16::simd_from(simd, sums[vector].0).bitcast());
                let unit = sum * (f32x16::simd_from(simd, steps[vector]) * step)
                    + f32x16::simd_from(simd, bias[vector]);
                (units[vector].0, peaks) = (unit.max(0.0).bitcast::<u32x16<S>>().to_array(), peaks.max(unit));
            }
            let peak = peaks.reduce_max();
            (scales[row], self.steps[row]) = (INPUT_MAX / peak, peak / INPUT_MAX);
        }
        for row in 0..self.rows {
            let units = &self.units[row * vectors..].as_chunks().0[..vectors / 2];
            let pairs = &mut self.pairs[self.start + row * self.width..].as_chunks_mut().0[..vectors / 2];
            for index in 0..vectors / 2 {
                let [Line(low), Line(high)] = units[index];
                let low = u32x16::simd_from(simd, low).bitcast::<f32x16<S>>() * scales[row] + ROUNDER;
                let high = u32x16::simd_from(simd, high).bitcast::<f32x16<S>>() * scales[row] + ROUNDER;
                pairs[index] =
                    simd.narrow_u32x16(low.bitcast(), high.bitcast()).bitcast::<u32x16<S>>().to_array();
            }
        }
    }

    /// Replaces each row, which is number `first` and on of its batch, with what has changed along its trail.
    #[inline(always)]
    pub fn keep_changes<S: Simd>(&mut self, simd: S, trails: &mut Trails, first: usize) {
        for row in 0..self.rows {
            let earlier = trails.inputs(first + row);
            let pairs = &mut self.row_mut(row)[..earlier.len()];
            for index in 0..earlier.len() {
                let old: u16x32<S> = u32x16::simd_from(simd, earlier[index].0).bitcast();
                let new: u16x32<S> = u32x16::simd_from(simd, pairs[index]).bitcast();
                (earlier[index].0, pairs[index]) =
                    (pairs[index], (new - old).bitcast::<u32x16<S>>().to_array());
            }
        }
    }

    /// Finds the active pairs, for groups of `N` rows.
    #[inline(always)]
    pub fn find_active<S: Simd, const N: usize>(&mut self, simd: S) {
        let (vectors, words) = (self.width / LANES, self.width.div_ceil(64));
        for group in 0..self.rows.div_ceil(N) {
            let (rows, mut pairs) = (self.group::<N>(group), [&[][..]; N]);
            for member in 0..N {
                pairs[member] =
                    &self.pairs[self.start + rows[member] * self.width..].as_chunks().0[..vectors];
            }
            let (active, mut set) = (&mut self.active[group * words..][..words], 0);
            for vector in 0..vectors {
                let mut any = u32x16::splat(simd, 0);
                for member in 0..N {
                    any |= u32x16::simd_from(simd, pairs[member][vector]);
                }
                let place = vector * LANES % 64;
                set = if place == 0 { 0 } else { set } | (any.simd_eq(0).to_bitmask() ^ 0xffff) << place;
                active[vector * LANES / 64] = set;
            }
        }
    }
}

/// For the few observations with large bytes.
#[inline(never)]
fn look_up(table: &[u8; 256], bytes: &[u8; 64]) -> [u8; 64] {
    let mut entries = [0; 64];
    for place in 0..64 {
        entries[place] = table[usize::from(bytes[place])];
    }
    entries
}

/// Never shrinks, so that layers of different widths clear nothing.
#[inline(always)]
fn reserve<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
}
