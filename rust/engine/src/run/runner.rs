//! Plays whole games among bots that all run inside the engine.

use std::sync::Arc;

use super::tables::{Entrants, Seated, Tables};
use super::{Numbers, Schedule};
use crate::bots::{Bot, Notes, Policy, Turn};
use crate::engine::Engine;
use crate::game::{Game, LANE_BATCH, Payoffs, Playout, RandomGame, Seats, WorldOf};
use crate::step::{ChanceMode, History, Memories, Position, Snapshot, fault};
use crate::util::cpu::level;
use crate::util::error::{Error, Result};
use crate::util::rng::{Stream, game_seed};
use crate::util::threads::{Pacer, Stop};

/// Fewer games than this are quicker one at a time than in a vector whose other lanes idle.
const FEWEST_IN_LANES: usize = 5;

/// What an error says of steps that do not begin at the deal.
pub const FROM_A_SAMPLE: &str = "This arose in a game that began at a sampled or edited position.";

/// How random games are computed. Either method gives the same games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// In vector lanes, where the game and the position allow it.
    #[default]
    Lanes,
    /// One at a time, for tests and benchmarks.
    Scalar,
}

/// The games that ended with payoffs, by their rows. They are kept apart so that a [`Playout`] stays small.
pub type Paid = Vec<(u64, Payoffs)>;

pub trait AnyRunner: Send + Sync {
    /// How many games make a job: enough to hide its overhead, few enough to share out evenly.
    fn job_size(&self) -> usize;

    /// Plays the rows of `schedule` from `first` on, one for each of `playouts`, and appends to `paid`.
    fn play(
        &self,
        schedule: &Schedule,
        first: u64,
        playouts: &mut [Playout],
        paid: &mut Paid,
        stop: Stop,
    ) -> Result<()>;
}

/// Where each game begins.
pub enum Start<G: Game> {
    /// The memories are only needed for bots that read them, and the history if the rules fail.
    Position(Position<G>, Option<Box<Memories<G>>>, History),
    /// A fresh sample, and then perhaps a first move.
    Samples(Box<Snapshot<G>>, Option<u8>),
}

pub struct Runner<G: Game> {
    engine: Arc<Engine<G>>,
    start: Start<G>,
    /// The decisions made before the playouts began.
    earlier: u32,
    /// None if they all play at random, which needs no pause at each move.
    entrants: Entrants,
    method: Method,
}

impl<G: Game> Runner<G> {
    pub fn new(engine: Arc<Engine<G>>, mut start: Start<G>, bots: &[Bot], method: Method) -> Self {
        let bots = if bots.iter().all(Bot::is_plain_random) { Vec::new() } else { bots.to_vec() };
        let earlier = match &start {
            Start::Position(position, ..) => position.decisions,
            Start::Samples(now, _) => now.decisions,
        };
        // Without secrets all samples are one position, and lanes can play from it.
        if let (Start::Samples(now, first), 0, []) = (&start, size_of::<G::Secret>(), &bots[..]) {
            let mut position =
                Position::new(&engine.rules, now.sample(&engine.rules, &mut Stream::new(0)), earlier);
            let mut history = History::default();
            position.advance_seldom(&engine.rules, *first, ChanceMode::Manual, &mut history);
            if !position.pending.ending.is_broken() {
                start = Start::Position(position, None, history);
            }
        }
        Self { engine, start, earlier, entrants: Entrants::new(bots), method }
    }

    /// Whose memories the bots of a row read.
    #[inline]
    fn memories_needed(&self, schedule: &Schedule, row: u64) -> Seats {
        let seats = (0..schedule.players).zip(schedule.lineup(row));
        Bot::memories_needed(seats.map(|(seat, bot)| (seat, &self.entrants.bots[usize::from(bot)])))
    }

    /// Plays a game among the bots for each of `playouts`. `set_up` gives a row its position and its memories.
    fn play_with_bots(
        &self,
        (schedule, first): (&Schedule, u64),
        playouts: &mut [Playout],
        paid: &mut Paid,
        stop: Stop,
        set_up: &dyn Fn(u64, &mut Seated<G>),
    ) -> Result<()> {
        let mut tables = Tables::new(&self.engine, &self.entrants, playouts.len());
        let (size, mut pacer) = (tables.games.len(), Pacer::default());
        for (first, playouts) in (first..).step_by(size).zip(playouts.chunks_mut(size)) {
            for (place, row) in (0..playouts.len()).zip(first..) {
                pacer.check(stop)?;
                set_up(row, &mut tables.games[place]);
                tables.begin(place, schedule, row, stop)?;
            }
            tables.finish(stop)?;
            for ((row, playout), Seated { position, error, .. }) in
                (first..).zip(playouts).zip(&mut tables.games)
            {
                let played =
                    error.take().map_or_else(|| Ok(position.playout(&self.engine.rules, self.earlier)), Err);
                *playout = self.conclude((schedule, row), played, &position.world, paid, stop)?;
            }
        }
        Ok(())
    }

    /// Plays a game at random from `start` for each of `playouts`.
    fn play_at_random(
        &self,
        start: &Position<G>,
        (schedule, first): (&Schedule, u64),
        playouts: &mut [Playout],
        paid: &mut Paid,
        stop: Stop,
    ) -> Result<()> {
        let start = RandomGame::new(start.world.clone(), start.chance_rng, start.decisions);
        if !self.play_in_lanes(&start, (schedule, first), playouts) {
            let (mut game, mut pacer) = (start.with_seed(0), Pacer::default());
            for (row, playout) in (first..).zip(&mut *playouts) {
                if row > first {
                    pacer.check(stop)?;
                }
                game.restart(&start, schedule.game_seed(row));
                let played = game.finish(&self.engine.rules, level());
                *playout = self.conclude((schedule, row), Ok(played), &game.world, paid, stop)?;
            }
        }
        if start.decisions > self.earlier {
            playouts.iter_mut().for_each(|playout| playout.decisions += start.decisions - self.earlier);
        }
        Ok(())
    }

    /// Plays a game from a sample of `now` for each of `playouts`, beginning with `answer`.
    fn play_samples(
        &self,
        (now, answer): (&Snapshot<G>, Option<u8>),
        (schedule, first): (&Schedule, u64),
        playouts: &mut [Playout],
        paid: &mut Paid,
        stop: Stop,
    ) -> Result<()> {
        let (rules, mut pacer) = (&self.engine.rules, Pacer::default());
        let sample = now.sampler(rules);
        let sampled = |seed| Position::new(rules, sample(&mut Stream::new(seed)), now.decisions);
        if !self.entrants.bots.is_empty() {
            return self.play_with_bots((schedule, first), playouts, paid, stop, &|row, game| {
                (game.position, game.answer) = (sampled(schedule.game_seed(row)), answer);
                let (known, needed) = ((now.info_state(), &now.common), self.memories_needed(schedule, row));
                game.memories.enter_sample(rules, known, &game.position.world, needed);
            });
        }
        for (row, playout) in (first..).zip(playouts) {
            if row > first {
                pacer.check(stop)?;
            }
            let seed = schedule.game_seed(row);
            let mut position = sampled(seed);
            if answer.is_some() && !position.pending.is_over() {
                position.advance_seldom(rules, answer, ChanceMode::Manual, &mut ());
            }
            let (played, world) = if position.pending.is_over() {
                (position.playout(rules, self.earlier), position.world)
            } else {
                let mut game = RandomGame::new(position.world, position.chance_rng, position.decisions);
                game.reseed(seed);
                let played = game.finish(rules, level());
                (Playout { decisions: game.decisions - self.earlier, ..played }, game.world)
            };
            *playout = self.conclude((schedule, row), Ok(played), &world, paid, stop)?;
        }
        Ok(())
    }

    /// Passes on the result of a game that stopped in `world`, and notes its payoffs or explains its fault.
    #[inline(always)]
    fn conclude(
        &self,
        (schedule, row): (&Schedule, u64),
        played: Result<Playout>,
        world: &WorldOf<G>,
        paid: &mut Paid,
        stop: Stop,
    ) -> Result<Playout> {
        let error = match played {
            Ok(playout) if !playout.ending.is_broken() => {
                paid.extend(self.engine.rules.payoffs(world).map(|payoffs| (row, payoffs)));
                return Ok(playout);
            }
            Ok(_) => fault(&self.engine.rules, world),
            Err(error @ Error::Rules { .. }) => error,
            Err(error) => return Err(error),
        };
        // Only a compiled bot that answers differently the second time leaves the error without its steps.
        Err(self.retrace(schedule, row, stop).err().unwrap_or(error))
    }

    /// Plays the game of a row again, with the history that a run does not keep, up to the fault in its rules.
    #[cold]
    fn retrace(&self, schedule: &Schedule, row: u64, stop: Stop) -> Result<()> {
        let Engine { rules, game_info, blank_memories, .. } = &*self.engine;
        let (seed, random) = (schedule.game_seed(row), Bot::from(Policy::Random));
        let (mut memories, mut notes) = (blank_memories.clone(), Notes::default());
        let (mut position, mut history, mut answer) = match &self.start {
            Start::Position(start, kept, history) => {
                memories.clone_from(kept.as_deref().unwrap_or(blank_memories));
                memories.tracked = if kept.is_some() { memories.tracked } else { 0 };
                (start.clone(), history.clone(), None)
            }
            Start::Samples(now, first) => {
                let world = now.sample(rules, &mut Stream::new(seed));
                memories.enter_sample(rules, (now.info_state(), &now.common), &world, blank_memories.tracked);
                (Position::new(rules, world, now.decisions), History::default(), *first)
            }
        };
        position.chance_rng.reseed(seed);
        let mut play = || {
            while !position.pending.is_over() {
                let listener = &mut (&mut history, &mut memories.remembering(rules));
                position.advance_seldom(rules, answer, ChanceMode::Auto, listener);
                let Some(seat) = position.pending.seat() else { break };
                let bot = self
                    .entrants
                    .bots
                    .get(usize::from(schedule.lineup(row)[usize::from(seat)]))
                    .unwrap_or(&random);
                let turn = Turn::new(seat, &position, &memories);
                answer = Some(bot.choose(&self.engine, turn, bot.seed(seed, seat), &mut notes, stop)?);
            }
            position.require_sound(rules)
        };
        play()
            .map_err(|error| match self.start {
                Start::Position(..) => error,
                Start::Samples(..) => error.noting(FROM_A_SAMPLE),
            })
            .map_err(|error| error.after(|| history.names(game_info)))
    }

    /// Plays the games in vector lanes, if the game has lanes for this position.
    fn play_in_lanes(
        &self,
        start: &RandomGame<G>,
        (schedule, first): (&Schedule, u64),
        playouts: &mut [Playout],
    ) -> bool {
        let (Numbers::From(number), true) =
            (schedule.numbers, self.method == Method::Lanes && playouts.len() >= FEWEST_IN_LANES)
        else {
            return false;
        };
        let (seed, number) = (schedule.seed, number.wrapping_add(first));
        let seeds = move |index: usize| game_seed(seed, number.wrapping_add(index as u64));
        let played = self.engine.rules.play_in_lanes(start, level(), seeds, playouts);
        // Playing one row again is quicker than having every lane look out for the real game's seed.
        let index = schedule.real_number().map(|real| real.wrapping_sub(number));
        if let Some(index) = index.filter(|&index| played && index < playouts.len() as u64) {
            playouts[index as usize] =
                start.with_seed(schedule.game_seed(first + index)).finish(&self.engine.rules, level());
        }
        played
    }
}

impl<G: Game> AnyRunner for Runner<G> {
    fn job_size(&self) -> usize {
        if self.entrants.bots.iter().any(Bot::searches) {
            1
        } else if !self.entrants.bots.is_empty() || matches!(self.start, Start::Samples(..)) {
            64
        } else if self.engine.game_info.max_decisions < 256 {
            4 * LANE_BATCH
        } else {
            LANE_BATCH
        }
    }

    fn play(
        &self,
        schedule: &Schedule,
        first: u64,
        playouts: &mut [Playout],
        paid: &mut Paid,
        stop: Stop,
    ) -> Result<()> {
        match &self.start {
            Start::Samples(now, answer) => {
                self.play_samples((now, *answer), (schedule, first), playouts, paid, stop)
            }
            Start::Position(start, ..) if self.entrants.bots.is_empty() => {
                self.play_at_random(start, (schedule, first), playouts, paid, stop)
            }
            Start::Position(start, kept, _) => {
                let kept = kept.as_deref().unwrap_or(&self.engine.blank_memories);
                self.play_with_bots((schedule, first), playouts, paid, stop, &|row, game| {
                    game.position.clone_from(start);
                    game.memories.restart(kept, self.memories_needed(schedule, row));
                    game.answer = None;
                })
            }
        }
    }
}
