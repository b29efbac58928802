//! The native half of a `VecEnv`.

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use witchcore::Error;
use witchcore::batch::{AnyVecEnv, Batch, Orders, VecEnvSetup};
use witchcore::bots::{Guest, Request};
use witchcore::util::threads::Stop;

use crate::bots::Bot;
use crate::checkout::Checkout;
use crate::engine::GameHandle;
use crate::errors::{detached, option_error, to_python};
use crate::guests::{Blame, Questions};
use crate::search::Searches;
use crate::state::State;
use crate::view::View;

/// The games of a `VecEnv`.
#[pyclass(frozen, module = "witchcore._core")]
pub struct VecEnv {
    game: GameHandle,
    lanes: usize,
    opponents: Vec<Py<Bot>>,
    /// As [`Blame`] takes it.
    blame: Py<PyAny>,
    games: Checkout<Box<dyn AnyVecEnv>>,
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
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut dyn AnyVecEnv, Stop) -> witchcore::Result<T> + Send,
    ) -> PyResult<T> {
        self.games.with(py, |games| detached(py, |stop| work(games.as_mut(), stop)))?.map_err(|error| {
            match error {
                Error::Fault(fault) => {
                    Blame(Some(self.blame.bind(py))).for_fault(py, &self.opponents, *fault)
                }
                other => to_python(other),
            }
        })
    }

    /// Makes the moves that `requests` asked for, and gives what their envs ask next.
    fn answer(&self, py: Python<'_>, requests: &[Request], moves: &[u8]) -> PyResult<Vec<Request>> {
        self.detached(py, |games, stop| {
            requests
                .iter()
                .zip(moves)
                .filter_map(|(request, &action)| games.answer(request.game, action, stop).transpose())
                .collect()
        })
    }

    /// Has a batched bot, which keeps `width` notes for each seat, answer some requests.
    fn ask(
        &self,
        bot: &Bot,
        width: usize,
        requests: &[Request],
        blame: &Blame,
        py: Python<'_>,
    ) -> PyResult<Vec<u8>> {
        let (engine, mut notes) = (self.game.engine(), Vec::new());
        let questions = Questions::new(py, engine, requests.len(), |observations, masks| {
            self.games.with(py, |games| {
                games.observe(requests, observations, masks);
                for request in requests.iter().filter(|_| width > 0) {
                    notes.extend_from_slice(games.notes(request.game).of(request.seat(), width));
                }
                Ok(())
            })
        })?;
        let moves = questions.ask(bot, engine, requests, &mut notes, blame)?;
        self.games.with(py, |games| {
            for (request, row) in requests.iter().zip(notes.chunks_exact(width.max(1))) {
                games.notes(request.game).of(request.seat(), width).copy_from_slice(row);
            }
            Ok(moves)
        })
    }

    fn guest(&self, request: &Request) -> Option<Guest> {
        self.opponents[request.bot].get().core.guest()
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
            borrow(out, intern!(py, "rewards"), &rewarded[..if self.opponents.is_empty() { 2 } else { 1 }])?;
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
    #[new]
    fn new(
        game: &Bound<'_, PyAny>,
        lanes: u32,
        seed: u64,
        opponents: Vec<Py<Bot>>,
        seat: Option<u8>,
        threads: usize,
        blame: Py<PyAny>,
    ) -> PyResult<Self> {
        let (game, bots) =
            (GameHandle::new(game)?, opponents.iter().map(|bot| bot.get().core.clone()).collect());
        let setup = VecEnvSetup { envs: lanes, seed, opponents: bots, seat, threads };
        let games = Checkout::new(game.engine().core.clone().new_vec_env(setup).map_err(to_python)?);
        Ok(Self { game, lanes: lanes as usize, opponents, blame, games })
    }

    #[getter]
    fn seed(&self, py: Python<'_>) -> PyResult<u64> {
        self.games.with(py, |games| Ok(games.seed()))
    }

    #[getter]
    fn skipped(&self, py: Python<'_>) -> PyResult<u64> {
        self.games.with(py, |games| Ok(games.skipped()))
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

    /// The lanes must exist, and the states must be of this game.
    fn set(&self, states: Vec<(usize, Py<State>)>, out: &Bound<'_, PyAny>) -> PyResult<()> {
        let states =
            states.iter().map(|(lane, state)| (*lane, state.get().with(|state| state.duplicate()))).collect();
        self.filling(out, |batch, rows, stop| batch.set(states, rows, stop))
    }

    fn views(&self, py: Python<'_>) -> PyResult<Vec<View>> {
        let views = self.detached(py, |batch, _| batch.views())?;
        Ok(views.into_iter().map(|view| View::new(self.game.clone_ref(py), view)).collect())
    }

    /// Fills an array of lanes by seats by the bytes of an observation.
    fn observe_all(&self, py: Python<'_>, mut out: PyReadwriteArrayDyn<u8>) -> PyResult<()> {
        let observations = out.as_slice_mut()?;
        self.detached(py, |batch, _| batch.observe_all(observations))
    }

    /// Moves the guests until every lane waits for the caller.
    ///
    /// `choose` gives a Python bot's move from its lane, its index, the game's seed and its view. `queues` has
    /// for each opponent the index of the first that is the same batched bot.
    fn move_guests(&self, choose: &Bound<'_, PyAny>, queues: Vec<usize>) -> PyResult<()> {
        let (py, engine) = (choose.py(), self.game.engine());
        let blame = Blame(Some(self.blame.bind(py)));
        let mut open = self.games.with(py, |games| Ok(games.requests()))?;
        while !open.is_empty() {
            let mut waiting = vec![Vec::new(); queues.len()];
            for mut request in std::mem::take(&mut open).into_iter().map(Some) {
                while let Some(asked) = request.filter(|asked| self.guest(asked) == Some(Guest::Views)) {
                    let view = View::new(
                        self.game.clone_ref(py),
                        self.games.with(py, |games| Ok(games.view(asked.game)))?,
                    );
                    let chosen = choose.call1((asked.game, asked.bot, asked.game_seed, view));
                    let chosen = chosen.and_then(|action| engine.admit(&asked.pending, &action));
                    request = self
                        .answer(py, &[asked], &[chosen.or_else(|error| blame.for_move(error, &asked))?])?
                        .pop();
                }
                request.into_iter().for_each(|request| waiting[queues[request.bot]].push(request));
            }
            for (bot, requests) in self.opponents.iter().map(Py::get).zip(waiting) {
                if let Some(Guest::Batches { size, notes }) = bot.core.guest() {
                    for requests in requests.chunks(size) {
                        open.extend(self.answer(
                            py,
                            requests,
                            &self.ask(bot, notes, requests, &blame, py)?,
                        )?);
                    }
                } else if let Some(mut searches) = Searches::of(bot, engine) {
                    for (id, request) in requests.iter().enumerate() {
                        searches.begin(
                            id,
                            request,
                            &*self.games.with(py, |games| Ok(games.view(request.game)))?,
                        )?;
                    }
                    open.extend(self.answer(py, &requests, &searches.finish(py, &blame)?)?);
                }
            }
        }
        Ok(())
    }

    fn write(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        self.filling(out, |batch, rows, _| {
            batch.write(rows);
            Ok(())
        })
    }

    fn state(&self, py: Python<'_>, lane: usize, finished: bool) -> PyResult<State> {
        let state = self.games.with(py, |games| games.copy_state(lane, finished).map_err(to_python))?;
        Ok(State::new(self.game.clone_ref(py), state))
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self {
            game: self.game.clone_ref(py),
            lanes: self.lanes,
            opponents: self.opponents.iter().map(|bot| bot.clone_ref(py)).collect(),
            blame: self.blame.clone_ref(py),
            games: Checkout::new(self.games.with(py, |games| Ok(games.duplicate()))?),
        })
    }

    fn encode<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.games.with(py, |games| Ok(games.encode()))?))
    }

    fn decode(&self, py: Python<'_>, data: &[u8]) -> PyResult<()> {
        self.detached(py, |batch, _| batch.decode(data))
    }
}
