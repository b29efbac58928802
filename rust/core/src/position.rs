//! A game paused at a question, and how it moves on to the next.

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use crate::game::{Ask, Choices, Driver, Ending, Facts, Rules, Seat, StateOf, Who};
use crate::util::bits::IdSet;
use crate::util::cpu::{Cpu, with_cpu};
use crate::util::rng::Dice;
use crate::{ChanceMode, Error, Result};

pub const CHANCE: i8 = -1;
pub const TERMINAL: i8 = -4;

/// A step that was taken: who took it, and the id of the action or outcome.
#[derive(Clone, Copy, Debug)]
#[repr(align(2))]
pub struct Step {
    pub actor: i8,
    pub id: u8,
}

/// What a paused game waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    /// A seat, [`CHANCE`] or [`TERMINAL`].
    pub actor: i8,
    pub kind: u8,
    pub remaining: u16,
    pub clock: u32,
    pub legal: IdSet,
    pub ending: Ending,
}

impl Prompt {
    #[inline(always)]
    pub fn seat(&self) -> Option<Seat> {
        self.actor.try_into().ok()
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.actor == TERMINAL
    }

    /// The prompt without the choices that `viewer` may not see.
    #[inline(always)]
    pub fn seen_by(self, viewer: Seat) -> Self {
        if self.seat() == Some(viewer) { self } else { Self { legal: IdSet::default(), ..self } }
    }

    /// Passes a legal id through. Otherwise the error says what was `tried`, by whom, and what is legal.
    #[inline]
    pub fn admit(&self, id: Option<u8>, facts: &Facts, tried: impl FnOnce() -> String) -> Result<u8> {
        id.filter(|&id| self.legal.contains(id)).ok_or_else(|| self.refusal(id, facts, tried()))
    }

    #[cold]
    pub fn refusal(&self, id: Option<u8>, facts: &Facts, tried: String) -> Error {
        let names = facts.names(self.actor);
        let tried = match id.and_then(|id| names.get(usize::from(id))) {
            Some(name) => format!("'{name}'"),
            None => tried,
        };
        let legal: Vec<_> = self.legal.iter().map(|id| names[usize::from(id)].as_str()).collect();
        Error::IllegalAction(match self.actor {
            TERMINAL => format!("cannot play {tried}: the game is over"),
            CHANCE => format!("chance cannot give {tried} now; legal: {}", legal.join(", ")),
            seat => format!("seat {seat} cannot play {tried} now; legal: {}", legal.join(", ")),
        })
    }
}

/// Follows the steps and events of a game.
pub trait Watcher<Event> {
    #[inline(always)]
    fn step(&mut self, _step: Step, _ask: &Ask) {}

    #[inline(always)]
    fn event(&mut self, _event: &Event) {}
}

impl<Event> Watcher<Event> for () {}

impl<Event> Watcher<Event> for Vec<Step> {
    #[inline(always)]
    fn step(&mut self, step: Step, _ask: &Ask) {
        self.push(step);
    }
}

impl<Event, A: Watcher<Event>, B: Watcher<Event>> Watcher<Event> for (&mut A, &mut B) {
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
}

/// A state with its pending question and its chance.
#[derive(Clone)]
pub struct Position<G: Rules> {
    pub state: StateOf<G>,
    pub prompt: Prompt,
    pub dice: Dice,
    pub decisions: u32,
}

impl<G: Rules> Position<G> {
    /// Pauses `state` at its question, with `decisions` made so far.
    pub fn new(rules: &G, state: StateOf<G>, decisions: u32) -> Self {
        let mut position = Self { state, prompt: Prompt::default(), dice: Dice::new(0), decisions };
        position.advance(rules, None, ChanceMode::Manual, &mut ());
        position
    }

    /// Takes a step that must be legal, if one is given, and plays on to the next question.
    #[inline(always)]
    pub fn advance(
        &mut self,
        rules: &G,
        answer: Option<u8>,
        mode: ChanceMode,
        watcher: &mut impl Watcher<G::Event>,
    ) {
        with_cpu!(Level::new(), cpu => self.advance_on(cpu, rules, answer, mode, watcher));
    }

    /// [`Position::advance`], for a loop that has chosen the instruction set already.
    #[inline(always)]
    pub fn advance_on(
        &mut self,
        cpu: impl Cpu,
        rules: &G,
        answer: Option<u8>,
        mode: ChanceMode,
        watcher: &mut impl Watcher<G::Event>,
    ) {
        debug_assert!(answer.is_none_or(|id| self.prompt.legal.contains(id)));
        let Self { state, prompt, dice, decisions } = self;
        let mut stepper = Stepper { answer, mode, prompt, dice, decisions, watcher, cpu };
        if let Ok(ending) = rules.play(state, &mut stepper) {
            *prompt = Prompt { actor: TERMINAL, ending, ..Prompt::default() };
        }
    }

    /// Takes steps from outside, chance included, and stops at the first that is not legal.
    pub fn replay(&mut self, rules: &G, ids: &[u8], watcher: &mut impl Watcher<G::Event>) -> Result<()> {
        for (number, &id) in ids.iter().enumerate() {
            if !self.prompt.legal.contains(id) {
                return Err(Error::Damaged(format!("step {number} is not legal")));
            }
            self.advance(rules, Some(id), ChanceMode::Manual, watcher);
        }
        Ok(())
    }

    /// The pending chance outcomes with their probabilities.
    pub fn odds(&self, rules: &G) -> Vec<(u8, f64)> {
        match self.prompt.actor {
            CHANCE => rules.play(&mut { self.state }, &mut Odds).err().unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

/// Gives at most one answer from outside, and pauses at the next question that it cannot settle.
struct Stepper<'a, W, C> {
    answer: Option<u8>,
    mode: ChanceMode,
    prompt: &'a mut Prompt,
    dice: &'a mut Dice,
    decisions: &'a mut u32,
    watcher: &'a mut W,
    cpu: C,
}

impl<Event, W: Watcher<Event>, C: Cpu> Driver<Event> for Stepper<'_, W, C> {
    type Pause = ();

    #[inline(always)]
    fn ask(&mut self, ask: Ask, choices: impl Choices) -> Result<u8, ()> {
        let actor = match ask.who {
            Who::Seat(seat) => seat as i8,
            Who::Chance(_) => CHANCE,
        };
        let choice = match (ask.who, self.answer.take()) {
            (Who::Seat(_), Some(id)) => {
                *self.decisions += 1;
                id - ask.first
            }
            (Who::Chance(source), Some(id)) => {
                // A named outcome uses up its word, so a replayed game goes on as the original did.
                self.dice.roll(source);
                id - ask.first
            }
            (Who::Chance(source), None) if self.mode == ChanceMode::Auto => {
                choices.pick(self.dice.roll(source), self.cpu)
            }
            (_, None) => {
                *self.prompt = Prompt {
                    actor,
                    kind: ask.kind,
                    remaining: ask.remaining,
                    clock: ask.clock.unwrap_or(*self.decisions),
                    legal: choices.ids(ask.first),
                    ending: Ending::default(),
                };
                return Err(());
            }
        };
        self.watcher.step(Step { actor, id: ask.first + choice }, &ask);
        Ok(choice)
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.watcher.event(&event);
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
}
