//! A snapshot of what one seat knows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bots::{Bot, Turn};
use crate::diary::Entry;
use crate::engine::Engine;
use crate::game::{Game, ONLOOKER, Seat, Sight, State, StateOf, just};
use crate::history::History;
use crate::matches::{AnyMatch, ChanceMode, Match, Origin};
use crate::memories::Memories;
use crate::position::{Position, Prompt};
use crate::run::Stop;
use crate::util::rng::{Stream, mix};
use crate::{Error, Result, codec};

/// Nearly every first draw fits, so this only bounds the work on a forged view.
const TRIES_TO_FIT_WHAT_IS_PUBLIC: u32 = 100;

pub trait AnyView: Send + Sync {
    fn seat(&self) -> Seat;

    /// The pending step, with no legal moves unless this seat is to move.
    fn prompt(&self) -> &Prompt;

    /// The fields of the game's `Table`.
    fn table(&self) -> serde_json::Value;

    fn observation(&self) -> Vec<u8>;

    /// The seat's present knowledge, without the path to it.
    fn key(&self) -> Vec<u8>;

    /// A seed that depends on this view alone, for a bot that no game has given one.
    fn fingerprint(&self) -> u64 {
        self.key().into_iter().fold(0, |seed, byte| mix(seed ^ u64::from(byte) ^ 1 << 8))
    }

    /// Who took each step so far, and what this seat saw of it.
    fn events(&self) -> Vec<(i8, String)>;

    /// A match that fits what this seat knows.
    fn sample(&self, seed: u64, mode: ChanceMode) -> Box<dyn AnyMatch>;

    /// The move of a built-in bot that was given `seed` for this game.
    fn choose(&self, bot: Bot, seed: u64, stop: Stop) -> Result<u8>;

    /// The exact value of each legal move, in a game that has been solved.
    fn action_values(&self) -> Result<Vec<(u8, f64)>>;

    /// Bytes that depend only on what the seat has seen.
    fn encode(&self) -> Vec<u8>;
}

/// What a seat knows now. It has no field that could hold a secret.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Snapshot<G: Game> {
    pub seat: Seat,
    pub public: G::Public,
    pub memory: G::Memory,
    /// What everyone knows, from which the other seats of a sample start.
    pub common: G::Memory,
    pub prompt: Prompt,
    pub decisions: u32,
}

impl<G: Game> Snapshot<G> {
    pub fn new(seat: Seat, position: &Position<G>, memories: &Memories<G>) -> Self {
        Self {
            seat,
            public: position.state.public,
            memory: *memories.of(seat),
            common: *memories.of(ONLOOKER),
            prompt: position.prompt.seen_by(seat),
            decisions: position.decisions,
        }
    }

    pub fn sight(&self) -> Sight<'_, G> {
        Sight { seat: self.seat, public: &self.public, memory: &self.memory }
    }

    /// A state that fits both memories. They are loose bounds, so the seat's own may allow what the
    /// common one rules out.
    pub fn sample(&self, rules: &G, stream: &mut Stream) -> StateOf<G> {
        let sampler = rules.sampler(self.sight());
        let mut draw = || State { public: self.public, secret: sampler(stream) };
        let fits = |state: &StateOf<G>| rules.fits(&self.common, ONLOOKER, state);
        (0..TRIES_TO_FIT_WHAT_IS_PUBLIC).map(|_| draw()).find(fits).unwrap_or_else(draw)
    }
}

/// How a view's game came about.
#[derive(Clone)]
pub enum Past<G: Game> {
    /// The true steps, shared with the match. They leave only through [`View::diary`], redacted.
    Played(Option<Arc<Origin<G>>>, History),
    Redacted(Arc<[Entry<G::Event>]>),
}

/// A view as it is pickled.
pub type Stored<G> = (Snapshot<G>, Vec<Entry<<G as crate::game::Rules>::Event>>);

#[derive(Clone)]
pub struct View<G: Game> {
    pub engine: Arc<Engine<G>>,
    pub now: Snapshot<G>,
    pub past: Past<G>,
}

impl<G: Game> View<G> {
    /// Every step as this seat saw it. Replaying on demand keeps views cheap for bots that never ask.
    pub fn diary(&self) -> Vec<Entry<G::Event>> {
        let (origin, history) = match &self.past {
            Past::Redacted(entries) => return entries.to_vec(),
            Past::Played(origin, history) => (origin, history),
        };
        let mut entries = Vec::new();
        let mut position = self.engine.start.clone();
        if let Some(origin) = origin {
            entries = origin.view.diary();
            if origin.view.now.seat != self.now.seat {
                entries.iter_mut().for_each(|entry| entry.redact::<G>(ONLOOKER));
            }
            position = origin.position();
        }
        position.replay(&self.engine.rules, &history.ids(), &mut entries).expect("a history is legal");
        entries.iter_mut().for_each(|entry| entry.redact::<G>(self.now.seat));
        entries
    }

    pub fn store(&self) -> Stored<G> {
        (self.now.clone(), self.diary())
    }

    fn require_move(&self) -> Result<()> {
        match self.now.prompt.seat() {
            Some(seat) if seat == self.now.seat => Ok(()),
            _ => Err(Error::IllegalAction(format!("seat {} is not to move", self.now.seat))),
        }
    }
}

impl<G: Game> AnyView for View<G> {
    fn seat(&self) -> Seat {
        self.now.seat
    }

    fn prompt(&self) -> &Prompt {
        &self.now.prompt
    }

    fn table(&self) -> serde_json::Value {
        self.engine.rules.show(&self.now.public, &self.now.memory, just(self.now.seat))
    }

    fn observation(&self) -> Vec<u8> {
        self.engine.observation(self.now.sight(), &self.now.prompt)
    }

    fn key(&self) -> Vec<u8> {
        codec::to_bytes(&(self.now.seat, self.engine.rules.canonical(self.now.sight())))
    }

    fn events(&self) -> Vec<(i8, String)> {
        self.diary().iter().map(|entry| entry.narrate(&self.engine.rules, &self.engine.facts)).collect()
    }

    fn sample(&self, seed: u64, mode: ChanceMode) -> Box<dyn AnyMatch> {
        let secret = self.now.sample(&self.engine.rules, &mut Stream::new(seed)).secret;
        let mut view = self.clone();
        if let Past::Played(Some(_), _) = view.past {
            // Samples of samples would otherwise form a chain deep enough to overflow the stack.
            view.past = Past::Redacted(self.diary().into());
        }
        Box::new(Match::new(self.engine.clone(), Some(Arc::new(Origin { view, secret })), seed, mode))
    }

    fn choose(&self, bot: Bot, seed: u64, stop: Stop) -> Result<u8> {
        self.require_move()?;
        let turn = Turn { sight: self.now.sight(), common: &self.now.common, prompt: &self.now.prompt };
        bot.choose(&self.engine, turn, seed, stop)
    }

    fn action_values(&self) -> Result<Vec<(u8, f64)>> {
        self.require_move()?;
        Ok(self.engine.solution()?.action_values(&self.now.public))
    }

    fn encode(&self) -> Vec<u8> {
        codec::seal(&self.store())
    }
}
