//! What holds in every position.

use super::board::{NOTHING, Phase};
use super::rules::{Game, playable};
use super::{BrewAndFool, Cards, INGREDIENTS, SABOTAGE};
use crate::game::{Seat, State, require};
use crate::util::bits::{has, members};

impl BrewAndFool {
    pub(super) fn check_invariants(
        &self,
        State { public: board, secret: hidden }: &Game,
    ) -> Result<(), &'static str> {
        let victim = board.target().unwrap_or(0);
        require(
            board.seat.max(board.royal).max(victim) < self.ring.0
                && board.fined | board.casting <= self.ring.all(),
            "no such seat",
        )?;
        require(
            board.round <= self.max_rounds && (board.round == 0) == (board.phase == Phase::Deal),
            "no such round",
        )?;
        let is_casting =
            matches!(board.phase, Phase::Cast | Phase::Steal(_) | Phase::Spoil(_) | Phase::Conjure);
        require(
            members(board.casting.into())
                .all(|seat| (INGREDIENTS..SABOTAGE).contains(&board.played[usize::from(seat)])),
            "no such spell",
        )?;
        require(
            board.phase == Phase::Fine || (board.fined == 0 && (board.casting != 0) == is_casting),
            "a stray fine or spell",
        )?;
        require(!is_casting || has(board.casting.into(), board.seat), "a seat casts no spell")?;
        require(
            hidden.hands.into_iter().sum::<Cards>() + hidden.deck.counts() + board.face_up() == self.deck,
            "cards are not conserved",
        )?;
        require(
            hidden.hands.map(Cards::total) == board.hand_sizes
                && hidden.deck.counts().total() == board.deck_size,
            "a miscount",
        )?;
        let has_sealed_rightly = |seat: Seat| match hidden.sealed[usize::from(seat)] {
            NOTHING => !self.has_sealed(board, seat),
            kind => self.has_sealed(board, seat) && has(playable(hidden.hands[usize::from(seat)]), kind),
        };
        require((0..self.ring.0).all(has_sealed_rightly), "a wrong sealed card")
    }
}
