//! The extension module `witchcore._core`. It converts, checks and releases the GIL, and holds no rule.

mod arguments;
mod bots;
mod checkout;
mod compiled;
mod edits;
mod engine;
mod errors;
mod guests;
mod host;
mod imports;
mod luck;
mod messages;
mod network;
mod pending;
mod playouts;
mod runner;
mod search;
mod state;
mod tables;
mod vec_env;
mod view;

use pyo3::prelude::*;

// No free-threaded build has been tested, so the module asks for the GIL.
#[pymodule(gil_used = true)]
mod _core {
    use numpy::PyArray1;
    use pyo3::prelude::*;
    use pyo3::types::IntoPyDict;
    use witchcore::util::{cpu, rng};

    #[pymodule_export]
    use super::arguments::{as_int, game_numbers, integer, seed};
    #[pymodule_export]
    use super::bots::Bot;
    #[pymodule_export]
    use super::engine::Engine;
    #[pymodule_export]
    use super::messages::Messages;
    #[pymodule_export]
    use super::network::Weights;
    #[pymodule_export]
    use super::playouts::empty_rows;
    #[pymodule_export]
    use super::runner::Runner;
    #[pymodule_export]
    use super::search::search;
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

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let py = module.py();
        // Windows has no `fork`.
        if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
            let forget = wrap_pyfunction!(super::arguments::forget_seeds, module)?;
            register.call((), Some(&[("after_in_child", forget)].into_py_dict(py)?))?;
        }
        Ok(())
    }

    /// `count` outputs of SplitMix64, from the counter `first` on.
    #[pyfunction]
    fn split_mix(py: Python<'_>, first: u64, count: u64) -> Bound<'_, PyArray1<u64>> {
        PyArray1::from_iter(py, (0..count).map(|offset| rng::split_mix(first.wrapping_add(offset))))
    }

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

    /// For tests and benchmarks: has the whole process use one of `instruction_sets()`, or else the best.
    #[pyfunction]
    fn use_instruction_set(name: Option<&str>) -> PyResult<()> {
        cpu::use_instruction_set(name).map_err(crate::errors::to_python)
    }
}
