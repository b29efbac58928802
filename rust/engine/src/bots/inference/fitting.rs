//! The search for a first story that fits all that a seat saw.
//!
//! It tells the game up to the first misfit, and redraws one hidden step after another until the story gets further.
//! The true steps would be such a story, but whatever began from them could give them away.

use super::odds::Odds;
use super::story::{Moment, Story, mostly_late};
use crate::game::Game;
use crate::util::error::Result;
use crate::util::rng::Stream;
use crate::util::threads::{Pacer, Stop};

/// The search gives up after this many drafts that get no further than it has been.
const PATIENCE: u32 = 50_000;
/// After this many drafts without a gain it takes a step back, since two cards may have to change together.
const STALL: u32 = 500;
/// How often a step is redrawn once it has been seen to bear on the misfit.
const TRIES_FOR_A_SUSPECT: u32 = 12;

/// Makes a new `story` fit, and tells whether it could.
pub fn fit<G: Game>(story: &mut Story<G>, rng: &mut Stream, stop: Stop) -> Result<bool> {
    let (rules, hidden, mut pacer) = (story.rules, story.hidden(), Pacer::default());
    let odds = |_, here: &Moment<G>| Odds::without_model(rules, &here.position);
    let draft = story.draft(0, odds, rng);
    story.accept(&draft);
    let Some(mut misfit) = draft.misfit else { return Ok(true) };
    let (mut furthest, mut since_furthest, mut since_gain) = (misfit.step, 0, 0);
    let (mut suspect, mut tries_left) = (0, 0);
    while since_furthest < PATIENCE {
        pacer.check(stop)?;
        (since_furthest, since_gain) = (since_furthest + 1, since_gain + 1);
        let is_new_suspect = tries_left == 0;
        if is_new_suspect {
            let earlier = &hidden[..hidden.partition_point(|&step| step <= misfit.step)];
            let Some(step) = mostly_late(earlier, rng) else { break };
            suspect = step;
        } else {
            tries_left -= 1;
        }
        let draft = story.draft(suspect, odds, rng);
        let Some(new) = draft.misfit else {
            story.accept(&draft);
            if story.fits() {
                return Ok(true);
            }
            continue;
        };
        if is_new_suspect && new.step == misfit.step && new.shown != misfit.shown {
            tries_left = TRIES_FOR_A_SUSPECT;
        }
        let gain = (new.step, misfit.distance).cmp(&(misfit.step, new.distance));
        let mut steps_back =
            || since_gain > STALL && rng.below((misfit.step - new.step + 1).pow(2) as u64) == 0;
        if gain.is_ge() || steps_back() {
            story.accept(&draft);
            misfit = new;
            if gain.is_ne() {
                (since_gain, tries_left) = (0, 0);
            }
        }
        if misfit.step > furthest {
            (furthest, since_furthest) = (misfit.step, 0);
        }
    }
    Ok(false)
}
