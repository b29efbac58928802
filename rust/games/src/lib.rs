//! The built-in games, a folder each. They use the engine as any other crate would.
//!
//! No game imports another, and no folder's imports form a circle, which `tests/layers.rs` checks.

pub mod brew_and_fool;
pub mod schoko_hexe;
mod setup;
pub mod tricks_and_wits;
pub mod witchs_brew;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use witchcore::game::Game;
use witchcore::{AnyEngine, Error, Result, erase};

/// Loads a game from a JSON object of all its options and `cards`, or says what is wrong with them.
pub fn load(name: &str, setup: &str) -> Result<Arc<dyn AnyEngine>> {
    match name {
        "schoko_hexe" => read::<schoko_hexe::SchokoHexe>(setup),
        "witchs_brew" => read::<witchs_brew::WitchsBrew>(setup),
        "tricks_and_wits" => read::<tricks_and_wits::TricksAndWits>(setup),
        "brew_and_fool" => read::<brew_and_fool::BrewAndFool>(setup),
        _ => Err(Error::Option(format!("there is no game called {name:?}"))),
    }
}

fn read<G: Game + DeserializeOwned>(setup: &str) -> Result<Arc<dyn AnyEngine>> {
    erase(serde_json::from_str::<G>(setup).map_err(|error| Error::Option(error.to_string()))?)
}
