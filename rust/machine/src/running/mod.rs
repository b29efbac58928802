//! Plays a program.

mod board;
mod deduction;
mod event;
mod player;
mod processor;
mod registers;

pub use self::board::Board;
pub use self::deduction::passes;
pub use self::event::{Bound, Event, Move};
pub use self::player::play;
