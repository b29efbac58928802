//! Tables as Python values. A table starts empty, and each field is built when it is first read.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use rustc_hash::{FxBuildHasher, FxHashMap};
use witchcore::game::table::{Group, Identity, Scalar, TableWriter};
use witchcore::play::AnyTable;

use crate::engine::GameHandle;
use crate::imports::{FROZEN_MAP, MODULES, NEW_OBJECT, SET_ATTRIBUTE};

/// How many shared values a game keeps. A newcomer displaces the one in its place, so memory is bounded.
const SHARED_PLACES: usize = 2048;

/// The Python values that a game's tables share.
#[derive(Default)]
pub struct TableCache(Mutex<Option<Box<Shared>>>);

struct Shared {
    /// Strings by the address and length of their text.
    names: FxHashMap<(usize, usize), Py<PyString>>,
    values: Vec<Option<(Identity, Py<PyAny>)>>,
    /// The items of the groups that are being written.
    stack: Vec<Py<PyAny>>,
}

impl TableCache {
    /// Takes the values out for `work`, so that no lock is held while Python code can run.
    fn lend<T>(&self, work: impl FnOnce(&mut Shared) -> T) -> T {
        let swap = |new| std::mem::replace(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner), new);
        let mut shared = swap(None).unwrap_or_else(|| {
            let values = std::iter::repeat_with(|| None).take(SHARED_PLACES).collect();
            Box::new(Shared { names: FxHashMap::default(), values, stack: Vec::new() })
        });
        let result = work(&mut shared);
        swap(Some(shared));
        result
    }
}

/// Builds Python values on a stack.
struct Builder<'a, 'py> {
    py: Python<'py>,
    game: &'a GameHandle,
    shared: &'a mut Shared,
    /// Whether to make new dicts and lists, and not frozen values.
    plain: bool,
    error: Option<PyErr>,
}

impl<'py> Builder<'_, 'py> {
    fn name(
        names: &mut FxHashMap<(usize, usize), Py<PyString>>,
        py: Python<'py>,
        name: &'static str,
    ) -> Bound<'py, PyString> {
        let place = names.entry((name.as_ptr().addr(), name.len()));
        place.or_insert_with(|| PyString::intern(py, name).unbind()).bind(py).clone()
    }

    fn push(&mut self, value: PyResult<Py<PyAny>>) {
        self.shared.stack.push(value.unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            self.py.None()
        }));
    }

    /// Makes a group of the items from `first` on.
    fn gather(&mut self, group: Group, first: usize) -> PyResult<Py<PyAny>> {
        let (py, Shared { names, stack, .. }) = (self.py, &mut *self.shared);
        let mut items = stack.drain(first..);
        let map = match (group, self.plain) {
            (Group::Tuple | Group::Set, true) => return PyList::new(py, items)?.into_py_any(py),
            (Group::Tuple, false) => return PyTuple::new(py, items)?.into_py_any(py),
            (Group::Set, false) => return PyFrozenSet::new(py, items)?.into_py_any(py),
            (Group::Record(class, _), false) => {
                // Its named tuple lives in the module of the table's class.
                let module = MODULES.get(py)?.get_item(self.game.engine().table_class.bind(py).module()?)?;
                return module.call_method1(class, PyTuple::new(py, items)?).map(Bound::unbind);
            }
            (Group::Map(_) | Group::Pairs | Group::Record(..), true) => PyDict::new(py),
            // Filled through the C API, which the subclass's refusal to change does not reach.
            (Group::Map(_) | Group::Pairs, false) => FROZEN_MAP.get(py)?.call0()?.cast_into()?,
        };
        if let Group::Map(keys) | Group::Record(_, keys) = group {
            keys.iter()
                .zip(items)
                .try_for_each(|(key, item)| map.set_item(Self::name(names, py, key), item))?;
        } else {
            while let (Some(key), Some(value)) = (items.next(), items.next()) {
                map.set_item(key, value)?;
            }
        }
        map.into_py_any(py)
    }
}

impl TableWriter for Builder<'_, '_> {
    fn scalar(&mut self, value: Scalar) {
        let py = self.py;
        let value = match value {
            Scalar::Absent => Ok(py.None()),
            Scalar::Flag(flag) => flag.into_py_any(py),
            Scalar::Number(number) => number.into_py_any(py),
            Scalar::Name(name) => Self::name(&mut self.shared.names, py, name).into_py_any(py),
            Scalar::Text(text) => text.into_py_any(py),
        };
        self.push(value);
    }

    fn group(&mut self, group: Group, items: &mut dyn FnMut(&mut dyn TableWriter)) {
        let first = self.shared.stack.len();
        items(self);
        let value = self.gather(group, first);
        self.push(value);
    }

    fn shared(&mut self, identity: Identity, value: &mut dyn FnMut(&mut dyn TableWriter)) {
        let place = FxBuildHasher.hash_one(identity) as usize % SHARED_PLACES;
        match &self.shared.values[place] {
            _ if self.plain => value(self),
            Some((known, value)) if *known == identity => self.shared.stack.push(value.clone_ref(self.py)),
            _ => {
                value(self);
                let built = self.shared.stack.last().filter(|_| self.error.is_none());
                self.shared.values[place] = built.map(|built| (identity, built.clone_ref(self.py)));
            }
        }
    }
}

/// The position behind a table, and the fields that have been built from it.
#[pyclass(frozen, module = "witchcore._core")]
pub struct TableSource {
    game: GameHandle,
    table: Box<dyn AnyTable>,
    built: Box<[OnceLock<Py<PyAny>>]>,
}

impl TableSource {
    /// An instance of the game's `Table` class with no field built yet.
    pub fn table(py: Python<'_>, game: &GameHandle, table: Box<dyn AnyTable>) -> PyResult<Py<PyAny>> {
        let built = game.engine().table_fields.iter().map(|_| OnceLock::new()).collect();
        let source = Self { game: game.clone_ref(py), table, built };
        let table = NEW_OBJECT.call(py, (&game.engine().table_class,))?;
        SET_ATTRIBUTE.call(py, (&table, intern!(py, "_source"), source))?;
        Ok(table.unbind())
    }

    /// The table that users see, for a seat or with everything shown.
    pub fn presented(
        py: Python<'_>,
        game: &GameHandle,
        table: Box<dyn AnyTable>,
        viewer: Option<u8>,
    ) -> PyResult<Py<PyAny>> {
        let table = Self::table(py, game, table)?;
        match &game.engine().presenter {
            Some(presenter) => presenter.call1(py, (table, &game.object, viewer)),
            None => Ok(table),
        }
    }

    fn build(&self, py: Python<'_>, name: &str, plain: bool) -> PyResult<Py<PyAny>> {
        self.game.engine().table_cache.lend(|shared| {
            let mut builder = Builder { py, game: &self.game, shared, plain, error: None };
            let value = self.table.field(name, &mut builder).and_then(|()| builder.shared.stack.pop());
            builder.error.map_or_else(|| value.ok_or_else(|| no_field(name)), Err)
        })
    }
}

#[pymethods]
impl TableSource {
    /// All fields as new dicts, lists and scalars.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        for name in &self.game.engine().table_fields {
            fields.set_item(name, self.build(py, name, true)?)?;
        }
        Ok(fields)
    }
}

pub fn no_field(name: &str) -> PyErr {
    PyAttributeError::new_err(format!("this table has no field {name:?}"))
}

/// Stands in a `Table` class for a field, and builds it for an instance that has no value of its own.
#[pyclass(frozen, module = "witchcore._core")]
pub struct TableField {
    name: String,
    index: usize,
}

#[pymethods]
impl TableField {
    #[new]
    fn new(name: String, index: usize) -> Self {
        Self { name, index }
    }

    fn __get__(&self, table: &Bound<'_, PyAny>, _class: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        let py = table.py();
        // On the class itself this raises too, which tells `dataclass` that the field has no default.
        let source = table.getattr(intern!(py, "_source")).map_err(|_| no_field(&self.name))?;
        let source = source.cast::<TableSource>()?.get();
        let built = source.built.get(self.index).ok_or_else(|| no_field(&self.name))?;
        if let Some(value) = built.get() {
            return Ok(value.clone_ref(py));
        }
        let value = source.build(py, &self.name, false)?;
        Ok(built.get_or_init(|| value).clone_ref(py))
    }
}
