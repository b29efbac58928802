//! How often each move is offered and chosen, over finished games.

use super::{AnyState, Opening};
use crate::game::{MAX_SEATS, Seats, singleton};
use crate::run::{Moments, add_to_moments, in_parts};
use crate::util::bits::{IdSet, members, size};
use crate::util::error::Result;

/// Whole-number sums over games, for one action. Returns are in sixtieths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveTally {
    /// Of how often it was legal in a game.
    pub offered: Moments,
    /// Of how often it was made in a game.
    pub chosen: Moments,
    /// With `n` seats that made it in a game, and `r` their returns together: the games with any, and the
    /// sums of `n`, `r`, `n²`, `nr` and `r²`. Seats of one game are not independent, so intervals need these.
    pub choosers: [i128; 6],
}

/// Plays the game that has `seed` again from its `moves`, adds it to a tally for each action, and gives its end.
pub fn count_moves(
    opening: &Opening,
    seed: u64,
    moves: &[u8],
    tallies: &mut [MoveTally],
) -> Result<Box<dyn AnyState>> {
    let mut counts = [(0_u32, 0_u32, 0 as Seats); IdSet::CAPACITY];
    let mut state = opening.begin(seed, None)?;
    for &id in moves {
        let pending = state.pending();
        pending.legal.iter().for_each(|legal| counts[usize::from(legal)].0 += 1);
        let (_, chosen, choosers) = &mut counts[usize::from(id)];
        (*chosen, *choosers) = (*chosen + 1, *choosers | pending.seat().map_or(0, singleton));
        state.apply(id)?;
    }
    let returns: [i128; MAX_SEATS] = state.returns().map(in_parts);
    for (tally, (offered, chosen, choosers)) in tallies.iter_mut().zip(counts) {
        add_to_moments(&mut tally.offered, offered.into(), 1);
        if chosen > 0 {
            add_to_moments(&mut tally.chosen, chosen.into(), 1);
            let n = i128::from(size(choosers.into()));
            let r: i128 = members(choosers.into()).map(|seat| returns[usize::from(seat)]).sum();
            tally
                .choosers
                .iter_mut()
                .zip([1, n, r, n * n, n * r, r * r])
                .for_each(|(sum, more)| *sum += more);
        }
    }
    Ok(state)
}
