//! Layers in whole numbers.
//!
//! Weights and inputs are 16-bit, and their products are summed in 32 bits. Such a sum is exact in any
//! order, so every instruction set and every size of batch gives the same one. Between layers, each sum is scaled
//! by single IEEE operations, which also agree everywhere. This is known as dynamic quantization.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u32x16};

use super::activations::Activations;
use super::batch::Batch;
use super::trails::{Line, Sums};
use super::{LANES, Layer, ROWS};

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

/// A place for each of a hidden layer's outputs. Units with small weights are seldom above 0, and as neighbors they
/// make pairs that the next layer can skip.
fn places_by_size(layer: &Layer) -> Vec<usize> {
    let sizes: Vec<f32> =
        (0..layer.outputs()).map(|output| layer.column(output).map(|weight| weight * weight).sum()).collect();
    let (mut order, mut places): (Vec<_>, _) = ((0..sizes.len()).collect(), vec![0; sizes.len()]);
    order.sort_by(|&one, &other| sizes[one].total_cmp(&sizes[other]));
    order.into_iter().enumerate().for_each(|(place, output)| places[output] = place);
    places
}

impl QuantizedLayer {
    /// `inputs` and `outputs` give the place of each. The last layer's outputs have none but their own.
    fn new(layer: &Layer, inputs: &[usize], outputs: Option<&[usize]>) -> Self {
        let pairs = layer.inputs().div_ceil(2).next_multiple_of(LANES);
        let width = layer.outputs().next_multiple_of(TILE / 2 * LANES);
        let mut weights = vec![Weights([0; _]); width / LANES * pairs];
        let (mut steps, mut bias) = (vec![0.0; width], vec![0.0; width]);
        for column in 0..layer.outputs() {
            let output = outputs.map_or(column, |places| places[column]);
            (steps[output], bias[output]) = (weight_step(layer, column), layer.bias[column] as f32);
            let (vector, first) = (output / LANES, output / LANES / TILE * TILE);
            let tile = TILE.min(width / LANES - first);
            for (&input, weight) in inputs.iter().zip(layer.column(column)) {
                let place = match outputs {
                    None => output * pairs + input / 2,
                    Some(_) => (first * pairs + input / 2 * tile + vector - first) * LANES + output % LANES,
                };
                weights[place / LANES].0[place % LANES * 2 + input % 2] =
                    (weight / steps[output]).round() as i16;
            }
        }
        Self { weights, pairs, steps, bias }
    }

    /// Works out all sums, for `N` rows at a time.
    #[inline(always)]
    fn apply<S: Simd, const N: usize>(&self, simd: S, inputs: &mut Activations, outputs: &mut Sums) {
        let vectors = self.bias.len() / LANES;
        inputs.find_active::<S, N>(simd);
        for first in (0..vectors).step_by(TILE) {
            for group in 0..inputs.rows().div_ceil(N) {
                match first + TILE <= vectors {
                    true => self.sum::<S, N, TILE>(simd, inputs, group, first, outputs),
                    false => self.sum::<S, N, { TILE / 2 }>(simd, inputs, group, first, outputs),
                }
            }
        }
    }

    /// Works out `VECTORS` vectors of sums, from number `first` on, for a group of `N` rows.
    #[inline(always)]
    fn sum<S: Simd, const N: usize, const VECTORS: usize>(
        &self,
        simd: S,
        inputs: &Activations,
        group: usize,
        first: usize,
        outputs: &mut Sums,
    ) {
        let blocks = &self.weights[first * self.pairs..].as_chunks::<VECTORS>().0[..self.pairs];
        let (rows, mut pairs) = (inputs.group::<N>(group), [&[][..]; N]);
        let mut sums = [[i32x16::splat(simd, 0); VECTORS]; N];
        for member in 0..N {
            pairs[member] = &inputs.pairs(rows[member])[..self.pairs];
        }
        if outputs.are_carried {
            for member in 0..N {
                let earlier = outputs.of(rows[member], first, VECTORS);
                for vector in 0..VECTORS {
                    sums[member][vector] = u32x16::simd_from(simd, earlier[vector].0).bitcast();
                }
            }
        }
        let active = inputs.active(group);
        for word in 0..active.len() {
            let mut set = active[word];
            while set != 0 {
                let index = 64 * word + set.trailing_zeros() as usize;
                set &= set - 1;
                for member in 0..N {
                    let (block, pair) = (&blocks[index], u32x16::splat(simd, pairs[member][index]));
                    for vector in 0..VECTORS {
                        sums[member][vector] = add_products(simd, sums[member][vector], &block[vector], pair);
                    }
                }
            }
        }
        for member in 0..N {
            let lines = outputs.of(rows[member], first, VECTORS);
            for vector in 0..VECTORS {
                lines[vector].0 = sums[member][vector].bitcast::<u32x16<S>>().to_array();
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
        let mut inputs: Vec<_> = (0..layers[0].inputs()).collect();
        let quantized = |layer| {
            let outputs = places_by_size(layer);
            QuantizedLayer::new(layer, &std::mem::replace(&mut inputs, outputs.clone()), Some(&outputs))
        };
        let hidden = hidden.iter().map(quantized).collect();
        Self { inputs: layers[0].inputs(), hidden, last: QuantizedLayer::new(last, &inputs, None) }
    }

    /// Writes the outputs that `batch` wants.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch,
        (inputs, lines): &mut (Activations, Vec<Line>),
    ) {
        if let Some(layer) = self.hidden.first() {
            batch.trails.prepare(layer.pairs / LANES, layer.bias.len() / LANES);
        }
        for first in (0..batch.rows()).step_by(ROWS) {
            inputs.observe(simd, batch, first, self.inputs);
            for (depth, layer) in self.hidden.iter().enumerate() {
                let sums = &mut if depth == 0 && !batch.trails.by_row.is_empty() {
                    inputs.keep_changes(simd, &mut batch.trails, first);
                    batch.trails.sums(first)
                } else {
                    Sums::fresh(lines, layer.bias.len() / LANES)
                };
                match S::u32s::LEN == LANES && inputs.rows() > 1 {
                    true => layer.apply::<S, GROUP>(simd, inputs, sums),
                    false => layer.apply::<S, 1>(simd, inputs, sums),
                }
                inputs.rectify(simd, sums, &layer.steps, &layer.bias);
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
