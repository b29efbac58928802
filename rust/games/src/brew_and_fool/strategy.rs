//! How to play Brew & Fool well: fill the cauldron, part with what it does not need, and hinder the leader.

use std::hint::select_unpredictable;

use witchcore::game::{InfoState, Seat, Strategy, best_among, best_of};
use witchcore::util::bits::IdSet;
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

/// For each ingredient, whether one more of it would win.
#[inline(always)]
fn would_win(cauldron: Cauldron, alike_to_win: u8, is_royal: bool) -> [bool; INGREDIENTS as usize] {
    let (may_brew, kinds) = (is_royal & (cauldron.total() >= POTION_SIZE - 1), cauldron.kinds().len());
    cauldron
        .to_array()
        .map(|count| (count >= alike_to_win - 1) | may_brew & (kinds + u8::from(count == 0) >= POTION_KINDS))
}

/// A number for each kind of card, padded to whole vectors.
type Scores = [f32; 16];

/// How much a seat wants to keep each kind of card, or to deposit it.
#[inline(always)]
fn usefulness(cauldron: Cauldron, hand: Cards) -> Scores {
    let (deposited, held) = (cauldron.to_array::<8>(), hand.to_array::<8>());
    let lacks_variety = cauldron.kinds().len() < POTION_KINDS;
    let mut scores = [0.0; _];
    for kind in 0..usize::from(INGREDIENTS) {
        let if_new = 5.0 - 0.5 * f32::from(held[kind].min(3));
        let otherwise = 1.0 + 0.5 * f32::from(deposited[kind] + held[kind]);
        scores[kind] = select_unpredictable((deposited[kind] == 0) & lacks_variety, if_new, otherwise);
    }
    for (spell, score) in [(SPOIL, 2.5), (STEAL, 1.5), (CONJURE, 1.5), (SCRY, 0.0)] {
        scores[usize::from(spell)] = score;
    }
    scores
}

/// How much a seat wants to play each kind of card. A lone fool loses nothing, but many fools are all fined.
#[inline(always)]
fn appeal(board: &Board, seat: Seat, hand: Cards) -> Scores {
    let mut scores = usefulness(board.cauldron(seat), hand).map(|useful| 3.0 - 0.5 * useful);
    let fooling = select_unpredictable(board.hand_size(seat) <= 1, 3.0, 0.0);
    for (kind, score) in [(SPOIL, 4.0), (CONJURE, 3.5), (STEAL, 3.5), (SCRY, 0.0), (SABOTAGE, fooling)] {
        scores[usize::from(kind)] = score;
    }
    scores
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
        match board.phase {
            Phase::Play => {
                let mut scores = appeal(board, seat, hand);
                (0..).zip(&mut scores).for_each(|(kind, score)| *score += 0.1 * rng.fraction(kind));
                action::PLAY + best_among(kinds(action::PLAY), scores)
            }
            Phase::Fine => {
                action::GIVE
                    + best_among(kinds(action::GIVE), usefulness(cauldron, hand).map(|useful| -useful))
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
                let (useful, wins) =
                    (usefulness(cauldron, hand), would_win(cauldron, self.alike_to_win, seat == board.royal));
                let scores: [f32; INGREDIENTS as usize] =
                    std::array::from_fn(|kind| useful[kind] + if wins[kind] { 1000.0 } else { 0.0 });
                action::DEPOSIT + best_among(deposits(), scores)
            }
        }
    }
}
