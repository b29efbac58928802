//! The steps of a game so far, and the diary that one seat keeps of them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::game::{Ask, Facts, Knowledge, Seat, Seats, just};
use crate::position::{Step, Watcher};

/// A list of steps that clones share, so that a view never copies it.
///
/// Each clone owns a prefix of one growing list, and copies it only when it strays from that list.
#[derive(Clone, Default)]
pub struct History {
    shared: Arc<Mutex<Vec<Step>>>,
    length: usize,
}

impl History {
    fn lock(&self) -> MutexGuard<'_, Vec<Step>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn steps(&self) -> Vec<Step> {
        self.lock()[..self.length].to_vec()
    }

    pub fn ids(&self) -> Vec<u8> {
        ids(&self.lock()[..self.length])
    }

    /// Lets `append` push steps.
    pub fn extend<T>(&mut self, append: impl FnOnce(&mut Vec<Step>) -> T) -> T {
        let mut steps = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if steps.len() == self.length {
            let result = append(&mut steps);
            self.length = steps.len();
            return result;
        }
        let mut own = steps[..self.length].to_vec();
        drop(steps);
        let result = append(&mut own);
        *self = own.into();
        result
    }
}

impl From<Vec<Step>> for History {
    fn from(steps: Vec<Step>) -> Self {
        Self { length: steps.len(), shared: Arc::new(Mutex::new(steps)) }
    }
}

pub fn ids(steps: &[Step]) -> Vec<u8> {
    steps.iter().map(|step| step.id).collect()
}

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
