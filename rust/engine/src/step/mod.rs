//! A game paused between two steps: its position, its history, and what the seats remember.

mod event_log;
mod history;
mod memories;
mod pending;
mod position;
mod snapshot;

pub use self::event_log::{Entry, EventReader};
pub use self::history::History;
pub use self::memories::Memories;
pub use self::pending::PendingStep;
pub use self::position::{ChanceMode, Listener, Position, Step, fault};
pub use self::snapshot::{Snapshot, sampler};
