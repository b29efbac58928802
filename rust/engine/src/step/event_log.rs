//! The steps of a game as one seat saw them.

use super::{Listener, Step};
use crate::game::{Ask, GameInfo, Knowledge, Seat, Seats, singleton};
use crate::util::error::Result;
use crate::util::stored::{Reader, Stored, Writer};

/// One step and the events that followed it.
#[derive(Clone)]
pub struct Entry<Event> {
    pub actor: i8,
    witnesses: Seats,
    /// The id whose first word names the step if it is hidden.
    namesake: u8,
    pub id: Option<u8>,
    pub events: Vec<Event>,
}

impl<Event: Clone> Entry<Event> {
    /// Forgets what `viewer` did not see.
    pub fn redact<G: Knowledge<Event = Event>>(&mut self, viewer: Seat) {
        let saw = |witnesses: Seats| witnesses & singleton(viewer) != 0;
        self.id = self.id.filter(|_| saw(self.witnesses));
        self.events.retain_mut(|event| {
            saw(G::witnesses(event)) || G::glimpse(event).map(|glimpse| *event = glimpse).is_some()
        });
    }

    /// The step's name, or `verb ?` if it is hidden.
    pub fn name(&self, game_info: &GameInfo) -> String {
        let name = &game_info.names(self.actor)[usize::from(self.id.unwrap_or(self.namesake))];
        match self.id {
            Some(_) => name.clone(),
            None => format!("{} ?", name.split(' ').next().unwrap_or(name)),
        }
    }

    /// Who acted, and the step in words: its name, then what it showed.
    pub fn narrate<G: Knowledge<Event = Event>>(&self, rules: &G, game_info: &GameInfo) -> (i8, String) {
        let notes = self.events.iter().filter_map(|event| rules.narrate(event));
        (self.actor, notes.fold(self.name(game_info), |text, note| format!("{text}; {note}")))
    }
}

impl<Event: Stored> Stored for Entry<Event> {
    fn store(&self, out: &mut Writer) {
        out.put(&self.actor).put(&self.witnesses).put(&self.namesake).put(&self.id).put(&self.events);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        let (actor, witnesses, namesake) = (input.take()?, input.take()?, input.take()?);
        Ok(Self { actor, witnesses, namesake, id: input.take()?, events: input.take()? })
    }
}

impl<Event: Clone> Listener<Event> for Vec<Entry<Event>> {
    fn step(&mut self, step: Step, ask: &Ask) {
        let (witnesses, namesake) = (ask.witnesses, ask.namesake);
        self.push(Entry { actor: step.actor, witnesses, namesake, id: Some(step.id), events: Vec::new() });
    }

    fn event(&mut self, event: &Event) {
        if let Some(entry) = self.last_mut() {
            entry.events.push(event.clone());
        }
    }
}

/// A bookmark in one seat's events of one game, so that following a game costs only its new steps.
#[derive(Default)]
pub struct EventReader {
    /// How many events have been read.
    pub(crate) read: usize,
    /// The position after them, and how many steps of the history led to it.
    pub(crate) position: Option<(Box<dyn std::any::Any + Send + Sync>, usize)>,
}
