//! Roles, spells, cauldrons and shelves.

use std::collections::HashMap;

use serde::Deserialize;
use strum::VariantArray;

use super::goods::{GOODS, Goods};
use crate::game::pack;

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
#[derive(Clone, Copy, Deserialize)]
pub struct Potion {
    #[serde(default, deserialize_with = "cost")]
    pub cost: Goods,
    #[serde(default)]
    pub threshold: u8,
    pub points: u8,
    pub raven: bool,
    /// The observation of its stack while it is on top.
    #[serde(skip)]
    pub observed: u64,
}

fn cost<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Goods, D::Error> {
    let counts = HashMap::<String, u16>::deserialize(deserializer)?;
    Ok((0..).zip(GOODS).fold(Goods::NONE, |cost, (good, name)| {
        cost + Goods::of(good, counts.get(name).copied().unwrap_or(0))
    }))
}

/// The stacks of potions, top first.
#[derive(Clone, Deserialize)]
#[serde(from = "CardFile")]
pub struct Cards(pub [Vec<Potion>; STACKS]);

#[derive(Deserialize)]
struct CardFile {
    cauldrons: HashMap<String, Vec<Potion>>,
    shelves: HashMap<String, Vec<Potion>>,
}

impl From<CardFile> for Cards {
    fn from(mut file: CardFile) -> Self {
        let [copper, iron, silver] = METALS.map(|metal| file.cauldrons.remove(metal).unwrap_or_default());
        let [gold, ingredients] = COLLECTORS.map(|role| file.shelves.remove(role).unwrap_or_default());
        let mut stacks = [copper, iron, silver, gold, ingredients];
        for (stack, potions) in (0..).zip(&mut stacks) {
            for (left, potion) in (1..).zip(potions.iter_mut().rev()) {
                let ([red, white, green], raven) =
                    ([0, 1, 2].map(|color| potion.cost.get(color) as u8), potion.raven.into());
                potion.observed = match stack < FIRST_SHELVES {
                    true => pack([left, red, white, green, potion.points, raven]),
                    false => pack([left, potion.threshold, potion.points, raven]),
                };
            }
        }
        Self(stacks)
    }
}
