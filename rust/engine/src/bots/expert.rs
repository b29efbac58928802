//! Search with a network as its evaluator.
//!
//! The network's likely moves are each tried in the same sampled worlds. A simulation plays on with the
//! network for a while, and ends with the searcher's own estimate at one of its decisions: another seat's
//! would not know of a move that was made in secret. The result is the policy that best trades the values
//! found against staying near the prior, as in "Monte-Carlo tree search as regularized policy optimization"
//! (Grill and others, 2020), here with the Kullback-Leibler divergence from the prior:
//!
//! ```text
//! weight ∝ prior * exp(value / TEMPERATURE)
//! ```

use super::Turn;
use super::analysis::Analysis;
use super::evaluator::{Evaluator, Simulation, Values};
use super::network::{Predictor, softmax};
use super::search::{Root, search};
use super::tree::Edge;
use crate::game::{Choices, Game, InfoState, Seat, WorldOf, singleton};
use crate::step::{PendingStep, Position};
use crate::util::cpu::Portable;
use crate::util::error::Result;
use crate::util::rng::{Stream, Word};
use crate::util::threads::Stop;

const SIMULATIONS_IF_UNLIKELY: u32 = 64;
/// A simulation has at least this many decisions, if the game lasts.
const DEPTH: u32 = 12;
/// Where returns run from -1 to 1, a gain in value of this much is worth a factor of e in the prior.
const TEMPERATURE: f32 = 0.015;
/// A move is searched if its prior is at least this share of the likeliest one's.
const LEAST_PRIOR: f32 = 0.01;
/// The share of other seats' secret choices that are guessed at random, since they may not play as the network does.
const WHIM: f32 = 0.1;

/// The expert's move. It needs no search where the network has only one in mind.
pub fn choose<G: Game>(
    predictor: Predictor<G>,
    turn: Turn<G>,
    simulations: u32,
    stream: Stream,
    stop: Stop,
) -> Result<u8> {
    let legal = &turn.pending.legal;
    if let Some(forced) = legal.only() {
        return Ok(forced);
    }
    let priors = candidates(&predictor, turn.info_state, turn.pending);
    let likely: Vec<_> = legal.iter().zip(priors).filter(|&(_, prior)| prior > 0.0).collect();
    match likely[..] {
        [(only, _)] => Ok(only),
        _ => Ok(weigh(predictor, turn, (simulations, 0), stream, stop)?.best()),
    }
}

/// Also values the moves that the expert would never play, since a person wants to know what a blunder cost.
pub fn analyze<G: Game>(
    predictor: Predictor<G>,
    turn: Turn<G>,
    simulations: u32,
    stream: Stream,
    stop: Stop,
) -> Result<Analysis> {
    weigh(predictor, turn, (simulations, simulations.min(SIMULATIONS_IF_UNLIKELY)), stream, stop)
}

fn weigh<G: Game>(
    predictor: Predictor<G>,
    turn: Turn<G>,
    (simulations, for_the_rest): (u32, u32),
    stream: Stream,
    stop: Stop,
) -> Result<Analysis> {
    let (engine, (_, half_range)) = (predictor.engine, predictor.engine.game_info.return_scale());
    let mut evaluator = Guided { predictor, searcher: turn.info_state.seat };
    let edges = search(engine, turn, &mut evaluator, Root::Even { for_the_rest }, simulations, stream, stop)?;
    let logit = |edge: &Edge| libm::logf(edge.prior) + edge.mean / (TEMPERATURE * half_range);
    let mut weights: Vec<_> = edges.iter().map(logit).collect();
    softmax(&mut weights);
    Ok(Analysis::new(
        edges.iter().zip(weights).map(|(edge, weight)| (edge.action, weight.into(), edge.value())),
    ))
}

/// The network's policy, with 0 for the moves that are not worth searching.
fn candidates<G: Game>(
    predictor: &Predictor<G>,
    mover: InfoState<G>,
    pending: &PendingStep,
) -> impl Iterator<Item = f32> + use<G> {
    let policy = predictor.prior(mover, pending);
    let least = LEAST_PRIOR * policy.iter().copied().fold(0.0, f32::max);
    policy.into_iter().map(move |prior| if prior < least { 0.0 } else { prior })
}

struct Guided<'a, G: Game> {
    predictor: Predictor<'a, G>,
    searcher: Seat,
}

impl<G: Game> Evaluator<G> for Guided<'_, G> {
    /// Has the other seats make their secret choices again, as the network would.
    fn refine(&mut self, world: &mut WorldOf<G>, rng: &mut Stream) {
        let rules = &self.predictor.engine.rules;
        rules.choose_secrets_again(world, self.searcher, &mut |then, allowed| {
            let pending = Position::new(rules, then.clone(), 0).pending;
            match pending.seat() {
                Some(seat) if rng.word().fraction(0) >= WHIM => {
                    let mut memory = rules.blank_memory();
                    rules.uncover(&mut memory, singleton(seat), then);
                    let mover = InfoState { seat, public: &then.public, memory: &memory };
                    self.predictor.draw(mover, &pending, allowed, rng.word())
                }
                _ => allowed.pick(rng.word(), Portable),
            }
        });
    }

    fn priors(&mut self, mover: InfoState<G>, pending: &PendingStep, _rng: Word, priors: &mut Vec<f32>) {
        priors.extend(candidates(&self.predictor, mover, pending));
    }

    fn values(&mut self, simulation: &mut Simulation<G>) -> Values {
        loop {
            let rng = simulation.rng.word();
            let Some(mover) = simulation.mover() else { return simulation.returns() };
            let Position { pending, decisions, .. } = &simulation.position;
            // The network has learned values only where it had a choice.
            if *decisions >= DEPTH && mover.seat == self.searcher && pending.legal.only().is_none() {
                return self.predictor.values(mover, pending);
            }
            let action = self.predictor.draw(mover, pending, &pending.legal, rng);
            simulation.play(action);
        }
    }
}
