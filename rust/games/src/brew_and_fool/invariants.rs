//! What holds in every position.

use witchcore::game::{MAX_SEATS, Seat, require};
use witchcore::util::bits::{has, members};

use super::board::{Board, NOTHING, Phase, World, is_potion, playable};
use super::{BrewAndFool, CONJURED, Cards, Cauldron, FINE, INGREDIENTS, SABOTAGE};

impl BrewAndFool {
    pub(super) fn check_invariants(
        &self,
        World { public: board, secret: hidden }: &World,
    ) -> Result<(), &'static str> {
        let victim = board.target().unwrap_or(0);
        require(
            board.seat.max(board.royal).max(victim) < self.seating.0
                && board.fined | board.casting <= self.seating.all(),
            "no such seat",
        )?;
        require(!has((board.fined | board.casting).into(), board.royal), "the Royal has no fine or spell")?;
        require(board.phase != Phase::Play || board.seat != board.royal, "the Royal plays no card")?;
        require(self.can_finish(board), "the step in progress cannot be finished")?;
        if !matches!(board.phase, Phase::Over(_)) {
            let has_enough_alike =
                |cauldron: &Cauldron| (0..INGREDIENTS).any(|kind| cauldron.get(kind) >= self.alike_to_win);
            require(
                !board.cauldrons.iter().any(has_enough_alike),
                "a cauldron has enough of one kind, so the game would be over",
            )?;
            require(
                board.royal().is_none_or(|royal| !is_potion(board.cauldron(royal))),
                "the Royal has a potion, so the game would be over",
            )?;
        }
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
            kind if seat >= self.seating.0 => kind == NOTHING,
            NOTHING => !self.has_sealed(board, seat),
            kind if kind > SABOTAGE => false,
            kind => self.has_sealed(board, seat) && playable(hidden.hands[usize::from(seat)]).contains(kind),
        };
        require((0..MAX_SEATS as Seat).all(has_sealed_rightly), "a wrong sealed card")
    }

    fn can_finish(&self, board: &Board) -> bool {
        let most_remaining = match board.phase {
            Phase::Deal => self.hand,
            Phase::Draw => self.draws,
            Phase::Fine => FINE.min(board.hand_size(board.seat)),
            Phase::Conjure => CONJURED,
            Phase::Deposit => self.deposits,
            _ => 0,
        };
        let has_played_rightly =
            |(seat, kind)| kind == NOTHING || (seat < self.seating.0 && kind <= SABOTAGE);
        board.remaining <= most_remaining
            && (board.phase != Phase::Fine || has(board.fined.into(), board.seat))
            && (0..).zip(board.played).all(has_played_rightly)
            && board.hand_sizes[self.seating.size()..].iter().all(|&cards| cards == 0)
    }
}
