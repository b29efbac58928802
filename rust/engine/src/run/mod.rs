//! Many whole games: on threads, in vector lanes where a game can, into arrays or sums.

mod results;
mod runner;
mod schedule;
mod tables;

pub use self::results::{Columns, Moments, Run, Tally, add_to_moments, in_parts};
pub use self::runner::{AnyRunner, FROM_A_SAMPLE, Method, Paid, Runner, Start};
pub use self::schedule::{Lineup, Numbers, Schedule};
