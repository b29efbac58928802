//! How likely each step of a story is.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::bots::network::Predictor;
use crate::bots::tree::key;
use crate::game::Game;
use crate::step::{Memories, Position};
use crate::util::rng::{Stream, covering};

/// The share of a seat's moves that are taken to be random, since nobody plays just as the network does.
const WHIM: f64 = 0.05;

/// The ids that a step can have, each with its probability.
#[derive(Clone, Default)]
pub struct Odds(Rc<[(u8, f64)]>);

impl Odds {
    /// The true odds of chance, and even ones for a seat.
    pub fn without_model<G: Game>(rules: &G, position: &Position<G>) -> Self {
        let (legal, is_chance) = (position.pending.legal, position.pending.seat().is_none());
        let even = || legal.iter().map(|id| (id, f64::from(legal.count()).recip())).collect();
        Self(if is_chance { position.odds(rules).into() } else { even() })
    }

    pub fn of(&self, id: u8) -> f64 {
        self.0.iter().find(|&&(each, _)| each == id).map_or(0.0, |&(_, probability)| probability)
    }

    /// Draws an id with these odds, which is `kept` as often as can be, given that `kept` was drawn with `earlier`.
    ///
    /// This is the maximal coupling. It is as likely to turn one id into another as the way back is, which is why
    /// hidden steps cancel when two stories are compared. Where a card has been dealt elsewhere, it hands out the
    /// card that this has freed.
    pub fn redraw(&self, earlier: &Self, kept: u8, rng: &mut Stream) -> u8 {
        let before = earlier.of(kept);
        if before > 0.0 && rng.uniform() * before < self.of(kept) {
            return kept;
        }
        let gains =
            || self.0.iter().map(|&(id, now)| (id, now - earlier.of(id))).filter(|&(_, gain)| gain > 0.0);
        let point = rng.uniform() * gains().map(|(_, gain)| gain).sum::<f64>();
        // Only rounding can leave none.
        covering(point, gains()).unwrap_or(self.0[0].0)
    }
}

/// A network as the player in every seat. It is asked once for each thing that a seat may have known at a step.
pub struct Model<'a, G: Game> {
    predictor: &'a Predictor<'a, G>,
    answers: FxHashMap<(usize, u64), Odds>,
}

impl<'a, G: Game> Model<'a, G> {
    pub fn new(predictor: &'a Predictor<'a, G>) -> Self {
        Self { predictor, answers: FxHashMap::default() }
    }

    pub fn evaluations(&self) -> usize {
        self.answers.len()
    }

    pub fn odds(&mut self, step: usize, position: &Position<G>, memories: &Memories<G>) -> Odds {
        let Position { world, pending, .. } = position;
        let (legal, Some(seat)) = (&pending.legal, pending.seat()) else {
            return Odds::without_model(&self.predictor.engine.rules, position);
        };
        let mover = memories.info_state(seat, &world.public);
        let ask = || {
            let at_random = WHIM / f64::from(legal.count());
            let policy = self.predictor.policy(mover, pending, legal).into_iter();
            Odds(legal.iter().zip(policy.map(|share| (1.0 - WHIM) * f64::from(share) + at_random)).collect())
        };
        self.answers.entry((step, key(mover, legal))).or_insert_with(ask).clone()
    }
}
