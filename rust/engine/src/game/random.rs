//! Games in which every seat plays uniformly at random.

use std::convert::Infallible;

use fearless_simd::Level;

use super::{Ask, Choices, Driver, Playout, Rules, Who, WorldOf};
use crate::util::cpu::{Cpu, with_cpu};
use crate::util::rng::{ChanceRng, Key, Word, bot_seed};

/// A position, with all that decides how a random game goes on from it.
pub struct RandomGame<G: Rules> {
    pub world: WorldOf<G>,
    pub chance_rng: ChanceRng,
    /// The key of all seats' words.
    pub bots: Key,
    /// How many have been made, which is the position of the seats' next word.
    pub decisions: u32,
}

impl<G: Rules> RandomGame<G> {
    /// A game that has no seed yet.
    pub fn new(world: WorldOf<G>, chance_rng: ChanceRng, decisions: u32) -> Self {
        Self { world, chance_rng, bots: Key::default(), decisions }
    }

    /// The same position, with the future that `seed` gives it.
    #[inline(always)]
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut game = Self::new(self.world.clone(), self.chance_rng, self.decisions);
        game.reseed(seed);
        game
    }

    /// Becomes `start.with_seed(seed)`, and keeps its buffers.
    #[inline(always)]
    pub fn restart(&mut self, start: &Self, seed: u64) {
        self.world.clone_from(&start.world);
        (self.chance_rng, self.decisions) = (start.chance_rng, start.decisions);
        self.reseed(seed);
    }

    #[inline(always)]
    pub fn reseed(&mut self, seed: u64) {
        self.bots = Key::for_bot(bot_seed(seed, 0), 0);
        self.chance_rng.reseed(seed);
    }

    /// Plays to the end. The playout counts the decisions from here on.
    #[inline(never)]
    pub fn finish(&mut self, rules: &G, level: Level) -> Playout {
        let Self { ref mut world, chance_rng, bots, decisions } = *self;
        with_cpu!(level, cpu => {
            let mut driver = AtRandom { chance_rng, bots, decisions, next_word: bots.word(decisions), cpu };
            let Ok(ending) = rules.play(world, &mut driver);
            (self.chance_rng, self.decisions) = (driver.chance_rng, driver.decisions);
            let reason = if ending.is_broken() { 0 } else { rules.ending_reason(world, ending) };
            Playout { ending, reason, decisions: driver.decisions - decisions, turns: rules.turns(world) }
        })
    }
}

/// Answers everything as the random bot and the seed would, and never pauses.
struct AtRandom<C> {
    chance_rng: ChanceRng,
    bots: Key,
    decisions: u32,
    /// Worked out a step early, which takes the generator off the path to each unpredictable branch.
    next_word: Word,
    cpu: C,
}

impl<Event, C: Cpu> Driver<Event> for AtRandom<C> {
    type Pause = Infallible;

    #[inline(always)]
    fn ask(&mut self, ask: Ask, choices: impl Choices) -> Result<u8, Infallible> {
        let word = match ask.who {
            Who::Chance(source) => self.chance_rng.next_word(source),
            Who::Seat(_) => {
                self.decisions += 1;
                let word = std::mem::replace(&mut self.next_word, self.bots.word(self.decisions));
                ask.rng_counter.map_or(word, |rng_counter| self.bots.word(rng_counter))
            }
        };
        Ok(choices.pick(word, self.cpu))
    }

    #[inline(always)]
    fn is_heard(&self) -> bool {
        false
    }
}
