//! How to play Brew & Fool well: fill the cauldron, part with what it does not need, and hinder the leader.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u64x2};
use witchcore::game::{InfoState, Seat, Strategy, best_of, pack};
use witchcore::util::bits::{FLAGS, IdSet, IndexUnchecked};
use witchcore::util::counts::Kinds;
use witchcore::util::rng::Word;

use super::board::{Board, Phase};
use super::{
    BrewAndFool, CONJURE, Cards, Cauldron, INGREDIENTS, POTION_KINDS, POTION_SIZE, SABOTAGE, SCRY, SPOIL,
    STEAL, Targets, action,
};

/// How many more deposits a cauldron needs for a potion.
#[inline(always)]
fn short_of_potion(cauldron: Cauldron) -> u8 {
    POTION_SIZE.saturating_sub(cauldron.total()).max(POTION_KINDS.saturating_sub(cauldron.kinds().len()))
}

/// How close a seat is to winning: the higher, the closer.
#[inline(always)]
fn threat(cauldron: Cauldron, alike_to_win: u8) -> f32 {
    let most = cauldron.to_array::<8>().into_iter().max().unwrap_or(0);
    0.01 * f32::from(cauldron.total())
        - f32::from(short_of_potion(cauldron)).min(2.0 * f32::from(alike_to_win.saturating_sub(most)))
}

/// The ingredients of which one more would win.
#[inline(always)]
fn would_win(simd: impl Simd, cauldron: Cauldron, alike_to_win: u8, is_royal: bool) -> Kinds {
    let (may_brew, kinds) = (is_royal & (cauldron.total() >= POTION_SIZE - 1), cauldron.kinds());
    let all = Kinds::below(INGREDIENTS);
    let brewing =
        all.kept_if(kinds.len() >= POTION_KINDS) | (all - kinds).kept_if(kinds.len() == POTION_KINDS - 1);
    Kinds::from_bits(cauldron.to_vector(simd).simd_ge(alike_to_win - 1).to_bitmask())
        | brewing.kept_if(may_brew)
}

/// A number for each kind of card.
type Scores<S> = u8x16<S>;

/// `scores` for the ingredients, and those that are listed for the other kinds.
#[inline(always)]
fn with_spells<S: Simd, const N: usize>(scores: Scores<S>, others: [(u8, u8); N]) -> Scores<S> {
    let mut listed = 0;
    for (kind, score) in others {
        listed |= u64::from(score) << (8 * (kind - INGREDIENTS));
    }
    u64x2::simd_from(scores.simd, [scores.bitcast::<u64x2<S>>()[0], listed]).bitcast()
}

/// The `kinds` that share the lowest score.
#[inline(always)]
fn least<S: Simd>(kinds: Kinds, scores: Scores<S>) -> Kinds {
    let flags = |byte: u64| pack(FLAGS.at_unchecked(byte as u8).map(u8::from));
    let flags: Scores<S> =
        u64x2::simd_from(scores.simd, [flags(kinds.bits()), flags(kinds.bits() >> 8)]).bitcast();
    // Taking 1 from its flag gives every other kind the highest score that there is.
    let scores = scores | (flags - 1);
    kinds & Kinds::from_bits(scores.simd_eq(scores.reduce_min()).to_bitmask())
}

/// How much a seat wants to keep each kind of card, or to deposit it.
#[inline(always)]
fn usefulness<S: Simd>(simd: S, cauldron: Cauldron, hand: Cards) -> Scores<S> {
    let (deposited, held) = (cauldron.to_vector(simd), hand.to_vector(simd));
    let is_new = deposited.simd_lt(u8::from(cauldron.kinds().len() < POTION_KINDS));
    let scores = is_new.select(u8x16::splat(simd, 10) - held.min(3), (deposited + held).saturating_add(2));
    with_spells(scores, [(SPOIL, 5), (STEAL, 3), (CONJURE, 3), (SCRY, 0)])
}

/// How loath a seat is to play each kind of card. A lone fool loses nothing, but many fools are all fined.
#[inline(always)]
fn reluctance<S: Simd>(simd: S, board: &Board, seat: Seat, hand: Cards) -> Scores<S> {
    let fooling = select_unpredictable(board.hand_size(seat) <= 1, 4, 16);
    let scores = usefulness(simd, board.cauldron(seat), hand).saturating_add(4);
    with_spells(scores, [(SPOIL, 0), (CONJURE, 2), (STEAL, 2), (SCRY, 16), (SABOTAGE, fooling)])
}

impl Strategy for BrewAndFool {
    #[inline(always)]
    fn heuristic(
        &self,
        InfoState { seat, public: board, memory }: InfoState<Self>,
        legal: &IdSet,
        rng: Word,
    ) -> u8 {
        let (cauldron, hand) = (board.cauldron(seat), memory.known[usize::from(seat)]);
        let kinds = |first| Kinds::from_bits(legal.window(first));
        let deposits = || -> Kinds { legal.group(action::DEPOSIT, INGREDIENTS) };
        dispatch!(Level::baseline(), simd => match board.phase {
            Phase::Play => {
                let scores = reluctance(simd, board, seat, hand);
                let favorites = least(kinds(action::PLAY), scores);
                // The appeal is the same for all, but it decides how their luck is rounded.
                let appeal = |kind| 4.0 - 0.25 * f32::from(scores.as_array().at_unchecked(kind));
                action::PLAY + best_of(favorites, |kind| appeal(kind) + 0.1 * rng.fraction(kind))
            }
            Phase::Fine => {
                action::GIVE + least(kinds(action::GIVE), usefulness(simd, cauldron, hand)).first_unchecked()
            }
            Phase::Cast => {
                action::TARGET
                    + best_of(Targets::from_bits(legal.window(action::TARGET)), |places| {
                        threat(board.cauldron(self.seating.after(seat, places + 1)), self.alike_to_win)
                    })
            }
            Phase::Spoil(victim) => {
                let spoiled = |kind| board.cauldron(victim) - Cauldron::one(kind);
                action::SPOIL
                    + best_of(kinds(action::SPOIL), |kind| {
                        -threat(spoiled(kind), self.alike_to_win) - 0.1 * f32::from(spoiled(kind).get(kind))
                    })
            }
            _ if deposits().is_empty() => action::SKIP,
            _ => {
                let winning = deposits() & would_win(simd, cauldron, self.alike_to_win, seat == board.royal);
                let offered = select_unpredictable(winning.is_empty(), deposits(), winning);
                action::DEPOSIT + least(offered, !usefulness(simd, cauldron, hand)).first_unchecked()
            }
        })
    }
}
