//! The stored forms of Tricks & Wits.

use witchcore::game::Ending;
use witchcore::stored;
use witchcore::util::counts::Counts;

use super::board::{Board, Claim, Event, Hidden, Phase, Rolls};
use super::cards::{ActionCards, PackedKinds, Verbs};
use super::memory::Memory;
use super::places::{PackedCards, Places, Slots};

stored!(
    struct Board {
        places: Places,
        rolls: Rolls,
        mixing: Slots,
        chosen: Slots,
        phase: Phase,
        seat: u8,
        turn: u8,
        round: u8,
        played: [u8; 4],
        verbs: Verbs,
        second_action: Verbs,
        trick_rolls: u8,
        deck_sizes: [u8; 2],
        removed: PackedKinds,
        claims: [Option<Claim>; 4],
        leaving: PackedKinds [since 2 or PackedKinds::EMPTY],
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
    15 => Leave,
});

stored!(
    struct Places {
        lists: [u32; 8],
        occupied: Slots,
        marked: Slots,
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
        decks: [ActionCards; 2],
        hands: [ActionCards; 4],
        sealed: [u8; 4],
    }
);

stored!(
    struct Memory {
        kinds: [PackedKinds; 16],
        whereabouts: [PackedCards; 13],
        hands: [ActionCards; 4],
        sealed: [u8; 4],
        spent: ActionCards,
    }
);

stored!(enum Event {
    0 => Saw { witnesses: u8, slot: u8, card: u8, kind: u8 },
    1 => NoTrick { slot: u8, card: u8 },
    2 => Mixed { cards: PackedCards },
    3 => Dealt { seat: u8, card: u8 },
    4 => Sealed { seat: u8, number: u8 },
    5 => Shown { played: [u8; 4] },
    6 => Refilled { team: u8 },
});
