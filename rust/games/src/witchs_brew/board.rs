//! The position.

use std::hint::select_unpredictable;

use witchcore::game::{Ending, Seat, Seats};
use witchcore::util::bits::{bit, low_mask, lowest, next_after};

use super::cards::{ALL_ROLES, Potion, ROLES, Role, Roles, SPELLS, STACKS, Spell};
use super::goods::Goods;
use super::{HAND_SIZE, MAX_PLAYERS, WitchsBrew};

/// The first role of every seat in [`RoleSets`]. Multiplying a set of roles by it gives that set to every seat.
const EACH_SEAT: u64 = 0x0001_0010_0100_1001;

/// A set of roles for each seat, twelve bits apiece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RoleSets(pub u64);

impl RoleSets {
    #[inline(always)]
    pub fn only(seat: Seat, roles: Roles) -> Self {
        Self(roles.bits() << (ROLES * seat))
    }

    #[inline(always)]
    pub fn of(self, seat: Seat) -> Roles {
        Roles::from_bits((self.0 >> (ROLES * seat)) as u16) & ALL_ROLES
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Adds to a seat's roles.
    #[inline(always)]
    pub fn extend(&mut self, seat: Seat, roles: Roles) {
        self.0 |= Self::only(seat, roles).0;
    }

    /// Adds a role that the seat lacks, or removes one that it has.
    #[inline(always)]
    pub fn toggle(&mut self, seat: Seat, role: u8) {
        self.0 ^= bit(ROLES * seat + role);
    }

    /// The first seat clockwise after `seat` that has `role`.
    #[inline(always)]
    pub fn next_with(self, role: Role, seat: Seat) -> Option<Seat> {
        let holders = self.0 >> role as u8 & EACH_SEAT;
        (holders != 0).then(|| next_after(holders, ROLES * seat) / ROLES)
    }

    /// The first seat clockwise from `seat`, itself included, that has any role. There must be one.
    #[inline(always)]
    pub fn first_from_unchecked(self, seat: Seat) -> Seat {
        // A rotation makes the seat's own roles the lowest, and `% 64` turns the member back.

        (lowest(self.0.rotate_right(u32::from(ROLES * seat))) + ROLES * seat) % 64 / ROLES
    }
}

/// What an ingredient is paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Gold,
    Cauldron,
    Tithe,
    TopUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A plain tag is quicker to branch on than one packed among the fields.
pub enum Phase {
    Over(Ending),
    Spell,
    Bar,
    Pick,
    Lead,
    ClaimOrFavor,
    UseOrSkip,
    Pay(Purpose),
    ExtraVial,
    Take,
    Buy,
    TopUpOrSkip,
}

/// Everything but the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub goods: [Goods; MAX_PLAYERS],
    pub points: [u16; MAX_PLAYERS],
    pub hand_sizes: [u8; MAX_PLAYERS],
    pub played: RoleSets,
    /// The roles that have been led in this set.
    pub led: Roles,
    /// How many potions have been won from each stack.
    pub won: [u8; STACKS],
    pub ravens: u8,
    pub piles: [u16; 2],
    /// For each book, its place in the order from 1, or 0 while it is unseen.
    pub book_places: [u8; SPELLS as usize],
    /// This set's, once it has been seen, and until then the last set's.
    pub spell: Spell,
    pub barred: Roles,
    pub bar_deck: Roles,
    /// From 1.
    pub set: u16,
    pub phase: Phase,
    /// Who is asked.
    pub seat: Seat,
    /// How many more picks, bars, payments or takes the phase needs, and otherwise 0.
    pub remaining: u16,
    /// Led in this round. It means something only while [`Board::round`] says so.
    pub role: Role,
    pub leader: Seat,
    pub holder: Seat,
    pub eased: Seats,
}

impl Board {
    #[inline(always)]
    pub fn goods(&self, seat: Seat) -> Goods {
        self.goods[usize::from(seat)]
    }

    /// The goods of the seat that is asked.
    #[inline(always)]
    pub fn purse(&mut self) -> &mut Goods {
        &mut self.goods[usize::from(self.seat)]
    }

    #[inline(always)]
    pub fn score(&mut self, points: u8) {
        self.points[usize::from(self.seat)] += u16::from(points);
    }

    /// Whether the seat that is asked resolves the full action rather than the favor.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.seat == self.holder
    }

    /// The role of the round in progress.
    #[inline(always)]
    pub fn round(&self) -> Option<Role> {
        let between_rounds =
            matches!(self.phase, Phase::Spell | Phase::Bar | Phase::Pick | Phase::Lead | Phase::Over(_));
        select_unpredictable(between_rounds, None, Some(self.role))
    }

    /// How many roles a seat has picked in this set.
    pub fn picked(&self, seat: Seat) -> u16 {
        match self.phase {
            Phase::Spell | Phase::Bar => 0,
            Phase::Pick if seat > self.seat => 0,
            Phase::Pick if seat == self.seat => u16::from(HAND_SIZE).wrapping_sub(self.remaining),
            _ => HAND_SIZE.into(),
        }
    }

    pub fn books_seen(&self) -> u16 {
        (self.set - u16::from(self.phase == Phase::Spell)).min(SPELLS.into())
    }

    /// The books that have been seen, in order.
    pub fn books(&self) -> impl Iterator<Item = Spell> + Clone {
        (1..=SPELLS).map_while(|place| self.book_at(place))
    }

    #[inline]
    pub fn book_at(&self, place: u8) -> Option<Spell> {
        self.book_places.iter().position(|&other| other == place).map(|spell| Spell::new(spell as u8))
    }

    #[inline(always)]
    pub fn hand_size(&self, seat: Seat) -> u8 {
        self.hand_sizes[usize::from(seat)]
    }
}

impl WitchsBrew {
    /// The potions left in a stack, top first.
    #[inline(always)]
    pub(super) fn stack(&self, board: &Board, stack: u8) -> &[Potion] {
        &self.cards.0[usize::from(stack)][board.won[usize::from(stack)].into()..]
    }

    #[inline(always)]
    pub(super) fn top(&self, board: &Board, stack: u8) -> Option<&Potion> {
        self.cards.0[usize::from(stack)].get(usize::from(board.won[usize::from(stack)]))
    }

    /// Gives the top potion of a stack to the seat that is asked, and says what it costs.
    #[inline(always)]
    pub(super) fn win(&self, board: &mut Board, stack: u8) -> Goods {
        let potion = self.stack(board, stack)[0];
        board.won[usize::from(stack)] += 1;
        board.ravens += u8::from(potion.raven);
        board.score(potion.points);
        potion.cost
    }

    /// The roles on which each seat has passed in this set.
    #[inline(always)]
    pub(super) fn passed(&self, board: &Board) -> RoleSets {
        let all_answered = board.is_full() | (board.phase == Phase::Pay(Purpose::Tithe));
        let still_answering = board.round().is_some() & !all_answered;
        // The seats after the one that is asked and before the leader, around the table: the bits
        // between two low masks, or all the others if the way leads past seat 0.
        let (from, to) = (low_mask(ROLES * (board.seat + 1)), low_mask(ROLES * board.leader));
        let not_reached = from ^ to ^ u64::from(board.leader <= board.seat).wrapping_neg();
        let open = ((u64::from(still_answering) << board.role as u8) * EACH_SEAT) & not_reached;
        RoleSets((board.led.bits() * EACH_SEAT) & !board.played.0 & !open & low_mask(ROLES * self.seating.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Picked {
    pub seat: Seat,
    pub role: u8,
    /// Whether it is the seat's first pick of the set.
    pub first: bool,
}

/// The picks that a seat knows of, whether played yet or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Picks(pub(super) RoleSets);

impl Picks {
    /// The hand of a seat whose picks are known.
    #[inline(always)]
    pub fn hand(self, board: &Board, seat: Seat) -> Roles {
        // Until a seat's first pick of a set, its picks are still those of the last one.
        (self.0.of(seat) - board.played.of(seat)).kept_if(board.hand_size(seat) > 0)
    }
}
