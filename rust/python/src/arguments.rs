//! Arguments from users. The package checks its integers and seeds with these functions too.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use witchcore::step::ChanceMode;

use crate::errors::option_error;
use crate::imports::{INDEX, SHOWN};

pub type Argument<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// How many games the run of a seed has.
const GAME_NUMBERS: i128 = 1 << 64;

/// A short repr that is safe for any value.
pub fn shown(value: &Bound<'_, PyAny>) -> String {
    SHOWN.call(value.py(), (value,)).map_or_else(|_| "this".into(), |text| text.to_string())
}

/// The value of a plain `int` that fits, which is the usual case and the quickest. A bool is not plain.
#[inline]
pub fn plain_int(value: &Bound<'_, PyAny>) -> Option<u64> {
    value.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// `value` as a plain `int`, or `None` if it is no integer. A bool is none, whether Python's or numpy's.
#[pyfunction]
pub fn as_int<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    if value.is_exact_instance_of::<PyInt>() {
        return Ok(Some(value.clone()));
    }
    if value.extract::<bool>().is_ok() {
        return Ok(None);
    }
    match INDEX.call(value.py(), (value,)) {
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => Ok(None),
        number => number.map(Some),
    }
}

/// The argument `name` as a plain `int` from `low` to `high`, both included. A `high` of `None` sets no limit.
#[pyfunction]
pub fn integer<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
    low: i128,
    high: Option<i128>,
) -> PyResult<Bound<'py, PyAny>> {
    let number = as_int(value)?
        .ok_or_else(|| PyTypeError::new_err(format!("{name} must be an integer, not {}", shown(value))))?;
    let size = saturated(&number)?;
    match high {
        None if size < low => {
            Err(option_error(format!("{name} must be at least {low}, not {}", shown(&number))))
        }
        Some(high) if !(low..=high).contains(&size) => {
            Err(option_error(format!("{name} must be from {low} to {high}, not {}", shown(&number))))
        }
        _ => Ok(number),
    }
}

/// [`integer`], for Rust.
#[inline]
pub fn number(name: &str, value: &Bound<'_, PyAny>, low: i128, high: Option<i128>) -> PyResult<i128> {
    match plain_int(value).map(i128::from) {
        Some(number) if low <= number && high.is_none_or(|high| number <= high) => Ok(number),
        _ => saturated(&integer(name, value, low, high)?),
    }
}

/// An `int`'s value, or the nearest one that fits.
fn saturated(number: &Bound<'_, PyAny>) -> PyResult<i128> {
    (plain_int(number).map(i128::from).or_else(|| number.extract().ok()))
        .map_or_else(|| Ok(if number.lt(0)? { i128::MIN } else { i128::MAX }), Ok)
}

/// The first number and the count of `n` games from `start` on.
#[pyfunction]
pub fn game_numbers(start: Argument, n: &Bound<'_, PyAny>) -> PyResult<(i128, i128)> {
    let first = start.map_or(Ok(0), |start| number("start", start, 0, Some(GAME_NUMBERS)))?;
    let games = number("n", n, 0, None)?;
    if games > GAME_NUMBERS - first {
        let stop = integer("n", n, 0, None)?.add(first)?;
        return Err(option_error(format!("start + n must be at most 2**64, not {}", shown(&stop))));
    }
    Ok((first, games))
}

/// Seeds from the system that have not been used. Asking it for each alone takes longer than a short game.
fn spare_seeds() -> MutexGuard<'static, Vec<u64>> {
    static SEEDS: Mutex<Vec<u64>> = Mutex::new(Vec::new());
    SEEDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It fits a float, which is all that many readers of JSON have for a number.
fn system_seed() -> PyResult<u64> {
    let mut seeds = spare_seeds();
    if seeds.is_empty() {
        let mut bytes = [[0; 8]; 64];
        getrandom::fill(bytes.as_flattened_mut())
            .map_err(|error| std::io::Error::other(error.to_string()))?;
        seeds.extend(bytes.map(|bytes| u64::from_le_bytes(bytes) >> (u64::BITS - f64::MANTISSA_DIGITS)));
    }
    Ok(seeds.pop().expect("there are spare seeds"))
}

/// Drops the spare seeds, which a forked process would otherwise share with its parent.
#[pyfunction]
pub fn forget_seeds() {
    spare_seeds().clear();
}

/// A seed as a plain `int`, from the system if `value` is `None`.
#[pyfunction]
pub fn seed(value: Argument) -> PyResult<u64> {
    value.map_or_else(system_seed, |value| Ok(number("seed", value, 0, Some(u64::MAX.into()))? as u64))
}

/// An argument whose default is not `None`, so that an explicit `None` is refused like any other wrong value.
pub fn given<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    Ok(Some(value.clone()))
}

pub fn seat(value: &Bound<'_, PyAny>, players: usize) -> PyResult<u8> {
    Ok(number("seat", value, 0, Some(players as i128 - 1))? as u8)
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
