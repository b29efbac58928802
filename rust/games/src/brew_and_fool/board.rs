//! The position, and what seats learn as it changes.

use witchcore::game::{Driver, Ending, MAX_SEATS, Seat, Seats};
use witchcore::util::bits::has;
use witchcore::util::counts::Kinds;
use witchcore::util::totals::Totals;

use super::{Cards, Cauldron, POTION_KINDS, POTION_SIZE, SABOTAGE};

/// In the place of a kind: no card has been played.
pub const NOTHING: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A plain tag is quicker to branch on than one packed among the fields.
pub enum Phase {
    Deal,
    Emblem,
    Draw,
    Play,
    Fine,
    Cast,
    Steal(Seat),
    Spoil(Seat),
    Conjure,
    Deposit,
    Over(Ending),
}

/// What all seats see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub cauldrons: [Cauldron; MAX_SEATS],
    pub discards: Cards,
    pub hand_sizes: [u8; MAX_SEATS],
    /// This round's cards once they are shown.
    pub played: [u8; MAX_SEATS],
    pub deck_size: u8,
    /// The seats that have yet to pay a fine.
    pub fined: Seats,
    /// The seats whose spell lies on the table, not yet discarded.
    pub casting: Seats,
    /// From 1, and 0 during the deal.
    pub round: u16,
    /// It means something only while [`Board::royal`] says so.
    pub royal: Seat,
    pub phase: Phase,
    /// Who is asked, or draws.
    pub seat: Seat,
    /// How many more times the seat may draw, give or deposit, and otherwise 0.
    pub remaining: u8,
}

impl Board {
    #[inline(always)]
    pub fn royal(&self) -> Option<Seat> {
        (!matches!(self.phase, Phase::Deal | Phase::Emblem)).then_some(self.royal)
    }

    #[inline(always)]
    pub fn hand_size(&self, seat: Seat) -> u8 {
        self.hand_sizes[usize::from(seat)]
    }

    #[inline(always)]
    pub fn cauldron(&self, seat: Seat) -> Cauldron {
        self.cauldrons[usize::from(seat)]
    }

    /// The spell that the seat that is asked has played.
    #[inline(always)]
    pub fn spell(&self) -> u8 {
        self.played[usize::from(self.seat)]
    }

    /// The seat that a spell in progress is aimed at.
    #[inline(always)]
    pub fn target(&self) -> Option<Seat> {
        if let Phase::Steal(target) | Phase::Spoil(target) = self.phase { Some(target) } else { None }
    }

    /// Every card that lies face up.
    pub fn face_up(&self) -> Cards {
        let spells =
            (0..).zip(self.played).map(|(seat, kind)| Cards::one_if(kind, has(self.casting.into(), seat)));
        self.cauldrons.into_iter().map(Cards::from).chain(spells).sum::<Cards>() + self.discards
    }
}

#[inline(always)]
pub fn is_potion(cauldron: Cauldron) -> bool {
    (cauldron.total() >= POTION_SIZE) & (cauldron.kinds().len() >= POTION_KINDS)
}

/// Whether a cauldron wins just after a deposit of `kind`.
#[inline(always)]
pub fn wins(cauldron: Cauldron, kind: u8, alike_to_win: u8, is_royal: bool) -> bool {
    (cauldron.get(kind) >= alike_to_win) | (is_royal & is_potion(cauldron))
}

/// What is face down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hidden {
    pub deck: Totals,
    pub hands: [Cards; MAX_SEATS],
    pub sealed: [u8; MAX_SEATS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Drew {
        seat: Seat,
        kind: u8,
    },
    Refilled {
        deck: Cards,
    },
    Sealed {
        seat: Seat,
        kind: u8,
    },
    /// The cards leave the hands, and the ingredients among them go to `taker`, if there is one.
    Shown {
        played: [u8; MAX_SEATS],
        taker: Option<Seat>,
    },
    Passed {
        from: Seat,
        to: Seat,
        kind: u8,
    },
    PassedUnseen {
        from: Seat,
    },
    Scried {
        caster: Seat,
        target: Seat,
        hand: Cards,
    },
    Deposited {
        seat: Seat,
        kind: u8,
    },
}

/// The kinds that can be played from a hand.
#[inline(always)]
pub fn playable(hand: Cards) -> Kinds {
    hand.kinds() | Kinds::only(SABOTAGE)
}

pub type World = witchcore::game::World<Board, Hidden>;
/// What a part of the rules gives: the next phase, or a pause.
pub type Next<D> = Result<Phase, <D as Driver<Event>>::Pause>;
