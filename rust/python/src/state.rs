//! `State`. It is the extension's own class, so no Python frame lies between a user and a move.

use std::sync::{Mutex, PoisonError};

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use witchcore::{AnyMatch, Prompt};

use crate::arguments::{self, Chance};
use crate::engine::{Game, Reduced};
use crate::errors::{OptionError, RecordError, to_python};
use crate::view::View;
use crate::{prompt, tables};

/// One game in progress. Make one with `Game.new_state`.
#[pyclass(frozen, generic, module = "witchcore")]
pub struct State {
    pub game: Game,
    played: Mutex<Box<dyn AnyMatch>>,
}

impl State {
    pub fn new(game: Game, played: Box<dyn AnyMatch>) -> Self {
        Self { game, played: Mutex::new(played) }
    }

    /// `act` must not call Python, which could switch to a thread that waits for this lock.
    #[inline]
    pub fn with<T>(&self, act: impl FnOnce(&mut dyn AnyMatch) -> T) -> T {
        act(self.played.lock().unwrap_or_else(PoisonError::into_inner).as_mut())
    }

    #[inline]
    fn prompt(&self) -> Prompt {
        self.with(|played| *played.prompt())
    }
}

#[pymethods]
impl State {
    /// The game that is being played.
    #[getter]
    fn game(&self) -> &Py<PyAny> {
        &self.game.object
    }

    /// The seed from which chance is drawn.
    #[getter]
    fn seed(&self) -> u64 {
        self.with(|played| played.seed())
    }

    /// `"auto"` if chance is resolved from the seed, or `"manual"` if the game stops for it.
    #[getter]
    fn chance(&self) -> &'static str {
        Chance::name(self.with(|played| played.mode()))
    }

    /// The seat to move, `CHANCE` or `TERMINAL`.
    #[getter]
    fn current_player(&self) -> i8 {
        self.prompt().actor
    }

    /// Whether the game is over, by its rules or at its length cap.
    #[getter]
    fn is_terminal(&self) -> bool {
        self.prompt().is_over()
    }

    /// Whether the game ended at its length cap.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.prompt().ending.truncated
    }

    /// The ids of the legal actions, or at a chance step of the possible outcomes, ascending.
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.engine().legal_actions(py, &self.prompt())
    }

    /// The names of `legal_actions()`.
    fn legal_names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.engine().legal_names(py, &self.prompt())
    }

    /// A flag for each of `game.actions`. All are false unless a seat is to move.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.game.engine().legal_mask(py, &self.prompt())
    }

    /// `(id, probability)` for each possible outcome. Empty unless at a chance step.
    fn chance_outcomes(&self) -> Vec<(u8, f64)> {
        self.with(|played| played.odds())
    }

    /// Take a step by its id or name. An illegal one raises `IllegalActionError` and changes nothing.
    fn apply(&self, action: &Bound<'_, PyAny>) -> PyResult<()> {
        let wanted = self.game.engine().read_move(action)?;
        let refused_at = self.with(|played| match wanted.id(played.prompt()) {
            Some(id) if played.prompt().legal.contains(id) => {
                played.apply(id);
                None
            }
            _ => Some(*played.prompt()),
        });
        refused_at.map_or(Ok(()), |prompt| {
            Err(to_python(prompt.refusal(
                wanted.id(&prompt),
                self.game.engine().core.facts(),
                arguments::shown(action),
            )))
        })
    }

    /// Each seat's return: 0 before the end, then a share of +1 for winners and of -1 for the others.
    fn returns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.game.engine().returns(py, &self.prompt())
    }

    /// The seats that have won, ascending.
    fn winners<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        prompt::winners(py, &self.prompt())
    }

    /// An exact, independent copy. A `seed` draws its future chance anew, and `chance` switches the mode.
    #[pyo3(signature = (seed=None, *, chance=None))]
    fn clone(
        &self,
        py: Python<'_>,
        seed: Option<&Bound<'_, PyAny>>,
        chance: Option<Chance>,
    ) -> PyResult<Self> {
        let seed = seed.map(|seed| arguments::seed(py, Some(seed))).transpose()?;
        let mut copy = self.with(|played| played.duplicate());
        copy.resume(seed.unwrap_or(copy.seed()), chance.map_or(copy.mode(), |chance| chance.0));
        Ok(Self::new(self.game.clone_ref(py), copy))
    }

    /// The names of all steps so far, chance included.
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let steps = self.with(|played| played.history());
        PyList::new(py, steps.iter().map(|step| self.game.engine().name(py, step.actor, step.id)))
    }

    /// What a seat knows: by default, the seat to move.
    #[pyo3(signature = (seat=None))]
    fn view(&self, py: Python<'_>, seat: Option<&Bound<'_, PyAny>>) -> PyResult<View> {
        let seat = seat.map(|seat| arguments::seat(seat, self.game.engine().players())).transpose()?;
        let view = self.with(|played| seat.or(played.prompt().seat()).map(|seat| played.view(seat)));
        let view = view.ok_or_else(|| {
            OptionError::new_err("no seat is to move, so name the seat whose view you want")
        })?;
        Ok(View::new(self.game.clone_ref(py), view))
    }

    /// Everything on the table, hidden cards too.
    #[getter]
    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        tables::table(self.game.object.bind(py), &self.with(|played| played.table()))
    }

    /// The game so far as a `Record`, which replays without a seed or a card file.
    fn record(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        if self.with(|played| played.is_sample()) {
            return Err(RecordError::new_err(
                "a sampled state has no record, because its history does not start at the deal",
            ));
        }
        self.game.object.call_method1(py, "_record", (self.history(py)?,))
    }

    /// Play `n` games from this position, as `Game.playouts` does, with future chance drawn anew.
    #[pyo3(signature = (n, **options), text_signature = "($self, n, *, seed=None, start=0, bots=None, threads=None)")]
    fn playouts(
        &self,
        py: Python<'_>,
        n: &Bound<'_, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        self.game.object.call_method(py, "_playouts", (self.__copy__(py)?, n), options)
    }

    /// Lets each seat's bot move until the game ends. If one fails, its seat is still to move.
    fn _play_out(&self, py: Python<'_>, bots: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        // Playing on a copy saves taking the lock twice for each move.
        let mut played = self.with(|played| played.duplicate());
        let mut play = || {
            while let Some(seat) = played.prompt().seat() {
                let view = View::new(self.game.clone_ref(py), played.view(seat));
                let action = bots[usize::from(seat)].call1((view,))?;
                played.apply(self.game.engine().admit(played.prompt(), &action)?);
            }
            Ok(())
        };
        let result = play();
        *self.played.lock().unwrap_or_else(PoisonError::into_inner) = played;
        result
    }

    /// The set of winners with a bit for each seat, the decisions since the deal, and whether it was truncated.
    fn _outcome(&self) -> (u8, u32, bool) {
        self.with(|played| {
            (played.prompt().ending.winners, played.decisions(), played.prompt().ending.truncated)
        })
    }

    fn _encode(&self) -> Vec<u8> {
        self.with(|played| played.encode())
    }

    fn __copy__(&self, py: Python<'_>) -> PyResult<Self> {
        self.clone(py, None, None)
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, py: Python<'_>, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.game.reduce(py, "restore_state", &self._encode())
    }

    fn __str__(this: &Bound<'_, Self>) -> PyResult<Py<PyAny>> {
        this.get().game.object.call_method1(this.py(), "_draw", (this,))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!(
            "<State of {} after {} steps>",
            self.game.object.bind(py).repr()?,
            self.with(|played| played.history()).len()
        ))
    }
}

/// Pickles name this function, so it keeps its name and arguments.
#[pyfunction]
pub fn restore_state(game: &Bound<'_, PyAny>, data: &[u8]) -> PyResult<State> {
    let game = Game::new(game)?;
    let played = game.engine().core.clone().decode_match(data).map_err(to_python)?;
    Ok(State::new(game, played))
}
