//! A layer in whole numbers.
//!
//! Weights and inputs are 16-bit, and their products are summed in 32 bits. Such a sum is exact in any
//! order, so every instruction set gives the same one. Between layers, each sum is scaled by single IEEE
//! operations, which also agree everywhere. This is known as dynamic quantization.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u32x16};

use super::Layer;

/// Inputs are whole numbers from 0 to this.
pub const INPUT_MAX: u16 = 4095;
/// The magnitudes of one output's weights sum to this at most, before rounding, so no sum can overflow.
const WEIGHT_BUDGET: f32 = 500_000.0;
/// How many outputs are summed at once: four vectors, which stay in registers.
pub const TILE: usize = LANES * VECTORS;
const VECTORS: usize = 4;
const LANES: usize = 16;

/// For each output of a tile, the weights of two neighboring inputs, which one instruction multiplies and adds.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([[i16; 2 * LANES]; VECTORS]);

/// Two neighboring inputs that are not both 0. Most are, in observations and after a ReLU alike.
#[derive(Clone, Copy, Default)]
pub struct ActivePair {
    index: u32,
    /// The first in the low half, as every little-endian vector has it.
    inputs: u32,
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
        let mut bias = layer.bias.clone();
        bias.resize(width, 0.0);
        Self { blocks, pairs, steps, bias }
    }

    /// The number of outputs, padded to whole tiles.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.bias.len()
    }

    /// Fills `outputs`, from inputs in which 1 stands for `input_step`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, active: &[ActivePair], input_step: f32, outputs: &mut [f32]) {
        for tile in 0..self.width() / TILE {
            let blocks = &self.blocks[tile * self.pairs..][..self.pairs];
            let mut sums = [i32x16::splat(simd, 0); VECTORS];
            for pair in active {
                let inputs: i16x32<S> = u32x16::splat(simd, pair.inputs).bitcast();
                let Block(weights) = &blocks[pair.index as usize];
                for vector in 0..VECTORS {
                    let weights = i16x32::simd_from(simd, weights[vector]);
                    sums[vector] += simd.pairwise_dot_product_i16x32(weights, inputs);
                }
            }
            for vector in 0..VECTORS {
                let first = tile * TILE + vector * LANES;
                let (steps, bias) = (vector_at(simd, &self.steps, first), vector_at(simd, &self.bias, first));
                let scaled = simd.cvt_f32_i32x16(sums[vector]) * (steps * input_step) + bias;
                scaled.store_slice(&mut outputs[first..first + LANES]);
            }
        }
    }
}

#[inline(always)]
fn vector_at<S: Simd>(simd: S, numbers: &[f32], first: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &numbers[first..first + LANES])
}

/// Applies the ReLU to `units`, and writes them as whole numbers. Gives what 1 then stands for.
#[inline(always)]
pub fn rectify<S: Simd>(simd: S, units: &[f32], inputs: &mut [u32]) -> f32 {
    /// Adding 2^23 leaves a float no bits for a fraction, so its low bits are the rounded number.
    const ROUNDER: f32 = (1 << 23) as f32;
    const LEAST_PEAK: f32 = 1e-12;
    let mut peaks = f32x16::splat(simd, LEAST_PEAK);
    for vector in 0..units.len() / LANES {
        peaks = peaks.max(vector_at(simd, units, vector * LANES));
    }
    let peak = peaks.reduce_max();
    let scale = f32::from(INPUT_MAX) / peak;
    for vector in 0..units.len() / LANES {
        let rounded: u32x16<S> =
            (vector_at(simd, units, vector * LANES).max(0.0) * scale + ROUNDER).bitcast();
        (rounded & u32::from(u16::MAX)).store_slice(&mut inputs[vector * LANES..][..LANES]);
    }
    peak / f32::from(INPUT_MAX)
}

/// Lists the pairs among `count` inputs that are not both 0.
#[inline(always)]
pub fn list_active(count: usize, input: impl Fn(usize) -> u32, room: &mut [ActivePair]) -> &[ActivePair] {
    let mut listed = 0;
    // Writing every pair and keeping some avoids a branch that the processor would mispredict.
    for index in 0..count / 2 {
        let inputs = input(2 * index) | input(2 * index + 1) << 16;
        room[listed] = ActivePair { index: index as u32, inputs };
        listed += usize::from(inputs != 0);
    }
    if count % 2 == 1 {
        room[listed] = ActivePair { index: count as u32 / 2, inputs: input(count - 1) };
        listed += 1;
    }
    &room[..listed]
}
