//! A network's weights.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use witchcore::bots::network::{Layer, Metadata, Network};
use witchcore::util::cpu;

use crate::errors::{option_error, to_python};

/// A layer's weights, row by row, and its bias.
type FlatLayer = (Vec<f64>, Vec<f64>);

#[pyclass(frozen, module = "witchcore._core")]
pub struct Weights(pub Arc<Network>);

#[pymethods]
impl Weights {
    #[new]
    fn new(layers: Vec<FlatLayer>, metadata: Metadata) -> PyResult<Self> {
        let layers = layers.into_iter().map(|(weights, bias)| Layer { weights, bias }).collect();
        Ok(Self(Arc::new(Network::new(layers, metadata).map_err(to_python)?)))
    }

    #[staticmethod]
    fn from_safetensors(data: &[u8]) -> PyResult<Self> {
        Ok(Self(Arc::new(Network::from_safetensors(data).map_err(to_python)?)))
    }

    fn to_safetensors<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_safetensors())
    }

    fn layers(&self) -> Vec<FlatLayer> {
        self.0.layers().iter().map(|layer| (layer.weights.clone(), layer.bias.clone())).collect()
    }

    #[getter]
    fn metadata(&self) -> Metadata {
        self.0.metadata().clone()
    }

    #[getter]
    fn inputs(&self) -> usize {
        self.0.inputs()
    }

    #[getter]
    fn outputs(&self) -> usize {
        self.0.outputs()
    }

    /// The outputs for one observation, on one of `instruction_sets()`.
    fn evaluate(&self, observation: &[u8], instruction_set: &str) -> PyResult<Vec<f32>> {
        let found = cpu::instruction_sets().into_iter().find(|(name, _)| *name == instruction_set);
        let (_, level) = found.ok_or_else(|| option_error("this machine lacks that instruction set"))?;
        if observation.len() != self.0.inputs() {
            return Err(option_error(format!("the network takes {} inputs", self.0.inputs())));
        }
        Ok(self.0.evaluate(level, observation, <[f32]>::to_vec))
    }
}
