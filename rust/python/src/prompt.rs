//! What states and views both tell about the pending step.

use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use witchcore::Prompt;
use witchcore::util::bits::members;

use crate::arguments::{check, plain_int, shown};
use crate::engine::Engine;
use crate::errors::to_python;

/// A move as a user gave it. Reading it may run Python code, so it happens before any lock is taken.
pub enum Move {
    Id(Option<u8>),
    /// What the name stands for as an action and as a chance outcome.
    Name([Option<u8>; 2]),
}

impl Move {
    #[inline]
    pub fn id(&self, prompt: &Prompt) -> Option<u8> {
        match *self {
            Self::Id(id) => id,
            Self::Name(ids) => ids[usize::from(prompt.actor == witchcore::CHANCE)],
        }
    }
}

impl Engine {
    #[inline]
    pub fn read_move(&self, action: &Bound<'_, PyAny>) -> PyResult<Move> {
        if let Some(id) = plain_int(action) {
            return Ok(Move::Id(id.try_into().ok()));
        }
        if let Ok(name) = action.cast::<PyString>() {
            return Ok(Move::Name(
                name.to_str().ok().and_then(|name| self.ids.get(name).copied()).unwrap_or_default(),
            ));
        }
        match check(action.py(), "as_int", (action,))? {
            id if id.is_none() => {
                Err(PyTypeError::new_err(format!("an action must be an id or a name, not {}", shown(action))))
            }
            id => Ok(Move::Id(id.extract().ok())),
        }
    }

    /// The id of a move, if it is legal at `prompt`.
    pub fn admit(&self, prompt: &Prompt, action: &Bound<'_, PyAny>) -> PyResult<u8> {
        prompt
            .admit(self.read_move(action)?.id(prompt), self.core.facts(), || shown(action))
            .map_err(to_python)
    }

    pub fn name<'py>(&self, py: Python<'py>, actor: i8, id: u8) -> &Bound<'py, PyString> {
        self.names[usize::from(actor == witchcore::CHANCE)][usize::from(id)].bind(py)
    }

    #[inline]
    pub fn legal_actions<'py>(&self, py: Python<'py>, prompt: &Prompt) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, prompt.legal.iter().map(|id| self.numbers[usize::from(id)].bind_borrowed(py)))
    }

    pub fn legal_names<'py>(&self, py: Python<'py>, prompt: &Prompt) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, prompt.legal.iter().map(|id| self.name(py, prompt.actor, id)))
    }

    pub fn legal_mask<'py>(&self, py: Python<'py>, prompt: &Prompt) -> Bound<'py, PyArray1<bool>> {
        let mut mask = vec![false; self.core.facts().actions.len()];
        if prompt.seat().is_some() {
            prompt.legal.iter().for_each(|id| mask[usize::from(id)] = true);
        }
        PyArray1::from_slice(py, &mask)
    }

    pub fn returns<'py>(&self, py: Python<'py>, prompt: &Prompt) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &prompt.ending.returns(self.players() as u8)[..self.players()])
    }
}

pub fn winners<'py>(py: Python<'py>, prompt: &Prompt) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, members(prompt.ending.winners.into()).collect::<Vec<_>>())
}
