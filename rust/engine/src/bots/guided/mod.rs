//! Search that a model outside the engine guides. Many searches grow side by side, so that the model is asked
//! about their leaves in large batches. Only [`Worlds`] is compiled for each game.
//!
//! A search depends on its view, its seed and the model's answers, and never on what shares its batches.

mod halving;
mod searcher;
mod worlds;

use std::collections::VecDeque;

pub use self::halving::{Finding, Verdict};
use self::searcher::Searcher;
pub use self::worlds::{Samples, Worlds};
use crate::game::GameInfo;
use crate::util::error::Result;
use crate::util::threads::Stop;

/// The trees that grow at one time share this many simulations, which bounds their memory.
const SIMULATIONS_AT_ONCE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub simulations: u32,
    /// The most rows that a batch may have.
    pub size: usize,
    /// Whether the move is drawn from the improved policy, as a learner needs, or is the best one found.
    pub explores: bool,
}

/// Searches of one game. Its user calls [`Forest::gather`], and then [`Forest::hear`] for each row, until all
/// have finished.
pub struct Forest<'a> {
    game_info: &'a GameInfo,
    observation_size: usize,
    settings: Settings,
    /// The searches that have not begun, those that have, and those with rows in the present batch.
    unplanted: VecDeque<Box<Searcher<'a>>>,
    growing: VecDeque<Box<Searcher<'a>>>,
    asking: Vec<Option<Box<Searcher<'a>>>>,
    /// For each row, an index of `asking`.
    rows: Vec<usize>,
    observations: Vec<u8>,
    masks: Vec<bool>,
    /// The searches that have ended, by their ids, for the user to take.
    pub finished: Vec<(usize, Verdict)>,
}

impl<'a> Forest<'a> {
    pub fn new(game_info: &'a GameInfo, observation_size: usize, settings: Settings) -> Self {
        Self {
            game_info,
            observation_size,
            settings,
            unplanted: VecDeque::new(),
            growing: VecDeque::new(),
            asking: Vec::new(),
            rows: Vec::new(),
            observations: Vec::new(),
            masks: Vec::new(),
            finished: Vec::new(),
        }
    }

    pub fn add(&mut self, id: usize, worlds: Box<dyn Worlds>, seed: u64) {
        self.unplanted.push_back(Box::new(Searcher::new(id, worlds, seed, self.game_info, self.settings)));
    }

    /// Takes the searches on in turn until their leaves fill a batch, and gives its number of rows. That is 0
    /// only when all have finished.
    pub fn gather(&mut self, stop: Stop) -> Result<usize> {
        let Settings { simulations, size, .. } = self.settings;
        let (bytes, actions) = (self.observation_size, self.game_info.actions.len());
        let most = (SIMULATIONS_AT_ONCE / simulations as usize).max(1);
        self.growing.extend(self.asking.drain(..).flatten());
        self.rows.clear();
        while self.rows.len() < size {
            // A search begins only when the others leave room in the batch, so that few trees share the cache.
            if self.growing.is_empty() && self.asking.len() < most {
                self.growing.extend(self.unplanted.pop_front());
            }
            let Some(mut searcher) = self.growing.pop_front() else { break };
            if let Some(verdict) = searcher.advance(stop)? {
                self.finished.push((searcher.id, verdict));
                continue;
            }
            let rows = self.rows.len()..size.min(self.rows.len() + searcher.open_questions());
            if self.masks.len() < rows.end * actions {
                self.observations.resize(rows.end * bytes, 0);
                self.masks.resize(rows.end * actions, false);
            }
            for (question, row) in rows.enumerate() {
                searcher.observe(
                    question,
                    &mut self.observations[row * bytes..],
                    &mut self.masks[row * actions..],
                );
                self.rows.push(self.asking.len());
            }
            self.asking.push(Some(searcher));
        }
        Ok(self.rows.len())
    }

    /// The observations and masks of the batch.
    pub fn leaves(&self) -> (&[u8], &[bool]) {
        let rows = self.rows.len();
        (
            &self.observations[..rows * self.observation_size],
            &self.masks[..rows * self.game_info.actions.len()],
        )
    }

    /// Takes a weight for each action and a value for each seat, clockwise from the mover, or says why it
    /// cannot. The rows must come in order, and one that is refused must be abandoned.
    pub fn hear(&mut self, row: usize, priors: &[f32], values: &[f32]) -> Result<(), String> {
        self.asking[self.rows[row]].as_mut().map_or(Ok(()), |searcher| searcher.hear(priors, values))
    }

    /// Gives up the search that has this row, and gives its id unless that has been done already.
    pub fn abandon(&mut self, row: usize) -> Option<usize> {
        self.asking[self.rows[row]].take().map(|searcher| searcher.id)
    }
}
