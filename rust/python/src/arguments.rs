//! Arguments from users. The usual case is read here, and the package's own checks word every refusal.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use witchcore::step::ChanceMode;

use crate::bridge::bridge;
use crate::errors::option_error;

/// A short repr that is safe for any value.
pub fn shown(value: &Bound<'_, PyAny>) -> String {
    bridge().shown.bind(value.py()).call1((value,)).map_or_else(|_| "this".into(), |text| text.to_string())
}

/// The value of a plain `int` that fits. A bool is not plain.
#[inline]
pub fn plain_int(value: &Bound<'_, PyAny>) -> Option<u64> {
    value.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// Seeds from the system that have not been used. Asking it for each alone takes longer than a short game.
fn spare_seeds() -> MutexGuard<'static, Vec<u64>> {
    static SEEDS: Mutex<Vec<u64>> = Mutex::new(Vec::new());
    SEEDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It fits a float, which is all that many readers of JSON have for a number.
fn system_seed() -> Option<u64> {
    let mut seeds = spare_seeds();
    if seeds.is_empty() {
        let mut bytes = [[0; 8]; 64];
        getrandom::fill(bytes.as_flattened_mut()).ok()?;
        seeds.extend(bytes.map(|bytes| u64::from_le_bytes(bytes) >> (u64::BITS - f64::MANTISSA_DIGITS)));
    }
    seeds.pop()
}

/// Drops the spare seeds, which a forked process would otherwise share with its parent.
#[pyfunction]
pub fn forget_seeds() {
    spare_seeds().clear();
}

/// A seed, from the system if there is none.
pub fn seed(py: Python<'_>, value: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
    let plain = value.map_or_else(system_seed, plain_int);
    plain.map_or_else(|| bridge().seed.bind(py).call1((value,))?.extract(), Ok)
}

/// An argument whose default is not `None`, so that an explicit `None` is refused like any other wrong value.
pub fn given<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    Ok(Some(value.clone()))
}

pub fn seat(value: &Bound<'_, PyAny>, players: usize) -> PyResult<u8> {
    match plain_int(value) {
        Some(seat) if seat < players as u64 => Ok(seat as u8),
        _ => bridge().integer.bind(value.py()).call1(("seat", value, 0, players - 1))?.extract(),
    }
}

/// The `chance` argument.
pub struct Chance(pub ChanceMode);

impl Chance {
    pub const AUTO: Self = Self(ChanceMode::Auto);

    pub fn name(mode: ChanceMode) -> &'static str {
        if mode == ChanceMode::Auto { "auto" } else { "manual" }
    }
}

impl FromPyObject<'_, '_> for Chance {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let refusal = || format!("chance must be 'auto' or 'manual', not {}", shown(&value));
        match value.cast::<PyString>().map_err(|_| PyTypeError::new_err(refusal()))?.to_str() {
            Ok("auto") => Ok(Self(ChanceMode::Auto)),
            Ok("manual") => Ok(Self(ChanceMode::Manual)),
            _ => Err(option_error(refusal())),
        }
    }
}
