//! Runs of games between built-in bots.

use numpy::{PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;
use witchcore::bots::Bot;
use witchcore::play::AnyState;
use witchcore::run::{AnyRunner, Columns, Method, Run};

use crate::arguments::Native;
use crate::engine::GameHandle;
use crate::errors::{interruptible, option_error, to_python};
use crate::state::State;

type Arrays<'py> = (
    PyReadwriteArray2<'py, f32>,
    PyReadwriteArray2<'py, bool>,
    PyReadwriteArray1<'py, i32>,
    PyReadwriteArray1<'py, bool>,
);

/// Plays games from one position, with one built-in bot for each seat.
#[pyclass(frozen, module = "witchcore._core")]
pub struct Runner {
    game: GameHandle,
    start: Box<dyn AnyState>,
    bots: Vec<Bot>,
    runner: Box<dyn AnyRunner>,
}

impl Runner {
    fn run(&self, seed: u64, start: u64, threads: usize) -> Run<'_> {
        Run {
            runner: self.runner.as_ref(),
            players: self.bots.len() as u8,
            seed,
            start,
            threads: threads.max(1),
        }
    }
}

#[pymethods]
impl Runner {
    /// `instruction_set` and `lanes` choose how random games are computed, for tests and benchmarks.
    #[new]
    #[pyo3(signature = (start, bots, instruction_set=None, lanes=true))]
    fn new(
        py: Python<'_>,
        start: &State,
        bots: Vec<Native>,
        instruction_set: Option<&str>,
        lanes: bool,
    ) -> PyResult<Self> {
        if bots.len() != start.game.engine().players() {
            return Err(option_error("there must be one bot for each seat"));
        }
        let (bots, method): (Vec<_>, _) = (
            bots.into_iter().map(|bot| bot.0).collect(),
            Method::new(instruction_set, lanes).map_err(to_python)?,
        );
        let (game, mut start) = (start.game.clone_ref(py), start.with(|state| state.duplicate()));
        Ok(Self { game, runner: start.runner(&bots, method), start, bots })
    }

    /// Plays one game for each row of the arrays of returns, winners, decisions and truncations.
    fn fill(
        &self,
        py: Python<'_>,
        seed: u64,
        start: u64,
        threads: usize,
        mut arrays: Arrays<'_>,
    ) -> PyResult<()> {
        let columns = Columns {
            returns: arrays.0.as_slice_mut()?,
            winners: arrays.1.as_slice_mut()?,
            decisions: arrays.2.as_slice_mut()?,
            truncated: arrays.3.as_slice_mut()?,
        };
        interruptible(py, |stop| self.run(seed, start, threads).fill(columns, stop))
    }

    /// Counts `games` games by their set of winners, by their length, and if truncated.
    fn tally(
        &self,
        py: Python<'_>,
        seed: u64,
        start: u64,
        threads: usize,
        games: u64,
    ) -> PyResult<([u64; 64], Vec<u64>, u64)> {
        let tally = interruptible(py, |stop| self.run(seed, start, threads).tally(games, stop))?;
        Ok((tally.by_winners, tally.by_length, tally.truncated))
    }

    /// The game that has `seed`, with its history.
    fn finished(&self, py: Python<'_>, seed: u64) -> PyResult<State> {
        let state = interruptible(py, |stop| self.start.duplicate().finished(&self.bots, seed, stop))?;
        Ok(State::new(self.game.clone_ref(py), state))
    }
}
