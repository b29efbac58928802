//! The luck of the seat whose Python bot is being asked, for the built-in bots that it calls.

use std::cell::Cell;

use pyo3::prelude::*;

use crate::view::View;

thread_local! {
    /// The seat's seed, and the address of the view that its bot was handed.
    static ASKED: Cell<Option<(u64, usize)>> = const { Cell::new(None) };
}

/// Calls `player` with `view`. Until it answers, `seed` is the luck of this thread.
pub fn ask<'py>(
    player: &Bound<'py, PyAny>,
    view: &Bound<'py, View>,
    seed: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let outer = ASKED.replace(Some((seed, view.as_ptr().addr())));
    let answer = player.call1((view,));
    ASKED.set(outer);
    answer
}

/// The seed of the seat that is being asked, and whether `view` is the one that it was handed.
pub fn of(view: &Bound<'_, View>) -> Option<(u64, bool)> {
    ASKED.get().map(|(seed, asked)| (seed, asked == view.as_ptr().addr()))
}
