//! What holds in every position.

use witchcore::game::{Seat, require};
use witchcore::util::counts::Counts;

use super::board::{Board, Hidden, Phase, World, whole_box};
use super::cards::{ActionCards, CARDS, KINDS, NUMBERS, PAIRING, VERBS, Verb, Verbs, numbered};
use super::places::{CENTER, FIRST_STASH_SLOT, STASH_LENGTH, Slots, stash};
use super::{HAND_SIZE, MAX_TRICK_ROLLS, PairsLeave, ROUNDS, TOKENS, TricksAndWits};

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
            places.is_tidy()
                && places.occupied.is_subset(Slots::below(FIRST_STASH_SLOT + STASH_LENGTH * self.seating.0)),
            "a list has a gap",
        )?;
        require(
            (0..self.seating.0).all(|seat| places.len(stash(seat)) <= self.stash_limit(seat)),
            "a stash is too big",
        )?;
        require(places.marked.is_subset(places.occupied), "a stray token")?;
        require(places.marked.len() <= TOKENS, "there are only four tokens")?;
        let has_chosen = matches!(board.phase, Phase::SecondSlot | Phase::Row | Phase::Side);
        require(
            board.chosen.is_subset(places.occupied) && board.chosen.len() == u8::from(has_chosen),
            "the slot that the action has chosen must have a card",
        )?;
        require(
            board.mixing.is_empty() != (board.phase == Phase::Mix) && board.mixing.is_subset(places.occupied),
            "a stray mix",
        )?;
        require(
            board.trick_rolls <= MAX_TRICK_ROLLS && hidden.pool.total() == board.mixing.len(),
            "a miscount",
        )?;
        require((board.removed | board.leaving).resize::<u64>().is_subset(PAIRING), "no such pair")?;
        require(
            self.may_be_leaving(board),
            "a pair that is leaving must be on the table, and having its rolls",
        )?;
        let dealt =
            (places.occupied - board.mixing).iter().map(|slot| Counts::one(hidden.kind(places.card(slot))));
        let pairs = board.removed.iter().flat_map(|kind| [Counts::one(kind); 2]);
        require(
            dealt.chain(pairs).sum::<Counts<1>>() + hidden.pool == whole_box(),
            "cards are not conserved",
        )?;
        require(places.cards(places.occupied).len() == places.occupied.len(), "a card lies in two places")?;
        require(hidden.kinds[CARDS..] == Hidden::NO_KINDS[CARDS..], "an empty slot has a kind")?;
        require(
            self.can_finish(board),
            "the stashes, the center or the tokens do not allow the step that is due",
        )?;
        let is_unique = |number: &u8| board.played.iter().filter(|&other| other == number).count() == 1;
        require(
            board.played.iter().all(|number| *number == 0 || is_unique(number)),
            "two seats have played one card",
        )?;
        let mut unheld = self.decks.of_team;
        require(
            hidden.hands[self.seating.size()..].iter().all(|hand| hand.is_empty())
                && hidden.sealed[self.seating.size()..].iter().all(|&number| number == 0),
            "an empty seat has cards",
        )?;
        for seat in 0..self.seating.0 {
            let (hand, sealed) = (hidden.hands[usize::from(seat)], hidden.sealed[usize::from(seat)]);
            require(
                hand.len() == board.hand_size(seat) && hand.is_subset(unheld[self.team(seat)]),
                "a wrong hand",
            )?;
            require(
                if board.has_sealed(seat) {
                    sealed <= NUMBERS && hand.intersects(numbered(sealed))
                } else {
                    sealed == 0
                },
                "a sealed card, which played shows, must be in its seat's hand",
            )?;
            unheld[self.team(seat)] ^= hand;
        }
        let strays = (hidden.decks[0] - unheld[0]) | (hidden.decks[1] - unheld[1]);
        require(strays.is_empty() && hidden.decks.map(ActionCards::len) == board.deck_sizes, "a wrong deck")
    }

    /// A pair waits to leave only during the rolls that end a turn, and only one at a time.
    fn may_be_leaving(&self, board: &Board) -> bool {
        let is_rolling = board.in_turn()
            && board.second_action.is_empty()
            && !matches!(board.phase, Phase::Say | Phase::Point(_) | Phase::Order | Phase::Pair);
        board.leaving.is_empty()
            || (self.pairs_leave == PairsLeave::Last
                && is_rolling
                && board.leaving.is_single()
                && !board.leaving.intersects(board.removed))
    }

    fn can_finish(&self, board: &Board) -> bool {
        let has_played_rightly = |(seat, number): (Seat, u8)| match seat < self.seating.0 && board.in_turn() {
            true => number <= NUMBERS && self.decks.of_team[self.team(seat)].intersects(numbered(number)),
            false => number == 0,
        };
        let has_room = board.places.len(stash(board.seat)) < self.stash_limit(board.seat);
        let is_taking = board.verbs == Verb::Take.only();
        let phase_fits = match board.phase {
            Phase::Mix => true,
            Phase::Leave => false,
            Phase::Deal(dealt) => dealt < HAND_SIZE && !board.in_turn(),
            Phase::Play | Phase::Over(_) => !board.in_turn(),
            _ if !board.in_turn() => false,
            Phase::Point(kind) => usize::from(kind) < KINDS.len(),
            Phase::Slot => {
                board.verbs.is_single()
                    && board.verbs.is_subset(self.possible_verbs(board, board.seat))
                    && (has_room || !is_taking)
            }
            Phase::PutBack => is_taking && !has_room && board.places.occupied.intersects(CENTER),
            Phase::Pair => board.places.len(stash(board.seat)) >= 2,
            Phase::Row => {
                board.verbs == Verb::Push.only()
                    || (is_taking
                        && !has_room
                        && board.chosen.intersects(board.places.slots(stash(board.seat))))
            }
            Phase::Side => has_room,
            _ => true,
        };
        phase_fits
            && (board.verbs | board.second_action).is_subset(Verbs::below(VERBS))
            && (0..).zip(board.played).all(has_played_rightly)
    }
}
