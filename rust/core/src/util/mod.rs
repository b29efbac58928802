//! Small building blocks that know nothing of any game.

pub mod bits;
pub mod counts;
pub mod cpu;
pub mod rng;
pub mod totals;
