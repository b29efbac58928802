//! How to play Schoko-Hexe well.

use std::sync::Arc;

use witchcore::game::{InfoState, Seat, Solution, Strategy, unsolvable};
use witchcore::util::bits::IdSet;
use witchcore::util::error::Result;
use witchcore::util::rng::Word;
use witchcore::util::threads::Progress;

use super::{Board, INGREDIENTS, Offer, Phase, RECIPE, SchokoHexe, WITCH, action, solver};

/// What a new ingredient is worth to a seat that lacks 1 to 6: the last ones take longest to find.
const WORTH: [f32; 7] = [0.0, 1.0, 0.54, 0.32, 0.2, 0.12, 0.1];
/// How much bolder to be when the best rival lacks 1 to 6 ingredients. Both tables are fitted to
/// perfect two-player play.
const BOLDNESS: [f32; 7] = [0.0, 2.7, 1.1, 0.98, 0.79, 0.72, 0.68];

/// What a turn's finds are worth, by how many ingredients the seat lacked before them and lacks with them.
const AT_RISK: [[f32; 7]; 7] = {
    let (mut table, mut index) = ([[0.0; 7]; 7], 7);
    while index < 7 * 7 {
        let (before, now) = (index / 7, index % 7);
        if now < before {
            table[before][now] = table[before - 1][now] + WORTH[before];
        }
        index += 1;
    }
    table
};

#[inline(always)]
fn lacking(board: &Board, seat: Seat) -> u8 {
    (RECIPE - board.safe(seat).kinds()).len()
}

impl SchokoHexe {
    /// Whether one more card is expected to gain more than it puts at risk.
    #[inline(always)]
    fn should_draw(&self, board: &Board) -> bool {
        let missing = RECIPE - board.gathered();
        let useful: u8 =
            (0..INGREDIENTS).map(|kind| board.deck.get(kind) * u8::from(missing.contains(kind))).sum();
        let at_risk = AT_RISK[usize::from(lacking(board, board.seat))][usize::from(missing.len())];
        let mut rival = INGREDIENTS;
        for places in 1..self.seating.0 {
            rival = rival.min(lacking(board, self.seating.after(board.seat, places)));
        }
        let gain = f32::from(useful) * WORTH[usize::from(missing.len())] * BOLDNESS[usize::from(rival)];
        gain >= f32::from(board.deck.get(WITCH)) * at_risk
    }
}

/// A trade is good unless it hands the other side the game.
fn helps(board: &Board, seat: Seat, other: Seat) -> bool {
    lacking(board, other) > 1 || lacking(board, seat) == 1
}

impl Strategy for SchokoHexe {
    #[inline(always)]
    fn heuristic(
        &self,
        InfoState { seat, public: board, .. }: InfoState<Self>,
        legal: &IdSet,
        _rng: Word,
    ) -> u8 {
        match board.phase {
            Phase::Answer(_) if helps(board, seat, board.seat) => action::ACCEPT,
            Phase::Answer(_) => action::REFUSE,
            Phase::Offer => {
                let offers =
                    legal.iter().filter(|&id| id >= action::OFFER).map(|id| (id, self.offer(seat, id)));
                let agreeable = offers.filter(|&(_, Offer { asked, .. })| {
                    helps(board, seat, asked) && helps(board, asked, seat)
                });
                let best = agreeable
                    .max_by_key(|&(_, offer)| (lacking(board, offer.asked), !board.deck.get(offer.get)));
                best.map_or(action::SKIP, |(id, _)| id)
            }
            _ if self.should_draw(board) => action::DRAW,
            _ => action::STOP,
        }
    }

    fn solve(&self, progress: Progress) -> Result<Arc<dyn Solution<Self>>> {
        if self.seating.0 != 2 {
            return Err(unsolvable());
        }
        Ok(solver::solve_once(self.deck, progress)?)
    }
}
