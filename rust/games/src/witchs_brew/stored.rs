//! The stored forms of Witch's Brew.

use witchcore::game::Ending;
use witchcore::stored;

use super::board::{Board, Phase, Picked, Picks, Purpose, RoleSets};
use super::cards::{Role, Roles, Spell};
use super::goods::Goods;

stored!(
    struct Board {
        goods: [Goods; 5],
        points: [u16; 5],
        hand_sizes: [u8; 5],
        played: RoleSets,
        led: Roles,
        won: [u8; 5],
        ravens: u8,
        piles: [u16; 2],
        book_places: [u8; 8],
        spell: Spell,
        barred: Roles,
        bar_deck: Roles,
        set: u16,
        phase: Phase,
        seat: u8,
        remaining: u16,
        role: Role,
        leader: u8,
        holder: u8,
        eased: u8,
    }
);

stored!(enum Phase {
    0 => Over(ending: Ending),
    1 => Spell,
    2 => Bar,
    3 => Pick,
    4 => Lead,
    5 => ClaimOrFavor,
    6 => UseOrSkip,
    7 => Pay(purpose: Purpose),
    8 => ExtraVial,
    9 => Take,
    10 => Buy,
    11 => TopUpOrSkip,
});

stored!(enum Purpose { 0 => Gold, 1 => Cauldron, 2 => Tithe, 3 => TopUp });

stored!(enum Role {
    0 => WolfKeeper,
    1 => SnakeHunter,
    2 => HerbCollector,
    3 => Alchemist,
    4 => FortuneTeller,
    5 => Assistant,
    6 => Wizard,
    7 => Witch,
    8 => Druid,
    9 => Warlock,
    10 => Cutpurse,
    11 => BeggingMonk,
});

stored!(enum Spell { 0 => Copia, 1 => Optio, 2 => Lupus, 3 => Serpens, 4 => Herba, 5 => Magus, 6 => Strix, 7 => Sanatio });

stored!(struct Goods { 0: u64 });
stored!(struct RoleSets { 0: u64 });
stored!(struct Picks { 0: RoleSets });
stored!(
    struct Picked {
        seat: u8,
        role: u8,
        first: bool,
    }
);
