//! The cutpurse and the begging monk collect toward a shelf.

use witchcore::game::{Ask, Driver, Seat, UpTo};
use witchcore::util::bits::has;

use super::board::{Board, Phase, Picked, Purpose};
use super::cards::Role;
use super::goods::{GOLD, Goods};
use super::roles::{Next, due};
use super::{StepKind, WitchsBrew, action};

/// What a seat has of the goods that `role` collects.
#[inline(always)]
pub fn means(role: Role, goods: Goods) -> u16 {
    if role == Role::Cutpurse { goods.gold() } else { goods.ingredients() }
}

/// What `seat` must pay to the collector `role`.
#[inline(always)]
pub fn owed(board: &Board, role: Role, seat: Seat) -> u16 {
    let goods = board.goods(seat);
    let share = if role == Role::Cutpurse { goods.gold() / 3 } else { goods.ingredients() / 4 };
    share.saturating_sub(has(board.eased.into(), seat).into())
}

impl WitchsBrew {
    #[inline(always)]
    pub(super) fn collect_gold(&self, board: &mut Board) -> Option<Phase> {
        for seat in 0..self.seating.0 {
            let gold = owed(board, Role::Cutpurse, seat) * u16::from(seat != board.holder);
            board.goods[usize::from(seat)] -= Goods::of(GOLD, gold);
            board.piles[Role::Cutpurse.pile()] += gold;
        }
        self.count_pile(board)
    }

    /// Asks the next seat that owes the monk anything, or else counts the pile.
    #[inline(always)]
    pub(super) fn call_next_payer(&self, board: &mut Board) -> Option<Phase> {
        loop {
            board.seat = self.seating.after(board.seat, 1);
            if board.is_full() {
                return self.count_pile(board);
            }
            if let ingredients @ 1.. = owed(board, Role::BeggingMonk, board.seat) {
                return due(board, ingredients, Phase::Pay(Purpose::Tithe));
            }
        }
    }

    /// What the pile of `role`, whose stack must not be empty, lacks for the top shelf.
    #[inline(always)]
    pub(super) fn shortfall(&self, board: &Board, role: Role) -> u16 {
        u16::from(self.stack(board, role.shelves())[0].threshold).saturating_sub(board.piles[role.pile()])
    }

    #[inline(always)]
    pub(super) fn can_top_up(&self, board: &Board) -> bool {
        means(board.role, board.goods(board.seat)) >= self.shortfall(board, board.role)
    }

    #[inline(always)]
    fn count_pile(&self, board: &mut Board) -> Option<Phase> {
        if self.shortfall(board, board.role) > 0 {
            return self.can_top_up(board).then_some(Phase::TopUpOrSkip);
        }
        self.win_shelf(board);
        None
    }

    #[inline(always)]
    pub(super) fn top_up_or_skip<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        if driver.ask(Ask::seat(board.seat, StepKind::TopUp as u8, action::SKIP), UpTo(2))? == 0 {
            return Ok(None);
        }
        let shortfall = self.shortfall(board, board.role);
        if board.role == Role::BeggingMonk {
            return Ok(due(board, shortfall, Phase::Pay(Purpose::TopUp)));
        }
        *board.purse() -= Goods::of(GOLD, shortfall);
        self.win_shelf(board);
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn win_shelf(&self, board: &mut Board) {
        self.win(board, board.role.shelves());
        board.piles[board.role.pile()] = 0;
    }
}
