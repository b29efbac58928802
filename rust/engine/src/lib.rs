//! The witchcore engine. It knows nothing of Python.
//!
//! A game implements the three traits in [`game`], and every algorithm here is written once over them.
//! [`erase`] puts a game behind the object-safe [`AnyEngine`]. No game is in this crate: `examples/pig.rs` is
//! a small one, and `witchcore-games` has those of the Python package.
//!
//! The modules are layers. Each imports only from those before it, which `tests/layers.rs` checks.

pub mod util;

pub mod game;

pub mod step;

pub mod engine;

pub mod bots;

pub mod run;

pub mod play;

pub mod batch;

pub mod dynamic;

pub use dynamic::{AnyEngine, erase};
pub use util::error::{Error, Result};
