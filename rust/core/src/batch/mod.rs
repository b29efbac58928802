//! Many games stepped in one call, for learning.

mod lane;
mod rows;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use self::lane::{Lane, StoredLane};
pub use self::rows::Rows;
use crate::bots::Bot;
use crate::engine::Engine;
use crate::error::require_memory;
use crate::game::{Game, Ring, Seat, with_players};
use crate::matches::AnyMatch;
use crate::run::{Stop, share_out};
use crate::util::cpu::with_cpu;
use crate::view::AnyView;
use crate::{Error, Result, codec};

/// Starting a thread takes about as long as stepping this many lanes.
const LANES_FOR_A_THREAD: usize = 2048;
/// The same for checking their actions.
const LANES_TO_CHECK: usize = 8192;
/// What a lane's two histories take in games of ordinary length.
const HISTORY_BYTES: usize = 4096;
/// This many lanes fit in the fastest cache together.
const GROUP: usize = 16;

#[derive(Clone)]
pub struct BatchSetup {
    pub lanes: u32,
    pub seed: u64,
    /// The other seats in ascending order, or none if the caller plays all. `None` moves from outside.
    pub opponents: Vec<Option<Bot>>,
    /// The caller's seat against opponents; by default the next one in each new game.
    pub seat: Option<Seat>,
    pub threads: usize,
}

/// What the caller asks of the lanes in a step.
pub struct Orders {
    /// One for each lane, and ignored in those that wait or resign.
    pub actions: Vec<i64>,
    /// The lanes that stay as they are.
    pub waiting: Vec<usize>,
    /// The lanes that give up their game for a reward of -1.
    pub resigning: Vec<usize>,
}

/// What one lane does in a step.
#[derive(Clone, Copy)]
enum Command {
    Play(u8),
    Wait,
    Resign,
}

/// An opponent that must be moved from outside.
pub struct Waiting {
    /// Its index in [`BatchSetup::opponents`].
    pub opponent: usize,
    pub game_seed: u64,
    pub view: Box<dyn AnyView>,
}

pub trait AnyBatch: Send + Sync {
    /// Starts the next game in every lane, or with a seed, the first.
    fn reset(&mut self, seed: Option<u64>, rows: Rows, stop: Stop) -> Result<()>;

    /// Checks every lane's order before it carries out any.
    fn step(&mut self, orders: &Orders, rows: Rows, stop: Stop) -> Result<()>;

    /// The opponent from outside that a lane waits for, if any.
    fn waiting(&self, lane: usize) -> Option<Waiting>;

    /// Gives a lane the move that it waits for.
    fn answer(&mut self, lane: usize, action: u8, stop: Stop) -> Result<()>;

    /// Writes the rows again, once no lane waits.
    fn write(&self, rows: Rows);

    /// A lane's game, or its last finished one.
    fn copy_match(&self, lane: usize, finished: bool) -> Result<Box<dyn AnyMatch>>;

    fn seed(&self) -> u64;

    /// How many games ended before the caller could move.
    fn skipped(&self) -> u64;

    fn duplicate(&self) -> Box<dyn AnyBatch>;

    fn encode(&self) -> Vec<u8>;

    /// Takes over the games of an encoded batch with the same setup.
    fn decode(&mut self, bytes: &[u8]) -> Result<()>;
}

/// What all lanes share.
#[derive(Clone)]
struct Shared<G: Game> {
    engine: Arc<Engine<G>>,
    setup: BatchSetup,
}

#[derive(Clone)]
pub struct Batch<G: Game> {
    shared: Shared<G>,
    lanes: Vec<Lane<G>>,
    started: bool,
}

impl<G: Game> Batch<G> {
    pub fn new(engine: Arc<Engine<G>>, setup: BatchSetup) -> Result<Self> {
        require_memory(setup.lanes as usize * (size_of::<Lane<G>>() + HISTORY_BYTES), "the lanes")?;
        let lanes = (0..setup.lanes).map(|index| Lane::new(&engine, index)).collect();
        Ok(Self { shared: Shared { engine, setup }, lanes, started: false })
    }

    fn require_started(&self) -> Result<()> {
        if self.started { Ok(()) } else { Err(Error::Option("call reset() first".into())) }
    }

    /// Turns orders into commands, or names the first lane whose action is illegal.
    fn admit(&self, orders: &Orders) -> Result<Vec<Command>> {
        let mut commands = vec![Command::Play(0); self.lanes.len()];
        orders.resigning.iter().for_each(|&lane| commands[lane] = Command::Resign);
        orders.waiting.iter().for_each(|&lane| commands[lane] = Command::Wait);
        // In a large batch each lane is a cache miss, which would hold the other threads up.
        let jobs = self.lanes.chunks(LANES_TO_CHECK).zip(commands.chunks_mut(LANES_TO_CHECK));
        let refused = share_out(
            jobs,
            self.shared.setup.threads,
            &|| false,
            |(lanes, commands), refused: &mut Vec<_>, _| {
                for (lane, command) in lanes.iter().zip(commands) {
                    let Command::Play(id) = command else { continue };
                    match u8::try_from(orders.actions[lane.index()]) {
                        Ok(action) if lane.prompt().legal.contains(action) => *id = action,
                        _ => refused.push(lane.index()),
                    }
                }
                Ok(())
            },
        )?;
        let Some(lane) = refused.into_iter().flatten().min() else { return Ok(commands) };
        let (action, facts) = (orders.actions[lane], &self.shared.engine.facts);
        let refusal = self.lanes[lane].prompt().refusal(action.try_into().ok(), facts, action.to_string());
        Err(Error::IllegalAction(format!("lane {lane}: {refusal}")))
    }

    /// Moves each group of lanes on, and writes its rows while it is still in the cache.
    fn for_each_group(
        &mut self,
        rows: Rows,
        stop: Stop,
        act: impl Fn(&mut [Lane<G>], &Shared<G>, Stop) -> Result<()> + Sync,
    ) -> Result<()> {
        let Self { shared, lanes, .. } = self;
        let weight = shared.setup.opponents.iter().flatten().map(|bot| bot.cost()).sum::<usize>() + 1;
        let threads =
            shared.setup.threads.min(lanes.len().saturating_mul(weight) / LANES_FOR_A_THREAD).max(1);
        let size = lanes.len().div_ceil(threads * 32).max(1024 / weight).max(1);
        let jobs = rows.chunks(lanes.len(), size).zip(lanes.chunks_mut(size));
        share_out(jobs, threads, stop, |(mut rows, lanes), (), stop| {
            rows.clear();
            for first in (0..lanes.len()).step_by(GROUP) {
                let group = first..lanes.len().min(first + GROUP);
                act(&mut lanes[group.clone()], shared, stop)?;
                write_rows(lanes, group, shared, &mut rows);
            }
            Ok(())
        })
        .map(drop)
    }
}

/// Writes the rows of a group of lanes, and meanwhile fetches the next group.
fn write_rows<G: Game>(lanes: &[Lane<G>], group: Range<usize>, shared: &Shared<G>, rows: &mut Rows) {
    dispatch!(Level::new(), simd => with_players!(shared.engine.rules.ring(), PLAYERS => {
        for row in group {
            if let Some(next) = lanes.get(row + GROUP) {
                next.prefetch(Ring(PLAYERS as u8));
            }
            lanes[row].write(simd, Ring(PLAYERS as u8), shared, rows, row);
        }
    }));
}

impl<G: Game> AnyBatch for Batch<G> {
    fn reset(&mut self, seed: Option<u64>, rows: Rows, stop: Stop) -> Result<()> {
        let from_the_first = seed.is_some() || !self.started;
        self.shared.setup.seed = seed.unwrap_or(self.shared.setup.seed);
        self.started = false;
        self.for_each_group(rows, stop, |lanes, shared, stop| {
            lanes.iter_mut().try_for_each(|lane| lane.reset(shared, from_the_first, stop))
        })?;
        self.started = true;
        Ok(())
    }

    fn step(&mut self, orders: &Orders, rows: Rows, stop: Stop) -> Result<()> {
        self.require_started()?;
        let commands = self.admit(orders)?;
        // Stopping between lanes would leave half a step, so only a bot's search may be interrupted.
        let stop = if self.shared.setup.opponents.iter().flatten().any(|bot| bot.searches()) {
            stop
        } else {
            &|| false
        };
        self.for_each_group(rows, stop, |lanes, shared, stop| {
            with_cpu!(Level::new(), cpu => {
                for lane in lanes {
                    lane.obey(cpu, shared, commands[lane.index()], stop)?;
                }
                Ok(())
            })
        })
        .inspect_err(|_| self.started = false)
    }

    fn waiting(&self, lane: usize) -> Option<Waiting> {
        self.lanes.get(lane)?.waiting(&self.shared)
    }

    fn answer(&mut self, lane: usize, action: u8, stop: Stop) -> Result<()> {
        let lane = &mut self.lanes[lane];
        let action = lane.prompt().admit(Some(action), &self.shared.engine.facts, || action.to_string())?;
        lane.answer(&self.shared, action, stop)
    }

    fn write(&self, mut rows: Rows) {
        rows.clear();
        write_rows(&self.lanes, 0..self.lanes.len(), &self.shared, &mut rows);
    }

    fn copy_match(&self, lane: usize, finished: bool) -> Result<Box<dyn AnyMatch>> {
        self.require_started()?;
        self.lanes[lane].copy_match(&self.shared, finished)
    }

    fn seed(&self) -> u64 {
        self.shared.setup.seed
    }

    fn skipped(&self) -> u64 {
        self.lanes.iter().fold(0, |skipped, lane| skipped.saturating_add(lane.skipped()))
    }

    fn duplicate(&self) -> Box<dyn AnyBatch> {
        Box::new(self.clone())
    }

    fn encode(&self) -> Vec<u8> {
        codec::seal(&self.started.then(|| self.lanes.iter().map(Lane::store).collect::<Vec<_>>()))
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(stored) = codec::open::<Option<Vec<StoredLane>>>(bytes)? else { return Ok(()) };
        if stored.len() != self.lanes.len() {
            return Err(codec::damaged("it has another number of lanes"));
        }
        for (lane, stored) in self.lanes.iter_mut().zip(stored) {
            lane.restore(&self.shared, stored)?;
        }
        self.started = true;
        Ok(())
    }
}
