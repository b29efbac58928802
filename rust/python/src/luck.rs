//! The luck of the seat whose Python bot is being asked, for the built-in bots and the samples that it uses.

use std::cell::Cell;

use pyo3::prelude::*;
use witchcore::util::rng::decision_rng;

use crate::arguments::{self, Argument};
use crate::view::View;

#[derive(Clone, Copy)]
struct Asked {
    seed: u64,
    /// The address of the view that the bot was handed.
    view: usize,
    /// That view's position among the game's decisions, and how many seeds the bot has drawn there.
    position: u32,
    drawn: u32,
}

thread_local! {
    static ASKED: Cell<Option<Asked>> = const { Cell::new(None) };
}

/// Calls `player` with `view`. Until it answers, `seed` is the luck of this thread.
pub fn ask<'py>(
    player: &Bound<'py, PyAny>,
    view: &Bound<'py, View>,
    seed: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let position = view.get().view.pending().rng_counter;
    let outer = ASKED.replace(Some(Asked { seed, view: view.as_ptr().addr(), position, drawn: 0 }));
    let answer = player.call1((view,));
    ASKED.set(outer);
    answer
}

/// The seed of the seat that is being asked, and whether `view` is the one that it was handed.
pub fn of(view: &Bound<'_, View>) -> Option<(u64, bool)> {
    ASKED.get().map(|asked| (asked.seed, asked.view == view.as_ptr().addr()))
}

/// The seed that was given, else the next one of the seat that is being asked, else one from the system.
pub fn seed(given: Argument) -> PyResult<u64> {
    match (given, ASKED.get()) {
        (None, Some(asked)) => {
            ASKED.set(Some(Asked { drawn: asked.drawn.wrapping_add(1), ..asked }));
            let word = decision_rng(decision_rng(asked.seed, asked.position), asked.drawn);
            Ok(word >> (u64::BITS - f64::MANTISSA_DIGITS))
        }
        _ => arguments::seed(given),
    }
}
