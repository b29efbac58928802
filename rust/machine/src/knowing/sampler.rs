//! Draws piles that fit a memory.
//!
//! The odds are exact if the cards are dealt within the last belief that had even odds, and the events since then
//! are played forward. Where that succeeds often enough, it is tried until it does. Where it does not, but the worlds
//! are few, they are all listed. Otherwise the cards are laid out evenly within the present belief.

use std::sync::{Arc, OnceLock};

use witchcore::util::rng::Stream;

use super::belief::Belief;
use super::dealing::{Dealer, Unsure};
use super::listing::{Listing, is_small};
use super::memory::{Memory, Odds};
use super::shuffling::Shuffler;
use crate::piles::{Pile, Piles, move_all, move_card};
use crate::program::Program;
use crate::running::{Bound, Event, Move, passes};
use crate::sets::{Deck, each_kind};

/// Trying is good enough if a trial gets two worlds while it places at most this many cards.
const TRIAL_CARDS: usize = 20_000;
/// A draw may then take this many times as long as the trial was allowed to.
const PATIENCE: usize = 20;

type Game<'a> = (&'a Program, &'a Deck);

pub struct Sampler {
    pub memory: Memory,
    way: Option<Way>,
    shuffler: OnceLock<Shuffler>,
}

enum Way {
    Trying(Attempt),
    Listed(Listing),
}

struct Attempt {
    dealer: Dealer,
    bounds: Vec<Bound>,
    trail: Arc<Vec<Event>>,
    trial_length: usize,
}

impl Sampler {
    pub fn new(game: Game, memory: &Memory) -> Self {
        let trying = |belief, trail: &Arc<Vec<Event>>| Attempt::new(game, belief, trail).map(Way::Trying);
        let listing = |belief, trail| {
            let is_small = is_small(&Unsure::new(game.1, &memory.belief));
            is_small.then(|| list(game, belief, trail))?.map(Way::Listed)
        };
        let exactly = |belief, trail| trying(belief, trail).or_else(|| listing(belief, trail));
        let no_trail = Arc::default();
        let way = match &memory.odds {
            Odds::Since(earlier, trail) => exactly(earlier, trail),
            Odds::Even | Odds::Lost => None,
        };
        let way = way.or_else(|| exactly(&memory.belief, &no_trail));
        Self { memory: memory.clone(), way, shuffler: OnceLock::new() }
    }

    pub fn draw(&self, game @ (_, deck): Game, stream: &mut Stream) -> Piles {
        let drawn = match &self.way {
            Some(Way::Trying(attempt)) => {
                (0..PATIENCE * attempt.trial_length).find_map(|_| attempt.try_once(game, stream))
            }
            Some(Way::Listed(listing)) => Some(listing.draw(stream)),
            None => None,
        };
        let belief = &self.memory.belief;
        let make = || Shuffler::new(Unsure::new(deck, belief), &belief.bounds);
        drawn.unwrap_or_else(|| self.shuffler.get_or_init(make).shuffle(stream))
    }
}

impl Attempt {
    /// The trial has a fixed seed, so that a draw depends on nothing but the memory and its own stream.
    fn new(game @ (_, deck): Game, belief: &Belief, trail: &Arc<Vec<Event>>) -> Option<Self> {
        let dealer = Dealer::new(Unsure::new(deck, belief))?;
        let trial_length = TRIAL_CARDS / (dealer.card_count() + 4);
        let attempt = Self { dealer, bounds: belief.bounds.clone(), trail: trail.clone(), trial_length };
        let stream = &mut Stream::new(0);
        let is_sure = trail.is_empty() && belief.bounds.is_empty();
        let mut trial = (0..trial_length).filter_map(|_| attempt.try_once(game, stream));
        (is_sure || trial.nth(1).is_some()).then_some(attempt)
    }

    /// Each event comes about with odds in proportion to how likely it was in these piles.
    fn try_once(&self, (program, deck): Game, stream: &mut Stream) -> Option<Piles> {
        let mut piles = self.dealer.deal(stream)?;
        if !self.bounds.iter().all(|bound| bound.holds(&piles)) {
            return None;
        }
        let mut comes_about = |event: &Event| {
            let &Event::Moved(Move { from, to, kinds, by_chance, .. }) = event else {
                return follows(program, event, &mut piles);
            };
            let pile = &piles[usize::from(from)];
            let count = pile.count_among(kinds);
            let places = if by_chance { deck.copies_of(kinds).len().min(pile.size()) } else { count };
            let rank = stream.below(places.into()) as u8;
            if rank < count {
                let kind = pile.nth_among(kinds, rank);
                move_card(&mut piles, kind, from, to);
            }
            rank < count
        };
        self.trail.iter().all(&mut comes_about).then_some(piles)
    }
}

fn list((program, deck): Game, belief: &Belief, trail: &[Event]) -> Option<Listing> {
    let mut listing = Listing::new(&Unsure::new(deck, belief))?;
    for event in belief.bounds.iter().map(|&bound| Event::Bounded(bound)).chain(trail.iter().cloned()) {
        listing.branch(|mut piles, add| match event {
            Event::Moved(Move { from, to, kinds, by_chance, .. }) => {
                let pile = &piles[usize::from(from)];
                let places = if by_chance { pile.size() } else { pile.count_among(kinds) };
                for kind in each_kind(pile.kinds() & kinds) {
                    let mut next = piles.clone();
                    move_card(&mut next, kind, from, to);
                    add(next, f64::from(pile.count(kind)) / f64::from(places));
                }
            }
            _ if follows(program, &event, &mut piles) => add(piles, 1.0),
            _ => {}
        })?;
    }
    Some(listing)
}

/// Plays forward an event that leaves nothing to chance, and tells whether it fits these piles.
fn follows(program: &Program, event: &Event, piles: &mut [Pile]) -> bool {
    match *event {
        Event::MovedAll { from, to } => {
            move_all(piles, from, to);
            true
        }
        Event::Shown { pile, ref cards, .. } => piles[usize::from(pile)].cards().eq(cards.iter().copied()),
        Event::Bounded(bound) => bound.holds(piles),
        Event::Tested(ref test) => passes(program, test, piles),
        Event::Moved(_) | Event::Announced { .. } => true,
    }
}
