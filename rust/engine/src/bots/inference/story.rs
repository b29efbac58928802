//! A whole game from the deal, with a guess for each step that a seat did not see.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::odds::Odds;
use crate::engine::Engine;
use crate::game::{Game, ONLOOKER, singleton};
use crate::step::{ChanceMode, Entry, Memories, Position, Snapshot};
use crate::util::rng::Stream;
use crate::util::stored::{Stored, Writer};

/// Wrong events are further off than any wrong question after them.
const WRONG_EVENTS: usize = 1 << 20;

/// A position, and the step that the story takes there.
#[derive(Clone)]
pub struct Moment<G: Game> {
    pub position: Position<G>,
    pub memories: Memories<G>,
    pub odds: Odds,
    pub id: u8,
}

impl<G: Game> Moment<G> {
    fn copy_position(&mut self, source: &Self) {
        self.position.clone_from(&source.position);
        self.memories.restart(&source.memories, source.memories.tracked);
    }

    fn has_same_future(&self, other: &Self) -> bool {
        self.position.world == other.position.world
            && (self.memories.tracked == 0 || self.memories.by_seat() == other.memories.by_seat())
    }
}

/// The first step after which a story shows the seat something that it did not see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Misfit {
    pub step: usize,
    /// How far off it is, so that a search can mend one card at a time.
    pub distance: usize,
    /// A hash of what the story shows there.
    pub shown: u64,
}

/// A changed stretch of a story, from the step `first` up to the moment `end`.
pub struct Draft {
    pub first: usize,
    pub end: usize,
    /// Without one, it has reached the present, or rejoined the story.
    pub misfit: Option<Misfit>,
}

pub struct Story<'a, G: Game> {
    pub rules: &'a G,
    pub now: &'a Snapshot<G>,
    pub log: &'a [Entry<G::Event>],
    /// One for each entry of the log, and one for the present. Those after `fitting` steps are left from earlier tries.
    pub moments: Vec<Moment<G>>,
    fitting: usize,
    /// The moments of the latest [`Draft`], at their own indices.
    pub drafted: Vec<Moment<G>>,
    heard: Vec<Entry<G::Event>>,
    /// How many steps have been played in all.
    pub steps_played: usize,
}

impl<'a, G: Game> Story<'a, G> {
    /// One that has not begun, and keeps no memories. It is `None` if the log does not begin at the deal.
    pub fn new(engine: &'a Engine<G>, now: &'a Snapshot<G>, log: &'a [Entry<G::Event>]) -> Option<Self> {
        let (position, mut memories) = (engine.start.clone(), engine.blank_memories.clone());
        memories.tracked = 0;
        can_take(&position, log.first()?).then(|| {
            let moments = vec![Moment { position, memories, odds: Odds::default(), id: 0 }; log.len() + 1];
            let (rules, drafted) = (&engine.rules, moments.clone());
            Self { rules, now, log, moments, fitting: 0, drafted, heard: Vec::new(), steps_played: 0 }
        })
    }

    pub fn fits(&self) -> bool {
        self.fitting == self.log.len()
    }

    /// The numbers of the steps that the seat did not see.
    pub fn hidden(&self) -> Vec<usize> {
        (0..self.log.len()).filter(|&step| self.log[step].id.is_none()).collect()
    }

    /// Draws the step `first` anew, and plays on with as few other changes as the `odds` allow.
    pub fn draft(
        &mut self,
        first: usize,
        mut odds: impl FnMut(usize, &Moment<G>) -> Odds,
        rng: &mut Stream,
    ) -> Draft {
        self.drafted[first].copy_position(&self.moments[first]);
        for step in first..self.log.len() {
            let (told, here) = (&self.moments[step], &mut self.drafted[step]);
            here.id = self.log[step].id.unwrap_or_else(|| {
                here.odds = odds(step, here);
                let earlier = if step == first { &Odds::default() } else { &told.odds };
                here.odds.redraw(earlier, told.id, rng)
            });
            self.steps_played += 1;
            advance(self.rules, &mut self.drafted[step..], &mut self.heard);
            let misfit = self.misfit(step);
            let rejoins =
                || step < self.fitting && self.drafted[step + 1].has_same_future(&self.moments[step + 1]);
            if misfit.is_some() || rejoins() {
                return Draft { first, end: step + 1, misfit };
            }
        }
        Draft { first, end: self.moments.len(), misfit: None }
    }

    /// Takes over the latest draft.
    pub fn accept(&mut self, &Draft { first, end, misfit }: &Draft) {
        self.moments[first..end].swap_with_slice(&mut self.drafted[first..end]);
        self.fitting = misfit.map_or(self.fitting.max(end - 1), |misfit| misfit.step);
    }

    /// Plays a story that fits once more, and keeps the seats' memories from now on.
    pub fn keep_memories(&mut self) {
        self.moments[0].memories.tracked = self.rules.seating().all();
        (0..self.log.len()).for_each(|step| advance(self.rules, &mut self.moments[step..], &mut self.heard));
    }

    /// Compares the draft's step, which has just been heard, and its next question with the log.
    fn misfit(&mut self, step: usize) -> Option<Misfit> {
        let (seen, heard) = (&self.log[step].events, &mut self.heard[0]);
        let position = &self.drafted[step + 1].position;
        heard.redact::<G>(self.now.seat);
        if heard.events != *seen {
            let shown = bytes(self.rules, &heard.events);
            // A seat in another's sample has seen only what an onlooker has, up to where the sample began.
            heard.redact::<G>(ONLOOKER);
            if heard.events != *seen {
                let distance = WRONG_EVENTS + differences(&shown, &bytes(self.rules, seen));
                return Some(Misfit { step, distance, shown: FxBuildHasher.hash_one(shown) });
            }
        }
        let distance = match self.log.get(step + 1) {
            Some(next) => (!can_take(position, next)).then_some(0),
            None => self.distance_from_now(position),
        }?;
        let shown = FxBuildHasher.hash_one((position.pending.actor, position.pending.legal.0, distance));
        Some(Misfit { step, distance, shown })
    }

    /// `None` if the view could be one of `position`, and otherwise how much the seat's own cards differ.
    fn distance_from_now(&self, position: &Position<G>) -> Option<usize> {
        let (rules, now, world) = (self.rules, self.now, &position.world);
        let fits = world.public == now.public
            && position.pending.seen_by(now.seat) == now.pending
            && position.payoffs(rules) == now.payoffs
            && rules.fits(&now.memory, now.seat, world)
            && rules.fits(&now.common, ONLOOKER, world);
        (!fits).then(|| {
            let mut memory = now.common.clone();
            rules.uncover(&mut memory, singleton(now.seat), world);
            differences(&bytes(rules, &memory), &bytes(rules, &now.memory))
        })
    }
}

/// One of `steps`, with odds that fall as the inverse of its distance from the last. Late steps are quick to replay.
pub fn mostly_late(steps: &[usize], rng: &mut Stream) -> Option<usize> {
    let doublings = rng.below(u64::from(steps.len().checked_ilog2()?.max(1)));
    steps.iter().nth_back(rng.below((steps.len() as u64).min(4 << doublings)) as usize).copied()
}

/// Takes the step of the first of `moments`, which gives the second. `heard` is left with its entry alone.
fn advance<G: Game>(rules: &G, moments: &mut [Moment<G>], heard: &mut Vec<Entry<G::Event>>) {
    let [here, next, ..] = moments else { unreachable!("a moment follows every step") };
    next.copy_position(here);
    heard.clear();
    let listener = &mut (heard, &mut next.memories.remembering(rules));
    next.position.advance_seldom(rules, Some(here.id), ChanceMode::Manual, listener);
}

fn can_take<G: Game>(position: &Position<G>, entry: &Entry<G::Event>) -> bool {
    position.pending.actor == entry.actor && entry.id.is_none_or(|id| position.pending.legal.contains(id))
}

/// The stored form is the one shape that all games' events share.
fn bytes(rules: &impl Game, value: &impl Stored) -> Vec<u8> {
    let mut out = Writer::new(rules.stored_version());
    out.put(value);
    out.bytes
}

fn differences(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).filter(|(a, b)| a != b).count() + one.len().abs_diff(other.len())
}
