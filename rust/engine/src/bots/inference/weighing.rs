//! A Metropolis-Hastings walk among the stories that fit.
//!
//! A draft draws its hidden steps with their own odds, so those cancel. It is accepted by how much likelier it makes
//! the steps that the seat saw.

use super::odds::Model;
use super::story::{Draft, Moment, Story, mostly_late};
use crate::game::{EVERYONE, Game};
use crate::util::error::Result;
use crate::util::rng::Stream;
use crate::util::threads::{Pacer, Stop};

/// What all the walks of one view may spend, in steps played. It is not time, so every machine finds the same.
const WORK: usize = 240_000;
const WORK_OF_AN_EVALUATION: usize = 8;
/// A secret is noted after about this much work, or after two drafts for each hidden step if that comes sooner.
const WORK_BETWEEN_NOTES: usize = 300;
const MAX_NOTES: usize = 4096;

/// Gives the present secrets along the way, as one of so many `walks`. There are none if the seat knows them all.
pub fn walk<G: Game>(
    mut story: Story<G>,
    model: &mut Model<G>,
    walks: usize,
    rng: &mut Stream,
    stop: Stop,
) -> Result<Vec<G::Secret>> {
    story.keep_memories();
    for (step, moment) in story.moments[..story.log.len()].iter_mut().enumerate() {
        moment.odds = model.odds(step, &moment.position, &moment.memories);
    }
    let open = open_steps(&story);
    let work =
        |story: &Story<G>, model: &Model<G>| story.steps_played + WORK_OF_AN_EVALUATION * model.evaluations();
    let (before, mut spent, mut drafts) = (work(&story, model), 0, 0);
    let (mut notes, mut pacer) = (Vec::new(), Pacer::default());
    while !open.is_empty() && spent < WORK / walks && notes.len() < MAX_NOTES / walks {
        // This goes by the mean cost so far. A note right after a costly draft would favor the stories that have those.
        for _ in 0..(WORK_BETWEEN_NOTES * drafts / (spent + 1)).clamp(1, 2 * open.len()) {
            pacer.check(stop)?;
            let any = open[rng.below(open.len() as u64) as usize];
            // In a long game, most early steps have no bearing on the present.
            let first = mostly_late(&open, rng).filter(|_| rng.below(2) == 0).unwrap_or(any);
            let draft =
                story.draft(first, |step, here| model.odds(step, &here.position, &here.memories), rng);
            if draft.misfit.is_none() && rng.uniform() < likelihood_ratio(&mut story, &draft, model) {
                story.accept(&draft);
            }
            drafts += 1;
        }
        spent = work(&story, model) - before;
        notes.push(story.moments[story.log.len()].position.world.secret.clone());
    }
    // The first story was told without the model, and the walk needs a while to forget it.
    Ok(notes.split_off(notes.len() / 4))
}

/// The hidden steps since the seat last knew every secret, as it does between two deals.
fn open_steps<G: Game>(story: &Story<G>) -> Vec<usize> {
    let knows_all = |moment: &Moment<G>| {
        let known = moment.memories.of(story.now.seat);
        let mut all = known.clone();
        story.rules.uncover(&mut all, EVERYONE, &moment.position.world);
        all == *known
    };
    let since = story.moments.iter().rposition(knows_all).unwrap_or(0);
    story.hidden().into_iter().filter(|&step| step >= since).collect()
}

/// How much likelier the draft makes the steps that the seat saw. Its own moves tell it nothing.
fn likelihood_ratio<G: Game>(story: &mut Story<G>, draft: &Draft, model: &mut Model<G>) -> f64 {
    let mut ratio = 1.0;
    for (step, entry) in story.log.iter().enumerate().take(draft.end).skip(draft.first) {
        if let Some(id) = entry.id.filter(|_| entry.actor != story.now.seat as i8) {
            let here = &mut story.drafted[step];
            here.odds = model.odds(step, &here.position, &here.memories);
            ratio *= here.odds.of(id) / story.moments[step].odds.of(id);
        }
    }
    ratio
}
