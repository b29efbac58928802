//! The witchcore engine. It knows nothing of Python.
//!
//! A game implements the three traits in [`game`]. Every algorithm here is written once over them,
//! and [`load`] hands out the result behind the object-safe [`AnyEngine`].

pub mod game;
pub mod run;
pub mod util;

mod audit;
mod batch;
mod bots;
mod codec;
mod diary;
mod engine;
mod error;
mod games;
mod history;
mod matches;
mod memories;
mod position;
mod search;
mod vetting;
mod view;

pub use batch::{AnyBatch, BatchSetup, Orders, Rows, Waiting};
pub use bots::{Bot, Policy};
pub use engine::{AnyEngine, Progress};
pub use error::{Error, Result};
pub use games::load;
pub use matches::{AnyMatch, ChanceMode};
pub use position::{CHANCE, Prompt, Step, TERMINAL};
pub use view::AnyView;
