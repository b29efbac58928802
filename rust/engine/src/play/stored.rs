//! The stored forms of states and views.
//!
//! A state is stored as its steps, which are replayed and so checked. A view has no true steps to replay,
//! so it is checked against the game's invariants. Neither guards against forgery, and neither could: a
//! forged pickle runs any code before it gets here.

use std::sync::Arc;

use super::state::{Origin, State};
use super::view::{Past, View};
use crate::engine::Engine;
use crate::game::{Game, ONLOOKER, WorldOf, require};
use crate::step::{Position, Snapshot};
use crate::util::error::Result;
use crate::util::rng::Stream;
use crate::util::stored::{Reader, Writer, damaged, open, seal};

/// Enough samples to meet a reason for the end that one world in a hundred has.
const SAMPLES_TO_AGREE: usize = 2000;

impl<G: Game> State<G> {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        seal(self.engine.rules.stored_version(), |out| {
            out.put(&self.seed).put(&self.mode).put(&self.origin.is_some());
            if let Some(origin) = &self.origin {
                origin.view.store(out);
                out.put(&origin.secret);
            }
            out.put(&self.history.ids()).put_list(self.script.as_deref().unwrap_or(&[]));
        })
    }

    pub fn from_bytes(engine: Arc<Engine<G>>, bytes: &[u8]) -> Result<Self> {
        open(bytes, engine.rules.stored_version(), |input| {
            let (seed, mode, mut origin) = (input.take()?, input.take()?, None);
            if input.take()? {
                let (view, secret) = (View::restore(engine.clone(), input)?, input.take::<G::Secret>()?);
                view.validate(view.now.world(secret.clone())).map_err(damaged)?;
                origin = Some(Arc::new(Origin { view, secret }));
            }
            let mut state = Self::replayed(engine.clone(), origin, seed, mode, &input.take::<Vec<u8>>()?)?;
            let script: Vec<u8> = if input.format >= 2 { input.take()? } else { Vec::new() };
            state.script = (!script.is_empty()).then(|| script.into());
            Ok(state)
        })
    }
}

impl<G: Game> View<G> {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        seal(self.engine.rules.stored_version(), |out| {
            self.store(out);
            self.now.likely.iter().for_each(|likely| _ = out.put(likely));
        })
    }

    pub fn from_bytes(engine: Arc<Engine<G>>, bytes: &[u8]) -> Result<Self> {
        let view = open(bytes, engine.rules.stored_version(), |input| {
            let mut view = Self::restore(engine.clone(), input)?;
            // A run from weighted samples keeps them, so that it replays whatever becomes of its model.
            let likely: Vec<G::Secret> = if input.is_finished() { Vec::new() } else { input.take()? };
            for secret in &likely {
                view.validate(view.now.world(secret.clone())).map_err(damaged)?;
            }
            view.now.likely = (!likely.is_empty()).then(|| likely.into());
            Ok(view)
        })?;
        view.validate(view.now.sample(&engine.rules, &mut Stream::new(0))).map_err(damaged)?;
        Ok(view)
    }

    fn store(&self, out: &mut Writer) {
        let Snapshot { seat, public, memory, common, pending, decisions, payoffs, likely: _ } = &self.now;
        out.put(seat).put(public).put(memory).put(common).put(pending).put(decisions);
        if self.engine.game_info.payoff_range.is_some() {
            out.put(payoffs);
        }
        out.put(&self.event_log());
    }

    fn restore(engine: Arc<Engine<G>>, input: &mut Reader) -> Result<Self> {
        let mut now = Snapshot {
            seat: input.take()?,
            public: input.take()?,
            memory: input.take()?,
            common: input.take()?,
            pending: input.take()?,
            decisions: input.take()?,
            payoffs: if engine.game_info.payoff_range.is_some() { input.take()? } else { None },
            likely: None,
        };
        require(now.seat < engine.rules.seating().0, "no such seat").map_err(damaged)?;
        if input.format == 1 && now.pending.is_over() {
            now.pending.reason = certain_reason(&engine.rules, &now);
        }
        Ok(Self { engine, now, past: Past::Redacted(input.take::<Vec<_>>()?.into()) })
    }

    /// Checks that `world` is sound, and that this is a view of it.
    fn validate(&self, world: WorldOf<G>) -> Result<(), &'static str> {
        let (rules, now) = (&self.engine.rules, &self.now);
        rules.check(&world)?;
        let fits = rules.fits(&now.memory, now.seat, &world) && rules.fits(&now.common, ONLOOKER, &world);
        require(fits, "what it remembers is impossible")?;
        let mut paused = Position::new(rules, world.clone(), now.decisions);
        paused.pending.reason = now.pending.reason;
        require(
            paused.world == world && paused.pending.seen_by(now.seat) == now.pending,
            "its pending step is wrong",
        )
    }
}

/// Format 1 did not store why a game ended. That stays unknown if it hangs on cards that the seat never saw.
fn certain_reason<G: Game>(rules: &G, now: &Snapshot<G>) -> Option<u8> {
    let stream = &mut Stream::new(0);
    let mut reasons =
        (0..SAMPLES_TO_AGREE).map(|_| rules.ending_reason(&now.sample(rules, stream), now.pending.ending));
    reasons.next().filter(|&first| reasons.all(|reason| reason == first))
}
