//! A loaded game.

use std::sync::{Arc, OnceLock};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyString, PyType};
use rustc_hash::FxHashMap;
use witchcore::step::ChanceMode;
use witchcore::util::rng::game_seed;
use witchcore::{AnyEngine, Error};

use crate::arguments::{self, Chance, shown};
use crate::errors::{interruptible, not_legal, to_python};
use crate::imports::Import;
use crate::state::State;
use crate::tables::TableCache;

/// The native half of a `Game`.
#[pyclass(frozen, module = "witchcore._core")]
pub struct Engine {
    pub core: Arc<dyn AnyEngine>,
    /// The names of the actions and of the outcomes, made once.
    pub names: [Vec<Py<PyString>>; 2],
    /// Every id as an `int`, made once.
    pub numbers: [Py<PyInt>; 256],
    pub ids: FxHashMap<String, [Option<u8>; 2]>,
    /// The `Decision`s that have been made, by kind and by how many remain.
    pub decisions: Vec<[OnceLock<Py<PyAny>>; 8]>,
    /// The dataclass that declares the table's fields, and their names.
    pub table_class: Py<PyType>,
    pub table_fields: Vec<String>,
    pub table_cache: TableCache,
    /// For house rules: makes the table that users see, from that of the attributes, the game and the viewer.
    pub presenter: Option<Py<PyAny>>,
}

/// A Python `Game` with its engine.
pub struct GameHandle {
    pub object: Py<PyAny>,
    engine: Py<Engine>,
}

impl GameHandle {
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let engine = object
            .getattr(pyo3::intern!(object.py(), "_engine"))
            .ok()
            .and_then(|engine| engine.cast_into::<Engine>().ok());
        let engine =
            engine.ok_or_else(|| PyTypeError::new_err(format!("{} is not a Game", shown(object))))?;
        Ok(Self { object: object.clone().unbind(), engine: engine.unbind() })
    }

    pub fn clone_ref(&self, py: Python<'_>) -> Self {
        Self { object: self.object.clone_ref(py), engine: self.engine.clone_ref(py) }
    }

    #[inline]
    pub fn engine(&self) -> &Engine {
        self.engine.get()
    }

    /// What `__reduce__` gives for an object that the function `restore` makes again.
    pub fn reduce<'py>(&self, py: Python<'py>, restore: &Import, bytes: &[u8]) -> PyResult<Reduced<'py>> {
        Ok((restore.get(py)?.clone(), (self.object.clone_ref(py), PyBytes::new(py, bytes))))
    }
}

pub type Reduced<'py> = (Bound<'py, PyAny>, (Py<PyAny>, Bound<'py, PyBytes>));

impl Engine {
    pub fn around(
        py: Python<'_>,
        core: Arc<dyn AnyEngine>,
        table_class: Py<PyType>,
        table_fields: Vec<String>,
    ) -> Self {
        let groups = [&core.game_info().actions, &core.game_info().outcomes];
        let mut ids = FxHashMap::<_, [_; 2]>::default();
        for (group, names) in groups.iter().enumerate() {
            (0..).zip(*names).for_each(|(id, name)| ids.entry(name.clone()).or_default()[group] = Some(id));
        }
        let names =
            groups.map(|names| names.iter().map(|name| PyString::intern(py, name).unbind()).collect());
        Self {
            decisions: core.game_info().step_kinds.iter().map(|_| Default::default()).collect(),
            core,
            names,
            numbers: std::array::from_fn(|id| PyInt::new(py, id).unbind()),
            ids,
            table_class,
            table_fields,
            table_cache: TableCache::default(),
            presenter: None,
        }
    }

    /// The bytes of an observation, and the number of actions.
    pub fn widths(&self) -> (usize, usize) {
        (self.core.layout().size, self.core.game_info().actions.len())
    }

    pub fn players(&self) -> usize {
        self.core.game_info().teams.len()
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        name: &str,
        setup: &str,
        table_class: Py<PyType>,
        table_fields: Vec<String>,
    ) -> PyResult<Self> {
        let core = witchcore_games::load(name, setup).map_err(to_python)?;
        Ok(Self::around(py, core, table_class, table_fields))
    }

    /// The engine of a game that was compiled from Python.
    #[staticmethod]
    #[pyo3(signature = (program, table_class, table_fields, presenter=None))]
    fn compiled(
        py: Python<'_>,
        program: &str,
        table_class: Py<PyType>,
        table_fields: Vec<String>,
        presenter: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let core = witchcore_machine::load(program).map_err(to_python)?;
        Ok(Self { presenter, ..Self::around(py, core, table_class, table_fields) })
    }

    #[getter]
    fn actions(&self) -> &[String] {
        &self.core.game_info().actions
    }

    #[getter]
    fn outcomes(&self) -> &[String] {
        &self.core.game_info().outcomes
    }

    #[getter]
    fn step_kinds(&self) -> &[String] {
        &self.core.game_info().step_kinds
    }

    #[getter]
    fn endings(&self) -> &[String] {
        &self.core.game_info().endings
    }

    #[getter]
    fn payoff_range(&self) -> Option<(i32, i32)> {
        self.core.game_info().payoff_range
    }

    #[getter]
    fn return_range(&self) -> (i32, i32) {
        self.core.game_info().return_range()
    }

    #[getter]
    fn has_heuristic(&self) -> bool {
        self.core.game_info().has_heuristic
    }

    #[getter]
    fn teams(&self) -> Vec<usize> {
        self.core.game_info().teams.iter().map(|&team| team.into()).collect()
    }

    #[getter]
    fn max_decisions(&self) -> u32 {
        self.core.game_info().max_decisions
    }

    #[getter]
    fn max_chance_steps(&self) -> u32 {
        self.core.game_info().max_chance_steps
    }

    #[getter]
    fn observation_size(&self) -> usize {
        self.core.layout().size
    }

    /// Each field's name, start and shape.
    #[getter]
    fn observation_fields(&self) -> Vec<(&str, usize, Vec<usize>)> {
        self.core
            .layout()
            .fields
            .iter()
            .map(|field| (&*field.name, field.start, field.shape.clone()))
            .collect()
    }

    #[staticmethod]
    fn new_state(
        game: &Bound<'_, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
        chance: Chance,
        history: &Bound<'_, PyAny>,
    ) -> PyResult<State> {
        let game = GameHandle::new(game)?;
        let seed = arguments::seed(seed)?;
        let is_text = history.is_instance_of::<PyString>() || history.is_instance_of::<PyBytes>();
        let steps = history.try_iter().ok().filter(|_| !is_text);
        let steps = steps.ok_or_else(|| {
            PyTypeError::new_err(format!("history must be a list of names, not {}", shown(history)))
        })?;
        let mut state = game.engine().core.clone().new_state(seed, ChanceMode::Manual).map_err(to_python)?;
        for (number, step) in steps.enumerate() {
            let id = game.engine().judge(state.pending(), &step?)?;
            let id = id.map_err(|refusal| not_legal(refusal.at(&format!("history[{number}]"))))?;
            state.apply(id).map_err(to_python)?;
        }
        state.resume(seed, chance.0).map_err(to_python)?;
        Ok(State::new(game, state))
    }

    /// Solves the game, telling `progress` the share that is done, and gives seat 0's expected return.
    fn solve(&self, py: Python<'_>, progress: Py<PyAny>) -> PyResult<f64> {
        let mut raised = None;
        let value = py.detach(|| {
            self.core.solve(&mut |share| {
                raised =
                    Python::try_attach(|py| py.check_signals().and_then(|()| progress.call1(py, (share,))))
                        .and_then(Result::err);
                if raised.is_some() { Err(Error::Interrupted) } else { Ok(()) }
            })
        });
        raised.map_or_else(|| value.map_err(to_python), Err)
    }

    /// Plays games with every invariant checked at every step, and gives the number of steps.
    fn audit(&self, py: Python<'_>, seed: u64, games: u64) -> PyResult<u64> {
        interruptible(py, |stop| {
            (0..games).try_fold(0, |steps, number| {
                witchcore::util::threads::check(stop)?;
                Ok(steps + u64::from(self.core.audit(game_seed(seed, number))?))
            })
        })
    }
}
