//! A game paused at a question, and how it moves on to the next.

use super::PendingStep;
use crate::game::{
    Ask, CHANCE, Choices, Driver, Ending, MAX_SEATS, Payoffs, Playout, Rules, TERMINAL, Who, WorldOf,
};
use crate::util::cpu::{Cpu, Portable, level, with_cpu};
use crate::util::error::{Error, Result};
use crate::util::rng::ChanceRng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChanceMode {
    /// Chance is resolved from the seed.
    Auto,
    /// The game stops at every chance step.
    Manual,
}

crate::stored!(enum ChanceMode { 0 => Auto, 1 => Manual });

/// A step that was taken: who took it, and the id of the action or outcome.
#[derive(Clone, Copy, Debug)]
#[repr(align(2))]
pub struct Step {
    pub actor: i8,
    pub id: u8,
}

/// Follows the steps and events of a game.
pub trait Listener<Event> {
    #[inline(always)]
    fn step(&mut self, _step: Step, _ask: &Ask) {}

    #[inline(always)]
    fn event(&mut self, _event: &Event) {}

    /// As [`Driver::is_heard`].
    #[inline(always)]
    fn is_heard(&self) -> bool {
        true
    }
}

impl<Event> Listener<Event> for () {
    #[inline(always)]
    fn is_heard(&self) -> bool {
        false
    }
}

impl<Event, A: Listener<Event> + ?Sized, B: Listener<Event>> Listener<Event> for (&mut A, &mut B) {
    #[inline(always)]
    fn step(&mut self, step: Step, ask: &Ask) {
        self.0.step(step, ask);
        self.1.step(step, ask);
    }

    #[inline(always)]
    fn event(&mut self, event: &Event) {
        self.0.event(event);
        self.1.event(event);
    }

    #[inline(always)]
    fn is_heard(&self) -> bool {
        self.0.is_heard() || self.1.is_heard()
    }
}

/// A world with its pending question and its chance.
pub struct Position<G: Rules> {
    pub world: WorldOf<G>,
    pub pending: PendingStep,
    pub chance_rng: ChanceRng,
    pub decisions: u32,
}

impl<G: Rules> Clone for Position<G> {
    #[inline]
    fn clone(&self) -> Self {
        Self { world: self.world.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        (self.pending, self.chance_rng, self.decisions) =
            (source.pending, source.chance_rng, source.decisions);
    }
}

impl<G: Rules> Position<G> {
    /// Pauses `world` at its question, with `decisions` made so far.
    pub fn new(rules: &G, world: WorldOf<G>, decisions: u32) -> Self {
        let mut position =
            Self { world, pending: PendingStep::default(), chance_rng: ChanceRng::new(0), decisions };
        position.advance_seldom(rules, None, ChanceMode::Manual, &mut ());
        position
    }

    /// Takes a step that must be legal, if one is given, and plays on to the next question.
    #[inline(never)]
    pub fn advance(
        &mut self,
        rules: &G,
        answer: Option<u8>,
        mode: ChanceMode,
        listener: &mut impl Listener<G::Event>,
    ) {
        with_cpu!(level(), cpu => self.advance_on(cpu, rules, answer, mode, listener));
    }

    /// [`Position::advance`], where speed matters little. Every other call compiles the rules anew for its listener.
    #[inline(never)]
    pub fn advance_seldom(
        &mut self,
        rules: &G,
        answer: Option<u8>,
        mode: ChanceMode,
        listener: &mut dyn Listener<G::Event>,
    ) {
        self.advance_on(Portable, rules, answer, mode, listener);
    }

    /// [`Position::advance`], for a loop that has chosen the instruction set already.
    #[inline(always)]
    pub fn advance_on(
        &mut self,
        cpu: impl Cpu,
        rules: &G,
        answer: Option<u8>,
        mode: ChanceMode,
        listener: &mut (impl Listener<G::Event> + ?Sized),
    ) {
        debug_assert!(answer.is_none_or(|id| self.pending.legal.contains(id)));
        let Self { world, pending, chance_rng, decisions } = self;
        let answer = answer.unwrap_or(NO_ANSWER);
        let mut stepper = Stepper { answer, mode, pending, chance_rng, decisions, listener, cpu };
        if let Ok(ending) = rules.play(world, &mut stepper) {
            self.end(rules, ending);
        }
    }

    /// Notes that the rules have ended the game.
    #[inline(always)]
    pub fn end(&mut self, rules: &G, ending: Ending) {
        let reason = (!ending.is_broken()).then(|| rules.ending_reason(&self.world, ending));
        self.pending = PendingStep { actor: TERMINAL, ending, reason, ..PendingStep::default() };
    }

    /// Fails if the rules have. The error lacks its steps, which [`Error::after`] adds.
    #[inline(always)]
    pub fn require_sound(&self, rules: &G) -> Result<()> {
        if self.pending.ending.is_broken() { Err(fault(rules, &self.world)) } else { Ok(()) }
    }

    /// The payoffs, once the game has ended with any.
    #[inline(always)]
    pub fn payoffs(&self, rules: &G) -> Option<Payoffs> {
        if self.pending.is_over() { rules.payoffs(&self.world) } else { None }
    }

    /// Each seat's return, which is 0 before the end.
    #[inline]
    pub fn returns(&self, rules: &G) -> [f64; MAX_SEATS] {
        self.pending.ending.returns(rules.seating().0, self.payoffs(rules))
    }

    /// Takes steps from outside, chance included, and stops at the first that is not legal.
    pub fn replay(&mut self, rules: &G, ids: &[u8], listener: &mut dyn Listener<G::Event>) -> Result<()> {
        for (number, &id) in ids.iter().enumerate() {
            if !self.pending.legal.contains(id) {
                return Err(Error::Damaged(format!("step {number} is not legal")));
            }
            self.advance_seldom(rules, Some(id), ChanceMode::Manual, listener);
        }
        Ok(())
    }

    /// The result of a finished game, for a playout that began after `earlier` decisions.
    pub fn playout(&self, rules: &G, earlier: u32) -> Playout {
        let PendingStep { ending, reason, .. } = self.pending;
        let (decisions, turns) = (self.decisions - earlier, rules.turns(&self.world));
        Playout { ending, reason: reason.unwrap_or(0), decisions, turns }
    }

    /// The pending chance outcomes with their probabilities.
    pub fn odds(&self, rules: &G) -> Vec<(u8, f64)> {
        match self.pending.actor {
            CHANCE => rules.play(&mut self.world.clone(), &mut Odds).err().unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

/// The error for a world whose game ended with [`Ending::BROKEN`].
#[cold]
pub fn fault<G: Rules>(rules: &G, world: &WorldOf<G>) -> Error {
    Error::Rules { cause: rules.fault(world).unwrap_or_else(|| "the rules failed".into()), steps: Vec::new() }
}

/// No id is this high. With an `Option`, whose number stays when it is taken, the compiler would work out
/// what the answer means in every phase before it looked which phase it is.
const NO_ANSWER: u8 = u8::MAX;

/// Gives at most one answer from outside, and pauses at the next question that it cannot settle.
struct Stepper<'a, L: ?Sized, C> {
    answer: u8,
    mode: ChanceMode,
    pending: &'a mut PendingStep,
    chance_rng: &'a mut ChanceRng,
    decisions: &'a mut u32,
    listener: &'a mut L,
    cpu: C,
}

impl<Event, L: Listener<Event> + ?Sized, C: Cpu> Driver<Event> for Stepper<'_, L, C> {
    type Pause = ();

    #[inline(always)]
    fn ask(&mut self, ask: Ask, choices: impl Choices) -> Result<u8, ()> {
        let actor = match ask.who {
            Who::Seat(seat) => seat as i8,
            Who::Chance(_) => CHANCE,
        };
        let answer = std::mem::replace(&mut self.answer, NO_ANSWER);
        let choice = match (ask.who, (answer != NO_ANSWER).then_some(answer)) {
            (Who::Seat(_), Some(id)) => {
                *self.decisions += 1;
                id - ask.first
            }
            (Who::Chance(source), Some(id)) => {
                // A named outcome uses up its word, so a replayed game goes on as the original did.
                self.chance_rng.next_word(source);
                id - ask.first
            }
            (Who::Chance(source), None) if self.mode == ChanceMode::Auto => {
                choices.pick(self.chance_rng.next_word(source), self.cpu)
            }
            (_, None) => {
                *self.pending = PendingStep {
                    actor,
                    kind: ask.kind,
                    remaining: ask.remaining,
                    rng_counter: ask.rng_counter.unwrap_or(*self.decisions),
                    legal: choices.ids(ask.first),
                    ending: Ending::default(),
                    reason: None,
                };
                return Err(());
            }
        };
        self.listener.step(Step { actor, id: ask.first + choice }, &ask);
        Ok(choice)
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.listener.event(&event);
    }

    #[inline(always)]
    fn is_heard(&self) -> bool {
        self.listener.is_heard()
    }
}

/// Pauses at once, with the odds of what is on offer.
struct Odds;

impl<Event> Driver<Event> for Odds {
    type Pause = Vec<(u8, f64)>;

    fn ask(&mut self, ask: Ask, choices: impl Choices) -> Result<u8, Self::Pause> {
        let probability = |id| f64::from(choices.weight(id - ask.first)) / f64::from(choices.total());
        Err(choices.ids(ask.first).iter().map(|id| (id, probability(id))).collect())
    }

    #[inline(always)]
    fn is_heard(&self) -> bool {
        false
    }
}
