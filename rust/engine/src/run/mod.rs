//! Many whole games: on threads, in vector lanes where a game can, into arrays or sums.

mod results;
mod runner;
mod schedule;

pub use self::results::{Columns, Run, Tally};
pub use self::runner::{AnyRunner, Method, Runner, Start};
pub use self::schedule::{Lineup, Numbers, Schedule};
