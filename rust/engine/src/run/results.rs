//! A run of games, gathered as one row each or as sums.

use super::{AnyRunner, Paid, Schedule};
use crate::game::{Ending, MAX_ENDINGS, MAX_SEATS, Payoffs, Playout, Seating};
use crate::util::bits::FLAGS;
use crate::util::error::Result;
use crate::util::threads::{Stop, check, parallel_for};
use crate::with_players;

const WINNER_SETS: usize = 1 << MAX_SEATS;
/// Up to this many games are not worth a table of all possible rows.
const FEW: usize = 32;
/// Any group of seats shares 1 evenly in sixtieths, so every return is a whole number of them.
const PARTS: i128 = 60;

/// The games of a schedule, on threads.
pub struct Run<'a> {
    pub runner: &'a dyn AnyRunner,
    pub schedule: Schedule<'a>,
    pub threads: usize,
}

/// One row for each game.
pub struct Columns<'a> {
    pub returns: &'a mut [f32],
    pub winners: &'a mut [bool],
    pub decisions: &'a mut [i32],
    pub truncated: &'a mut [bool],
}

impl Columns<'_> {
    /// Writes one game's row.
    #[inline]
    pub fn write(
        &mut self,
        row: usize,
        players: u8,
        Playout { ending, decisions, .. }: Playout,
        payoffs: Option<Payoffs>,
    ) {
        let seats = row * usize::from(players)..(row + 1) * usize::from(players);
        self.returns[seats.clone()]
            .iter_mut()
            .zip(ending.returns(players, payoffs))
            .for_each(|(place, value)| *place = value as f32);
        self.winners[seats].copy_from_slice(&FLAGS[usize::from(ending.winners)][..players.into()]);
        (self.decisions[row], self.truncated[row]) = (decisions as i32, ending.truncated);
    }
}

/// Whole-number sums, which do not depend on how the games were shared out.
#[derive(Debug, PartialEq, Eq)]
pub struct Tally {
    /// The number of games for each reason of the end and set of winners. One count serves both, and so costs nothing more.
    counts: [[u64; WINNER_SETS]; MAX_ENDINGS],
    /// The number of games for each number of decisions.
    pub by_length: Vec<u64>,
    /// The number of games for each number of turns.
    pub by_turns: Vec<u64>,
    pub truncated: u64,
    /// The number of games with payoffs for each set of winners, and the moments of those payoffs.
    paid: [u64; WINNER_SETS],
    payoffs: [Moments; MAX_SEATS],
}

/// The sums of a seat's returns, of their squares and of their cubes, with each return in sixtieths.
pub type Moments = [i128; 3];

/// A return in sixtieths.
pub fn in_parts(value: f64) -> i128 {
    (value * PARTS as f64).round() as i128
}

/// Counts `games` more at `index` of a histogram, which grows as needed.
#[inline]
fn count_at(histogram: &mut Vec<u64>, index: usize, games: u64) {
    if index >= histogram.len() {
        histogram.resize(index + 1, 0);
    }
    histogram[index] += games;
}

/// Adds `games` games that each have this value.
#[inline]
pub fn add_to_moments(moments: &mut Moments, parts: i128, games: u64) {
    let sum = parts * i128::from(games);
    *moments = [moments[0] + sum, moments[1] + sum * parts, moments[2] + sum * parts * parts];
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            counts: [[0; WINNER_SETS]; MAX_ENDINGS],
            by_length: Vec::new(),
            by_turns: Vec::new(),
            truncated: 0,
            paid: [0; _],
            payoffs: Default::default(),
        }
    }
}

impl Tally {
    /// The number of games for each set of winners.
    pub fn by_winners(&self) -> [u64; WINNER_SETS] {
        std::array::from_fn(|winners| self.counts.iter().map(|games| games[winners]).sum())
    }

    /// The number of games for each reason of the end.
    pub fn by_reason(&self) -> [u64; MAX_ENDINGS] {
        self.counts.map(|games| games.iter().sum())
    }

    /// The moments of each seat's returns, whether they came from payoffs or from winners.
    pub fn moments(&self, players: u8) -> Vec<Moments> {
        let mut moments = self.payoffs[..players.into()].to_vec();
        for ((winners, games), paid) in
            (0..).zip(self.by_winners()).zip(self.paid).filter(|((_, games), _)| *games > 0)
        {
            let returns = Ending::won_by(winners).returns(players, None);
            for (moments, value) in moments.iter_mut().zip(returns) {
                add_to_moments(moments, in_parts(value), games - paid);
            }
        }
        moments
    }

    /// Adds the payoffs of a game that [`Tally::count`] counts too.
    pub fn count_payoffs(&mut self, playout: Playout, payoffs: Payoffs) {
        self.paid[usize::from(playout.ending.winners) % WINNER_SETS] += 1;
        for (moments, payoff) in self.payoffs.iter_mut().zip(payoffs) {
            add_to_moments(moments, i128::from(payoff) * PARTS, 1);
        }
    }

    pub fn count(&mut self, playouts: &[Playout]) {
        let mut truncated = 0;
        for playout in playouts {
            // Both indexes are in range already. The remainders only spare the bounds checks.
            self.counts[usize::from(playout.reason) % MAX_ENDINGS]
                [usize::from(playout.ending.winners) % WINNER_SETS] += 1;
            count_at(&mut self.by_length, playout.decisions as usize, 1);
            count_at(&mut self.by_turns, playout.turns as usize, 1);
            truncated += u64::from(playout.ending.truncated);
        }
        self.truncated += truncated;
    }

    fn merge(mut self, other: Self) -> Self {
        self.counts
            .as_flattened_mut()
            .iter_mut()
            .zip(other.counts.as_flattened())
            .for_each(|(games, more)| *games += more);
        for (ours, theirs) in [(&mut self.by_length, other.by_length), (&mut self.by_turns, other.by_turns)] {
            theirs.into_iter().enumerate().for_each(|(index, games)| count_at(ours, index, games));
        }
        self.truncated += other.truncated;
        self.paid.iter_mut().zip(other.paid).for_each(|(games, more)| *games += more);
        let sums = self.payoffs.as_flattened_mut().iter_mut();
        sums.zip(other.payoffs.as_flattened()).for_each(|(sum, more)| *sum += more);
        self
    }
}

impl Run<'_> {
    fn play(
        &self,
        offset: u64,
        games: usize,
        (playouts, paid): &mut (Vec<Playout>, Paid),
        stop: Stop,
    ) -> Result<()> {
        paid.clear();
        playouts.resize(games, Playout::default());
        self.runner.play(&self.schedule, offset, playouts, paid, stop)
    }

    /// Plays as many games as `columns` has rows.
    pub fn fill(&self, mut columns: Columns, stop: Stop) -> Result<()> {
        let mut few = [Playout::default(); FEW];
        if let Some(playouts) =
            few.get_mut(..columns.decisions.len()).filter(|few| few.len() <= self.runner.job_size())
        {
            let (mut paid, players) = (Paid::new(), self.schedule.players);
            self.runner.play(&self.schedule, 0, playouts, &mut paid, stop)?;
            playouts
                .iter()
                .enumerate()
                .for_each(|(row, &playout)| columns.write(row, players, playout, None));
            for (row, payoffs) in paid {
                columns.write(row as usize, players, playouts[row as usize], Some(payoffs));
            }
            return Ok(());
        }
        // A row of fixed width is one store instead of a call to `memcpy`.
        with_players!(Seating(self.schedule.players), PLAYERS => self.fill_rows::<PLAYERS>(columns, stop))
    }

    fn fill_rows<const PLAYERS: usize>(&self, columns: Columns, stop: Stop) -> Result<()> {
        let rows: [([f32; PLAYERS], [bool; PLAYERS]); WINNER_SETS] = std::array::from_fn(|winners| {
            let returns = Ending::won_by(winners as u8).returns(self.schedule.players, None);
            (
                std::array::from_fn(|seat| returns[seat] as f32),
                std::array::from_fn(|seat| FLAGS[winners][seat]),
            )
        });
        let size = self.runner.job_size();
        // Long runs hand out long stretches, so that two threads seldom fault in the same page.
        let stretch = size * (columns.decisions.len() / (size * self.threads * 32)).clamp(1, 256);
        let by_seat = (columns.returns.as_chunks_mut::<PLAYERS>().0.chunks_mut(stretch))
            .zip(columns.winners.as_chunks_mut::<PLAYERS>().0.chunks_mut(stretch));
        let by_game = columns.decisions.chunks_mut(stretch).zip(columns.truncated.chunks_mut(stretch));
        let jobs = by_seat.zip(by_game).enumerate();
        parallel_for(
            jobs,
            self.threads,
            stop,
            |(job, ((returns, winners), (decisions, truncated))), results, stop| {
                for first in (0..decisions.len()).step_by(size) {
                    check(stop)?;
                    self.play(
                        (job * stretch + first) as u64,
                        size.min(decisions.len() - first),
                        results,
                        stop,
                    )?;
                    let (playouts, paid) = &*results;
                    let by_seat = returns[first..].iter_mut().zip(&mut winners[first..]);
                    let by_game = decisions[first..].iter_mut().zip(&mut truncated[first..]);
                    for (playout, ((returns, winners), (decisions, truncated))) in
                        playouts.iter().zip(by_seat.zip(by_game))
                    {
                        (*returns, *winners) = rows[usize::from(playout.ending.winners) % WINNER_SETS];
                        (*decisions, *truncated) = (playout.decisions as i32, playout.ending.truncated);
                    }
                    for &(row, payoffs) in paid {
                        returns[row as usize - job * stretch] =
                            std::array::from_fn(|seat| payoffs[seat] as f32);
                    }
                }
                Ok(())
            },
        )
        .map(drop)
    }

    /// Plays `games` games in constant memory.
    pub fn tally(&self, games: u64, stop: Stop) -> Result<Tally> {
        let size = self.runner.job_size();
        let jobs = (0..games).step_by(size);
        let parts =
            parallel_for(jobs, self.threads, stop, |offset, (results, tally): &mut (_, Tally), stop| {
                self.play(offset, (games - offset).min(size as u64) as usize, results, stop)?;
                let (playouts, paid) = &*results;
                tally.count(playouts);
                for &(row, payoffs) in paid {
                    tally.count_payoffs(playouts[(row - offset) as usize], payoffs);
                }
                Ok(())
            })?;
        Ok(parts.into_iter().fold(Tally::default(), |all, (_, part)| all.merge(part)))
    }
}
