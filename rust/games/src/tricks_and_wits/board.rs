//! The position, and what seats learn as it changes.

use witchcore::game::{Driver, Ending, Seat, Seats};
use witchcore::util::bits::IndexUnchecked;
use witchcore::util::counts::Counts;

use super::cards::{ActionCards, CARDS, PIECES, PackedKinds, Verb, Verbs};
use super::places::{Card, Cards, PackedCards, Places, Slot, Slots};
use super::{HAND_SIZE, MAX_PLAYERS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A plain tag is quicker to branch on than one packed among the fields.
pub enum Phase {
    /// Deals kinds back to the cards in [`Board::mixing`].
    Mix,
    /// The seat has this many action cards so far.
    Deal(u8),
    Play,
    Say,
    /// Points at the card that is said to be of this kind.
    Point(u8),
    Order,
    Verb,
    Slot,
    SecondSlot,
    PutBack,
    /// Where the chosen card goes, for a push or before a take.
    Row,
    Side,
    Pair,
    Roll,
    /// The pair in [`Board::leaving`] has had its rolls. Nobody is asked, so no game pauses here.
    Leave,
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub kind: u8,
    pub card: Card,
}

/// A roll that has yet to be made.
#[derive(Clone, Copy)]
pub struct Roll {
    pub seat: Seat,
    pub for_trick: bool,
}

/// The rolls that wait, as a stack of four bits each: one that is always set, so that 0 is the empty stack,
/// then whether the roll is for a Trick, and two for the seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rolls(pub(super) u64);

impl Rolls {
    #[inline(always)]
    pub fn push(&mut self, roll: Roll) {
        self.0 = self.0 << 4 | 8 | u64::from(roll.for_trick) << 2 | u64::from(roll.seat);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Roll> {
        let roll = (self.0 != 0).then_some(Roll { seat: self.0 as u8 & 3, for_trick: self.0 & 4 != 0 });
        self.0 >>= 4;
        roll
    }

    #[inline(always)]
    pub fn count(self) -> u8 {
        (u64::BITS - self.0.leading_zeros()) as u8 / 4
    }

    pub fn iter(mut self) -> impl Iterator<Item = Roll> {
        std::iter::from_fn(move || self.pop())
    }
}

/// What all seats see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub places: Places,
    pub rolls: Rolls,
    /// The slots that a mix has yet to deal to.
    pub mixing: Slots,
    /// The slot that the action in progress has chosen, if any.
    pub chosen: Slots,
    pub phase: Phase,
    /// Who is asked, or dealt to. After a Trick it is not the seat whose turn it is.
    pub seat: Seat,
    pub turn: Seat,
    /// From 1.
    pub round: u8,
    /// The printed numbers of this round's cards once they are shown, and until then 0.
    pub played: [u8; MAX_PLAYERS],
    /// The verbs on offer, then the one that was chosen, and none between actions.
    pub verbs: Verbs,
    /// The verbs of the turn's second action, if it is still to come.
    pub second_action: Verbs,
    pub trick_rolls: u8,
    pub deck_sizes: [u8; 2],
    /// The kinds whose pair has left the game.
    pub removed: PackedKinds,
    /// The kind, if any, whose pair has been shown and stays until its rolls are over.
    pub leaving: PackedKinds,
    pub claims: [Option<Claim>; MAX_PLAYERS],
}

impl Board {
    pub fn hand_size(&self, seat: Seat) -> u8 {
        match self.phase {
            Phase::Deal(dealt) if seat == self.seat => dealt,
            Phase::Deal(_) if seat < self.seat => HAND_SIZE,
            Phase::Play => HAND_SIZE,
            _ => 0,
        }
    }

    /// Whether `seat` has chosen a card that is not shown yet.
    pub fn has_sealed(&self, seat: Seat) -> bool {
        self.phase == Phase::Play && seat < self.seat
    }

    /// Whether the round's cards are shown and a seat is taking its turn.
    #[inline(always)]
    pub fn in_turn(&self) -> bool {
        self.played[0] != 0
    }

    /// Forgets the claims about a set of cards.
    #[inline(always)]
    pub fn drop_claims(&mut self, cards: Cards) {
        self.claims = self.claims.map(|claim| claim.filter(|claim| !cards.contains(claim.card)));
    }

    /// The verb of the action in progress.
    #[inline(always)]
    pub fn verb(&self) -> Verb {
        Verb::new(self.verbs.first_unchecked()).unwrap_or(Verb::Take)
    }

    /// Starts an action with these verbs on offer.
    #[inline(always)]
    pub fn offer(&mut self, verbs: Verbs) -> Phase {
        self.verbs = verbs;
        Phase::Verb
    }
}

/// What is face down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hidden {
    /// The kind of each card, except those that a mix has yet to deal to. The entry for an empty slot
    /// keeps its kind from [`Hidden::NO_KINDS`], which no card has.
    pub kinds: [u8; 16],
    /// The kinds that a mix has yet to deal.
    pub pool: Counts<1>,
    pub decks: [ActionCards; 2],
    pub hands: [ActionCards; MAX_PLAYERS],
    /// The printed number of each seat's sealed card, or 0.
    pub sealed: [u8; MAX_PLAYERS],
}

impl Hidden {
    /// The kinds before any is dealt.
    pub const NO_KINDS: [u8; 16] = [7; 16];

    #[inline(always)]
    pub fn kind(&self, card: Card) -> u8 {
        self.kinds.at_unchecked(card)
    }

    /// The kind of every card, with the pool dealt in order.
    pub fn all_kinds(&self, board: &Board) -> [u8; CARDS] {
        let mut kinds: [u8; CARDS] = std::array::from_fn(|card| self.kinds[card]);
        for (rank, slot) in (0..).zip(board.mixing.iter()) {
            kinds[usize::from(board.places.card(slot))] = self.pool.nth(rank);
        }
        kinds
    }
}

pub fn whole_box() -> Counts<1> {
    PIECES.into_iter().map(Counts::one).sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Saw { witnesses: Seats, slot: Slot, card: Card, kind: u8 },
    NoTrick { slot: Slot, card: Card },
    Mixed { cards: PackedCards },
    Dealt { seat: Seat, card: u8 },
    Sealed { seat: Seat, number: u8 },
    Shown { played: [u8; MAX_PLAYERS] },
    Refilled { team: u8 },
}

pub type World = witchcore::game::World<Board, Hidden>;
/// What a part of the rules gives: the next phase, or a pause.
pub type Next<D> = Result<Phase, <D as Driver<Event>>::Pause>;
