//! A table that outlives the view or state that it was taken from.

use std::sync::Arc;

use super::json::JsonWriter;
use crate::engine::Engine;
use crate::game::table::{Table, TableWriter};
use crate::game::{Game, Seats};

pub trait AnyTable: Send + Sync {
    /// Writes the field of that name, or gives `None` if there is none.
    fn field(&self, name: &str, out: &mut dyn TableWriter) -> Option<()>;

    /// A JSON object of these fields, if they all exist.
    fn json(&self, fields: &[String]) -> Option<String> {
        let mut out = JsonWriter::new();
        for name in fields {
            out.key(name);
            self.field(name, &mut out)?;
        }
        Some(out.finish())
    }
}

pub(super) struct OwnedTable<G: Game> {
    pub engine: Arc<Engine<G>>,
    pub public: G::Public,
    pub memory: G::Memory,
    pub open: Seats,
}

impl<G: Game> AnyTable for OwnedTable<G> {
    fn field(&self, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        let table = Table { public: &self.public, memory: &self.memory, open: self.open };
        self.engine.rules.table_field(table, name, out)
    }
}
