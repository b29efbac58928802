//! The witchcore engine. It knows nothing of Python.
//!
//! A game implements the three traits in [`game`], and every algorithm here is written once over them.
//! [`load`] gives a built-in game, and [`erase`] any other, behind the object-safe [`AnyEngine`].
//! `examples/pig.rs` is a whole game written outside this crate.
//!
//! The modules are layers. Each imports only from those before it, which `tests/layers.rs` checks.

pub mod util;

pub mod game;

pub mod games;

pub mod step;

pub mod engine;

pub mod bots;

pub mod run;

pub mod play;

pub mod batch;

pub mod dynamic;

pub use dynamic::{AnyEngine, erase, load};
pub use util::error::{Error, Result};
