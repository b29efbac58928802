//! The core's errors as Python exceptions, and Ctrl-C during long calls.

use std::cell::Cell;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError};
use pyo3::import_exception;
use pyo3::prelude::*;
use witchcore::Error;
use witchcore::run::Stop;

import_exception!(witchcore.errors, IllegalActionError);
import_exception!(witchcore.errors, OptionError);
import_exception!(witchcore.errors, RecordError);

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub fn to_python(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::IllegalAction(_) => IllegalActionError::new_err(message),
        Error::Option(_) => OptionError::new_err(message),
        Error::Damaged(_) => RecordError::new_err(message),
        Error::OutOfMemory(_) => PyMemoryError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// Runs `work` without the GIL, and stops it with whatever a signal handler raises.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Stop) -> witchcore::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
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
        raised.take().map_or_else(|| result.map_err(to_python), Err)
    })
}
