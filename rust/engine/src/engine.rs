//! A loaded game: its rules, and what is worked out from them once.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, Simd, dispatch};

use crate::game::{
    Game, GameInfo, InfoState, Layout, MAX_ENDINGS, MAX_SEATS, ObservationWriter, Row, SPILL, Seating,
    Solution, saturate,
};
use crate::step::{Memories, PendingStep, Position};
use crate::util::bits::IdSet;
use crate::util::error::{Error, Result};
use crate::util::threads::Progress;
use crate::with_players;

/// Writing within a window of fixed size lets the compiler drop every bounds check.
pub(crate) const WINDOW: usize = 384;

pub struct Engine<G: Game> {
    pub rules: G,
    pub game_info: GameInfo,
    pub layout: Layout,
    /// Before any chance.
    pub start: Position<G>,
    solution: OnceLock<Arc<dyn Solution<G>>>,
}

impl<G: Game> Engine<G> {
    pub fn new(rules: G) -> Result<Self> {
        within("seats", rules.seating().size(), 2, MAX_SEATS)?;
        within("ways to end", G::ENDINGS.len(), 1, MAX_ENDINGS)?;
        let game_info = rules.game_info();
        within("actions", game_info.actions.len(), 1, IdSet::CAPACITY)?;
        within("outcomes", game_info.outcomes.len(), 0, IdSet::CAPACITY)?;
        within("seats with a team", game_info.teams.len(), rules.seating().size(), rules.seating().size())?;
        let start = Position::new(&rules, rules.start(), 0);
        let mut engine =
            Self { rules, game_info, layout: Layout::default(), start, solution: OnceLock::new() };
        let mut layout = Layout::default();
        let memories = Memories::new(&engine.rules);
        engine.write_observation(
            engine.rules.seating(),
            memories.info_state(0, &engine.start.world.public),
            &engine.start.pending,
            &mut layout,
        );
        engine.layout = layout;
        Ok(engine)
    }

    /// Solves the game, unless that is done already.
    pub fn solve(&self, progress: Progress) -> Result<&dyn Solution<G>> {
        if self.solution.get().is_none() {
            // Not `get_or_init`: solving can be interrupted, and must hold no lock across a fork.
            let _ = self.solution.set(self.rules.solve(progress)?);
        }
        self.solution()
    }

    pub fn solution(&self) -> Result<&dyn Solution<G>> {
        self.solution.get().map(Arc::as_ref).ok_or_else(|| Error::Option("solve the game first".into()))
    }

    #[inline(never)]
    pub fn observation(&self, info_state: InfoState<G>, pending: &PendingStep) -> Vec<u8> {
        let mut bytes = vec![0; self.layout.size + SPILL];
        dispatch!(Level::baseline(), simd => self.write_observation(self.rules.seating(), info_state, pending, &mut Row::new(simd, &mut bytes)));
        bytes.truncate(self.layout.size);
        bytes
    }

    /// Writes an observation and its mask at the start of `observations` and `masks`, and may clear a few
    /// entries after each.
    #[inline(never)]
    pub fn write_decision(
        &self,
        info_state: InfoState<G>,
        pending: &PendingStep,
        observations: &mut [u8],
        masks: &mut [bool],
    ) {
        dispatch!(Level::new(), simd => {
            with_players!(self.rules.seating(), PLAYERS => self.observe(simd, Seating(PLAYERS as u8), info_state, pending, observations));
            pending.legal.write_mask(simd, self.game_info.actions.len(), masks);
        });
    }

    /// Writes an observation at the start of `rows`, and may set a few bytes after it to 0.
    #[inline(always)]
    pub fn observe(
        &self,
        simd: impl Simd,
        seating: Seating,
        info_state: InfoState<G>,
        pending: &PendingStep,
        rows: &mut [u8],
    ) {
        match rows.first_chunk_mut::<WINDOW>() {
            Some(window) if self.layout.size + SPILL <= WINDOW => {
                self.write_observation(seating, info_state, pending, &mut Row::new(simd, window))
            }
            _ => rows[..self.layout.size].copy_from_slice(&self.observation(info_state, pending)),
        }
    }

    #[inline(always)]
    fn write_observation(
        &self,
        seating: Seating,
        info_state: InfoState<G>,
        pending: &PendingStep,
        writer: &mut impl ObservationWriter,
    ) {
        writer.seat("to_move", seating, info_state.seat, pending.seat());
        writer.one_of("decision", G::STEP_KINDS.len(), (!pending.is_over()).then_some(pending.kind));
        writer.numbers("remaining", [saturate(pending.remaining)]);
        self.rules.observe(seating, info_state, writer);
    }
}

fn within(what: &str, count: usize, fewest: usize, most: usize) -> Result<()> {
    match (fewest..=most).contains(&count) {
        true => Ok(()),
        false => Err(Error::Option(format!("a game must have {fewest} to {most} {what}, not {count}"))),
    }
}
