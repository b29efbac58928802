//! What a seat sees: its own cards, all that is face up, and the cards that pass through its hands.

use witchcore::game::table::{Table, TableWriter};
use witchcore::game::{
    Choices, EVERYONE, InfoState, Knowledge, MAX_SEATS, ObservationWriter, Seat, Seating, Seats, pack,
    saturate, singleton, take_one,
};
use witchcore::util::bits::members;
use witchcore::util::cpu::Portable;
use witchcore::util::rng::Stream;

use super::board::{Board, Event, Hidden, NOTHING, World, playable};
use super::memory::Memory;
use super::{BrewAndFool, Cards, INGREDIENTS, KINDS, SABOTAGE};

const DECK_KINDS: usize = SABOTAGE as usize;

impl Knowledge for BrewAndFool {
    type Memory = Memory;

    fn blank_memory(&self) -> Memory {
        Memory { known: [Cards::EMPTY; MAX_SEATS], deck_at_most: self.deck, sealed: [NOTHING; MAX_SEATS] }
    }

    #[inline(always)]
    fn witnesses(event: &Event) -> Seats {
        match *event {
            Event::Drew { seat, .. } | Event::Sealed { seat, .. } | Event::Scried { caster: seat, .. } => {
                singleton(seat)
            }
            Event::Passed { from, to, .. } => singleton(from) | singleton(to),
            Event::Refilled { .. }
            | Event::Shown { .. }
            | Event::PassedUnseen { .. }
            | Event::Deposited { .. } => EVERYONE,
        }
    }

    #[inline(always)]
    fn glimpse(event: &Event) -> Option<Event> {
        if let Event::Passed { from, .. } = *event { Some(Event::PassedUnseen { from }) } else { None }
    }

    #[inline(always)]
    fn remember(&self, memory: &mut Memory, event: &Event) {
        match *event {
            Event::Drew { seat, kind } => {
                memory.known[usize::from(seat)] += Cards::one(kind);
                memory.deck_at_most -= Cards::one(kind);
            }
            Event::Refilled { deck } => memory.deck_at_most = deck,
            Event::Sealed { seat, kind } => memory.sealed[usize::from(seat)] = kind,
            Event::Shown { played, taker } => {
                memory.sealed = [NOTHING; MAX_SEATS];
                (0..self.seating.0).zip(played).for_each(|(seat, kind)| memory.lose(seat, kind));
                if let Some(taker) = taker {
                    memory.known[usize::from(taker)] +=
                        played.into_iter().map(|kind| Cards::one_if(kind, kind < INGREDIENTS)).sum();
                }
            }
            Event::Passed { from, to, kind } => {
                memory.lose(from, kind);
                memory.known[usize::from(to)] += Cards::one(kind);
            }
            Event::PassedUnseen { from } => {
                memory.known[usize::from(from)] = memory.known[usize::from(from)].one_fewer_of_each()
            }
            Event::Scried { target, hand, .. } => memory.known[usize::from(target)] = hand,
            Event::Deposited { seat, kind } => memory.lose(seat, kind),
        }
    }

    fn narrate(&self, event: &Event) -> Option<String> {
        let name = |kind: u8| KINDS[usize::from(kind)];
        match *event {
            Event::Shown { played, .. } => {
                let shown = (0..).zip(played).filter(|&(_, kind)| kind != NOTHING);
                Some(
                    shown
                        .map(|(seat, kind)| format!("seat {seat} shows {}", name(kind)))
                        .collect::<Vec<_>>()
                        .join(", "),
                )
            }
            Event::Scried { target, hand, .. } => {
                let cards: Vec<_> =
                    hand.kinds().iter().map(|kind| format!("{} {}", hand.get(kind), name(kind))).collect();
                Some(format!("seat {target} holds {}", cards.join(", ")))
            }
            _ => None,
        }
    }

    fn uncover(&self, memory: &mut Memory, seats: Seats, world: &World) {
        for seat in members((seats & self.seating.all()).into()).map(usize::from) {
            (memory.known[seat], memory.sealed[seat]) = (world.secret.hands[seat], world.secret.sealed[seat]);
        }
        if seats == EVERYONE {
            memory.deck_at_most = world.secret.deck.counts();
        }
    }

    fn fits(&self, memory: &Memory, viewer: Seat, world: &World) -> bool {
        let hidden = &world.secret;
        let hand_fits = |seat: usize| match seat == usize::from(viewer) {
            true => (memory.known[seat], memory.sealed[seat]) == (hidden.hands[seat], hidden.sealed[seat]),
            false => hidden.hands[seat].covers(memory.known[seat]) && memory.sealed[seat] == NOTHING,
        };
        memory.deck_at_most.covers(hidden.deck.counts()) && (0..MAX_SEATS).all(hand_fits)
    }

    /// Chooses first which unseen cards are not in the deck, because only the deck has an upper bound.
    fn sampler(
        &self,
        InfoState { seat: viewer, public: board, memory }: InfoState<Self>,
    ) -> impl Fn(&mut Stream) -> Hidden {
        let unseen = self.deck - board.face_up() - memory.known.into_iter().sum();
        let deck_at_most =
            Cards::from_fn(SABOTAGE, |kind| unseen.get(kind).min(memory.deck_at_most.get(kind)));
        move |stream| {
            let mut deck = deck_at_most;
            for _ in board.deck_size..deck_at_most.total() {
                take_one(&mut deck, stream);
            }
            let mut hidden = Hidden { deck: deck.into(), hands: memory.known, sealed: memory.sealed };
            let mut in_hands = unseen - deck;
            for seat in self.seating.clockwise(viewer).skip(1) {
                let hand = &mut hidden.hands[usize::from(seat)];
                (hand.total()..board.hand_size(seat)).for_each(|_| *hand += take_one(&mut in_hands, stream));
                if self.has_sealed(board, seat) {
                    hidden.sealed[usize::from(seat)] = playable(*hand).pick(stream.word(), Portable);
                }
            }
            hidden
        }
    }

    fn table_field(&self, table: Table<Board, Memory>, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        super::table::field(self, table, name, out)
    }

    #[inline(always)]
    fn observe(
        &self,
        seating: Seating,
        InfoState { seat: viewer, public: board, memory }: InfoState<Self>,
        writer: &mut impl ObservationWriter,
    ) {
        writer.seat("royal", seating, viewer, board.royal());
        writer.numbers("round", [saturate(board.round)]);
        writer.seat_counts("cauldrons", seating, viewer, INGREDIENTS.into(), &board.cauldrons);
        writer.seat_numbers("hand_sizes", seating, viewer, pack(board.hand_sizes));
        writer.seat_counts("known", seating, viewer, DECK_KINDS, &memory.known);
        writer.field("played", &[seating.size(), KINDS.len()]);
        for kind in seating.clockwise(viewer).map(|seat| memory.played(board, seat)) {
            writer.put_counts(KINDS.len(), Cards::one_if(kind, kind != NOTHING));
        }
        writer.counts("discards", DECK_KINDS, board.discards);
        writer.numbers("deck_size", [board.deck_size]);
        writer.counts("deck_at_most", DECK_KINDS, memory.deck_at_most);
        writer.seats("casting", seating, viewer, board.casting);
        writer.seat("target", seating, viewer, board.target());
    }
}
