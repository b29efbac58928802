//! The options and cards, read and checked.

use serde::Deserialize;

use super::{BrewAndFool, Emblem, INGREDIENTS, KINDS, SABOTAGE};
use crate::game::Seating;
use crate::games::setup::{DeckFile, Keyed, Number};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    players: Number<3, 6>,
    emblem: Emblem,
    hand: Number<0, 10>,
    draws: Number<1, 5>,
    deposits: Number<1, 10>,
    max_rounds: Number<1, 1000>,
    cards: DeckFile,
}

impl TryFrom<Keyed<Setup>> for BrewAndFool {
    type Error = String;

    fn try_from(Keyed(setup): Keyed<Setup>) -> Result<Self, String> {
        Ok(Self {
            seating: Seating(setup.players.byte()),
            emblem: setup.emblem,
            hand: setup.hand.byte(),
            draws: setup.draws.byte(),
            deposits: setup.deposits.byte(),
            max_rounds: setup.max_rounds.0,
            deck: setup.cards.pile(&KINDS[..SABOTAGE.into()], INGREDIENTS)?,
        })
    }
}
