//! A network at the table: from what a seat knows to a policy and values.

use arrayvec::ArrayVec;

use super::Network;
use crate::bots::Buffers;
use crate::bots::evaluator::Values;
use crate::engine::Engine;
use crate::game::{Game, InfoState, MAX_SEATS};
use crate::step::PendingStep;
use crate::util::bits::IdSet;
use crate::util::cpu::level;
use crate::util::error::{Error, Result};
use crate::util::rng::Word;

/// A probability for each legal move, in ascending order of id.
pub type Probabilities = ArrayVec<f32, { IdSet::CAPACITY }>;

/// A network, and a game that it has the sizes for.
pub struct Predictor<'a, G: Game> {
    pub engine: &'a Engine<G>,
    network: &'a Network,
}

impl<'a, G: Game> Predictor<'a, G> {
    pub fn new(engine: &'a Engine<G>, network: &'a Network) -> Result<Self> {
        let outputs = engine.game_info.actions.len() + engine.rules.seating().size();
        match (network.inputs(), network.outputs()) == (engine.layout.size, outputs) {
            true => Ok(Self { engine, network }),
            false => Err(Error::Option("the network has the wrong sizes for this game".into())),
        }
    }

    /// How the seat to move plays, among the `allowed` moves.
    pub fn policy(&self, mover: InfoState<G>, pending: &PendingStep, allowed: &IdSet) -> Probabilities {
        self.policy_at(self.network.temperature, mover, pending, allowed)
    }

    /// The policy as it was trained, which tells more about the moves that are second best.
    pub fn prior(&self, mover: InfoState<G>, pending: &PendingStep) -> Probabilities {
        self.policy_at(1.0, mover, pending, &pending.legal)
    }

    fn policy_at(
        &self,
        temperature: f32,
        mover: InfoState<G>,
        pending: &PendingStep,
        allowed: &IdSet,
    ) -> Probabilities {
        let mut policy: Probabilities = self.evaluate(mover, pending, |logits, _| {
            allowed.iter().map(|action| logits[usize::from(action)] / temperature).collect()
        });
        softmax(&mut policy);
        policy
    }

    /// One of the `allowed` moves, drawn from the policy.
    pub fn draw(&self, mover: InfoState<G>, pending: &PendingStep, allowed: &IdSet, rng: Word) -> u8 {
        allowed.only().unwrap_or_else(|| {
            let (mut left, mut last_possible) = (rng.0 as f32 / (1 << 24) as f32, 0);
            for (action, probability) in allowed.iter().zip(self.policy(mover, pending, allowed)) {
                if left < probability {
                    return action;
                }
                left -= probability;
                last_possible = if probability > 0.0 { action } else { last_possible };
            }
            // Rounding has left the probabilities just short of 1.
            last_possible
        })
    }

    /// Every seat's expected return, as the seat to move judges it.
    pub fn values(&self, mover: InfoState<G>, pending: &PendingStep) -> Values {
        self.evaluate(mover, pending, |_, clockwise| {
            let (mut values, (middle, half_range)) = ([0.0; MAX_SEATS], self.engine.game_info.return_scale());
            for (seat, value) in self.engine.rules.seating().clockwise(mover.seat).zip(clockwise) {
                values[usize::from(seat)] = middle + half_range * value.clamp(-1.0, 1.0);
            }
            values
        })
    }

    fn evaluate<T>(
        &self,
        mover: InfoState<G>,
        pending: &PendingStep,
        read: impl FnOnce(&[f32], &[f32]) -> T,
    ) -> T {
        Buffers::lend(|Buffers { observation, .. }| {
            self.engine.observation_into(mover, pending, observation);
            self.network.evaluate(level(), observation, |outputs| {
                let (logits, values) = outputs.split_at(self.engine.game_info.actions.len());
                read(logits, values)
            })
        })
    }
}

/// Turns logits into probabilities. The system's `exp` differs in its last bit between machines; `libm`'s does not.
pub fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - highest));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
}
