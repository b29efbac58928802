//! A value that one call at a time takes out and puts back, so that no lock is held while Python code can run.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often a thread that waits for the value looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct Checkout<T> {
    /// The value, or the thread that has it.
    place: Mutex<Result<T, ThreadId>>,
    returned: Condvar,
}

/// Puts the value back, even after a panic.
struct Loan<'a, T>(&'a Checkout<T>, Option<T>);

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        if let Some(value) = self.1.take() {
            *self.0.lock() = Ok(value);
            self.0.returned.notify_one();
        }
    }
}

impl<T> Checkout<T> {
    pub fn new(value: T) -> Self {
        Self { place: Mutex::new(Ok(value)), returned: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, Result<T, ThreadId>> {
        self.place.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Send> Checkout<T> {
    /// Waits for another thread to finish with the value. A signal handler that interrupts this thread's own
    /// use of it could wait for ever, and so gets an error.
    pub fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> PyResult<R>) -> PyResult<R> {
        let this_thread = thread::current().id();
        loop {
            let mut place = self.lock();
            match *place {
                Ok(_) => {
                    let mut loan = Loan(self, std::mem::replace(&mut *place, Err(this_thread)).ok());
                    drop(place);
                    return work(loan.1.as_mut().expect("it was in its place"));
                }
                Err(holder) if holder == this_thread => {
                    return Err(PyRuntimeError::new_err(
                        "this VecEnv is in the middle of another call on the same thread",
                    ));
                }
                Err(_) => drop(place),
            }
            py.detach(|| {
                drop(self.returned.wait_timeout_while(self.lock(), PATIENCE, |place| place.is_err()))
            });
            py.check_signals()?;
        }
    }
}
