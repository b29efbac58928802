//! A loaded game: its rules, and what is worked out from them once.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, Simd, dispatch};

use crate::game::{
    Game, GameInfo, InfoState, Layout, MAX_ENDINGS, MAX_PAYOFF, MAX_SEATS, MAX_STEP_KINDS, ObservationWriter,
    Row, SPILL, Seating, Solution, saturate,
};
use crate::step::{Memories, PendingStep, Position};
use crate::util::bits::IdSet;
use crate::util::cpu::level;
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
    pub blank_memories: Memories<G>,
    solution: OnceLock<Arc<dyn Solution<G>>>,
}

impl<G: Game> Engine<G> {
    pub fn new(rules: G) -> Result<Self> {
        within("seats", rules.seating().size(), 2, MAX_SEATS)?;
        let game_info = rules.game_info();
        within("kinds of step", game_info.step_kinds.len(), 1, MAX_STEP_KINDS)?;
        within("ways to end", game_info.endings.len(), 1, MAX_ENDINGS)?;
        within("actions", game_info.actions.len(), 1, IdSet::CAPACITY)?;
        within("outcomes", game_info.outcomes.len(), 0, IdSet::CAPACITY)?;
        within("seats with a team", game_info.teams.len(), rules.seating().size(), rules.seating().size())?;
        if let Some((lowest, highest)) = game_info.payoff_range
            && ![-MAX_PAYOFF, lowest, highest, MAX_PAYOFF].is_sorted()
        {
            return Err(Error::Option(format!(
                "the range of payoffs must rise, and lie within ±{MAX_PAYOFF}, not ({lowest}, {highest})"
            )));
        }
        let kinds = G::STEP_KIND_COUNT.unwrap_or(game_info.step_kinds.len());
        within("kinds of step", game_info.step_kinds.len(), kinds, kinds)?;
        let (start, blank_memories) = (Position::new(&rules, rules.start(), 0), Memories::new(&rules));
        start.require_sound(&rules)?;
        let mut engine = Self {
            rules,
            game_info,
            layout: Layout::default(),
            start,
            blank_memories,
            solution: OnceLock::new(),
        };
        let mut layout = Layout::default();

        engine.write_observation(
            engine.rules.seating(),
            engine.blank_memories.info_state(0, &engine.start.world.public),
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

    pub fn observation(&self, info_state: InfoState<G>, pending: &PendingStep) -> Vec<u8> {
        let mut bytes = vec![0; WINDOW.max(self.layout.size + SPILL)];
        self.write_decision(info_state, pending, &mut bytes, None);
        bytes.truncate(self.layout.size);
        bytes
    }

    /// As [`Engine::observe`], for rows of any length that hold the observation.
    #[inline(never)]
    fn observe_tightly(&self, info_state: InfoState<G>, pending: &PendingStep, rows: &mut [u8]) {
        dispatch!(Level::baseline(), simd => {
            self.write_observation(self.rules.seating(), info_state, pending, &mut Row::<_, true>::new(simd, rows))
        });
    }

    /// Writes an observation at the start of `observations`, and its mask at the start of any `masks`. It may
    /// clear a few entries after each.
    #[inline(never)]
    pub fn write_decision(
        &self,
        info_state: InfoState<G>,
        pending: &PendingStep,
        observations: &mut [u8],
        masks: Option<&mut [bool]>,
    ) {
        dispatch!(level(), simd => {
            with_players!(self.rules.seating(), PLAYERS => self.observe(simd, Seating(PLAYERS as u8), info_state, pending, observations));
            if let Some(masks) = masks {
                pending.legal.write_mask(simd, self.game_info.actions.len(), masks);
            }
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
                self.write_observation(seating, info_state, pending, &mut Row::<_, false>::new(simd, window))
            }
            _ => self.observe_tightly(info_state, pending, rows),
        }
    }

    /// How many kinds of step there are. A constant fixes where every later field of an observation lies.
    #[inline(always)]
    fn step_kinds(&self) -> usize {
        G::STEP_KIND_COUNT.unwrap_or(self.game_info.step_kinds.len())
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
        writer.one_of("decision", self.step_kinds(), (!pending.is_over()).then_some(pending.kind));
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
