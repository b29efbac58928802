//! Bots that move from outside the engine, such as those written in Python.

use super::guided::Settings;
use crate::game::{Choices, Seat};
use crate::step::PendingStep;
use crate::util::cpu::Portable;
use crate::util::rng::{Key, covering, decision_rng, uniform};

/// How a guest is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guest {
    /// For one move at a time, with a view.
    Views,
    /// For up to `size` moves at a time, with their observations, and `notes` numbers that each seat keeps.
    Batches { size: usize, notes: usize },
    /// For the priors and values of the leaves of many searches at a time.
    Searches(Settings),
}

impl Guest {
    /// How many games it wants to have waiting.
    pub fn size(self) -> usize {
        match self {
            Self::Views => 1,
            Self::Batches { size, .. } | Self::Searches(Settings { size, .. }) => size,
        }
    }
}

/// A decision that waits for a guest.
#[derive(Clone, Copy)]
pub struct Request {
    /// The row of a run, or the env of a `VecEnv`.
    pub game: usize,
    pub game_seed: u64,
    /// The guest's index among the bots.
    pub bot: usize,
    /// The seat's own randomness for this game.
    pub seed: u64,
    pub pending: PendingStep,
}

impl Request {
    pub fn seat(&self) -> Seat {
        self.pending.actor as Seat
    }

    /// 64 random bits of the seat's own for this decision.
    pub fn rng(&self) -> u64 {
        decision_rng(self.seed, self.pending.rng_counter)
    }

    /// What a fault that is forgiven costs.
    pub fn random_move(&self) -> u8 {
        self.pending.legal.pick(Key::new(self.seed).word(self.pending.rng_counter), Portable)
    }

    /// Draws a legal move in proportion to `weights`, which has one for every action, or says why it cannot.
    pub fn draw(&self, weights: &[f64]) -> Result<u8, String> {
        if let Some(id) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
            return Err(format!(
                "weights must be finite and not negative, and action {id} has {}",
                weights[id]
            ));
        }
        // Huge weights are scaled down by a power of two, which is exact, so that their sum cannot overflow.
        let scale = if weights.iter().any(|&weight| weight > f64::MAX / 256.0) { 1.0 / 256.0 } else { 1.0 };
        let legal = || self.pending.legal.iter().map(|id| (id, scale * weights[usize::from(id)]));
        let total: f64 = legal().map(|(_, weight)| weight).sum();
        covering(uniform(self.rng()) * total, legal())
            .ok_or_else(|| "no legal move has any weight".to_owned())
    }
}
