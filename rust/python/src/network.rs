//! A network's weights.

use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use witchcore::bots::network::{Batch, Layer, Metadata, Network};
use witchcore::play::AnyView;
use witchcore::util::bits::IdSet;
use witchcore::util::threads::Pacer;

use crate::errors::{attached, interruptible, option_error, to_python};

/// A layer's weights, row by row, and its bias.
type FlatLayer = (Vec<f64>, Vec<f64>);

/// How many rows are judged between two looks for Ctrl-C.
const ROWS: usize = 64;

type Floats<'py> = Bound<'py, PyArray1<f32>>;

#[pyclass(frozen, module = "witchcore._core")]
pub struct Weights(pub Arc<Network>);

impl Weights {
    /// The view with its samples weighted by this network, or as it is if its past cannot be traced.
    pub fn weigh(&self, py: Python<'_>, view: &dyn AnyView) -> PyResult<Box<dyn AnyView>> {
        // A run weights many views in a row, each of which may be too quick to look for a signal.
        py.check_signals()?;
        if let Some(weighted) = interruptible(py, |stop| view.weighted(&self.0, stop))? {
            return Ok(weighted);
        }
        let warning =
            c"model= has no effect on this view, since no game from the deal was found that leads to it. \
            That happens in a game that began at an edit or a sample";
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), warning, 1)?;
        Ok(view.duplicate())
    }
}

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

    fn tempered(&self, temperature: f64) -> PyResult<Self> {
        Ok(Self(Arc::new(self.0.tempered(temperature).map_err(to_python)?)))
    }

    /// The policy and the values, from -1 to 1, for rows in C order. Both come flat.
    fn judge<'py>(
        &self,
        observations: PyReadonlyArray2<'py, u8>,
        masks: PyReadonlyArray2<'py, bool>,
    ) -> PyResult<(Floats<'py>, Floats<'py>)> {
        let (py, size, [rows, actions]) = (masks.py(), self.0.inputs(), [masks.shape()[0], masks.shape()[1]]);
        let most = IdSet::CAPACITY.min(self.0.outputs() - 1);
        if observations.shape() != [rows, size] || !(1..=most).contains(&actions) {
            return Err(option_error(format!(
                "the network takes {size} inputs and gives {} outputs, which does not fit observations of the shape \
                 {:?} and masks of the shape {:?}",
                self.0.outputs(),
                observations.shape(),
                masks.shape()
            )));
        }
        let seats = self.0.outputs() - actions;
        let (mut policy, mut values) = (vec![0.0; rows * actions], vec![0.0; rows * seats]);
        let inputs =
            observations.as_slice()?.chunks(ROWS * size).zip(masks.as_slice()?.chunks(ROWS * actions));
        let (outputs, mut pacer) =
            (policy.chunks_mut(ROWS * actions).zip(values.chunks_mut(ROWS * seats)), Pacer::default());
        attached(py, |stop| {
            inputs.zip(outputs).try_for_each(|((observations, masks), (policies, values))| {
                self.0.judge(observations, (masks, actions), policies, values);
                pacer.check(stop)
            })
        })?;
        Ok((PyArray1::from_vec(py, policy), PyArray1::from_vec(py, values)))
    }

    /// For tests: all outputs for each of `observations`, which are evaluated as one batch.
    fn evaluate(&self, observations: Vec<Vec<u8>>) -> PyResult<Vec<Vec<f32>>> {
        let (size, mut batch) = (self.0.inputs(), Batch::default());
        for observation in &observations {
            if observation.len() != size {
                return Err(option_error(format!("the network takes {size} inputs")));
            }
            batch.push_copy(observation, 0..self.0.outputs() as u16);
        }
        self.0.evaluate(&mut batch);
        Ok((0..batch.rows()).map(|row| batch.outputs(row).to_vec()).collect())
    }
}
