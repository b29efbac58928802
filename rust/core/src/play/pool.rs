//! Runs in which some bots are guests. Games are kept in flight until a guest has a full batch to decide.

use super::{AnyState, AnyView, Opening};
use crate::bots::{Bot, Guest, Request};
use crate::game::{MAX_SEATS, Playout, Seat};
use crate::run::{Lineup, Schedule};
use crate::util::error::{Error, Fault, Result};
use crate::util::threads::{Stop, check, parallel_for};

/// Work below this many random moves is not worth a thread, or the release of a lock.
const LIGHT_WORK: usize = 2048;

/// Whoever speaks for the guests of a run.
pub trait Host {
    type Error: From<Error>;

    fn begin(&mut self, game: &Seated) -> Result<(), Self::Error>;

    /// Gives the legal move of a guest that takes views.
    fn choose(&mut self, request: &Request, view: Box<dyn AnyView>) -> Result<u8, Self::Error>;

    /// Gives a legal move for each request, all to one guest. `observe` writes their observations and masks.
    fn choose_many(
        &mut self,
        requests: &[Request],
        observe: &mut dyn FnMut(&mut [u8], &mut [bool]),
    ) -> Result<Vec<u8>, Self::Error>;

    /// Hears that a compiled bot gave no legal move. Unless this fails, a random move is played for it.
    fn forgive(&mut self, request: &Request, fault: Fault) -> Result<(), Self::Error>;

    fn end(&mut self, game: &mut Seated, playout: Playout) -> Result<(), Self::Error>;

    /// Does long work that asks no guest.
    fn unattended(&mut self, work: &mut (dyn FnMut(Stop) -> Result<()> + Send)) -> Result<(), Self::Error>;
}

/// A game in flight.
pub struct Seated {
    pub row: usize,
    pub game_seed: u64,
    pub lineup: Lineup,
    /// Each seat's own randomness.
    pub seeds: [u64; MAX_SEATS],
    pub state: Box<dyn AnyState>,
    /// The move to make next.
    answer: Option<u8>,
    fault: Option<Box<Fault>>,
}

impl Seated {
    #[inline]
    fn request(&self) -> Option<Request> {
        let pending = *self.state.pending();
        let seat = usize::from(pending.seat()?);
        Some(Request {
            game: self.row,
            game_seed: self.game_seed,
            bot: self.lineup[seat].into(),
            seed: self.seeds[seat],
            pending,
        })
    }

    /// Makes the answer, and plays on until the game ends, a guest must move or a bot fails.
    #[inline]
    fn play_on(&mut self, bots: &[Bot], stop: Stop) -> Result<()> {
        let mut answer = self.answer.take();
        loop {
            if let Some(id) = answer {
                self.state.apply(id);
            }
            let Some(seat) = self.state.pending().seat().map(usize::from) else { return Ok(()) };
            let bot = &bots[usize::from(self.lineup[seat])];
            if bot.guest().is_some() {
                return Ok(());
            }
            match self.state.choose(bot, self.seeds[seat], stop) {
                Err(Error::Fault(fault)) => {
                    self.fault = Some(fault);
                    return Ok(());
                }
                chosen => answer = Some(chosen?),
            }
        }
    }
}

pub struct Pool<'a> {
    pub opening: &'a Opening,
    pub bots: &'a [Bot],
    /// For each bot, the index of the first that is the same guest, and so shares its batches.
    pub queues: &'a [usize],
    pub schedule: Schedule<'a>,
    /// How many games may be in flight. At the sum of the guests' sizes, some batch is always full.
    pub size: usize,
    pub threads: usize,
    /// The bytes of an observation, and the number of actions.
    pub widths: (usize, usize),
}

impl Pool<'_> {
    /// Plays rows `0..games` of the schedule. They may end in any order.
    pub fn play<H: Host>(&self, games: usize, host: &mut H) -> Result<(), H::Error> {
        let (mut moving, mut still_moving, mut requests) = (Vec::new(), Vec::new(), Vec::new());
        let mut waiting: Vec<Vec<Seated>> = self.bots.iter().map(|_| Vec::new()).collect();
        let (mut rows, mut in_flight) = (0..games, 0);
        let cost = self.bots.iter().map(Bot::cost).max().unwrap_or(1);
        loop {
            for row in rows.by_ref().take(self.size - in_flight) {
                moving.push(self.seat(row));
                host.begin(&moving[moving.len() - 1])?;
                in_flight += 1;
            }
            if moving.is_empty() {
                let Some(queue) = self.fullest(&waiting) else { return Ok(()) };
                let kept = waiting[queue].len().saturating_sub(self.batch_size(queue));
                moving.extend(waiting[queue].drain(kept..));
                self.ask_batch(&mut moving, &mut requests, host)?;
            }
            self.play_on(&mut moving, cost, host)?;
            for mut game in moving.drain(..) {
                let Some(request) = game.request() else {
                    let playout = game.state.playout(self.opening.decisions());
                    host.end(&mut game, playout)?;
                    in_flight -= 1;
                    continue;
                };
                game.answer = Some(if let Some(fault) = game.fault.take() {
                    host.forgive(&request, *fault)?;
                    request.random_move()
                } else if self.bots[request.bot].guest() == Some(Guest::Views) {
                    host.choose(&request, game.state.view(request.seat()))?
                } else {
                    waiting[self.queues[request.bot]].push(game);
                    continue;
                });
                still_moving.push(game);
            }
            std::mem::swap(&mut moving, &mut still_moving);
        }
    }

    fn seat(&self, row: usize) -> Seated {
        let (game_seed, lineup) = (self.schedule.game_seed(row as u64), self.schedule.lineup(row as u64));
        let seated = || {
            (0..self.schedule.players).zip(lineup.map(usize::from)).map(|(seat, bot)| (seat, &self.bots[bot]))
        };
        let mut seeds = [0; MAX_SEATS];
        seated().for_each(|(seat, bot)| seeds[usize::from(seat)] = bot.seed(game_seed, seat));
        let state = self.opening.begin(game_seed, Some(Bot::memories_needed(seated())));
        Seated { row, game_seed, lineup, seeds, state, answer: self.opening.first(), fault: None }
    }

    fn batch_size(&self, queue: usize) -> usize {
        if let Some(Guest::Batches { size }) = self.bots[queue].guest() { size } else { 1 }
    }

    /// The queue that fills the largest share of its batch.
    fn fullest(&self, waiting: &[Vec<Seated>]) -> Option<usize> {
        let share = |&queue: &usize| ((waiting[queue].len() as u64) << 32) / self.batch_size(queue) as u64;
        (0..waiting.len()).filter(|&queue| !waiting[queue].is_empty()).max_by_key(share)
    }

    fn ask_batch<H: Host>(
        &self,
        games: &mut [Seated],
        requests: &mut Vec<Request>,
        host: &mut H,
    ) -> Result<(), H::Error> {
        requests.clear();
        requests.extend(games.iter().filter_map(Seated::request));
        let (size, actions) = self.widths;
        let answers = host.choose_many(requests, &mut |observations, masks| {
            for (row, game) in games.iter_mut().enumerate() {
                let seat = game.state.pending().actor as Seat;
                game.state.observe(seat, &mut observations[row * size..], &mut masks[row * actions..]);
            }
        })?;
        games.iter_mut().zip(answers).for_each(|(game, answer)| game.answer = Some(answer));
        Ok(())
    }

    #[inline]
    fn play_on<H: Host>(&self, games: &mut [Seated], cost: usize, host: &mut H) -> Result<(), H::Error> {
        let work = games.len().saturating_mul(cost);
        if work <= LIGHT_WORK {
            return Ok(games.iter_mut().try_for_each(|game| game.play_on(self.bots, &|| false))?);
        }
        host.unattended(&mut |stop| {
            let jobs = games.chunks_mut((LIGHT_WORK / 8).div_ceil(cost));
            let play = |games: &mut [Seated], (): &mut (), stop: Stop| {
                games.iter_mut().try_for_each(|game| check(stop).and_then(|()| game.play_on(self.bots, stop)))
            };
            parallel_for(jobs, self.threads.min(work / LIGHT_WORK), stop, play).map(drop)
        })
    }
}
