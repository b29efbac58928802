//! Searches that a Python function guides: those of `witchcore.search`, and those of a bot.

use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;
use witchcore::bots::guided::{Forest, Settings, Verdict};
use witchcore::bots::{Guest, Request};
use witchcore::play::AnyView;
use witchcore::util::rng::game_seed;

use crate::bots::Bot;
use crate::engine::Engine;
use crate::errors::{illegal_action_error, interruptible, to_python};
use crate::guests::{Blame, Questions};
use crate::view::View;

type Flat<'py, T> = Bound<'py, PyArray1<T>>;
/// Weights, values and visits, each with a row for each view, and the actions.
type Found<'py> = (Flat<'py, f32>, Flat<'py, f32>, Flat<'py, i32>, Flat<'py, i32>);

/// A forest, and the game whose leaves it gives to Python.
struct Guided<'a> {
    engine: &'a Engine,
    forest: Forest<'a>,
}

impl<'a> Guided<'a> {
    fn new(engine: &'a Engine, settings: Settings) -> Self {
        Self { engine, forest: Forest::new(engine.core.game_info(), engine.core.layout().size, settings) }
    }

    fn add(&mut self, id: usize, view: &dyn AnyView, seed: u64) -> PyResult<()> {
        self.forest.add(id, view.worlds().map_err(to_python)?, seed);
        Ok(())
    }

    /// The next batch of leaves and its number of rows, unless all searches have finished.
    fn gather<'py>(&mut self, py: Python<'py>) -> PyResult<Option<(Questions<'py>, usize)>> {
        let forest = &mut self.forest;
        let rows @ 1.. = interruptible(py, |stop| forest.gather(stop))? else { return Ok(None) };
        let questions = Questions::new(py, self.engine, rows, |observations, masks| {
            observations.copy_from_slice(forest.leaves().0);
            masks.copy_from_slice(forest.leaves().1);
            Ok(())
        })?;
        Ok(Some((questions, rows)))
    }

    /// Passes on the priors and values of the rows from `first` on, and gives the searches that fail by them.
    fn hear(&mut self, first: usize, answers: &Bound<'_, PyAny>) -> PyResult<Vec<(usize, PyErr)>> {
        let (priors, values) = answers.extract::<(PyReadonlyArray2<f32>, PyReadonlyArray2<f32>)>()?;
        let priors = priors.as_slice()?.chunks(self.engine.widths().1);
        let mut failed = Vec::new();
        for (row, (priors, values)) in
            (first..).zip(priors.zip(values.as_slice()?.chunks(self.engine.players())))
        {
            if let Err(cause) = self.forest.hear(row, priors, values) {
                failed.extend(self.forest.abandon(row).map(|id| (id, illegal_action_error(cause))));
            }
        }
        Ok(failed)
    }

    /// Finishes all searches, and stops at the first failure.
    fn run(mut self, evaluate: &Bound<'_, PyAny>) -> PyResult<Vec<(usize, Verdict)>> {
        while let Some((questions, _)) = self.gather(evaluate.py())? {
            if let Some((_, error)) = self.hear(0, &questions.put(evaluate, &mut [])?)?.into_iter().next() {
                return Err(error);
            }
        }
        Ok(self.forest.finished)
    }
}

/// The searches of one bot, of which each answers a request.
pub struct Searches<'a> {
    bot: &'a Bot,
    guided: Guided<'a>,
    requests: FxHashMap<usize, Request>,
    /// The moves that have not been handed out, by id.
    moves: Vec<(usize, u8)>,
}

impl<'a> Searches<'a> {
    /// `None` unless the bot is one that searches.
    pub fn of(bot: &'a Bot, engine: &'a Engine) -> Option<Self> {
        let Some(Guest::Searches(settings)) = bot.core.guest() else { return None };
        Some(Self {
            bot,
            guided: Guided::new(engine, settings),
            requests: FxHashMap::default(),
            moves: Vec::new(),
        })
    }

    pub fn begin(&mut self, id: usize, request: &Request, view: &dyn AnyView) -> PyResult<()> {
        if let Some(forced) = request.pending.legal.only() {
            self.moves.push((id, forced));
            return Ok(());
        }
        self.requests.insert(id, *request);
        self.plant(id, request, view)
    }

    fn plant(&mut self, id: usize, request: &Request, view: &dyn AnyView) -> PyResult<()> {
        let weighted = self.bot.model.as_ref().map(|model| Python::attach(|py| model.get().weigh(py, view)));
        self.guided.add(id, weighted.transpose()?.as_deref().unwrap_or(view), request.rng())
    }

    /// Gives the moves that are ready, after one more batch if there are none.
    pub fn step(&mut self, py: Python<'_>, blame: &Blame) -> PyResult<Vec<(usize, u8)>> {
        if self.moves.is_empty()
            && let Some((questions, rows)) = self.guided.gather(py)?
        {
            for (id, error) in self.evaluate(self.bot.guests_function(py), &questions, rows)? {
                self.moves.push((id, blame.for_move(error, &self.requests[&id])?));
            }
        }
        self.moves.extend(self.guided.forest.finished.drain(..).map(|(id, verdict)| (id, verdict.action)));
        for (id, _) in &self.moves {
            self.requests.remove(id);
        }
        Ok(std::mem::take(&mut self.moves))
    }

    /// Gives all the moves, in the order of their ids.
    pub fn finish(mut self, py: Python<'_>, blame: &Blame) -> PyResult<Vec<u8>> {
        let mut moves = self.step(py, blame)?;
        while !self.requests.is_empty() {
            moves.extend(self.step(py, blame)?);
        }
        moves.sort_unstable();
        Ok(moves.into_iter().map(|(_, action)| action).collect())
    }

    /// Each legal move's id, weight and value: the move that the bot makes, and then the others by weight.
    pub fn analyze(
        mut self,
        py: Python<'_>,
        request: &Request,
        view: &dyn AnyView,
    ) -> PyResult<Vec<(u8, f64, Option<f64>)>> {
        self.plant(0, request, view)?;
        let (_, Verdict { action, mut moves }) = self.guided.run(self.bot.guests_function(py))?.remove(0);
        moves.sort_by(|a, b| {
            (b.action == action).cmp(&(a.action == action)).then(b.weight.total_cmp(&a.weight))
        });
        let value = |visits, value: f32| (visits > 0).then_some(value.into());
        Ok(moves
            .iter()
            .map(|each| (each.action, each.weight.into(), value(each.visits, each.value)))
            .collect())
    }

    /// Has a batch evaluated, and gives the searches that have failed by it, each with its cause.
    fn evaluate<'py>(
        &mut self,
        evaluate: &Bound<'py, PyAny>,
        questions: &Questions<'py>,
        rows: usize,
    ) -> PyResult<Vec<(usize, PyErr)>> {
        let is_fault = |error: &PyErr| error.is_instance_of::<PyException>(evaluate.py());
        let error = match questions.put(evaluate, &mut []) {
            Ok(answers) => return self.guided.hear(0, &answers),
            Err(error) => error,
        };
        // Asking row by row finds the games to blame, and spares the others whatever the size of the batch.
        let (mut failed, mut passing) =
            (Vec::new(), (rows == 1 || !is_fault(&error)).then(|| error.clone_ref(evaluate.py())));
        for row in 0..rows {
            let answers = match &passing {
                Some(error) => Err(error.clone_ref(evaluate.py())),
                None => questions.only(row)?.put(evaluate, &mut []),
            };
            match answers {
                Ok(answers) => failed.extend(self.guided.hear(row, &answers)?),
                Err(own) => {
                    passing = (!is_fault(&own)).then(|| own.clone_ref(evaluate.py()));
                    failed.extend(self.guided.forest.abandon(row).map(|id| (id, own)));
                }
            }
        }
        if failed.is_empty() {
            failed.extend(self.guided.forest.abandon(0).map(|id| (id, error)));
        }
        Ok(failed)
    }
}

/// Searches views of one game, of which there must be at least one. `evaluate` is as for `Bot.searching`.
#[pyfunction]
pub fn search<'py>(
    views: Vec<Py<View>>,
    evaluate: &Bound<'py, PyAny>,
    simulations: u32,
    size: usize,
    seed: u64,
) -> PyResult<Found<'py>> {
    let (py, engine) = (evaluate.py(), views[0].get().game.engine());
    let settings = Settings { simulations: simulations.max(1), size: size.max(1), explores: true };
    let (mut guided, width) = (Guided::new(engine, settings), engine.widths().1);
    for (row, view) in views.iter().enumerate() {
        guided.add(row, &*view.get().view, game_seed(seed, row as u64))?;
    }
    let cells = views.len() * width;
    let (mut weights, mut values, mut visits) = (vec![0.0; cells], vec![0.0; cells], vec![0; cells]);
    let mut actions = vec![0; views.len()];
    for (row, verdict) in guided.run(evaluate)? {
        actions[row] = verdict.action.into();
        for found in verdict.moves {
            let cell = row * width + usize::from(found.action);
            (weights[cell], values[cell], visits[cell]) = (found.weight, found.value, found.visits as i32);
        }
    }
    let floats = |numbers| PyArray1::from_vec(py, numbers);
    Ok((floats(weights), floats(values), PyArray1::from_vec(py, visits), PyArray1::from_vec(py, actions)))
}
