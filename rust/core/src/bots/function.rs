//! Bots that are compiled functions from outside: an observation and a mask go in, and an id comes out.

use super::Turn;
use crate::engine::Engine;
use crate::game::{Game, SPILL};
use crate::util::bits::IdSet;
use crate::util::error::{Error, Fault, Result};

/// Room for the observation of every built-in game, so that a decision allocates nothing.
const ON_THE_STACK: usize = 384;

pub trait Function: Send + Sync {
    /// Gives the id of a move. The buffers are the function's own for the call, and the id is checked.
    fn call(&self, observation: &mut [u8], mask: &mut [bool], rng: u64) -> i32;
}

#[inline]
pub(super) fn choose<G: Game>(
    function: &dyn Function,
    engine: &Engine<G>,
    turn: Turn<G>,
    rng: u64,
) -> Result<u8> {
    let (size, actions) = (engine.layout.size, engine.game_info.actions.len());
    let (mut small, mut large, mut mask) = ([0; ON_THE_STACK], Vec::new(), [false; IdSet::CAPACITY]);
    let observation = if size + SPILL <= ON_THE_STACK {
        &mut small[..]
    } else {
        large.resize(size, 0);
        &mut large[..]
    };
    engine.write_decision(turn.info_state, turn.pending, observation, &mut mask);
    let answer = function.call(&mut observation[..size], &mut mask[..actions], rng);
    match u8::try_from(answer) {
        Ok(id) if turn.pending.legal.contains(id) => Ok(id),
        id => Err(Error::Fault(Box::new(Fault {
            answer,
            refusal: turn.pending.refusal(id.ok(), &engine.game_info, answer.to_string()).to_string(),
            observation: engine.observation(turn.info_state, turn.pending),
            legal: turn.pending.legal.iter().collect(),
            rng,
            ..Fault::default()
        }))),
    }
}
