//! The object-safe face of a game. Callers make one dynamic call, and everything below it is monomorphic.

use std::sync::Arc;

use crate::batch::{AnyVecEnv, VecEnv, VecEnvSetup};
use crate::engine::Engine;
use crate::game::{Game, GameInfo, Layout};
use crate::play::{AnyState, AnyView, State, View, audit};
use crate::step::ChanceMode;
use crate::util::error::Result;
use crate::util::threads::Progress;

/// A game with its options and cards.
pub trait AnyEngine: Send + Sync {
    fn game_info(&self) -> &GameInfo;

    fn layout(&self) -> &Layout;

    fn new_state(self: Arc<Self>, seed: u64, mode: ChanceMode) -> Result<Box<dyn AnyState>>;

    fn new_vec_env(self: Arc<Self>, setup: VecEnvSetup) -> Result<Box<dyn AnyVecEnv>>;

    fn decode_state(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyState>>;

    fn decode_view(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyView>>;

    /// Solves the game, unless that is done already, and gives seat 0's expected return.
    fn solve(&self, progress: Progress) -> Result<f64>;

    /// Plays one game with every invariant checked at every step, and gives the number of steps.
    fn audit(&self, seed: u64) -> Result<u32>;
}

/// Gives any game all that the engine can do, or says which of the engine's limits it exceeds.
pub fn erase<G: Game>(rules: G) -> Result<Arc<dyn AnyEngine>> {
    Ok(Arc::new(Engine::new(rules)?))
}

impl<G: Game> AnyEngine for Engine<G> {
    fn game_info(&self) -> &GameInfo {
        &self.game_info
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn new_state(self: Arc<Self>, seed: u64, mode: ChanceMode) -> Result<Box<dyn AnyState>> {
        Ok(Box::new(State::new(self, seed, mode)?))
    }

    fn new_vec_env(self: Arc<Self>, setup: VecEnvSetup) -> Result<Box<dyn AnyVecEnv>> {
        Ok(Box::new(VecEnv::new(self, setup)?))
    }

    fn decode_state(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyState>> {
        Ok(Box::new(State::from_bytes(self, bytes)?))
    }

    fn decode_view(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyView>> {
        Ok(Box::new(View::from_bytes(self, bytes)?))
    }

    fn solve(&self, progress: Progress) -> Result<f64> {
        Ok(Engine::solve(self, progress)?.value())
    }

    fn audit(&self, seed: u64) -> Result<u32> {
        audit(self, seed)
    }
}
