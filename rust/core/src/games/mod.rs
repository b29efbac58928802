//! The registry of games.

mod brew_and_fool;
mod schoko_hexe;
mod tricks_and_wits;
mod witchs_brew;

use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::engine::{AnyEngine, Engine};
use crate::game::Game;
use crate::{Error, Result};

/// Loads a game from a JSON object of its options and `cards`, complete and within the game's limits.
///
/// The Python package checks those limits, because the reference needs the same checks.
pub fn load(name: &str, setup: &str) -> Result<Arc<dyn AnyEngine>> {
    match name {
        "schoko_hexe" => engine::<schoko_hexe::SchokoHexe>(setup),
        "witchs_brew" => engine::<witchs_brew::WitchsBrew>(setup),
        "tricks_and_wits" => engine::<tricks_and_wits::TricksAndWits>(setup),
        "brew_and_fool" => engine::<brew_and_fool::BrewAndFool>(setup),
        _ => Err(Error::Option(format!("there is no game called {name:?}"))),
    }
}

fn engine<G: Game + DeserializeOwned>(setup: &str) -> Result<Arc<dyn AnyEngine>> {
    let rules: G = serde_json::from_str(setup).map_err(|error| Error::Option(error.to_string()))?;
    Ok(Arc::new(Engine::new(rules)))
}
