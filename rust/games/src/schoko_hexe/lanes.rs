//! Random games in vector lanes.
//!
//! Without trading, every step turns exactly one card. So all lanes have as many cards left, read their
//! random words at the same positions, and advance without a branch. The game is small enough to stay in
//! registers, for which the number of players is a constant and sets of kinds are the bits of a byte.

use fearless_simd::{Level, Simd, dispatch};
use witchcore::game::{Ending, Playout, RandomGame, Seating, singleton};
use witchcore::util::lanes::{Bytes, Mask, Words};
use witchcore::util::rng::ChanceRng;
use witchcore::with_players;

use super::{Board, DECK, INGREDIENTS, Phase, RECIPE, Reason, SchokoHexe, StepKind, action, rng_counter};

/// As [`Rules::play_in_lanes`](witchcore::game::Rules::play_in_lanes).
pub fn play(
    rules: &SchokoHexe,
    start: &RandomGame<SchokoHexe>,
    level: Level,
    seeds: impl Fn(usize) -> u64,
    playouts: &mut [Playout],
) -> bool {
    if rules.trading || !matches!(start.world.public.phase, Phase::Card | Phase::DrawOrStop) {
        return false;
    }
    let seeds = &seeds;
    dispatch!(level, simd => {
        with_players!(rules.seating, PLAYERS => play_all::<_, PLAYERS>(simd, start, seeds, playouts))
    });
    true
}

#[inline(always)]
fn play_all<S: Simd, const PLAYERS: usize>(
    simd: S,
    start: &RandomGame<SchokoHexe>,
    seeds: impl Fn(usize) -> u64,
    playouts: &mut [Playout],
) {
    let (board, width) = (&start.world.public, Bytes::<S>::LANES);
    let opening = Games::<S, PLAYERS>::new(simd, board);
    let (mut deck, mut bots) = (Words::new(simd, 0), Words::new(simd, 0));
    for (first, playouts) in (0..).step_by(width).zip(playouts.chunks_mut(width)) {
        for lane in 0..playouts.len() {
            let game = start.with_seed(seeds(first + lane));
            deck.set_lane(lane, game.chance_rng.key(), game.chance_rng.position(DECK));
            bots.set_lane(lane, game.bots, 0);
        }
        let mut games = opening;
        let mut deciding = Mask::splat(simd, board.phase == Phase::DrawOrStop);
        let mut busted = Mask::splat(simd, false);
        for (left, ahead) in (1..=board.deck.total()).rev().zip((0..).step_by(ChanceRng::SOURCES as usize)) {
            let stopping = deciding & bots.peek_below(rng_counter(left, StepKind::Draw), 2).is(action::STOP);
            games.end_turns(deciding, stopping, busted);
            busted = games.turn_cards(deck.peek_below(ahead, left));
            deciding = !busted;
            if !games.playing.any() {
                break;
            }
        }
        let Games { winners, decisions, turn, .. } = games;
        let reasons = winners.is(0).select(Reason::EmptyDeck as u8, Reason::Recipe as u8);
        for (lane, playout) in playouts.iter_mut().enumerate() {
            let ending = Ending::won_by(winners[lane]);
            *playout = Playout {
                ending,
                reason: reasons[lane],
                decisions: decisions[lane].into(),
                turns: turn[lane].into(),
            };
        }
    }
}

/// One game in each lane.
#[derive(Clone, Copy)]
struct Games<S: Simd, const PLAYERS: usize> {
    /// The deck as running totals: entry `k` counts the cards of kinds 0 to `k`.
    totals: [Bytes<S>; INGREDIENTS as usize],
    /// The safe kinds of each seat, clockwise from the one whose turn it is.
    safe: [Bytes<S>; PLAYERS],
    /// The kinds that the seat whose turn it is has, safe or held.
    gathered: Bytes<S>,
    /// The set of just that seat.
    seat: Bytes<S>,
    winners: Bytes<S>,
    decisions: Bytes<S>,
    turn: Bytes<S>,
    playing: Mask<S>,
}

impl<S: Simd, const PLAYERS: usize> Games<S, PLAYERS> {
    #[inline(always)]
    fn new(simd: S, board: &Board) -> Self {
        let zero = Bytes::splat(simd, 0);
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
            turn: zero + board.turn.0,
            playing: Mask::splat(simd, true),
        }
    }

    /// Turns the card of each lane's `rank`, and gives the lanes where it is a witch.
    #[inline(always)]
    fn turn_cards(&mut self, rank: Bytes<S>) -> Mask<S> {
        let zero = Bytes::splat(rank.simd(), 0);
        let is_witch = rank.at_least(self.totals[usize::from(INGREDIENTS) - 1]);
        // The totals that the rank has not passed shrink. They are those of its kind and the later ones.
        let mut kinds_from = zero;
        for totals in self.totals.iter_mut().rev() {
            let is_reached = !rank.at_least(*totals);
            totals.decrement(is_reached);
            kinds_from += kinds_from;
            kinds_from.increment(is_reached);
        }
        self.gathered |= kinds_from & (zero - kinds_from);
        let won = self.playing & self.gathered.is(RECIPE.bits() as u8);
        self.winners |= won.then(self.seat);
        self.playing &= !won;
        is_witch
    }

    /// Counts the decisions, and passes the turn on where a seat stops or has met a witch.
    #[inline(always)]
    fn end_turns(&mut self, deciding: Mask<S>, stopping: Mask<S>, busted: Mask<S>) {
        self.decisions.increment(deciding & self.playing);
        let ending = stopping | busted;
        self.turn.increment(ending & self.playing);
        let kept = stopping.select(self.gathered, self.safe[0]);
        for places in 0..PLAYERS {
            let next = if places + 1 < PLAYERS { self.safe[places + 1] } else { kept };
            self.safe[places].set(ending, next);
        }
        self.gathered.set(ending, self.safe[0]);
        let next = self.seat + self.seat;
        self.seat.set(ending, next.is(1 << PLAYERS).select(1, next));
    }
}
