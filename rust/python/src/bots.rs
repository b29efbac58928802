//! Bots as the engine runs them. Each Python bot class makes one of these for a game.

use std::sync::Arc;

use numpy::PyArray1;
use pyo3::prelude::*;
use witchcore::bots::guided::Settings;
use witchcore::bots::{self, Guest, Policy};
use witchcore::util::bits::IdSet;
use witchcore::util::error::Fault;

use crate::compiled::Pointer;
use crate::errors::not_legal;
use crate::network::Weights;

#[pyclass(frozen, module = "witchcore._core")]
pub struct Bot {
    pub core: bots::Bot,
    /// A batched or searching bot's function of observations and masks, or the function that repeats a compiled bot's
    /// failed call in Python.
    pub callback: Option<Py<PyAny>>,
    /// What weights a searching bot's samples.
    pub model: Option<Py<Weights>>,
}

impl Bot {
    pub fn new(policy: Policy, salt: u64) -> Self {
        Self { core: bots::Bot { policy, salt }, callback: None, model: None }
    }

    /// What a guest with batches is asked through.
    pub fn guests_function<'py>(&self, py: Python<'py>) -> &Bound<'py, PyAny> {
        self.callback.as_ref().expect("such a guest has a callback").bind(py)
    }

    /// The exception behind a compiled bot's fault.
    pub fn explain(&self, py: Python<'_>, fault: Fault) -> PyErr {
        let call = (
            fault.answer,
            PyArray1::from_vec(py, fault.observation),
            PyArray1::from_vec(py, fault.legal),
            fault.rng,
            PyArray1::from_vec(py, fault.notes),
        );
        let raised = self.callback.as_ref().and_then(|repeat| repeat.call1(py, call).err());
        raised.unwrap_or_else(|| not_legal(fault.refusal))
    }
}

#[pymethods]
impl Bot {
    #[staticmethod]
    fn random(salt: u64) -> Self {
        Self::new(Policy::Random, salt)
    }

    #[staticmethod]
    fn heuristic(salt: u64) -> Self {
        Self::new(Policy::Heuristic, salt)
    }

    #[staticmethod]
    fn mcts(iterations: u32, salt: u64) -> Self {
        Self::new(Policy::Mcts { iterations }, salt)
    }

    #[staticmethod]
    fn perfect() -> Self {
        Self::new(Policy::Perfect, 0)
    }

    #[staticmethod]
    fn network(weights: &Weights, salt: u64) -> Self {
        Self::new(Policy::Network(weights.0.clone()), salt)
    }

    #[staticmethod]
    fn expert(weights: &Weights, simulations: u32, salt: u64) -> Self {
        Self::new(Policy::Expert { network: weights.0.clone(), simulations }, salt)
    }

    /// Stands for a Python callable that takes a view.
    #[staticmethod]
    fn python() -> Self {
        Self::new(Policy::Guest(Guest::Views), 0)
    }

    /// `answer` gives an array of int64 ids, or of float64 weights, in C order and of the right shape.
    #[staticmethod]
    fn batched(answer: Py<PyAny>, size: usize, notes: usize, salt: u64) -> Self {
        Self {
            callback: Some(answer),
            ..Self::new(Policy::Guest(Guest::Batches { size: size.max(1), notes }), salt)
        }
    }

    /// `evaluate` gives float32 priors and values, in C order and of the right shapes.
    #[staticmethod]
    fn searching(
        evaluate: Py<PyAny>,
        simulations: u32,
        size: usize,
        model: Option<Py<Weights>>,
        salt: u64,
    ) -> Self {
        let settings = Settings { simulations: simulations.max(1), size: size.max(1), explores: false };
        Self { callback: Some(evaluate), model, ..Self::new(Policy::Guest(Guest::Searches(settings)), salt) }
    }

    /// `owner` keeps the machine code at `address` alive. `repeat` raises what a failed call would have.
    #[staticmethod]
    fn compiled(
        address: usize,
        owner: Py<PyAny>,
        repeat: Option<Py<PyAny>>,
        params: Option<Vec<f64>>,
        notes: usize,
        salt: u64,
    ) -> PyResult<Self> {
        let function = Arc::new(Pointer::new(address, owner, params, notes)?);
        Ok(Self { callback: repeat, ..Self::new(Policy::Function(function), salt) })
    }

    /// This bot, which must be no guest, barred from the actions that have these ids.
    fn without(&self, py: Python<'_>, ids: Vec<u8>) -> Self {
        let mut barred = IdSet::default();
        ids.into_iter().for_each(|id| barred.insert(id));
        Self {
            callback: self.callback.as_ref().map(|callback| callback.clone_ref(py)),
            ..Self::new(Policy::Without(Arc::new(self.core.clone()), barred), self.core.salt)
        }
    }

    /// Whether it moves from outside the engine.
    #[getter]
    fn is_guest(&self) -> bool {
        self.core.guest().is_some()
    }

    /// Whether a move can raise, or take long enough to be interrupted.
    #[getter]
    fn may_fail(&self) -> bool {
        self.core.is_users() || self.core.searches()
    }
}
