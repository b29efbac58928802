//! The core's errors as Python exceptions, and Ctrl-C during long calls.

use std::cell::Cell;
use std::time::{Duration, Instant};

use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyAssertionError, PyKeyboardInterrupt, PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use witchcore::Error;
use witchcore::game::Refusal;
use witchcore::util::error::NotLegal;
use witchcore::util::threads::Stop;

use crate::imports::{ILLEGAL_ACTION_ERROR, Import, NEAREST, OPTION_ERROR, RECORD_ERROR, RULES_ERROR};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

fn raise(class: &Import, arguments: impl for<'py> PyCallArgs<'py>) -> PyErr {
    Python::attach(|py| class.call(py, arguments).map_or_else(|error| error, PyErr::from_value))
}

pub fn illegal_action_error(message: impl Into<String>) -> PyErr {
    raise(&ILLEGAL_ACTION_ERROR, (message.into(),))
}

/// An `IllegalActionError` with its attribute `legal`.
pub fn not_legal(refusal: Box<NotLegal>) -> PyErr {
    let error = illegal_action_error(refusal.to_string());
    Python::attach(|py| error.value(py).setattr("legal", refusal.legal)).err().unwrap_or(error)
}

pub fn option_error(message: impl Into<String>) -> PyErr {
    raise(&OPTION_ERROR, (message.into(),))
}

pub fn record_error(message: impl Into<String>) -> PyErr {
    raise(&RECORD_ERROR, (message.into(),))
}

pub fn to_python(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::IllegalAction(_) => illegal_action_error(message),
        Error::NotLegal(refusal) => not_legal(refusal),
        Error::Fault(fault) => not_legal(fault.refusal),
        Error::Option(_) => option_error(message),
        Error::Damaged(_) | Error::Diverged(_) => record_error(message),
        Error::Rules { steps, .. } => raise(&RULES_ERROR, (message, steps)),
        Error::Invariant(_) => PyAssertionError::new_err(message),
        Error::OutOfMemory(_) => PyMemoryError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

pub fn refused_edit(py: Python<'_>, refusal: Refusal) -> PyErr {
    match refusal {
        Refusal::WrongType(message) => PyTypeError::new_err(message),
        Refusal::Impossible(message) => option_error(message),
        Refusal::UnknownName(message, name, names) => match NEAREST.call(py, (name, names)) {
            Ok(suggestion) => option_error(format!("{message}{suggestion}")),
            Err(error) => error,
        },
    }
}

/// Runs `work` without the GIL, and stops it with whatever a signal handler raises.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Stop) -> witchcore::Result<T> + Send,
) -> PyResult<T> {
    detached(py, work)?.map_err(to_python)
}

/// [`interruptible`], for work that is seldom long enough to be worth releasing the GIL.
pub fn attached<T>(py: Python<'_>, work: impl FnOnce(Stop) -> witchcore::Result<T>) -> PyResult<T> {
    let raised = Cell::new(None);
    let result = work(&|| py.check_signals().map_err(|error| raised.set(Some(error))).is_err());
    raised.take().map_or_else(|| result.map_err(to_python), Err)
}

/// [`interruptible`], for a caller that words the core's errors itself.
pub fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Stop) -> witchcore::Result<T> + Send,
) -> PyResult<witchcore::Result<T>> {
    let (result, raised) = py.detach(|| {
        let (last_look, raised) = (Cell::new(Instant::now()), Cell::new(None));
        let result = work(&|| {
            if last_look.get().elapsed() < SIGNAL_INTERVAL {
                return false;
            }
            // An interpreter that is shutting down cannot be attached to, and has no signals to give.
            let signal = Python::try_attach(|py| py.check_signals()).and_then(Result::err);
            last_look.set(Instant::now());
            signal.map(|error| raised.set(Some(error))).is_some()
        });
        (result, raised.take())
    });
    raised.map_or(Ok(result), Err)
}
