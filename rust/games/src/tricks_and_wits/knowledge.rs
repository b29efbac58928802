//! What a seat sees: every move, its own cards, and what it peeks at or is shown.

use witchcore::game::table::{Table, TableWriter};
use witchcore::game::{
    EVERYONE, InfoState, Knowledge, ObservationWriter, Seat, Seating, Seats, pack, singleton,
};
use witchcore::util::bits::{IndexUnchecked, members};
use witchcore::util::rng::Stream;

use super::board::{Board, Claim, Event, Hidden, Phase, World};
use super::cards::{ActionCards, BROOM, CARDS, KINDS, NUMBERS, PackedKinds, VERBS, numbered, pieces};
use super::memory::Memory;
use super::places::{
    Card, Cards, FIRST_STASH_SLOT, ROW_LENGTH, ROWS, STASH_LENGTH, Slots, relative, slot_name, stash,
};
use super::sampling::Arrangements;
use super::{MAX_PLAYERS, PairsLeave, TricksAndWits};

/// Even the rarest result, both specials in one stash of two, comes up once in 78 draws.
const TRIES_TO_FIT_THE_RESULT: u32 = 10_000;

impl Knowledge for TricksAndWits {
    type Memory = Memory;

    fn blank_memory(&self) -> Memory {
        Memory::BLANK
    }

    #[inline(always)]
    fn witnesses(event: &Event) -> Seats {
        match *event {
            Event::Saw { witnesses, .. } => witnesses,
            Event::Dealt { seat, .. } | Event::Sealed { seat, .. } => singleton(seat),
            Event::NoTrick { .. } | Event::Mixed { .. } | Event::Shown { .. } | Event::Refilled { .. } => {
                EVERYONE
            }
        }
    }

    #[inline(always)]
    fn remember(&self, memory: &mut Memory, event: &Event) {
        match *event {
            Event::Saw { card, kind, .. } => memory.learn(card, kind),
            Event::NoTrick { card, .. } => memory.learn_no_trick(card),
            Event::Mixed { cards } => memory.mix(cards),
            Event::Dealt { seat, card } => memory.hands[usize::from(seat)].insert(card),
            Event::Sealed { seat, number } => memory.sealed[usize::from(seat)] = number,
            Event::Shown { played } => {
                let discarded = played.into_iter().map(numbered).chain(memory.hands);
                memory.spent = discarded.fold(memory.spent, |spent, cards| spent | cards);
                (memory.hands, memory.sealed) = ([ActionCards::EMPTY; MAX_PLAYERS], [0; MAX_PLAYERS]);
            }
            Event::Refilled { team } => memory.spent -= self.decks.of_team[usize::from(team)],
        }
    }

    fn narrate(&self, event: &Event) -> Option<String> {
        match *event {
            Event::Saw { slot, kind, .. } => {
                Some(format!("{} is {}", slot_name(slot), KINDS[usize::from(kind)]))
            }
            Event::NoTrick { slot, .. } => Some(format!("{} is no trick", slot_name(slot))),
            Event::Shown { played } => Some(
                self.seating
                    .each(|seat| format!("seat {seat} shows {}", played[usize::from(seat)]))
                    .join(", "),
            ),
            _ => None,
        }
    }

    fn uncover(&self, memory: &mut Memory, seats: Seats, world: &World) {
        let (board, hidden) = (&world.public, &world.secret);
        let mut slots = if seats == EVERYONE { board.places.occupied } else { Slots::EMPTY };
        for seat in members((seats & self.seating.all()).into()) {
            slots |= board.places.slots(stash(seat));
            memory.hands[usize::from(seat)] = hidden.hands[usize::from(seat)];
            memory.sealed[usize::from(seat)] = hidden.sealed[usize::from(seat)];
        }
        for card in board.places.cards(slots - board.mixing).iter() {
            memory.learn(card, hidden.kind(card));
        }
        if seats == EVERYONE {
            board
                .places
                .cards(board.mixing)
                .iter()
                .for_each(|card| memory.kinds[usize::from(card)] = hidden.pool.kinds().resize());
            memory.spent = self.discards(hidden);
        }
    }

    fn fits(&self, memory: &Memory, viewer: Seat, world: &World) -> bool {
        let hidden = &world.secret;
        let knows_own_cards = |seat: usize| {
            let own = if seat == usize::from(viewer) {
                (hidden.hands[seat], hidden.sealed[seat])
            } else {
                (ActionCards::EMPTY, 0)
            };
            (memory.hands[seat], memory.sealed[seat]) == own
        };
        memory.allows(hidden.all_kinds(&world.public))
            && memory.spent.is_subset(self.discards(hidden))
            && (0..MAX_PLAYERS).all(knows_own_cards)
    }

    fn sampler(&self, info_state: InfoState<Self>) -> impl Fn(&mut Stream) -> Hidden {
        let arrangements = Arrangements::new(info_state.memory);
        move |stream| {
            let mut draw = || World {
                public: *info_state.public,
                secret: self.sample(info_state, &arrangements, stream),
            };
            let Phase::Over(ending) = info_state.public.phase else { return draw().secret };
            // The result is public and the cards stay face down, so only some arrangements are possible.
            let fitting =
                (0..TRIES_TO_FIT_THE_RESULT).map(|_| draw()).find(|world| self.ending(world) == ending);
            fitting.unwrap_or_else(draw).secret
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
        let places = &board.places;
        let slots = usize::from(FIRST_STASH_SLOT + STASH_LENGTH * seating.0);
        writer.field("cards", &[slots, KINDS.len()]);
        for row in 0..ROWS.len() as u8 {
            put_kinds(memory, places.list::<{ ROW_LENGTH as usize }>(row), writer);
        }
        for seat in seating.clockwise(viewer) {
            put_kinds(memory, places.list::<{ STASH_LENGTH as usize }>(stash(seat)), writer);
        }
        writer.flags("marked", slots, relative(seating, places.marked, viewer).bits());
        writer.flags("chosen", slots, relative(seating, board.chosen, viewer).bits());
        writer.flags("removed", 3, board.removed.bits() >> BROOM);
        writer.numbers("round", [board.round]);
        writer.seats("witches", seating, viewer, self.teammates(self.kids));
        writer.flags("hand", NUMBERS.into(), memory.hands.at_unchecked(viewer).bits());
        writer.seat_numbers("played", seating, viewer, pack(board.played) | pack(memory.sealed));
        writer.flags("spent", NUMBERS.into(), memory.spent.bits());
        writer.seat("turn", seating, viewer, board.in_turn().then_some(board.turn));
        writer.flags("verb", VERBS.into(), board.verbs.bits());
        writer.flags("second_action", VERBS.into(), board.second_action.bits());
        writer.numbers("rolls", [board.rolls.count(), board.trick_rolls]);
        if self.talk {
            writer.one_of(
                "saying",
                KINDS.len(),
                if let Phase::Point(kind) = board.phase { Some(kind) } else { None },
            );
            writer.field("claims", &[seating.size(), 2]);
            for seat in seating.clockwise(viewer) {
                let claim = board.claims[usize::from(seat)]
                    .and_then(|claim| Some((claim.kind, places.find(claim.card)?)));
                writer.put(
                    2,
                    claim.map_or(0, |(kind, slot)| {
                        pack([1 + kind, 1 + relative(seating, Slots::only(slot), viewer).first_unchecked()])
                    }),
                );
            }
        }
        if self.pairs_leave == PairsLeave::Last {
            writer.flags("leaving", 3, board.leaving.bits() >> BROOM);
        }
    }

    /// Numbers the cards by where they lie now, rather than by where they began.
    fn canonical(&self, InfoState { public: board, memory, .. }: InfoState<Self>) -> (Board, Memory) {
        let mut old_cards: Vec<_> =
            board.places.occupied.iter().map(|slot| board.places.card(slot)).collect();
        let mut removed: Vec<_> =
            (Cards::below(CARDS as u8) - board.places.cards(board.places.occupied)).iter().collect();
        removed.sort_by_key(|&card| memory.kinds(card).bits());
        old_cards.extend(removed);
        let renumber = |old| old_cards.iter().position(|&card| card == old).unwrap_or(0) as u8;
        let (mut board, mut memory) = (*board, *memory);
        (0..).zip(board.places.occupied.iter()).for_each(|(card, slot)| board.places.replace(slot, card));
        board.claims =
            board.claims.map(|claim| claim.map(|claim| Claim { card: renumber(claim.card), ..claim }));
        memory.kinds = std::array::from_fn(|card| {
            old_cards.get(card).map_or(PackedKinds::EMPTY, |&old| memory.kinds(old))
        });
        memory.whereabouts = memory.whereabouts.map(|cards| cards.iter().map(renumber).collect());
        (0..KINDS.len() as u8)
            .for_each(|kind| memory.whereabouts[pieces(kind)].sort_unstable_by_key(|cards| cards.bits()));
        (board, memory)
    }
}

impl TricksAndWits {
    pub(super) fn discards(&self, hidden: &Hidden) -> ActionCards {
        hidden.decks.iter().chain(&hidden.hands).fold(self.decks.all(), |cards, &held| cards - held)
    }
}

/// For each card, a flag for each kind that it may be.
#[inline(always)]
fn put_kinds<const N: usize>(memory: &Memory, cards: [Card; N], writer: &mut impl ObservationWriter) {
    for card in cards {
        writer.put_flags(KINDS.len(), memory.kinds(card).bits());
    }
}
