//! The native half of a `VecEnv`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyString};
use witchcore::batch::{AnyVecEnv, Batch, Orders, VecEnvSetup};
use witchcore::util::threads::Stop;

use crate::arguments::Native;
use crate::engine::GameHandle;
use crate::errors::{interruptible, option_error, to_python};
use crate::state::State;
use crate::view::View;

/// The games of a `VecEnv`.
#[pyclass(frozen, module = "witchcore._core")]
pub struct VecEnv {
    game: GameHandle,
    lanes: usize,
    has_opponents: bool,
    batch: Mutex<Box<dyn AnyVecEnv>>,
}

/// Borrows the field `name` of a Python `Batch`, which may be the caller's own and so is checked in full.
fn borrow<'py, T: Element>(
    batch: &Bound<'py, PyAny>,
    name: &Bound<'py, PyString>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let array = batch.getattr(name)?.cast_into::<PyArrayDyn<T>>().ok();
    let array = array.filter(|array| array.shape() == shape && array.is_c_contiguous() && array.is_aligned());
    array.and_then(|array| array.try_readwrite().ok()).ok_or_else(|| {
        let dtype = T::get_dtype(batch.py());
        option_error(format!(
            "out.{name} must be a writable, C-contiguous {dtype} array of its own, of shape {shape:?}"
        ))
    })
}

impl VecEnv {
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, Box<dyn AnyVecEnv>> {
        self.batch.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    fn detached(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut dyn AnyVecEnv, Stop) -> witchcore::Result<()> + Send,
    ) -> PyResult<()> {
        interruptible(py, |stop| {
            work(self.batch.lock().unwrap_or_else(PoisonError::into_inner).as_mut(), stop)
        })
    }

    /// Runs `work` without the GIL, on the arrays of `out`.
    fn filling(
        &self,
        out: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut dyn AnyVecEnv, Batch, Stop) -> witchcore::Result<()> + Send,
    ) -> PyResult<()> {
        let (py, engine, lanes) = (out.py(), self.game.engine(), self.lanes);
        let (observed, rewarded) = ([lanes, engine.core.layout().size], [lanes, engine.players()]);
        let mut observations = borrow(out, intern!(py, "observations"), &observed)?;
        let mut masks = borrow(out, intern!(py, "masks"), &[lanes, engine.core.game_info().actions.len()])?;
        let mut seats = borrow(out, intern!(py, "seats"), &[lanes])?;
        let mut rewards =
            borrow(out, intern!(py, "rewards"), &rewarded[..if self.has_opponents { 1 } else { 2 }])?;
        let mut terminated = borrow(out, intern!(py, "terminated"), &[lanes])?;
        let mut truncated = borrow(out, intern!(py, "truncated"), &[lanes])?;
        let mut final_observations = borrow(out, intern!(py, "final_observations"), &observed)?;
        let rows = Batch {
            observations: observations.as_slice_mut()?,
            masks: masks.as_slice_mut()?,
            seats: seats.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            terminated: terminated.as_slice_mut()?,
            truncated: truncated.as_slice_mut()?,
            final_observations: final_observations.as_slice_mut()?,
        };
        self.detached(py, |batch, stop| work(batch, rows, stop))
    }
}

#[pymethods]
impl VecEnv {
    /// An opponent that is `None` is moved through `waiting` and `answer`.
    #[new]
    fn new(
        game: &Bound<'_, PyAny>,
        lanes: u32,
        seed: u64,
        opponents: Vec<Option<Native>>,
        seat: Option<u8>,
        threads: usize,
    ) -> PyResult<Self> {
        let (game, has_opponents) = (GameHandle::new(game)?, !opponents.is_empty());
        let opponents = opponents.into_iter().map(|bot| Some(bot?.0)).collect();
        let batch = game
            .engine()
            .core
            .clone()
            .new_vec_env(VecEnvSetup { envs: lanes, seed, opponents, seat, threads })
            .map_err(to_python)?;
        Ok(Self { game, lanes: lanes as usize, has_opponents, batch: Mutex::new(batch) })
    }

    #[getter]
    fn seed(&self, py: Python<'_>) -> u64 {
        self.lock(py).seed()
    }

    #[getter]
    fn skipped(&self, py: Python<'_>) -> u64 {
        self.lock(py).skipped()
    }

    fn reset(&self, seed: Option<u64>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        self.filling(out, |batch, rows, stop| batch.reset(seed, rows, stop))
    }

    fn step(
        &self,
        actions: &Bound<'_, PyArray1<i64>>,
        waiting: Vec<usize>,
        resigning: Vec<usize>,
        out: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        // A copy, because another thread could change the array once the GIL is released.
        let orders = Orders { actions: actions.to_vec()?, waiting, resigning };
        self.filling(out, |batch, rows, stop| batch.step(&orders, rows, stop))
    }

    /// The index, the game's seed and the view of the opponent that a lane waits for.
    fn waiting(&self, py: Python<'_>, lane: usize) -> Option<(usize, u64, View)> {
        let waiting = self.lock(py).waiting(lane)?;
        Some((waiting.opponent, waiting.game_seed, View::new(self.game.clone_ref(py), waiting.view)))
    }

    fn answer(&self, py: Python<'_>, lane: usize, action: u8) -> PyResult<()> {
        self.detached(py, |batch, stop| batch.answer(lane, action, stop))
    }

    fn write(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        self.filling(out, |batch, rows, _| {
            batch.write(rows);
            Ok(())
        })
    }

    fn state(&self, py: Python<'_>, lane: usize, finished: bool) -> PyResult<State> {
        let state = self.lock(py).copy_state(lane, finished);
        Ok(State::new(self.game.clone_ref(py), state.map_err(to_python)?))
    }

    fn copy(&self, py: Python<'_>) -> Self {
        Self { game: self.game.clone_ref(py), batch: Mutex::new(self.lock(py).duplicate()), ..*self }
    }

    fn encode<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let bytes = self.lock(py).encode();
        PyBytes::new(py, &bytes)
    }

    fn decode(&self, py: Python<'_>, data: &[u8]) -> PyResult<()> {
        self.detached(py, |batch, _| batch.decode(data))
    }
}
