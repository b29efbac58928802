//! The rules ask questions, and a driver answers them or pauses the game.

use super::{Choices, EVERYONE, Seat, Seats};

#[derive(Clone, Copy, Debug)]
pub enum Who {
    Seat(Seat),
    /// One of the game's sources of chance, from 0 to 3.
    Chance(u8),
}

/// One step of a game, about to be taken.
#[derive(Clone, Copy, Debug)]
pub struct Ask {
    pub who: Who,
    pub kind: u8,
    /// The id of the action or outcome that choice 0 stands for.
    pub first: u8,
    /// The id whose first word names the step for those who do not see it; by default, `first`.
    pub namesake: u8,
    /// How many steps of this kind are due in a row, this one included.
    pub remaining: u16,
    /// Who sees the answer.
    pub witnesses: Seats,
    /// Where bots read their random word; by default, at the number of decisions so far.
    pub rng_counter: Option<u32>,
}

impl Ask {
    #[inline(always)]
    pub const fn seat(seat: Seat, kind: u8, first: u8) -> Self {
        Self {
            who: Who::Seat(seat),
            kind,
            first,
            namesake: first,
            remaining: 1,
            witnesses: EVERYONE,
            rng_counter: None,
        }
    }

    #[inline(always)]
    pub const fn chance(source: u8, kind: u8, first: u8) -> Self {
        Self { who: Who::Chance(source), ..Self::seat(0, kind, first) }
    }

    #[inline(always)]
    pub fn remaining(self, remaining: impl Into<u16>) -> Self {
        Self { remaining: remaining.into(), ..self }
    }

    #[inline(always)]
    pub const fn seen_by(self, witnesses: Seats) -> Self {
        Self { witnesses, ..self }
    }

    #[inline(always)]
    pub const fn named_by(self, id: u8) -> Self {
        Self { namesake: id, ..self }
    }

    /// Sets the rng counter, which must differ for every decision of a game.
    #[inline(always)]
    pub const fn at(self, rng_counter: u32) -> Self {
        Self { rng_counter: Some(rng_counter), ..self }
    }
}

/// Supplies the moves and the chance of a game.
///
/// A random playout never pauses and ignores events, so the rules compile down to one tight loop.
pub trait Driver<Event> {
    type Pause;

    /// Gives one of `choices`, counted from `ask.first`.
    fn ask(&mut self, ask: Ask, choices: impl Choices) -> Result<u8, Self::Pause>;

    /// Reports what some seats learn from the step just taken.
    #[inline(always)]
    fn emit(&mut self, _event: Event) {}

    /// Whether events reach anybody. If not, the rules need not make them.
    #[inline(always)]
    fn is_heard(&self) -> bool {
        true
    }
}
