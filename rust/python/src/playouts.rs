//! `State.playouts` and `View.playouts`. A user's search calls them for a few games at a time, so the usual
//! small call is answered here, with no Python frame. Every other goes through the package.

use numpy::ndarray::ArrayView2;
use numpy::{PyArray1, PyArray2};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use witchcore::bots::{Bot, Policy};
use witchcore::game::MAX_SEATS;
use witchcore::run::{AnyRunner, Columns, Method, Run, Schedule};

use crate::arguments::{self, plain_int};
use crate::bridge::bridge;
use crate::errors::attached;

/// So few games take too little time for threads, or for other Python threads to miss the GIL.
const FEW: usize = 32;

pub type Argument<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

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
        let Some((games, start, policy)) = self.small() else {
            let start = self.start.map_or_else(
                || PyResult::Ok(0_u8.into_pyobject(py)?.into_any()),
                |start| Ok(start.clone()),
            )?;
            return bridge().play_out.bind(py).call1((
                opening,
                self.n,
                self.first,
                self.seed,
                start,
                self.bots,
                self.threads,
            ));
        };
        let seed = arguments::seed(py, self.seed)?;
        let bots = policy.map_or_else(Vec::new, |policy| vec![Bot::from(policy); players]);
        let (mut returns, mut winners) = ([0.0; FEW * MAX_SEATS], [false; FEW * MAX_SEATS]);
        let (mut decisions, mut truncated) = ([0; FEW], [false; FEW]);
        let (returns, winners) = (&mut returns[..games * players], &mut winners[..games * players]);
        let (decisions, truncated) = (&mut decisions[..games], &mut truncated[..games]);
        let run = Run {
            runner: &*runner(&bots, Method::default()),
            schedule: Schedule { real_seed, ..Schedule::new(players as u8, seed, start) },
            threads: 1,
        };
        attached(py, |stop| run.fill(Columns { returns, winners, decisions, truncated }, stop))?;

        let playouts = bridge().new_object.bind(py).call1((&bridge().playouts,))?;
        let fields = playouts.getattr(intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
        fields.set_item(intern!(py, "returns"), by_seat(py, returns, players))?;
        fields.set_item(intern!(py, "winners"), by_seat(py, winners, players))?;
        fields.set_item(intern!(py, "decisions"), PyArray1::from_slice(py, decisions))?;
        fields.set_item(intern!(py, "truncated"), PyArray1::from_slice(py, truncated))?;
        fields.set_item(intern!(py, "seed"), seed)?;
        fields.set_item(intern!(py, "start"), start)?;
        fields.set_item(intern!(py, "_opening"), opening)?;
        // The class has the defaults of the rest.
        self.bots.map(|bots| fields.set_item(intern!(py, "_players"), bots)).transpose()?;
        self.first.map(|first| fields.set_item(intern!(py, "_first"), first)).transpose()?;
        Ok(playouts)
    }

    /// The number of games, the first one's number and the policy unless it is random, if this is a small call.
    fn small(&self) -> Option<(usize, u64, Option<Policy>)> {
        let games = plain_int(self.n).filter(|&games| games <= FEW as u64)?;
        let start =
            self.start.map_or(Some(0), plain_int).filter(|start| start.checked_add(games).is_some())?;
        self.threads.map_or(Some(1), plain_int).filter(|&threads| threads > 0)?;
        let policy = match self
            .bots
            .map_or(Some("random"), |bots| bots.cast_exact::<PyString>().ok()?.to_str().ok())?
        {
            "random" => None,
            "heuristic" => Some(Policy::Heuristic),
            _ => return None,
        };
        Some((games as usize, start, policy))
    }
}

fn by_seat<'py, T: numpy::Element>(py: Python<'py>, values: &[T], players: usize) -> Bound<'py, PyArray2<T>> {
    let rows = ArrayView2::from_shape((values.len() / players, players), values)
        .expect("there is a value for each seat");
    PyArray2::from_array(py, &rows)
}
