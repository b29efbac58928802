//! What a seat sees: everything but the other seats' picks.

use serde_json::{Value, json};
use strum::VariantNames;

use super::WitchsBrew;
use super::board::{ALL_ROLES, Board, Phase, RoleSets};
use super::cards::{COLLECTORS, FIRST_SHELVES, METALS, Potion, ROLES, Role, SPELLS, STACKS, Spell};
use super::goods::{COLORS, GOODS};
use super::rules::Picked;
use crate::game::{
    Canvas, Knowledge, Seat, Seats, Sight, StateOf, by_name, just, named, saturate, take_some,
};
use crate::util::bits::{has, members, size, spread};
use crate::util::rng::Stream;

/// The picks that a seat knows of, whether played yet or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Picks(RoleSets);

impl Picks {
    /// The hand of a seat whose picks are known.
    #[inline(always)]
    pub fn hand(self, board: &Board, seat: Seat) -> u64 {
        // Until a seat's first pick of a set, its picks are still those of the last one.
        if board.hand_size(seat) == 0 { 0 } else { self.0.of(seat) & !board.played.of(seat) }
    }
}

impl WitchsBrew {
    /// The roles that `seat` may hold, for all that is public.
    #[inline(always)]
    pub(super) fn possible_roles(&self, board: &Board, seat: Seat) -> u64 {
        ALL_ROLES & !(board.played.of(seat) | self.passed(board, seat) | u64::from(board.barred))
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
        let spell = |spell: &Spell| Spell::VARIANTS[*spell as usize];
        json!({
            "goods": ring.each(|seat| by_name(&GOODS, |good| board.goods(seat).get(good))),
            "points": board.points[..ring.size()],
            "hand_sizes": ring.each(|seat| board.hand_size(seat)),
            "hands": ring.each(|seat| has(open.into(), seat).then(|| roles(picks.hand(board, seat)))),
            "played": ring.each(|seat| roles(board.played.of(seat))),
            "passed": ring.each(|seat| roles(self.passed(board, seat))),
            "cauldrons": by_name(&METALS, |stack| self.stack(board, stack).iter().map(cauldron).collect::<Value>()),
            "shelves": by_name(&COLLECTORS, |pile| self.stack(board, FIRST_SHELVES + pile).iter().map(shelf).collect::<Value>()),
            "piles": by_name(&COLLECTORS, |pile| board.piles[usize::from(pile)]),
            "ravens": board.ravens,
            "spell": (board.phase != Phase::Spell).then(|| spell(&board.spell())),
            "spells_seen": board.books().iter().map(spell).collect::<Value>(),
            "barred": roles(board.barred.into()),
            "set_number": board.set,
            "role": board.round().map(|role| Role::VARIANTS[role as usize]),
            "leader": board.leader,
            "holder": board.round().map(|_| board.holder),
            "eased": members(board.eased.into()).collect::<Value>(),
        })
    }

    #[inline]
    fn observe(&self, Sight { seat: viewer, public: board, memory }: Sight<Self>, canvas: &mut impl Canvas) {
        let (ring, roles) = (self.ring, spread::<{ ROLES as usize }>);
        canvas.per_seat("goods", ring, viewer, |seat| {
            [0, 1, 2, 3].map(|good| saturate(board.goods(seat).get(good)))
        });
        canvas.per_seat("points", ring, viewer, |seat| [saturate(board.points[usize::from(seat)])]);
        canvas.per_seat("hand_sizes", ring, viewer, |seat| [board.hand_size(seat)]);
        canvas.put("hand", roles(memory.hand(board, viewer)));
        canvas.per_seat("played", ring, viewer, |seat| roles(board.played.of(seat)));
        canvas.per_seat("passed", ring, viewer, |seat| roles(self.passed(board, seat)));
        canvas.rows("cauldrons", METALS.len(), |stack| match self.stack(board, stack) {
            [] => [0; 6],
            left @ [top, ..] => {
                let [red, white, green] = [0, 1, 2].map(|color| top.cost.get(color) as u8);
                [left.len() as u8, red, white, green, top.points, top.raven.into()]
            }
        });
        canvas.rows("shelves", STACKS - METALS.len(), |pile| match self.stack(board, FIRST_SHELVES + pile) {
            [] => [0; 4],
            left @ [top, ..] => [left.len() as u8, top.threshold, top.points, top.raven.into()],
        });
        canvas.put("piles", board.piles.map(saturate));
        canvas.put("ravens", [board.ravens]);
        canvas.one_of("spell", SPELLS.into(), (board.phase != Phase::Spell).then(|| board.spell() as u8));
        let places = canvas.field("spells_seen", &[SPELLS.into()]);
        (0..size(board.books_seen.into())).for_each(|index| places[board.book(index) as usize] = index + 1);
        if self.barred_roles {
            canvas.put("barred", roles(board.barred.into()));
        }
        canvas.put("set_number", [saturate(board.set)]);
        canvas.one_of("role", ROLES.into(), board.round().map(|role| role as u8));
        canvas.seat("leader", ring, viewer, Some(board.leader));
        canvas.seat("holder", ring, viewer, board.round().map(|_| board.holder));
        canvas.per_seat("eased", ring, viewer, |seat| [has(board.eased.into(), seat).into()]);
    }

    fn canonical(&self, Sight { seat, public: board, memory }: Sight<Self>) -> (Board, Picks) {
        (*board, Picks(RoleSets::only(seat, memory.hand(board, seat))))
    }
}
