//! The built-in bots. Each move is a function of a seed and of what one seat knows.

pub mod evaluator;
pub mod search;

use self::evaluator::{Rollouts, heuristic};
use self::search::search;
use crate::engine::Engine;
use crate::game::{Choices, Game, InfoState, ONLOOKER, Seat, Seats, singleton};
use crate::step::{Memories, PendingStep, Position};
use crate::util::cpu::Portable;
use crate::util::error::Result;
use crate::util::rng::{Key, bot_seed};
use crate::util::threads::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Random,
    Heuristic,
    Mcts {
        iterations: u32,
    },
    /// Needs the game to have been solved.
    Perfect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Bot {
    pub const RANDOM: Self = Self { policy: Policy::Random, salt: 0 };

    /// Whether one move may take long enough to need interrupting.
    pub fn searches(self) -> bool {
        matches!(self.policy, Policy::Mcts { .. })
    }

    /// Roughly how many random moves one of its moves is worth in time.
    pub(crate) fn cost(self) -> usize {
        match self.policy {
            Policy::Mcts { iterations } => 64 * iterations as usize,
            _ => 1,
        }
    }

    /// Whose memories must be kept for these bots in these seats.
    pub(crate) fn memories_needed(bots: impl Iterator<Item = (usize, Self)>) -> Seats {
        bots.fold(0, |needed, (seat, bot)| match bot.policy {
            Policy::Random | Policy::Perfect => needed,
            Policy::Heuristic => needed | singleton(seat as Seat),
            Policy::Mcts { .. } => needed | singleton(seat as Seat) | singleton(ONLOOKER),
        })
    }

    #[inline]
    pub(crate) fn choose<G: Game>(
        self,
        engine: &Engine<G>,
        turn: Turn<G>,
        seed: u64,
        stop: Stop,
    ) -> Result<u8> {
        let PendingStep { legal, rng_counter, .. } = turn.pending;
        let key = Key::for_bot(seed.wrapping_add(self.salt), turn.info_state.seat);
        Ok(match self.policy {
            Policy::Random => legal.pick(key.word(*rng_counter), Portable),
            Policy::Heuristic => heuristic(&engine.rules, turn.info_state, legal, key.word(*rng_counter)),
            Policy::Mcts { iterations } => match legal.only() {
                Some(forced) => forced,
                None => {
                    let rules = &engine.rules;
                    search(rules, turn, &mut Rollouts(rules), iterations, key.stream(*rng_counter), stop)?
                        .best()
                }
            },
            Policy::Perfect => engine.solution()?.best_action(turn.info_state.public),
        })
    }

    /// The move of `seat`, which is to move in the game that has `game_seed`.
    #[inline]
    pub(crate) fn choose_in<G: Game>(
        self,
        engine: &Engine<G>,
        (position, memories): (&Position<G>, &Memories<G>),
        seat: Seat,
        game_seed: u64,
        stop: Stop,
    ) -> Result<u8> {
        let info_state = memories.info_state(seat, &position.world.public);
        let turn = Turn { info_state, common: memories.of(ONLOOKER), pending: &position.pending };
        self.choose(engine, turn, bot_seed(game_seed, seat), stop)
    }
}
