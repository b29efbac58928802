//! Draws piles that fit a memory.
//!
//! The exact way deals the cards within the last belief that had even odds, plays the events since then forward,
//! and starts again if one of them does not come about. Where that succeeds too seldom, the cards are laid out
//! evenly within the present belief.

use std::cell::OnceCell;
use std::sync::Arc;

use witchcore::util::rng::Stream;

use super::belief::Belief;
use super::dealing::{Dealer, Unsure};
use super::memory::{Memory, Odds};
use super::shuffling::Shuffler;
use crate::piles::{Pile, Piles, move_all, move_card};
use crate::program::Program;
use crate::running::{Bound, Event, Move, passes};
use crate::sets::Deck;

/// The exact way is taken if a trial gets two worlds while it places at most this many cards.
const TRIAL_CARDS: usize = 20_000;
/// A draw may then take this many times as long as the trial was allowed to.
const PATIENCE: usize = 20;

pub struct Sampler<'a> {
    program: &'a Program,
    deck: &'a Deck,
    belief: Belief,
    attempt: Option<Attempt>,
    shuffler: OnceCell<Shuffler>,
}

struct Attempt {
    dealer: Dealer,
    bounds: Vec<Bound>,
    trail: Arc<Vec<Event>>,
    trial_length: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(program: &'a Program, deck: &'a Deck, Memory { belief, odds }: &Memory) -> Self {
        let mut sampler =
            Self { program, deck, belief: belief.clone(), attempt: None, shuffler: OnceCell::new() };
        let retraced =
            if let Odds::Since(earlier, trail) = odds { sampler.prepare(earlier, trail) } else { None };
        sampler.attempt = retraced.or_else(|| sampler.prepare(belief, &Arc::default()));
        sampler
    }

    pub fn draw(&self, stream: &mut Stream) -> Piles {
        let exactly = |attempt: &Attempt| {
            (0..PATIENCE * attempt.trial_length).find_map(|_| self.try_once(attempt, stream))
        };
        self.attempt.as_ref().and_then(exactly).unwrap_or_else(|| {
            let make = || Shuffler::new(Unsure::new(self.deck, &self.belief), &self.belief.bounds);
            self.shuffler.get_or_init(make).shuffle(stream)
        })
    }

    /// The trial has a fixed seed, so that a draw depends on nothing but the memory and its own stream.
    fn prepare(&self, belief: &Belief, trail: &Arc<Vec<Event>>) -> Option<Attempt> {
        let dealer = Dealer::new(Unsure::new(self.deck, belief))?;
        let trial_length = TRIAL_CARDS / (dealer.card_count() + 4);
        let attempt = Attempt { dealer, bounds: belief.bounds.clone(), trail: trail.clone(), trial_length };
        let stream = &mut Stream::new(0);
        let is_sure = trail.is_empty() && belief.bounds.is_empty();
        let mut trial = (0..trial_length).filter_map(|_| self.try_once(&attempt, stream));
        (is_sure || trial.nth(1).is_some()).then_some(attempt)
    }

    fn try_once(&self, attempt: &Attempt, stream: &mut Stream) -> Option<Piles> {
        let mut piles = attempt.dealer.deal(stream)?;
        let fits = attempt.bounds.iter().all(|bound| bound.holds(&piles))
            && attempt.trail.iter().all(|event| self.comes_about(event, &mut piles, stream));
        fits.then_some(piles)
    }

    /// Plays an event forward, and succeeds with odds in proportion to how likely it was in these piles.
    fn comes_about(&self, event: &Event, piles: &mut [Pile], stream: &mut Stream) -> bool {
        match *event {
            Event::Moved(Move { from, to, kinds, by_chance, .. }) => {
                let pile = &piles[usize::from(from)];
                let count = pile.count_among(kinds);
                let places =
                    if by_chance { self.deck.copies_of(kinds).len().min(pile.size()) } else { count };
                let rank = stream.below(places.into()) as u8;
                if rank < count {
                    move_card(piles, pile.nth_among(kinds, rank), from, to);
                }
                rank < count
            }
            Event::MovedAll { from, to } => {
                move_all(piles, from, to);
                true
            }
            Event::Shown { pile, ref cards, .. } => {
                piles[usize::from(pile)].cards().eq(cards.iter().copied())
            }
            Event::Bounded(bound) => bound.holds(piles),
            Event::Tested(ref test) => passes(self.program, test, piles),
            Event::Announced { .. } => true,
        }
    }
}
