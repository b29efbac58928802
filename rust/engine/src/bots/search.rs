//! Information-set Monte Carlo tree search.
//!
//! Each simulation samples a world that fits the searcher's knowledge, as in "Information Set Monte Carlo
//! Tree Search" (Cowling, Powley and Whitehouse, 2012), and walks down the [`Tree`] in it. An [`Evaluator`]
//! supplies the priors, and the values where a simulation leaves the tree.

use std::ops::Range;

use super::Turn;
use super::evaluator::{Evaluator, Simulation, Values};
use super::tree::{Edge, IMAGINED, Path, Tree, key};
use crate::engine::Engine;
use crate::game::{Game, Seat};
use crate::step::{Position, sampler};
use crate::util::bits::IdSet;
use crate::util::error::Result;
use crate::util::rng::{ChanceRng, Stream, mix};
use crate::util::threads::{Pacer, Stop};

/// The tree stops growing here, so that memory is bounded for any number of iterations.
const MAX_EDGES: usize = 1 << 22;
/// How many of the latest sampled worlds are kept for the root moves that have yet to meet them.
const KEPT_WORLDS: usize = 64;

/// How the simulations are shared among the searcher's own moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// As at any other node.
    Puct,
    /// Equally among those with a prior above 0. With few simulations, this tells close moves apart
    /// better, because all are compared in the very same worlds. Each other move then gets `for_the_rest`.
    Even { for_the_rest: u32 },
}

struct Walker {
    tree: Tree,
    /// The priors of the node that is about to be added.
    priors: Vec<f32>,
    /// That of the present simulation.
    path: Path,
}

impl Walker {
    fn expand(&mut self, key: u64, legal: &IdSet) -> Range<usize> {
        self.tree.expand(key, legal.iter().zip(self.priors.drain(..)))
    }

    fn follow<G: Game>(&mut self, edge: usize, seat: Seat, simulation: &mut Simulation<G>) {
        self.path.push((edge, seat));
        simulation.play(self.tree.edges[edge].action);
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
            let key = key(mover, &legal);
            let known = self.tree.nodes.get(&key).cloned();
            in_tree = known.is_some();
            if in_tree || self.tree.edges.len() < MAX_EDGES {
                let word = rng.word();
                let node = known.unwrap_or_else(|| {
                    evaluator.priors(mover, pending, word, &mut self.priors);
                    self.expand(key, &legal)
                });
                if !in_tree && !E::READS_MEMORIES {
                    memories.tracked = 0;
                }
                match self.tree.select(node) {
                    edge if legal.contains(self.tree.edges[edge].action) => {
                        self.follow(edge, seat, simulation)
                    }
                    // Two nodes with one hash must not lead to an illegal move.
                    _ => in_tree = false,
                }
            }
        }
        simulation.returns()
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
    let rules = &engine.rules;
    let mut walker = Walker { tree: Tree::new(&engine.game_info), priors: Vec::new(), path: Path::new() };
    evaluator.priors(info_state, pending, stream.word(), &mut walker.priors);
    let root = walker.expand(0, &pending.legal);
    let (sample, worlds) = (sampler(rules, info_state, common, pending, None), stream.next_u64());
    let (likely, rest): (Vec<_>, Vec<_>) =
        root.clone().partition(|&edge| walker.tree.edges[edge].prior > 0.0);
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
            Root::Puct => walker.tree.select(root.clone()),
            Root::Even { .. } if iteration < iterations => likely[iteration as usize % likely.len()],
            Root::Even { .. } => rest[(iteration - iterations) as usize % rest.len()],
        };
        // Every root move meets the same worlds in the same order, so luck cancels between them.
        let number = walker.tree.edges[edge].visits;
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
        walker.follow(edge, info_state.seat, &mut simulation);
        let values = walker.descend(&mut simulation, evaluator);
        simulation.position.require_sound(rules).map_err(|error| error.noting(IMAGINED))?;
        walker.tree.backup(&mut walker.path, &values);
    }
    Ok(walker.tree.edges[root].to_vec())
}
