//! What a seat sees: everything but the other seats' picks.

use witchcore::game::table::{Table, TableWriter};
use witchcore::game::{
    InfoState, Knowledge, ObservationWriter, Seat, Seating, Seats, WorldOf, pack, saturate, singleton,
    take_some,
};
use witchcore::util::bits::{bit_if, members};
use witchcore::util::rng::Stream;

use super::WitchsBrew;
use super::board::{Board, Phase, Picked, Picks, RoleSets};
use super::cards::{ALL_ROLES, COLLECTORS, FIRST_SHELVES, METALS, ROLES, Roles, SPELLS, STACKS};
use super::goods::GOODS;

impl WitchsBrew {
    /// The roles that `seat` may hold, for all that is public.
    #[inline(always)]
    pub(super) fn possible_roles(&self, board: &Board, seat: Seat) -> Roles {
        ALL_ROLES - (board.played.of(seat) | self.passed(board).of(seat) | board.barred)
    }
}

impl Knowledge for WitchsBrew {
    type Memory = Picks;

    fn blank_memory(&self) -> Picks {
        Picks::default()
    }

    #[inline(always)]
    fn witnesses(event: &Picked) -> Seats {
        singleton(event.seat)
    }

    #[inline(always)]
    fn remember(&self, Picks(picks): &mut Picks, &Picked { seat, role, first }: &Picked) {
        if first {
            *picks = RoleSets::default();
        }
        picks.toggle(seat, role);
    }

    fn uncover(&self, Picks(picks): &mut Picks, seats: Seats, world: &WorldOf<Self>) {
        for seat in members((seats & self.seating.all()).into()) {
            picks.extend(seat, world.secret.of(seat));
        }
    }

    fn fits(&self, picks: &Picks, seat: Seat, world: &WorldOf<Self>) -> bool {
        if seat < self.seating.0 {
            picks.hand(&world.public, seat) == world.secret.of(seat)
        } else {
            *picks == Picks::default()
        }
    }

    fn sampler(
        &self,
        InfoState { seat: viewer, public: board, memory }: InfoState<Self>,
    ) -> impl Fn(&mut Stream) -> RoleSets {
        move |stream| {
            let mut hands = RoleSets::only(viewer, memory.hand(board, viewer));
            for seat in self.seating.clockwise(viewer).skip(1) {
                let hand = take_some(&mut self.possible_roles(board, seat), board.hand_size(seat), stream);
                hands.extend(seat, hand);
            }
            hands
        }
    }

    fn table_field(&self, table: Table<Board, Picks>, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        super::table::field(self, table, name, out)
    }

    #[inline(always)]
    fn observe(
        &self,
        seating: Seating,
        InfoState { seat: viewer, public: board, memory }: InfoState<Self>,
        writer: &mut impl ObservationWriter,
    ) {
        let roles = usize::from(ROLES);
        writer.field("goods", &[seating.size(), GOODS.len()]);
        for seat in seating.clockwise(viewer) {
            writer.put(GOODS.len(), board.goods(seat).saturated());
        }
        writer.seat_numbers("points", seating, viewer, pack(board.points.map(saturate)));
        writer.seat_numbers("hand_sizes", seating, viewer, pack(board.hand_sizes));
        writer.flags("hand", roles, memory.hand(board, viewer).bits());
        for (name, sets) in [("played", board.played), ("passed", self.passed(board))] {
            writer.field(name, &[seating.size(), roles]);
            writer.put_flags(seating.size() * roles, seating.turned(sets.0, ROLES, viewer));
        }
        writer.field("cauldrons", &[METALS.len(), 6]);
        for stack in 0..FIRST_SHELVES {
            writer.put(6, self.top(board, stack).map_or(0, |top| top.observed));
        }
        writer.field("shelves", &[COLLECTORS.len(), 4]);
        for stack in FIRST_SHELVES..STACKS as u8 {
            writer.put(4, self.top(board, stack).map_or(0, |top| top.observed));
        }
        writer.numbers("piles", board.piles.map(saturate));
        writer.numbers("ravens", [board.ravens]);
        writer.one_of("spell", SPELLS.into(), (board.phase != Phase::Spell).then_some(board.spell as u8));
        writer.numbers("spells_seen", board.book_places);
        if self.barred_roles {
            writer.flags("barred", roles, board.barred.bits());
        }
        writer.numbers("set_number", [saturate(board.set)]);
        writer.one_of("role", roles, board.round().map(|role| role as u8));
        writer.seat("leader", seating, viewer, Some(board.leader));
        writer.seats("holder", seating, viewer, bit_if(board.holder, board.round().is_some()) as Seats);
        writer.seats("eased", seating, viewer, board.eased);
    }

    fn canonical(&self, InfoState { seat, public: board, memory }: InfoState<Self>) -> (Board, Picks) {
        (*board, Picks(RoleSets::only(seat, memory.hand(board, seat))))
    }
}
