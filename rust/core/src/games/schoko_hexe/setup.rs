//! The options and cards, read and checked.

use serde::Deserialize;

use super::{INGREDIENTS, KINDS, SchokoHexe};
use crate::game::Seating;
use crate::games::setup::{DeckFile, Keyed, Number, needs_players};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    players: Number<2, 6>,
    trading: bool,
    cards: DeckFile,
}

impl TryFrom<Keyed<Setup>> for SchokoHexe {
    type Error = String;

    fn try_from(Keyed(Setup { players, trading, cards }): Keyed<Setup>) -> Result<Self, String> {
        let seating = Seating(players.byte());
        needs_players("trading", trading, &[5, 6], seating)?;
        Ok(Self { seating, trading, deck: cards.pile(&KINDS, INGREDIENTS)? })
    }
}
