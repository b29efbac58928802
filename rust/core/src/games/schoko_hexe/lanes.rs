//! Random games in vector lanes.
//!
//! Without trading, every step turns exactly one card, so many games can advance together, one byte
//! a lane and without a branch. Each lane reads the same random words as the scalar rules.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x32, u8x32, u16x16, u32x8};

use super::{Board, INGREDIENTS, Phase, RECIPE, Reason, StepKind, rng_counter};
use crate::game::{Ending, Playout, Seating, singleton, with_players};
use crate::util::rng::{ChanceRng, Key, bot_seed, scramble};

const LANES: usize = 32;

/// Plays one game from `board` for each of `playouts`. The deck's next word is at `position`.
pub fn play(
    seating: Seating,
    board: &Board,
    position: u32,
    level: Level,
    seeds: impl Fn(usize) -> u64,
    playouts: &mut [Playout],
) {
    let seeds = &seeds;
    dispatch!(level, simd => with_players!(seating, PLAYERS => play_all::<_, PLAYERS>(simd, board, position, seeds, playouts)));
}

#[inline(always)]
fn play_all<S: Simd, const PLAYERS: usize>(
    simd: S,
    board: &Board,
    position: u32,
    seeds: impl Fn(usize) -> u64,
    playouts: &mut [Playout],
) {
    let start = Games::<S, PLAYERS>::new(simd, board);
    for (group, playouts) in playouts.chunks_mut(LANES).enumerate() {
        let (mut deck_keys, mut bot_keys) = (Keys::default(), Keys::default());
        for lane in 0..LANES {
            let seed = seeds(group * LANES + lane);
            deck_keys.set(lane, Key::new(seed));
            bot_keys.set(lane, Key::for_bot(bot_seed(seed, 0), 0));
        }
        let mut games = start;
        let cards = board.deck.total();
        let mut deciding = mask8x32::splat(simd, board.phase == Phase::DrawOrStop);
        let mut busted = mask8x32::splat(simd, false);
        for (left, position) in (1..=cards).rev().zip((position..).step_by(ChanceRng::SOURCES as usize)) {
            let stopping = deciding & bot_keys.below(simd, rng_counter(left, StepKind::Draw), 2).simd_eq(1);
            games.end_turns(deciding, stopping, busted);
            busted = games.turn_cards(deck_keys.below(simd, position, left));
            deciding = !busted;
            if !games.playing.any_true() {
                break;
            }
        }
        let (winners, decisions) = (games.winners.to_array(), games.decisions.to_array());
        for ((playout, winners), decisions) in playouts.iter_mut().zip(winners).zip(decisions) {
            let reason = if winners == 0 { Reason::EmptyDeck } else { Reason::Recipe } as u8;
            *playout = Playout { ending: Ending::won_by(winners), reason, decisions: decisions.into() };
        }
    }
}

#[derive(Default)]
struct Keys {
    low: [u32; LANES],
    high: [u32; LANES],
}

impl Keys {
    #[inline(always)]
    fn set(&mut self, lane: usize, key: Key) {
        (self.low[lane], self.high[lane]) = (key.low, key.high);
    }

    /// Each lane's word at `position`, as a number below `count`.
    #[inline(always)]
    fn below<S: Simd>(&self, simd: S, position: u32, count: u8) -> u8x32<S> {
        let low: u16x16<S> =
            self.eight(simd, 0, position, count).relaxed_narrow(self.eight(simd, 8, position, count));
        let high: u16x16<S> =
            self.eight(simd, 16, position, count).relaxed_narrow(self.eight(simd, 24, position, count));
        low.relaxed_narrow(high)
    }

    #[inline(always)]
    fn eight<S: Simd>(&self, simd: S, first: usize, position: u32, count: u8) -> u32x8<S> {
        let low = u32x8::from_slice(simd, &self.low[first..first + 8]);
        let high = u32x8::from_slice(simd, &self.high[first..first + 8]);
        let words: u32x8<S> = scramble!(low, high, position, Add::add, Mul::mul);
        (words * u32::from(count)) >> 24
    }
}

/// One game in each lane. Sets of kinds and of seats are bits within the lane's byte.
#[derive(Clone, Copy)]
struct Games<S: Simd, const PLAYERS: usize> {
    /// The deck as running totals: entry `k` counts the cards of kinds 0 to `k`.
    totals: [u8x32<S>; INGREDIENTS as usize],
    /// The safe kinds of each seat, clockwise from the one whose turn it is.
    safe: [u8x32<S>; PLAYERS],
    /// The kinds that the seat whose turn it is has, safe or held.
    gathered: u8x32<S>,
    /// The set of just that seat.
    seat: u8x32<S>,
    winners: u8x32<S>,
    decisions: u8x32<S>,
    playing: mask8x32<S>,
}

impl<S: Simd, const PLAYERS: usize> Games<S, PLAYERS> {
    #[inline(always)]
    fn new(simd: S, board: &Board) -> Self {
        let zero = u8x32::splat(simd, 0);
        let (mut totals, mut safe, mut total) = ([zero; INGREDIENTS as usize], [zero; PLAYERS], 0);
        for (kind, totals) in (0..).zip(&mut totals) {
            total += board.deck.get(kind);
            *totals = zero + total;
        }
        for (seat, safe) in Seating(PLAYERS as u8).clockwise(board.seat).zip(&mut safe) {
            *safe = zero + board.safe(seat).kinds().bits() as u8;
        }
        let (gathered, seat) = (zero + board.gathered().bits() as u8, zero + singleton(board.seat));
        Self {
            totals,
            safe,
            gathered,
            seat,
            winners: zero,
            decisions: zero,
            playing: mask8x32::splat(simd, true),
        }
    }

    /// Turns the card of each lane's `rank`, and gives the lanes where it is a witch.
    #[inline(always)]
    fn turn_cards(&mut self, rank: u8x32<S>) -> mask8x32<S> {
        let zero = u8x32::splat(rank.simd, 0);
        // The totals that the rank has not passed shrink. They are those of its kind and the later ones.
        let mut kinds_from = zero;
        let mut is_witch = self.playing;
        for totals in self.totals.iter_mut().rev() {
            let passed = rank.simd_ge(*totals);
            let minus_one = ones(!passed);
            *totals += minus_one;
            kinds_from = kinds_from + kinds_from - minus_one;
            is_witch &= passed;
        }
        self.gathered |= kinds_from & (zero - kinds_from);
        let won = self.playing & self.gathered.simd_eq(RECIPE.bits() as u8);
        self.winners |= self.seat & ones(won);
        self.playing &= !won;
        is_witch
    }

    /// Counts the decisions, and passes the turn on where a seat stops or has met a witch.
    #[inline(always)]
    fn end_turns(&mut self, deciding: mask8x32<S>, stopping: mask8x32<S>, busted: mask8x32<S>) {
        self.decisions -= ones(deciding & self.playing);
        let ending = stopping | busted;
        let kept = stopping.select(self.gathered, self.safe[0]);
        for places in 0..PLAYERS {
            let next = if places + 1 < PLAYERS { self.safe[places + 1] } else { kept };
            self.safe[places] = ending.select(next, self.safe[places]);
        }
        self.gathered = ending.select(self.safe[0], self.gathered);
        let next = self.seat + self.seat;
        let next = next.simd_eq(1 << PLAYERS).select(u8x32::splat(next.simd, 1), next);
        self.seat = ending.select(next, self.seat);
    }
}

/// All bits set in the lanes of `mask`, which is also -1.
#[inline(always)]
fn ones<S: Simd>(mask: mask8x32<S>) -> u8x32<S> {
    mask.to_vector().bitcast()
}
