//! Runs in which some bots are guests. Games are kept in flight until a guest has a full batch to decide.

use super::{AnyState, AnyView, Opening};
use crate::bots::{Bot, Guest, Notes, Request};
use crate::game::{MAX_SEATS, Playout, Seat};
use crate::run::{Lineup, Schedule};
use crate::util::cpu::{prefetch, prefetch_bytes};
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
    /// `notes` has a row for each, which the guest may change.
    fn choose_many(
        &mut self,
        requests: &[Request],
        observe: &mut dyn FnMut(&mut [u8], &mut [bool]),
        notes: &mut [f64],
    ) -> Result<Vec<u8>, Self::Error>;

    /// Adds a search to those of the guest that has `queue`. `id` is unique among those that have not ended.
    fn begin_search(
        &mut self,
        queue: usize,
        id: usize,
        request: &Request,
        view: &dyn AnyView,
    ) -> Result<(), Self::Error>;

    /// Takes a guest's searches on by one batch at most, and gives the id and the move of each that has ended.
    fn search(&mut self, queue: usize) -> Result<Vec<(usize, u8)>, Self::Error>;

    /// Hears that a compiled bot gave no legal move. Unless this fails, a random move is played for it.
    fn forgive(&mut self, request: &Request, fault: Fault) -> Result<(), Self::Error>;

    fn end(&mut self, game: &mut Seated, playout: Playout) -> Result<(), Self::Error>;

    /// Does long work that asks no guest.
    fn unattended(&mut self, work: &mut (dyn FnMut(Stop) -> Result<()> + Send)) -> Result<(), Self::Error>;
}

/// What a game in flight does next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Start,
    Move(u8),
    Nothing,
}

/// The games that wait for one batched guest, by their places, and what each asks.
#[derive(Default)]
struct Queue {
    places: Vec<usize>,
    requests: Vec<Request>,
    /// A row for each request, if the guest keeps notes.
    notes: Vec<f64>,
    /// How many more are being searched.
    searching: usize,
}

impl Queue {
    fn len(&self) -> usize {
        self.places.len() + self.searching
    }
}

/// A game in flight.
pub struct Seated {
    pub row: usize,
    pub game_seed: u64,
    pub lineup: Lineup,
    /// Each seat's own randomness.
    pub seeds: [u64; MAX_SEATS],
    pub state: Box<dyn AnyState>,
    notes: Notes,
    due: Due,
    fault: Option<Box<Fault>>,
}

impl Seated {
    /// What the game asks of the bot in `seat`, which is to move.
    #[inline(always)]
    fn request(&self, seat: Seat) -> Request {
        let (bot, seed) = (self.lineup[usize::from(seat)].into(), self.seeds[usize::from(seat)]);
        Request { game: self.row, game_seed: self.game_seed, bot, seed, pending: *self.state.pending() }
    }

    /// Makes the move that is due, and plays on until the game ends, a guest must move or a bot fails.
    /// Gives the seat that is then to move.
    #[inline(always)]
    fn play_on(&mut self, bots: &[Bot], stop: Stop) -> Result<Option<Seat>> {
        let mut answer =
            if let Due::Move(id) = std::mem::replace(&mut self.due, Due::Nothing) { Some(id) } else { None };
        loop {
            if let Some(id) = answer {
                self.state.apply(id)?;
            }
            let Some(seat) = self.state.pending().seat() else { return Ok(None) };
            let bot = &bots[usize::from(self.lineup[usize::from(seat)])];
            if bot.guest().is_some() {
                return Ok(Some(seat));
            }
            match self.state.choose(bot, self.seeds[usize::from(seat)], &mut self.notes, stop) {
                Err(Error::Fault(fault)) => {
                    self.fault = Some(fault);
                    return Ok(Some(seat));
                }
                chosen => answer = Some(chosen?),
            }
        }
    }
}

/// Fetches the games that come a little later in `places`. So many are in flight that few stay in the cache.
#[inline(always)]
fn look_ahead(seated: &[Seated], places: &[usize]) {
    // Each stage reads an address from what the one before it has fetched.
    if let [_, _, _, next, _, _, soon, _, _, later, ..] = *places {
        prefetch_bytes(&seated[later], size_of::<Seated>());
        prefetch(std::ptr::from_ref(&*seated[soon].state).cast::<u8>());
        seated[next].state.prefetch();
    }
}

/// Has the games of a queue searched. Each leaves as soon as its own search ends, so batches stay full.
fn search<H: Host>(
    index: usize,
    queue: &mut Queue,
    seated: &mut [Seated],
    due: &mut Vec<usize>,
    host: &mut H,
) -> Result<(), H::Error> {
    queue.searching = queue.len();
    for (place, request) in queue.places.drain(..).zip(queue.requests.drain(..)) {
        host.begin_search(index, place, &request, &*seated[place].state.view(request.seat()))?;
    }
    for (place, action) in host.search(index)? {
        seated[place].due = Due::Move(action);
        due.push(place);
        queue.searching -= 1;
    }
    Ok(())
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
        let mut seated: Vec<Seated> = Vec::new();
        let mut queues: Vec<Queue> = self.bots.iter().map(|_| Queue::default()).collect();
        // The places in `seated` of the games that have a move to make, or have just begun.
        let (mut due, mut still_due) = (Vec::new(), Vec::new());
        let mut rows = 0..games;
        for row in rows.by_ref().take(self.size) {
            due.push(seated.len());
            seated.push(self.seat(row, Notes::default(), host)?);
        }
        let cost = self.bots.iter().map(Bot::cost).max().unwrap_or(1);
        loop {
            if due.is_empty() {
                let Some(queue) = self.fullest(&queues) else { return Ok(()) };
                match self.bots[queue].guest() {
                    Some(Guest::Batches { size, notes }) => {
                        self.ask_batch(&mut queues[queue], (size, notes), &mut seated, &mut due, host)?;
                    }
                    _ => search(queue, &mut queues[queue], &mut seated, &mut due, host)?,
                }
            }
            let is_light = due.len().saturating_mul(cost) <= LIGHT_WORK;
            if !is_light {
                self.play_unattended(&mut seated, cost, host)?;
            }
            for (index, &place) in due.iter().enumerate() {
                look_ahead(&seated, &due[index..]);
                let game = &mut seated[place];
                let mover =
                    if is_light { game.play_on(self.bots, &|| false)? } else { game.state.pending().seat() };
                let Some(seat) = mover else {
                    let playout = game.state.playout(self.opening.decisions());
                    host.end(game, playout)?;
                    if let Some(row) = rows.next() {
                        *game = self.seat(row, std::mem::take(&mut game.notes), host)?;
                        still_due.push(place);
                    }
                    continue;
                };
                let bot = usize::from(game.lineup[usize::from(seat)]);
                if let Some(guest @ (Guest::Batches { .. } | Guest::Searches(_))) = self.bots[bot].guest() {
                    let queue = &mut queues[self.queues[bot]];
                    queue.places.push(place);
                    queue.requests.push(game.request(seat));
                    if let Guest::Batches { notes: width @ 1.., .. } = guest {
                        queue.notes.extend_from_slice(game.notes.of(seat, width));
                    }
                    continue;
                }
                let request = game.request(seat);
                game.due = Due::Move(match game.fault.take() {
                    Some(fault) => host.forgive(&request, *fault).map(|()| request.random_move())?,
                    None => host.choose(&request, game.state.view(seat))?,
                });
                still_due.push(place);
            }
            due.clear();
            std::mem::swap(&mut due, &mut still_due);
        }
    }

    /// Begins a game, in the room of an earlier one's `notes`.
    fn seat<H: Host>(&self, row: usize, mut notes: Notes, host: &mut H) -> Result<Seated, H::Error> {
        notes.clear();
        let (game_seed, lineup) = (self.schedule.game_seed(row as u64), self.schedule.lineup(row as u64));
        let seated = || {
            (0..self.schedule.players).zip(lineup.map(usize::from)).map(|(seat, bot)| (seat, &self.bots[bot]))
        };
        let mut seeds = [0; MAX_SEATS];
        seated().for_each(|(seat, bot)| seeds[usize::from(seat)] = bot.seed(game_seed, seat));
        let state = self.opening.begin(game_seed, Some(Bot::memories_needed(seated())))?;
        let due = self.opening.first().map_or(Due::Start, Due::Move);
        let game = Seated { row, game_seed, lineup, seeds, state, notes, due, fault: None };
        host.begin(&game)?;
        Ok(game)
    }

    /// The queue that fills the largest share of its batch.
    fn fullest(&self, queues: &[Queue]) -> Option<usize> {
        let size = |queue: usize| self.bots[queue].guest().map_or(1, Guest::size);
        let share = |&queue: &usize| ((queues[queue].len() as u64) << 32) / size(queue) as u64;
        (0..queues.len()).filter(|&queue| queues[queue].len() > 0).max_by_key(share)
    }

    /// Has the last `size` games of a queue answered, since those are likeliest to be in the cache.
    fn ask_batch<H: Host>(
        &self,
        queue: &mut Queue,
        (size, width): (usize, usize),
        seated: &mut [Seated],
        due: &mut Vec<usize>,
        host: &mut H,
    ) -> Result<(), H::Error> {
        let (first, (bytes, actions)) = (queue.places.len().saturating_sub(size), self.widths);
        let (places, requests) = (&queue.places[first..], &queue.requests[first..]);
        let notes = &mut queue.notes[first * width..];
        let observe = &mut |observations: &mut [u8], masks: &mut [bool]| {
            for (row, (&place, request)) in places.iter().zip(requests).enumerate() {
                look_ahead(seated, &places[row..]);
                seated[place].state.observe(
                    request.seat(),
                    &mut observations[row * bytes..],
                    &mut masks[row * actions..],
                );
            }
        };
        let answers = host.choose_many(requests, observe, notes)?;
        for (row, (&place, answer)) in places.iter().zip(answers).enumerate() {
            let game = &mut seated[place];
            game.due = Due::Move(answer);
            if width > 0 {
                game.notes.of(requests[row].seat(), width).copy_from_slice(&notes[row * width..][..width]);
            }
        }
        queue.notes.truncate(first * width);
        due.extend(queue.places.drain(first..));
        queue.requests.truncate(first);
        Ok(())
    }

    /// Plays on all games that are due, on threads.
    fn play_unattended<H: Host>(
        &self,
        seated: &mut [Seated],
        cost: usize,
        host: &mut H,
    ) -> Result<(), H::Error> {
        let mut games: Vec<_> = seated.iter_mut().filter(|game| game.due != Due::Nothing).collect();
        let threads = self.threads.min(games.len().saturating_mul(cost) / LIGHT_WORK);
        host.unattended(&mut |stop| {
            let play = |games: &mut [&mut Seated], (): &mut (), stop: Stop| {
                games
                    .iter_mut()
                    .try_for_each(|game| check(stop).and_then(|()| game.play_on(self.bots, stop).map(drop)))
            };
            parallel_for(games.chunks_mut((LIGHT_WORK / 8).div_ceil(cost)), threads, stop, play).map(drop)
        })
    }
}
