//! What holds in every position.

use witchcore::game::{Seat, World, WorldOf, require};
use witchcore::util::bits::{has, members};

use super::board::{Board, Phase, Purpose};
use super::cards::{ALL_ROLES, ROLES, Role, Roles, Spell};
use super::goods::{GOLD, MOST_SET_UP};
use super::{HAND_SIZE, WitchsBrew};

impl WitchsBrew {
    pub(super) fn check_invariants(
        &self,
        World { public: board, secret: hands }: &WorldOf<Self>,
    ) -> Result<(), &'static str> {
        require(
            [board.seat, board.leader, board.holder].iter().all(|&seat| seat < self.seating.0),
            "no such seat",
        )?;
        require((1..=self.max_sets).contains(&board.set), "no such set")?;
        require((hands.0 | board.played.0) >> (ROLES * self.seating.0) == 0, "an empty seat has cards")?;
        for seat in 0..self.seating.0 {
            let held = hands.of(seat).len();
            require(
                held == board.hand_size(seat)
                    && u16::from(held + board.played.of(seat).len()) == board.picked(seat),
                "a hand has the wrong size",
            )?;
            require(
                hands.of(seat).is_subset(self.possible_roles(board, seat)),
                "a hand holds a role that it cannot",
            )?;
            require(
                (0..=GOLD).all(|good| board.goods(seat).get(good) <= 2 * MOST_SET_UP + 10 * board.set),
                "a seat has more goods than the engine can count",
            )?;
        }
        require(
            self.cards.0.iter().zip(board.won).all(|(stack, won)| usize::from(won) <= stack.len()),
            "a stack is overdrawn",
        )?;
        let potions = || self.cards.0.iter().zip(board.won).flat_map(|(stack, won)| &stack[..won.into()]);
        require(
            potions().filter(|potion| potion.raven).count() == usize::from(board.ravens),
            "the ravens are miscounted",
        )?;
        let seen = board.book_places.iter().filter(|&&place| place > 0).count();
        require(
            seen == usize::from(board.books_seen()) && board.books().count() == seen,
            "the books are miscounted",
        )?;
        let played = (0..self.seating.0).fold(Roles::EMPTY, |roles, seat| roles | board.played.of(seat));
        require(played == board.led, "a role was played that nobody led")?;
        require(
            !board.bar_deck.is_empty()
                && board.bar_deck.is_subset(ALL_ROLES)
                && board.barred.len() <= self.bars(),
            "the bars are miscounted",
        )?;
        require(!board.led.intersects(board.barred), "a barred role cannot have been played")?;
        self.check_round(board)?;
        require(
            self.can_finish(board),
            "the seat to move lacks the goods or the potion that its action needs",
        )
    }

    /// Checks who has played the round's role, and that the step which is due is one of that role's.
    fn check_round(&self, board: &Board) -> Result<(), &'static str> {
        let Some(role) = board.round() else {
            require(
                board.phase != Phase::Pick || board.led.is_empty(),
                "no role is played until all have picked",
            )?;
            return require(
                board.phase != Phase::Lead || (board.leader == board.seat && board.hand_size(board.seat) > 0),
                "the seat that is to lead must be the leader, and have a role in hand",
            );
        };
        let (is_full, is_tithe) = (board.is_full(), board.phase == Phase::Pay(Purpose::Tithe));
        let has_played = |seat: Seat| seat < self.seating.0 && board.played.of(seat).contains(role as u8);
        let place = |seat| self.seating.distance(board.leader, seat);
        require(
            has_played(board.leader) && has_played(board.holder) && (is_tithe || has_played(board.seat)),
            "the leader, the holder and the seat to move must have played the round's role",
        )?;
        require(
            is_full
                || is_tithe
                || (0..self.seating.0).all(|seat| !has_played(seat) || place(seat) <= place(board.seat)),
            "a seat has played the round's role before its turn, which goes clockwise from the leader",
        )?;
        require(is_full || is_tithe || board.seat != board.leader, "the leader gets no favor")?;
        let collects = matches!(role, Role::Cutpurse | Role::BeggingMonk);
        require(
            members(board.eased.into())
                .all(|seat| collects && has_played(seat) && seat != board.leader && seat != board.holder)
                && (is_tithe || !has(board.eased.into(), board.seat)),
            "only a seat that has had a collector's favor in this round is eased",
        )?;
        let casts = role == Role::Warlock && is_full;
        let fits_role = match board.phase {
            Phase::ClaimOrFavor => !is_full,
            Phase::Pay(Purpose::Gold) => role == Role::Alchemist,
            Phase::Pay(Purpose::Cauldron) => casts && board.spell as u8 >= Spell::Magus as u8,
            Phase::Pay(Purpose::Tithe) => role == Role::BeggingMonk && !is_full,
            Phase::Pay(Purpose::TopUp) => role == Role::BeggingMonk && is_full,
            Phase::ExtraVial => matches!(role, Role::Wizard | Role::Witch | Role::Druid),
            Phase::Take => role == Role::Assistant || (casts && board.spell == Spell::Copia),
            Phase::Buy => casts && board.spell == Spell::Optio,
            Phase::TopUpOrSkip => collects && is_full,
            _ => true,
        };
        require(fits_role, "the step that is due does not go with that role, holder and spell")
    }

    /// Whether the seat that is asked has all that the rest of its action needs.
    fn can_finish(&self, board: &Board) -> bool {
        let goods = board.goods(board.seat);
        let has_shelf = matches!(board.role, Role::Cutpurse | Role::BeggingMonk)
            && self.can_use(board, board.role, goods, true);
        let can_pay = (1..=goods.ingredients()).contains(&board.remaining);
        let repeats = matches!(board.phase, Phase::Bar | Phase::Pick | Phase::Pay(_) | Phase::Take);
        if !repeats && board.remaining != 0 {
            return false;
        }
        match board.phase {
            Phase::UseOrSkip => self.can_use(board, board.role, goods, board.is_full()),
            Phase::Pay(Purpose::Gold) => can_pay,
            Phase::Pay(Purpose::Cauldron) => {
                let top = self.top(board, board.spell.cauldrons());
                can_pay && top.is_some_and(|top| board.remaining <= top.cost.ingredients())
            }
            Phase::Pay(Purpose::Tithe) => can_pay && has_shelf,
            Phase::Pay(Purpose::TopUp) => {
                can_pay && has_shelf && board.remaining == self.shortfall(board, board.role)
            }
            Phase::TopUpOrSkip => {
                has_shelf && self.shortfall(board, board.role) > 0 && self.can_top_up(board)
            }
            Phase::ExtraVial => goods.ingredients() > 0,
            Phase::Take => (1..=3).contains(&board.remaining),
            Phase::Bar => {
                board.seat == 0
                    && board.barred.len() <= self.bars()
                    && board.remaining == u16::from(self.bars() - board.barred.len())
            }
            Phase::Pick => (1..=HAND_SIZE.into()).contains(&board.remaining),
            Phase::Spell => board.barred.is_empty() && board.seat == 0,
            _ => true,
        }
    }
}
