//! Runs of games. Bots that all run inside the engine play on threads, and any other mix plays in a pool.

use std::collections::BTreeMap;

use numpy::{
    Element, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArrayDyn, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use witchcore::bots;
use witchcore::game::{MAX_ENDINGS, Playout};
use witchcore::play::{MoveTally, Opening, Pool, Rerun, Seated, Trajectories, count_moves};
use witchcore::run::{AnyRunner, Columns, Method, Moments, Numbers, Run, Schedule, Tally};
use witchcore::util::threads::Stop;
use witchcore::{Error, Result};

use crate::bots::Bot;
use crate::engine::GameHandle;
use crate::errors::{detached, option_error, to_python};
use crate::guests::Blame;
use crate::host::PythonHost;
use crate::state::State;
use crate::view::View;

type Array<'py, T> = PyReadwriteArrayDyn<'py, T>;
/// Returns, winners, decisions and truncations.
type Rows<'py> = (Array<'py, f32>, Array<'py, bool>, Array<'py, i32>, Array<'py, bool>);
/// All moves, and where each game's begin.
type Kept<'py> = (Bound<'py, PyArray1<u8>>, Bound<'py, PyArray1<u64>>);
/// The fields of a Python `Tally`.
type Counts =
    ([u64; 64], Vec<u64>, Vec<u64>, [u64; MAX_ENDINGS], u64, Vec<Moments>, Vec<Vec<i128>>, Vec<State>);

/// The attributes of a Python `Plan`.
#[derive(FromPyObject)]
struct Plan<'py> {
    seed: u64,
    start: u64,
    games: u64,
    numbers: Option<PyReadonlyArray1<'py, u64>>,
    lineups: Option<PyReadonlyArray2<'py, u16>>,
    threads: usize,
}

/// How to play in a pool: its size, each bot's queue, and the function that seats a Python bot.
type Pooling<'py> = (usize, Vec<usize>, Bound<'py, PyAny>);

/// The attributes of a Python `Trajectories`.
#[derive(FromPyObject)]
struct Steps<'py> {
    observations: Array<'py, u8>,
    masks: Array<'py, bool>,
    actions: Array<'py, i32>,
    seats: Array<'py, i32>,
    games: Array<'py, i64>,
    returns: Array<'py, f32>,
    all_observations: Option<Array<'py, u8>>,
    endings: Array<'py, i32>,
    final_observations: Array<'py, u8>,
}

/// Plays games from one state, or from samples of one view.
#[pyclass(frozen, module = "witchcore._core")]
pub struct Runner {
    game: GameHandle,
    opening: Opening,
    bots: Vec<Py<Bot>>,
    core_bots: Vec<bots::Bot>,
    runner: Box<dyn AnyRunner>,
}

impl Runner {
    fn schedule<'a>(&self, plan: &'a Plan) -> PyResult<Schedule<'a>> {
        let (players, games) = (self.game.engine().players(), plan.games as usize);
        let lineups = plan.lineups.as_ref().map(|lineups| lineups.as_slice()).transpose()?;
        let numbers = plan.numbers.as_ref().map(|numbers| numbers.as_slice()).transpose()?;
        let is_seated = match lineups {
            Some(lineups) => {
                lineups.len() == games * players
                    && lineups.iter().all(|&bot| usize::from(bot) < self.bots.len())
            }
            None => self.bots.len() == players,
        };
        if !(is_seated || self.bots.is_empty()) || numbers.is_some_and(|numbers| numbers.len() != games) {
            return Err(option_error("there must be a number for each game, and a bot for each seat"));
        }
        let numbers = numbers.map_or(Numbers::From(plan.start), Numbers::Listed);
        Ok(Schedule {
            seed: plan.seed,
            players: players as u8,
            numbers,
            lineups,
            real_seed: self.opening.real_seed(),
        })
    }

    /// Runs `work` without the GIL.
    fn detached<T: Send>(
        &self,
        blame: &Blame,
        py: Python<'_>,
        work: impl FnOnce(Stop) -> Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, work)?.map_err(|error| match error {
            Error::Fault(fault) => blame.for_fault(py, &self.bots, *fault),
            other => to_python(other),
        })
    }

    fn pooled(
        &self,
        plan: &Plan,
        (size, queues, seat_player): Pooling,
        blame: Blame,
        sink: impl FnMut(&Seated, Playout) -> Result<()>,
    ) -> PyResult<()> {
        let pool = Pool {
            opening: &self.opening,
            bots: &self.core_bots,
            queues: &queues,
            schedule: self.schedule(plan)?,
            size: size.max(1),
            threads: plan.threads,
            widths: self.game.engine().widths(),
        };
        let mut host = PythonHost::new(&self.game, &self.bots, &seat_player, blame, sink);
        pool.play(plan.games as usize, &mut host).map_err(|raised| raised.0)
    }
}

#[pymethods]
impl Runner {
    /// `lanes` chooses how random games are computed, for tests and benchmarks.
    #[new]
    #[pyo3(signature = (opening, bots, lanes=true, *, first=None))]
    fn new(
        opening: &Bound<'_, PyAny>,
        bots: Vec<Py<Bot>>,
        lanes: bool,
        first: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let (game, mut start) = match opening.cast::<State>() {
            Ok(state) => (&state.get().game, state.get().opening()),
            Err(_) => {
                let view = opening.cast::<View>()?.get();
                (&view.game, view.opening(first)?)
            }
        };
        let core_bots: Vec<_> = bots.iter().map(|bot| bot.get().core.clone()).collect();
        let runner = start.runner(&core_bots, if lanes { Method::Lanes } else { Method::Scalar });
        Ok(Self { game: game.clone_ref(opening.py()), opening: start, bots, core_bots, runner })
    }

    /// Plays one game for each row of the arrays. In a pool, it can keep every move.
    #[pyo3(signature = (plan, rows, blame=None, pooling=None, keep=false))]
    fn fill<'py>(
        &self,
        py: Python<'py>,
        plan: Plan,
        mut rows: Rows,
        blame: Option<&Bound<'_, PyAny>>,
        pooling: Option<Pooling>,
        keep: bool,
    ) -> PyResult<Option<Kept<'py>>> {
        let mut columns = Columns {
            returns: rows.0.as_slice_mut()?,
            winners: rows.1.as_slice_mut()?,
            decisions: rows.2.as_slice_mut()?,
            truncated: rows.3.as_slice_mut()?,
        };
        let schedule = self.schedule(&plan)?;
        let Some(pooling) = pooling else {
            let run = Run { runner: &*self.runner, schedule, threads: plan.threads };
            return self.detached(&Blame(blame), py, |stop| run.fill(columns, stop)).map(|()| None);
        };
        let (mut moves, mut starts) = (Vec::new(), vec![0; if keep { plan.games as usize } else { 0 }]);
        self.pooled(&plan, pooling, Blame(blame), |game, playout| {
            columns.write(game.row, schedule.players, playout, game.state.payoffs());
            if keep {
                starts[game.row] = moves.len() as u64;
                moves
                    .try_reserve(playout.decisions as usize)
                    .map_err(|_| Error::OutOfMemory("the moves of the games"))?;
                game.state.last_moves(playout.decisions as usize, &mut moves);
            }
            Ok(())
        })?;
        moves.shrink_to_fit();
        Ok(keep.then(|| (PyArray1::from_vec(py, moves), PyArray1::from_vec(py, starts))))
    }

    /// Plays the games in constant memory, and counts them. In a pool, it can count `moves` and `keep` the games.
    #[pyo3(signature = (plan, blame=None, pooling=None, moves=false, keep=false))]
    fn tally(
        &self,
        py: Python<'_>,
        plan: Plan,
        blame: Option<&Bound<'_, PyAny>>,
        pooling: Option<Pooling>,
        moves: bool,
        keep: bool,
    ) -> PyResult<Counts> {
        let (mut tally, mut kept, mut made) = (Tally::default(), BTreeMap::new(), Vec::new());
        let mut by_action = vec![MoveTally::default(); if moves { self.game.engine().widths().1 } else { 0 }];
        if let Some(pooling) = pooling {
            self.pooled(&plan, pooling, Blame(blame), |game, playout| {
                tally.count(&[playout]);
                if let Some(payoffs) = game.state.payoffs() {
                    tally.count_payoffs(playout, payoffs);
                }
                if moves || keep {
                    made.clear();
                    game.state.last_moves(playout.decisions as usize, &mut made);
                    let end = count_moves(&self.opening, game.game_seed, &made, &mut by_action)?;
                    kept.extend(keep.then_some((game.row, end)));
                }
                Ok(())
            })?;
        } else {
            let (run, games) = (
                Run { runner: &*self.runner, schedule: self.schedule(&plan)?, threads: plan.threads },
                plan.games,
            );
            tally = self.detached(&Blame(blame), py, |stop| run.tally(games, stop))?;
        }
        let moments = tally.moments(self.game.engine().players() as u8);
        let (by_winners, by_ending) = (tally.by_winners(), tally.by_reason());
        let moves =
            by_action.iter().map(|each| [&each.offered[..], &each.chosen, &each.choosers].concat()).collect();
        let games = kept.into_values().map(|end| State::new(self.game.clone_ref(py), end)).collect();
        Ok((by_winners, tally.by_length, tally.by_turns, by_ending, tally.truncated, moments, moves, games))
    }

    /// The first game of `plan`, after these decisions.
    fn replay(&self, py: Python<'_>, plan: Plan, moves: &[u8]) -> PyResult<State> {
        let seed = self.schedule(&plan)?.game_seed(0);
        Ok(State::new(self.game.clone_ref(py), self.opening.replay(seed, moves).map_err(to_python)?))
    }

    /// Plays the games again, by their bots or by the moves that were kept, and writes every decision.
    fn trace(
        &self,
        py: Python<'_>,
        plan: Plan,
        decisions: PyReadonlyArray1<i32>,
        winners: PyReadonlyArray2<bool>,
        kept: Option<(PyReadonlyArray1<u8>, PyReadonlyArray1<u64>)>,
        mut steps: Steps,
    ) -> PyResult<()> {
        // A copy, because the arrays below are cut by it while other threads could change the user's.
        let decisions = decisions.as_slice()?.to_vec();
        if decisions.iter().any(|&count| count < 0)
            || decisions.iter().map(|&count| count as usize).sum::<usize>() != steps.actions.len()
        {
            return Err(option_error("the run's decisions have been changed"));
        }
        let rerun = Rerun {
            opening: &self.opening,
            schedule: self.schedule(&plan)?,
            bots: &self.core_bots,
            kept: kept
                .as_ref()
                .map(|(moves, starts)| PyResult::Ok((moves.as_slice()?, starts.as_slice()?)))
                .transpose()?,
            decisions: &decisions,
            winners: winners.as_slice()?,
            widths: self.game.engine().widths(),
        };
        let trajectories = Trajectories {
            observations: all(&mut steps.observations)?,
            masks: all(&mut steps.masks)?,
            actions: all(&mut steps.actions)?,
            seats: all(&mut steps.seats)?,
            games: all(&mut steps.games)?,
            returns: all(&mut steps.returns)?,
            all_observations: steps.all_observations.as_mut().map(all).transpose()?.unwrap_or_default(),
            endings: all(&mut steps.endings)?,
            final_observations: all(&mut steps.final_observations)?,
        };
        let threads = plan.threads;
        detached(py, |stop| rerun.fill(trajectories, threads, stop))?.map_err(to_python)
    }
}

fn all<'a, T: Element>(array: &'a mut Array<T>) -> PyResult<&'a mut [T]> {
    Ok(array.as_slice_mut()?)
}
