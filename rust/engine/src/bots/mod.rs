//! Bots. Each move is a function of a seed and of what one seat knows.

pub mod analysis;
pub mod evaluator;
mod expert;
mod function;
mod guest;
pub mod guided;
pub mod inference;
pub mod network;
mod notes;
pub mod search;
pub mod tree;
mod without;

use std::sync::Arc;

use self::analysis::Analysis;
use self::evaluator::{RandomRollouts, Rollouts, heuristic};
pub(crate) use self::function::Buffers;
pub use self::function::Function;
pub use self::guest::{Guest, Request};
use self::network::{Network, Predictor};
pub use self::notes::Notes;
use self::search::{Root, search};
use crate::engine::Engine;
use crate::game::{Choices, Game, InfoState, ONLOOKER, Seat, Seats, singleton};
use crate::step::{Memories, PendingStep, Position};
use crate::util::bits::IdSet;
use crate::util::cpu::Portable;
use crate::util::error::{Error, Result};
use crate::util::rng::{Key, bot_seed, decision_rng, private_seed};
use crate::util::threads::Stop;

#[derive(Clone)]
pub enum Policy {
    Random,
    Heuristic,
    Mcts {
        iterations: u32,
    },
    /// Needs the game to have been solved.
    Perfect,
    /// Draws each move from a network's policy.
    Network(Arc<Network>),
    /// Searches with a network as its evaluator.
    Expert {
        network: Arc<Network>,
        simulations: u32,
    },
    /// A user's compiled function.
    Function(Arc<dyn Function>),
    /// A user's bot that moves from outside the engine.
    Guest(Guest),
    /// A bot that is no guest, barred from these moves wherever it has another.
    Without(Arc<Bot>, IdSet),
}

#[derive(Clone)]
pub struct Bot {
    pub policy: Policy,
    /// Added to the seed that each game gives the bot.
    pub salt: u64,
}

/// All that a bot is shown.
pub struct Turn<'a, G: Game> {
    pub info_state: InfoState<'a, G>,
    pub common: &'a G::Memory,
    pub pending: &'a PendingStep,
}

impl From<Policy> for Bot {
    fn from(policy: Policy) -> Self {
        Self { policy, salt: 0 }
    }
}

impl Bot {
    /// Whether it is the random bot with no seed of its own, whose games need no pause at each move.
    pub fn is_plain_random(&self) -> bool {
        matches!(self, Self { policy: Policy::Random, salt: 0 })
    }

    #[inline]
    pub fn guest(&self) -> Option<Guest> {
        if let Policy::Guest(guest) = self.policy { Some(guest) } else { None }
    }

    /// The network that it draws its moves from, if that is all that it does.
    pub(crate) fn network(&self) -> Option<&Arc<Network>> {
        if let Policy::Network(network) = &self.policy { Some(network) } else { None }
    }

    /// The policy under any bans.
    #[inline]
    fn unbarred(&self) -> &Policy {
        let mut policy = &self.policy;
        while let Policy::Without(bot, _) = policy {
            policy = &bot.policy;
        }
        policy
    }

    /// Whether one move may take long enough to need interrupting.
    pub fn searches(&self) -> bool {
        matches!(self.unbarred(), Policy::Mcts { .. } | Policy::Expert { .. })
    }

    /// Whether it is a user's code, which can fail and must not learn the built-in bots' randomness.
    pub fn is_users(&self) -> bool {
        matches!(self.unbarred(), Policy::Function(_) | Policy::Guest(_))
    }

    /// Roughly how many random moves one of its moves is worth in time.
    pub fn cost(&self) -> usize {
        match *self.unbarred() {
            Policy::Mcts { iterations } => 64 * iterations as usize,
            Policy::Network(_) => 32,
            Policy::Expert { simulations, .. } => 512 * simulations as usize,
            _ => 1,
        }
    }

    /// What the game that has `game_seed` gives this bot in `seat`, with its salt.
    #[inline]
    pub fn seed(&self, game_seed: u64, seat: Seat) -> u64 {
        let seed = if self.is_users() { private_seed(game_seed, seat) } else { bot_seed(game_seed, seat) };
        seed.wrapping_add(self.salt)
    }

    /// Whose memories must be kept for these bots in these seats.
    pub(crate) fn memories_needed<'a>(bots: impl Iterator<Item = (Seat, &'a Self)>) -> Seats {
        bots.fold(0, |needed, (seat, bot)| match bot.unbarred() {
            Policy::Random | Policy::Perfect | Policy::Without(..) => needed,
            Policy::Heuristic
            | Policy::Network(_)
            | Policy::Function(_)
            | Policy::Guest(Guest::Batches { .. }) => needed | singleton(seat),
            Policy::Mcts { .. }
            | Policy::Expert { .. }
            | Policy::Guest(Guest::Views | Guest::Searches(_)) => {
                needed | singleton(seat) | singleton(ONLOOKER)
            }
        })
    }

    /// The move for a `seed` as [`Bot::seed`] gives it.
    #[inline]
    pub(crate) fn choose<G: Game>(
        &self,
        engine: &Engine<G>,
        turn: Turn<G>,
        seed: u64,
        notes: &mut Notes,
        stop: Stop,
    ) -> Result<u8> {
        let (rules, &PendingStep { ref legal, rng_counter, .. }) = (&engine.rules, turn.pending);
        let key = Key::for_bot(seed, turn.info_state.seat);
        Ok(match &self.policy {
            Policy::Random => legal.pick(key.word(rng_counter), Portable),
            Policy::Heuristic if !engine.game_info.has_heuristic => {
                return Err(Error::Option("this game has no heuristic; use 'mcts' or 'random'".into()));
            }
            Policy::Heuristic => heuristic(rules, turn.info_state, legal, key.word(rng_counter)),
            Policy::Mcts { .. } => match legal.only() {
                Some(forced) => forced,
                None => self.analyze(engine, turn, seed, stop)?.best(),
            },
            Policy::Network(network) => Predictor::new(engine, network)?.draw(
                turn.info_state,
                turn.pending,
                legal,
                key.word(rng_counter),
            ),
            Policy::Expert { network, simulations } => expert::choose(
                Predictor::new(engine, network)?,
                turn,
                *simulations,
                key.stream(rng_counter),
                stop,
            )?,
            Policy::Perfect => engine.solution()?.best_action(turn.info_state.public),
            Policy::Function(function) => {
                let rng = decision_rng(seed, rng_counter);
                Buffers::lend(|buffers| function::choose(&**function, engine, turn, rng, buffers, notes))?
            }
            Policy::Without(bot, barred) => without::choose((bot, barred), engine, turn, seed, notes, stop)?,
            Policy::Guest(_) => return Err(Error::Option("a guest moves from outside the engine".into())),
        })
    }

    /// [`Bot::choose`] for a playout's loop, into which it is compiled. The way through `choose` would add a third
    /// to the time of the quickest bots. `key` is [`Key::for_bot`] of the seed.
    #[inline(always)]
    pub(crate) fn choose_inline<G: Game>(
        &self,
        engine: &Engine<G>,
        turn: Turn<G>,
        (seed, key): (u64, Key),
        (buffers, notes): (&mut Buffers, &mut Notes),
        stop: Stop,
    ) -> Result<u8> {
        let &PendingStep { ref legal, rng_counter, .. } = turn.pending;
        match &self.policy {
            Policy::Heuristic if engine.game_info.has_heuristic => {
                Ok(engine.rules.heuristic(turn.info_state, legal, key.word(rng_counter)))
            }
            Policy::Function(function) => {
                function::choose(&**function, engine, turn, decision_rng(seed, rng_counter), buffers, notes)
            }
            _ => self.choose(engine, turn, seed, notes, stop),
        }
    }

    /// What it thinks of each legal move. Unless it draws its moves, it chooses the best of these.
    pub(crate) fn analyze<G: Game>(
        &self,
        engine: &Engine<G>,
        turn: Turn<G>,
        seed: u64,
        stop: Stop,
    ) -> Result<Analysis> {
        let (rules, Turn { info_state, pending, .. }) = (&engine.rules, &turn);
        let stream = Key::for_bot(seed, info_state.seat).stream(pending.rng_counter);
        Ok(match &self.policy {
            &Policy::Mcts { iterations } => {
                let edges = match engine.game_info.has_heuristic {
                    true => search(engine, turn, &mut Rollouts(rules), Root::Puct, iterations, stream, stop),
                    false => search(
                        engine,
                        turn,
                        &mut RandomRollouts::new(engine),
                        Root::Puct,
                        iterations,
                        stream,
                        stop,
                    ),
                }?;
                Analysis::new(edges.iter().map(|edge| (edge.action, edge.visits.into(), edge.value())))
            }
            Policy::Network(network) => {
                let policy = Predictor::new(engine, network)?.policy(*info_state, pending, &pending.legal);
                Analysis::new(
                    pending.legal.iter().zip(policy).map(|(action, weight)| (action, weight.into(), None)),
                )
            }
            Policy::Expert { network, simulations } => {
                expert::analyze(Predictor::new(engine, network)?, turn, *simulations, stream, stop)?
            }
            Policy::Perfect => {
                let solution = engine.solution()?;
                let (best, values) =
                    (solution.best_action(info_state.public), solution.action_values(info_state.public));
                Analysis::new(
                    values.into_iter().map(|(action, value)| (action, (action == best).into(), Some(value))),
                )
            }
            _ => return Err(Error::Option("this bot cannot analyze".into())),
        })
    }
}

impl<'a, G: Game> Turn<'a, G> {
    /// The turn of `seat`, which is to move.
    #[inline(always)]
    pub fn new(seat: Seat, position: &'a Position<G>, memories: &'a Memories<G>) -> Self {
        let info_state = memories.info_state(seat, &position.world.public);
        Self { info_state, common: memories.of(ONLOOKER), pending: &position.pending }
    }
}
