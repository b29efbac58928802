//! Small building blocks that know nothing of any game.

pub mod bits;
pub mod counts;
pub mod cpu;
pub mod error;
pub mod lanes;
pub mod rng;
pub mod stored;
pub mod threads;
pub mod totals;
