//! The games of a run again, as one row for each decision.

use super::Opening;
use crate::bots::{Bot, Notes};
use crate::game::{MAX_SEATS, Seating};
use crate::run::Schedule;
use crate::util::bits::{IdSet, has};
use crate::util::error::{Error, Result};
use crate::util::threads::{Stop, check, parallel_for};

/// About how many random moves' time a job takes.
const JOB: usize = 4096;

/// Arrays that the caller owns.
pub struct Trajectories<'a> {
    /// A row for each decision.
    pub observations: &'a mut [u8],
    pub masks: &'a mut [bool],
    pub actions: &'a mut [i32],
    pub seats: &'a mut [i32],
    pub games: &'a mut [i64],
    pub returns: &'a mut [f32],
    /// Every seat's observation at each decision, or nothing.
    pub all_observations: &'a mut [u8],
    /// A row for each game.
    pub endings: &'a mut [i32],
    pub final_observations: &'a mut [u8],
}

/// A run that has been played, and how to play it again.
pub struct Rerun<'a> {
    pub opening: &'a Opening,
    pub schedule: Schedule<'a>,
    pub bots: &'a [Bot],
    /// In the place of bots: all moves that were kept, and where each game's begin.
    pub kept: Option<(&'a [u8], &'a [u64])>,
    /// What each game must come to: its number of decisions, and a flag for each seat that won.
    pub decisions: &'a [i32],
    pub winners: &'a [bool],
    /// The bytes of an observation, and the number of actions.
    pub widths: (usize, usize),
}

impl Rerun<'_> {
    /// Fills arrays that have as many rows as the games had decisions.
    pub fn fill(&self, mut all: Trajectories, threads: usize, stop: Stop) -> Result<()> {
        let ((size, actions), games) = (self.widths, self.decisions.len());
        let cost =
            self.bots.iter().map(Bot::cost).max().unwrap_or(1) * (1 + all.actions.len() / games.max(1));
        let all_sizes = all.all_observations.len() / all.actions.len().max(1);
        let per_job = JOB.div_ceil(cost);
        let jobs = (0..games).step_by(per_job).map(move |first| {
            let rows = first..games.min(first + per_job);
            let steps =
                self.decisions[rows.clone()].iter().map(|&decisions| decisions as usize).sum::<usize>();
            let part = Trajectories {
                observations: take(&mut all.observations, steps * size),
                masks: take(&mut all.masks, steps * actions),
                actions: take(&mut all.actions, steps),
                seats: take(&mut all.seats, steps),
                games: take(&mut all.games, steps),
                returns: take(&mut all.returns, steps),
                all_observations: take(&mut all.all_observations, steps * all_sizes),
                endings: take(&mut all.endings, rows.len()),
                final_observations: take(&mut all.final_observations, rows.len() * size),
            };
            (rows, part)
        });
        parallel_for(jobs, threads, stop, |(rows, mut part), (), stop| {
            let mut step = 0;
            for (index, row) in rows.enumerate() {
                check(stop)?;
                self.play(row, &mut part, (index, step), stop)?;
                step += self.decisions[row] as usize;
            }
            Ok(())
        })
        .map(drop)
    }

    /// Writes one game, which is number `index` of `part` and begins at its row `first`.
    fn play(
        &self,
        row: usize,
        part: &mut Trajectories,
        (index, first): (usize, usize),
        stop: Stop,
    ) -> Result<()> {
        let ((size, actions), players) = (self.widths, usize::from(self.schedule.players));
        let (game_seed, lineup) = (self.schedule.game_seed(row as u64), self.schedule.lineup(row as u64));
        let bot = |seat: usize| self.bots.get(usize::from(lineup[seat])).filter(|_| seat < players);
        let seeds: [u64; MAX_SEATS] =
            std::array::from_fn(|seat| bot(seat).map_or(0, |bot| bot.seed(game_seed, seat as u8)));
        let everyone = Seating(self.schedule.players).all();
        let needed = Bot::memories_needed(self.bots.iter().map(|bot| (0, bot)));
        let mut state = self.opening.begin(game_seed, Some(everyone | needed))?;
        let (steps, mut notes) = (first..first + self.decisions[row] as usize, Notes::default());
        for step in steps.clone() {
            let seat = state.pending().seat().ok_or(Error::Diverged(row))?;
            state.observe(seat, &mut part.observations[step * size..], &mut part.masks[step * actions..]);
            if !part.all_observations.is_empty() {
                for viewer in 0..players {
                    let observations = &mut part.all_observations[(step * players + viewer) * size..];
                    state.observe(viewer as u8, observations, &mut [false; IdSet::CAPACITY]);
                }
            }
            let action = match (self.kept, self.opening.first(), bot(seat.into())) {
                (Some((moves, starts)), ..) => moves.get(starts[row] as usize + step - first).copied(),
                (None, Some(action), _) if step == first => Some(action),
                (None, _, bot) => bot
                    .map(|bot| state.choose(bot, seeds[usize::from(seat)], &mut notes, stop))
                    .transpose()?,
            };
            let action =
                action.filter(|&id| state.pending().legal.contains(id)).ok_or(Error::Diverged(row))?;
            (part.actions[step], part.seats[step], part.games[step]) =
                (action.into(), seat.into(), row as i64);
            state.apply(action)?;
        }
        let (end, winners) = (*state.pending(), &self.winners[row * players..][..players]);
        if !end.is_over()
            || (0..).zip(winners).any(|(seat, &won)| has(end.ending.winners.into(), seat) != won)
        {
            return Err(Error::Diverged(row));
        }
        let returns = state.returns();
        steps.for_each(|step| part.returns[step] = returns[part.seats[step] as usize] as f32);
        part.endings[index] = end.reason.unwrap_or(0).into();
        state.observe(0, &mut part.final_observations[index * size..], &mut [false; IdSet::CAPACITY]);
        Ok(())
    }
}

fn take<'a, T>(array: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    array.split_off_mut(..length).expect("the arrays have a row for each decision")
}
