//! Plays whole games from one position.

use std::convert::Infallible;
use std::sync::Arc;

use fearless_simd::Level;

use crate::bots::Bot;
use crate::engine::Engine;
use crate::game::{Ask, Choices, Driver, Game, Playout, Who};
use crate::step::{ChanceMode, Listener, Memories, Position};
use crate::util::cpu::{Cpu, instruction_sets, with_cpu};
use crate::util::error::{Error, Result};
use crate::util::rng::{ChanceRng, Key, Word, bot_seed, game_seed};
use crate::util::threads::{Stop, check};

/// How random games are computed. Every method gives the same games.
#[derive(Clone, Copy)]
pub struct Method {
    level: Level,
    lanes: bool,
}

impl Default for Method {
    fn default() -> Self {
        Self { level: Level::new(), lanes: true }
    }
}

impl Method {
    /// For tests and benchmarks: one of this machine's instruction sets, or else its best.
    pub fn new(instruction_set: Option<&str>, lanes: bool) -> Result<Self> {
        let found =
            instruction_sets().into_iter().find(|(name, _)| instruction_set.is_none_or(|set| set == *name));
        let (_, level) =
            found.ok_or_else(|| Error::Option("this machine has no such instruction set".into()))?;
        Ok(Self { level, lanes })
    }
}

pub trait AnyRunner: Send + Sync {
    /// How many games make a job: enough to hide its overhead, few enough to share out evenly.
    fn job_size(&self) -> usize;

    /// Plays games `first..` of the run that has `seed`, one for each of `playouts`.
    fn play(&self, seed: u64, first: u64, playouts: &mut [Playout], stop: Stop) -> Result<()>;
}

pub struct Runner<G: Game> {
    engine: Arc<Engine<G>>,
    start: Position<G>,
    memories: Memories<G>,
    bots: Vec<Bot>,
    method: Method,
}

impl<G: Game> Runner<G> {
    pub fn new(
        engine: Arc<Engine<G>>,
        start: Position<G>,
        mut memories: Memories<G>,
        bots: &[Bot],
        method: Method,
    ) -> Self {
        memories.tracked = Bot::memories_needed(bots.iter().copied().enumerate());
        Self { engine, start, memories, bots: bots.to_vec(), method }
    }

    fn is_uniform(&self) -> bool {
        self.bots.iter().all(|&bot| bot == Bot::RANDOM)
    }

    pub fn play_with_bots(
        &self,
        seed: u64,
        listener: &mut impl Listener<G::Event>,
        stop: Stop,
    ) -> Result<Position<G>> {
        let rules = &self.engine.rules;
        let (mut position, mut memories) = (self.start.clone(), self.memories.clone());
        position.chance_rng.reseed(seed);
        let mut answer = None;
        loop {
            position.advance(
                rules,
                answer,
                ChanceMode::Auto,
                &mut (&mut *listener, &mut memories.remembering(rules)),
            );
            let Some(seat) = position.pending.seat() else { return Ok(position) };
            answer = Some(self.bots[usize::from(seat)].choose_in(
                &self.engine,
                (&position, &memories),
                seat,
                seed,
                stop,
            )?);
        }
    }

    #[inline(always)]
    fn play_at_random(&self, seed: u64, cpu: impl Cpu) -> Playout {
        let Position { mut world, mut chance_rng, decisions, .. } = self.start;
        chance_rng.reseed(seed);
        let key = Key::for_bot(bot_seed(seed, 0), 0);
        let mut driver = AtRandom { chance_rng, key, decisions, next_word: key.word(decisions), cpu };
        let Ok(ending) = self.engine.rules.play(&mut world, &mut driver);
        Playout {
            ending,
            reason: self.engine.rules.ending_reason(&world, ending),
            decisions: driver.decisions - decisions,
        }
    }
}

impl<G: Game> AnyRunner for Runner<G> {
    fn job_size(&self) -> usize {
        if self.bots.iter().any(|bot| bot.searches()) {
            1
        } else if self.is_uniform() && self.engine.game_info.max_decisions < 256 {
            2048
        } else {
            64
        }
    }

    fn play(&self, seed: u64, first: u64, playouts: &mut [Playout], stop: Stop) -> Result<()> {
        // Lanes also work out the seeds of the games that pad their last group.
        let seeds = move |index: usize| game_seed(seed, first.wrapping_add(index as u64));
        let Self { engine, start, method, .. } = self;
        if !self.is_uniform() {
            for (index, playout) in playouts.iter_mut().enumerate() {
                check(stop)?;
                let end = self.play_with_bots(seeds(index), &mut (), stop)?;
                *playout = Playout {
                    ending: end.pending.ending,
                    reason: end.pending.reason.unwrap_or(0),
                    decisions: end.decisions - start.decisions,
                };
            }
        } else if !(method.lanes
            && engine.rules.play_in_lanes((&start.world, &start.chance_rng), method.level, seeds, playouts))
        {
            with_cpu!(method.level, cpu => {
                for (index, playout) in playouts.iter_mut().enumerate() {
                    *playout = self.play_at_random(seeds(index), cpu);
                }
            });
        }
        Ok(())
    }
}

/// Answers everything as the random bot and the seed would, and never pauses.
struct AtRandom<C> {
    chance_rng: ChanceRng,
    key: Key,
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
                let word = std::mem::replace(&mut self.next_word, self.key.word(self.decisions));
                ask.rng_counter.map_or(word, |rng_counter| self.key.word(rng_counter))
            }
        };
        Ok(choices.pick(word, self.cpu))
    }
}
