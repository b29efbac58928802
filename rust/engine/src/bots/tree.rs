//! The tree of an information-set search. A node stands for what the seat to move knows, so no seat in the
//! search acts on a card that it has not seen, and each seat maximizes its own return.
//!
//! A simulation follows the edge with the highest PUCT score, as in "Mastering the game of Go without human
//! knowledge" (Silver and others, 2017):
//!
//! ```text
//! mean + EXPLORATION * prior * sqrt(visits of the node) / (1 + visits of the edge)
//! ```
//!
//! `EXPLORATION` is for returns from -1 to 1, and grows with the width of a game's range.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::evaluator::Values;
use crate::game::{Game, GameInfo, InfoState, Seat};
use crate::util::bits::IdSet;
use crate::util::rng::{Word, covering};

const EXPLORATION: f32 = 1.5;

/// What an error of the rules says if a search met it.
pub const IMAGINED: &str = "This arose in a search, in a game that was imagined from here on.";

/// A move, and what the search has found out about it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub action: u8,
    pub prior: f32,
    pub visits: u32,
    /// The mean return of the seat that moves, over the visits.
    pub mean: f32,
}

impl Edge {
    /// The mean, if there has been a visit.
    pub fn value(&self) -> Option<f64> {
        (self.visits > 0).then_some(self.mean.into())
    }
}

/// The edges that a simulation has taken, each with the seat that took it.
pub type Path = Vec<(usize, Seat)>;

/// The key of the node where a seat that knows this has these moves.
#[inline]
pub fn key<G: Game>(mover: InfoState<G>, legal: &IdSet) -> u64 {
    FxBuildHasher.hash_one((mover.public, mover.memory, legal.0))
}

pub struct Tree {
    exploration: f32,
    pub nodes: FxHashMap<u64, Range<usize>>,
    pub edges: Vec<Edge>,
}

impl Tree {
    pub fn new(game_info: &GameInfo) -> Self {
        let (_, half_range) = game_info.return_scale();
        Self { exploration: EXPLORATION * half_range, nodes: FxHashMap::default(), edges: Vec::new() }
    }

    /// Adds a node with these moves and their priors, and gives its edges.
    #[inline]
    pub fn expand(&mut self, key: u64, moves: impl Iterator<Item = (u8, f32)>) -> Range<usize> {
        let start = self.edges.len();
        self.edges.extend(moves.map(|(action, prior)| Edge { action, prior, visits: 0, mean: 0.0 }));
        self.nodes.insert(key, start..self.edges.len());
        start..self.edges.len()
    }

    /// The edge with the best PUCT score. One that was never tried counts as the node's average.
    pub fn select(&self, node: Range<usize>) -> usize {
        let edges = &self.edges[node.clone()];
        let visits = edges.iter().map(|edge| edge.visits).sum::<u32>().max(1) as f32;
        let average = edges.iter().map(|edge| edge.mean * edge.visits as f32).sum::<f32>() / visits;
        let bonus = self.exploration * visits.sqrt();
        let score = |edge: &Edge| {
            let mean = if edge.visits == 0 { average } else { edge.mean };
            mean + bonus * edge.prior / (1 + edge.visits) as f32
        };
        let best = edges.iter().map(score).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        node.start + best.map_or(0, |(index, _)| index)
    }

    /// An edge that is drawn by the priors, which must sum to 1.
    pub fn draw(&self, node: Range<usize>, rng: Word) -> usize {
        covering(rng.uniform(), node.clone().map(|edge| (edge, self.edges[edge].prior))).unwrap_or(node.start)
    }

    /// Counts a simulation's values on each edge of its path, which it empties.
    pub fn backup(&mut self, path: &mut Path, values: &Values) {
        for (edge, seat) in path.drain(..) {
            let edge = &mut self.edges[edge];
            edge.visits += 1;
            edge.mean += (values[usize::from(seat)] - edge.mean) / edge.visits as f32;
        }
    }
}
