//! What holds in every position.

use super::board::{Board, Hidden, Phase, whole_box};
use super::cards::{CARDS, KINDS, NUMBERS, Verb};
use super::places::{FIRST_STASH_SLOT, STASH_LENGTH, stash};
use super::rules::World;
use super::{HAND_SIZE, MAX_TRICK_ROLLS, ROUNDS, TOKENS, TricksAndWits};
use crate::game::{Seat, require};
use crate::util::bits::{bit, has, members, size};
use crate::util::counts::Counts;

impl TricksAndWits {
    pub(super) fn check_invariants(
        &self,
        World { public: board, secret: hidden }: &World,
    ) -> Result<(), &'static str> {
        let places = &board.places;
        let seats = [board.seat, board.turn].into_iter().chain(board.rolls.iter().map(|roll| roll.seat));
        require(
            seats.max() < Some(self.seating.0) && (1..=ROUNDS).contains(&board.round),
            "no such seat or round",
        )?;
        require(
            places.is_tidy() && places.occupied < bit(FIRST_STASH_SLOT + STASH_LENGTH * self.seating.0),
            "a list has a gap",
        )?;
        require(
            (0..self.seating.0).all(|seat| places.len(stash(seat)) <= self.stash_limit(seat)),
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
        require(self.can_finish(board), "the turn in progress cannot be finished")?;
        let mut unheld = self.cards.decks;
        require(
            hidden.hands[self.seating.size()..].iter().all(|&hand| hand == 0)
                && hidden.sealed[self.seating.size()..].iter().all(|&number| number == 0),
            "an empty seat has cards",
        )?;
        for seat in 0..self.seating.0 {
            let (hand, sealed) = (hidden.hands[usize::from(seat)], hidden.sealed[usize::from(seat)]);
            require(
                size(hand) == board.hand_size(seat) && hand & !unheld[self.team(seat)] == 0,
                "a wrong hand",
            )?;
            require(
                if board.has_sealed(seat) {
                    sealed <= NUMBERS && has(hand << 1, sealed)
                } else {
                    sealed == 0
                },
                "a wrong sealed card",
            )?;
            unheld[self.team(seat)] ^= hand;
        }
        let strays = (hidden.decks[0] & !unheld[0]) | (hidden.decks[1] & !unheld[1]);
        require(strays == 0 && hidden.decks.map(size) == board.deck_sizes, "a wrong deck")
    }

    fn can_finish(&self, board: &Board) -> bool {
        let has_played_rightly = |(seat, number): (Seat, u8)| match seat < self.seating.0 && board.in_turn() {
            true => number <= NUMBERS && has(self.cards.decks[self.team(seat)] << 1, number),
            false => number == 0,
        };
        let has_room = board.places.len(stash(board.seat)) < self.stash_limit(board.seat);
        let is_taking = board.verbs == Verb::Take.only();
        let phase_fits = match board.phase {
            Phase::Mix => true,
            Phase::Deal(dealt) => dealt < HAND_SIZE && !board.in_turn(),
            Phase::Play | Phase::Over(_) => !board.in_turn(),
            _ if !board.in_turn() => false,
            Phase::Point(kind) => usize::from(kind) < KINDS.len(),
            Phase::Slot => {
                size(board.verbs.into()) == 1
                    && u64::from(board.verbs) & self.possible_verbs(board, board.seat) != 0
                    && (has_room || !is_taking)
            }
            Phase::PutBack => is_taking,
            Phase::Row => {
                board.verbs == Verb::Push.only()
                    || (is_taking && board.chosen & board.places.slots(stash(board.seat)) != 0)
            }
            Phase::Side => has_room,
            _ => true,
        };
        phase_fits
            && (board.verbs | board.second_action) >> Verb::Take as u8 <= 1
            && (0..).zip(board.played).all(has_played_rightly)
    }
}
