//! A loaded game. Callers reach it through one dynamic call, and everything below is monomorphic.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, Simd, dispatch};

use crate::batch::{AnyBatch, Batch, BatchSetup};
use crate::game::{Canvas, Facts, Game, Layout, Ring, Row, SPILL, Sight, Solution, saturate};
use crate::matches::{AnyMatch, ChanceMode, Match};
use crate::memories::Memories;
use crate::position::{Position, Prompt};
use crate::view::{AnyView, View};
use crate::{Error, Result, audit};

/// Writing within a window of fixed size lets the compiler drop every bounds check.
const WINDOW: usize = 384;

/// Hears the share of a long job that is done, and may stop it with an error.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

/// A game with its options and cards.
pub trait AnyEngine: Send + Sync {
    fn facts(&self) -> &Facts;

    /// The names of the kinds of step, which a [`Prompt`]'s `kind` indexes.
    fn step_kinds(&self) -> &'static [&'static str];

    fn layout(&self) -> &Layout;

    fn new_match(self: Arc<Self>, seed: u64, mode: ChanceMode) -> Box<dyn AnyMatch>;

    fn new_batch(self: Arc<Self>, setup: BatchSetup) -> Result<Box<dyn AnyBatch>>;

    fn decode_match(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyMatch>>;

    fn decode_view(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyView>>;

    /// Solves the game, unless that is done already, and gives seat 0's expected return.
    fn solve(&self, progress: Progress) -> Result<f64>;

    /// Plays one game with every invariant checked at every step, and gives the number of steps.
    fn audit(&self, seed: u64) -> Result<u32, String>;
}

pub struct Engine<G: Game> {
    pub rules: G,
    pub facts: Facts,
    pub layout: Layout,
    /// Before any chance.
    pub start: Position<G>,
    solution: OnceLock<Arc<dyn Solution<G>>>,
}

impl<G: Game> Engine<G> {
    pub fn new(rules: G) -> Self {
        let (facts, start) = (rules.facts(), Position::new(&rules, rules.start(), 0));
        let mut engine = Self { rules, facts, layout: Layout::default(), start, solution: OnceLock::new() };
        let mut layout = Layout::default();
        let memories = Memories::new(&engine.rules);
        engine.paint(
            engine.rules.ring(),
            memories.sight(0, &engine.start.state.public),
            &engine.start.prompt,
            &mut layout,
        );
        engine.layout = layout;
        engine
    }

    pub fn solution(&self) -> Result<&dyn Solution<G>> {
        self.solution.get().map(Arc::as_ref).ok_or_else(|| Error::Option("solve the game first".into()))
    }

    #[inline(never)]
    pub fn observation(&self, sight: Sight<G>, prompt: &Prompt) -> Vec<u8> {
        let mut bytes = vec![0; self.layout.size + SPILL];
        dispatch!(Level::baseline(), simd => self.paint(self.rules.ring(), sight, prompt, &mut Row::new(simd, &mut bytes)));
        bytes.truncate(self.layout.size);
        bytes
    }

    /// Writes an observation at the start of `rows`, and may set a few bytes after it to 0.
    #[inline(always)]
    pub fn observe(&self, simd: impl Simd, ring: Ring, sight: Sight<G>, prompt: &Prompt, rows: &mut [u8]) {
        match rows.first_chunk_mut::<WINDOW>() {
            Some(window) if self.layout.size + SPILL <= WINDOW => {
                self.paint(ring, sight, prompt, &mut Row::new(simd, window))
            }
            _ => rows[..self.layout.size].copy_from_slice(&self.observation(sight, prompt)),
        }
    }

    #[inline(always)]
    fn paint(&self, ring: Ring, sight: Sight<G>, prompt: &Prompt, canvas: &mut impl Canvas) {
        canvas.seat("to_move", ring, sight.seat, prompt.seat());
        canvas.one_of("decision", G::STEP_KINDS.len(), (!prompt.is_over()).then_some(prompt.kind));
        canvas.numbers("remaining", [saturate(prompt.remaining)]);
        self.rules.observe(ring, sight, canvas);
    }
}

impl<G: Game> AnyEngine for Engine<G> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn step_kinds(&self) -> &'static [&'static str] {
        G::STEP_KINDS
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn new_match(self: Arc<Self>, seed: u64, mode: ChanceMode) -> Box<dyn AnyMatch> {
        Box::new(Match::new(self, None, seed, mode))
    }

    fn new_batch(self: Arc<Self>, setup: BatchSetup) -> Result<Box<dyn AnyBatch>> {
        Ok(Box::new(Batch::new(self, setup)?))
    }

    fn decode_match(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyMatch>> {
        Ok(Box::new(Match::decode(self, bytes)?))
    }

    fn decode_view(self: Arc<Self>, bytes: &[u8]) -> Result<Box<dyn AnyView>> {
        Ok(Box::new(View::restore(self, crate::codec::open(bytes)?)?))
    }

    fn solve(&self, progress: Progress) -> Result<f64> {
        if self.solution.get().is_none() {
            // Not `get_or_init`: solving can be interrupted, and must hold no lock across a fork.
            let _ = self.solution.set(self.rules.solve(progress)?);
        }
        Ok(self.solution()?.value())
    }

    fn audit(&self, seed: u64) -> Result<u32, String> {
        audit::audit(self, seed)
    }
}
