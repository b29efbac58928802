//! All that the extension takes from Python. Each is imported at its first use, so none loads a layer early.

use std::sync::OnceLock;

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

// The classes that users see.
pub static ILLEGAL_ACTION_ERROR: Import = hook("IllegalActionError");
pub static OPTION_ERROR: Import = hook("OptionError");
pub static RECORD_ERROR: Import = hook("RecordError");
pub static RULES_ERROR: Import = hook("RulesError");
pub static DECISION: Import = hook("Decision");
pub static FROZEN_MAP: Import = hook("FrozenMap");
pub static PLAYOUTS: Import = hook("Playouts");
pub static RECORD: Import = hook("Record");

// The conveniences of higher layers.
pub static SVG: Import = hook("svg");
pub static DRAWN: Import = hook("drawn");
/// Seats the bots of a run, and plays it.
pub static PLAY_OUT: Import = hook("play_out");
/// Gives a view whose samples a user's `model=` has weighted.
pub static WEIGHTED: Import = hook("weighted");

// The machine's limits, for large runs.
pub static CORES: Import = hook("cores");
pub static REQUIRE_MEMORY: Import = hook("require_memory");

// The wording of refusals, which is `reprlib`'s and `difflib`'s.
pub static SHOWN: Import = hook("shown");
pub static NEAREST: Import = hook("nearest");

// Pickles name these two, which must be the module's own objects.
pub static RESTORE_STATE: Import = Import::new("witchcore._core", "restore_state");
pub static RESTORE_VIEW: Import = Import::new("witchcore._core", "restore_view");

// These get round a frozen dataclass's own.
pub static NEW_OBJECT: Import = Import::new("builtins", "object.__new__");
pub static SET_ATTRIBUTE: Import = Import::new("builtins", "object.__setattr__");

pub static INDEX: Import = Import::new("operator", "index");
pub static DUMPS: Import = Import::new("json", "dumps");
pub static MODULES: Import = Import::new("sys", "modules");
pub static COLLECTION: Import = Import::new("collections.abc", "Collection");
pub static SET: Import = Import::new("collections.abc", "Set");
// Safe Rust could only make an array by filling it first, and would panic where memory runs out.
pub static EMPTY: Import = Import::new("numpy", "empty");
pub static ZEROS: Import = Import::new("numpy", "zeros");

const fn hook(name: &'static str) -> Import {
    Import::new("witchcore._base.hooks", name)
}

pub struct Import {
    module: &'static str,
    name: &'static str,
    found: OnceLock<Py<PyAny>>,
}

impl Import {
    const fn new(module: &'static str, name: &'static str) -> Self {
        Self { module, name, found: OnceLock::new() }
    }

    #[inline]
    pub fn get<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        Ok(self.found.get().map_or_else(|| self.load(py), Ok)?.bind(py))
    }

    #[inline]
    pub fn call<'py>(&self, py: Python<'py>, arguments: impl PyCallArgs<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.get(py)?.call1(arguments)
    }

    /// Imports before it locks the cell, because a module may call the extension while it loads.
    #[cold]
    fn load(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        let module = py.import(self.module)?.into_any();
        let found = self.name.split('.').try_fold(module, |owner, name| owner.getattr(name))?;
        Ok(self.found.get_or_init(|| found.unbind()))
    }
}
