//! The full actions, favors and spells. Each step gives the next phase, or none once the action is over.

use witchcore::game::{AnyOf, Ask, Driver, UpTo, singleton};

use super::board::{Board, Phase, Picked, Purpose};
use super::cards::{METALS, Role, Spell, Stacks};
use super::goods::{COLORS, GOLD, Goods};
use super::{StepKind, WitchsBrew, action};

pub type Next<D> = Result<Option<Phase>, <D as Driver<Picked>>::Pause>;

/// What a cauldron costs on top when it is won as a favor.
#[inline(always)]
pub fn surcharge(full: bool) -> Goods {
    Goods::of(GOLD, if full { 0 } else { 2 })
}

impl WitchsBrew {
    #[inline(always)]
    fn can_afford(&self, board: &Board, stack: u8, goods: Goods, extra: Goods) -> bool {
        self.top(board, stack).is_some_and(|top| goods.covers(top.cost + extra))
    }

    /// The stacks whose top cauldron `goods` pay for.
    #[inline(always)]
    pub(super) fn affordable(&self, board: &Board, goods: Goods) -> Stacks {
        Stacks::from_fn(METALS.len() as u8, |stack| self.can_afford(board, stack, goods, Goods::NONE))
    }

    /// Whether a seat with `goods` meets the condition of a role's full action or favor.
    #[inline(always)]
    pub(super) fn can_use(&self, board: &Board, role: Role, goods: Goods, full: bool) -> bool {
        match role {
            Role::WolfKeeper | Role::SnakeHunter | Role::HerbCollector => true,
            Role::Alchemist => goods.ingredients() > 0,
            Role::FortuneTeller | Role::Assistant => goods.gold() > 0,
            Role::Wizard | Role::Witch | Role::Druid => {
                self.can_afford(board, role.cauldrons(), goods, surcharge(full))
            }
            Role::Warlock => !full || self.can_cast(board, goods),
            Role::Cutpurse | Role::BeggingMonk => self.top(board, role.shelves()).is_some(),
        }
    }

    #[inline(always)]
    fn can_cast(&self, board: &Board, goods: Goods) -> bool {
        match board.spell {
            Spell::Copia => true,
            Spell::Optio => !self.affordable(board, goods).is_empty(),
            spell @ (Spell::Lupus | Spell::Serpens | Spell::Herba) => goods.get(spell.color()) > 0,
            spell => self
                .top(board, spell.cauldrons())
                .is_some_and(|top| goods.ingredients() >= top.cost.ingredients()),
        }
    }

    #[inline(always)]
    pub(super) fn use_or_skip<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        if driver.ask(Ask::seat(board.seat, StepKind::Use as u8, action::USE), UpTo(2))? != 0 {
            return Ok(None);
        }
        let (role, full) = (board.role, board.is_full());
        let three_or_one = if full { 3 } else { 1 };
        match role {
            Role::WolfKeeper | Role::SnakeHunter | Role::HerbCollector => {
                *board.purse() += Goods::of(role as u8, three_or_one)
            }
            Role::Alchemist => return Ok(due(board, 1, Phase::Pay(Purpose::Gold))),
            Role::FortuneTeller => {
                *board.purse() -= Goods::of(GOLD, 1);
                board.score(if full { 2 } else { 1 });
            }
            Role::Assistant => {
                *board.purse() -= Goods::of(GOLD, 1);
                return Ok(due(board, three_or_one, Phase::Take));
            }
            Role::Wizard | Role::Witch | Role::Druid => {
                let cost = self.win(board, role.cauldrons());
                *board.purse() -= cost + surcharge(full);
                return Ok((board.purse().ingredients() > 0).then_some(Phase::ExtraVial));
            }
            Role::Warlock if full => return Ok(self.cast(board)),
            Role::Warlock => *board.purse() += Goods::of(GOLD, 1),
            Role::Cutpurse if full => return Ok(self.collect_gold(board)),
            Role::BeggingMonk if full => return Ok(self.call_next_payer(board)),
            Role::Cutpurse | Role::BeggingMonk => board.eased |= singleton(board.seat),
        }
        Ok(None)
    }

    #[inline(always)]
    fn cast(&self, board: &mut Board) -> Option<Phase> {
        match board.spell {
            Spell::Copia => due(board, 3, Phase::Take),
            Spell::Optio => Some(Phase::Buy),
            spell @ (Spell::Lupus | Spell::Serpens | Spell::Herba) => {
                *board.purse() -= Goods::of(spell.color(), 1);
                board.score(2);
                None
            }
            spell => due(
                board,
                self.stack(board, spell.cauldrons())[0].cost.ingredients(),
                Phase::Pay(Purpose::Cauldron),
            ),
        }
    }

    #[inline(always)]
    pub(super) fn pay<D: Driver<Picked>>(
        &self,
        board: &mut Board,
        purpose: Purpose,
        driver: &mut D,
    ) -> Next<D> {
        while board.remaining > 0 {
            let ask = Ask::seat(board.seat, StepKind::Pay as u8, action::PAY).remaining(board.remaining);
            let color = driver.ask(ask, board.purse().colors())?;
            *board.purse() -= Goods::of(color, 1);
            board.piles[Role::BeggingMonk.pile()] +=
                u16::from(matches!(purpose, Purpose::Tithe | Purpose::TopUp));
            board.remaining -= 1;
        }
        match purpose {
            Purpose::Gold => {
                let gold = Goods::of(GOLD, if board.is_full() { 5 } else { 2 });
                *board.purse() += gold;
            }
            Purpose::Cauldron => drop(self.win(board, board.spell.cauldrons())),
            Purpose::Tithe => return Ok(self.call_next_payer(board)),
            Purpose::TopUp => self.win_shelf(board),
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn extra_vial<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        const PAY: u8 = action::PAY - action::SKIP;
        let choices = AnyOf(1 | board.purse().colors().bits() << PAY);
        if let Some(color) =
            driver.ask(Ask::seat(board.seat, StepKind::Pay as u8, action::SKIP), choices)?.checked_sub(PAY)
        {
            *board.purse() -= Goods::of(color, 1);
            board.score(1);
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn take<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        while board.remaining > 0 {
            let color = driver.ask(
                Ask::seat(board.seat, StepKind::Take as u8, action::TAKE).remaining(board.remaining),
                UpTo(COLORS),
            )?;
            *board.purse() += Goods::of(color, 1);
            board.remaining -= 1;
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn buy<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let choices = self.affordable(board, board.goods(board.seat));
        let stack = driver.ask(Ask::seat(board.seat, StepKind::Buy as u8, action::BUY), choices)?;
        let cost = self.win(board, stack);
        *board.purse() -= cost;
        Ok(None)
    }
}

/// Goes on to a phase that repeats `times` times.
#[inline(always)]
pub fn due(board: &mut Board, times: u16, phase: Phase) -> Option<Phase> {
    board.remaining = times;
    Some(phase)
}
