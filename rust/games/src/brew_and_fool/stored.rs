//! The stored forms of Brew & Fool.

use witchcore::game::Ending;
use witchcore::stored;
use witchcore::util::totals::Totals;

use super::board::{Board, Event, Hidden, Phase};
use super::memory::Memory;
use super::{Cards, Cauldron};

stored!(
    struct Board {
        cauldrons: [Cauldron; 6],
        discards: Cards,
        hand_sizes: [u8; 6],
        played: [u8; 6],
        deck_size: u8,
        fined: u8,
        casting: u8,
        round: u16,
        royal: u8,
        phase: Phase,
        seat: u8,
        remaining: u8,
    }
);

stored!(enum Phase {
    0 => Deal,
    1 => Emblem,
    2 => Draw,
    3 => Play,
    4 => Fine,
    5 => Cast,
    6 => Steal(victim: u8),
    7 => Spoil(victim: u8),
    8 => Conjure,
    9 => Deposit,
    10 => Over(ending: Ending),
});

stored!(
    struct Hidden {
        deck: Totals,
        hands: [Cards; 6],
        sealed: [u8; 6],
    }
);

stored!(
    struct Memory {
        known: [Cards; 6],
        deck_at_most: Cards,
        sealed: [u8; 6],
    }
);

stored!(enum Event {
    0 => Drew { seat: u8, kind: u8 },
    1 => Refilled { deck: Cards },
    2 => Sealed { seat: u8, kind: u8 },
    3 => Shown { played: [u8; 6], taker: Option<u8> },
    4 => Passed { from: u8, to: u8, kind: u8 },
    5 => PassedUnseen { from: u8 },
    6 => Scried { caster: u8, target: u8, hand: Cards },
    7 => Deposited { seat: u8, kind: u8 },
});
