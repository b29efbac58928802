//! The stored forms of Schoko-Hexe.

use witchcore::game::Ending;
use witchcore::stored;

use super::{Board, Cards, Offer, Phase};

stored!(
    struct Board {
        deck: Cards,
        held: Cards,
        safe: [Cards; 6],
        seat: u8,
        phase: Phase,
    }
);
stored!(
    struct Offer {
        asked: u8,
        give: u8,
        get: u8,
    }
);
stored!(enum Phase { 0 => Offer, 1 => Answer(offer: Offer), 2 => Card, 3 => DrawOrStop, 4 => Over(ending: Ending) });
