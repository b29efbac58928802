//! A layer in whole numbers.
//!
//! Weights and inputs are 16-bit, and their products are summed in 32 bits. Such a sum is exact in any
//! order, so every instruction set gives the same one. Between layers, each sum is scaled by single IEEE
//! operations, which also agree everywhere. This is known as dynamic quantization.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u32x16};

use super::{Layer, MAX_INPUTS, MAX_WIDTH};

/// Inputs are whole numbers from 0 to this.
const INPUT_MAX: u16 = 4095;
/// The magnitudes of one output's weights sum to this at most, before rounding, so no sum can overflow.
const WEIGHT_BUDGET: f32 = 500_000.0;
/// How many outputs are summed at once: four vectors, which stay in registers.
pub const TILE: usize = LANES * VECTORS;
const VECTORS: usize = 4;
const LANES: usize = 16;
const MAX_PAIRS: usize = MAX_INPUTS / 2;
/// The square roots of an observation's bytes are kept in steps of this size.
const ROOT_STEP: f32 = 1.0 / 256.0;

/// For each output of a tile, the weights of two neighboring inputs, which one instruction multiplies and adds.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([[i16; 2 * LANES]; VECTORS]);

/// A layer's inputs, two neighbors to a word. The first is in the low half, as every little-endian vector has it.
pub struct Inputs {
    pairs: [u32; MAX_PAIRS],
    /// The indexes of the pairs that are not 0. Many are, in observations and after a ReLU alike.
    active: [u16; MAX_PAIRS],
    listed: usize,
    /// What 1 stands for.
    step: f32,
}

pub struct QuantizedLayer {
    /// By tile, then by pair of inputs.
    blocks: Vec<Block>,
    pairs: usize,
    /// By output, padded to whole tiles: what 1 stands for in its weights, and its bias.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

impl QuantizedLayer {
    pub fn new(layer: &Layer) -> Self {
        let (pairs, width) = (layer.inputs().div_ceil(2), layer.outputs().next_multiple_of(TILE));
        let (mut blocks, mut steps) = (vec![Block([[0; _]; _]); width / TILE * pairs], vec![0.0; width]);
        for output in 0..layer.outputs() {
            let magnitudes = layer.column(output).map(f32::abs);
            let (largest, total) = (magnitudes.clone().fold(0.0, f32::max), magnitudes.sum::<f32>());
            let step = (largest / f32::from(i16::MAX)).max(total / WEIGHT_BUDGET).max(f32::MIN_POSITIVE);
            steps[output] = step;
            for (input, weight) in layer.column(output).enumerate() {
                let Block(vectors) = &mut blocks[output / TILE * pairs + input / 2];
                vectors[output % TILE / LANES][output % LANES * 2 + input % 2] =
                    (weight / step).round() as i16;
            }
        }
        let mut bias: Vec<_> = layer.bias.iter().map(|&bias| bias as f32).collect();
        bias.resize(width, 0.0);
        Self { blocks, pairs, steps, bias }
    }

    /// The number of outputs, padded to whole tiles.
    #[inline(always)]
    fn width(&self) -> usize {
        self.bias.len()
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, inputs: &Inputs, outputs: &mut [f32]) {
        for tile in 0..self.width() / TILE {
            let blocks = &self.blocks[tile * self.pairs..][..self.pairs];
            let mut sums = [i32x16::splat(simd, 0); VECTORS];
            for &index in &inputs.active[..inputs.listed] {
                let pair: i16x32<S> =
                    u32x16::splat(simd, inputs.pairs[usize::from(index) % MAX_PAIRS]).bitcast();
                let Block(weights) = &blocks[usize::from(index)];
                for vector in 0..VECTORS {
                    let weights = i16x32::simd_from(simd, weights[vector]);
                    sums[vector] += simd.pairwise_dot_product_i16x32(weights, pair);
                }
            }
            for vector in 0..VECTORS {
                let first = tile * TILE + vector * LANES;
                let (steps, bias) = (vector_at(simd, &self.steps, first), vector_at(simd, &self.bias, first));
                let scaled = simd.cvt_f32_i32x16(sums[vector]) * (steps * inputs.step) + bias;
                scaled.store_slice(&mut outputs[first..first + LANES]);
            }
        }
    }
}

/// Writes the last layer's outputs for `observation`.
#[inline(always)]
pub fn forward(
    simd: impl Simd,
    layers: &[QuantizedLayer],
    observation: &[u8],
    inputs: &mut Inputs,
    units: &mut [f32; MAX_WIDTH],
) {
    inputs.observe(simd, observation);
    for (depth, layer) in layers.iter().enumerate() {
        layer.apply(simd, inputs, units);
        if depth + 1 < layers.len() {
            inputs.rectify(simd, &units[..layer.width()]);
        }
    }
}

#[inline(always)]
fn vector_at<S: Simd>(simd: S, numbers: &[f32], first: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &numbers[first..first + LANES])
}

impl Inputs {
    pub const NONE: Self = Self { pairs: [0; _], active: [0; _], listed: 0, step: 0.0 };

    /// Takes the square root of each byte.
    #[inline(always)]
    fn observe<S: Simd>(&mut self, simd: S, observation: &[u8]) {
        let (whole, rest) = observation.as_chunks::<{ 2 * LANES }>();
        let mut last = [0; 2 * LANES];
        last[..rest.len()].copy_from_slice(rest);
        for index in 0..observation.len().div_ceil(2 * LANES) {
            let (bytes, mut numbers) = (whole.get(index).unwrap_or(&last), [0.0; 2 * LANES]);
            for place in 0..2 * LANES {
                numbers[place] = f32::from(bytes[place]);
            }
            let (low, high) = (vector_at(simd, &numbers, 0).sqrt(), vector_at(simd, &numbers, LANES).sqrt());
            self.store(simd, index, [low, high], 1.0 / ROOT_STEP);
        }
        self.step = ROOT_STEP;
        self.list_active(observation.len().div_ceil(2));
    }

    /// Applies the ReLU to `units`, which fill whole tiles, and scales the largest to [`INPUT_MAX`].
    #[inline(always)]
    fn rectify<S: Simd>(&mut self, simd: S, units: &[f32]) {
        const LEAST_PEAK: f32 = 1e-12;
        let mut peaks = f32x16::splat(simd, LEAST_PEAK);
        for vector in 0..units.len() / LANES {
            peaks = peaks.max(vector_at(simd, units, vector * LANES));
        }
        let peak = peaks.reduce_max();
        for index in 0..units.len() / (2 * LANES) {
            let first = 2 * LANES * index;
            let (low, high) = (vector_at(simd, units, first), vector_at(simd, units, first + LANES));
            self.store(simd, index, [low.max(0.0), high.max(0.0)], f32::from(INPUT_MAX) / peak);
        }
        self.step = peak / f32::from(INPUT_MAX);
        self.list_active(units.len() / 2);
    }

    /// Scales and rounds two vectors of numbers, and keeps them as vector number `index` of the pairs.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, index: usize, [low, high]: [f32x16<S>; 2], scale: f32) {
        /// Adding 2^23 leaves a float no bits for a fraction, so its low bits are the rounded number.
        const ROUNDER: f32 = (1 << 23) as f32;
        let halves =
            simd.narrow_u32x16((low * scale + ROUNDER).bitcast(), (high * scale + ROUNDER).bitcast());
        halves.bitcast::<u32x16<S>>().store_slice(&mut self.pairs[index * LANES..][..LANES]);
    }

    #[inline(always)]
    fn list_active(&mut self, pairs: usize) {
        let mut listed = 0;
        // Writing every index and keeping some avoids a branch that the processor would mispredict. The remainder
        // only spares a bounds check.
        for index in 0..pairs.min(MAX_PAIRS) {
            self.active[listed % MAX_PAIRS] = index as u16;
            listed += usize::from(self.pairs[index] != 0);
        }
        self.listed = listed;
    }
}
