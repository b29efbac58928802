//! The options and cards, read and checked.

use serde::{Deserialize, Deserializer};
use witchcore::game::Seating;

use super::{INGREDIENTS, KINDS, SchokoHexe};
use crate::setup::{DeckFile, Number, needs_players, read};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    players: Number<2, 6>,
    trading: bool,
    cards: DeckFile,
}

impl<'de> Deserialize<'de> for SchokoHexe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::<Setup, _, _>(deserializer)
    }
}

impl TryFrom<Setup> for SchokoHexe {
    type Error = String;

    fn try_from(Setup { players, trading, cards }: Setup) -> Result<Self, String> {
        let seating = Seating(players.byte());
        needs_players("trading", trading, &[5, 6], seating)?;
        Ok(Self { seating, trading, deck: cards.pile(&KINDS, INGREDIENTS)? })
    }
}
