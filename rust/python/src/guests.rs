//! Asking users' bots for moves, and laying the blame when one fails.

use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PySlice;
use witchcore::bots::Request;
use witchcore::util::error::Fault;

use crate::bots::Bot;
use crate::engine::Engine;
use crate::errors::{illegal_action_error, not_legal};
use crate::imports::EMPTY;

/// A Python function of an exception, the bot's index, its seat, the game's index and the game's seed.
/// It raises the exception with a note, or returns to forgive it. Without one, every exception passes.
pub struct Blame<'a, 'py>(pub Option<&'a Bound<'py, PyAny>>);

impl Blame<'_, '_> {
    pub fn at(&self, error: PyErr, bot: usize, seat: u8, game: usize, game_seed: u64) -> PyResult<()> {
        match self.0 {
            Some(blame) => blame.call1((error.into_value(blame.py()), bot, seat, game, game_seed)).map(drop),
            None => Err(error),
        }
    }

    /// Gives the move that replaces a failed one, unless the failure is to be raised.
    pub fn for_move(&self, error: PyErr, request: &Request) -> PyResult<u8> {
        self.at(error, request.bot, request.seat(), request.game, request.game_seed)?;
        Ok(request.random_move())
    }

    /// The exception for a compiled bot's fault that has stopped the engine.
    pub fn for_fault(&self, py: Python<'_>, bots: &[Py<Bot>], fault: Fault) -> PyErr {
        let Fault { bot, seat, game, game_seed, .. } = fault;
        let error = bots[bot].get().explain(py, fault);
        self.at(error.clone_ref(py), bot, seat, game, game_seed).err().unwrap_or(error)
    }
}

/// The observations and masks of some requests, in new arrays that a bot may keep.
pub struct Questions<'py>(Bound<'py, PyAny>, Bound<'py, PyAny>);

impl<'py> Questions<'py> {
    pub fn new(
        py: Python<'py>,
        engine: &Engine,
        rows: usize,
        write: impl FnOnce(&mut [u8], &mut [bool]) -> PyResult<()>,
    ) -> PyResult<Self> {
        let (size, actions) = engine.widths();
        let observations = EMPTY.call(py, ((rows, size), u8::get_dtype(py)))?.cast_into::<PyArray2<u8>>()?;
        let masks = EMPTY.call(py, ((rows, actions), bool::get_dtype(py)))?.cast_into::<PyArray2<bool>>()?;
        write(observations.readwrite().as_slice_mut()?, masks.readwrite().as_slice_mut()?)?;
        Ok(Self(observations.into_any(), masks.into_any()))
    }

    /// One of the rows, as a batch.
    pub fn only(&self, row: usize) -> PyResult<Self> {
        let only = PySlice::new(self.0.py(), row as isize, row as isize + 1, 1);
        Ok(Self(self.0.get_item(&only)?, self.1.get_item(&only)?))
    }

    /// Calls `function` with them, and with the rows of `notes` if there are any. Those change only if it returns.
    pub fn put(&self, function: &Bound<'py, PyAny>, notes: &mut [f64]) -> PyResult<Bound<'py, PyAny>> {
        if notes.is_empty() {
            return function.call1((&self.0, &self.1));
        }
        let (flat, rows) = (PyArray1::from_slice(function.py(), notes), self.0.len()?);
        let answer = function.call1((&self.0, &self.1, flat.reshape([rows, notes.len() / rows])?))?;
        notes.iter_mut().zip(flat.try_readonly()?.as_slice()?).for_each(|(note, new)| *note = *new);
        Ok(answer)
    }

    /// Has a batched bot answer them, and gives a legal move for each.
    pub fn ask(
        &self,
        bot: &Bot,
        engine: &Engine,
        requests: &[Request],
        notes: &mut [f64],
        blame: &Blame,
    ) -> PyResult<Vec<u8>> {
        let (py, width) = (self.0.py(), notes.len() / requests.len());
        let answer = bot.guests_function(py);
        let error = match self.put(answer, notes) {
            Ok(answers) => return read(&answers, engine, requests, blame),
            Err(error) if requests.len() > 1 && error.is_instance_of::<PyException>(py) => error,
            Err(error) => {
                return requests.iter().map(|request| blame.for_move(error.clone_ref(py), request)).collect();
            }
        };
        // Asking row by row finds the game to blame, and spares the others whatever the size of the batch.
        let (mut moves, mut found) = (Vec::new(), false);
        for (row, request) in requests.iter().enumerate() {
            match self.only(row)?.put(answer, &mut notes[row * width..][..width]) {
                Ok(answers) => moves.extend(read(&answers, engine, &[*request], blame)?),
                Err(own) => {
                    found = true;
                    moves.push(blame.for_move(own, request)?);
                }
            }
        }
        if !found {
            moves[0] = blame.for_move(error, &requests[0])?;
        }
        Ok(moves)
    }
}

/// Turns an array of ids, or of rows of weights, into legal moves.
fn read(
    answers: &Bound<'_, PyAny>,
    engine: &Engine,
    requests: &[Request],
    blame: &Blame,
) -> PyResult<Vec<u8>> {
    if let Ok(ids) = answers.cast::<PyArray1<i64>>() {
        let ids = ids.try_readonly()?;
        let mut moves: Vec<u8> = ids.as_slice()?.iter().map(|&id| id as u8).collect();
        for ((request, &id), action) in requests.iter().zip(ids.as_slice()?).zip(&mut moves) {
            if id != i64::from(*action) || !request.pending.legal.contains(*action) {
                let refusal =
                    request.pending.refusal(id.try_into().ok(), engine.core.game_info(), id.to_string());
                *action = blame.for_move(not_legal(refusal), request)?;
            }
        }
        return Ok(moves);
    }
    let weights = answers.cast::<PyArray2<f64>>()?.try_readonly()?;
    let draw = |(request, weights): (&Request, &[f64])| {
        request.draw(weights).or_else(|cause| blame.for_move(illegal_action_error(cause), request))
    };
    requests.iter().zip(weights.as_slice()?.chunks(engine.widths().1)).map(draw).collect()
}
