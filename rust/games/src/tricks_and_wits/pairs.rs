//! Matching pairs, which earn two rolls and leave the game.

use witchcore::game::{AnyOf, Ask, Driver, EVERYONE};
use witchcore::util::bits::{bit, bit_if};

use super::actions::show;
use super::board::{Event, Next, Phase, Roll, World};
use super::cards::PAIRING;
use super::places::{Slots, stash};
use super::rules::{played, stash_kinds};
use super::{PairsLeave, StepKind, TricksAndWits, action};

impl TricksAndWits {
    #[inline(always)]
    pub(super) fn pair<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        const END: u8 = action::END - action::PAIR;
        let seat = world.public.seat;
        let twice = stash_kinds(world, seat).one_fewer_of_each().kinds() & PAIRING;
        let choices = AnyOf(bit_if(0, !twice.is_empty()) | bit(END));
        if driver.ask(Ask::seat(seat, StepKind::Pair as u8, action::PAIR), choices)? == END {
            return Ok(self.next_turn(world, played(&world.public)));
        }
        world.public.leaving = twice.resize();
        let slots = show_pair(world, world.public.places.slots(stash(seat)), driver);
        if self.pairs_leave == PairsLeave::First {
            remove_pair(world, slots);
        }
        for _ in 0..2 {
            world.public.rolls.push(Roll { seat, for_trick: false });
        }
        Ok(self.after_action(world))
    }

    /// A pair that stayed for its rolls leaves from wherever they have taken it.
    #[inline(always)]
    pub(super) fn leave(&self, world: &mut World, driver: &mut impl Driver<Event>) -> Phase {
        let slots = show_pair(world, world.public.places.occupied, driver);
        remove_pair(world, slots);
        self.after_action(world)
    }
}

/// Shows everyone the two cards that are leaving, and gives their slots.
#[inline(always)]
fn show_pair(world: &World, among: Slots, driver: &mut impl Driver<Event>) -> Slots {
    let is_leaving =
        |&slot: &u8| world.public.leaving.contains(world.secret.kind(world.public.places.card(slot)));
    let slots: Slots = among.iter().filter(is_leaving).collect();
    for slot in slots.iter() {
        show(world, slot, EVERYONE, driver);
    }
    slots
}

#[inline(always)]
fn remove_pair(World { public: board, .. }: &mut World, slots: Slots) {
    let first = slots.first_unchecked();
    board.drop_claims(board.places.cards(slots));
    // The later card goes first, since a list closes up toward the left.
    for slot in [(slots ^ Slots::only(first)).first_unchecked(), first] {
        board.places.remove(slot);
    }
    board.removed |= std::mem::take(&mut board.leaving);
}
