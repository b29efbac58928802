//! A small policy and value network: a multilayer perceptron with ReLUs.
//!
//! Its inputs are the square roots of an observation's bytes. Its outputs are a logit for each action, then a
//! value for each seat, clockwise from the viewer, with -1 and 1 for the ends of the game's range of returns.

mod file;
mod float;
mod predictor;
mod quantized;

use std::cell::RefCell;
use std::collections::BTreeMap;

use fearless_simd::{Level, dispatch};

use self::float::{FloatLayer, Units};
use self::predictor::Probabilities;
pub use self::predictor::{Predictor, softmax};
use self::quantized::{Inputs, QuantizedLayer, TILE};
use crate::util::cpu::level;
use crate::util::error::{Error, Result};

/// These keep a sum within 32 bits, and a move within a millisecond or so.
const MAX_WIDTH: usize = 1024;
const MAX_INPUTS: usize = 16_384;
const MAX_LAYERS: usize = 8;
/// No unit may be able to exceed this, so that none is ever infinite.
const MAX_UNIT: f32 = 1e30;
/// Sums of `f32` lose about a millionth of the size of their terms. Up to this size, no probability shows it.
const MAX_SINGLE_TERMS: f64 = 1000.0;
const _: () = assert!(MAX_WIDTH.is_multiple_of(TILE));

/// What a network says of itself, such as the game that it was trained for.
pub type Metadata = BTreeMap<String, String>;

/// A layer as it was trained: `outputs = inputs @ weights + bias`.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A row for each input.
    pub weights: Vec<f64>,
    pub bias: Vec<f64>,
}

impl Layer {
    pub fn inputs(&self) -> usize {
        self.weights.len().checked_div(self.outputs()).unwrap_or(0)
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    fn column(&self, output: usize) -> impl Iterator<Item = f32> + Clone {
        self.weights[output..].iter().step_by(self.outputs()).map(|&weight| weight as f32)
    }
}

/// The numbers that a network computes with.
enum Arithmetic {
    /// The quickest. It suits only weights of like sizes, and is for files in the first version of the format.
    Whole(Vec<QuantizedLayer>),
    Single(Vec<FloatLayer<f32>>),
    Double(Vec<FloatLayer<f64>>),
}

pub struct Network {
    layers: Vec<Layer>,
    arithmetic: Arithmetic,
    temperature: f32,
    metadata: Metadata,
}

/// Kept from call to call, because clearing it would take a tenth of an evaluation.
struct Scratch {
    units: [f32; MAX_WIDTH],
    inputs: Inputs,
    singles: Units<f32>,
    doubles: Units<f64>,
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch {
        units: [0.0; _],
        inputs: Inputs::NONE,
        singles: Units::default(),
        doubles: Units::default(),
    }));
}

impl Network {
    /// A network that computes in `f32`, or in `f64` where that would change its policy.
    pub fn new(layers: Vec<Layer>, metadata: Metadata) -> Result<Self> {
        Self::with_arithmetic(layers, metadata, |layers, temperature| {
            if size_of_terms(layers) <= MAX_SINGLE_TERMS * f64::from(temperature.min(1.0)) {
                Arithmetic::Single(layers.iter().map(FloatLayer::new).collect())
            } else {
                Arithmetic::Double(layers.iter().map(FloatLayer::new).collect())
            }
        })
    }

    fn in_whole_numbers(layers: Vec<Layer>, metadata: Metadata) -> Result<Self> {
        Self::with_arithmetic(layers, metadata, |layers, _| {
            Arithmetic::Whole(layers.iter().map(QuantizedLayer::new).collect())
        })
    }

    fn with_arithmetic(
        layers: Vec<Layer>,
        metadata: Metadata,
        arithmetic: fn(&[Layer], f32) -> Arithmetic,
    ) -> Result<Self> {
        validate(&layers).map_err(Error::Option)?;
        let temperature = temperature(&metadata).map_err(Error::Option)?;
        Ok(Self { arithmetic: arithmetic(&layers, temperature), layers, temperature, metadata })
    }

    /// The same network with another temperature.
    pub fn tempered(&self, temperature: f64) -> Result<Self> {
        let (layers, mut metadata) = (self.layers.clone(), self.metadata.clone());
        metadata.insert("temperature".into(), temperature.to_string());
        match self.arithmetic {
            Arithmetic::Whole(_) => Self::in_whole_numbers(layers, metadata),
            Arithmetic::Single(_) | Arithmetic::Double(_) => Self::new(layers, metadata),
        }
    }

    /// Writes how often it plays each action that `mask` allows, and its values, from -1 to 1.
    pub fn judge(&self, observation: &[u8], mask: &[bool], policy: &mut [f32], values: &mut [f32]) {
        self.evaluate(level(), observation, |outputs| {
            let (logits, clockwise) = outputs.split_at(mask.len());
            let allowed = || (0..mask.len()).filter(|&action| mask[action]);
            let mut weights: Probabilities =
                allowed().map(|action| logits[action] / self.temperature).collect();
            softmax(&mut weights);
            policy.fill(0.0);
            allowed().zip(weights).for_each(|(action, weight)| policy[action] = weight);
            values.iter_mut().zip(clockwise).for_each(|(value, output)| *value = output.clamp(-1.0, 1.0));
        });
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    pub fn inputs(&self) -> usize {
        self.layers[0].inputs()
    }

    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].outputs()
    }

    /// Passes the outputs for `observation` to `read`. They are the same for every `level`.
    pub fn evaluate<T>(&self, level: Level, observation: &[u8], read: impl FnOnce(&[f32]) -> T) -> T {
        SCRATCH.with_borrow_mut(|scratch| {
            self.forward_at(level, observation, scratch);
            read(&scratch.units[..self.outputs()])
        })
    }

    /// Not generic, so that the kernels are compiled once for each instruction set.
    fn forward_at(&self, level: Level, observation: &[u8], scratch: &mut Scratch) {
        assert_eq!(observation.len(), self.inputs(), "the network was checked against its game");
        let Scratch { units, inputs, singles, doubles } = scratch;
        match &self.arithmetic {
            Arithmetic::Whole(layers) => {
                dispatch!(level, simd => quantized::forward(simd, layers, observation, inputs, units));
            }
            Arithmetic::Single(layers) => {
                dispatch!(level, simd => float::forward(simd, layers, observation, singles, units));
            }
            Arithmetic::Double(layers) => {
                dispatch!(level, simd => float::forward(simd, layers, observation, doubles, units));
            }
        }
    }
}

/// The size of the terms that make up the outputs, for ordinary inputs. Scaling a unit up and its outputs down
/// leaves it as it is. It is large where terms must cancel, as after an input is divided by a tiny deviation.
fn size_of_terms(layers: &[Layer]) -> f64 {
    let squares = layers.iter().fold(vec![16.0; layers[0].inputs()], |inputs, layer| {
        let mut squares: Vec<_> = layer.bias.iter().map(|bias| bias * bias).collect();
        for (input, row) in inputs.iter().zip(layer.weights.chunks(layer.outputs())) {
            squares.iter_mut().zip(row).for_each(|(square, weight)| *square += input * weight * weight);
        }
        squares
    });
    squares.into_iter().fold(0.0, f64::max).sqrt()
}

/// Reads the number that logits are divided by when a move is drawn.
fn temperature(metadata: &Metadata) -> Result<f32, String> {
    let Some(text) = metadata.get("temperature") else { return Ok(1.0) };
    let number = text.parse().ok().filter(|number| (0.001..=1000.0).contains(number));
    number.ok_or_else(|| format!("the temperature must be from 0.001 to 1000, not {text:.20}"))
}

fn validate(layers: &[Layer]) -> Result<(), String> {
    if !(1..=MAX_LAYERS).contains(&layers.len()) {
        return Err(format!("a network has 1 to {MAX_LAYERS} layers, not {}", layers.len()));
    }
    let (mut width, mut largest_input) = (layers[0].inputs(), 16.0);
    for (index, layer) in layers.iter().enumerate() {
        let (inputs, outputs) = (layer.inputs(), layer.outputs());
        if !(1..=MAX_INPUTS).contains(&inputs) || !(1..=MAX_WIDTH).contains(&outputs) {
            return Err(format!(
                "layer {index} has {inputs} inputs and {outputs} outputs, but must have 1 to {MAX_INPUTS} and 1 to {MAX_WIDTH}"
            ));
        }
        if layer.weights.len() != width * outputs {
            return Err(format!("layer {index} has {inputs} inputs, but the one before has {width} outputs"));
        }
        if !layer.weights.iter().chain(&layer.bias).all(|&number| (number as f32).is_finite()) {
            return Err(format!("layer {index} holds a number that is not finite"));
        }
        let bound = |output| {
            layer.column(output).map(f32::abs).sum::<f32>() * largest_input + layer.bias[output].abs() as f32
        };
        (width, largest_input) = (outputs, (0..outputs).map(bound).fold(1.0, f32::max));
        if largest_input > MAX_UNIT {
            return Err(format!(
                "the weights up to layer {index} are so large that its outputs could overflow"
            ));
        }
    }
    Ok(())
}
