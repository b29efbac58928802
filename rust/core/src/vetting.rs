//! Checks of a view that comes from a pickle. Unlike a match, it has no history to replay.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::Result;
use crate::codec::damaged;
use crate::engine::Engine;
use crate::game::{Game, ONLOOKER, State, StateOf, just, require};
use crate::memories::Memories;
use crate::position::Position;
use crate::util::rng::Stream;
use crate::view::{Past, Stored, View};

impl<G: Game> View<G> {
    pub fn restore(engine: Arc<Engine<G>>, (now, entries): Stored<G>) -> Result<Self> {
        let view = Self { engine, now, past: Past::Redacted(entries.into()) };
        view.vet(None).map(|()| view)
    }

    /// Tries the view out in a state with the given secrets, or else with sampled ones.
    ///
    /// Damage fails the checksum before this. Forged contents get here, and the rules index by what
    /// they are given, so a panic counts as one more way to fail the trial.
    pub fn vet(&self, secret: Option<G::Secret>) -> Result<()> {
        let verdict = catch_unwind(AssertUnwindSafe(|| self.try_out(secret)));
        verdict.unwrap_or(Err("it is not a position of this game")).map_err(damaged)
    }

    fn try_out(&self, secret: Option<G::Secret>) -> Result<(), &'static str> {
        let (Engine { rules, facts, .. }, now) = (&*self.engine, &self.now);
        require(now.seat < rules.ring().0, "no such seat")?;
        require(now.decisions <= facts.max_decisions, "too many decisions")?;
        let entries = self.diary();
        require(entries.iter().all(|entry| entry.is_valid::<G>(now.seat, facts)), "an event is impossible")?;

        let state = match secret {
            Some(secret) => State { public: now.public, secret },
            None => self.sample_with_care()?,
        };
        rules.check(&state)?;
        let fits = rules.fits(&now.memory, now.seat, &state) && rules.fits(&now.common, ONLOOKER, &state);
        require(fits, "what it remembers is impossible")?;
        let Position { state: paused, prompt, .. } = Position::new(rules, state, now.decisions);
        let can_go_on = prompt.is_over() || prompt.legal.count() > 0;
        require(
            paused == state && prompt.seen_by(now.seat) == now.prompt && can_go_on,
            "its pending step is wrong",
        )?;

        // Whatever would fail when a user reads it must fail now instead.
        entries.iter().for_each(|entry| drop(entry.narrate(rules, facts)));
        let memories = Memories::in_sample(rules, now.sight(), &now.common, &state);
        for sight in rules.ring().clockwise(0).map(|seat| memories.sight(seat, &now.public)) {
            rules.show(sight.public, sight.memory, just(sight.seat));
            rules.canonical(sight);
            self.engine.observation(sight, &now.prompt);
        }
        Ok(())
    }

    /// A sample tests its draws against a memory, which takes a sound table for granted.
    fn sample_with_care(&self) -> Result<StateOf<G>, &'static str> {
        let (rules, now, stream) = (&self.engine.rules, &self.now, &mut Stream::new(0));
        rules.check(&State { public: now.public, secret: rules.sampler(now.sight())(stream) })?;
        Ok(now.sample(rules, stream))
    }
}
