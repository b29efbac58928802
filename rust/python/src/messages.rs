//! The messages of `docs/protocol.md` that grow with a game. Spelling them in Python would take as long as the
//! round trip to the program.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use serde_json::to_writer;
use witchcore::step::EventReader;

use crate::imports::DUMPS;
use crate::tables::no_field;
use crate::view::View;

/// Writes the lines for one seat in one game, each with the events since the one before.
#[pyclass(frozen, module = "witchcore._core")]
pub struct Messages(Mutex<EventReader>);

impl Messages {
    fn with_events(&self, mut line: Vec<u8>, view: &View) -> std::io::Result<Vec<u8>> {
        line.extend(br#","events":"#);
        to_writer(&mut line, &view.view.events(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))?;
        line.extend(b"}\n");
        Ok(line)
    }
}

#[pymethods]
impl Messages {
    #[new]
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// The `move` line, for a view whose seat is to move.
    fn move_line(&self, py: Python<'_>, view: &View) -> PyResult<Vec<u8>> {
        let (engine, pending, mut line) = (view.game.engine(), view.view.pending(), Vec::with_capacity(4096));
        let table: String = if engine.presenter.is_some() {
            DUMPS.call(py, (view.table(py)?.call_method0(py, "to_dict")?,))?.extract()?
        } else {
            view.view.table().json(&engine.table_fields).ok_or_else(|| no_field("that its class declares"))?
        };
        let legal: Vec<_> =
            pending.legal.iter().map(|id| &engine.core.game_info().actions[usize::from(id)]).collect();
        line.extend(br#"{"type":"move","legal":"#);
        to_writer(&mut line, &legal).map_err(std::io::Error::from)?;
        line.extend(br#","decision":{"kind":"#);
        let kind = &engine.core.game_info().step_kinds[usize::from(pending.kind)];
        to_writer(&mut line, kind).map_err(std::io::Error::from)?;
        write!(line, r#","remaining":{}}},"table":{table}"#, pending.remaining)?;
        Ok(self.with_events(line, view)?)
    }

    /// The `end` line.
    fn end_line(&self, view: &View) -> PyResult<Vec<u8>> {
        let (players, mut line) = (view.game.engine().players(), br#"{"type":"end","returns":"#.to_vec());
        to_writer(&mut line, &view.view.returns()[..players]).map_err(std::io::Error::from)?;
        Ok(self.with_events(line, view)?)
    }
}
