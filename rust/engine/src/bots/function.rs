//! Bots that are compiled functions from outside: an observation and a mask go in, and an id comes out.

use std::cell::Cell;

use super::{Notes, Turn};
use crate::engine::{Engine, WINDOW};
use crate::game::{Game, Seat};
use crate::util::bits::IdSet;
use crate::util::error::{Error, Fault, Result};

pub trait Function: Send + Sync {
    /// How many numbers it keeps from one move to the next.
    fn notes(&self) -> usize;

    /// Gives the id of a move. The buffers are the function's own for the call, and the id is checked.
    fn call(&self, observation: &mut [u8], mask: &mut [bool], rng: u64, notes: (&mut Notes, Seat)) -> i32;
}

/// What a function is shown. Runs and threads keep one, so that a decision allocates and clears nothing.
pub struct Buffers {
    observation: Vec<u8>,
    mask: [bool; IdSet::CAPACITY],
}

impl Default for Buffers {
    fn default() -> Self {
        Self { observation: Vec::new(), mask: [false; _] }
    }
}

impl Buffers {
    /// Lends the thread's buffers. They are taken out meanwhile, since a user's function may call the engine.
    pub(super) fn lend<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Buffers>>> = const { Cell::new(None) });
        let mut buffers = KEPT.take().unwrap_or_default();
        let result = work(&mut buffers);
        KEPT.set(Some(buffers));
        result
    }
}

#[inline(always)]
pub(super) fn choose<G: Game>(
    function: &dyn Function,
    engine: &Engine<G>,
    turn: Turn<G>,
    rng: u64,
    Buffers { observation, mask }: &mut Buffers,
    notes: &mut Notes,
) -> Result<u8> {
    let (size, actions, seat) = (engine.layout.size, engine.game_info.actions.len(), turn.info_state.seat);
    observation.resize(size.max(WINDOW), 0);
    engine.write_decision(turn.info_state, turn.pending, observation, Some(mask));
    let answer = function.call(&mut observation[..size], &mut mask[..actions], rng, (notes, seat));
    match u8::try_from(answer) {
        Ok(id) if turn.pending.legal.contains(id) => Ok(id),
        _ => Err(fault(engine, turn, answer, rng, notes.of(seat, function.notes()))),
    }
}

#[cold]
fn fault<G: Game>(engine: &Engine<G>, turn: Turn<G>, answer: i32, rng: u64, notes: &[f64]) -> Error {
    Error::Fault(Box::new(Fault {
        answer,
        refusal: turn.pending.refusal(answer.try_into().ok(), &engine.game_info, answer.to_string()),
        observation: engine.observation(turn.info_state, turn.pending),
        legal: turn.pending.legal.iter().collect(),
        rng,
        notes: notes.to_vec(),
        ..Fault::default()
    }))
}
