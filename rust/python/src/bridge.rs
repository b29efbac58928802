//! Every call that the extension makes into the package. `witchcore._bridge` hands them over once, on import.

use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::PyType;

/// The attributes of `witchcore._bridge`, which says what each does.
#[derive(FromPyObject)]
pub struct Bridge {
    pub shown: Py<PyAny>,
    pub nearest: Py<PyAny>,
    pub fields_as_json: Py<PyAny>,
    pub as_int: Py<PyAny>,
    pub integer: Py<PyAny>,
    pub seed: Py<PyAny>,
    pub drawn: Py<PyAny>,
    pub svg: Py<PyAny>,
    pub as_dict: Py<PyAny>,
    pub play_out: Py<PyAny>,
    pub empty_questions: Py<PyAny>,
    pub record_class: Py<PyAny>,
    pub restore_state: Py<PyAny>,
    pub restore_view: Py<PyAny>,
    /// `object.__new__` and `object.__setattr__`, which get round a frozen dataclass's own.
    pub new_object: Py<PyAny>,
    pub set_attribute: Py<PyAny>,
    #[pyo3(attribute("Playouts"))]
    pub playouts: Py<PyType>,
    #[pyo3(attribute("Record"))]
    pub record: Py<PyType>,
    #[pyo3(attribute("Decision"))]
    pub decision: Py<PyType>,
    #[pyo3(attribute("FrozenMap"))]
    pub frozen_map: Py<PyType>,
    #[pyo3(attribute("IllegalActionError"))]
    pub illegal_action_error: Py<PyType>,
    #[pyo3(attribute("OptionError"))]
    pub option_error: Py<PyType>,
    #[pyo3(attribute("RecordError"))]
    pub record_error: Py<PyType>,
    #[pyo3(attribute("RulesError"))]
    pub rules_error: Py<PyType>,
}

static BRIDGE: OnceLock<Bridge> = OnceLock::new();

#[inline]
pub fn bridge() -> &'static Bridge {
    BRIDGE.get().expect("importing witchcore connects the bridge")
}

/// Takes the package's side of the bridge. The first one stays.
#[pyfunction]
pub fn connect(module: Bridge) {
    let _ = BRIDGE.set(module);
}
