//! Games played one step at a time: what Python calls `State` and `View`, and their stored forms.

mod audit;
mod event_log;
mod json;
mod state;
mod stored;
mod table;
mod view;

pub use self::audit::audit;
pub use self::event_log::EventReader;
pub use self::state::{AnyState, State};
pub use self::table::AnyTable;
pub use self::view::{AnyView, View};
