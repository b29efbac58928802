//! Rules that were written in Python, as one more game of the engine.
//!
//! `witchcore.rules` compiles a class to a [`program`] for a register machine. [`running`] plays it, and reports
//! what each step shows to whom. [`knowing`] follows those reports for each seat, and draws worlds that fit them.
//! Each module imports only from those before it.

mod sets;

mod piles;

mod program;

mod running;

mod knowing;

mod showing;

mod game;

use std::sync::Arc;

use witchcore::{AnyEngine, Error, Result};

/// Implements `Clone` so that `clone_from` reuses each field's memory, which a derived one does not.
macro_rules! clone_in_place {
    ($name:ty { $($field:ident),* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
use clone_in_place;

/// Loads a program from its JSON.
pub fn load(json: &str) -> Result<Arc<dyn AnyEngine>> {
    let program = serde_json::from_str(json).map_err(|error| Error::Damaged(error.to_string()))?;
    witchcore::erase(game::Machine::new(program)?)
}
