//! A new game that begins at an edited position.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::state::{AnyState, Origin, State};
use super::view::{Past, View};
use crate::ensure;
use crate::game::{Fields, Game, Outcome, Refusal, WorldOf, singleton, unknown};
use crate::step::{Position, Snapshot};
use crate::util::error::Result;
use crate::util::rng::mix;

impl<G: Game> State<G> {
    /// The position with the table fields of a JSON object changed, and the same step due.
    pub(super) fn edited(&self, fields: &str) -> Outcome<Self> {
        ensure!(
            !self.pending().is_over(),
            "the game is over, so there is no position to edit; undo a move first"
        );
        let given: Map<_, _> =
            serde_json::from_str(fields).map_err(|error| Refusal::WrongType(error.to_string()))?;
        let before =
            given.keys().map(|name| Ok((name.clone(), self.shown(name)?))).collect::<Outcome<_>>()?;
        let (fields, mut world) = (Fields { given, before }, self.position.world.clone());
        self.engine.rules.edit(&mut world, &fields)?;
        self.engine.rules.check(&world)?;
        let edited = self.restarted_at(self.at_same_step(world)?).map_err(|error| error.to_string())?;
        // A whole table can be handed back, as long as the fields that cannot be set agree with the rest.
        for (name, value) in fields.given.iter().filter(|(name, _)| !G::SETTABLE.contains(&name.as_str())) {
            ensure!(
                edited.shown(name)? == *value,
                "{name} follows from the rest of the position and cannot be set (the choices: {})",
                G::SETTABLE.join(", ")
            );
        }
        Ok(edited)
    }

    /// A field of the table with every secret.
    fn shown(&self, name: &str) -> Outcome<Value> {
        let json = self.table().json(&[name.to_owned()]);
        let json = json.ok_or_else(|| unknown("the table has no field", name, G::SETTABLE))?;
        Ok(serde_json::from_str::<Value>(&json).expect("a table is JSON")[name].take())
    }

    fn at_same_step(&self, world: WorldOf<G>) -> Outcome<Position<G>> {
        let (position, due) = (Position::new(&self.engine.rules, world.clone(), 0), self.pending());
        let who = due.seat().map_or("chance".into(), |seat| format!("seat {seat}"));
        ensure!(
            position.world == world
                && position.pending.actor == due.actor
                && position.pending.legal.count() > 0,
            "{who} would have nothing to choose from at the '{}' step that is due",
            self.engine.game_info.step_kinds[usize::from(due.kind)]
        );
        Ok(position)
    }

    /// Begins as a sample does, from the view of a seat that has just sat down.
    fn restarted_at(&self, Position { world, pending, decisions, .. }: Position<G>) -> Result<Self> {
        let (rules, seat) = (&self.engine.rules, pending.seat().unwrap_or(0));
        let common = rules.common_memory(&world);
        let mut memory = common.clone();
        rules.uncover(&mut memory, singleton(seat), &world);
        let now = Snapshot {
            seat,
            public: world.public,
            memory,
            common,
            pending: pending.seen_by(seat),
            decisions,
            payoffs: None,
            likely: None,
        };
        let view = View { engine: self.engine.clone(), now, past: Past::Redacted(Arc::new([])) };
        // Chance is counted from 0 again, so the same seed would repeat the luck that dealt this game.
        let seed = mix(!self.seed);
        Self::starting_at(
            self.engine.clone(),
            Some(Arc::new(Origin { view, secret: world.secret })),
            seed,
            self.mode,
        )
    }
}
