//! The seven verbs, with tokens, Tricks and mixes.

use witchcore::game::{AnyOf, Ask, Counted, Driver, EVERYONE, Seat, Seats, UpTo, singleton};
use witchcore::util::bits::{bit, lowest};
use witchcore::util::counts::Counts;

use super::board::{Board, Event, Next, Phase, Roll, World};
use super::cards::{TRICK, Verb, Verbs};
use super::places::{CENTER, Cards, FIRST_STASH_SLOT, List, Slot, Slots, absolute, owner, relative, stash};
use super::{MIXES, StepKind, TOKENS, TricksAndWits, action, outcome};

/// Lets `witnesses` see the card in a slot.
#[inline(always)]
pub fn show(world: &World, slot: Slot, witnesses: Seats, driver: &mut impl Driver<Event>) {
    let card = world.public.places.card(slot);
    driver.emit(Event::Saw { witnesses, slot, card, kind: world.secret.kind(card) });
}

/// Who may look at a slot at any time.
#[inline(always)]
fn keeper(slot: Slot) -> Seats {
    owner(slot).map_or(0, singleton)
}

impl TricksAndWits {
    #[inline(always)]
    pub(super) fn ask_slot<D: Driver<Event>>(
        &self,
        seat: Seat,
        kind: StepKind,
        slots: Slots,
        driver: &mut D,
    ) -> Result<Slot, D::Pause> {
        let choice =
            driver.ask(Ask::seat(seat, kind as u8, action::SLOT), relative(self.seating, slots, seat))?;
        Ok(absolute(self.seating, choice, seat))
    }

    #[inline(always)]
    pub(super) fn possible_verbs(&self, board: &Board, seat: Seat) -> Verbs {
        let places = &board.places;
        Verb::Peek.only()
            | Verb::Reveal.only()
            | Verb::Swap.only()
            | Verbs::only_if(Verb::Mark as u8, !self.is_witch(seat) & (places.marked.len() < TOKENS))
            | Verbs::only_if(Verb::Shuffle as u8, places.len(stash(seat)) >= 2)
            | Verbs::only_if(Verb::Push as u8, !places.occupied.is_subset(CENTER))
            | Verbs::only_if(Verb::Take as u8, places.occupied.intersects(CENTER))
    }

    #[inline(always)]
    pub(super) fn choose_verb<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        const SKIP: u8 = action::SKIP - action::VERB;
        let (board, seat) = (&world.public, world.public.seat);
        let choices = (board.verbs & self.possible_verbs(board, seat)).bits() | bit(SKIP);
        let is_full = board.places.len(stash(seat)) == self.stash_limit(seat);
        let verb = driver.ask(Ask::seat(seat, StepKind::Verb as u8, action::VERB), AnyOf(choices))?;
        world.public.verbs = Verbs::only(verb);
        Ok(if verb == SKIP {
            self.after_action(world)
        } else if verb == Verb::Shuffle as u8 {
            self.start_mix(world, stash(seat), driver)
        } else if (verb == Verb::Take as u8) & is_full {
            Phase::PutBack
        } else {
            Phase::Slot
        })
    }

    /// The slots that a seat may choose for a verb. A Witch must choose a token if she can.
    #[inline(always)]
    pub(super) fn slots_for(&self, board: &Board, seat: Seat, verb: Verb) -> Slots {
        let places = &board.places;
        // A table by verb, where a `match` would be a branch that cannot be predicted.
        const ANY: Slots = Slots::from_bits(u64::MAX);
        let allowed = [ANY - places.marked, ANY, ANY, ANY, ANY - CENTER, ANY, CENTER][verb as usize];
        let (offered, marked) = (places.occupied & allowed, places.marked & allowed);
        std::hint::select_unpredictable(self.is_witch(seat) & !marked.is_empty(), marked, offered)
    }

    #[inline(always)]
    pub(super) fn act_on_slot<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let (seat, verb) = (world.public.seat, world.public.verb());
        let slot = self.ask_slot(seat, StepKind::Slot, self.slots_for(&world.public, seat, verb), driver)?;
        let marked = &mut world.public.places.marked;
        *marked =
            (*marked - Slots::only_if(slot, self.is_witch(seat))) | Slots::only_if(slot, verb == Verb::Mark);
        world.public.chosen = Slots::only(slot);
        match verb {
            Verb::Push => {
                self.spring_trick(world, slot, driver);
                return Ok(Phase::Row);
            }
            Verb::Swap => return Ok(Phase::SecondSlot),
            Verb::Take => return Ok(Phase::Side),
            Verb::Peek => show(world, slot, singleton(seat), driver),
            Verb::Reveal => show(world, slot, EVERYONE, driver),
            Verb::Mark | Verb::Shuffle => {}
        }
        Ok(self.after_action(world))
    }

    /// If the card about to be moved lies with the other team, all learn whether it is a Trick.
    #[inline(always)]
    fn spring_trick(&self, world: &mut World, slot: Slot, driver: &mut impl Driver<Event>) {
        let (card, rivals) = (world.public.places.card(slot), !self.teammates(world.public.seat));
        let (is_guarded, is_trick) = (keeper(slot) & rivals != 0, world.secret.kind(card) == TRICK);
        if is_guarded & is_trick {
            show(world, slot, EVERYONE, driver);
            world.public.rolls.push(Roll { seat: lowest(keeper(slot).into()), for_trick: true });
        } else if is_guarded {
            driver.emit(Event::NoTrick { slot, card });
        }
    }

    #[inline(always)]
    pub(super) fn swap<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let (seat, first) = (world.public.seat, world.public.chosen.first_unchecked());
        let second = self.ask_slot(
            seat,
            StepKind::SecondSlot,
            world.public.places.occupied ^ Slots::only(first),
            driver,
        )?;
        world.public.places.marked -= Slots::only_if(second, self.is_witch(seat));
        // The latest roll is made first, so the first card's is added last.
        self.spring_trick(world, second, driver);
        self.spring_trick(world, first, driver);
        world.public.places.swap(first, second);
        show(world, first, keeper(first), driver);
        show(world, second, keeper(second), driver);
        Ok(self.after_action(world))
    }

    #[inline(always)]
    pub(super) fn put_back<D: Driver<Event>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let slot =
            self.ask_slot(board.seat, StepKind::PutBack, board.places.slots(stash(board.seat)), driver)?;
        board.chosen = Slots::only(slot);
        Ok(Phase::Row)
    }

    #[inline(always)]
    pub(super) fn move_to_row<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let Board { places, seat, chosen, .. } = &mut world.public;
        let row = driver.ask(Ask::seat(*seat, StepKind::Row as u8, action::ROW), places.rows_with_room())?;
        let card = places.remove(std::mem::take(chosen).first_unchecked());
        places.insert_unchecked(row, card, false);
        Ok(if world.public.verbs == Verb::Push.only() {
            self.start_mix(world, row, driver)
        } else {
            Phase::Slot
        })
    }

    #[inline(always)]
    pub(super) fn take<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let Board { places, seat, chosen, .. } = &mut world.public;
        let (seat, has_sides) = (*seat, !places.slots(stash(*seat)).is_empty());
        let at_left =
            has_sides && driver.ask(Ask::seat(seat, StepKind::Side as u8, action::LEFT), UpTo(2))? == 0;
        let card = places.remove(chosen.first_unchecked());
        let slot = places.insert_unchecked(stash(seat), card, at_left);
        show(world, slot, singleton(seat), driver);
        Ok(self.after_action(world))
    }

    #[inline(always)]
    fn start_mix(
        &self,
        World { public: board, secret: hidden }: &mut World,
        list: List,
        driver: &mut impl Driver<Event>,
    ) -> Phase {
        board.mixing = board.places.slots(list);
        board.places.marked -= board.mixing;
        let mut cards = Cards::EMPTY;
        for card in board.mixing.iter().map(|slot| board.places.card(slot)) {
            hidden.pool += Counts::one(hidden.kind(card));
            cards.insert(card);
        }
        if self.talk {
            board.drop_claims(cards);
        }
        driver.emit(Event::Mixed { cards: cards.resize() });
        Phase::Mix
    }

    #[inline(always)]
    pub(super) fn deal_mix<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        while !world.public.mixing.is_empty() {
            // The setup is a mix of all cards, and deals to the stashes first.
            let slot = world.public.mixing.next_after_unchecked(FIRST_STASH_SLOT - 1);
            let ask =
                Ask::chance(MIXES, StepKind::Card as u8, outcome::CARD).remaining(world.public.mixing.len());
            let kind = driver
                .ask(ask.seen_by(keeper(slot)), Counted(world.secret.pool, world.public.mixing.len()))?;
            world.secret.pool -= Counts::one(kind);
            world.secret.kinds[usize::from(world.public.places.card(slot))] = kind;
            world.public.mixing.toggle(slot);
            show(world, slot, keeper(slot), driver);
        }
        Ok(if world.public.in_turn() { self.after_action(world) } else { Phase::Deal(0) })
    }
}
