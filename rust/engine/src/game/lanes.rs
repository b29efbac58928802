//! Shares random games out to vector lanes, for a game that goes by rounds.
//!
//! Some hundreds of games, in a [`Group`] for each vector, play one round after another together. Between
//! rounds, games from the last group move into the lanes of those that have ended, so few lanes idle.
//!
//! From any position but the opening, the scalar rules first finish the round in progress, once for each
//! game. They also play, from the start, any game whose numbers could outgrow a byte.

use std::ops::Range;

use fearless_simd::{Level, Simd};

use super::{Ending, Playout, RandomGame, Rules, WorldOf};
use crate::util::bits::{bit, has, lowest, members, size};
use crate::util::lanes::{Bytes, Lanewise, MAX_LANES, Mask, Words};
use crate::util::rng::{ChanceRng, Key};

/// How many games play their rounds together. More would leave fewer lanes idle, but fit no cache.
pub const LANE_BATCH: usize = 512;

/// One game in each lane.
pub trait Group<S: Simd, G: Rules>: Copy + Lanewise<S> {
    /// Puts into `lane` the opening, or a position in which a round has just ended.
    fn set_lane(&mut self, lane: usize, world: &WorldOf<G>);

    /// The lanes that the next round could take past 255.
    fn could_overflow(&self) -> Mask<S>;

    /// Plays a round, counted from 0, in `lanes`, and gives those whose game goes on.
    fn play_round(&mut self, round: u16, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Mask<S>;

    /// The winners and the reason of each game that the last round ended, or that is `truncated` now.
    fn endings(&self, truncated: Mask<S>) -> (Bytes<S>, Bytes<S>);
}

/// The random words of a group: the seats', and those of each source of chance.
#[derive(Clone, Copy)]
pub struct GroupRng<S: Simd> {
    pub bots: Words<S>,
    chance: [Words<S>; ChanceRng::SOURCES as usize],
}

impl<S: Simd> GroupRng<S> {
    #[inline(always)]
    pub fn chance(&mut self, source: u8) -> &mut Words<S> {
        &mut self.chance[usize::from(source)]
    }
}

/// A group, and which game is in which of its lanes.
#[derive(Clone, Copy)]
struct Running<S: Simd, T> {
    group: T,
    rng: GroupRng<S>,
    /// The set of the lanes that hold a game.
    busy: u64,
    /// The index of each lane's game, and the key of its seats.
    games: [(usize, Key); MAX_LANES],
}

impl<S: Simd, T: Lanewise<S>> Running<S, T> {
    #[inline(always)]
    fn new(simd: S, group: T) -> Self {
        let rng = GroupRng { bots: Words::new(simd, 1), chance: [Words::new(simd, ChanceRng::SOURCES); _] };
        Self { group, rng, busy: 0, games: [(0, Key::default()); _] }
    }

    /// The lowest idle lane. It is past the vector's end if there is none.
    #[inline(always)]
    fn idle_lane(&self) -> usize {
        lowest(!self.busy).into()
    }

    #[inline(always)]
    fn admit<G: Rules>(&mut self, lane: usize, index: usize, game: &RandomGame<G>) {
        self.rng.bots.set_lane(lane, game.bots, game.decisions);
        for (source, words) in (0..).zip(&mut self.rng.chance) {
            words.set_lane(lane, game.chance_rng.key(), game.chance_rng.position(source));
        }
        self.games[lane] = (index, game.bots);
        self.busy |= 1 << lane;
    }

    /// Moves games from `other` into the idle lanes.
    #[inline(always)]
    fn fill_from(&mut self, other: &mut Self) {
        while other.busy != 0 && self.idle_lane() < Bytes::<S>::LANES {
            let (lane, their_lane) = (self.idle_lane(), usize::from(lowest(other.busy)));
            self.group.take_over(lane, &mut other.group, their_lane);
            self.rng.bots.take_over(lane, &other.rng.bots, their_lane);
            for (ours, theirs) in self.rng.chance.iter_mut().zip(&other.rng.chance) {
                ours.take_over(lane, theirs, their_lane);
            }
            self.games[lane] = other.games[their_lane];
            (self.busy, other.busy) = (self.busy | 1 << lane, other.busy ^ 1 << their_lane);
        }
    }
}

/// Dissolves the last group for as long as its games fit into the others.
#[inline(always)]
fn compact<S: Simd, T: Lanewise<S>>(batch: &mut Vec<Running<S, T>>) {
    let games: usize = batch.iter().map(|running| usize::from(size(running.busy))).sum();
    while batch.len() > games.div_ceil(Bytes::<S>::LANES) {
        let (last, others) = batch.split_last_mut().expect("the batch is not empty");
        for running in others {
            running.fill_from(last);
        }
        batch.truncate(batch.len() - 1);
    }
}

/// Random games from one position.
pub struct LaneJob<'a, G: Rules> {
    pub rules: &'a G,
    pub start: &'a RandomGame<G>,
    /// Unless `start` is the opening: the same rules, but truncated after the round in progress.
    pub lead_in: Option<G>,
    /// The rounds that the lanes play before a game is truncated. There must be at least one.
    pub rounds: Range<u16>,
    pub level: Level,
}

impl<G: Rules> LaneJob<'_, G> {
    /// Plays a game for each of `playouts`, in copies of `blank`.
    #[inline(always)]
    pub fn play<S: Simd, T: Group<S, G>>(
        &self,
        simd: S,
        mut blank: T,
        seeds: &dyn Fn(usize) -> u64,
        playouts: &mut [Playout],
    ) {
        if self.lead_in.is_none() {
            for lane in 0..Bytes::<S>::LANES.min(playouts.len()) {
                blank.set_lane(lane, &self.start.world);
            }
        }
        let blank = Running::new(simd, blank);
        let mut batch = Vec::with_capacity(playouts.len().min(LANE_BATCH).div_ceil(Bytes::<S>::LANES));
        let mut game = self.start.with_seed(0);
        for first in (0..playouts.len()).step_by(LANE_BATCH) {
            for index in first..playouts.len().min(first + LANE_BATCH) {
                // Only a lead-in changes the position.
                match self.lead_in {
                    Some(_) => game.restart(self.start, seeds(index)),
                    None => game.reseed(seeds(index)),
                }
                self.begin(&blank, &mut batch, (index, &mut game), &mut playouts[index]);
            }
            for round in self.rounds.clone() {
                for running in &mut batch {
                    self.play_round(simd, running, round, seeds, playouts);
                }
                compact(&mut batch);
                if batch.is_empty() {
                    break;
                }
            }
        }
    }

    /// Gives a game a lane, unless it ends in the round in progress.
    #[inline(always)]
    fn begin<S: Simd, T: Group<S, G>>(
        &self,
        blank: &Running<S, T>,
        batch: &mut Vec<Running<S, T>>,
        (index, game): (usize, &mut RandomGame<G>),
        playout: &mut Playout,
    ) {
        if let Some(lead_in) = &self.lead_in {
            *playout = game.finish(lead_in, self.level);
            if !playout.ending.truncated {
                return;
            }
        }
        if batch.last().is_none_or(|running| running.idle_lane() == Bytes::<S>::LANES) {
            // Unlike `push`, this copies the group's kilobytes only once.
            batch.extend_from_slice(std::slice::from_ref(blank));
        }
        let running = batch.last_mut().expect("there is a group with an idle lane");
        let lane = running.idle_lane();
        if self.lead_in.is_some() {
            running.group.set_lane(lane, &game.world);
        }
        running.admit(lane, index, game);
    }

    /// Plays a round in one group, and writes down the games that leave it.
    #[inline(always)]
    fn play_round<S: Simd>(
        &self,
        simd: S,
        running: &mut Running<S, impl Group<S, G>>,
        round: u16,
        seeds: &dyn Fn(usize) -> u64,
        playouts: &mut [Playout],
    ) {
        let Running { group, rng, busy, games } = running;
        for lane in members(*busy & group.could_overflow().to_bits()) {
            let (index, _) = games[usize::from(lane)];
            playouts[index] = self.start.with_seed(seeds(index)).finish(self.rules, self.level);
            *busy ^= bit(lane);
        }
        let going_on = group.play_round(round, Mask::from_bits(simd, *busy), rng);
        let truncated = going_on & Mask::splat(simd, round + 1 == self.rounds.end);
        let ended = *busy & (!going_on | truncated).to_bits();
        if ended == 0 {
            return;
        }
        let ((winners, reasons), truncated) = (group.endings(truncated), truncated.to_bits());
        for lane in members(ended) {
            let (truncated, lane) = (has(truncated, lane), usize::from(lane));
            let (index, key) = games[lane];
            let decisions = rng.bots.position(lane, key) - self.start.decisions;
            let ending = Ending { winners: winners[lane], truncated };
            playouts[index] =
                Playout { ending, reason: reasons[lane], decisions, turns: u32::from(round) + 1 };
        }
        *busy ^= ended;
    }
}
