//! Where the games of a run begin.

use super::{AnyState, AnyView};
use crate::bots::Bot;
use crate::game::Seats;
use crate::run::{AnyRunner, Method};
use crate::step::ChanceMode;
use crate::util::error::Result;
use crate::util::stored::damaged;

pub enum Opening {
    /// One position, with its future chance drawn anew for each game.
    State(Box<dyn AnyState>),
    /// A fresh sample of a view for each game, and then the `first` move, which must be legal.
    Samples { view: Box<dyn AnyView>, first: Option<u8> },
}

impl Opening {
    /// How many decisions were made before any game of the run began.
    pub fn decisions(&self) -> u32 {
        match self {
            Self::State(state) => state.decisions(),
            Self::Samples { view, .. } => view.decisions(),
        }
    }

    /// The seed that no game of a run may have. A view does not know its game's.
    pub fn real_seed(&self) -> Option<u64> {
        if let Self::State(state) = self { state.real_seed() } else { None }
    }

    /// The move that every game begins with.
    pub fn first(&self) -> Option<u8> {
        if let Self::Samples { first, .. } = self { *first } else { None }
    }

    /// The start of the game that has `seed`, before any [`Opening::first`] move. It keeps the memories of
    /// `remembering` only, so no other seat may be asked what it knows.
    pub fn begin(&self, seed: u64, remembering: Option<Seats>) -> Result<Box<dyn AnyState>> {
        let mut state = match self {
            Self::State(state) => state.duplicate(),
            Self::Samples { view, .. } => view.sample(seed, ChanceMode::Manual)?,
        };
        if let Some(seats) = remembering {
            state.remember_only(seats);
        }
        state.redraw(seed, ChanceMode::Auto)?;
        Ok(state)
    }

    /// The game that has `seed`, after these decisions.
    pub fn replay(&self, seed: u64, moves: &[u8]) -> Result<Box<dyn AnyState>> {
        let mut state = self.begin(seed, None)?;
        for &id in moves {
            if !state.pending().legal.contains(id) {
                return Err(damaged("a move that was kept is not legal"));
            }
            state.apply(id)?;
        }
        Ok(state)
    }

    /// Prepares playouts among bots that all run inside the engine.
    pub fn runner(&mut self, bots: &[Bot], method: Method) -> Box<dyn AnyRunner> {
        match self {
            Self::State(state) => state.runner(bots, method),
            Self::Samples { view, first } => view.runner(*first, bots, method),
        }
    }
}
