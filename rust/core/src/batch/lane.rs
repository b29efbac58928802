//! One lane of a batch: a game, then the next, without end.

use fearless_simd::{Level, Simd};
use serde::{Deserialize, Serialize};

use super::{Command, Rows, Shared, Waiting};
use crate::engine::Engine;
use crate::game::{Game, ONLOOKER, Ring, Seat, Seats, Sight, just};
use crate::matches::{AnyMatch, Match};
use crate::memories::Memories;
use crate::position::{Position, Prompt, Step};
use crate::run::Stop;
use crate::util::cpu::{Cpu, prefetch, with_cpu};
use crate::util::rng::game_seed;
use crate::view::{Past, Snapshot, View};
use crate::{Bot, ChanceMode, Error, Result, codec};

/// With some cards and opponents a seat never moves, and skipping such games must not go on for ever.
const MAX_SKIPPED_IN_A_ROW: u32 = 100_000;

fn ids(steps: &[Step]) -> Vec<u8> {
    steps.iter().map(|step| step.id).collect()
}

/// How the caller's last game ended, as the seat that acted saw it.
#[derive(Clone)]
struct Finish<G: Game> {
    seat: Seat,
    public: G::Public,
    memory: G::Memory,
    prompt: Prompt,
}

impl<G: Game> Finish<G> {
    #[inline(always)]
    fn write(&self, simd: impl Simd, ring: Ring, shared: &Shared<G>, rows: &mut Rows, row: usize) {
        let (engine, ending) = (&shared.engine, self.prompt.ending);
        let sight = Sight { seat: self.seat, public: &self.public, memory: &self.memory };
        engine.observe(
            simd,
            ring,
            sight,
            &self.prompt,
            &mut rows.final_observations[row * engine.layout.size..],
        );
        let returns = ending.returns(ring.0).map(|value| value as f32);
        if shared.setup.opponents.is_empty() {
            rows.rewards[row * ring.size()..][..ring.size()].copy_from_slice(&returns[..ring.size()]);
        } else {
            rows.rewards[row] = if self.prompt.is_over() { returns[usize::from(self.seat)] } else { -1.0 };
        }
        (rows.terminated[row], rows.truncated[row]) = (true, ending.truncated);
    }
}

#[derive(Clone)]
#[repr(C)] // Keeps what every step touches together.
pub struct Lane<G: Game> {
    index: u32,
    /// How many games this lane has started before this one.
    game: u32,
    /// The seat of the caller's latest move, or with opponents, the caller's seat.
    seat: Seat,
    caller_moved: bool,
    just_finished: bool,
    history: Vec<Step>,
    position: Position<G>,
    memories: Memories<G>,
    finish: Option<Box<Finish<G>>>,
    last_game: Option<u32>,
    last_history: Vec<Step>,
    skipped: u64,
    skipped_in_a_row: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredLane {
    game: u32,
    steps: Vec<u8>,
    last: Option<(u32, Vec<u8>)>,
    skipped: u64,
}

impl<G: Game> Lane<G> {
    pub fn new(engine: &Engine<G>, index: u32) -> Self {
        Self {
            index,
            game: 0,
            seat: 0,
            caller_moved: false,
            just_finished: false,
            history: Vec::new(),
            position: engine.start.clone(),
            memories: Memories::new(&engine.rules),
            finish: None,
            last_game: None,
            last_history: Vec::new(),
            skipped: 0,
            skipped_in_a_row: 0,
        }
    }

    pub fn index(&self) -> usize {
        self.index as usize
    }

    pub fn prompt(&self) -> &Prompt {
        &self.position.prompt
    }

    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// A lane's first game is the run's game with the lane's number.
    fn seed_of(&self, shared: &Shared<G>, game: u32) -> u64 {
        game_seed(shared.setup.seed, u64::from(game) << 32 | u64::from(self.index))
    }

    /// The index among the opponents of the seat to move, unless that is the caller.
    #[inline]
    fn opponent(&self, shared: &Shared<G>, seat: Seat) -> Option<usize> {
        (!shared.setup.opponents.is_empty() && seat != self.seat)
            .then(|| usize::from(seat - u8::from(seat > self.seat)))
    }

    fn memories_needed(&self, shared: &Shared<G>) -> Seats {
        let (all, opponents) = (shared.engine.rules.ring().all(), &shared.setup.opponents);
        if opponents.is_empty() {
            all
        } else if opponents.contains(&None) {
            all | just(ONLOOKER)
        } else {
            let seats = (0..).filter(|&seat| seat != usize::from(self.seat));
            just(self.seat) | Bot::memories_needed(seats.zip(opponents.iter().flatten().copied()))
        }
    }

    /// Sets up game `game`, before any chance.
    fn set_up(&mut self, shared: &Shared<G>, game: u32) {
        let rules = &shared.engine.rules;
        let in_turn = (u64::from(self.index) + u64::from(game)) % u64::from(rules.ring().0);
        (self.game, self.seat, self.caller_moved) =
            (game, shared.setup.seat.unwrap_or(in_turn as Seat), false);
        self.position = shared.engine.start.clone();
        self.position.dice.reseed(self.seed_of(shared, game));
        self.memories = Memories::new(rules);
        self.memories.tracked = self.memories_needed(shared);
        self.history.clear();
    }

    fn advance(&mut self, shared: &Shared<G>, answer: Option<u8>) {
        with_cpu!(Level::new(), cpu => self.advance_on(cpu, shared, answer));
    }

    #[inline(always)]
    fn advance_on(&mut self, cpu: impl Cpu, shared: &Shared<G>, answer: Option<u8>) {
        let rules = &shared.engine.rules;
        self.position.advance_on(
            cpu,
            rules,
            answer,
            ChanceMode::Auto,
            &mut (&mut self.history, &mut self.memories.listening(rules)),
        );
    }

    fn start_next_game(&mut self, shared: &Shared<G>) {
        self.set_up(shared, self.game.wrapping_add(1));
        self.advance(shared, None);
    }

    /// Keeps the game that the caller has just finished or given up.
    fn finish_game(&mut self) {
        let (public, memory) = (self.position.state.public, *self.memories.of(self.seat));
        let finish = Finish { seat: self.seat, public, memory, prompt: self.position.prompt };
        match &mut self.finish {
            Some(kept) => **kept = finish,
            None => self.finish = Some(Box::new(finish)),
        }
        (self.just_finished, self.last_game) = (true, Some(self.game));
        std::mem::swap(&mut self.history, &mut self.last_history);
    }

    /// Plays on, through new games if need be, until the caller or an opponent from outside must move.
    fn settle(&mut self, shared: &Shared<G>, stop: Stop) -> Result<()> {
        loop {
            let Some(seat) = self.position.prompt.seat() else {
                self.leave_ended_game(shared)?;
                continue;
            };
            let Some(opponent) = self.opponent(shared, seat) else { return Ok(()) };
            let Some(bot) = shared.setup.opponents[opponent] else { return Ok(()) };
            let seed = self.seed_of(shared, self.game);
            let action = bot.choose_in(&shared.engine, (&self.position, &self.memories), seat, seed, stop)?;
            self.advance(shared, Some(action));
        }
    }

    fn leave_ended_game(&mut self, shared: &Shared<G>) -> Result<()> {
        if self.caller_moved {
            self.skipped_in_a_row = 0;
            self.finish_game();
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
        }
        (self.just_finished, self.skipped_in_a_row) = (false, 0);
        self.start_next_game(shared);
        self.settle(shared, stop)
    }

    #[inline(always)]
    pub fn obey(&mut self, cpu: impl Cpu, shared: &Shared<G>, command: Command, stop: Stop) -> Result<()> {
        (self.just_finished, self.seat) = (false, self.position.prompt.actor as Seat);
        match command {
            Command::Wait => return Ok(()),
            Command::Play(action) => {
                self.caller_moved = true;
                self.advance_on(cpu, shared, Some(action));
                if shared.setup.opponents.is_empty() && !self.position.prompt.is_over() {
                    return Ok(());
                }
            }
            Command::Resign => {
                self.finish_game();
                self.start_next_game(shared);
            }
        }
        self.settle(shared, stop)
    }

    pub fn waiting(&self, shared: &Shared<G>) -> Option<Waiting> {
        let seat = self.position.prompt.seat()?;
        let opponent = self.opponent(shared, seat)?;
        let (now, past) = (
            Snapshot::new(seat, &self.position, &self.memories),
            Past::Played(None, self.history.iter().copied().collect()),
        );
        let view = Box::new(View { engine: shared.engine.clone(), now, past });
        Some(Waiting { opponent, game_seed: self.seed_of(shared, self.game), view })
    }

    pub fn answer(&mut self, shared: &Shared<G>, action: u8, stop: Stop) -> Result<()> {
        self.advance(shared, Some(action));
        self.settle(shared, stop)
    }

    /// Starts to fetch what the lane's next step will touch.
    #[inline(always)]
    pub fn prefetch(&self, ring: Ring) {
        let hot_bytes = std::mem::offset_of!(Self, memories) + ring.size() * size_of::<G::Memory>();
        (0..=hot_bytes)
            .step_by(64)
            .for_each(|offset| prefetch(std::ptr::from_ref(self).wrapping_byte_add(offset)));
        prefetch(self.history.as_ptr().wrapping_add(self.history.len()));
    }

    /// Fills row `row` of arrays that have been cleared. Rows must be filled in ascending order.
    #[inline(always)]
    pub fn write(&self, simd: impl Simd, ring: Ring, shared: &Shared<G>, rows: &mut Rows, row: usize) {
        let (engine, prompt) = (&shared.engine, &self.position.prompt);
        let sight = self.memories.sight(prompt.actor as Seat, &self.position.state.public);
        engine.observe(simd, ring, sight, prompt, &mut rows.observations[row * engine.layout.size..]);
        let actions = engine.facts.actions.len();
        prompt.legal.write_mask(simd, actions, &mut rows.masks[row * actions..]);
        rows.seats[row] = prompt.actor.into();
        if let (true, Some(finish)) = (self.just_finished, &self.finish) {
            finish.write(simd, ring, shared, rows, row);
        }
    }

    pub fn copy_match(&self, shared: &Shared<G>, finished: bool) -> Result<Box<dyn AnyMatch>> {
        let (game, steps) = match (finished, self.last_game) {
            (false, _) => (self.game, &self.history),
            (true, Some(game)) => (game, &self.last_history),
            (true, None) => {
                return Err(Error::Option(format!("lane {} has not finished a game yet", self.index)));
            }
        };
        let seed = self.seed_of(shared, game);
        Ok(Box::new(Match::replayed(shared.engine.clone(), None, seed, ChanceMode::Auto, &ids(steps))?))
    }

    pub fn store(&self) -> StoredLane {
        let last = self.last_game.map(|game| (game, ids(&self.last_history)));
        StoredLane { game: self.game, steps: ids(&self.history), last, skipped: self.skipped }
    }

    pub fn restore(&mut self, shared: &Shared<G>, stored: StoredLane) -> Result<()> {
        let rules = &shared.engine.rules;
        if let Some((game, steps)) = stored.last {
            self.last_game = Some(game);
            shared.engine.start.clone().replay(rules, &steps, &mut self.last_history)?;
        }
        self.skipped = stored.skipped;
        self.set_up(shared, stored.game);
        self.position.replay(
            rules,
            &stored.steps,
            &mut (&mut self.history, &mut self.memories.listening(rules)),
        )?;
        match self.position.prompt.seat() {
            Some(seat) if self.opponent(shared, seat).is_none() => Ok(()),
            _ => Err(codec::damaged("a lane does not wait for the caller")),
        }
    }
}
