//! The built-in games, a folder each.

pub mod brew_and_fool;
pub mod schoko_hexe;
mod setup;
pub mod tricks_and_wits;
pub mod witchs_brew;

use serde::de::DeserializeOwned;

use crate::game::Game;

/// Something to do with the type of a built-in game, which deserializes from its options and cards.
pub trait Visitor {
    type Output;

    fn visit<G: Game + DeserializeOwned>(self) -> Self::Output;
}

/// Hands `visitor` the game of that name, if there is one.
pub fn visit<V: Visitor>(name: &str, visitor: V) -> Option<V::Output> {
    Some(match name {
        "schoko_hexe" => visitor.visit::<schoko_hexe::SchokoHexe>(),
        "witchs_brew" => visitor.visit::<witchs_brew::WitchsBrew>(),
        "tricks_and_wits" => visitor.visit::<tricks_and_wits::TricksAndWits>(),
        "brew_and_fool" => visitor.visit::<brew_and_fool::BrewAndFool>(),
        _ => return None,
    })
}
