//! The stored forms of Tricks & Wits.

use super::board::{Board, Claim, Event, Hidden, Phase, Rolls};
use super::memory::Memory;
use super::places::Places;
use crate::game::Ending;
use crate::stored;
use crate::util::counts::Counts;

stored!(
    struct Board {
        places: Places,
        rolls: Rolls,
        mixing: u64,
        chosen: u64,
        phase: Phase,
        seat: u8,
        turn: u8,
        round: u8,
        played: [u8; 4],
        verbs: u8,
        second_action: u8,
        trick_rolls: u8,
        deck_sizes: [u8; 2],
        removed: u8,
        claims: [Option<Claim>; 4],
    }
);

stored!(enum Phase {
    0 => Mix,
    1 => Deal(dealt: u8),
    2 => Play,
    3 => Say,
    4 => Point(kind: u8),
    5 => Order,
    6 => Verb,
    7 => Slot,
    8 => SecondSlot,
    9 => PutBack,
    10 => Row,
    11 => Side,
    12 => Pair,
    13 => Roll,
    14 => Over(ending: Ending),
});

stored!(
    struct Places {
        lists: [u32; 8],
        occupied: u64,
        marked: u64,
    }
);
stored!(struct Rolls { 0: u64 });
stored!(
    struct Claim {
        kind: u8,
        card: u8,
    }
);

stored!(
    struct Hidden {
        kinds: [u8; 16],
        pool: Counts<1>,
        decks: [u64; 2],
        hands: [u64; 4],
        sealed: [u8; 4],
    }
);

stored!(
    struct Memory {
        kinds: [u8; 16],
        whereabouts: [u16; 13],
        hands: [u64; 4],
        sealed: [u8; 4],
        spent: u64,
    }
);

stored!(enum Event {
    0 => Saw { witnesses: u8, slot: u8, card: u8, kind: u8 },
    1 => NoTrick { slot: u8, card: u8 },
    2 => Mixed { cards: u16 },
    3 => Dealt { seat: u8, card: u8 },
    4 => Sealed { seat: u8, number: u8 },
    5 => Shown { played: [u8; 4] },
    6 => Refilled { team: u8 },
});
