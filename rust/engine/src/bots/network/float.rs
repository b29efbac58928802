//! Layers in floats, which hold a network however its units are scaled.
//!
//! Each output is summed in the order of the inputs, and no multiplication is fused with an addition. Every
//! instruction set therefore gives the same result.

// Iterator adapters are inlined only in a fully optimized build, and these loops must be quick in any.
#![expect(clippy::needless_range_loop)]

use fearless_simd::SimdFloatElement;
use fearless_simd::prelude::*;

use super::{Batch, Layer, MAX_INPUTS};

/// How many vectors of outputs are summed at once. They stay in registers.
const VECTORS: usize = 8;
/// A layer's outputs are padded to a multiple of this, which the widest vectors fill four times.
const PADDING: usize = 64;

/// `f32` or `f64`.
pub trait Float: SimdFloatElement + PartialOrd {
    fn rounded(number: f64) -> Self;

    fn root(byte: u8) -> Self;

    fn single(self) -> f32;
}

macro_rules! float {
    ($($type:ty)*) => {$(
        impl Float for $type {
            fn rounded(number: f64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn root(byte: u8) -> Self {
                Self::from(byte).sqrt()
            }

            #[inline(always)]
            fn single(self) -> f32 {
                self as f32
            }
        }
    )*};
}
float!(f32 f64);

pub struct FloatLayer<T> {
    /// A row for each input. The rows and the bias are padded with zeros.
    weights: Vec<T>,
    bias: Vec<T>,
    outputs: usize,
}

/// One layer's inputs, and then its outputs.
pub struct Units<T> {
    values: Box<[T; MAX_INPUTS]>,
    /// The inputs above 0, which are all that a ReLU lets through, each with the start of its row of weights.
    active: Box<[(T, u32); MAX_INPUTS]>,
}

impl<T: Float> Default for Units<T> {
    fn default() -> Self {
        Self { values: on_the_heap(), active: on_the_heap() }
    }
}

/// `Box::new` would first build the array on the stack, which may be small.
fn on_the_heap<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("the vector has that length")
}

impl<T: Float> FloatLayer<T> {
    pub fn new(layer: &Layer) -> Self {
        let (outputs, width) = (layer.outputs(), layer.outputs().next_multiple_of(PADDING));
        let padded = |row: &[f64]| -> Vec<T> {
            row.iter().chain(std::iter::repeat(&0.0)).take(width).map(|&number| T::rounded(number)).collect()
        };
        Self {
            weights: layer.weights.chunks(outputs).flat_map(padded).collect(),
            bias: padded(&layer.bias),
            outputs,
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, inputs: usize, Units { values, active }: &mut Units<T>) {
        let (values, active) = (&mut **values, &mut **active);
        let (width, mut listed) = (self.bias.len(), 0);
        // Writing every input and keeping some avoids a branch that the processor would mispredict.
        for index in 0..inputs.min(MAX_INPUTS) {
            active[listed % MAX_INPUTS] = (values[index], (index * width) as u32);
            listed += usize::from(values[index] > T::default());
        }
        let (tile, mut first) = (VECTORS * T::Native::<S>::LEN, 0);
        while first + tile <= width {
            self.sum::<S, VECTORS>(simd, &active[..listed], first, &mut values[..]);
            first += tile;
        }
        if first < width {
            self.sum::<S, { VECTORS / 2 }>(simd, &active[..listed], first, &mut values[..]);
        }
    }

    /// Works out `N` vectors of outputs, from number `first` on.
    #[inline(always)]
    fn sum<S: Simd, const N: usize>(&self, simd: S, active: &[(T, u32)], first: usize, outputs: &mut [T]) {
        let lanes = T::Native::<S>::LEN;
        let mut sums = [T::Native::<S>::splat(simd, T::default()); N];
        for &(input, row) in active {
            let weights = &self.weights[row as usize + first..][..N * lanes];
            for vector in 0..N {
                sums[vector] += T::Native::<S>::from_slice(simd, &weights[vector * lanes..][..lanes]) * input;
            }
        }
        for vector in 0..N {
            let place = first + vector * lanes;
            let bias = T::Native::<S>::from_slice(simd, &self.bias[place..][..lanes]);
            (sums[vector] + bias).store_slice(&mut outputs[place..][..lanes]);
        }
    }
}

/// Writes the outputs that `batch` wants, for observations of `size` bytes.
#[inline(always)]
pub fn forward<T: Float>(
    simd: impl Simd,
    layers: &[FloatLayer<T>],
    size: usize,
    batch: &mut Batch,
    units: &mut Units<T>,
) {
    for row in 0..batch.rows() {
        let (observation, mut width) = (&batch.observation(row, size)[..size], size.min(MAX_INPUTS));
        for index in 0..width {
            units.values[index] = T::root(observation[index]);
        }
        for layer in layers {
            layer.apply(simd, width, units);
            width = layer.outputs;
        }
        let (wanted, outputs) = batch.asked(row);
        for place in 0..wanted.len() {
            outputs[place] = units.values[usize::from(wanted[place])].single();
        }
    }
}
