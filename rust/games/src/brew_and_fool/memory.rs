//! What a seat remembers of the cards.

use witchcore::game::{MAX_SEATS, Seat};

use super::Cards;
use super::board::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// The cards that are sure to be in each hand: for the seat itself, all of them.
    pub known: [Cards; MAX_SEATS],
    /// What the deck held when it was made, less the seat's own draws since.
    pub deck_at_most: Cards,
    pub sealed: [u8; MAX_SEATS],
}

impl Memory {
    #[inline(always)]
    pub fn lose(&mut self, seat: Seat, kind: u8) {
        self.known[usize::from(seat)] = self.known[usize::from(seat)].without(kind);
    }

    /// The card that `seat` has played, if it is known. `NOTHING` is above every kind, so the
    /// lesser is the card.
    #[inline(always)]
    pub fn played(&self, board: &Board, seat: Seat) -> u8 {
        board.played[usize::from(seat)].min(self.sealed[usize::from(seat)])
    }
}
