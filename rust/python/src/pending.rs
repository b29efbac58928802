//! What states and views both tell about the pending step.

use std::sync::OnceLock;

use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use witchcore::step::PendingStep;
use witchcore::util::bits::members;
use witchcore::util::error::NotLegal;

use crate::arguments::{as_int, plain_int, shown};
use crate::engine::Engine;
use crate::errors::not_legal;
use crate::imports::DECISION;

/// A move as a user gave it. Reading it may run Python code, so it happens before any lock is taken.
pub enum Move {
    Id(Option<u8>),
    /// What the name stands for as an action and as a chance outcome.
    Name([Option<u8>; 2]),
}

impl Move {
    #[inline]
    pub fn id(&self, pending: &PendingStep) -> Option<u8> {
        match *self {
            Self::Id(id) => id,
            Self::Name(ids) => ids[usize::from(pending.actor == witchcore::game::CHANCE)],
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
        let refusal =
            || PyTypeError::new_err(format!("an action must be an id or a name, not {}", shown(action)));
        Ok(Move::Id(as_int(action)?.ok_or_else(refusal)?.extract().ok()))
    }

    /// The id of a move, or its refusal. Only a value of the wrong type is an exception.
    #[inline]
    pub fn judge(
        &self,
        pending: &PendingStep,
        action: &Bound<'_, PyAny>,
    ) -> PyResult<Result<u8, Box<NotLegal>>> {
        Ok(pending.admit(self.read_move(action)?.id(pending), self.core.game_info(), || shown(action)))
    }

    /// The id of a move, if it is legal at `pending`.
    pub fn admit(&self, pending: &PendingStep, action: &Bound<'_, PyAny>) -> PyResult<u8> {
        self.judge(pending, action)?.map_err(not_legal)
    }

    pub fn name<'py>(&self, py: Python<'py>, actor: i8, id: u8) -> &Bound<'py, PyString> {
        self.names[usize::from(actor == witchcore::game::CHANCE)][usize::from(id)].bind(py)
    }

    #[inline]
    pub fn legal_actions<'py>(&self, py: Python<'py>, pending: &PendingStep) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, pending.legal.iter().map(|id| self.numbers[usize::from(id)].bind_borrowed(py)))
    }

    pub fn legal_names<'py>(&self, py: Python<'py>, pending: &PendingStep) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, pending.legal.iter().map(|id| self.name(py, pending.actor, id)))
    }

    pub fn legal_mask<'py>(&self, py: Python<'py>, pending: &PendingStep) -> Bound<'py, PyArray1<bool>> {
        let mut mask = vec![false; self.core.game_info().actions.len()];
        if pending.seat().is_some() {
            pending.legal.iter().for_each(|id| mask[usize::from(id)] = true);
        }
        PyArray1::from_slice(py, &mask)
    }

    pub fn ending(&self, pending: &PendingStep) -> Option<&str> {
        pending.reason.map(|reason| &*self.core.game_info().endings[usize::from(reason)])
    }

    pub fn decision(&self, py: Python<'_>, pending: &PendingStep) -> PyResult<Py<PyAny>> {
        let kind = usize::from(pending.kind);
        let kept = self.decisions[kind].get(usize::from(pending.remaining));
        if let Some(decision) = kept.and_then(OnceLock::get) {
            return Ok(decision.clone_ref(py));
        }
        let decision =
            DECISION.call(py, (&self.core.game_info().step_kinds[kind], pending.remaining))?.unbind();
        kept.map(|kept| kept.set(decision.clone_ref(py)));
        Ok(decision)
    }

    pub fn returns<'py>(&self, py: Python<'py>, returns: &[f64]) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &returns[..self.players()])
    }
}

pub fn winners<'py>(py: Python<'py>, pending: &PendingStep) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, members(pending.ending.winners.into()).collect::<Vec<_>>())
}
