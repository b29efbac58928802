//! Search with a network as its evaluator.
//!
//! The network's likely moves are each tried in the same sampled worlds. A simulation plays on with the
//! network for a while, and ends with the searcher's own estimate at one of its decisions: another seat's
//! would not know of a move that was made in secret. The result is the policy that best trades the values
//! found against staying near the prior, as in "Monte-Carlo tree search as regularized policy optimization"
//! (Grill and others, 2020), here with the Kullback-Leibler divergence from the prior:
//!
//! ```text
//! weight ∝ prior * exp(value / TEMPERATURE)
//! ```

use rustc_hash::FxHashMap;

use super::Turn;
use super::analysis::Analysis;
use super::evaluator::{Evaluator, Node, Simulation};
use super::network::{Batch, Predictor, draw, softmax};
use super::search::{Root, search};
use super::tree::Edge;
use crate::game::{Choices, Game, InfoState, Seat, WorldOf, singleton};
use crate::step::Position;
use crate::util::cpu::Portable;
use crate::util::error::Result;
use crate::util::rng::{Stream, Word};
use crate::util::threads::Stop;

const SIMULATIONS_IF_UNLIKELY: u32 = 64;
/// A simulation has at least this many decisions, if the game lasts.
const DEPTH: u32 = 12;
/// Where returns run from -1 to 1, a gain in value of this much is worth a factor of e in the prior.
const TEMPERATURE: f32 = 0.015;
/// A move is searched if its prior is at least this share of the likeliest one's.
const LEAST_PRIOR: f32 = 0.01;
/// The share of other seats' secret choices that are guessed at random, since they may not play as the network does.
const WHIM: f32 = 0.1;

/// The expert's move. It needs no search where the network has only one in mind.
pub fn choose<G: Game>(
    predictor: Predictor<G>,
    turn: Turn<G>,
    simulations: u32,
    stream: Stream,
    stop: Stop,
) -> Result<u8> {
    let legal = &turn.pending.legal;
    if let Some(forced) = legal.only() {
        return Ok(forced);
    }
    let (mut guided, mut priors) = (Guided::new(predictor, turn.info_state.seat), Vec::new());
    guided.priors([(turn.info_state, turn.pending, Word(0))].into_iter(), &mut priors);
    let likely: Vec<_> = legal.iter().zip(priors).filter(|&(_, prior)| prior > 0.0).collect();
    match likely[..] {
        [(only, _)] => Ok(only),
        _ => Ok(weigh(guided, turn, (simulations, 0), stream, stop)?.best()),
    }
}

/// Also values the moves that the expert would never play, since a person wants to know what a blunder cost.
pub fn analyze<G: Game>(
    predictor: Predictor<G>,
    turn: Turn<G>,
    simulations: u32,
    stream: Stream,
    stop: Stop,
) -> Result<Analysis> {
    let guided = Guided::new(predictor, turn.info_state.seat);
    weigh(guided, turn, (simulations, simulations.min(SIMULATIONS_IF_UNLIKELY)), stream, stop)
}

fn weigh<G: Game>(
    mut guided: Guided<G>,
    turn: Turn<G>,
    (simulations, for_the_rest): (u32, u32),
    stream: Stream,
    stop: Stop,
) -> Result<Analysis> {
    let engine = guided.predictor.engine;
    let (_, half_range) = engine.game_info.return_scale();
    let edges = search(engine, turn, &mut guided, Root::Even { for_the_rest }, simulations, stream, stop)?;
    let logit = |edge: &Edge| libm::logf(edge.prior) + edge.mean / (TEMPERATURE * half_range);
    let mut weights: Vec<_> = edges.iter().map(logit).collect();
    softmax(&mut weights);
    Ok(Analysis::new(
        edges.iter().zip(weights).map(|(edge, weight)| (edge.action, weight.into(), edge.value())),
    ))
}

struct Guided<'a, G: Game> {
    predictor: Predictor<'a, G>,
    searcher: Seat,
    batch: Batch,
    /// The odds of the secret choices that have been asked for. Many worlds share their first few.
    secret_choices: FxHashMap<(G::Public, G::Secret), Vec<f32>>,
}

impl<'a, G: Game> Guided<'a, G> {
    fn new(predictor: Predictor<'a, G>, searcher: Seat) -> Self {
        Self { predictor, searcher, batch: Batch::default(), secret_choices: FxHashMap::default() }
    }

    /// Plays forced moves up to a choice, and asks the network for a move there or, at the end, for the values.
    fn ask(&mut self, number: usize, simulation: &mut Simulation<G>) -> Option<Question> {
        loop {
            let rng = simulation.rng.word();
            let Some(mover) = simulation.mover() else {
                simulation.values = Some(simulation.returns());
                return None;
            };
            let Position { pending, decisions, .. } = &simulation.position;
            // The network has learned values only where it had a choice.
            if let Some(forced) = pending.legal.only() {
                simulation.play(forced);
                continue;
            }
            let is_deep = *decisions >= DEPTH && mover.seat == self.searcher;
            match is_deep {
                true => self.predictor.ask_values(&mut self.batch, mover, pending),
                false => self.predictor.ask_moves(&mut self.batch, mover, pending, &pending.legal),
            }
            self.batch.follow(number * simulation.rules.seating().size() + usize::from(mover.seat));
            return Some(if is_deep { Question::Values } else { Question::Move(rng) });
        }
    }
}

enum Question {
    Move(Word),
    Values,
}

impl<G: Game> Evaluator<G> for Guided<'_, G> {
    const WAVE: usize = 32;

    /// Has the other seats make their secret choices again, as the network would.
    fn refine(&mut self, world: &mut WorldOf<G>, rng: &mut Stream) {
        let Self { predictor, searcher, secret_choices, .. } = self;
        let rules = &predictor.engine.rules;
        rules.choose_secrets_again(world, *searcher, &mut |then, allowed| {
            if rng.word().fraction(0) < WHIM {
                return allowed.pick(rng.word(), Portable);
            }
            let policy =
                secret_choices.entry((then.public.clone(), then.secret.clone())).or_insert_with(|| {
                    let (pending, mut memory) =
                        (Position::new(rules, then.clone(), 0).pending, rules.blank_memory());
                    let seat = pending.seat().expect("a secret choice is a seat's");
                    rules.uncover(&mut memory, singleton(seat), then);
                    predictor
                        .policy(InfoState { seat, public: &then.public, memory: &memory }, &pending, allowed)
                        .to_vec()
                });
            allowed.iter().nth(draw(policy, rng.word())).expect("the policy is of the allowed moves")
        });
    }

    /// The network's policy, with 0 for the moves that are not worth searching.
    fn priors<'n>(&mut self, nodes: impl Iterator<Item = Node<'n, G>>, priors: &mut Vec<f32>) {
        self.batch.clear();
        nodes.for_each(|(mover, pending, _)| {
            self.predictor.ask_moves(&mut self.batch, mover, pending, &pending.legal)
        });
        self.predictor.network.evaluate(&mut self.batch);
        for row in 0..self.batch.rows() {
            // The policy as it was trained, with no temperature, tells more about second best moves.
            let policy = self.batch.outputs(row);
            softmax(policy);
            let least = LEAST_PRIOR * policy.iter().copied().fold(0.0, f32::max);
            priors.extend(policy.iter().map(|&prior| if prior < least { 0.0 } else { prior }));
        }
    }

    fn values<'s, 'r: 's>(&mut self, simulations: impl Iterator<Item = &'s mut Simulation<'r, G>>) {
        let (mut going, mut asking): (Vec<_>, Vec<_>) = (simulations.enumerate().collect(), Vec::new());
        while !going.is_empty() {
            self.batch.clear();
            for (number, simulation) in going.drain(..) {
                asking.extend(self.ask(number, simulation).map(|question| (question, number, simulation)));
            }
            self.predictor.network.evaluate(&mut self.batch);
            for (row, (question, number, simulation)) in asking.drain(..).enumerate() {
                match question {
                    Question::Values => {
                        simulation.values =
                            Some(self.predictor.read_values(&mut self.batch, row, self.searcher))
                    }
                    Question::Move(rng) => {
                        simulation.play(self.predictor.network.draw(&mut self.batch, row, rng));
                        going.push((number, simulation));
                    }
                }
            }
        }
    }
}
