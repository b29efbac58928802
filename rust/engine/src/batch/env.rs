//! One env of a batch: a game, then the next, without end.

use std::sync::Arc;

use fearless_simd::Simd;

use super::{Batch, Command, Shared};
use crate::bots::{Bot, Notes, Request, Turn};
use crate::engine::Engine;
use crate::game::{Game, InfoState, Payoffs, Seat, Seating, Seats, singleton};
use crate::play::{AnyState, AnyView, State, View};
use crate::step::{ChanceMode, History, Memories, PendingStep, Position, Snapshot};
use crate::util::cpu::{Cpu, prefetch_bytes};
use crate::util::error::{Error, Result};
use crate::util::rng::game_seed;
use crate::util::stored::damaged;
use crate::util::threads::Stop;

/// With some cards and opponents a seat never moves, and skipping such games must not go on for ever.
const MAX_SKIPPED_IN_A_ROW: u32 = 100_000;

/// How the caller's last game ended, as the seat that acted saw it.
#[derive(Clone)]
struct Finish<G: Game> {
    seat: Seat,
    public: G::Public,
    memory: G::Memory,
    pending: PendingStep,
    payoffs: Option<Payoffs>,
}

impl<G: Game> Finish<G> {
    #[inline(always)]
    fn write(&self, simd: impl Simd, seating: Seating, shared: &Shared<G>, rows: &mut Batch, row: usize) {
        let (engine, ending) = (&shared.engine, self.pending.ending);
        let info_state = InfoState { seat: self.seat, public: &self.public, memory: &self.memory };
        engine.observe(
            simd,
            seating,
            info_state,
            &self.pending,
            &mut rows.final_observations[row * engine.layout.size..],
        );
        let returns = ending.returns(seating.0, self.payoffs).map(|value| value as f32);
        if shared.setup.opponents.is_empty() {
            rows.rewards[row * seating.size()..][..seating.size()]
                .copy_from_slice(&returns[..seating.size()]);
        } else {
            rows.rewards[row] = if self.pending.is_over() {
                returns[usize::from(self.seat)]
            } else {
                engine.game_info.return_range().0 as f32
            };
        }
        (rows.terminated[row], rows.truncated[row]) = (true, ending.truncated);
    }
}

#[derive(Clone)]
#[repr(C)] // Keeps what every step touches together.
pub struct Env<G: Game> {
    index: u32,
    /// How many games this env has started before this one.
    game: u32,
    /// The seat of the caller's latest move, or with opponents, the caller's seat.
    seat: Seat,
    caller_moved: bool,
    just_finished: bool,
    history: History,
    position: Position<G>,
    memories: Memories<G>,
    finish: Option<Box<Finish<G>>>,
    last_game: Option<u32>,
    last_history: History,
    skipped: u64,
    skipped_in_a_row: u32,
    /// The states that this game and the last were set to, if the env did not deal them itself.
    given: Option<Arc<State<G>>>,
    last_given: Option<Arc<State<G>>>,
    pub notes: Notes,
}

pub struct StoredEnv {
    game: u32,
    steps: Vec<u8>,
    last: Option<(u32, Vec<u8>)>,
    skipped: u64,
    /// The caller's seat, and the encoded state.
    given: Option<(Seat, Vec<u8>)>,
    last_given: Option<Vec<u8>>,
    notes: Notes,
}

crate::stored!(
    struct StoredEnv {
        game: u32,
        steps: Vec<u8>,
        last: Option<(u32, Vec<u8>)>,
        skipped: u64,
        given: Option<(Seat, Vec<u8>)> [since 2 or None],
        last_given: Option<Vec<u8>> [since 2 or None],
        notes: Notes [since 2 or Notes::default()],
    }
);

impl<G: Game> Env<G> {
    pub fn new(engine: &Engine<G>, index: u32) -> Self {
        Self {
            index,
            game: 0,
            seat: 0,
            caller_moved: false,
            just_finished: false,
            history: History::default(),
            position: engine.start.clone(),
            memories: engine.blank_memories.clone(),
            finish: None,
            last_game: None,
            last_history: History::default(),
            skipped: 0,
            skipped_in_a_row: 0,
            given: None,
            last_given: None,
            notes: Notes::default(),
        }
    }

    pub fn index(&self) -> usize {
        self.index as usize
    }

    pub fn pending(&self) -> &PendingStep {
        &self.position.pending
    }

    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// An env's first game is the run's game with the env's number.
    fn seed_of(&self, shared: &Shared<G>, game: u32) -> u64 {
        game_seed(shared.setup.seed, u64::from(game) << 32 | u64::from(self.index))
    }

    fn seed(&self, shared: &Shared<G>) -> u64 {
        self.given.as_ref().map_or_else(|| self.seed_of(shared, self.game), |given| given.seed())
    }

    /// The index among the opponents of the seat to move, unless that is the caller.
    #[inline]
    fn opponent(&self, shared: &Shared<G>, seat: Seat) -> Option<usize> {
        (!shared.setup.opponents.is_empty() && seat != self.seat)
            .then(|| usize::from(seat - u8::from(seat > self.seat)))
    }

    fn memories_needed(&self, shared: &Shared<G>) -> Seats {
        let (all, opponents) = (shared.engine.rules.seating().all(), &shared.setup.opponents);
        if shared.remembers_all {
            shared.engine.blank_memories.tracked
        } else if opponents.is_empty() {
            all
        } else {
            let seats = (0..).filter(|&seat| seat != self.seat);
            singleton(self.seat) | Bot::memories_needed(seats.zip(opponents))
        }
    }

    /// Sets up game `game`, before any chance.
    fn set_up(&mut self, shared: &Shared<G>, game: u32) {
        let rules = &shared.engine.rules;
        let in_turn = (u64::from(self.index) + u64::from(game)) % u64::from(rules.seating().0);
        (self.game, self.seat, self.caller_moved) =
            (game, shared.setup.seat.unwrap_or(in_turn as Seat), false);
        self.position.clone_from(&shared.engine.start);
        self.position.chance_rng.reseed(self.seed_of(shared, game));
        self.memories.restart(&shared.engine.blank_memories, self.memories_needed(shared));
        self.history.clear();
        self.notes.clear();
        self.given = None;
    }

    /// Takes over the position, the memories and the steps of `state`.
    fn adopt(&mut self, shared: &Shared<G>, state: &mut State<G>) {
        (self.position, self.memories, self.history) = state.copy_parts();
        self.memories.tracked = self.memories_needed(shared);
    }

    /// Drops its game for that of `state`, in which a seat must be to move.
    pub fn set(&mut self, shared: &Shared<G>, mut state: State<G>, stop: Stop) -> Result<()> {
        (self.seat, self.caller_moved) = (shared.setup.seat.unwrap_or(state.pending().actor as Seat), false);
        self.adopt(shared, &mut state);
        self.notes.clear();
        self.given = Some(Arc::new(state));
        self.settle(shared, stop)
    }

    /// Works out any memories that have come to be needed since its game began.
    pub fn recall(&mut self, shared: &Shared<G>) -> Result<()> {
        if self.memories_needed(shared) & !self.memories.tracked != 0 {
            self.adopt(shared, &mut self.copy_state(shared, false)?);
        }
        Ok(())
    }

    /// Keeps the next rows from telling of a game's end again.
    pub fn forget_finish(&mut self) {
        self.just_finished = false;
    }

    fn advance(&mut self, shared: &Shared<G>, answer: Option<u8>) {
        let rules = &shared.engine.rules;
        self.position.advance(
            rules,
            answer,
            ChanceMode::Auto,
            &mut (&mut self.history, &mut self.memories.remembering(rules)),
        );
    }

    #[inline(always)]
    fn advance_on(&mut self, cpu: impl Cpu, shared: &Shared<G>, answer: Option<u8>) {
        let rules = &shared.engine.rules;
        self.position.advance_on(
            cpu,
            rules,
            answer,
            ChanceMode::Auto,
            &mut (&mut self.history, &mut self.memories.remembering(rules)),
        );
    }

    fn start_next_game(&mut self, shared: &Shared<G>) {
        self.set_up(shared, self.game.wrapping_add(1));
        self.advance(shared, None);
    }

    /// Keeps the game that the caller has just finished or given up.
    fn finish_game(&mut self, shared: &Shared<G>) {
        let (public, memory) = (&self.position.world.public, self.memories.of(self.seat));
        let (seat, pending, payoffs) =
            (self.seat, self.position.pending, self.position.payoffs(&shared.engine.rules));
        if let Some(kept) = &mut self.finish {
            kept.public.clone_from(public);
            kept.memory.clone_from(memory);
            (kept.seat, kept.pending, kept.payoffs) = (seat, pending, payoffs);
        } else {
            let (public, memory) = (public.clone(), memory.clone());
            self.finish = Some(Box::new(Finish { seat, public, memory, pending, payoffs }));
        }
        (self.just_finished, self.last_game) = (true, Some(self.game));
        std::mem::swap(&mut self.history, &mut self.last_history);
        self.last_given = self.given.take();
    }

    /// Plays on, through new games if need be, until the caller or a guest must move.
    fn settle(&mut self, shared: &Shared<G>, stop: Stop) -> Result<()> {
        loop {
            let Some(seat) = self.position.pending.seat() else {
                self.leave_ended_game(shared)?;
                continue;
            };
            let Some(opponent) = self.opponent(shared, seat) else { return Ok(()) };
            let (bot, seed) = (&shared.setup.opponents[opponent], self.seed(shared));
            if bot.guest().is_some() {
                return Ok(());
            }
            let turn = Turn::new(seat, &self.position, &self.memories);
            let chosen = bot.choose(&shared.engine, turn, bot.seed(seed, seat), &mut self.notes, stop);
            let action = chosen
                .map_err(|error| self.locate(shared, error).in_game(self.index(), seed, seat, opponent))?;
            self.advance(shared, Some(action));
        }
    }

    /// Gives an error of the rules the steps that led here.
    #[cold]
    fn locate(&self, shared: &Shared<G>, error: Error) -> Error {
        error.after(|| self.history.names(&shared.engine.game_info))
    }

    fn leave_ended_game(&mut self, shared: &Shared<G>) -> Result<()> {
        self.position.require_sound(&shared.engine.rules).map_err(|error| self.locate(shared, error))?;
        if self.caller_moved {
            self.skipped_in_a_row = 0;
            self.finish_game(shared);
        } else if self.skipped_in_a_row < MAX_SKIPPED_IN_A_ROW {
            self.skipped_in_a_row += 1;
            self.skipped = self.skipped.saturating_add(1);
        } else {
            let games = std::mem::take(&mut self.skipped_in_a_row);
            return Err(Error::Option(format!(
                "{games} games in a row ended before seat {} could move",
                self.seat
            )));
        }
        self.start_next_game(shared);
        Ok(())
    }

    pub fn reset(&mut self, shared: &Shared<G>, from_the_first: bool, stop: Stop) -> Result<()> {
        if from_the_first {
            (self.game, self.last_game, self.skipped) = (u32::MAX, None, 0);
            self.last_given = None;
        }
        (self.just_finished, self.skipped_in_a_row) = (false, 0);
        self.start_next_game(shared);
        self.settle(shared, stop)
    }

    #[inline(always)]
    pub fn obey(&mut self, cpu: impl Cpu, shared: &Shared<G>, command: Command, stop: Stop) -> Result<()> {
        (self.just_finished, self.seat) = (false, self.position.pending.actor as Seat);
        match command {
            Command::Wait => return Ok(()),
            Command::Play(action) => {
                self.caller_moved = true;
                self.advance_on(cpu, shared, Some(action));
                if shared.setup.opponents.is_empty() && !self.position.pending.is_over() {
                    return Ok(());
                }
            }
            Command::Resign => {
                self.finish_game(shared);
                self.start_next_game(shared);
            }
        }
        self.settle(shared, stop)
    }

    /// What the env asks of the guest that it waits for, if any.
    pub fn request(&self, shared: &Shared<G>) -> Option<Request> {
        let (pending, game_seed) = (self.position.pending, self.seed(shared));
        let (seat, bot) = pending.seat().and_then(|seat| Some((seat, self.opponent(shared, seat)?)))?;
        let seed = shared.setup.opponents[bot].seed(game_seed, seat);
        Some(Request { game: self.index(), game_seed, bot, seed, pending })
    }

    /// What the seat to move knows.
    #[inline(always)]
    pub fn mover(&self) -> InfoState<'_, G> {
        self.memories.info_state(self.position.pending.actor as Seat, &self.position.world.public)
    }

    pub fn view(&self, shared: &Shared<G>) -> Box<dyn AnyView> {
        let now = Snapshot::new(&shared.engine.rules, self.mover().seat, &self.position, &self.memories);
        Box::new(match &self.given {
            Some(given) => given.view_along(now, self.history.clone()),
            None => View::new(shared.engine.clone(), now, self.history.clone()),
        })
    }

    /// Writes each seat's observation, and may clear a few bytes after the last.
    pub fn observe_all(&self, engine: &Engine<G>, observations: &mut [u8]) {
        let Position { world, pending, .. } = &self.position;
        for seat in 0..engine.rules.seating().0 {
            engine.write_decision(
                self.memories.info_state(seat, &world.public),
                &pending.seen_by(seat),
                &mut observations[usize::from(seat) * engine.layout.size..],
                None,
            );
        }
    }

    pub fn answer(&mut self, shared: &Shared<G>, action: u8, stop: Stop) -> Result<()> {
        self.advance(shared, Some(action));
        self.settle(shared, stop)
    }

    /// Starts to fetch what the env's next step will touch.
    #[inline(always)]
    pub fn prefetch(&self, seating: Seating) {
        let hot_bytes = std::mem::offset_of!(Self, memories) + seating.size() * size_of::<G::Memory>();
        prefetch_bytes(self, hot_bytes);
    }

    #[inline(always)]
    pub fn prefetch_history(&self) {
        self.history.prefetch();
    }

    /// Fills row `row` of arrays that have been cleared. Rows must be filled in ascending order.
    #[inline(always)]
    pub fn write(&self, simd: impl Simd, seating: Seating, shared: &Shared<G>, rows: &mut Batch, row: usize) {
        let (engine, pending) = (&shared.engine, &self.position.pending);
        let info_state = self.mover();
        engine.observe(
            simd,
            seating,
            info_state,
            pending,
            &mut rows.observations[row * engine.layout.size..],
        );
        let actions = engine.game_info.actions.len();
        pending.legal.write_mask(simd, actions, &mut rows.masks[row * actions..]);
        rows.seats[row] = pending.actor.into();
        if let (true, Some(finish)) = (self.just_finished, &self.finish) {
            finish.write(simd, seating, shared, rows, row);
        }
    }

    pub fn copy_state(&self, shared: &Shared<G>, finished: bool) -> Result<State<G>> {
        let (game, given, steps) = match (finished, self.last_game) {
            (false, _) => (self.game, &self.given, &self.history),
            (true, Some(game)) => (game, &self.last_given, &self.last_history),
            (true, None) => {
                return Err(Error::Option(format!("lane {} has not finished a game yet", self.index)));
            }
        };
        match given {
            Some(given) => given.along(&steps.ids()),
            None => State::after(shared.engine.clone(), self.seed_of(shared, game), &steps.ids()),
        }
    }

    pub fn store(&self) -> StoredEnv {
        let last = self.last_game.map(|game| (game, self.last_history.ids()));
        StoredEnv {
            game: self.game,
            steps: self.history.ids(),
            last,
            skipped: self.skipped,
            given: self.given.as_ref().map(|given| (self.seat, given.encode())),
            last_given: self.last_given.as_ref().map(|given| given.encode()),
            notes: self.notes.clone(),
        }
    }

    pub fn restore(&mut self, shared: &Shared<G>, stored: StoredEnv) -> Result<()> {
        let rules = &shared.engine.rules;
        let decode = |bytes: Vec<u8>| State::from_bytes(shared.engine.clone(), &bytes).map(Arc::new);
        self.last_given = stored.last_given.map(decode).transpose()?;
        if let Some((game, steps)) = stored.last {
            self.last_game = Some(game);
            match &self.last_given {
                Some(given) => (.., self.last_history) = given.along(&steps)?.copy_parts(),
                None => shared.engine.start.clone().replay(rules, &steps, &mut self.last_history)?,
            }
        }
        self.set_up(shared, stored.game);
        (self.skipped, self.notes) = (stored.skipped, stored.notes);
        if let Some((seat, bytes)) = stored.given {
            if seat >= rules.seating().0 {
                return Err(damaged("no such seat"));
            }
            let given = decode(bytes)?;
            self.seat = seat;
            self.adopt(shared, &mut given.along(&stored.steps)?);
            self.given = Some(given);
        } else {
            let listener = &mut (&mut self.history, &mut self.memories.remembering(rules));
            self.position.replay(rules, &stored.steps, listener)?;
        }
        match self.position.pending.seat() {
            Some(seat) if self.opponent(shared, seat).is_none() => Ok(()),
            _ => Err(damaged("a lane does not wait for the caller")),
        }
    }
}
