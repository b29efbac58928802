//! Games played one step at a time: what Python calls `State` and `View`, their stored forms, and
//! the runs that step them: those with guests, and those that are turned into data.

mod audit;
mod edit;
mod json;
mod moves;
mod opening;
mod pool;
mod state;
mod stored;
mod table;
mod trajectories;
mod view;

pub use self::audit::audit;
pub use self::moves::{MoveTally, count_moves};
pub use self::opening::Opening;
pub use self::pool::{Host, Pool, Seated};
pub use self::state::{AnyState, State};
pub use self::table::AnyTable;
pub use self::trajectories::{Rerun, Trajectories};
pub use self::view::{AnyView, View};
