//! The four spells.

use witchcore::game::{Ask, Driver, Seat, singleton};
use witchcore::util::bits::mask_where;

use super::board::{Board, Event, Next, Phase, World};
use super::rules::pass;
use super::{
    BrewAndFool, CONJURE, CONJURED, Cards, Cauldron, SCRY, SPOIL, STEAL, StepKind, THEFTS, Targets, action,
    outcome,
};

impl BrewAndFool {
    #[inline(always)]
    pub(super) fn cast<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let board = &mut world.public;
        let (caster, spell) = (board.seat, board.spell());
        if spell == CONJURE {
            board.remaining = CONJURED;
            return Ok(Phase::Conjure);
        }
        let with_cards = mask_where(self.seating.0, |seat| board.hand_size(seat) > 0);
        let with_ingredients = mask_where(self.seating.0, |seat| board.cauldron(seat) != Cauldron::EMPTY);
        let seats = if spell == SPOIL { with_ingredients } else { with_cards };
        // Turned, the caster is the lowest member, which the shift drops.
        let targets = Targets::from_bits(self.seating.turned(seats, 1, caster) >> 1);
        if !targets.is_empty() {
            let target = self.seating.after(
                caster,
                1 + driver.ask(Ask::seat(caster, StepKind::Target as u8, action::TARGET), targets)?,
            );
            match spell {
                STEAL => return Ok(Phase::Steal(target)),
                SCRY => driver.emit(Event::Scried {
                    caster,
                    target,
                    hand: world.secret.hands[usize::from(target)],
                }),
                _ => return Ok(Phase::Spoil(target)),
            }
        }
        Ok(self.after_spell(board))
    }

    #[inline(always)]
    pub(super) fn steal<D: Driver<Event>>(&self, world: &mut World, victim: Seat, driver: &mut D) -> Next<D> {
        let thief = world.public.seat;
        let ask = Ask::chance(THEFTS, StepKind::Card as u8, outcome::CARD)
            .seen_by(singleton(thief) | singleton(victim));
        let kind = driver.ask(ask, world.secret.hands[usize::from(victim)])?;
        pass(world, victim, thief, kind, driver);
        Ok(self.after_spell(&mut world.public))
    }

    #[inline(always)]
    pub(super) fn spoil<D: Driver<Event>>(&self, board: &mut Board, victim: Seat, driver: &mut D) -> Next<D> {
        let kind = driver.ask(
            Ask::seat(board.seat, StepKind::Spoil as u8, action::SPOIL),
            board.cauldron(victim).kinds(),
        )?;
        board.cauldrons[usize::from(victim)] -= Cauldron::one(kind);
        board.discards += Cauldron::one(kind).into();
        Ok(self.after_spell(board))
    }

    #[inline(always)]
    pub(super) fn after_spell(&self, board: &mut Board) -> Phase {
        board.discards += Cards::one(board.spell());
        board.casting &= !singleton(board.seat);
        self.next_spell(board)
    }
}
