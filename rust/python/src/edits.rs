//! The arguments of `State.edit`, as the JSON that the engine reads.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping, PyString, PyTuple};
use serde_json::{Map, Value};

use crate::arguments::{as_int, shown};
use crate::errors::option_error;
use crate::imports::{COLLECTION, SET};

// Far beyond any table, and small enough that a list that holds itself is refused at once.
const MAX_DEPTH: usize = 8;
const MAX_VALUES: usize = 10_000;

/// Table fields as one JSON object. They may be made of any mappings, sequences, sets and arrays.
pub fn as_json(fields: Option<&Bound<'_, PyDict>>) -> PyResult<String> {
    let (mut object, mut values) = (Map::new(), 0);
    for (name, value) in fields.into_iter().flatten() {
        let value = Field { name: &name, values: &mut values }.read(&value, 0)?;
        object.insert(as_utf8(&name)?, value);
    }
    Ok(Value::Object(object).to_string())
}

struct Field<'a, 'py> {
    name: &'a Bound<'py, PyAny>,
    /// How many have been read, in all fields together.
    values: &'a mut usize,
}

impl Field<'_, '_> {
    fn read(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
        *self.values += 1;
        if *self.values > MAX_VALUES || depth > MAX_DEPTH {
            return Err(option_error(format!("{} is too large for a table", shown(self.name))));
        }
        if value.is_none() {
            Ok(Value::Null)
        } else if value.is_instance_of::<PyString>() {
            as_utf8(value).map(Value::String)
        } else if let Ok(flag) = value.extract::<bool>() {
            Ok(flag.into())
        } else if let Some(number) = as_int(value)? {
            let too_large = |_| option_error(self.holds(&number, "which is too large for a table"));
            number.extract::<i64>().map(Value::from).map_err(too_large)
        } else if value.is_instance_of::<PyTuple>() && value.hasattr("_asdict")? {
            self.mapping(value.call_method0("_asdict")?.cast()?, depth)
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            self.mapping(mapping, depth)
        } else if is_collection(value)? {
            let mut items: Vec<_> =
                value.try_iter()?.map(|item| self.read(&item?, depth + 1)).collect::<PyResult<_>>()?;
            if value.is_instance(SET.get(value.py())?)? {
                items.sort_by_cached_key(as_text);
            }
            Ok(items.into())
        } else {
            Err(PyTypeError::new_err(self.holds(value, "but a table has only integers, names and flags")))
        }
    }

    fn mapping(&mut self, mapping: &Bound<'_, PyMapping>, depth: usize) -> PyResult<Value> {
        // Key by key, because a list of all items could be too large to make.
        let entries = mapping.try_iter()?.map(|key| {
            let key = key?;
            Ok((as_text(&self.read(&key, depth + 1)?), self.read(&mapping.get_item(key)?, depth + 1)?))
        });
        entries.collect::<PyResult<_>>().map(Value::Object)
    }

    fn holds(&self, value: &Bound<'_, PyAny>, objection: &str) -> String {
        format!("{} holds {}, {objection}", shown(self.name), shown(value))
    }
}

fn is_collection(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    // An array with no dimensions claims to be one.
    let is_scalar = value.getattr_opt("ndim")?.map_or(Ok(false), |dimensions| dimensions.eq(0))?;
    Ok(value.is_instance(COLLECTION.get(value.py())?)? && !value.is_instance_of::<PyBytes>() && !is_scalar)
}

/// A lone surrogate is part of no name, and becomes a question mark.
fn as_utf8(text: &Bound<'_, PyAny>) -> PyResult<String> {
    text.extract()
        .or_else(|_| text.call_method1("encode", ("utf-8", "replace"))?.call_method0("decode")?.extract())
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
