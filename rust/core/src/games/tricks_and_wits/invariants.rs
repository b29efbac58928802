//! What holds in every position.

use super::board::{Hidden, Phase, whole_box};
use super::cards::CARDS;
use super::places::{FIRST_STASH_SLOT, STASH_LENGTH, stash};
use super::rules::Game;
use super::{MAX_TRICK_ROLLS, ROUNDS, TOKENS, TricksAndWits};
use crate::game::{State, require};
use crate::util::bits::{bit, has, members, size};
use crate::util::counts::Counts;

impl TricksAndWits {
    pub(super) fn check_invariants(
        &self,
        State { public: board, secret: hidden }: &Game,
    ) -> Result<(), &'static str> {
        let places = &board.places;
        let seats = [board.seat, board.turn].into_iter().chain(board.rolls.iter().map(|roll| roll.seat));
        require(
            seats.max() < Some(self.ring.0) && (1..=ROUNDS).contains(&board.round),
            "no such seat or round",
        )?;
        require(
            places.is_tidy() && places.occupied < bit(FIRST_STASH_SLOT + STASH_LENGTH * self.ring.0),
            "a list has a gap",
        )?;
        require(
            (0..self.ring.0).all(|seat| places.len(stash(seat)) <= self.stash_limit(seat)),
            "a stash is too big",
        )?;
        require(places.marked & !places.occupied == 0 && size(places.marked) <= TOKENS, "a stray token")?;
        let has_chosen = matches!(board.phase, Phase::SecondSlot | Phase::Row | Phase::Side);
        require(
            board.chosen & !places.occupied == 0 && size(board.chosen) == u8::from(has_chosen),
            "a wrong slot is chosen",
        )?;
        require(
            (board.mixing != 0) == (board.phase == Phase::Mix) && board.mixing & !places.occupied == 0,
            "a stray mix",
        )?;
        require(
            board.trick_rolls <= MAX_TRICK_ROLLS && hidden.pool.total() == size(board.mixing),
            "a miscount",
        )?;
        let dealt =
            members(places.occupied & !board.mixing).map(|slot| Counts::one(hidden.kind(places.card(slot))));
        let pairs = members(board.removed.into()).flat_map(|kind| [Counts::one(kind); 2]);
        require(
            dealt.chain(pairs).sum::<Counts<1>>() + hidden.pool == whole_box(),
            "cards are not conserved",
        )?;
        require(size(places.cards(places.occupied)) == size(places.occupied), "a card lies in two places")?;
        require(hidden.kinds[CARDS..] == Hidden::NO_KINDS[CARDS..], "an empty slot has a kind")?;
        let mut unheld = self.cards.decks;
        for seat in 0..self.ring.0 {
            let (hand, sealed) = (hidden.hands[usize::from(seat)], hidden.sealed[usize::from(seat)]);
            require(
                size(hand) == board.hand_size(seat) && hand & !unheld[self.team(seat)] == 0,
                "a wrong hand",
            )?;
            require(
                if board.has_sealed(seat) { has(hand << 1, sealed) } else { sealed == 0 },
                "a wrong sealed card",
            )?;
            unheld[self.team(seat)] ^= hand;
        }
        require(
            [0, 1].map(|team| size(hidden.decks[team] & unheld[team])) == board.deck_sizes,
            "a wrong deck",
        )
    }
}
