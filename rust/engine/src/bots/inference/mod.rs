//! Guessing the secrets from how the other seats have played.
//!
//! What a seat would do hangs on all that it has seen, so a guess is a whole [`Story`] of the game. [`fitting`] finds
//! one that shows the viewer just what it saw. [`weighing`] then wanders among such stories, and stays with each in
//! proportion to how likely chance and the network were to play it. Both ask nothing of a game but its rules, and
//! read nothing but the viewer's snapshot and its log of events.

mod fitting;
mod odds;
mod story;
mod weighing;

use self::odds::Model;
use self::story::Story;
use super::network::Predictor;
use crate::game::{CHANCE, Game};
use crate::step::{Entry, Snapshot};
use crate::util::error::Result;
use crate::util::rng::Stream;
use crate::util::threads::Stop;

/// A walk can be slow to leave where it began, so up to this many begin apart.
const STORIES: usize = 4;
/// No further story is looked for once one has been found and this many steps have been played.
const STEPS_TO_FIT: usize = 100_000;

/// Secrets for `now`, each as often as it is likely if the other seats play as `predictor` does.
///
/// The `log` must be redacted for the seat. There are no secrets in the answer if the moves can tell nothing, and it
/// is `None` if no story was found.
pub fn likely_secrets<G: Game>(
    predictor: &Predictor<G>,
    now: &Snapshot<G>,
    log: &[Entry<G::Event>],
    mut rng: Stream,
    stop: Stop,
) -> Result<Option<Vec<G::Secret>>> {
    let is_anothers_move = |entry: &Entry<_>| entry.actor != CHANCE && entry.actor != now.seat as i8;
    if !(predictor.engine.game_info.has_secrets && log.iter().any(is_anothers_move)) {
        return Ok(Some(Vec::new()));
    }
    let (mut stories, mut steps) = (Vec::new(), 0);
    for _ in 0..STORIES {
        let Some(mut story) = Story::new(predictor.engine, now, log) else { break };
        let fits = fitting::fit(&mut story, &mut rng, stop)?;
        steps += story.steps_played;
        stories.extend(fits.then_some(story));
        if steps > STEPS_TO_FIT && !stories.is_empty() {
            break;
        }
    }
    let (count, mut model, mut secrets) = (stories.len(), Model::new(predictor), Vec::new());
    for story in stories {
        secrets.extend(weighing::walk(story, &mut model, count, &mut rng, stop)?);
    }
    Ok((count > 0).then_some(secrets))
}
