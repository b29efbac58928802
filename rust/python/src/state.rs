//! `State`. It is the extension's own class, so no Python frame lies between a user and a move.

use std::sync::{Mutex, PoisonError};

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use witchcore::play::{AnyState, Opening};
use witchcore::step::PendingStep;

use crate::arguments::{self, Argument, Chance, given};
use crate::edits;
use crate::engine::{GameHandle, Reduced};
use crate::errors::{not_legal, option_error, record_error, refused_edit, to_python};
use crate::imports::{DRAWN, RECORD, RESTORE_STATE, SVG};
use crate::pending;
use crate::playouts::Call;
use crate::tables::TableSource;
use crate::view::View;

/// One game in progress. Make one with `Game.new_state`.
#[pyclass(frozen, generic, module = "witchcore")]
pub struct State {
    pub game: GameHandle,
    state: Mutex<Box<dyn AnyState>>,
}

impl State {
    pub fn new(game: GameHandle, state: Box<dyn AnyState>) -> Self {
        Self { game, state: Mutex::new(state) }
    }

    /// `act` must not call Python, which could switch to a thread that waits for this lock.
    #[inline]
    pub fn with<T>(&self, act: impl FnOnce(&mut dyn AnyState) -> T) -> T {
        act(self.state.lock().unwrap_or_else(PoisonError::into_inner).as_mut())
    }

    pub fn opening(&self) -> Opening {
        Opening::State(self.with(|state| state.duplicate()))
    }

    #[inline]
    fn pending(&self) -> PendingStep {
        self.with(|state| *state.pending())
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
        self.with(|state| state.seed())
    }

    /// `"auto"` if chance is resolved from the seed, or `"manual"` if the game stops for it.
    #[getter]
    fn chance(&self) -> &'static str {
        Chance::name(self.with(|state| state.mode()))
    }

    /// The seat to move, `CHANCE` or `TERMINAL`.
    #[getter]
    fn current_player(&self) -> i8 {
        self.pending().actor
    }

    /// Whether the game is over, by its rules or at its length cap.
    #[getter]
    fn is_terminal(&self) -> bool {
        self.pending().is_over()
    }

    /// Whether the game ended at its length cap.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.pending().ending.truncated
    }

    /// Why the game ended, as one of `game.endings`, or `None` before the end.
    #[getter]
    fn ending(&self) -> Option<&str> {
        self.game.engine().ending(&self.pending())
    }

    /// The ids of the legal actions, or at a chance step of the possible outcomes, ascending.
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.engine().legal_actions(py, &self.pending())
    }

    /// The names of `legal_actions()`.
    fn legal_names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.engine().legal_names(py, &self.pending())
    }

    /// A flag for each of `game.actions`. All are false unless a seat is to move.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.game.engine().legal_mask(py, &self.pending())
    }

    /// `(id, probability)` for each possible outcome. Empty unless at a chance step.
    fn chance_outcomes(&self) -> Vec<(u8, f64)> {
        self.with(|state| state.odds())
    }

    /// Take a step by its id or name. An illegal one raises `IllegalActionError` and changes nothing.
    ///
    /// With `seat`, the step is refused unless that seat is to move. No refusal shows another seat's cards.
    #[pyo3(signature = (action, *, seat=None))]
    fn apply(&self, action: &Bound<'_, PyAny>, seat: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let engine = self.game.engine();
        let seat = seat.map(|seat| arguments::seat(seat, engine.players())).transpose()?;
        let wanted = engine.read_move(action)?;
        let may_move = |pending: &PendingStep| seat.is_none() || seat == pending.seat();
        let refused_at = self.with(|state| match wanted.id(state.pending()) {
            Some(id) if state.pending().legal.contains(id) && may_move(state.pending()) => {
                state.apply(id).map(|()| None)
            }
            _ => Ok(Some(*state.pending())),
        });
        match (refused_at.map_err(to_python)?, seat) {
            (None, _) => Ok(()),
            (Some(pending), Some(seat)) if !may_move(&pending) => Err(to_python(pending.out_of_turn(seat))),
            (Some(pending), _) => {
                let refusal =
                    pending.refusal(wanted.id(&pending), engine.core.game_info(), arguments::shown(action));
                Err(not_legal(if seat.is_some() { refusal.told_to_mover() } else { refusal }))
            }
        }
    }

    /// Take back the last decision and the chance after it. The same move then brings the same cards.
    fn undo(&self) -> PyResult<()> {
        self.with(|state| state.undo()).map_err(to_python)
    }

    /// A new state with these fields of the table changed, and the same seat to move. Its history starts there.
    ///
    /// An impossible position raises `OptionError`. Each game's page lists the fields that can be set.
    #[pyo3(signature = (**fields))]
    fn edit(&self, py: Python<'_>, fields: Option<Bound<'_, PyDict>>) -> PyResult<Self> {
        let json = edits::as_json(fields.as_ref())?;
        let edited = self.with(|state| state.edit(&json)).map_err(|refusal| refused_edit(py, refusal))?;
        Ok(Self::new(self.game.clone_ref(py), edited))
    }

    /// Each seat's return: 0 before the end, then its payoff, or a share of +1 for winners and of -1 for others.
    fn returns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.game.engine().returns(py, &self.with(|state| state.returns()))
    }

    /// The seats that have won, ascending.
    fn winners<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        pending::winners(py, &self.pending())
    }

    /// An exact, independent copy. A `seed` draws its future chance anew, and `chance` switches the mode.
    #[pyo3(signature = (seed=None, *, chance=None))]
    fn clone(
        &self,
        py: Python<'_>,
        seed: Option<&Bound<'_, PyAny>>,
        chance: Option<Chance>,
    ) -> PyResult<Self> {
        let seed = seed.map(|seed| arguments::seed(Some(seed))).transpose()?;
        let mut copy = self.with(|state| state.duplicate());
        match (seed, chance.map_or(copy.mode(), |chance| chance.0)) {
            (Some(seed), mode) => copy.redraw(seed, mode).map_err(to_python)?,
            (None, mode) if mode != copy.mode() => copy.resume(copy.seed(), mode).map_err(to_python)?,
            (None, _) => {}
        }
        Ok(Self::new(self.game.clone_ref(py), copy))
    }

    /// The names of all steps so far, chance included.
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let steps = self.with(|state| state.history());
        PyList::new(py, steps.iter().map(|step| self.game.engine().name(py, step.actor, step.id)))
    }

    /// What a seat knows: by default, the seat to move.
    #[pyo3(signature = (seat=None))]
    fn view(&self, py: Python<'_>, seat: Option<&Bound<'_, PyAny>>) -> PyResult<View> {
        let seat = seat.map(|seat| arguments::seat(seat, self.game.engine().players())).transpose()?;
        let view = self.with(|state| seat.or(state.pending().seat()).map(|seat| state.view(seat)));
        let view =
            view.ok_or_else(|| option_error("no seat is to move, so name the seat whose view you want"))?;
        Ok(View::new(self.game.clone_ref(py), view))
    }

    /// Everything on the table, hidden cards too.
    #[getter]
    fn table(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        TableSource::presented(py, &self.game, self.with(|state| state.table()), None)
    }

    /// The table before house rules make their game's own of it.
    #[getter]
    fn _raw_table(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        TableSource::table(py, &self.game, self.with(|state| state.table()))
    }

    /// The game so far as a `Record`, which replays without a seed or a card file.
    fn record(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        if self.with(|state| state.is_sample()) {
            return Err(record_error(
                "a sampled or edited state has no record, because its history does not start at the deal",
            ));
        }
        RECORD.call(py, (&self.game.object, self.history(py)?)).map(Bound::unbind)
    }

    /// Play `n` games from this position, as `Game.playouts` does, with future chance drawn anew.
    #[pyo3(
        signature = (n, *, seed=None, start=None, bots=None, threads=None),
        text_signature = "($self, n, *, seed=None, start=0, bots=None, threads=None)"
    )]
    fn playouts<'py>(
        &self,
        n: &Bound<'py, PyAny>,
        seed: Argument<'_, 'py>,
        #[pyo3(from_py_with = given)] start: Option<Bound<'py, PyAny>>,
        bots: Argument<'_, 'py>,
        threads: Argument<'_, 'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let opening = Bound::new(n.py(), self.__copy__(n.py())?)?;
        let call = Call { n, first: None, seed, start: start.as_ref(), bots, threads };
        let real_seed = opening.get().with(|state| state.real_seed());
        call.play(&opening, self.game.engine().players(), real_seed, |bots, method| {
            opening.get().with(|state| state.runner(bots, method))
        })
    }

    fn __copy__(&self, py: Python<'_>) -> PyResult<Self> {
        self.clone(py, None, None)
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, py: Python<'_>, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.game.reduce(py, &RESTORE_STATE, &self.with(|state| state.encode()))
    }

    /// The table as an SVG document.
    fn svg(this: &Bound<'_, Self>) -> PyResult<Py<PyAny>> {
        SVG.call(this.py(), (this,)).map(Bound::unbind)
    }

    fn _repr_svg_(this: &Bound<'_, Self>) -> PyResult<Py<PyAny>> {
        Self::svg(this)
    }

    fn __str__(this: &Bound<'_, Self>) -> PyResult<Py<PyAny>> {
        DRAWN.call(this.py(), (this,)).map(Bound::unbind)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!(
            "<State of {} after {} steps>",
            self.game.object.bind(py).repr()?,
            self.with(|state| state.history()).len()
        ))
    }
}

/// Pickles name this function, so it keeps its name and arguments.
#[pyfunction]
pub fn restore_state(game: &Bound<'_, PyAny>, data: &[u8]) -> PyResult<State> {
    let game = GameHandle::new(game)?;
    let state = game.engine().core.clone().decode_state(data).map_err(to_python)?;
    Ok(State::new(game, state))
}
