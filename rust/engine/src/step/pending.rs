//! What a paused game waits for.

use crate::game::{CHANCE, Ending, GameInfo, Seat, TERMINAL};
use crate::util::bits::IdSet;
use crate::util::error::{Error, NotLegal, Result};
use crate::util::stored::{Reader, Stored, Writer};

/// The step that is to be taken next, or the end of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PendingStep {
    /// A seat, [`CHANCE`] or [`TERMINAL`].
    pub actor: i8,
    pub kind: u8,
    pub remaining: u16,
    pub rng_counter: u32,
    pub legal: IdSet,
    pub ending: Ending,
    /// Why the game ended, as an index of its `endings`.
    pub reason: Option<u8>,
}

impl PendingStep {
    #[inline(always)]
    pub fn seat(&self) -> Option<Seat> {
        self.actor.try_into().ok()
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.actor == TERMINAL
    }

    /// The step without the choices that `viewer` may not see.
    #[inline(always)]
    pub fn seen_by(self, viewer: Seat) -> Self {
        if self.seat() == Some(viewer) { self } else { Self { legal: IdSet::default(), ..self } }
    }

    /// Passes a legal id through. Otherwise the error says what was `tried`, by whom, and what is legal.
    #[inline]
    pub fn admit(
        &self,
        id: Option<u8>,
        game_info: &GameInfo,
        tried: impl FnOnce() -> String,
    ) -> Result<u8, Box<NotLegal>> {
        id.filter(|&id| self.legal.contains(id)).ok_or_else(|| self.refusal(id, game_info, tried()))
    }

    /// Refuses a move of a seat that is not to move. It names no choice, since that could show a hand.
    #[cold]
    pub fn out_of_turn(&self, seat: Seat) -> Error {
        let cause = match self.actor {
            TERMINAL => "the game is over".to_owned(),
            CHANCE => "chance comes first".to_owned(),
            mover => format!("seat {mover} is"),
        };
        Error::IllegalAction(format!("seat {seat} is not to move: {cause}"))
    }

    #[cold]
    pub fn refusal(&self, id: Option<u8>, game_info: &GameInfo, tried: String) -> Box<NotLegal> {
        let names = game_info.names(self.actor);
        let tried = match id.and_then(|id| names.get(usize::from(id))) {
            Some(name) => format!("'{name}'"),
            None => tried,
        };
        let cause = match self.actor {
            TERMINAL => format!("cannot play {tried}: the game is over"),
            CHANCE => format!("chance cannot give {tried} now"),
            seat => format!("seat {seat} cannot play {tried} now"),
        };
        let legal = self.legal.iter().map(|id| names[usize::from(id)].clone()).collect();
        Box::new(NotLegal { cause, legal, lists_legal: !game_info.has_secrets && !self.is_over() })
    }
}

impl Stored for PendingStep {
    fn store(&self, out: &mut Writer) {
        let Self { actor, kind, remaining, rng_counter, legal, ending, reason } = self;
        out.put(actor).put(kind).put(remaining).put(rng_counter).put(legal).put(ending).put(reason);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        Ok(Self {
            actor: input.take()?,
            kind: input.take()?,
            remaining: input.take()?,
            rng_counter: input.take()?,
            legal: input.take()?,
            ending: input.take()?,
            reason: if input.format >= 2 { input.take()? } else { None },
        })
    }
}
