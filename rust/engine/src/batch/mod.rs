//! `VecEnv`: many games stepped in one call, for learning.
//!
//! Each env plays one game after another. Users know an env as a lane, a word that here is kept for vectors.

mod env;
mod rows;

use std::any::Any;
use std::sync::Arc;

use fearless_simd::dispatch;

use self::env::{Env, StoredEnv};
use crate::bots::{Bot, Notes, Request};
use crate::engine::Engine;
use crate::game::{Game, Seat, Seating};
use crate::play::{AnyState, AnyView, State};
use crate::step::ChanceMode;
use crate::util::cpu::{level, with_cpu};
use crate::util::error::{Error, Result, require_memory};
use crate::util::stored::{damaged, open, seal};
use crate::util::threads::{Stop, parallel_for};
use crate::with_players;

pub use self::rows::Batch;

/// Starting a thread takes about as long as stepping this many envs.
const ENVS_FOR_A_THREAD: usize = 2048;
/// The same for checking their actions.
const ENVS_TO_CHECK: usize = 8192;
/// What an env's two histories take in games of ordinary length.
const HISTORY_BYTES: usize = 4096;
/// This many envs are moved on, and then written, while they stay in the second cache.
const GROUP: usize = 1024;
/// A step fetches the history of the env that is this far ahead, and the env that is twice as far.
const AHEAD: usize = 3;
/// Of the stored form. Version 2 added states that were given, and notes.
const VERSION: u8 = 2;

#[derive(Clone)]
pub struct VecEnvSetup {
    pub envs: u32,
    pub seed: u64,
    /// The other seats in ascending order, or none if the caller plays all.
    pub opponents: Vec<Bot>,
    /// The caller's seat against opponents; by default the next one in each new game.
    pub seat: Option<Seat>,
    pub threads: usize,
}

/// What the caller asks of the envs in a step.
pub struct Orders {
    /// One for each env, and ignored in those that wait or resign.
    pub actions: Vec<i64>,
    /// The envs that stay as they are.
    pub waiting: Vec<usize>,
    /// The envs that give up their game for the lowest return.
    pub resigning: Vec<usize>,
}

/// What one env does in a step.
#[derive(Clone, Copy)]
enum Command {
    Play(u8),
    Wait,
    Resign,
}

pub trait AnyVecEnv: Send + Sync {
    /// Starts the next game in every env, or with a seed, the first.
    fn reset(&mut self, seed: Option<u64>, rows: Batch, stop: Stop) -> Result<()>;

    /// Checks every env's order before it carries out any.
    fn step(&mut self, orders: &Orders, rows: Batch, stop: Stop) -> Result<()>;

    /// Puts states of this game into envs, or changes nothing. Each goes on with its own seed.
    fn set(&mut self, states: Vec<(usize, Box<dyn AnyState>)>, rows: Batch, stop: Stop) -> Result<()>;

    /// The view of the seat that is to move in each env.
    fn views(&mut self) -> Result<Vec<Box<dyn AnyView>>>;

    /// Writes every seat's observation in each env.
    fn observe_all(&mut self, observations: &mut [u8]) -> Result<()>;

    /// What the opponents in an env have noted in its game.
    fn notes(&mut self, env: usize) -> &mut Notes;

    /// What each env that waits for a guest asks of it.
    fn requests(&self) -> Vec<Request>;

    /// The view of the guest that an env waits for.
    fn view(&self, env: usize) -> Box<dyn AnyView>;

    /// Writes the observation and mask of each request, one row each.
    fn observe(&self, requests: &[Request], observations: &mut [u8], masks: &mut [bool]);

    /// Gives an env the move that it waits for, and says what it asks next.
    fn answer(&mut self, env: usize, action: u8, stop: Stop) -> Result<Option<Request>>;

    /// Writes the rows again, once no env waits.
    fn write(&self, rows: Batch);

    /// An env's game, or its last finished one.
    fn copy_state(&self, env: usize, finished: bool) -> Result<Box<dyn AnyState>>;

    fn seed(&self) -> u64;

    /// How many games ended before the caller could move.
    fn skipped(&self) -> u64;

    fn duplicate(&self) -> Box<dyn AnyVecEnv>;

    fn encode(&self) -> Vec<u8>;

    /// Takes over the games of an encoded batch with the same setup.
    fn decode(&mut self, bytes: &[u8]) -> Result<()>;
}

/// What all envs share.
#[derive(Clone)]
struct Shared<G: Game> {
    engine: Arc<Engine<G>>,
    setup: VecEnvSetup,
    /// Whether every memory is kept. That slows each step, so it begins only when the caller needs them.
    remembers_all: bool,
}

#[derive(Clone)]
pub struct VecEnv<G: Game> {
    shared: Shared<G>,
    envs: Vec<Env<G>>,
    started: bool,
}

impl<G: Game> VecEnv<G> {
    pub fn new(engine: Arc<Engine<G>>, setup: VecEnvSetup) -> Result<Self> {
        require_memory(setup.envs as usize * (size_of::<Env<G>>() + HISTORY_BYTES), "the lanes")?;
        let envs = (0..setup.envs).map(|index| Env::new(&engine, index)).collect();
        Ok(Self { shared: Shared { engine, setup, remembers_all: false }, envs, started: false })
    }

    fn require_started(&self) -> Result<()> {
        if self.started { Ok(()) } else { Err(Error::Option("call reset() first".into())) }
    }

    fn remember_all(&mut self) -> Result<()> {
        self.require_started()?;
        self.shared.remembers_all = true;
        self.envs.iter_mut().try_for_each(|env| env.recall(&self.shared))
    }

    /// Turns orders into commands, or names the first env whose action is illegal.
    fn admit(&self, orders: &Orders) -> Result<Vec<Command>> {
        let mut commands = vec![Command::Play(0); self.envs.len()];
        orders.resigning.iter().for_each(|&env| commands[env] = Command::Resign);
        orders.waiting.iter().for_each(|&env| commands[env] = Command::Wait);
        // In a large batch each env is a cache miss, which would hold the other threads up.
        let jobs = self.envs.chunks(ENVS_TO_CHECK).zip(commands.chunks_mut(ENVS_TO_CHECK));
        let refused = parallel_for(
            jobs,
            self.shared.setup.threads,
            &|| false,
            |(envs, commands), refused: &mut Vec<_>, _| {
                for (env, command) in envs.iter().zip(commands) {
                    let Command::Play(id) = command else { continue };
                    match u8::try_from(orders.actions[env.index()]) {
                        Ok(action) if env.pending().legal.contains(action) => *id = action,
                        _ => refused.push(env.index()),
                    }
                }
                Ok(())
            },
        )?;
        let Some(env) = refused.into_iter().flatten().min() else { return Ok(commands) };
        let (action, game_info) = (orders.actions[env], &self.shared.engine.game_info);
        let refusal = self.envs[env].pending().refusal(action.try_into().ok(), game_info, action.to_string());
        Err(refusal.at(&format!("lane {env}")).into())
    }

    /// Moves each group of envs on, and writes its rows while it is still in the cache.
    fn for_each_group(
        &mut self,
        rows: Batch,
        stop: Stop,
        act: impl Fn(&mut [Env<G>], &Shared<G>, Stop) -> Result<()> + Sync,
    ) -> Result<()> {
        let Self { shared, envs, .. } = self;
        let weight = shared.setup.opponents.iter().map(Bot::cost).sum::<usize>() + 1;
        let threads = shared.setup.threads.min(envs.len().saturating_mul(weight) / ENVS_FOR_A_THREAD).max(1);
        let size = (GROUP / weight).max(1);
        let jobs = rows.chunks(envs.len(), size).zip(envs.chunks_mut(size));
        parallel_for(jobs, threads, stop, |(rows, envs), (), stop| {
            act(envs, shared, stop).map(|()| write_rows(envs, shared, rows))
        })
        .map(drop)
    }
}

fn write_rows<G: Game>(envs: &[Env<G>], shared: &Shared<G>, mut rows: Batch) {
    rows.clear();
    dispatch!(level(), simd => with_players!(shared.engine.rules.seating(), PLAYERS => {
        for (row, env) in envs.iter().enumerate() {
            env.write(simd, Seating(PLAYERS as u8), shared, &mut rows, row);
        }
    }));
}

impl<G: Game> AnyVecEnv for VecEnv<G> {
    fn reset(&mut self, seed: Option<u64>, rows: Batch, stop: Stop) -> Result<()> {
        let from_the_first = seed.is_some() || !self.started;
        self.shared.setup.seed = seed.unwrap_or(self.shared.setup.seed);
        self.started = false;
        self.for_each_group(rows, stop, |envs, shared, stop| {
            envs.iter_mut().try_for_each(|env| env.reset(shared, from_the_first, stop))
        })?;
        self.started = true;
        Ok(())
    }

    fn step(&mut self, orders: &Orders, rows: Batch, stop: Stop) -> Result<()> {
        self.require_started()?;
        let commands = self.admit(orders)?;
        // Stopping between envs would leave half a step, so only a bot's search may be interrupted.
        let stop = if self.shared.setup.opponents.iter().any(Bot::searches) { stop } else { &|| false };
        self.for_each_group(rows, stop, |envs, shared, stop| {
            with_cpu!(level(), cpu => {
                for place in 0..envs.len() {
                    if let Some(later) = envs.get(place + 2 * AHEAD) {
                        later.prefetch(shared.engine.rules.seating());
                        envs[place + AHEAD].prefetch_history();
                    }
                    let env = &mut envs[place];
                    env.obey(cpu, shared, commands[env.index()], stop)?;
                }
                Ok(())
            })
        })
        .inspect_err(|_| self.started = false)
    }

    fn set(&mut self, states: Vec<(usize, Box<dyn AnyState>)>, rows: Batch, stop: Stop) -> Result<()> {
        self.require_started()?;
        let mut changed = Vec::with_capacity(states.len());
        for (index, mut state) in states {
            let refusal = |cause| Error::Option(format!("the state for lane {index} {cause}"));
            state.redraw(state.seed(), ChanceMode::Auto)?;
            if state.pending().is_over() {
                return Err(refusal("is of a game that is over"));
            }
            let state =
                (state as Box<dyn Any>).downcast::<State<G>>().map_err(|_| refusal("is of another game"))?;
            let mut env = self.envs[index].clone();
            env.set(&self.shared, *state, stop)?;
            changed.push(env);
        }
        for env in changed {
            let index = env.index();
            self.envs[index] = env;
        }
        self.envs.iter_mut().for_each(Env::forget_finish);
        self.write(rows);
        Ok(())
    }

    fn views(&mut self) -> Result<Vec<Box<dyn AnyView>>> {
        self.remember_all()?;
        Ok(self.envs.iter().map(|env| env.view(&self.shared)).collect())
    }

    fn observe_all(&mut self, observations: &mut [u8]) -> Result<()> {
        self.require_started()?;
        if !self.shared.setup.opponents.is_empty() {
            self.remember_all()?;
        }
        let engine = &self.shared.engine;
        let size = engine.rules.seating().size() * engine.layout.size;
        self.envs.iter().for_each(|env| env.observe_all(engine, &mut observations[env.index() * size..]));
        Ok(())
    }

    fn notes(&mut self, env: usize) -> &mut Notes {
        &mut self.envs[env].notes
    }

    fn requests(&self) -> Vec<Request> {
        self.envs.iter().filter_map(|env| env.request(&self.shared)).collect()
    }

    fn view(&self, env: usize) -> Box<dyn AnyView> {
        self.envs[env].view(&self.shared)
    }

    fn observe(&self, requests: &[Request], observations: &mut [u8], masks: &mut [bool]) {
        let engine = &self.shared.engine;
        for (row, request) in requests.iter().enumerate() {
            let (observations, masks) = (
                &mut observations[row * engine.layout.size..],
                &mut masks[row * engine.game_info.actions.len()..],
            );
            let env = &self.envs[request.game];
            engine.write_decision(env.mover(), env.pending(), observations, Some(masks));
        }
    }

    fn answer(&mut self, env: usize, action: u8, stop: Stop) -> Result<Option<Request>> {
        let env = &mut self.envs[env];
        let action =
            env.pending().admit(Some(action), &self.shared.engine.game_info, || action.to_string())?;
        env.answer(&self.shared, action, stop).inspect_err(|_| self.started = false)?;
        Ok(env.request(&self.shared))
    }

    fn write(&self, rows: Batch) {
        write_rows(&self.envs, &self.shared, rows);
    }

    fn copy_state(&self, env: usize, finished: bool) -> Result<Box<dyn AnyState>> {
        self.require_started()?;
        Ok(Box::new(self.envs[env].copy_state(&self.shared, finished)?))
    }

    fn seed(&self) -> u64 {
        self.shared.setup.seed
    }

    fn skipped(&self) -> u64 {
        self.envs.iter().fold(0, |skipped, env| skipped.saturating_add(env.skipped()))
    }

    fn duplicate(&self) -> Box<dyn AnyVecEnv> {
        Box::new(self.clone())
    }

    fn encode(&self) -> Vec<u8> {
        seal(VERSION, |out| {
            out.put(&self.started.then(|| self.envs.iter().map(Env::store).collect::<Vec<_>>()));
        })
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(stored) = open(bytes, VERSION, |input| input.take::<Option<Vec<StoredEnv>>>())? else {
            return Ok(());
        };
        if stored.len() != self.envs.len() {
            return Err(damaged("it has another number of lanes"));
        }
        for (env, stored) in self.envs.iter_mut().zip(stored) {
            env.restore(&self.shared, stored)?;
        }
        self.started = true;
        Ok(())
    }
}
