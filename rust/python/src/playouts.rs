//! `State.playouts` and `View.playouts`. Python takes part only if it has bots to seat.

use numpy::ndarray::ArrayView2;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use witchcore::bots::{Bot, Policy};
use witchcore::game::MAX_SEATS;
use witchcore::run::{AnyRunner, Columns, Method, Run, Schedule};

use crate::arguments::{self, Argument};
use crate::errors::{attached, interruptible};
use crate::imports::{CORES, EMPTY, NEW_OBJECT, PLAY_OUT, PLAYOUTS, REQUIRE_MEMORY, ZEROS};
use crate::luck;

/// So few games take too little time for other Python threads to miss the GIL. A user's search asks for as few.
const FEW: usize = 32;
/// Any machine has this many bytes to spare.
const LITTLE_MEMORY: i128 = 1 << 20;

/// Returns, winners, decisions and truncations, with a row for each game.
type Rows<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<bool>>,
    Bound<'py, PyArray1<i32>>,
    Bound<'py, PyArray1<bool>>,
);

pub struct Call<'a, 'py> {
    pub n: &'a Bound<'py, PyAny>,
    /// The id of the first move, which has been checked.
    pub first: Option<u8>,
    pub seed: Argument<'a, 'py>,
    pub start: Argument<'a, 'py>,
    pub bots: Argument<'a, 'py>,
    pub threads: Argument<'a, 'py>,
}

impl<'py> Call<'_, 'py> {
    /// Gives the `Playouts` from `opening`, a state or view that nothing will change.
    pub fn play(
        &self,
        opening: &Bound<'py, PyAny>,
        players: usize,
        real_seed: Option<u64>,
        runner: impl FnOnce(&[Bot], Method) -> Box<dyn AnyRunner>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = opening.py();
        let (start, games) = arguments::game_numbers(self.start, self.n)?;
        let seed = luck::seed(self.seed)?;
        let limit =
            self.threads.map_or(Ok(i128::MAX), |threads| arguments::number("threads", threads, 1, None))?;
        let threads = || PyResult::Ok(limit.min(CORES.call(py, ())?.extract::<u32>()?.into()) as usize);
        let Some(bots) = self.bots_that_need_no_seating(players) else {
            return PLAY_OUT.call(py, (opening, self.bots, self.first, (seed, start, games, threads()?)));
        };
        let runner = runner(&bots, Method::default());
        let run = Run {
            runner: &*runner,
            schedule: Schedule { real_seed, ..Schedule::new(players as u8, seed, start as u64) },
            threads: if limit > 1 && games > runner.job_size() as i128 { threads()? } else { 1 },
        };
        let (returns, winners, decisions, truncated) = played(py, &run, games)?;

        let playouts = NEW_OBJECT.call(py, (PLAYOUTS.get(py)?,))?;
        let fields = playouts.getattr(intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
        fields.set_item(intern!(py, "returns"), returns)?;
        fields.set_item(intern!(py, "winners"), winners)?;
        fields.set_item(intern!(py, "decisions"), decisions)?;
        fields.set_item(intern!(py, "truncated"), truncated)?;
        fields.set_item(intern!(py, "seed"), seed)?;
        // Python makes an `int` of 64 bits far quicker than one of 128.
        match u64::try_from(start) {
            Ok(start) => fields.set_item(intern!(py, "start"), start)?,
            Err(_) => fields.set_item(intern!(py, "start"), start)?,
        }
        fields.set_item(intern!(py, "_opening"), opening)?;
        // The class has the defaults of the rest.
        self.bots.map(|bots| fields.set_item(intern!(py, "_players"), bots)).transpose()?;
        self.first.map(|first| fields.set_item(intern!(py, "_first"), first)).transpose()?;
        Ok(playouts)
    }

    /// The engine needs no bots to play at random.
    fn bots_that_need_no_seating(&self, players: usize) -> Option<Vec<Bot>> {
        match self.bots.map_or(Some("random"), |bots| bots.cast_exact::<PyString>().ok()?.to_str().ok())? {
            "random" => Some(Vec::new()),
            "heuristic" => Some(vec![Bot::from(Policy::Heuristic); players]),
            _ => None,
        }
    }
}

/// Rows for a run to fill, if they fit in memory with `more` bytes for each game.
#[pyfunction]
pub fn empty_rows(py: Python<'_>, games: i128, players: usize, more: usize) -> PyResult<Rows<'_>> {
    let bytes = games * ((size_of::<f32>() + size_of::<bool>()) * (players + 1) + more) as i128;
    if bytes > LITTLE_MEMORY {
        REQUIRE_MEMORY.call(py, (intern!(py, "{:,} playouts").call_method1("format", (games,))?, bytes))?;
    }
    let (by_seat, by_game) = ((games as u64, players), games as u64);
    Ok((
        EMPTY.call(py, (by_seat, f32::get_dtype(py)))?.cast_into()?,
        ZEROS.call(py, (by_seat, bool::get_dtype(py)))?.cast_into()?,
        EMPTY.call(py, (by_game, i32::get_dtype(py)))?.cast_into()?,
        ZEROS.call(py, (by_game, bool::get_dtype(py)))?.cast_into()?,
    ))
}

fn played<'py>(py: Python<'py>, run: &Run, games: i128) -> PyResult<Rows<'py>> {
    let players = usize::from(run.schedule.players);
    if let Some(games) = usize::try_from(games).ok().filter(|&games| games <= FEW) {
        // Copying so few rows is quicker than borrowing their arrays.
        let (mut returns, mut winners) = ([0.0; FEW * MAX_SEATS], [false; FEW * MAX_SEATS]);
        let (mut decisions, mut truncated) = ([0; FEW], [false; FEW]);
        let (returns, winners) = (&mut returns[..games * players], &mut winners[..games * players]);
        let (decisions, truncated) = (&mut decisions[..games], &mut truncated[..games]);
        attached(py, |stop| run.fill(Columns { returns, winners, decisions, truncated }, stop))?;
        let (decisions, truncated) =
            (PyArray1::from_slice(py, decisions), PyArray1::from_slice(py, truncated));
        return Ok((by_seat(py, returns, players), by_seat(py, winners, players), decisions, truncated));
    }
    let rows = empty_rows(py, games, players, 0)?;
    let mut lent = (rows.0.readwrite(), rows.1.readwrite(), rows.2.readwrite(), rows.3.readwrite());
    let columns = Columns {
        returns: lent.0.as_slice_mut()?,
        winners: lent.1.as_slice_mut()?,
        decisions: lent.2.as_slice_mut()?,
        truncated: lent.3.as_slice_mut()?,
    };
    interruptible(py, |stop| run.fill(columns, stop))?;
    Ok(rows)
}

fn by_seat<'py, T: Element>(py: Python<'py>, values: &[T], players: usize) -> Bound<'py, PyArray2<T>> {
    let rows = ArrayView2::from_shape((values.len() / players, players), values)
        .expect("there is a value for each seat");
    PyArray2::from_array(py, &rows)
}
