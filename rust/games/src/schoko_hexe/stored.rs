//! The stored forms of Schoko-Hexe.

use witchcore::game::Ending;
use witchcore::util::stored::{Reader, Stored, Writer};
use witchcore::{Result, stored};

use super::{Board, Cards, Offer, Phase, TurnNumber};

stored!(
    struct Board {
        deck: Cards,
        held: Cards,
        safe: [Cards; 6],
        seat: u8,
        phase: Phase,
        turn: TurnNumber,
    }
);

impl Stored for TurnNumber {
    fn store(&self, _out: &mut Writer) {}

    fn restore(_input: &mut Reader) -> Result<Self> {
        Ok(Self(1))
    }
}

stored!(
    struct Offer {
        asked: u8,
        give: u8,
        get: u8,
    }
);
stored!(enum Phase { 0 => Offer, 1 => Answer(offer: Offer), 2 => Card, 3 => DrawOrStop, 4 => Over(ending: Ending) });
