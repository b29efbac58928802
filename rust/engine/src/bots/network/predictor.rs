//! A network at the table: from what a seat knows to a policy and values.
//!
//! Questions are added to a [`Batch`], evaluated together, and then read by row. For one position by itself, there
//! are [`Predictor::policy`] and [`Predictor::draw`], which take about twice as long.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::{Batch, Network};
use crate::bots::evaluator::Values;
use crate::engine::{Engine, WINDOW};
use crate::game::{Game, InfoState, MAX_SEATS, Seat};
use crate::step::PendingStep;
use crate::util::bits::IdSet;
use crate::util::error::{Error, Result};
use crate::util::rng::Word;

/// A probability for each legal move, in ascending order of id.
pub type Probabilities = ArrayVec<f32, { IdSet::CAPACITY }>;

/// A network, and a game that it has the sizes for.
pub struct Predictor<'a, G: Game> {
    pub engine: &'a Engine<G>,
    pub network: &'a Network,
}

impl<'a, G: Game> Predictor<'a, G> {
    pub fn new(engine: &'a Engine<G>, network: &'a Network) -> Result<Self> {
        let outputs = engine.game_info.actions.len() + engine.rules.seating().size();
        match (network.inputs(), network.outputs()) == (engine.layout.size, outputs) {
            true => Ok(Self { engine, network }),
            false => Err(Error::Option("the network has the wrong sizes for this game".into())),
        }
    }

    /// Adds a row that asks how the seat to move chooses among the `allowed` moves.
    pub fn ask_moves(&self, batch: &mut Batch, mover: InfoState<G>, pending: &PendingStep, allowed: &IdSet) {
        self.ask(batch, mover, pending, allowed.iter().map(u16::from));
    }

    /// Adds a row that asks what the seat to move expects each seat to get.
    pub fn ask_values(&self, batch: &mut Batch, mover: InfoState<G>, pending: &PendingStep) {
        self.ask(
            batch,
            mover,
            pending,
            self.engine.game_info.actions.len() as u16..self.network.outputs() as u16,
        );
    }

    fn ask(
        &self,
        batch: &mut Batch,
        mover: InfoState<G>,
        pending: &PendingStep,
        wanted: impl Iterator<Item = u16>,
    ) {
        let write = |row: &mut [u8]| self.engine.write_decision(mover, pending, row, None);
        batch.push((self.engine.layout.size, WINDOW), write, wanted);
    }

    /// Every seat's expected return, from a row that asked `mover` for them.
    pub fn read_values(&self, batch: &mut Batch, row: usize, mover: Seat) -> Values {
        let (mut values, (middle, half_range)) = ([0.0; MAX_SEATS], self.engine.game_info.return_scale());
        for (seat, value) in self.engine.rules.seating().clockwise(mover).zip(batch.outputs(row)) {
            values[usize::from(seat)] = middle + half_range * value.clamp(-1.0, 1.0);
        }
        values
    }

    /// How the seat to move plays, among the `allowed` moves.
    pub fn policy(&self, mover: InfoState<G>, pending: &PendingStep, allowed: &IdSet) -> Probabilities {
        self.ask_alone(mover, pending, allowed, |batch| {
            self.network.policy(batch.outputs(0)).iter().copied().collect()
        })
    }

    /// One of the `allowed` moves, drawn from the policy.
    pub fn draw(&self, mover: InfoState<G>, pending: &PendingStep, allowed: &IdSet, rng: Word) -> u8 {
        allowed.only().unwrap_or_else(|| {
            self.ask_alone(mover, pending, allowed, |batch| self.network.draw(batch, 0, rng))
        })
    }

    fn ask_alone<T>(
        &self,
        mover: InfoState<G>,
        pending: &PendingStep,
        allowed: &IdSet,
        read: impl FnOnce(&mut Batch) -> T,
    ) -> T {
        thread_local!(static ALONE: RefCell<Batch> = RefCell::default());
        ALONE.with_borrow_mut(|batch| {
            batch.clear();
            self.ask_moves(batch, mover, pending, allowed);
            self.network.evaluate(batch);
            read(batch)
        })
    }
}
