//! The seven verbs, with tokens, Tricks and mixes.

use super::board::{Board, Event, Phase, Roll};
use super::cards::{TRICK, Verb};
use super::places::{CENTER, FIRST_STASH_SLOT, List, Slot, absolute, owner, relative, stash};
use super::rules::{Game, Next};
use super::{MIXES, StepKind, TOKENS, TricksAndWits, action, outcome};
use crate::game::{AnyOf, Ask, Counted, Driver, EVERYONE, Seat, Seats, State, UpTo, just};
use crate::util::bits::{bit, bit_if, lowest, members, next_after, size};
use crate::util::counts::Counts;

/// Lets `witnesses` see the card in a slot.
#[inline(always)]
pub fn show(game: &Game, slot: Slot, witnesses: Seats, driver: &mut impl Driver<Event>) {
    let card = game.public.places.card(slot);
    driver.emit(Event::Saw { witnesses, slot, card, kind: game.secret.kind(card) });
}

/// Who may look at a slot at any time.
#[inline(always)]
fn keeper(slot: Slot) -> Seats {
    owner(slot).map_or(0, just)
}

impl TricksAndWits {
    #[inline(always)]
    pub(super) fn ask_slot<D: Driver<Event>>(
        &self,
        seat: Seat,
        kind: StepKind,
        slots: u64,
        driver: &mut D,
    ) -> Result<Slot, D::Pause> {
        let choice =
            driver.ask(Ask::seat(seat, kind as u8, action::SLOT), AnyOf(relative(self.ring, slots, seat)))?;
        Ok(absolute(self.ring, choice, seat))
    }

    #[inline(always)]
    pub(super) fn possible_verbs(&self, board: &Board, seat: Seat) -> u64 {
        let places = &board.places;
        u64::from(Verb::Peek.only() | Verb::Reveal.only() | Verb::Swap.only())
            | bit_if(Verb::Mark as u8, !self.is_witch(seat) & (size(places.marked) < TOKENS))
            | bit_if(Verb::Shuffle as u8, places.len(stash(seat)) >= 2)
            | bit_if(Verb::Push as u8, places.occupied & !CENTER != 0)
            | bit_if(Verb::Take as u8, places.occupied & CENTER != 0)
    }

    #[inline(always)]
    pub(super) fn choose_verb<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        const SKIP: u8 = action::SKIP - action::VERB;
        let (board, seat) = (&game.public, game.public.seat);
        let choices = u64::from(board.verbs) & self.possible_verbs(board, seat) | bit(SKIP);
        let is_full = board.places.len(stash(seat)) == self.stash_limit(seat);
        let verb = driver.ask(Ask::seat(seat, StepKind::Verb as u8, action::VERB), AnyOf(choices))?;
        game.public.verbs = 1 << verb;
        Ok(if verb == SKIP {
            self.after_action(game)
        } else if verb == Verb::Shuffle as u8 {
            self.start_mix(game, stash(seat), driver)
        } else if (verb == Verb::Take as u8) & is_full {
            Phase::PutBack
        } else {
            Phase::Slot
        })
    }

    /// The slots that a seat may choose for a verb. A Witch must choose a token if she can.
    #[inline(always)]
    pub(super) fn slots_for(&self, board: &Board, seat: Seat, verb: Verb) -> u64 {
        let places = &board.places;
        let allowed = [!places.marked, !0, !0, !0, !CENTER, !0, CENTER][verb as usize];
        let (offered, marked) = (places.occupied & allowed, places.marked & allowed);
        std::hint::select_unpredictable(self.is_witch(seat) & (marked != 0), marked, offered)
    }

    #[inline(always)]
    pub(super) fn act_on_slot<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        let (seat, verb) = (game.public.seat, game.public.verb());
        let slot = self.ask_slot(seat, StepKind::Slot, self.slots_for(&game.public, seat, verb), driver)?;
        let marked = &mut game.public.places.marked;
        *marked = *marked & !bit_if(slot, self.is_witch(seat)) | bit_if(slot, verb == Verb::Mark);
        game.public.chosen = bit(slot);
        match verb {
            Verb::Push => {
                self.spring_trick(game, slot, driver);
                return Ok(Phase::Row);
            }
            Verb::Swap => return Ok(Phase::SecondSlot),
            Verb::Take => return Ok(Phase::Side),
            Verb::Peek => show(game, slot, just(seat), driver),
            Verb::Reveal => show(game, slot, EVERYONE, driver),
            Verb::Mark | Verb::Shuffle => {}
        }
        Ok(self.after_action(game))
    }

    /// If the card about to be moved lies with the other team, all learn whether it is a Trick.
    #[inline(always)]
    fn spring_trick(&self, game: &mut Game, slot: Slot, driver: &mut impl Driver<Event>) {
        let (card, rivals) = (game.public.places.card(slot), !self.teammates(game.public.seat));
        let (is_guarded, is_trick) = (keeper(slot) & rivals != 0, game.secret.kind(card) == TRICK);
        if is_guarded & is_trick {
            show(game, slot, EVERYONE, driver);
            game.public.rolls.push(Roll { seat: lowest(keeper(slot).into()), for_trick: true });
        } else if is_guarded {
            driver.emit(Event::NoTrick { slot, card });
        }
    }

    #[inline(always)]
    pub(super) fn swap<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        let (seat, first) = (game.public.seat, lowest(game.public.chosen));
        let second =
            self.ask_slot(seat, StepKind::SecondSlot, game.public.places.occupied ^ bit(first), driver)?;
        game.public.places.marked &= !bit_if(second, self.is_witch(seat));
        // The latest roll is made first, so the first card's is added last.
        self.spring_trick(game, second, driver);
        self.spring_trick(game, first, driver);
        game.public.places.swap(first, second);
        show(game, first, keeper(first), driver);
        show(game, second, keeper(second), driver);
        Ok(self.after_action(game))
    }

    #[inline(always)]
    pub(super) fn put_back<D: Driver<Event>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let slot =
            self.ask_slot(board.seat, StepKind::PutBack, board.places.slots(stash(board.seat)), driver)?;
        board.chosen = bit(slot);
        Ok(Phase::Row)
    }

    #[inline(always)]
    pub(super) fn move_to_row<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        let Board { places, seat, chosen, .. } = &mut game.public;
        let row =
            driver.ask(Ask::seat(*seat, StepKind::Row as u8, action::ROW), AnyOf(places.rows_with_room()))?;
        let card = places.remove(lowest(std::mem::take(chosen)));
        places.insert(row, card, false);
        Ok(if game.public.verbs == Verb::Push.only() {
            self.start_mix(game, row, driver)
        } else {
            Phase::Slot
        })
    }

    #[inline(always)]
    pub(super) fn take<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        let Board { places, seat, chosen, .. } = &mut game.public;
        let (seat, has_sides) = (*seat, places.slots(stash(*seat)) != 0);
        let at_left =
            has_sides && driver.ask(Ask::seat(seat, StepKind::Side as u8, action::LEFT), UpTo(2))? == 0;
        let card = places.remove(lowest(*chosen));
        let slot = places.insert(stash(seat), card, at_left);
        show(game, slot, just(seat), driver);
        Ok(self.after_action(game))
    }

    #[inline(always)]
    fn start_mix(
        &self,
        State { public: board, secret: hidden }: &mut Game,
        list: List,
        driver: &mut impl Driver<Event>,
    ) -> Phase {
        board.mixing = board.places.slots(list);
        board.places.marked &= !board.mixing;
        let mut cards = 0;
        for card in members(board.mixing).map(|slot| board.places.card(slot)) {
            hidden.pool += Counts::one(hidden.kind(card));
            cards |= bit(card);
        }
        if self.talk {
            board.drop_claims(cards);
        }
        driver.emit(Event::Mixed { cards: cards as u16 });
        Phase::Mix
    }

    #[inline(always)]
    pub(super) fn deal_mix<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        while game.public.mixing != 0 {
            // The setup is a mix of all cards, and deals to the stashes first.
            let slot = next_after(game.public.mixing, FIRST_STASH_SLOT - 1);
            let ask =
                Ask::chance(MIXES, StepKind::Card as u8, outcome::CARD).remaining(size(game.public.mixing));
            let kind =
                driver.ask(ask.seen_by(keeper(slot)), Counted(game.secret.pool, size(game.public.mixing)))?;
            game.secret.pool -= Counts::one(kind);
            game.secret.kinds[usize::from(game.public.places.card(slot))] = kind;
            game.public.mixing ^= bit(slot);
            show(game, slot, keeper(slot), driver);
        }
        Ok(if game.public.in_turn() { self.after_action(game) } else { Phase::Deal(0) })
    }
}
