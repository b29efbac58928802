//! Lists every world that fits a trail, with its odds. Only a small deck has few enough.

use rustc_hash::FxHashMap;
use witchcore::util::bits::members;
use witchcore::util::rng::{Stream, covering};

use super::dealing::Unsure;
use crate::piles::Piles;
use crate::sets::each_kind;

/// The list is given up after this many worlds, counted anew at each step.
const MAX_WORK: usize = 30_000;
/// It is not begun if the cards could be dealt in more ways than this, were all their reaches the same.
const MAX_DEALS: f64 = 40_000.0;

pub struct Listing {
    /// In a fixed order, so that a draw is the same on every machine.
    worlds: Vec<(Piles, f64)>,
    work: usize,
}

/// Whether the layouts of some cards are few enough to list.
pub fn is_small(unsure: &Unsure) -> bool {
    let places = unsure.rooms.iter().flat_map(|&room| 1..=room);
    places.zip(1..).map(|(place, card)| f64::from(card) / f64::from(place)).product::<f64>() <= MAX_DEALS
}

impl Listing {
    /// Begins with every layout of some unsure cards.
    pub fn new(unsure @ Unsure { kinds, reaches, rooms, sure }: &Unsure) -> Option<Self> {
        let mut listing = is_small(unsure).then(|| Self { worlds: vec![(sure.clone(), 1.0)], work: 0 })?;
        for (&kind, &reach) in kinds.iter().zip(reaches) {
            listing.branch(|piles, add| {
                let has_room = |&pile: &usize| piles[pile].size() < sure[pile].size() + rooms[pile];
                for pile in members(reach).map(usize::from).filter(has_room) {
                    let mut next = piles.clone();
                    next[pile].add(kind, 1);
                    add(next, 1.0);
                }
            })?;
        }
        Some(listing)
    }

    /// Replaces each world with those that `follow` adds, each with its odds of following.
    pub fn branch(&mut self, follow: impl Fn(Piles, &mut dyn FnMut(Piles, f64))) -> Option<()> {
        let (mut places, mut worlds) = (FxHashMap::default(), Vec::<(Piles, f64)>::new());
        for (piles, odds) in std::mem::take(&mut self.worlds) {
            follow(piles, &mut |next, factor| {
                let mut cards = Vec::with_capacity(256);
                for pile in &next {
                    each_kind(pile.kinds()).for_each(|kind| cards.extend([kind, pile.count(kind)]));
                    cards.push(u8::MAX);
                }
                let place = *places.entry(cards).or_insert_with(|| {
                    worlds.push((next, 0.0));
                    worlds.len() - 1
                });
                worlds[place].1 += odds * factor;
            });
        }
        let total: f64 = worlds.iter().map(|(_, odds)| odds).sum();
        worlds.iter_mut().for_each(|(_, odds)| *odds /= total);
        (self.work, self.worlds) = (self.work + worlds.len(), worlds);
        (self.work <= MAX_WORK && !self.worlds.is_empty()).then_some(())
    }

    pub fn draw(&self, stream: &mut Stream) -> Piles {
        let worlds = self.worlds.iter().map(|(piles, odds)| (piles, *odds));
        covering(stream.uniform(), worlds).unwrap_or(&self.worlds[0].0).clone()
    }
}
