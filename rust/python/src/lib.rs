//! The extension module `witchcore._core`. It converts, checks and releases the GIL, and holds no rule.

mod arguments;
mod bots;
mod bridge;
mod checkout;
mod compiled;
mod engine;
mod errors;
mod guests;
mod host;
mod luck;
mod messages;
mod network;
mod pending;
mod playouts;
mod runner;
mod state;
mod tables;
mod vec_env;
mod view;

use pyo3::prelude::*;

// No free-threaded build has been tested, so the module asks for the GIL.
#[pymodule(gil_used = true)]
mod _core {
    use pyo3::prelude::*;
    use witchcore::util::{cpu, rng};

    #[pymodule_export]
    use super::arguments::forget_seeds;
    #[pymodule_export]
    use super::bots::Bot;
    #[pymodule_export]
    use super::bridge::connect;
    #[pymodule_export]
    use super::engine::Engine;
    #[pymodule_export]
    use super::messages::Messages;
    #[pymodule_export]
    use super::network::Weights;
    #[pymodule_export]
    use super::runner::Runner;
    #[pymodule_export]
    use super::state::{State, restore_state};
    #[pymodule_export]
    use super::tables::{TableField, TableSource};
    #[pymodule_export]
    use super::vec_env::VecEnv;
    #[pymodule_export]
    use super::view::{View, restore_view};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The seed of game `number` of a run.
    #[pyfunction]
    fn game_seed(seed: u64, number: u64) -> u64 {
        rng::game_seed(seed, number)
    }

    /// The seed that a seat's built-in bot gets in the game that has `seed`.
    #[pyfunction]
    fn bot_seed(seed: u64, seat: u8) -> u64 {
        rng::bot_seed(seed, seat)
    }

    /// The seed that a user's bot gets instead.
    #[pyfunction]
    fn private_seed(seed: u64, seat: u8) -> u64 {
        rng::private_seed(seed, seat)
    }

    /// The instruction sets that this machine has, best first.
    #[pyfunction]
    fn instruction_sets() -> Vec<&'static str> {
        cpu::instruction_sets().into_iter().map(|(name, _)| name).collect()
    }
}
