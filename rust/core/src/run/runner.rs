//! Plays whole games from one position.

use std::convert::Infallible;
use std::sync::Arc;

use fearless_simd::Level;

use super::{Stop, check};
use crate::bots::Bot;
use crate::engine::Engine;
use crate::game::{Ask, Choices, Driver, Game, Outcome, Who};
use crate::memories::Memories;
use crate::position::{Position, Watcher};
use crate::util::cpu::{Cpu, instruction_sets, with_cpu};
use crate::util::rng::{Dice, Key, Word, bot_seed, game_seed};
use crate::{ChanceMode, Error, Result};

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

    /// Plays games `first..` of the run that has `seed`, one for each of `outcomes`.
    fn play(&self, seed: u64, first: u64, outcomes: &mut [Outcome], stop: Stop) -> Result<()>;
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
        watcher: &mut impl Watcher<G::Event>,
        stop: Stop,
    ) -> Result<Position<G>> {
        let rules = &self.engine.rules;
        let (mut position, mut memories) = (self.start.clone(), self.memories.clone());
        position.dice.reseed(seed);
        let mut answer = None;
        loop {
            position.advance(
                rules,
                answer,
                ChanceMode::Auto,
                &mut (&mut *watcher, &mut memories.listening(rules)),
            );
            let Some(seat) = position.prompt.seat() else { return Ok(position) };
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
    fn play_at_random(&self, seed: u64, cpu: impl Cpu) -> Outcome {
        let Position { mut state, mut dice, decisions, .. } = self.start;
        dice.reseed(seed);
        let key = Key::for_bot(bot_seed(seed, 0), 0);
        let mut driver = AtRandom { dice, key, decisions, next_word: key.word(decisions), cpu };
        let Ok(ending) = self.engine.rules.play(&mut state, &mut driver);
        Outcome { ending, decisions: driver.decisions - decisions }
    }
}

impl<G: Game> AnyRunner for Runner<G> {
    fn job_size(&self) -> usize {
        if self.bots.iter().any(|bot| bot.searches()) {
            1
        } else if self.is_uniform() && self.engine.facts.max_decisions < 256 {
            2048
        } else {
            64
        }
    }

    fn play(&self, seed: u64, first: u64, outcomes: &mut [Outcome], stop: Stop) -> Result<()> {
        // Lanes also work out the seeds of the games that pad their last group.
        let seeds = move |index: usize| game_seed(seed, first.wrapping_add(index as u64));
        let Self { engine, start, method, .. } = self;
        if !self.is_uniform() {
            for (index, outcome) in outcomes.iter_mut().enumerate() {
                check(stop)?;
                let end = self.play_with_bots(seeds(index), &mut (), stop)?;
                *outcome = Outcome { ending: end.prompt.ending, decisions: end.decisions - start.decisions };
            }
        } else if !(method.lanes
            && engine.rules.play_in_lanes((&start.state, &start.dice), method.level, seeds, outcomes))
        {
            with_cpu!(method.level, cpu => {
                for (index, outcome) in outcomes.iter_mut().enumerate() {
                    *outcome = self.play_at_random(seeds(index), cpu);
                }
            });
        }
        Ok(())
    }
}

/// Answers everything as the random bot and the seed would, and never pauses.
struct AtRandom<C> {
    dice: Dice,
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
            Who::Chance(source) => self.dice.roll(source),
            Who::Seat(_) => {
                self.decisions += 1;
                let word = std::mem::replace(&mut self.next_word, self.key.word(self.decisions));
                ask.clock.map_or(word, |clock| self.key.word(clock))
            }
        };
        Ok(choices.pick(word, self.cpu))
    }
}
