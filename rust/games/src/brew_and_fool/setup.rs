//! The options and cards, read and checked.

use serde::{Deserialize, Deserializer};
use witchcore::game::Seating;

use super::{BrewAndFool, Emblem, INGREDIENTS, KINDS, SABOTAGE};
use crate::setup::{DeckFile, Number, read};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    players: Number<3, 6>,
    emblem: Emblem,
    hand: Number<0, 10>,
    draws: Number<1, 5>,
    deposits: Number<1, 10>,
    max_rounds: Number<1, 1000>,
    #[serde(default = "seven")]
    alike_to_win: Number<2, 30>,
    cards: DeckFile,
}

fn seven() -> Number<2, 30> {
    Number(7)
}

impl<'de> Deserialize<'de> for BrewAndFool {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::<Setup, _, _>(deserializer)
    }
}

impl TryFrom<Setup> for BrewAndFool {
    type Error = String;

    fn try_from(setup: Setup) -> Result<Self, String> {
        Ok(Self {
            seating: Seating(setup.players.byte()),
            emblem: setup.emblem,
            hand: setup.hand.byte(),
            draws: setup.draws.byte(),
            deposits: setup.deposits.byte(),
            max_rounds: setup.max_rounds.0,
            alike_to_win: setup.alike_to_win.byte(),
            deck: setup.cards.pile(&KINDS[..SABOTAGE.into()], INGREDIENTS)?,
        })
    }
}
