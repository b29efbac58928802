//! `View`.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};
use rustc_hash::FxBuildHasher;
use witchcore::Error;
use witchcore::bots::{Guest, Notes, Request};
use witchcore::play::{AnyView, Opening};
use witchcore::step::EventReader;

use crate::arguments::{Argument, Chance, given};
use crate::bots::Bot;
use crate::engine::{GameHandle, Reduced};
use crate::errors::{detached, not_legal, to_python};
use crate::guests::{Blame, Questions};
use crate::imports::{DRAWN, RESTORE_VIEW, SVG, WEIGHTED};
use crate::luck;
use crate::network::Weights;
use crate::pending;
use crate::playouts::Call;
use crate::search::Searches;
use crate::state::State;
use crate::tables::TableSource;

/// An immutable snapshot of what one seat knows, and nothing more. Get one from `State.view`.
#[pyclass(frozen, generic, module = "witchcore")]
pub struct View {
    pub game: GameHandle,
    pub view: Box<dyn AnyView>,
    table: OnceLock<Py<PyAny>>,
}

impl View {
    pub fn new(game: GameHandle, view: Box<dyn AnyView>) -> Self {
        Self { game, view, table: OnceLock::new() }
    }

    pub fn opening(&self, first: Argument) -> PyResult<Opening> {
        Ok(Opening::Samples {
            view: self.view.duplicate(),
            first: first.map(|first| self.own_move(first)).transpose()?,
        })
    }

    /// The id of a move that whoever holds this view has chosen.
    fn own_move(&self, action: &Bound<'_, PyAny>) -> PyResult<u8> {
        self.require_move()?;
        self.game
            .engine()
            .judge(self.view.pending(), action)?
            .map_err(|refusal| not_legal(refusal.told_to_mover()))
    }

    fn bots_seed(&self, bot: &Bot, seed: Option<u64>) -> u64 {
        seed.unwrap_or_else(|| self.view.fingerprint()).wrapping_add(bot.core.salt)
    }

    fn request(&self, bot: &Bot, seed: Option<u64>) -> Request {
        Request {
            game: 0,
            game_seed: 0,
            bot: 0,
            seed: self.bots_seed(bot, seed),
            pending: *self.view.pending(),
        }
    }

    /// The move of a bot that the engine runs, which may change its `notes`.
    fn choose(&self, py: Python<'_>, bot: &Bot, request: &Request, notes: &mut [f64]) -> PyResult<u8> {
        let (engine, blame) = (self.game.engine(), Blame(None));
        if let Some(mut searches) = Searches::of(bot, engine) {
            searches.begin(0, request, &*self.view)?;
            return Ok(searches.finish(py, &blame)?[0]);
        }
        if let Some(Guest::Batches { .. }) = bot.core.guest() {
            let questions = Questions::new(py, engine, 1, |observation, mask| {
                observation.copy_from_slice(&self.view.observation());
                (0..).zip(mask).for_each(|(id, flag)| *flag = request.pending.legal.contains(id));
                Ok(())
            })?;
            return Ok(questions.ask(bot, engine, &[*request], notes, &blame)?[0]);
        }
        let (mut all, seat) = (Notes::default(), request.seat());
        all.of(seat, notes.len()).copy_from_slice(notes);
        let chosen = match bot.core.searches() {
            true => detached(py, |stop| self.view.choose(&bot.core, request.seed, &mut all, stop))?,
            false => self.view.choose(&bot.core, request.seed, &mut all, &|| false),
        };
        notes.copy_from_slice(all.of(seat, notes.len()));
        chosen.map_err(|error| match error {
            Error::Fault(fault) => bot.explain(py, *fault),
            other => to_python(other),
        })
    }

    /// This view, or the one whose samples `model` has weighted.
    fn under<'py>(this: &Bound<'py, Self>, model: Argument<'_, 'py>) -> PyResult<Bound<'py, Self>> {
        let Some(model) = model else { return Ok(this.clone()) };
        Ok(WEIGHTED.call(this.py(), (this, model))?.cast_into()?)
    }

    fn require_move(&self) -> PyResult<()> {
        let (pending, seat) = (self.view.pending(), self.view.seat());
        if pending.seat() == Some(seat) { Ok(()) } else { Err(to_python(pending.out_of_turn(seat))) }
    }
}

#[pymethods]
impl View {
    /// The game that is being played.
    #[getter]
    fn game(&self) -> &Py<PyAny> {
        &self.game.object
    }

    /// The seat whose view this is.
    #[getter]
    fn seat(&self) -> u8 {
        self.view.seat()
    }

    /// The seat to move, `CHANCE` or `TERMINAL`.
    #[getter]
    fn current_player(&self) -> i8 {
        self.view.pending().actor
    }

    /// Whether the game is over, by its rules or at its length cap.
    #[getter]
    fn is_terminal(&self) -> bool {
        self.view.pending().is_over()
    }

    /// Whether the game ended at its length cap.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.view.pending().ending.truncated
    }

    /// The pending step, whoever takes it, or `None` at the end.
    #[getter]
    fn decision(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let pending = self.view.pending();
        (!pending.is_over()).then(|| self.game.engine().decision(py, pending)).transpose()
    }

    /// Why the game ended, as one of `game.endings`, or `None` before the end.
    #[getter]
    fn ending(&self) -> Option<&str> {
        self.game.engine().ending(self.view.pending())
    }

    /// The ids of this seat's legal actions, ascending. Empty when it is not to move.
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.engine().legal_actions(py, self.view.pending())
    }

    /// The names of `legal_actions()`.
    fn legal_names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.engine().legal_names(py, self.view.pending())
    }

    /// A flag for each of `game.actions`. All are false when this seat is not to move.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.game.engine().legal_mask(py, self.view.pending())
    }

    /// Each seat's return, which is 0 before the end.
    fn returns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.game.engine().returns(py, &self.view.returns())
    }

    /// The seats that have won, ascending.
    fn winners<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        pending::winners(py, self.view.pending())
    }

    /// The table, without what this seat cannot know.
    #[getter]
    pub fn table(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        if let Some(table) = self.table.get() {
            return Ok(table);
        }
        // Built before the cell is locked, because building can run Python code that reads this table too.
        let table = TableSource::presented(py, &self.game, self.view.table(), Some(self.view.seat()))?;
        Ok(self.table.get_or_init(|| table))
    }

    /// The table before house rules make their game's own of it.
    #[getter]
    fn _raw_table(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        TableSource::table(py, &self.game, self.view.table())
    }

    /// The table and the pending step as bytes, laid out as `game.observation_layout` says.
    fn observation<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_slice(py, &self.view.observation())
    }

    /// This seat's present knowledge without the path to it, for tables and caches.
    fn key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.view.key())
    }

    /// `(seat, text)` for every step so far, as this seat saw it. Chance has the seat `CHANCE`.
    fn events(&self) -> Vec<(i8, String)> {
        self.view.events(&mut EventReader::default())
    }

    /// A `State` drawn from those that fit what this seat knows.
    ///
    /// With `model`, a network, each is weighted by how likely that was to make the moves that this seat saw.
    #[pyo3(
        signature = (seed=None, *, chance=Chance::AUTO, model=None),
        text_signature = "($self, seed=None, *, chance='auto', model=None)"
    )]
    fn sample<'py>(
        this: &Bound<'py, Self>,
        seed: Argument<'_, 'py>,
        chance: Chance,
        model: Argument<'_, 'py>,
    ) -> PyResult<State> {
        let seed = luck::seed(seed)?;
        let sample = Self::under(this, model)?.get().view.sample(seed, chance.0).map_err(to_python)?;
        Ok(State::new(this.get().game.clone_ref(this.py()), sample))
    }

    /// Play `n` games, each from a fresh sample of this view and beginning with the move `first`, if given.
    ///
    /// One seed gives the same samples for every `first`, so that luck cancels between moves. `model` weights them
    /// as it does in `sample`.
    #[pyo3(
        signature = (n, *, first=None, seed=None, start=None, bots=None, threads=None, model=None),
        text_signature = "($self, n, *, first=None, seed=None, start=0, bots=None, threads=None, model=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn playouts<'py>(
        this: &Bound<'py, Self>,
        n: &Bound<'py, PyAny>,
        first: Argument<'_, 'py>,
        seed: Argument<'_, 'py>,
        #[pyo3(from_py_with = given)] start: Option<Bound<'py, PyAny>>,
        bots: Argument<'_, 'py>,
        threads: Argument<'_, 'py>,
        model: Argument<'_, 'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let first = first.map(|first| this.get().own_move(first)).transpose()?;
        let opening = Self::under(this, model)?;
        let (view, call) = (opening.get(), Call { n, first, seed, start: start.as_ref(), bots, threads });
        call.play(&opening, view.game.engine().players(), None, |bots, method| {
            view.view.runner(first, bots, method)
        })
    }

    fn _weighted(&self, py: Python<'_>, model: &Weights) -> PyResult<Self> {
        Ok(Self::new(self.game.clone_ref(py), model.weigh(py, &*self.view)?))
    }

    /// All of this view as plain values, ready for JSON. With `events=False` the events are left out.
    #[pyo3(signature = (events=true))]
    fn to_dict<'py>(&self, py: Python<'py>, events: bool) -> PyResult<Bound<'py, PyDict>> {
        let (game, fields) = (self.game.object.bind(py), PyDict::new(py));
        let decision = self.decision(py)?.map(|decision| decision.call_method0(py, intern!(py, "_asdict")));
        fields.set_item(intern!(py, "game"), game.getattr(intern!(py, "name"))?)?;
        fields.set_item(
            intern!(py, "options"),
            game.getattr(intern!(py, "options"))?.cast::<PyDict>()?.copy()?,
        )?;
        fields.set_item(intern!(py, "seat"), self.seat())?;
        fields.set_item(intern!(py, "current_player"), self.current_player())?;
        fields.set_item(intern!(py, "is_terminal"), self.is_terminal())?;
        fields.set_item(intern!(py, "is_truncated"), self.is_truncated())?;
        fields.set_item(intern!(py, "ending"), self.ending())?;
        fields.set_item(intern!(py, "returns"), self.returns(py)?.to_list())?;
        fields.set_item(intern!(py, "winners"), self.winners(py)?.to_list())?;
        fields.set_item(intern!(py, "decision"), decision.transpose()?)?;
        fields.set_item(intern!(py, "legal_actions"), self.legal_actions(py)?)?;
        fields.set_item(intern!(py, "legal_names"), self.legal_names(py)?)?;
        fields.set_item(intern!(py, "table"), self.table(py)?.call_method0(py, intern!(py, "to_dict"))?)?;
        if events {
            let events = self.events().into_iter().map(|event| Ok(event.into_pyobject(py)?.to_list()));
            fields.set_item(intern!(py, "events"), events.collect::<PyResult<Vec<_>>>()?)?;
        }
        Ok(fields)
    }

    /// The move of a bot that the engine runs. Without a game's `seed`, its randomness comes from the view.
    #[pyo3(signature = (bot, seed, notes=None))]
    fn _choose(
        &self,
        py: Python<'_>,
        bot: &Bot,
        seed: Option<u64>,
        notes: Option<&Bound<'_, PyArray1<f64>>>,
    ) -> PyResult<u8> {
        self.require_move()?;
        let request = self.request(bot, seed);
        match notes {
            Some(notes) => self.choose(py, bot, &request, notes.try_readwrite()?.as_slice_mut()?),
            None => self.choose(py, bot, &request, &mut []),
        }
    }

    /// Each legal move's id, weight and value, from the best down, with the randomness of `_choose`.
    fn _analyze(
        &self,
        py: Python<'_>,
        bot: &Bot,
        seed: Option<u64>,
    ) -> PyResult<Vec<(u8, f64, Option<f64>)>> {
        self.require_move()?;
        if let Some(searches) = Searches::of(bot, self.game.engine()) {
            return searches.analyze(py, &self.request(bot, seed), &*self.view);
        }
        let seed = self.bots_seed(bot, seed);
        let analysis = detached(py, |stop| self.view.analyze(&bot.core, seed, stop))?.map_err(to_python)?;
        Ok(analysis.moves().iter().map(|each| (each.action, each.weight, each.value)).collect())
    }

    /// The answer of a Python bot, which has the luck of `seed` while it thinks.
    fn _ask<'py>(
        this: &Bound<'py, Self>,
        player: &Bound<'py, PyAny>,
        seed: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        luck::ask(player, this, seed)
    }

    fn _luck(this: &Bound<'_, Self>) -> Option<(u64, bool)> {
        luck::of(this)
    }

    #[staticmethod]
    fn _seed(given: Argument<'_, '_>) -> PyResult<u64> {
        luck::seed(given)
    }

    /// The id of a bot's move, if it is legal. Its refusal may reach other seats.
    fn _admit(&self, action: &Bound<'_, PyAny>) -> PyResult<u8> {
        self.require_move()?;
        self.game.engine().admit(self.view.pending(), action)
    }

    fn _action_values<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Bound<'py, PyString>, f64)>> {
        let values = self.view.action_values().map_err(to_python)?;
        Ok(values
            .into_iter()
            .map(|(id, value)| (self.game.engine().name(py, 0, id).clone(), value))
            .collect())
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(self.game.object.bind(py).eq(&other.game.object)? && self.view.encode() == other.view.encode())
    }

    fn __hash__(&self) -> u64 {
        FxBuildHasher.hash_one(self.view.key())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        self.game.reduce(py, &RESTORE_VIEW, &self.view.encode())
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
        Ok(format!("<View of {} from seat {}>", self.game.object.bind(py).repr()?, self.view.seat()))
    }
}

/// Pickles name this function, so it keeps its name and arguments.
#[pyfunction]
pub fn restore_view(game: &Bound<'_, PyAny>, data: &[u8]) -> PyResult<View> {
    let game = GameHandle::new(game)?;
    let view = game.engine().core.clone().decode_view(data).map_err(to_python)?;
    Ok(View::new(game, view))
}
