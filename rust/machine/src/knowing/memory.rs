//! What a seat remembers: a belief, and what it takes to get the odds right where the belief alone cannot.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use witchcore::Result;
use witchcore::util::stored::{Reader, Stored, Writer, malformed};

use super::belief::Belief;
use crate::piles::Pile;
use crate::running::{Event, Move};
use crate::sets::{Copies, Deck, each_kind};

/// A longer trail would hardly ever be retraced by luck.
const MAX_TRAIL: usize = 64;
/// With so few unsure cards, the worlds can be listed along a longer one.
const FEW_CARDS: u8 = 16;
const MAX_TRAIL_OF_FEW: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub struct Memory {
    pub belief: Belief,
    pub odds: Odds,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Odds {
    /// All layouts within the belief are equally likely.
    Even,
    /// They were so in an earlier belief, and these events have happened since.
    Since(Arc<Belief>, Arc<Vec<Event>>),
    /// That was too long ago.
    Lost,
}

crate::clone_in_place!(Memory { belief, odds });

/// Search tells positions apart by what is possible, and not by the path that led there.
impl Hash for Memory {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.belief.hash(hasher);
    }
}

impl Memory {
    pub fn certain(deck: &Deck, piles: &[Pile]) -> Self {
        Self { belief: Belief::certain(deck, piles), odds: Odds::Even }
    }

    pub fn remember(&mut self, deck: &Deck, event: &Event) {
        let belief = &self.belief;
        match *event {
            Event::Moved(step @ Move { from, to, .. }) => {
                let movable = belief.place(from).cards & deck.copies_of(step.kinds);
                let kinds = if step.kinds.is_power_of_two() { step.kinds } else { deck.kinds_of(movable) };
                if kinds.is_power_of_two() {
                    let kind = kinds.trailing_zeros() as u8;
                    self.follow(event, seen_move_is_even(belief, movable, step));
                    self.belief.move_seen(deck, kind, from, to);
                } else if from != to {
                    let is_even = unseen_move_is_even(belief, movable, step);
                    self.follow(event, is_even);
                    self.belief.move_unseen(deck, movable, (from, to), is_even);
                }
            }
            Event::MovedAll { from, to } => {
                let is_known = belief.open(from).is_empty() || belief.open(to).is_empty();
                self.follow(event, is_known || are_alike(belief, from, to));
                self.belief.move_all(deck, from, to);
            }
            Event::Shown { pile, ref cards, .. } => self.see(deck, pile, &cards.iter().copied().collect()),
            Event::Bounded(bound) => {
                self.follow(event, true);
                self.belief.learn(deck, bound);
            }
            Event::Tested(_) => self.follow(event, false),
            Event::Announced { .. } => {}
        }
        if self.belief.unsure.is_empty() {
            self.odds = Odds::Even;
        }
    }

    /// Learns all of a pile's cards.
    pub fn see(&mut self, deck: &Deck, pile: u8, cards: &Pile) {
        let open = self.belief.open(pile);
        if open.is_empty() {
            return;
        }
        let is_even = deck.is_distinct
            || each_kind(cards.kinds()).all(|kind| have_one_reach(&self.belief, open & deck.copies(kind)));
        if !is_even || self.odds != Odds::Even {
            self.follow(&Event::Shown { pile, cards: cards.cards().collect(), witnesses: 0 }, false);
        }
        self.belief.see(deck, pile, cards);
    }

    /// Adds an event that is about to change the belief to the trail, if there is one or if it needs one.
    fn follow(&mut self, event: &Event, keeps_odds_even: bool) {
        let longest = if self.belief.unsure.len() <= FEW_CARDS { MAX_TRAIL_OF_FEW } else { MAX_TRAIL };
        match &mut self.odds {
            Odds::Even if !keeps_odds_even => {
                self.odds = Odds::Since(Arc::new(self.belief.clone()), Arc::new(vec![event.clone()]));
            }
            Odds::Since(_, trail) if trail.len() < longest => Arc::make_mut(trail).push(event.clone()),
            Odds::Since(..) => self.odds = Odds::Lost,
            Odds::Even | Odds::Lost => {}
        }
    }
}

fn have_one_reach(belief: &Belief, copies: Copies) -> bool {
    belief.places.iter().all(|place| (place.cards & copies).is_empty() || place.cards & copies == copies)
}

/// Whether the unknown cards of two piles could as well be shuffled together and dealt out again.
fn are_alike(belief: &Belief, pile: u8, other: u8) -> bool {
    belief.open(pile) == belief.open(other) && !belief.is_bounded(pile) && !belief.is_bounded(other)
}

/// Chance is likelier to take a kind of which a pile has more. A choice shows only that there was one.
fn seen_move_is_even(belief: &Belief, copies: Copies, Move { from, by_chance, .. }: Move) -> bool {
    let open = copies & belief.unsure;
    if open.is_empty() {
        true
    } else if open != copies {
        !by_chance
    } else {
        have_one_reach(belief, open) && (by_chance || open.len() == 1 || belief.room(from) == 1)
    }
}

fn unseen_move_is_even(belief: &Belief, movable: Copies, Move { from, to, .. }: Move) -> bool {
    let is_any_card = movable == belief.place(from).cards;
    let is_one_lot = belief.sure(from).is_empty() || belief.open(from).is_empty();
    let joins_its_like =
        belief.open(to).is_empty() && !belief.is_bounded(from) || are_alike(belief, from, to);
    is_any_card && is_one_lot && joins_its_like
}

impl Stored for Memory {
    fn store(&self, out: &mut Writer) {
        match &self.odds {
            Odds::Even => out.put(&self.belief).put(&0_u8),
            Odds::Since(earlier, trail) => out.put(&self.belief).put(&1_u8).put(earlier).put(trail),
            Odds::Lost => out.put(&self.belief).put(&2_u8),
        };
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        let belief = input.take()?;
        let odds = match input.take::<u8>()? {
            0 => Odds::Even,
            1 => Odds::Since(input.take()?, input.take()?),
            2 => Odds::Lost,
            _ => return Err(malformed()),
        };
        Ok(Self { belief, odds })
    }
}
