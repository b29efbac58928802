//! Layers in whole numbers.
//!
//! Weights and inputs are 16-bit, and their products are summed in 32 bits. Such a sum is exact in any
//! order, so every instruction set and every size of batch gives the same one. Between layers, each sum is scaled
//! by single IEEE operations, which also agree everywhere. This is known as dynamic quantization.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u32x16};

use super::Layer;
use super::activations::{Activations, ROWS, Units};
use super::batch::{Batch, LANES};

/// The magnitudes of one output's weights sum to this at most, before rounding, so no sum can overflow.
const WEIGHT_BUDGET: f32 = 500_000.0;
/// How many vectors of outputs are summed at once. They stay in registers, and their weights in the nearest cache.
const TILE: usize = 4;
/// AVX-512 has the registers to sum a tile for this many rows at once.
const GROUP: usize = 4;

/// One vector of weights. An instruction multiplies them by as many inputs, and adds each two neighbors.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Weights([i16; 2 * LANES]);

struct QuantizedLayer {
    /// In a hidden layer: by tile, by pair of inputs, and by output. In the last one: by output, and by input.
    weights: Vec<Weights>,
    /// The number of pairs of inputs, padded to whole vectors.
    pairs: usize,
    /// By output, padded to half a tile: what 1 stands for in its weights, and its bias.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

pub struct Quantized {
    inputs: usize,
    hidden: Vec<QuantizedLayer>,
    last: QuantizedLayer,
}

/// What 1 stands for in the weights of an output.
fn weight_step(layer: &Layer, output: usize) -> f32 {
    let magnitudes = layer.column(output).map(f32::abs);
    let (largest, total) = (magnitudes.clone().fold(0.0, f32::max), magnitudes.sum::<f32>());
    (largest / f32::from(i16::MAX)).max(total / WEIGHT_BUDGET).max(f32::MIN_POSITIVE)
}

impl QuantizedLayer {
    fn new(layer: &Layer, is_last: bool) -> Self {
        let pairs = layer.inputs().div_ceil(2).next_multiple_of(LANES);
        let width = layer.outputs().next_multiple_of(TILE / 2 * LANES);
        let (mut weights, mut steps) = (vec![Weights([0; _]); width / LANES * pairs], vec![0.0; width]);
        for output in 0..layer.outputs() {
            steps[output] = weight_step(layer, output);
            let (vector, first) = (output / LANES, output / LANES / TILE * TILE);
            let tile = TILE.min(width / LANES - first);
            for (input, weight) in layer.column(output).enumerate() {
                let place = match is_last {
                    true => output * pairs + input / 2,
                    false => (first * pairs + input / 2 * tile + vector - first) * LANES + output % LANES,
                };
                weights[place / LANES].0[place % LANES * 2 + input % 2] =
                    (weight / steps[output]).round() as i16;
            }
        }
        let mut bias: Vec<_> = layer.bias.iter().map(|&bias| bias as f32).collect();
        bias.resize(width, 0.0);
        Self { weights, pairs, steps, bias }
    }

    /// Works out all outputs, for `N` rows at a time.
    #[inline(always)]
    fn apply<S: Simd, const N: usize>(&self, simd: S, inputs: &mut Activations, outputs: &mut Units) {
        let vectors = self.bias.len() / LANES;
        inputs.list_active::<S, N>(simd, self.pairs);
        outputs.reshape(inputs.rows(), vectors);
        for first in (0..vectors).step_by(TILE) {
            for group in 0..inputs.rows().div_ceil(N) {
                match first + TILE <= vectors {
                    true => self.sum::<S, N, TILE>(simd, inputs, group, first, outputs),
                    false => self.sum::<S, N, { TILE / 2 }>(simd, inputs, group, first, outputs),
                }
            }
        }
    }

    /// Works out `VECTORS` vectors of outputs, from number `first` on, for a group of `N` rows.
    #[inline(always)]
    fn sum<S: Simd, const N: usize, const VECTORS: usize>(
        &self,
        simd: S,
        inputs: &Activations,
        group: usize,
        first: usize,
        outputs: &mut Units,
    ) {
        let blocks = &self.weights[first * self.pairs..].as_chunks::<VECTORS>().0[..self.pairs];
        let (rows, mut pairs) = (inputs.group::<N>(group), [&[][..]; N]);
        for member in 0..N {
            pairs[member] = &inputs.pairs(rows[member])[..self.pairs];
        }
        let mut sums = [[i32x16::splat(simd, 0); VECTORS]; N];
        for &index in inputs.active(group) {
            let block = &blocks[usize::from(index)];
            for member in 0..N {
                let pair = u32x16::splat(simd, pairs[member][usize::from(index)]);
                for vector in 0..VECTORS {
                    sums[member][vector] = add_products(simd, sums[member][vector], &block[vector], pair);
                }
            }
        }
        let steps = &self.steps.as_chunks::<LANES>().0[first..][..VECTORS];
        let bias = &self.bias.as_chunks::<LANES>().0[first..][..VECTORS];
        for member in 0..N {
            let (units, step) =
                (&mut outputs.row_mut(rows[member])[first..][..VECTORS], inputs.step(rows[member]));
            for vector in 0..VECTORS {
                let scale = f32x16::simd_from(simd, steps[vector]) * step;
                let scaled = simd.cvt_f32_i32x16(sums[member][vector]) * scale;
                units[vector].0 = (scaled + f32x16::simd_from(simd, bias[vector])).to_array();
            }
        }
    }

    /// One output of the last layer. Few are wanted, since few moves are legal.
    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, inputs: &Activations, row: usize, output: usize) -> f32 {
        let vectors = self.pairs / LANES;
        let weights = &self.weights[output * vectors..][..vectors];
        let (pairs, mut sums) = (&inputs.pairs(row).as_chunks().0[..vectors], i32x16::splat(simd, 0));
        for vector in 0..vectors {
            sums = add_products(simd, sums, &weights[vector], u32x16::simd_from(simd, pairs[vector]));
        }
        sums.reduce_sum() as f32 * (self.steps[output] * inputs.step(row)) + self.bias[output]
    }
}

#[inline(always)]
fn add_products<S: Simd>(simd: S, sums: i32x16<S>, weights: &Weights, pairs: u32x16<S>) -> i32x16<S> {
    let weights = i16x32::simd_from(simd, weights.0);
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = simd.level().as_avx512() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn vnni(cpu: Avx512, sums: [i32; 16], weights: [i16; 32], pairs: [u32; 16]) -> [i32; 16] {
                let (sums, pairs) = (i32x16::simd_from(cpu, sums), u32x16::simd_from(cpu, pairs));
                let weights = i16x32::simd_from(cpu, weights);
                // No sum saturates, but the compiler would split the form that wraps into two instructions.
                let sums = std::arch::x86_64::_mm512_dpwssds_epi32(sums.into(), weights.into(), pairs.into());
                i32x16::simd_from(cpu, sums).to_array()
            }
        );
        return i32x16::simd_from(simd, vnni(cpu, sums.to_array(), weights.to_array(), pairs.to_array()));
    }
    sums + simd.pairwise_dot_product_i16x32(weights, pairs.bitcast())
}

impl Quantized {
    pub fn new(layers: &[Layer]) -> Self {
        let (last, hidden) = layers.split_last().expect("a network has a layer");
        Self {
            inputs: layers[0].inputs(),
            hidden: hidden.iter().map(|layer| QuantizedLayer::new(layer, false)).collect(),
            last: QuantizedLayer::new(last, true),
        }
    }

    /// Writes the outputs that `batch` wants.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, batch: &mut Batch, (inputs, units): &mut (Activations, Units)) {
        for first in (0..batch.rows()).step_by(ROWS) {
            inputs.observe(simd, batch, first, self.inputs);
            for layer in &self.hidden {
                match S::u32s::LEN == LANES && inputs.rows() > 1 {
                    true => layer.apply::<S, GROUP>(simd, inputs, units),
                    false => layer.apply::<S, 1>(simd, inputs, units),
                }
                inputs.rectify(simd, units);
            }
            for row in 0..inputs.rows() {
                let (wanted, outputs) = batch.asked(first + row);
                for place in 0..wanted.len() {
                    outputs[place] = self.last.output(simd, inputs, row, wanted[place].into());
                }
            }
        }
    }
}
