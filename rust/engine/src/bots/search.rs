//! Information-set Monte Carlo tree search.
//!
//! Each simulation samples a world that fits the searcher's knowledge, as in "Information Set Monte Carlo
//! Tree Search" (Cowling, Powley and Whitehouse, 2012). A node stands for what the seat to move knows, so no
//! seat in the search acts on a card that it has not seen, and each seat maximizes its own return.
//!
//! A simulation follows the edge with the highest PUCT score, as in "Mastering the game of Go without human
//! knowledge" (Silver and others, 2017):
//!
//! ```text
//! mean + EXPLORATION * prior * sqrt(visits of the node) / (1 + visits of the edge)
//! ```
//!
//! `EXPLORATION` is for returns from -1 to 1, and grows with the width of a game's range.
//! An [`Evaluator`] supplies the priors, and the values where a simulation leaves the tree.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Turn;
use super::evaluator::{Evaluator, Simulation, Values};
use crate::engine::Engine;
use crate::game::{Game, Seat};
use crate::step::{Position, sampler};
use crate::util::bits::IdSet;
use crate::util::error::Result;
use crate::util::rng::{ChanceRng, Stream, mix};
use crate::util::threads::{Pacer, Stop};

const EXPLORATION: f32 = 1.5;
/// The tree stops growing here, so that memory is bounded for any number of iterations.
const MAX_EDGES: usize = 1 << 22;
/// How many of the latest sampled worlds are kept for the root moves that have yet to meet them.
const KEPT_WORLDS: usize = 64;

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

/// How the simulations are shared among the searcher's own moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// As at any other node.
    Puct,
    /// Equally among those with a prior above 0. With few simulations, this tells close moves apart
    /// better, because all are compared in the very same worlds. Each other move then gets `for_the_rest`.
    Even { for_the_rest: u32 },
}

#[derive(Default)]
struct Tree {
    exploration: f32,
    nodes: FxHashMap<u64, Range<usize>>,
    edges: Vec<Edge>,
    /// The priors of the node that is about to be added.
    priors: Vec<f32>,
    /// The edges that the present simulation has taken, each with the seat that took it.
    path: Vec<(usize, Seat)>,
}

impl Tree {
    /// Adds a node, and gives its edges.
    fn expand(&mut self, key: u64, legal: &IdSet) -> Range<usize> {
        let start = self.edges.len();
        let edges = legal.iter().zip(self.priors.drain(..));
        self.edges.extend(edges.map(|(action, prior)| Edge { action, prior, visits: 0, mean: 0.0 }));
        self.nodes.insert(key, start..self.edges.len());
        start..self.edges.len()
    }

    /// The edge with the best PUCT score. One that was never tried counts as the node's average.
    fn select(&self, node: Range<usize>) -> usize {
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

    fn follow<G: Game>(&mut self, edge: usize, seat: Seat, simulation: &mut Simulation<G>) {
        self.path.push((edge, seat));
        simulation.play(self.edges[edge].action);
    }

    /// Walks down the tree, adds one node, and has the position after it valued.
    fn descend<G: Game, E: Evaluator<G>>(
        &mut self,
        simulation: &mut Simulation<G>,
        evaluator: &mut E,
    ) -> Values {
        let mut in_tree = true;
        while let Some(seat) = simulation.position.pending.seat() {
            if !in_tree {
                return evaluator.values(simulation);
            }
            if let Some(values) = evaluator.cutoff(simulation) {
                return values;
            }
            let Simulation { position: Position { world, pending, .. }, memories, rng, .. } = simulation;
            let (mover, legal) = (memories.info_state(seat, &world.public), pending.legal);
            if let Some(forced) = legal.only() {
                // Every step takes one word, whether it needs it or not.
                rng.word();
                simulation.play(forced);
                continue;
            }
            let key = FxBuildHasher.hash_one((mover.public, mover.memory, legal.0));
            let known = self.nodes.get(&key).cloned();
            in_tree = known.is_some();
            if in_tree || self.edges.len() < MAX_EDGES {
                let word = rng.word();
                let node = known.unwrap_or_else(|| {
                    evaluator.priors(mover, pending, word, &mut self.priors);
                    self.expand(key, &legal)
                });
                if !in_tree && !E::READS_MEMORIES {
                    memories.tracked = 0;
                }
                match self.select(node) {
                    edge if legal.contains(self.edges[edge].action) => self.follow(edge, seat, simulation),
                    // Two nodes with one hash must not lead to an illegal move.
                    _ => in_tree = false,
                }
            }
        }
        simulation.returns()
    }

    fn backup(&mut self, values: &Values) {
        for (edge, seat) in self.path.drain(..) {
            let edge = &mut self.edges[edge];
            edge.visits += 1;
            edge.mean += (values[usize::from(seat)] - edge.mean) / edge.visits as f32;
        }
    }
}

/// Runs `iterations` simulations for the seat whose turn it is, and gives its moves in ascending order of id.
pub fn search<G: Game>(
    engine: &Engine<G>,
    Turn { info_state, common, pending }: Turn<G>,
    evaluator: &mut impl Evaluator<G>,
    sharing: Root,
    iterations: u32,
    mut stream: Stream,
    stop: Stop,
) -> Result<Vec<Edge>> {
    let (rules, (_, half_range)) = (&engine.rules, engine.game_info.return_scale());
    let mut tree = Tree { exploration: EXPLORATION * half_range, ..Tree::default() };
    evaluator.priors(info_state, pending, stream.word(), &mut tree.priors);
    let root = tree.expand(0, &pending.legal);
    let (sample, worlds) = (sampler(rules, info_state, common, pending, None), stream.next_u64());
    let (likely, rest): (Vec<_>, Vec<_>) = root.clone().partition(|&edge| tree.edges[edge].prior > 0.0);
    let (iterations, extra) = match sharing {
        Root::Puct => (iterations, 0),
        Root::Even { for_the_rest } => {
            (iterations.next_multiple_of(likely.len() as u32), for_the_rest * rest.len() as u32)
        }
    };
    let (position, memories) = (engine.start.clone(), engine.blank_memories.clone());
    let mut simulation = Simulation { rules, root: info_state.public, position, memories, rng: stream };
    let (mut drawn, mut pacer) = (Vec::<(u32, _, _)>::new(), Pacer::default());
    for iteration in 0..iterations + extra {
        pacer.check(stop)?;
        let edge = match sharing {
            Root::Puct => tree.select(root.clone()),
            Root::Even { .. } if iteration < iterations => likely[iteration as usize % likely.len()],
            Root::Even { .. } => rest[(iteration - iterations) as usize % rest.len()],
        };
        // Every root move meets the same worlds in the same order, so luck cancels between them.
        let number = tree.edges[edge].visits;
        let place = number as usize % KEPT_WORLDS;
        if drawn.get(place).is_none_or(|&(kept, ..)| kept != number) {
            let mut rng = Stream::new(worlds ^ mix(number.into()));
            let mut world = sample(&mut rng);
            evaluator.refine(&mut world, &mut rng);
            match drawn.get_mut(place) {
                Some(kept) => *kept = (number, world, rng),
                None => drawn.push((number, world, rng)),
            }
        }
        let ((_, world, first_rng), Simulation { position, memories, rng, .. }) =
            (&drawn[place], &mut simulation);
        memories.enter_sample(rules, (info_state, common), world, rules.seating().all());
        rng.clone_from(first_rng);
        position.world.clone_from(world);
        (position.pending, position.chance_rng, position.decisions) =
            (*pending, ChanceRng::new(rng.next_u64()), 0);
        tree.follow(edge, info_state.seat, &mut simulation);
        let values = tree.descend(&mut simulation, evaluator);
        simulation.position.require_sound(rules).map_err(|error| {
            error.noting("This arose in a search, in a game that was imagined from here on.")
        })?;
        tree.backup(&values);
    }
    Ok(tree.edges[root].to_vec())
}
