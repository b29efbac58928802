//! What each seat remembers. This is the one place where events reach a memory.

use super::Listener;
use crate::game::{InfoState, Knowledge, MAX_SEATS, ONLOOKER, Seat, Seats, WorldOf, singleton};
use crate::util::bits::members;

/// The memories of the `tracked` seats, which may include the [`ONLOOKER`].
#[derive(Clone)]
#[repr(C)] // Every event reads `tracked`, so it goes beside the memories that are in use.
pub struct Memories<G: Knowledge> {
    pub tracked: Seats,
    of: [G::Memory; MAX_SEATS + 1],
}

impl<G: Knowledge> Memories<G> {
    /// At the start of a game, with every seat and the onlooker tracked.
    pub fn new(rules: &G) -> Self {
        Self {
            tracked: rules.seating().all() | singleton(ONLOOKER),
            of: [rules.blank_memory(); MAX_SEATS + 1],
        }
    }

    /// In a sampled state: the seat that sampled keeps its memory, and each other seat knows what
    /// is `common` and its own cards.
    pub fn in_sample(rules: &G, info_state: InfoState<G>, common: &G::Memory, world: &WorldOf<G>) -> Self {
        let mut memories = Self { of: [*common; MAX_SEATS + 1], ..Self::new(rules) };
        for seat in rules.seating().clockwise(info_state.seat).skip(1) {
            rules.uncover(&mut memories.of[usize::from(seat)], singleton(seat), world);
        }
        memories.of[usize::from(info_state.seat)] = *info_state.memory;
        memories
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
}
