//! One game in progress, with its seed and history.

use std::any::Any;
use std::sync::Arc;

use super::table::{AnyTable, OwnedTable};
use super::view::{AnyView, Past, View};
use crate::bots::{Bot, Notes, Turn};
use crate::engine::Engine;
use crate::game::{CHANCE, EVERYONE, Game, MAX_SEATS, Outcome, Payoffs, Playout, Seat, Seats};
use crate::run::{AnyRunner, FROM_A_SAMPLE, Method, Runner, Start};
use crate::step::{ChanceMode, History, Memories, PendingStep, Position, Snapshot, Step};
use crate::util::cpu::prefetch_bytes;
use crate::util::error::{Error, Result};
use crate::util::threads::Stop;

pub trait AnyState: Any + Send + Sync {
    fn pending(&self) -> &PendingStep;

    fn seed(&self) -> u64;

    fn mode(&self) -> ChanceMode;

    /// The seed of the cards to come. With manual chance, none are settled.
    fn real_seed(&self) -> Option<u64> {
        (self.mode() == ChanceMode::Auto).then(|| self.seed())
    }

    /// How many decisions have been made since the deal.
    fn decisions(&self) -> u32;

    /// Whether it began as a sample or an edit, and so has no history from the start.
    fn is_sample(&self) -> bool;

    fn odds(&self) -> Vec<(u8, f64)>;

    /// The payoffs, once the game has ended with any.
    fn payoffs(&self) -> Option<Payoffs>;

    /// Each seat's return, which is 0 before the end.
    fn returns(&self) -> [f64; MAX_SEATS];

    /// Takes a step that [`PendingStep::admit`] has passed. If the rules fail, the state stays as it was.
    fn apply(&mut self, id: u8) -> Result<()>;

    /// Takes back the last decision and the chance after it.
    fn undo(&mut self) -> Result<()>;

    /// A new game at this position, with the table fields of a JSON object changed.
    fn edit(&self, fields: &str) -> Outcome<Box<dyn AnyState>>;

    fn history(&self) -> Vec<Step>;

    /// Sets the seed of future chance and the mode, and settles any chance that this makes automatic.
    /// If the rules fail in that, the state stays as it was.
    fn resume(&mut self, seed: u64, mode: ChanceMode) -> Result<()>;

    /// As [`AnyState::resume`], and forgets any chance that was taken back.
    fn redraw(&mut self, seed: u64, mode: ChanceMode) -> Result<()>;

    fn duplicate(&self) -> Box<dyn AnyState>;

    fn view(&mut self, seat: Seat) -> Box<dyn AnyView>;

    /// The table with every secret.
    fn table(&self) -> Box<dyn AnyTable>;

    /// Prepares playouts from here among bots that all run inside the engine.
    fn runner(&mut self, bots: &[Bot], method: Method) -> Box<dyn AnyRunner>;

    /// The result of a finished game, for a playout that began after `earlier` decisions.
    fn playout(&self, earlier: u32) -> Playout;

    /// Appends the ids of the last `count` decisions.
    fn last_moves(&self, count: usize, moves: &mut Vec<u8>);

    /// Keeps the memories of `seats` alone from now on, which is quicker. No other seat may then be asked what it knows.
    fn remember_only(&mut self, seats: Seats);

    /// The move of a bot in the seat that is to move, for a `seed` as [`Bot::seed`] gives it.
    fn choose(&mut self, bot: &Bot, seed: u64, notes: &mut Notes, stop: Stop) -> Result<u8>;

    /// Writes a seat's observation and mask at the start of these, and may clear a few entries after each.
    fn observe(&mut self, seat: Seat, observations: &mut [u8], masks: &mut [bool]);

    /// Starts to fetch what the next step or observation will touch.
    fn prefetch(&self);

    fn encode(&self) -> Vec<u8>;
}

/// Where a sampled or edited state begins: a view, and the secrets that go with it.
pub(super) struct Origin<G: Game> {
    pub view: View<G>,
    pub secret: G::Secret,
}

impl<G: Game> Origin<G> {
    pub fn position(&self) -> Position<G> {
        let now = &self.view.now;
        Position::new(&self.view.engine.rules, now.world(self.secret.clone()), now.decisions)
    }
}

#[derive(Clone)]
pub struct State<G: Game> {
    pub(super) engine: Arc<Engine<G>>,
    pub(super) origin: Option<Arc<Origin<G>>>,
    pub(super) position: Position<G>,
    pub(super) history: History,
    /// Built when first needed, so that play without views does not pay for them.
    memories: Option<Box<Memories<G>>>,
    pub(super) seed: u64,
    pub(super) mode: ChanceMode,
    /// A line of play that was taken back, if the seed would not bring its chance again. The game follows it
    /// for as long as the same moves are made.
    pub(super) script: Option<Arc<[u8]>>,
}

impl<G: Game> State<G> {
    pub fn new(engine: Arc<Engine<G>>, seed: u64, mode: ChanceMode) -> Result<Self> {
        Self::starting_at(engine, None, seed, mode)
    }

    /// The game with automatic chance that has taken `steps` since the deal. They are checked.
    pub fn after(engine: Arc<Engine<G>>, seed: u64, steps: &[u8]) -> Result<Self> {
        Self::replayed(engine, None, seed, ChanceMode::Auto, steps)
    }

    /// As [`State::after`], from where this game began and with its seed.
    pub(crate) fn along(&self, steps: &[u8]) -> Result<Self> {
        Self::replayed(self.engine.clone(), self.origin.clone(), self.seed, ChanceMode::Auto, steps)
    }

    /// The view of a game that began where this one did, and that `history` has brought to `now`.
    pub(crate) fn view_along(&self, now: Snapshot<G>, history: History) -> View<G> {
        View { engine: self.engine.clone(), now, past: Past::Played(self.origin.clone(), history) }
    }

    /// What it takes to play on elsewhere.
    pub(crate) fn copy_parts(&mut self) -> (Position<G>, Memories<G>, History) {
        let (_, position, memories) = self.parts();
        (position.clone(), memories.clone(), self.history.clone())
    }

    pub(super) fn starting_at(
        engine: Arc<Engine<G>>,
        origin: Option<Arc<Origin<G>>>,
        seed: u64,
        mode: ChanceMode,
    ) -> Result<Self> {
        let position = origin.as_ref().map_or_else(|| engine.start.clone(), |origin| origin.position());
        let history = History::default();
        let mut new = Self { engine, origin, position, history, memories: None, seed, mode, script: None };
        new.settle(seed, mode);
        new.require_sound()?;
        Ok(new)
    }

    /// A state that has taken `steps`, which are checked.
    pub(super) fn replayed(
        engine: Arc<Engine<G>>,
        origin: Option<Arc<Origin<G>>>,
        seed: u64,
        mode: ChanceMode,
        steps: &[u8],
    ) -> Result<Self> {
        let mut new = Self::starting_at(engine, origin, seed, ChanceMode::Manual)?;
        let replayed = new.position.replay(&new.engine.rules, steps, &mut new.history);
        new.require_sound().and(replayed)?;
        new.resume(seed, mode)?;
        Ok(new)
    }

    #[inline(always)]
    fn require_sound(&self) -> Result<()> {
        self.position.require_sound(&self.engine.rules).map_err(|error| self.locate(error))
    }

    /// Gives an error of the rules the steps that led here.
    #[cold]
    fn locate(&self, error: Error) -> Error {
        let error = error.after(|| self.history.names(&self.engine.game_info));
        if self.origin.is_some() { error.noting(FROM_A_SAMPLE) } else { error }
    }

    /// Takes the steps of `act`, or none if the rules fail in them.
    #[inline(always)]
    fn attempt(&mut self, act: impl FnOnce(&mut Self)) -> Result<()> {
        let before = (self.history.len(), self.seed, self.mode);
        act(self);
        self.require_sound().or_else(|error| self.go_back(before).and(Err(error)))
    }

    /// Replaying after a fault spares every sound step a copy of the position.
    #[cold]
    fn go_back(&mut self, (steps, seed, mode): (usize, u64, ChanceMode)) -> Result<()> {
        let ids = &self.history.ids()[..steps];
        let before = Self::replayed(self.engine.clone(), self.origin.clone(), seed, ChanceMode::Manual, ids)?;
        *self = Self { mode, script: self.script.take(), ..before };
        Ok(())
    }

    fn settle(&mut self, seed: u64, mode: ChanceMode) {
        (self.seed, self.mode) = (seed, mode);
        self.position.chance_rng.reseed(seed);
        if mode == ChanceMode::Auto && self.position.pending.actor == CHANCE {
            self.advance(None);
        }
    }

    fn advance(&mut self, answer: Option<u8>) {
        let Self { engine, position, history, memories, mode, .. } = self;
        let rules = &engine.rules;
        match memories {
            Some(memories) => {
                position.advance(rules, answer, *mode, &mut (history, &mut memories.remembering(rules)))
            }
            None => position.advance(rules, answer, *mode, history),
        }
    }

    /// Takes the move `id` with the chance that followed it in the script, if the game is still on that line.
    #[cold]
    fn follow_script(&mut self, id: u8) -> bool {
        let Some(script) = self.script.clone().filter(|_| self.mode == ChanceMode::Auto) else {
            return false;
        };
        let Some([_, after @ ..]) =
            script.strip_prefix(&self.history.ids()[..]).filter(|rest| rest.first() == Some(&id))
        else {
            return false;
        };
        self.mode = ChanceMode::Manual;
        self.advance(Some(id));
        for &outcome in after {
            let pending = &self.position.pending;
            if pending.actor != CHANCE || !pending.legal.contains(outcome) {
                break;
            }
            self.advance(Some(outcome));
        }
        self.settle(self.seed, ChanceMode::Auto);
        true
    }

    #[inline(never)]
    fn recall(&self) -> Box<Memories<G>> {
        let rules = &self.engine.rules;
        let mut memories = self.engine.blank_memories.clone();
        let mut position = self.origin.as_deref().map_or_else(|| self.engine.start.clone(), Origin::position);
        if let Some(now) = self.origin.as_ref().map(|origin| &origin.view.now) {
            memories.enter_sample(rules, (now.info_state(), &now.common), &position.world, memories.tracked);
        }
        position
            .replay(rules, &self.history.ids(), &mut memories.remembering(rules))
            .expect("a history is legal");
        Box::new(memories)
    }

    /// Builds the memories, if nothing has needed them yet.
    #[inline]
    fn parts(&mut self) -> (&Engine<G>, &Position<G>, &Memories<G>) {
        if self.memories.is_none() {
            self.memories = Some(self.recall());
        }
        let memories = self.memories.as_deref().expect("they were just built");
        (&self.engine, &self.position, memories)
    }
}

impl<G: Game> AnyState for State<G> {
    fn pending(&self) -> &PendingStep {
        &self.position.pending
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn mode(&self) -> ChanceMode {
        self.mode
    }

    fn decisions(&self) -> u32 {
        self.position.decisions
    }

    fn is_sample(&self) -> bool {
        self.origin.is_some()
    }

    fn odds(&self) -> Vec<(u8, f64)> {
        self.position.odds(&self.engine.rules)
    }

    fn payoffs(&self) -> Option<Payoffs> {
        self.position.payoffs(&self.engine.rules)
    }

    fn returns(&self) -> [f64; MAX_SEATS] {
        self.position.returns(&self.engine.rules)
    }

    fn apply(&mut self, id: u8) -> Result<()> {
        self.attempt(|state| {
            if state.script.is_none() || !state.follow_script(id) {
                state.advance(Some(id));
            }
        })
    }

    fn undo(&mut self) -> Result<()> {
        let nothing = || Error::IllegalAction("there is no decision to take back".into());
        let last = self.history.steps().rposition(|step| step.actor != CHANCE).ok_or_else(nothing)?;
        let ids = self.history.ids();
        let mut before =
            Self::replayed(self.engine.clone(), self.origin.clone(), self.seed, self.mode, &ids[..last])?;
        before.script = self.script.take();
        let mut again = before.clone();
        let comes_again = again.apply(ids[last]).is_ok() && again.history.ids() == ids;
        if self.mode == ChanceMode::Auto && !comes_again {
            before.script = Some(ids.into());
        }
        *self = before;
        Ok(())
    }

    fn edit(&self, fields: &str) -> Outcome<Box<dyn AnyState>> {
        Ok(Box::new(self.edited(fields)?))
    }

    fn history(&self) -> Vec<Step> {
        self.history.steps().collect()
    }

    fn resume(&mut self, seed: u64, mode: ChanceMode) -> Result<()> {
        self.attempt(|state| state.settle(seed, mode))
    }

    fn redraw(&mut self, seed: u64, mode: ChanceMode) -> Result<()> {
        self.resume(seed, mode).map(|()| self.script = None)
    }

    fn duplicate(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn view(&mut self, seat: Seat) -> Box<dyn AnyView> {
        let (engine, past) = (self.engine.clone(), Past::Played(self.origin.clone(), self.history.clone()));
        let (_, position, memories) = self.parts();
        Box::new(View { now: Snapshot::new(&engine.rules, seat, position, memories), engine, past })
    }

    fn table(&self) -> Box<dyn AnyTable> {
        let (rules, world) = (&self.engine.rules, &self.position.world);
        let mut memory = rules.blank_memory();
        rules.uncover(&mut memory, EVERYONE, world);
        Box::new(OwnedTable {
            engine: self.engine.clone(),
            public: world.public.clone(),
            memory,
            open: EVERYONE,
        })
    }

    fn runner(&mut self, bots: &[Bot], method: Method) -> Box<dyn AnyRunner> {
        let reads_memory = Bot::memories_needed(bots.iter().map(|bot| (0, bot))) != 0;
        let memories = reads_memory.then(|| Box::new(self.parts().2.clone()));
        Box::new(Runner::new(
            self.engine.clone(),
            Start::Position(self.position.clone(), memories, self.history.clone()),
            bots,
            method,
        ))
    }

    fn playout(&self, earlier: u32) -> Playout {
        self.position.playout(&self.engine.rules, earlier)
    }

    fn last_moves(&self, count: usize, moves: &mut Vec<u8>) {
        let first = moves.len();
        moves.extend(
            self.history.steps().rev().filter(|step| step.actor != CHANCE).take(count).map(|step| step.id),
        );
        moves[first..].reverse();
    }

    fn remember_only(&mut self, seats: Seats) {
        self.parts();
        self.memories.iter_mut().for_each(|memories| memories.tracked &= seats);
    }

    fn choose(&mut self, bot: &Bot, seed: u64, notes: &mut Notes, stop: Stop) -> Result<u8> {
        let (engine, position, memories) = self.parts();
        bot.choose(engine, Turn::new(position.pending.actor as Seat, position, memories), seed, notes, stop)
            .map_err(|error| self.locate(error))
    }

    fn observe(&mut self, seat: Seat, observations: &mut [u8], masks: &mut [bool]) {
        let (engine, Position { world, pending, .. }, memories) = self.parts();
        engine.write_decision(
            memories.info_state(seat, &world.public),
            &pending.seen_by(seat),
            observations,
            Some(masks),
        );
    }

    fn prefetch(&self) {
        prefetch_bytes(self, size_of::<Self>());
        if let Some(memories) = self.memories.as_deref() {
            prefetch_bytes(memories, self.engine.rules.seating().size() * size_of::<G::Memory>());
        }
        self.history.prefetch();
    }

    fn encode(&self) -> Vec<u8> {
        self.to_bytes()
    }
}
