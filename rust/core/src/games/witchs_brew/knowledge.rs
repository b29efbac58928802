//! What a seat sees: everything but the other seats' picks.

use serde_json::{Value, json};
use strum::VariantNames;

use super::WitchsBrew;
use super::board::{ALL_ROLES, Board, Phase, RoleSets};
use super::cards::{COLLECTORS, FIRST_SHELVES, METALS, Potion, ROLES, Role, SPELLS, STACKS, Spell};
use super::goods::{COLORS, GOODS};
use super::rules::Picked;
use crate::game::{
    Canvas, Knowledge, Ring, Seat, Seats, Sight, StateOf, by_name, just, named, pack, saturate, take_some,
};
use crate::util::bits::{bit_if, has, members};
use crate::util::rng::Stream;

/// The picks that a seat knows of, whether played yet or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Picks(RoleSets);

impl Picks {
    /// The hand of a seat whose picks are known.
    #[inline(always)]
    pub fn hand(self, board: &Board, seat: Seat) -> u64 {
        // Until a seat's first pick of a set, its picks are still those of the last one.
        self.0.of(seat) & !board.played.of(seat) & u64::from(board.hand_size(seat) > 0).wrapping_neg()
    }
}

impl WitchsBrew {
    /// The roles that `seat` may hold, for all that is public.
    #[inline(always)]
    pub(super) fn possible_roles(&self, board: &Board, seat: Seat) -> u64 {
        ALL_ROLES & !(board.played.of(seat) | self.passed(board).of(seat) | u64::from(board.barred))
    }
}

impl Knowledge for WitchsBrew {
    type Memory = Picks;

    fn blank_memory(&self) -> Picks {
        Picks::default()
    }

    #[inline(always)]
    fn witnesses(event: &Picked) -> Seats {
        just(event.seat)
    }

    #[inline(always)]
    fn remember(&self, Picks(picks): &mut Picks, &Picked { seat, role, first }: &Picked) {
        if first {
            *picks = RoleSets::default();
        }
        picks.toggle(seat, role);
    }

    fn uncover(&self, Picks(picks): &mut Picks, seats: Seats, state: &StateOf<Self>) {
        for seat in members((seats & self.ring.all()).into()) {
            picks.0 |= RoleSets::only(seat, state.secret.of(seat)).0;
        }
    }

    fn fits(&self, picks: &Picks, seat: Seat, state: &StateOf<Self>) -> bool {
        if seat < self.ring.0 {
            picks.hand(&state.public, seat) == state.secret.of(seat)
        } else {
            *picks == Picks::default()
        }
    }

    fn sampler(
        &self,
        Sight { seat: viewer, public: board, memory }: Sight<Self>,
    ) -> impl Fn(&mut Stream) -> RoleSets {
        move |stream| {
            let mut hands = RoleSets::only(viewer, memory.hand(board, viewer));
            for seat in self.ring.clockwise(viewer).skip(1) {
                let hand = take_some(&mut self.possible_roles(board, seat), board.hand_size(seat), stream);
                hands.0 |= RoleSets::only(seat, hand).0;
            }
            hands
        }
    }

    fn show(&self, board: &Board, picks: &Picks, open: Seats) -> Value {
        let (ring, roles) = (self.ring, |set| named(Role::VARIANTS, set));
        let cost = |potion: &Potion| by_name(&GOODS[..COLORS.into()], |color| potion.cost.get(color));
        let cauldron =
            |potion: &Potion| json!({"cost": cost(potion), "points": potion.points, "raven": potion.raven});
        let shelf = |potion: &Potion| json!({"threshold": potion.threshold, "points": potion.points, "raven": potion.raven});
        let spell = |spell: Spell| Spell::VARIANTS[spell as usize];
        json!({
            "goods": ring.each(|seat| by_name(&GOODS, |good| board.goods(seat).get(good))),
            "points": board.points[..ring.size()],
            "hand_sizes": ring.each(|seat| board.hand_size(seat)),
            "hands": ring.each(|seat| has(open.into(), seat).then(|| roles(picks.hand(board, seat)))),
            "played": ring.each(|seat| roles(board.played.of(seat))),
            "passed": ring.each(|seat| roles(self.passed(board).of(seat))),
            "cauldrons": by_name(&METALS, |stack| self.stack(board, stack).iter().map(cauldron).collect::<Value>()),
            "shelves": by_name(&COLLECTORS, |pile| self.stack(board, FIRST_SHELVES + pile).iter().map(shelf).collect::<Value>()),
            "piles": by_name(&COLLECTORS, |pile| board.piles[usize::from(pile)]),
            "ravens": board.ravens,
            "spell": (board.phase != Phase::Spell).then(|| spell(board.spell)),
            "spells_seen": board.books().map(spell).collect::<Value>(),
            "barred": roles(board.barred.into()),
            "set_number": board.set,
            "role": board.round().map(|role| Role::VARIANTS[role as usize]),
            "leader": board.leader,
            "holder": board.round().map(|_| board.holder),
            "eased": members(board.eased.into()).collect::<Value>(),
        })
    }

    #[inline(always)]
    fn observe(
        &self,
        ring: Ring,
        Sight { seat: viewer, public: board, memory }: Sight<Self>,
        canvas: &mut impl Canvas,
    ) {
        let roles = usize::from(ROLES);
        canvas.field("goods", &[ring.size(), GOODS.len()]);
        for seat in ring.clockwise(viewer) {
            canvas.put(GOODS.len(), board.goods(seat).saturated());
        }
        canvas.seat_numbers("points", ring, viewer, pack(board.points.map(saturate)));
        canvas.seat_numbers("hand_sizes", ring, viewer, pack(board.hand_sizes));
        canvas.flags("hand", roles, memory.hand(board, viewer));
        for (name, sets) in [("played", board.played), ("passed", self.passed(board))] {
            canvas.field(name, &[ring.size(), roles]);
            canvas.put_flags(ring.size() * roles, ring.turned(sets.0, ROLES, viewer));
        }
        canvas.field("cauldrons", &[METALS.len(), 6]);
        for stack in 0..FIRST_SHELVES {
            canvas.put(6, self.top(board, stack).map_or(0, |top| top.observed));
        }
        canvas.field("shelves", &[COLLECTORS.len(), 4]);
        for stack in FIRST_SHELVES..STACKS as u8 {
            canvas.put(4, self.top(board, stack).map_or(0, |top| top.observed));
        }
        canvas.numbers("piles", board.piles.map(saturate));
        canvas.numbers("ravens", [board.ravens]);
        canvas.one_of("spell", SPELLS.into(), (board.phase != Phase::Spell).then_some(board.spell as u8));
        canvas.numbers("spells_seen", board.book_places);
        if self.barred_roles {
            canvas.flags("barred", roles, board.barred.into());
        }
        canvas.numbers("set_number", [saturate(board.set)]);
        canvas.one_of("role", roles, board.round().map(|role| role as u8));
        canvas.seat("leader", ring, viewer, Some(board.leader));
        canvas.seats("holder", ring, viewer, bit_if(board.holder, board.round().is_some()) as Seats);
        canvas.seats("eased", ring, viewer, board.eased);
    }

    fn canonical(&self, Sight { seat, public: board, memory }: Sight<Self>) -> (Board, Picks) {
        (*board, Picks(RoleSets::only(seat, memory.hand(board, seat))))
    }
}
