//! The built-in bots. Each move is a function of a seed and of what one seat knows.

use fearless_simd::Level;

use crate::engine::Engine;
use crate::game::{Choices, Game, ONLOOKER, Seat, Seats, Sight, just};
use crate::memories::Memories;
use crate::position::{Position, Prompt};
use crate::run::Stop;
use crate::util::bits::IdSet;
use crate::util::cpu::{Portable, with_cpu};
use crate::util::rng::{Key, Word, bot_seed};
use crate::{Result, search};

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
    pub sight: Sight<'a, G>,
    pub common: &'a G::Memory,
    pub prompt: &'a Prompt,
}

/// The game's heuristic, compiled for this machine's bit instructions.
pub(crate) fn heuristic<G: Game>(rules: &G, sight: Sight<G>, legal: &IdSet, luck: Word) -> u8 {
    with_cpu!(Level::new(), _cpu => rules.heuristic(sight, legal, luck))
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
            Policy::Heuristic => needed | just(seat as Seat),
            Policy::Mcts { .. } => needed | just(seat as Seat) | just(ONLOOKER),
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
        let Prompt { legal, clock, .. } = turn.prompt;
        let key = Key::for_bot(seed.wrapping_add(self.salt), turn.sight.seat);
        Ok(match self.policy {
            Policy::Random => legal.pick(key.word(*clock), Portable),
            Policy::Heuristic => heuristic(&engine.rules, turn.sight, legal, key.word(*clock)),
            Policy::Mcts { iterations } => {
                search::best_action(&engine.rules, turn, iterations, key.stream(*clock), stop)?
            }
            Policy::Perfect => engine.solution()?.best_action(turn.sight.public),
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
        let sight = memories.sight(seat, &position.state.public);
        let turn = Turn { sight, common: memories.of(ONLOOKER), prompt: &position.prompt };
        self.choose(engine, turn, bot_seed(game_seed, seat), stop)
    }
}
