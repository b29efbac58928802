//! One game in progress, with its seed and history: what Python calls a `State`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bots::Bot;
use crate::engine::Engine;
use crate::game::{EVERYONE, Game, Seat, State};
use crate::history::History;
use crate::memories::Memories;
use crate::position::{CHANCE, Position, Prompt, Step};
use crate::run::{AnyRunner, Method, Runner, Stop};
use crate::view::{AnyView, Past, Snapshot, Stored, View};
use crate::{Result, codec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChanceMode {
    /// Chance is resolved from the seed.
    Auto,
    /// The game stops at every chance step.
    Manual,
}

pub trait AnyMatch: Send + Sync {
    fn prompt(&self) -> &Prompt;

    fn seed(&self) -> u64;

    fn mode(&self) -> ChanceMode;

    /// How many decisions have been made since the deal.
    fn decisions(&self) -> u32;

    /// Whether it began as a sample, and so has no history from the start.
    fn is_sample(&self) -> bool;

    fn odds(&self) -> Vec<(u8, f64)>;

    /// Takes a step that [`Prompt::admit`] has passed.
    fn apply(&mut self, id: u8);

    fn history(&self) -> Vec<Step>;

    /// Sets the seed of future chance and the mode, and settles any chance that this makes automatic.
    fn resume(&mut self, seed: u64, mode: ChanceMode);

    fn duplicate(&self) -> Box<dyn AnyMatch>;

    fn view(&mut self, seat: Seat) -> Box<dyn AnyView>;

    /// The fields of the game's `Table` with every secret.
    fn table(&self) -> serde_json::Value;

    /// Prepares playouts from here, with one bot for each seat.
    fn runner(&mut self, bots: &[Bot], method: Method) -> Box<dyn AnyRunner>;

    /// The playout from here that has `seed`, with its history.
    fn finished(&mut self, bots: &[Bot], seed: u64, stop: Stop) -> Result<Box<dyn AnyMatch>>;

    fn encode(&self) -> Vec<u8>;
}

/// Where a sampled match begins: a view, and the secrets drawn for it.
pub struct Origin<G: Game> {
    pub view: View<G>,
    pub secret: G::Secret,
}

impl<G: Game> Origin<G> {
    pub fn position(&self) -> Position<G> {
        let now = &self.view.now;
        Position::new(
            &self.view.engine.rules,
            State { public: now.public, secret: self.secret },
            now.decisions,
        )
    }
}

/// A match as it is pickled. Restoring replays the steps, so no pickle holds an illegal position.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct StoredMatch<G: Game> {
    seed: u64,
    mode: ChanceMode,
    origin: Option<(Stored<G>, G::Secret)>,
    steps: Vec<u8>,
}

#[derive(Clone)]
pub struct Match<G: Game> {
    engine: Arc<Engine<G>>,
    origin: Option<Arc<Origin<G>>>,
    position: Position<G>,
    history: History,
    /// Built when first needed, so that play without views does not pay for them.
    memories: Option<Box<Memories<G>>>,
    seed: u64,
    mode: ChanceMode,
}

impl<G: Game> Match<G> {
    pub fn new(engine: Arc<Engine<G>>, origin: Option<Arc<Origin<G>>>, seed: u64, mode: ChanceMode) -> Self {
        let position = origin.as_ref().map_or_else(|| engine.start.clone(), |origin| origin.position());
        let history = History::default();
        let mut new = Self { engine, origin, position, history, memories: None, seed, mode };
        new.resume(seed, mode);
        new
    }

    /// A match that has taken `steps`, which are checked.
    pub fn replayed(
        engine: Arc<Engine<G>>,
        origin: Option<Arc<Origin<G>>>,
        seed: u64,
        mode: ChanceMode,
        steps: &[u8],
    ) -> Result<Self> {
        let mut new = Self::new(engine, origin, seed, ChanceMode::Manual);
        new.position.replay(&new.engine.rules, steps, &mut new.history)?;
        new.resume(seed, mode);
        Ok(new)
    }

    pub fn decode(engine: Arc<Engine<G>>, bytes: &[u8]) -> Result<Self> {
        let StoredMatch::<G> { seed, mode, origin, steps } = codec::open(bytes)?;
        let restore = |(view, secret)| {
            let view = View::restore(engine.clone(), view)?;
            view.vet(Some(secret)).map(|()| Arc::new(Origin { view, secret }))
        };
        let origin = origin.map(restore).transpose()?;
        Self::replayed(engine, origin, seed, mode, &steps)
    }

    fn advance(&mut self, answer: Option<u8>) {
        let Self { engine, position, history, memories, mode, .. } = self;
        let rules = &engine.rules;
        match memories {
            Some(memories) => {
                position.advance(rules, answer, *mode, &mut (history, &mut memories.listening(rules)))
            }
            None => position.advance(rules, answer, *mode, history),
        }
    }

    fn memories(&mut self) -> (&Position<G>, &Memories<G>) {
        let memories = self.memories.get_or_insert_with(|| {
            let rules = &self.engine.rules;
            let (mut position, mut memories) = match &self.origin {
                None => (self.engine.start.clone(), Memories::new(rules)),
                Some(origin) => {
                    let (position, now) = (origin.position(), &origin.view.now);
                    let memories = Memories::in_sample(rules, now.sight(), &now.common, &position.state);
                    (position, memories)
                }
            };
            position
                .replay(rules, &self.history.ids(), &mut memories.listening(rules))
                .expect("a history is legal");
            Box::new(memories)
        });
        (&self.position, memories)
    }

    fn typed_runner(&mut self, bots: &[Bot], method: Method) -> Runner<G> {
        let engine = self.engine.clone();
        let memories = match Bot::memories_needed(bots.iter().copied().enumerate()) {
            0 => Memories::new(&engine.rules),
            _ => self.memories().1.clone(),
        };
        Runner::new(engine, self.position.clone(), memories, bots, method)
    }
}

impl<G: Game> AnyMatch for Match<G> {
    fn prompt(&self) -> &Prompt {
        &self.position.prompt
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

    fn apply(&mut self, id: u8) {
        self.advance(Some(id));
    }

    fn history(&self) -> Vec<Step> {
        self.history.steps().collect()
    }

    fn resume(&mut self, seed: u64, mode: ChanceMode) {
        (self.seed, self.mode) = (seed, mode);
        self.position.dice.reseed(seed);
        if mode == ChanceMode::Auto && self.position.prompt.actor == CHANCE {
            self.advance(None);
        }
    }

    fn duplicate(&self) -> Box<dyn AnyMatch> {
        Box::new(self.clone())
    }

    fn view(&mut self, seat: Seat) -> Box<dyn AnyView> {
        let (engine, past) = (self.engine.clone(), Past::Played(self.origin.clone(), self.history.clone()));
        let (position, memories) = self.memories();
        Box::new(View { engine, now: Snapshot::new(seat, position, memories), past })
    }

    fn table(&self) -> serde_json::Value {
        let (rules, state) = (&self.engine.rules, &self.position.state);
        let mut memory = rules.blank_memory();
        rules.uncover(&mut memory, EVERYONE, state);
        rules.show(&state.public, &memory, EVERYONE)
    }

    fn runner(&mut self, bots: &[Bot], method: Method) -> Box<dyn AnyRunner> {
        Box::new(self.typed_runner(bots, method))
    }

    fn finished(&mut self, bots: &[Bot], seed: u64, stop: Stop) -> Result<Box<dyn AnyMatch>> {
        let mut history = self.history.clone();
        let position = self.typed_runner(bots, Method::default()).play_with_bots(seed, &mut history, stop)?;
        Ok(Box::new(Self { position, history, memories: None, seed, mode: ChanceMode::Auto, ..self.clone() }))
    }

    fn encode(&self) -> Vec<u8> {
        let origin = self.origin.as_ref().map(|origin| (origin.view.store(), origin.secret));
        codec::seal(&StoredMatch::<G> { seed: self.seed, mode: self.mode, origin, steps: self.history.ids() })
    }
}
