//! What a search asks of a game: which moves look good, and what a position is worth.

use crate::engine::Engine;
use crate::game::{Game, InfoState, MAX_SEATS, RandomGame, WorldOf};
use crate::step::{ChanceMode, Memories, PendingStep, Position};
use crate::util::bits::IdSet;
use crate::util::cpu::{level, with_cpu};
use crate::util::rng::{Stream, Word};

/// Each seat's expected return, in the game's own units.
pub type Values = [f32; MAX_SEATS];

/// One sampled world, on its way down from the root of a search.
pub struct Simulation<'a, G: Game> {
    pub rules: &'a G,
    pub root: &'a G::Public,
    pub position: Position<G>,
    pub memories: Memories<G>,
    pub rng: Stream,
    /// What it comes to, once that is known.
    pub values: Option<Values>,
}

/// A seat's choice that the tree does not have yet, with a random word of its own.
pub type Node<'a, G> = (InfoState<'a, G>, &'a PendingStep, Word);

impl<G: Game> Simulation<'_, G> {
    /// What the seat to move knows, or `None` at the end of the game.
    #[inline]
    pub fn mover(&self) -> Option<InfoState<'_, G>> {
        self.position.pending.seat().map(|seat| self.memories.info_state(seat, &self.position.world.public))
    }

    /// Takes a legal move, and the chance after it.
    #[inline]
    pub fn play(&mut self, action: u8) {
        self.position.advance(
            self.rules,
            Some(action),
            ChanceMode::Auto,
            &mut self.memories.remembering(self.rules),
        );
    }

    /// The returns of a game that is over. If its rules broke they are 0, and the search fails.
    pub fn returns(&self) -> Values {
        if self.position.pending.ending.is_broken() {
            return Values::default();
        }
        self.position.returns(self.rules).map(|value| value as f32)
    }
}

/// Supplies a search with priors and values.
pub trait Evaluator<G: Game> {
    /// Whether [`Evaluator::values`] asks what any seat knows.
    const READS_MEMORIES: bool = true;

    /// How many simulations it is asked about at once. None of them learns from the others.
    const WAVE: usize = 1;

    /// May exchange a sampled world for a likelier one, which must fit what the searcher knows just as well.
    fn refine(&mut self, _world: &mut WorldOf<G>, _rng: &mut Stream) {}

    /// Appends a probability for each legal move of each node, in ascending order of id.
    fn priors<'n>(&mut self, nodes: impl Iterator<Item = Node<'n, G>>, priors: &mut Vec<f32>);

    /// The values of a position beyond which the tree should not grow.
    fn cutoff(&mut self, _simulation: &Simulation<G>) -> Option<Values> {
        None
    }

    /// Gives values to simulations that have left the tree where a seat is to move.
    fn values<'s, 'r: 's>(&mut self, simulations: impl Iterator<Item = &'s mut Simulation<'r, G>>);
}

/// The game's heuristic, compiled for this machine's bit instructions.
pub fn heuristic<G: Game>(rules: &G, info_state: InfoState<G>, legal: &IdSet, rng: Word) -> u8 {
    with_cpu!(level(), _cpu => rules.heuristic(info_state, legal, rng))
}

/// Favors the heuristic's move, and values a position by playing on with the heuristic.
pub struct Rollouts<'a, G>(pub &'a G);

impl<G: Game> Evaluator<G> for Rollouts<'_, G> {
    fn priors<'n>(&mut self, nodes: impl Iterator<Item = Node<'n, G>>, priors: &mut Vec<f32>) {
        /// The share of the prior that goes to the heuristic's move.
        const TRUST: f32 = 0.4;
        for (mover, PendingStep { legal, .. }, rng) in nodes {
            let (favorite, share) =
                (heuristic(self.0, mover, legal, rng), (1.0 - TRUST) / f32::from(legal.count()));
            priors.extend(legal.iter().map(|action| if action == favorite { share + TRUST } else { share }));
        }
    }

    #[inline]
    fn cutoff(&mut self, simulation: &Simulation<G>) -> Option<Values> {
        self.0.estimate(simulation.root, &simulation.position.world, simulation.memories.by_seat())
    }

    fn values<'s, 'r: 's>(&mut self, simulations: impl Iterator<Item = &'s mut Simulation<'r, G>>) {
        for simulation in simulations {
            // The instruction set is chosen once for the rollout, and not at each of its moves.
            let values = with_cpu!(level(), cpu => loop {
                let rng = simulation.rng.word();
                let Some(mover) = simulation.mover() else { break simulation.returns() };
                if let Some(values) = self.cutoff(simulation) {
                    break values;
                }
                let action = self.0.heuristic(mover, &simulation.position.pending.legal, rng);
                let mut listener = simulation.memories.remembering(self.0);
                simulation.position.advance_on(cpu, self.0, Some(action), ChanceMode::Auto, &mut listener);
            });
            simulation.values = Some(values);
        }
    }
}

/// For a game without a heuristic: favors no move, and values a position by one random game to the end.
pub struct RandomRollouts<G: Game>(RandomGame<G>);

impl<G: Game> RandomRollouts<G> {
    pub fn new(engine: &Engine<G>) -> Self {
        Self(RandomGame::new(engine.start.world.clone(), engine.start.chance_rng, 0))
    }
}

impl<G: Game> Evaluator<G> for RandomRollouts<G> {
    const READS_MEMORIES: bool = false;

    fn priors<'n>(&mut self, nodes: impl Iterator<Item = Node<'n, G>>, priors: &mut Vec<f32>) {
        /// Breaks ties, or a short search would only ever try the last few moves.
        const JITTER: f32 = 0.001;
        for (_, PendingStep { legal, .. }, rng) in nodes {
            let share = 1.0 / f32::from(legal.count());
            priors.extend(legal.iter().map(|action| share * (1.0 + JITTER * rng.fraction(action))));
        }
    }

    fn values<'s, 'r: 's>(&mut self, simulations: impl Iterator<Item = &'s mut Simulation<'r, G>>) {
        for simulation in simulations {
            let (game, Simulation { rules, position, rng, .. }) = (&mut self.0, &mut *simulation);
            (game.chance_rng, game.decisions) = (position.chance_rng, position.decisions);
            game.reseed(rng.next_u64());
            // The world is lent to the random game, which spares a copy.
            std::mem::swap(&mut game.world, &mut position.world);
            let ending = game.finish(rules, level()).ending;
            std::mem::swap(&mut game.world, &mut position.world);
            position.end(rules, ending);
            simulation.values = Some(simulation.returns());
        }
    }
}
