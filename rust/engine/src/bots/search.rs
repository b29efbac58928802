//! Information-set Monte Carlo tree search.
//!
//! Each simulation samples a world that fits the searcher's knowledge, as in "Information Set Monte Carlo
//! Tree Search" (Cowling, Powley and Whitehouse, 2012), and walks down the [`Tree`] in it. An [`Evaluator`]
//! supplies the priors, and the values where a simulation leaves the tree. It may ask for simulations in
//! waves, which all walk down before any is valued.

use super::Turn;
use super::evaluator::{Evaluator, Node, Simulation};
use super::tree::{Edge, IMAGINED, Path, Tree, key};
use crate::engine::Engine;
use crate::game::Game;
use crate::step::{Position, sampler};
use crate::util::error::Result;
use crate::util::rng::{ChanceRng, Stream, Word, mix};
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

/// A simulation on its way through the tree.
struct Walk<'a, G: Game> {
    simulation: Simulation<'a, G>,
    path: Path,
    /// The key and the random word of the node that it is about to add.
    reached: Option<(u64, Word)>,
}

impl<G: Game> Walk<'_, G> {
    /// Takes an edge, unless two nodes with one hash have made that an illegal move.
    fn follow(&mut self, tree: &Tree, edge: usize) -> bool {
        let (pending, action) = (&self.simulation.position.pending, tree.edges[edge].action);
        let Some(seat) = pending.seat().filter(|_| pending.legal.contains(action)) else { return false };
        self.path.push((edge, seat));
        self.play(action);
        true
    }

    fn play(&mut self, action: u8) {
        self.simulation.play(action);
        if self.simulation.position.pending.is_over() {
            self.simulation.values = Some(self.simulation.returns());
        }
    }

    /// Walks down the tree, until it has its values or leaves the tree.
    fn descend(&mut self, tree: &Tree, evaluator: &mut impl Evaluator<G>) {
        while let Some(seat) = self.simulation.position.pending.seat() {
            if let Some(values) = evaluator.cutoff(&self.simulation) {
                self.simulation.values = Some(values);
                return;
            }
            let Simulation { position: Position { world, pending, .. }, memories, rng, .. } =
                &mut self.simulation;
            if let Some(forced) = pending.legal.only() {
                // Every step takes one word, whether it needs it or not.
                rng.word();
                self.play(forced);
                continue;
            }
            let key = key(memories.info_state(seat, &world.public), &pending.legal);
            let Some(node) = tree.nodes.get(&key) else {
                self.reached = (tree.edges.len() < MAX_EDGES).then(|| (key, rng.word()));
                return;
            };
            rng.word();
            if !self.follow(tree, tree.select(node.clone())) {
                return;
            }
        }
    }

    fn new_node(&self) -> Option<Node<'_, G>> {
        let (_, word) = self.reached?;
        Some((self.simulation.mover()?, &self.simulation.position.pending, word))
    }
}

/// Adds the nodes that a wave has reached, takes each of those walks one move further, and has them all valued.
fn evaluate<G: Game, E: Evaluator<G>>(
    tree: &mut Tree,
    wave: &mut [Walk<G>],
    evaluator: &mut E,
    priors: &mut Vec<f32>,
) {
    evaluator.priors(wave.iter().filter_map(Walk::new_node), priors);
    let mut priors = priors.drain(..);
    for walk in &mut *wave {
        let Some((key, _)) = walk.reached.take() else { continue };
        let mut moves = walk.simulation.position.pending.legal.iter().zip(&mut priors);
        // Another walk of the wave may have just added the node.
        let node = tree.nodes.get(&key).cloned().unwrap_or_else(|| tree.expand(key, &mut moves));
        moves.for_each(drop);
        if !E::READS_MEMORIES {
            walk.simulation.memories.tracked = 0;
        }
        walk.follow(tree, tree.select(node));
    }
    evaluator.values(
        wave.iter_mut().map(|walk| &mut walk.simulation).filter(|simulation| simulation.values.is_none()),
    );
}

/// Runs `iterations` simulations for the seat whose turn it is, and gives its moves in ascending order of id.
pub fn search<G: Game, E: Evaluator<G>>(
    engine: &Engine<G>,
    Turn { info_state, common, pending }: Turn<G>,
    evaluator: &mut E,
    sharing: Root,
    iterations: u32,
    mut stream: Stream,
    stop: Stop,
) -> Result<Vec<Edge>> {
    let (rules, mut tree, mut priors) = (&engine.rules, Tree::new(&engine.game_info), Vec::new());
    evaluator.priors([(info_state, pending, stream.word())].into_iter(), &mut priors);
    let root = tree.expand(0, pending.legal.iter().zip(priors.drain(..)));
    let (sample, worlds) = (sampler(rules, info_state, common, pending, None), stream.next_u64());
    let (likely, rest): (Vec<_>, Vec<_>) = root.clone().partition(|&edge| tree.edges[edge].prior > 0.0);
    let (iterations, extra) = match sharing {
        Root::Puct => (iterations, 0),
        Root::Even { for_the_rest } => {
            (iterations.next_multiple_of(likely.len() as u32), for_the_rest * rest.len() as u32)
        }
    };
    let blank = |_| {
        let (position, memories, rng) = (engine.start.clone(), engine.blank_memories.clone(), stream.clone());
        let simulation = Simulation { rules, root: info_state.public, position, memories, rng, values: None };
        Walk { simulation, path: Path::new(), reached: None }
    };
    let mut walks: Vec<_> = (0..E::WAVE).map(blank).collect();
    let (mut drawn, mut pacer, total) = (Vec::<(u32, _, _)>::new(), Pacer::default(), iterations + extra);
    for first in (0..total).step_by(E::WAVE) {
        pacer.check(stop)?;
        let wave = &mut walks[..E::WAVE.min((total - first) as usize)];
        for (iteration, walk) in (first..).zip(&mut *wave) {
            let in_turn = |edges: &[usize], count: u32| {
                (edges[count as usize % edges.len()], count / edges.len() as u32)
            };
            // Every root move meets the same worlds in the same order, so luck cancels between them.
            let (edge, number) = match sharing {
                Root::Puct => {
                    let edge = tree.select(root.clone());
                    (edge, tree.edges[edge].visits)
                }
                Root::Even { .. } if iteration < iterations => in_turn(&likely, iteration),
                Root::Even { .. } => in_turn(&rest, iteration - iterations),
            };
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
                (&drawn[place], &mut walk.simulation);
            memories.enter_sample(rules, (info_state, common), world, rules.seating().all());
            rng.clone_from(first_rng);
            position.world.clone_from(world);
            (position.pending, position.chance_rng, position.decisions) =
                (*pending, ChanceRng::new(rng.next_u64()), 0);
            walk.follow(&tree, edge);
            walk.descend(&tree, evaluator);
        }
        evaluate(&mut tree, wave, evaluator, &mut priors);
        for Walk { simulation, path, .. } in wave {
            simulation.position.require_sound(rules).map_err(|error| error.noting(IMAGINED))?;
            tree.backup(path, &simulation.values.take().expect("the evaluator has valued it"));
        }
    }
    Ok(tree.edges[root].to_vec())
}
