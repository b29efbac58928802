//! Many whole games: on threads, in vector lanes where a game can, into arrays or sums.

mod results;
mod runner;

pub use self::results::{Columns, Run, Tally};
pub(crate) use self::runner::Runner;
pub use self::runner::{AnyRunner, Method};
