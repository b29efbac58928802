//! A table's fields as read-only Python values.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple, PyType};
use serde_json::Value;

/// Builds the `Table` of `game` from its fields.
pub fn table<'py>(game: &Bound<'py, PyAny>, fields: &Value) -> PyResult<Bound<'py, PyAny>> {
    game.call_method1(pyo3::intern!(game.py(), "_table"), (frozen(game.py(), fields)?,))
}

fn frozen<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    static FROZEN_MAP: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => number.as_u64().into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            PyTuple::new(py, items.iter().map(|item| frozen(py, item)).collect::<PyResult<Vec<_>>>()?)?
                .into_bound_py_any(py)
        }
        Value::Object(fields) => {
            // Filled through the C API, which the subclass's refusal to change does not reach.
            let map =
                FROZEN_MAP.import(py, "witchcore._frozen", "FrozenMap")?.call0()?.cast_into::<PyDict>()?;
            fields.iter().try_for_each(|(name, field)| map.set_item(name, frozen(py, field)?))?;
            Ok(map.into_any())
        }
    }
}
