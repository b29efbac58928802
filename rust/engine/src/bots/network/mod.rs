//! A small policy and value network: a multilayer perceptron with ReLUs.
//!
//! Its inputs are the square roots of an observation's bytes. Its outputs are a logit for each action, then a
//! value for each seat, clockwise from the viewer, with -1 and 1 for the ends of the game's range of returns.

mod activations;
mod batch;
mod file;
mod float;
mod odds;
mod predictor;
mod quantized;
mod trails;

use std::cell::RefCell;
use std::collections::BTreeMap;

use fearless_simd::dispatch;

pub use self::batch::Batch;
use self::float::FloatLayer;
pub use self::odds::{draw, softmax};
pub use self::predictor::Predictor;
use self::quantized::Quantized;
use crate::util::cpu::level;
use crate::util::error::{Error, Result};
use crate::util::rng::Word;

/// The 32-bit numbers in a vector.
const LANES: usize = 16;
/// How many rows of a batch go through a layer together. More would push its weights out of the nearest cache.
const ROWS: usize = 16;
/// These keep a sum within 32 bits, and a move within a millisecond or so.
const MAX_WIDTH: usize = 1024;
const MAX_INPUTS: usize = 16_384;
const MAX_LAYERS: usize = 8;
/// No unit may be able to exceed this, so that none is ever infinite.
const MAX_UNIT: f32 = 1e30;
/// Sums of `f32` lose about a millionth of the size of their terms. Up to this size, no probability shows it.
const MAX_SINGLE_TERMS: f64 = 1000.0;
/// The metadata's key for the version of the file format. The versions differ only in how their networks compute.
const VERSION_KEY: &str = "witchcore_network";
const IN_WHOLE_NUMBERS: &str = "1";
const IN_FLOATS: &str = "2";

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
    /// The quickest. It suits only weights of like sizes.
    Whole(Quantized),
    Single(Vec<FloatLayer<f32>>),
    Double(Vec<FloatLayer<f64>>),
}

pub struct Network {
    layers: Vec<Layer>,
    arithmetic: Arithmetic,
    temperature: f32,
    metadata: Metadata,
}

/// Kept from call to call, so that an evaluation allocates and clears nothing.
#[derive(Default)]
struct Scratch {
    whole: (activations::Activations, Vec<trails::Line>),
    singles: float::Units<f32>,
    doubles: float::Units<f64>,
}

impl Network {
    /// A network that computes in `f32`, or in `f64` where that would change its policy, unless `metadata` names the
    /// version that is in whole numbers.
    pub fn new(layers: Vec<Layer>, mut metadata: Metadata) -> Result<Self> {
        let is_whole = is_in_whole_numbers(&metadata)?;
        metadata.remove(VERSION_KEY);
        validate(&layers).map_err(Error::Option)?;
        let temperature = temperature(&metadata).map_err(Error::Option)?;
        let arithmetic = if is_whole {
            Arithmetic::Whole(Quantized::new(&layers))
        } else if size_of_terms(&layers) <= MAX_SINGLE_TERMS * f64::from(temperature.min(1.0)) {
            Arithmetic::Single(layers.iter().map(FloatLayer::new).collect())
        } else {
            Arithmetic::Double(layers.iter().map(FloatLayer::new).collect())
        };
        Ok(Self { layers, arithmetic, temperature, metadata })
    }

    /// The same network with another temperature.
    pub fn tempered(&self, temperature: f64) -> Result<Self> {
        let mut metadata = self.metadata.clone();
        metadata.insert("temperature".into(), temperature.to_string());
        metadata.insert(VERSION_KEY.into(), self.version().into());
        Self::new(self.layers.clone(), metadata)
    }

    fn version(&self) -> &'static str {
        if matches!(self.arithmetic, Arithmetic::Whole(_)) { IN_WHOLE_NUMBERS } else { IN_FLOATS }
    }

    /// Writes how often it plays each of the `actions` that `masks` allows, and its values, from -1 to 1.
    /// All four have a row for each observation.
    pub fn judge(
        &self,
        observations: &[u8],
        (masks, actions): (&[bool], usize),
        policies: &mut [f32],
        values: &mut [f32],
    ) {
        let (size, seats, mut batch) = (self.inputs(), self.outputs() - actions, Batch::default());
        let allowed = |row: usize| {
            let mask = &masks[row * actions..][..actions];
            (0..actions).filter(|&action| mask[action])
        };
        for (row, observation) in observations.chunks(size).enumerate() {
            let wanted = (actions..actions + seats).chain(allowed(row)).map(|output| output as u16);
            batch.push_copy(observation, wanted);
        }
        self.evaluate(&mut batch);
        policies.fill(0.0);
        for (row, (policy, values)) in policies.chunks_mut(actions).zip(values.chunks_mut(seats)).enumerate()
        {
            let (clockwise, logits) = batch.outputs(row).split_at_mut(seats);
            values.iter_mut().zip(clockwise).for_each(|(value, output)| *value = output.clamp(-1.0, 1.0));
            allowed(row).zip(self.policy(logits)).for_each(|(action, &weight)| policy[action] = weight);
        }
    }

    /// Turns the logits of some moves into how often it plays each.
    pub fn policy<'a>(&self, logits: &'a mut [f32]) -> &'a [f32] {
        logits.iter_mut().for_each(|logit| *logit /= self.temperature);
        softmax(logits);
        logits
    }

    /// Draws one of the moves that a row of an evaluated `batch` has asked about.
    pub fn draw(&self, batch: &mut Batch, row: usize, rng: Word) -> u8 {
        let (logits, count) = batch.first_outputs(row);
        let quick =
            dispatch!(level(), simd => odds::draw_quickly(simd, logits, count, self.temperature, rng));
        let (actions, logits) = batch.asked(row);
        actions[quick.unwrap_or_else(|| draw(self.policy(logits), rng))] as u8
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

    /// Works out the outputs that `batch` wants. They are the same for every instruction set.
    pub fn evaluate(&self, batch: &mut Batch) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        let size = self.inputs();
        batch.prepare(size);
        SCRATCH.with_borrow_mut(|Scratch { whole, singles, doubles }| match &self.arithmetic {
            Arithmetic::Whole(layers) => dispatch!(level(), simd => layers.forward(simd, batch, whole)),
            Arithmetic::Single(layers) => {
                dispatch!(level(), simd => float::forward(simd, layers, size, batch, singles))
            }
            Arithmetic::Double(layers) => {
                dispatch!(level(), simd => float::forward(simd, layers, size, batch, doubles))
            }
        });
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

/// Reads the version of the format. A network without one was made elsewhere.
fn is_in_whole_numbers(metadata: &Metadata) -> Result<bool> {
    match metadata.get(VERSION_KEY).map(String::as_str) {
        Some(IN_WHOLE_NUMBERS) => Ok(true),
        Some(IN_FLOATS) | None => Ok(false),
        Some(version) => Err(Error::Option(format!(
            "it is in version {version:.20} of the format, and this witchcore reads up to version {IN_FLOATS}"
        ))),
    }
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
