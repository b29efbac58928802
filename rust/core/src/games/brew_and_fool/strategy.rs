//! How to play Brew & Fool well: fill the cauldron, part with what it does not need, and hinder the leader.

use super::board::{Board, Phase, wins};
use super::{
    BrewAndFool, CONJURE, Cards, Cauldron, INGREDIENTS, OF_ONE_KIND, POTION_KINDS, POTION_SIZE, SABOTAGE,
    SCRY, SPOIL, STEAL, Targets, action,
};
use crate::game::{InfoState, Seat, Strategy, best_of};
use crate::util::bits::IdSet;
use crate::util::counts::Kinds;
use crate::util::rng::Word;

/// How many more deposits a cauldron needs for a potion.
fn short_of_potion(cauldron: Cauldron) -> u8 {
    POTION_SIZE.saturating_sub(cauldron.total()).max(POTION_KINDS.saturating_sub(cauldron.kinds().len()))
}

/// How close a seat is to winning: the higher, the closer.
fn threat(cauldron: Cauldron) -> f32 {
    let most = cauldron.to_array::<8>().into_iter().max().unwrap_or(0);
    0.01 * f32::from(cauldron.total())
        - f32::from(short_of_potion(cauldron)).min(2.0 * f32::from(OF_ONE_KIND.saturating_sub(most)))
}

/// How much a seat wants to keep a card, or to deposit it.
fn usefulness(cauldron: Cauldron, hand: Cards, kind: u8) -> f32 {
    match kind {
        SPOIL => 2.5,
        STEAL | CONJURE => 1.5,
        SCRY => 0.0,
        _ if cauldron.get(kind) == 0 && cauldron.kinds().len() < POTION_KINDS => {
            5.0 - 0.5 * f32::from(hand.get(kind).min(3))
        }
        _ => 1.0 + 0.5 * f32::from(cauldron.get(kind) + hand.get(kind)),
    }
}

impl BrewAndFool {
    /// How much a seat wants to play a card. A lone fool loses nothing, but many fools are all fined.
    fn appeal(board: &Board, seat: Seat, hand: Cards, kind: u8) -> f32 {
        match kind {
            SPOIL => 4.0,
            CONJURE | STEAL => 3.5,
            SABOTAGE if board.hand_size(seat) <= 1 => 3.0,
            SCRY | SABOTAGE => 0.0,
            _ => 3.0 - 0.5 * usefulness(board.cauldron(seat), hand, kind),
        }
    }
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
                action::PLAY
                    + best_of(kinds(action::PLAY), |kind| {
                        Self::appeal(board, seat, hand, kind) + 0.1 * rng.fraction(kind)
                    })
            }
            Phase::Fine => {
                action::GIVE + best_of(kinds(action::GIVE), |kind| -usefulness(cauldron, hand, kind))
            }
            Phase::Cast => {
                action::TARGET
                    + best_of(Targets::from_bits(legal.window(action::TARGET)), |places| {
                        threat(board.cauldron(self.seating.after(seat, places + 1)))
                    })
            }
            Phase::Spoil(victim) => {
                let spoiled = |kind| board.cauldron(victim) - Cauldron::one(kind);
                action::SPOIL
                    + best_of(kinds(action::SPOIL), |kind| {
                        -threat(spoiled(kind)) - 0.1 * f32::from(spoiled(kind).get(kind))
                    })
            }
            _ if deposits().is_empty() => action::SKIP,
            _ => {
                let wins_now = |kind| {
                    f32::from(u8::from(wins(cauldron + Cauldron::one(kind), kind, seat == board.royal)))
                };
                action::DEPOSIT
                    + best_of(deposits(), |kind| 1000.0 * wins_now(kind) + usefulness(cauldron, hand, kind))
            }
        }
    }
}
