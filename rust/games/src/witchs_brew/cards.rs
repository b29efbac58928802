//! Roles, spells, cauldrons and shelves.

use strum::VariantArray;
use witchcore::util::bits::BitSet;

use super::goods::Goods;

pub const ROLES: u8 = 12;
pub const SPELLS: u8 = 8;
pub const METALS: [&str; 3] = ["copper", "iron", "silver"];
pub const COLLECTORS: [&str; 2] = ["cutpurse", "begging_monk"];

/// The five stacks are the cauldrons by metal, then the shelves by collector.
pub const STACKS: usize = 5;
pub const FIRST_SHELVES: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantNames, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    WolfKeeper,
    SnakeHunter,
    HerbCollector,
    Alchemist,
    FortuneTeller,
    Assistant,
    Wizard,
    Witch,
    Druid,
    Warlock,
    Cutpurse,
    BeggingMonk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantNames, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Spell {
    Copia,
    Optio,
    Lupus,
    Serpens,
    Herba,
    Magus,
    Strix,
    Sanatio,
}

pub type Roles = BitSet<Role, u16>;
pub type Spells = BitSet<Spell>;

pub enum OfStacks {}
pub type Stacks = BitSet<OfStacks>;

pub const ALL_ROLES: Roles = Roles::below(ROLES);

impl Role {
    #[inline(always)]
    pub fn new(index: u8) -> Self {
        Self::VARIANTS[usize::from(index)]
    }

    /// The stack of a role that wins cauldrons.
    #[inline(always)]
    pub fn cauldrons(self) -> u8 {
        self as u8 - Self::Wizard as u8
    }

    /// The pile of a role that collects.
    #[inline(always)]
    pub fn pile(self) -> usize {
        usize::from(self == Self::BeggingMonk)
    }

    /// The stack of a role that collects.
    #[inline(always)]
    pub fn shelves(self) -> u8 {
        FIRST_SHELVES + self.pile() as u8
    }
}

impl Spell {
    #[inline(always)]
    pub fn new(index: u8) -> Self {
        Self::VARIANTS[usize::from(index)]
    }

    /// The color that a spell turns into vials.
    #[inline(always)]
    pub fn color(self) -> u8 {
        self as u8 - Self::Lupus as u8
    }

    /// The stack from which a spell wins a cauldron for any colors.
    #[inline(always)]
    pub fn cauldrons(self) -> u8 {
        self as u8 - Self::Magus as u8
    }
}

/// A cauldron, which has a cost, or a shelf, which has a threshold.
#[derive(Clone, Copy)]
pub struct Potion {
    pub cost: Goods,
    pub threshold: u8,
    pub points: u8,
    pub raven: bool,
    /// The observation of its stack while it is on top.
    pub observed: u64,
}

/// The stacks of potions, top first.
#[derive(Clone)]
pub struct Cards(pub [Vec<Potion>; STACKS]);
