//! What lies on the table of each lane.

use fearless_simd::Simd;
use witchcore::util::lanes::{Bytes, Lanewise, Pile, Ring, Set};
use witchcore::zip_fields;

use super::super::cards::SPELLS;
use super::super::{MAX_PLAYERS, WitchsBrew};
use super::stacks::{COLORS, Stacks};

pub type Roles<S> = Set<S, 2>;
pub type Spells<S> = Set<S, 2>;

#[derive(Clone, Copy)]
pub struct Player<S: Simd> {
    pub hand: Roles<S>,
    pub ingredients: Pile<S, COLORS>,
    pub gold: Bytes<S>,
    pub points: Bytes<S>,
    /// 1 if the seat took a collector's favor in this round, and so owes that much less.
    pub eased: Bytes<S>,
}

impl<S: Simd> Player<S> {
    #[inline(always)]
    pub fn goods(&self) -> Bytes<S> {
        self.ingredients.size.saturating_add(self.gold)
    }
}

impl<S: Simd> Lanewise<S> for Player<S> {
    zip_fields!(hand, ingredients, gold, points, eased);
}

#[derive(Clone, Copy)]
pub struct Games<'a, S: Simd> {
    pub simd: S,
    pub rules: &'a WitchsBrew,
    pub seats: Ring<S, Player<S>, MAX_PLAYERS>,
    /// The number of the seat that leads the next set.
    pub leader: Bytes<S>,
    pub stacks: Stacks<'a, S>,
    /// What the cutpurse and the begging monk have collected. They stop at 255, above any threshold.
    pub piles: [Bytes<S>; 2],
    /// The spells in their order, as far as they have been seen.
    pub books: [Spells<S>; SPELLS as usize],
    pub bar_deck: Roles<S>,
}

impl<S: Simd> Lanewise<S> for Games<'_, S> {
    zip_fields!(seats, leader, stacks, piles, books, bar_deck);
}
