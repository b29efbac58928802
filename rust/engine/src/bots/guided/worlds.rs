//! The games that a guided search imagines.

use std::sync::Arc;

use crate::bots::evaluator::Values;
use crate::bots::tree::{IMAGINED, key};
use crate::engine::Engine;
use crate::game::{Game, Seat, WorldOf};
use crate::step::{ChanceMode, Memories, PendingStep, Position, Snapshot};
use crate::util::bits::IdSet;
use crate::util::error::Result;
use crate::util::rng::{ChanceRng, Stream};

/// A sampler takes time to prepare and cannot be kept, so up to this many worlds are drawn at once.
const DRAWN_AT_ONCE: usize = 32;

/// A seat's choice among several moves, with the key of its node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub key: u64,
    pub seat: Seat,
    pub legal: IdSet,
}

pub enum Reached {
    Choice(Choice),
    End(Values),
}

/// Numbered simulations in worlds that fit one view.
pub trait Worlds: Send {
    /// The searcher's own decision.
    fn root(&self) -> &PendingStep;

    /// Has `count` simulations begin in one new world, with the same chance. `deals` more will follow.
    fn deal(&mut self, count: usize, deals: usize, rng: &mut Stream);

    /// Takes a legal move, and the chance and the forced moves after it.
    fn play(&mut self, simulation: usize, action: u8) -> Result<Reached>;

    /// As [`Engine::write_decision`], for the mover in a simulation, or else at the root.
    fn observe(&self, simulation: Option<usize>, observations: &mut [u8], masks: &mut [bool]);
}

pub struct Samples<G: Game> {
    engine: Arc<Engine<G>>,
    now: Snapshot<G>,
    drawn: Vec<WorldOf<G>>,
    simulations: Vec<(Position<G>, Memories<G>)>,
}

impl<G: Game> Samples<G> {
    /// The seat of `now` must be the one to move.
    pub fn new(engine: Arc<Engine<G>>, now: Snapshot<G>) -> Self {
        Self { engine, now, drawn: Vec::new(), simulations: Vec::new() }
    }
}

impl<G: Game> Worlds for Samples<G> {
    fn root(&self) -> &PendingStep {
        &self.now.pending
    }

    fn deal(&mut self, count: usize, deals: usize, rng: &mut Stream) {
        let Self { engine, now, drawn, simulations } = self;
        if drawn.is_empty() {
            let sample = now.sampler(&engine.rules);
            drawn.extend((0..DRAWN_AT_ONCE.min(deals + 1)).map(|_| sample(rng)));
        }
        simulations.resize_with(count, || (engine.start.clone(), engine.blank_memories.clone()));
        let (Some(world), [(position, memories), others @ ..]) = (drawn.pop(), &mut simulations[..]) else {
            return;
        };
        let (rules, chance_rng) = (&engine.rules, ChanceRng::new(rng.next_u64()));
        memories.enter_sample(rules, (now.info_state(), &now.common), &world, rules.seating().all());
        *position = Position { world, pending: now.pending, chance_rng, decisions: now.decisions };
        for other in others {
            other.0.clone_from(position);
            other.1.restart(memories, memories.tracked);
        }
    }

    fn play(&mut self, simulation: usize, mut action: u8) -> Result<Reached> {
        let (rules, (position, memories)) = (&self.engine.rules, &mut self.simulations[simulation]);
        loop {
            position.advance(rules, Some(action), ChanceMode::Auto, &mut memories.remembering(rules));
            let Some(seat) = position.pending.seat() else {
                position.require_sound(rules).map_err(|error| error.noting(IMAGINED))?;
                return Ok(Reached::End(position.returns(rules).map(|value| value as f32)));
            };
            let legal = position.pending.legal;
            let Some(forced) = legal.only() else {
                let key = key(memories.info_state(seat, &position.world.public), &legal);
                return Ok(Reached::Choice(Choice { key, seat, legal }));
            };
            action = forced;
        }
    }

    fn observe(&self, simulation: Option<usize>, observations: &mut [u8], masks: &mut [bool]) {
        let (mover, pending) = match simulation.map(|simulation| &self.simulations[simulation]) {
            Some((Position { world, pending, .. }, memories)) => {
                (memories.info_state(pending.actor as Seat, &world.public), pending)
            }
            None => (self.now.info_state(), &self.now.pending),
        };
        self.engine.write_decision(mover, pending, observations, Some(masks));
    }
}
