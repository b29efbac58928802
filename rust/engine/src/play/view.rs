//! A snapshot of what one seat knows.

use std::sync::Arc;

use super::state::{AnyState, Origin, State};
use super::table::{AnyTable, OwnedTable};
use crate::bots::analysis::Analysis;
use crate::bots::guided::{Samples, Worlds};
use crate::bots::inference::likely_secrets;
use crate::bots::network::{Network, Predictor};
use crate::bots::{Bot, Notes, Turn};
use crate::engine::Engine;
use crate::game::{Game, MAX_SEATS, ONLOOKER, Seat, singleton};
use crate::run::{AnyRunner, Method, Runner, Start};
use crate::step::{ChanceMode, Entry, EventReader, History, PendingStep, Position, Snapshot};
use crate::util::error::{Error, Result};
use crate::util::rng::{Stream, mix};
use crate::util::stored::Writer;
use crate::util::threads::Stop;

pub trait AnyView: Send + Sync {
    fn seat(&self) -> Seat;

    /// The pending step, with no legal moves unless this seat is to move.
    fn pending(&self) -> &PendingStep;

    /// Each seat's return, which is 0 before the end.
    fn returns(&self) -> [f64; MAX_SEATS];

    fn table(&self) -> Box<dyn AnyTable>;

    fn observation(&self) -> Vec<u8>;

    /// The seat's present knowledge, without the path to it.
    fn key(&self) -> Vec<u8>;

    /// A seed that depends on this view alone, for a bot that no game has given one.
    fn fingerprint(&self) -> u64 {
        self.key().into_iter().fold(0, |seed, byte| mix(seed ^ u64::from(byte) ^ 1 << 8))
    }

    /// Who took each step since `reader` last read this game, and what this seat saw of it.
    fn events(&self, reader: &mut EventReader) -> Vec<(i8, String)>;

    /// A state that fits what this seat knows.
    fn sample(&self, seed: u64, mode: ChanceMode) -> Result<Box<dyn AnyState>>;

    /// This view, with all its samples weighted by how likely `model` was to make the moves that the seat saw. It is
    /// `None` if no game from the deal was found that leads here, as after an edit.
    fn weighted(&self, model: &Network, stop: Stop) -> Result<Option<Box<dyn AnyView>>>;

    /// The move of a bot that runs inside the engine, for a `seed` as [`Bot::seed`] gives it.
    fn choose(&self, bot: &Bot, seed: u64, notes: &mut Notes, stop: Stop) -> Result<u8>;

    /// What such a bot thinks of each legal move.
    fn analyze(&self, bot: &Bot, seed: u64, stop: Stop) -> Result<Analysis>;

    /// Prepares the samples of a guided search.
    fn worlds(&self) -> Result<Box<dyn Worlds>>;

    /// Prepares playouts from samples of this view, each beginning with `first`, which must be legal.
    fn runner(&self, first: Option<u8>, bots: &[Bot], method: Method) -> Box<dyn AnyRunner>;

    /// How many decisions have been made since the deal.
    fn decisions(&self) -> u32;

    fn duplicate(&self) -> Box<dyn AnyView>;

    /// The exact value of each legal move, in a game that has been solved.
    fn action_values(&self) -> Result<Vec<(u8, f64)>>;

    /// Bytes that depend only on what the seat has seen.
    fn encode(&self) -> Vec<u8>;
}

/// How a view's game came about.
#[derive(Clone)]
pub(super) enum Past<G: Game> {
    /// The true steps, shared with the state. They leave only through [`View::event_log`], redacted.
    Played(Option<Arc<Origin<G>>>, History),
    Redacted(Arc<[Entry<G::Event>]>),
}

#[derive(Clone)]
pub struct View<G: Game> {
    pub(super) engine: Arc<Engine<G>>,
    pub(super) now: Snapshot<G>,
    pub(super) past: Past<G>,
}

impl<G: Game> View<G> {
    /// The view of a game that `history` has brought from the deal to `now`.
    pub fn new(engine: Arc<Engine<G>>, now: Snapshot<G>, history: History) -> Self {
        Self { engine, now, past: Past::Played(None, history) }
    }

    /// Every step as this seat saw it.
    pub(super) fn event_log(&self) -> Vec<Entry<G::Event>> {
        self.read_on(&mut EventReader::default())
    }

    /// The steps that `reader` has not read. Replaying on demand keeps views cheap for bots that never ask.
    fn read_on(&self, reader: &mut EventReader) -> Vec<Entry<G::Event>> {
        let unread = |entries: &[_]| entries.get(reader.read..).unwrap_or_default().to_vec();
        let mut entries = Vec::new();
        match &self.past {
            Past::Redacted(all) => entries = unread(all),
            Past::Played(origin, history) => {
                let bookmark = reader
                    .position
                    .take()
                    .and_then(|(position, steps)| Some((position.downcast::<Position<G>>().ok()?, steps)));
                let (mut position, steps) = bookmark.unwrap_or_else(|| {
                    let Some(origin) = origin else { return (Box::new(self.engine.start.clone()), 0) };
                    entries = origin.view.event_log();
                    if origin.view.now.seat != self.now.seat {
                        entries.iter_mut().for_each(|entry| entry.redact::<G>(ONLOOKER));
                    }
                    (Box::new(origin.position()), 0)
                });
                let ids: Vec<u8> = history.steps_from(steps).map(|step| step.id).collect();
                entries.reserve(ids.len());
                // Only a reader that was taken from one game to another meets an illegal step.
                if position.replay(&self.engine.rules, &ids, &mut entries).is_ok() {
                    reader.position = Some((position, history.len()));
                }
                entries.iter_mut().for_each(|entry| entry.redact::<G>(self.now.seat));
            }
        }
        reader.read += entries.len();
        entries
    }

    /// Gives an error of the rules the steps that led here, as far as this seat saw them.
    #[cold]
    fn locate(&self, error: Error) -> Error {
        error.after(|| self.event_log().iter().map(|entry| entry.name(&self.engine.game_info)).collect())
    }

    fn turn(&self) -> Result<Turn<'_, G>> {
        self.require_move()?;
        Ok(Turn { info_state: self.now.info_state(), common: &self.now.common, pending: &self.now.pending })
    }

    fn require_move(&self) -> Result<()> {
        match self.now.pending.seat() {
            Some(seat) if seat == self.now.seat => Ok(()),
            _ => Err(Error::IllegalAction(format!("seat {} is not to move", self.now.seat))),
        }
    }
}

impl<G: Game> AnyView for View<G> {
    fn seat(&self) -> Seat {
        self.now.seat
    }

    fn pending(&self) -> &PendingStep {
        &self.now.pending
    }

    fn returns(&self) -> [f64; MAX_SEATS] {
        self.now.pending.ending.returns(self.engine.rules.seating().0, self.now.payoffs)
    }

    fn table(&self) -> Box<dyn AnyTable> {
        let (seat, public, memory) = (self.now.seat, self.now.public.clone(), self.now.memory.clone());
        Box::new(OwnedTable { engine: self.engine.clone(), public, memory, open: singleton(seat) })
    }

    fn observation(&self) -> Vec<u8> {
        self.engine.observation(self.now.info_state(), &self.now.pending)
    }

    fn key(&self) -> Vec<u8> {
        let rules = &self.engine.rules;
        let mut out = Writer::new(rules.stored_version());
        out.put(&self.now.seat).put(&rules.canonical(self.now.info_state()));
        out.bytes.extend(self.now.pending.reason);
        if let Some(payoffs) = &self.now.payoffs {
            out.put(payoffs);
        }
        out.bytes
    }

    fn events(&self, reader: &mut EventReader) -> Vec<(i8, String)> {
        self.read_on(reader)
            .iter()
            .map(|entry| entry.narrate(&self.engine.rules, &self.engine.game_info))
            .collect()
    }

    fn sample(&self, seed: u64, mode: ChanceMode) -> Result<Box<dyn AnyState>> {
        let secret = self.now.sample(&self.engine.rules, &mut Stream::new(seed)).secret;
        let mut view = self.clone();
        view.now.likely = None;
        if let Past::Played(Some(_), _) = view.past {
            // Samples of samples would otherwise form a chain deep enough to overflow the stack.
            view.past = Past::Redacted(self.event_log().into());
        }
        let origin = Some(Arc::new(Origin { view, secret }));
        Ok(Box::new(State::starting_at(self.engine.clone(), origin, seed, mode)?))
    }

    fn weighted(&self, model: &Network, stop: Stop) -> Result<Option<Box<dyn AnyView>>> {
        let (model, rng) = (Predictor::new(&self.engine, model)?, Stream::new(self.fingerprint()));
        let Some(likely) = likely_secrets(&model, &self.now, &self.event_log(), rng, stop)? else {
            return Ok(None);
        };
        let mut view = self.clone();
        view.now.likely = (!likely.is_empty()).then(|| likely.into());
        Ok(Some(Box::new(view)))
    }

    fn choose(&self, bot: &Bot, seed: u64, notes: &mut Notes, stop: Stop) -> Result<u8> {
        bot.choose(&self.engine, self.turn()?, seed, notes, stop).map_err(|error| self.locate(error))
    }

    fn analyze(&self, bot: &Bot, seed: u64, stop: Stop) -> Result<Analysis> {
        bot.analyze(&self.engine, self.turn()?, seed, stop).map_err(|error| self.locate(error))
    }

    fn worlds(&self) -> Result<Box<dyn Worlds>> {
        self.require_move()?;
        Ok(Box::new(Samples::new(self.engine.clone(), self.now.clone())))
    }

    fn runner(&self, first: Option<u8>, bots: &[Bot], method: Method) -> Box<dyn AnyRunner> {
        Box::new(Runner::new(
            self.engine.clone(),
            Start::Samples(Box::new(self.now.clone()), first),
            bots,
            method,
        ))
    }

    fn decisions(&self) -> u32 {
        self.now.decisions
    }

    fn duplicate(&self) -> Box<dyn AnyView> {
        Box::new(self.clone())
    }

    fn action_values(&self) -> Result<Vec<(u8, f64)>> {
        self.require_move()?;
        Ok(self.engine.solution()?.action_values(&self.now.public))
    }

    fn encode(&self) -> Vec<u8> {
        self.to_bytes()
    }
}
