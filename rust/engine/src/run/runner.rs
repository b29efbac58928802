//! Plays whole games among bots that all run inside the engine.

use std::sync::Arc;

use fearless_simd::Level;

use super::{Numbers, Schedule};
use crate::bots::{Bot, Buffers, Turn};
use crate::engine::Engine;
use crate::game::{Game, LANE_BATCH, MAX_SEATS, Playout, RandomGame};
use crate::step::{ChanceMode, Memories, Position, Snapshot, sampler};
use crate::util::cpu::{instruction_sets, with_cpu};
use crate::util::error::{Error, Result};
use crate::util::rng::{Key, Stream, game_seed};
use crate::util::threads::{Stop, check};

/// Fewer games than this are quicker one at a time than in a vector whose other lanes idle.
const FEWEST_IN_LANES: usize = 5;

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

    /// Plays the rows of `schedule` from `first` on, one for each of `playouts`.
    fn play(&self, schedule: &Schedule, first: u64, playouts: &mut [Playout], stop: Stop) -> Result<()>;
}

/// Where each game begins.
pub enum Start<G: Game> {
    /// The memories are only needed for bots that read them.
    Position(Position<G>, Option<Box<Memories<G>>>),
    /// A fresh sample, and then perhaps a first move.
    Samples(Box<Snapshot<G>>, Option<u8>),
}

pub struct Runner<G: Game> {
    engine: Arc<Engine<G>>,
    start: Start<G>,
    /// The decisions made before the playouts began.
    earlier: u32,
    /// None if they all play at random, which needs no pause at each move.
    bots: Vec<Bot>,
    method: Method,
}

impl<G: Game> Runner<G> {
    pub fn new(engine: Arc<Engine<G>>, mut start: Start<G>, bots: &[Bot], method: Method) -> Self {
        let bots = if bots.iter().all(Bot::is_plain_random) { Vec::new() } else { bots.to_vec() };
        let earlier = match &start {
            Start::Position(position, _) => position.decisions,
            Start::Samples(now, _) => now.decisions,
        };
        // Without secrets all samples are one position, and lanes can play from it.
        if let (Start::Samples(now, first), 0, []) = (&start, size_of::<G::Secret>(), &bots[..]) {
            let mut position =
                Position::new(&engine.rules, now.sample(&engine.rules, &mut Stream::new(0)), earlier);
            position.advance_seldom(&engine.rules, *first, ChanceMode::Manual, &mut ());
            start = Start::Position(position, None);
        }
        Self { engine, start, earlier, bots, method }
    }

    /// Plays the game of a row from `position`, beginning with `answer`.
    #[inline(never)]
    fn play_with_bots(
        &self,
        (schedule, row): (&Schedule, u64),
        (position, memories): (&mut Position<G>, &mut Memories<G>),
        mut answer: Option<u8>,
        buffers: &mut Buffers,
        stop: Stop,
    ) -> Result<Playout> {
        let (rules, seed, lineup) =
            (&self.engine.rules, schedule.game_seed(row), schedule.lineup(row).map(usize::from));
        let seated = || (0..schedule.players).zip(lineup).map(|(seat, bot)| (seat, &self.bots[bot]));
        let mut seeds = [(0, Key::default()); MAX_SEATS];
        for (seat, bot) in seated() {
            let seed = bot.seed(seed, seat);
            seeds[usize::from(seat)] = (seed, Key::for_bot(seed, seat));
        }
        memories.tracked = Bot::memories_needed(seated());
        position.chance_rng.reseed(seed);
        with_cpu!(self.method.level, cpu => loop {
            position.advance_on(cpu, rules, answer, ChanceMode::Auto, &mut memories.remembering(rules));
            let Some(seat) = position.pending.seat() else { return Ok(position.playout(self.earlier)) };
            let (bot, turn) = (lineup[usize::from(seat)], Turn::new(seat, position, memories));
            let chosen = self.bots[bot].choose_inline(&self.engine, turn, seeds[usize::from(seat)], buffers, stop);
            answer = Some(chosen.map_err(|error| error.in_game(row as usize, seed, seat, bot))?);
        })
    }

    /// Plays a game at random from `start` for each of `playouts`.
    fn play_at_random(
        &self,
        start: &Position<G>,
        (schedule, first): (&Schedule, u64),
        playouts: &mut [Playout],
    ) {
        let start = RandomGame::new(start.world, start.chance_rng, start.decisions);
        if !self.play_in_lanes(&start, (schedule, first), playouts) {
            for (row, playout) in (first..).zip(&mut *playouts) {
                *playout =
                    start.with_seed(schedule.game_seed(row)).finish(&self.engine.rules, self.method.level);
            }
        }
        if start.decisions > self.earlier {
            playouts.iter_mut().for_each(|playout| playout.decisions += start.decisions - self.earlier);
        }
    }

    /// Plays the games in vector lanes, if the game has lanes for this position.
    fn play_in_lanes(
        &self,
        start: &RandomGame<G>,
        (schedule, first): (&Schedule, u64),
        playouts: &mut [Playout],
    ) -> bool {
        let (Numbers::From(number), true) =
            (schedule.numbers, self.method.lanes && playouts.len() >= FEWEST_IN_LANES)
        else {
            return false;
        };
        let (seed, number) = (schedule.seed, number.wrapping_add(first));
        let seeds = move |index: usize| game_seed(seed, number.wrapping_add(index as u64));
        let played = self.engine.rules.play_in_lanes(start, self.method.level, seeds, playouts);
        // Playing one row again is quicker than having every lane look out for the real game's seed.
        let index = schedule.real_number().map(|real| real.wrapping_sub(number));
        if let Some(index) = index.filter(|&index| played && index < playouts.len() as u64) {
            playouts[index as usize] = start
                .with_seed(schedule.game_seed(first + index))
                .finish(&self.engine.rules, self.method.level);
        }
        played
    }
}

impl<G: Game> AnyRunner for Runner<G> {
    fn job_size(&self) -> usize {
        if self.bots.iter().any(Bot::searches) {
            1
        } else if !self.bots.is_empty() || matches!(self.start, Start::Samples(..)) {
            64
        } else if self.engine.game_info.max_decisions < 256 {
            4 * LANE_BATCH
        } else {
            LANE_BATCH
        }
    }

    fn play(&self, schedule: &Schedule, first: u64, playouts: &mut [Playout], stop: Stop) -> Result<()> {
        let (rules, buffers) = (&self.engine.rules, &mut Buffers::default());
        match &self.start {
            Start::Position(start, _) if self.bots.is_empty() => {
                self.play_at_random(start, (schedule, first), playouts);
            }
            Start::Position(start, memories) => {
                for (row, playout) in (first..).zip(playouts) {
                    check(stop)?;
                    let mut memories = memories.as_deref().cloned().unwrap_or_else(|| Memories::new(rules));
                    *playout = self.play_with_bots(
                        (schedule, row),
                        (&mut start.clone(), &mut memories),
                        None,
                        buffers,
                        stop,
                    )?;
                }
            }
            Start::Samples(now, answer) => {
                let sample = sampler(rules, now.info_state(), &now.common, &now.pending);
                for (row, playout) in (first..).zip(playouts.chunks_mut(1)) {
                    let world = sample(&mut Stream::new(schedule.game_seed(row)));
                    let mut position = Position::new(rules, world, now.decisions);
                    if self.bots.is_empty() {
                        position.advance_seldom(rules, *answer, ChanceMode::Manual, &mut ());
                        self.play_at_random(&position, (schedule, row), playout);
                    } else {
                        check(stop)?;
                        let mut memories = Memories::in_sample(rules, now.info_state(), &now.common, &world);
                        playout[0] = self.play_with_bots(
                            (schedule, row),
                            (&mut position, &mut memories),
                            *answer,
                            buffers,
                            stop,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }
}
