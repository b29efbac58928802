//! The steps of a game as one seat saw them.

use serde::{Deserialize, Serialize};

use crate::game::{Ask, Facts, Knowledge, Seat, Seats, just};
use crate::position::{Step, Watcher};

/// One step and the events that followed it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry<Event> {
    actor: i8,
    witnesses: Seats,
    /// The first id of the step's group, which names a hidden step.
    first: u8,
    id: Option<u8>,
    events: Vec<Event>,
}

impl<Event: Copy + PartialEq> Entry<Event> {
    /// Whether this names a step of the game, and holds no more than `viewer` saw.
    pub fn is_valid<G: Knowledge<Event = Event>>(&self, viewer: Seat, facts: &Facts) -> bool {
        let mut redacted = self.clone();
        redacted.redact::<G>(viewer);
        redacted == *self && usize::from(self.first.max(self.id.unwrap_or(0))) < facts.names(self.actor).len()
    }

    /// Forgets what `viewer` did not see.
    pub fn redact<G: Knowledge<Event = Event>>(&mut self, viewer: Seat) {
        let saw = |witnesses: Seats| witnesses & just(viewer) != 0;
        self.id = self.id.filter(|_| saw(self.witnesses));
        let seen = |event: &Event| if saw(G::witnesses(event)) { Some(*event) } else { G::glimpse(event) };
        self.events = self.events.iter().filter_map(seen).collect();
    }

    /// Who acted, and the step in words: its name, or `verb ?` if hidden, then what it showed.
    pub fn narrate<G: Knowledge<Event = Event>>(&self, rules: &G, facts: &Facts) -> (i8, String) {
        let name = &facts.names(self.actor)[usize::from(self.id.unwrap_or(self.first))];
        let step = match self.id {
            Some(_) => name.clone(),
            None => format!("{} ?", name.split(' ').next().unwrap_or(name)),
        };
        let notes = self.events.iter().filter_map(|event| rules.narrate(event));
        (self.actor, notes.fold(step, |text, note| format!("{text}; {note}")))
    }
}

impl<Event: Copy> Watcher<Event> for Vec<Entry<Event>> {
    fn step(&mut self, step: Step, ask: &Ask) {
        let (witnesses, first) = (ask.witnesses, ask.first);
        self.push(Entry { actor: step.actor, witnesses, first, id: Some(step.id), events: Vec::new() });
    }

    fn event(&mut self, event: &Event) {
        if let Some(entry) = self.last_mut() {
            entry.events.push(*event);
        }
    }
}
