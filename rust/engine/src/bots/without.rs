//! A bot that is barred from some moves.

use super::{Bot, Notes, Policy, Turn};
use crate::engine::Engine;
use crate::game::{Choices, Game};
use crate::step::PendingStep;
use crate::util::bits::IdSet;
use crate::util::cpu::Portable;
use crate::util::error::Result;
use crate::util::rng::{Key, mix};
use crate::util::threads::Stop;

/// The move of `bot`, unless that is barred and there is another. So a game with a ban parts from the same
/// game without it only where the ban bites, and their difference has little noise.
#[inline(never)]
pub fn choose<G: Game>(
    (bot, barred): (&Bot, &IdSet),
    engine: &Engine<G>,
    turn: Turn<G>,
    seed: u64,
    notes: &mut Notes,
    stop: Stop,
) -> Result<u8> {
    let wanted = bot.choose(engine, Turn { ..turn }, seed, notes, stop)?;
    let allowed = turn.pending.legal.without(barred);
    if !barred.contains(wanted) || allowed.count() == 0 {
        return Ok(wanted);
    }
    // The first draw fell on a barred move, so using its luck again would favor that move's neighbors.
    let seed = mix(!seed);
    let at_random =
        allowed.pick(Key::for_bot(seed, turn.info_state.seat).word(turn.pending.rng_counter), Portable);
    if allowed.count() == 1 || matches!(bot.policy, Policy::Function(_)) {
        return Ok(at_random);
    }
    let pending = &PendingStep { legal: allowed, ..*turn.pending };
    let second = bot.choose(engine, Turn { pending, ..turn }, seed, notes, stop)?;
    // A heuristic may have no second choice.
    Ok(if allowed.contains(second) { second } else { at_random })
}
