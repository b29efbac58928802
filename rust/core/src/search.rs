//! Information-set Monte Carlo tree search.
//!
//! Each simulation samples secrets that fit the searcher's knowledge. A node stands for what the seat
//! to move knows, so no seat in the search acts on a card that it has not seen, and each seat
//! maximizes its own return, which teammates share. The game's heuristic is the prior in the tree and
//! the policy beyond it.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bots::{Turn, heuristic};
use crate::game::{Game, MAX_SEATS, Seat, State};
use crate::memories::Memories;
use crate::position::{Position, Prompt};
use crate::run::{Stop, check};
use crate::util::bits::IdSet;
use crate::util::rng::{Dice, Stream, mix};
use crate::{ChanceMode, Result};

const EXPLORATION: f32 = 1.5;
/// The share of the prior that goes to the heuristic's move.
const TRUST: f32 = 0.4;
/// The tree stops growing here, so that memory is bounded for any number of iterations.
const MAX_EDGES: usize = 1 << 22;

struct Edge {
    action: u8,
    prior: f32,
    visits: u32,
    mean: f32,
}

#[derive(Default)]
struct Tree {
    nodes: FxHashMap<u64, Range<usize>>,
    edges: Vec<Edge>,
}

impl Tree {
    /// Adds a node, and gives its edges.
    fn expand(&mut self, key: u64, legal: &IdSet, favorite: u8) -> Range<usize> {
        let (start, share) = (self.edges.len(), (1.0 - TRUST) / f32::from(legal.count()));
        let prior = |action| if action == favorite { share + TRUST } else { share };
        self.edges.extend(legal.iter().map(|action| Edge {
            action,
            prior: prior(action),
            visits: 0,
            mean: 0.0,
        }));
        self.nodes.insert(key, start..self.edges.len());
        start..self.edges.len()
    }

    /// The edge with the best PUCT score. One that was never tried counts as the node's average.
    fn select(&self, node: Range<usize>) -> usize {
        let edges = &self.edges[node.clone()];
        let visits = edges.iter().map(|edge| edge.visits).sum::<u32>().max(1) as f32;
        let average = edges.iter().map(|edge| edge.mean * edge.visits as f32).sum::<f32>() / visits;
        let bonus = EXPLORATION * visits.sqrt();
        let score = |edge: &Edge| {
            let mean = if edge.visits == 0 { average } else { edge.mean };
            mean + bonus * edge.prior / (1 + edge.visits) as f32
        };
        let best = edges.iter().map(score).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        node.start + best.map_or(0, |(index, _)| index)
    }

    fn learn(&mut self, path: &[(usize, Seat)], returns: &[f32; MAX_SEATS]) {
        for &(edge, seat) in path {
            let edge = &mut self.edges[edge];
            edge.visits += 1;
            edge.mean += (returns[usize::from(seat)] - edge.mean) / edge.visits as f32;
        }
    }
}

pub fn best_action<G: Game>(
    rules: &G,
    turn: Turn<G>,
    iterations: u32,
    mut stream: Stream,
    stop: Stop,
) -> Result<u8> {
    let Turn { sight, common, prompt } = turn;
    let favorite = heuristic(rules, sight, &prompt.legal, stream.word());
    if prompt.legal.count() == 1 {
        return Ok(favorite);
    }
    let (sampler, worlds) = (rules.sampler(sight), stream.next_u64());
    let (mut tree, mut path) = (Tree::default(), Vec::new());
    let root = tree.expand(0, &prompt.legal, favorite);
    for iteration in 0..iterations {
        if iteration.is_multiple_of(16) {
            check(stop)?;
        }
        let edge = tree.select(root.clone());
        // Every root move meets the same worlds in the same order, so luck cancels between them.
        let mut world = Stream::new(worlds ^ mix(tree.edges[edge].visits.into()));
        let state = State { public: *sight.public, secret: sampler(&mut world) };
        let mut memories = Memories::in_sample(rules, sight, common, &state);
        memories.tracked = rules.ring().all();
        let mut position =
            Position { state, prompt: *prompt, dice: Dice::new(world.next_u64()), decisions: 0 };
        path.clear();
        path.push((edge, sight.seat));
        position.advance(
            rules,
            Some(tree.edges[edge].action),
            ChanceMode::Auto,
            &mut memories.listening(rules),
        );
        let returns =
            simulate(rules, sight.public, (&mut position, &mut memories), &mut tree, &mut path, world);
        tree.learn(&path, &returns);
    }
    let best = tree.edges[root].iter().max_by(|a, b| a.visits.cmp(&b.visits).then(a.mean.total_cmp(&b.mean)));
    Ok(best.map_or(favorite, |edge| edge.action))
}

/// Walks down the tree, adds one node, and plays on with the heuristic.
fn simulate<G: Game>(
    rules: &G,
    root: &G::Public,
    (position, memories): (&mut Position<G>, &mut Memories<G>),
    tree: &mut Tree,
    path: &mut Vec<(usize, Seat)>,
    mut luck: Stream,
) -> [f32; MAX_SEATS] {
    let mut in_tree = true;
    while let Some(seat) = position.prompt.seat() {
        let (public, Prompt { legal, .. }) = (&position.state.public, &position.prompt);
        if let Some(estimate) = rules.estimate(root, &position.state, memories.by_seat()) {
            return estimate;
        }
        let (sight, word) = (memories.sight(seat, public), luck.word());
        let action = if in_tree && legal.count() > 1 {
            let key = FxBuildHasher.hash_one((public, sight.memory, legal.0));
            let known = tree.nodes.get(&key).cloned();
            in_tree = known.is_some();
            let grow = |tree: &mut Tree| tree.expand(key, legal, heuristic(rules, sight, legal, word));
            let edge = known
                .or_else(|| (tree.edges.len() < MAX_EDGES).then(|| grow(tree)))
                .map(|node| tree.select(node));
            // Two nodes with one hash must not lead to an illegal move.
            edge.filter(|&edge| legal.contains(tree.edges[edge].action)).map(|edge| {
                path.push((edge, seat));
                tree.edges[edge].action
            })
        } else {
            None
        };
        let action = action.unwrap_or_else(|| heuristic(rules, sight, legal, word));
        position.advance(rules, Some(action), ChanceMode::Auto, &mut memories.listening(rules));
    }
    position.prompt.ending.returns(rules.ring().0).map(|value| value as f32)
}
