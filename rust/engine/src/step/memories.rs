//! What each seat remembers. This is the one place where events reach a memory.

use super::Listener;
use crate::game::{InfoState, Knowledge, MAX_SEATS, ONLOOKER, Seat, Seats, WorldOf, singleton};
use crate::util::bits::members;

/// The memories of the `tracked` seats, which may include the [`ONLOOKER`].
#[repr(C)] // Every event reads `tracked`, so it goes beside the memories that are in use.
pub struct Memories<G: Knowledge> {
    pub tracked: Seats,
    of: [G::Memory; MAX_SEATS + 1],
}

impl<G: Knowledge> Clone for Memories<G> {
    #[inline]
    fn clone(&self) -> Self {
        Self { tracked: self.tracked, of: self.of.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.tracked = source.tracked;
        self.of.clone_from(&source.of);
    }
}

impl<G: Knowledge> Memories<G> {
    /// At the start of a game, with every seat and the onlooker tracked.
    pub fn new(rules: &G) -> Self {
        Self {
            tracked: rules.seating().all() | singleton(ONLOOKER),
            of: std::array::from_fn(|_| rules.blank_memory()),
        }
    }

    /// Begins anew with the memories of the `tracked` seats in `source`. The others keep what they held.
    #[inline]
    pub fn restart(&mut self, source: &Self, tracked: Seats) {
        self.tracked = tracked;
        members(tracked.into()).for_each(|seat| self.of[usize::from(seat)].clone_from(source.of(seat)));
    }

    /// As [`Memories::restart`], in a sampled world: the seat that sampled keeps its memory, and each other seat
    /// knows what is `common` and its own cards.
    #[inline]
    pub fn enter_sample(
        &mut self,
        rules: &G,
        (info_state, common): (InfoState<G>, &G::Memory),
        world: &WorldOf<G>,
        tracked: Seats,
    ) {
        self.tracked = tracked;
        for seat in members(tracked.into()) {
            let memory = &mut self.of[usize::from(seat)];
            memory.clone_from(if seat == info_state.seat { info_state.memory } else { common });
            if seat != info_state.seat && seat != ONLOOKER {
                rules.uncover(memory, singleton(seat), world);
            }
        }
    }

    #[inline(always)]
    pub fn by_seat(&self) -> &[G::Memory] {
        &self.of
    }

    #[inline(always)]
    pub fn of(&self, seat: Seat) -> &G::Memory {
        &self.of[usize::from(seat)]
    }

    #[inline(always)]
    pub fn info_state<'a>(&'a self, seat: Seat, public: &'a G::Public) -> InfoState<'a, G> {
        InfoState { seat, public, memory: self.of(seat) }
    }

    #[inline(always)]
    pub fn remembering<'a>(&'a mut self, rules: &'a G) -> Remembering<'a, G> {
        Remembering { rules, memories: self }
    }
}

/// Passes each event, as far as each seat saw it, to that seat's memory.
pub struct Remembering<'a, G: Knowledge> {
    rules: &'a G,
    memories: &'a mut Memories<G>,
}

impl<G: Knowledge> Remembering<'_, G> {
    #[inline(always)]
    fn tell(&mut self, seats: Seats, event: &G::Event) {
        for seat in members((self.memories.tracked & seats).into()) {
            self.rules.remember(&mut self.memories.of[usize::from(seat)], event);
        }
    }
}

impl<G: Knowledge> Listener<G::Event> for Remembering<'_, G> {
    #[inline(always)]
    fn event(&mut self, event: &G::Event) {
        let witnesses = G::witnesses(event);
        self.tell(witnesses, event);
        if let Some(glimpse) = G::glimpse(event) {
            self.tell(!witnesses, &glimpse);
        }
    }

    #[inline(always)]
    fn is_heard(&self) -> bool {
        self.memories.tracked != 0
    }
}
