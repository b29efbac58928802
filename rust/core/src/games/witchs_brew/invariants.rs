//! What holds in every position.

use super::board::{Board, Phase, Purpose};
use super::cards::{ALL_ROLES, ROLES, Role, Roles, SPELLS, Spell};
use super::goods::GOLD;
use super::{HAND_SIZE, WitchsBrew};
use crate::game::{World, WorldOf, require};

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
            let cards = match board.phase {
                Phase::Spell | Phase::Bar => 0,
                Phase::Pick if seat > board.seat => 0,
                Phase::Pick if seat == board.seat => u16::from(HAND_SIZE).wrapping_sub(board.remaining),
                _ => HAND_SIZE.into(),
            };
            let held = hands.of(seat).len();
            require(
                held == board.hand_size(seat) && u16::from(held + board.played.of(seat).len()) == cards,
                "a hand has the wrong size",
            )?;
            require(
                hands.of(seat).is_subset(self.possible_roles(board, seat)),
                "a hand holds a role that it cannot",
            )?;
            require(
                (0..=GOLD).all(|good| board.goods(seat).get(good) <= 2 + 10 * board.set),
                "goods from nowhere",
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
        let points: u32 = board.points.iter().map(|&points| u32::from(points)).sum();
        require(potions().map(|potion| u32::from(potion.points)).sum::<u32>() <= points, "points were lost")?;
        let books = (board.set - u16::from(board.phase == Phase::Spell)).min(SPELLS.into());
        let seen = board.book_places.iter().filter(|&&place| place > 0).count();
        require(seen == usize::from(books) && board.books().count() == seen, "the books are miscounted")?;
        let played = (0..self.seating.0).fold(Roles::EMPTY, |roles, seat| roles | board.played.of(seat));
        require(played == board.led, "a role was played that nobody led")?;
        require(
            !board.bar_deck.is_empty()
                && board.bar_deck.is_subset(ALL_ROLES)
                && board.barred.len() <= self.bars(),
            "the bars are miscounted",
        )?;
        require(self.can_finish(board), "the seat that is asked cannot finish its action")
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
                can_pay
                    && board.spell as u8 >= Spell::Magus as u8
                    && self.top(board, board.spell.cauldrons()).is_some()
            }
            Phase::Pay(Purpose::Tithe | Purpose::TopUp) => can_pay && has_shelf,
            Phase::TopUpOrSkip => has_shelf && self.can_top_up(board),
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
