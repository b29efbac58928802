//! Exact two-player Schoko-Hexe.

mod layers;
mod shape;

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use witchcore::game::Solution;
use witchcore::util::error::{Error, Result};
use witchcore::util::threads::Progress;

use self::layers::Layer;
use self::shape::{Drawn, Shape};
use super::{Board, Cards, INGREDIENTS, SchokoHexe, WITCH, action};

const MAX_OF_A_KIND: u8 = 8;
const MAX_WITCHES: u8 = 31;
/// Older solutions are forgotten once all together take more than this.
const MAX_KEPT_BYTES: usize = 1 << 29;

static SOLVED: Mutex<Vec<Arc<Solved>>> = Mutex::new(Vec::new());

pub struct Solved {
    deck: Cards,
    layers: Vec<Layer>,
}

/// Solves a deck, unless this process has done so already.
pub fn solve_once(deck: Cards, progress: Progress) -> Result<Arc<Solved>> {
    let most = (0..INGREDIENTS).map(|kind| deck.get(kind)).max().unwrap_or(0);
    if most > MAX_OF_A_KIND || deck.get(WITCH) > MAX_WITCHES {
        return Err(Error::Option(format!(
            "a deck can be solved with at most {MAX_OF_A_KIND} of an ingredient and {MAX_WITCHES} witches, not {most} and {}",
            deck.get(WITCH)
        )));
    }
    let kept = || SOLVED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(solved) = kept().iter().find(|solved| solved.deck == deck) {
        return Ok(solved.clone());
    }
    let (ingredients, witches) = split(deck);
    let solved = Arc::new(Solved {
        deck,
        layers: layers::solve(Shape::opening(deck), ingredients, witches, progress)?,
    });
    let mut kept = kept();
    kept.push(solved.clone());
    while kept.len() > 1
        && kept.iter().flat_map(|solved| &solved.layers).map(Layer::bytes).sum::<usize>() > MAX_KEPT_BYTES
    {
        kept.remove(0);
    }
    Ok(solved)
}

/// The numbers of ingredients and of witches.
fn split(deck: Cards) -> (u8, u8) {
    (deck.total() - deck.get(WITCH), deck.get(WITCH))
}

impl Solved {
    fn stop_value(&self, shape: Shape, left: u8, witches: u8) -> f64 {
        -self.layers[usize::from(left)].opening_value(shape.passed_on(true), witches)
    }

    /// Follows perfect play to the end of the turn, where values are kept.
    fn draw_value(&self, shape: Shape, left: u8, witches: u8, seen: &mut FxHashMap<(Shape, u8), f64>) -> f64 {
        let layer = &self.layers[usize::from(left)];
        if left == 0 || shape.is_opening() {
            return layer.opening_value(shape, witches);
        }
        if let Some(&value) = seen.get(&(shape, left)) {
            return value;
        }
        let mut sum =
            -f64::from(witches) * layer.opening_value(shape.passed_on(false), witches.saturating_sub(1));
        shape.for_each_draw(left, |drawn, cards| {
            sum += f64::from(cards)
                * match drawn {
                    Drawn::Win => 1.0,
                    Drawn::GoOn(next) if self.layers[usize::from(left - 1)].should_draw(next, witches) => {
                        self.draw_value(next, left - 1, witches, seen)
                    }
                    Drawn::GoOn(next) => self.stop_value(next, left - 1, witches),
                };
        });
        *seen.entry((shape, left)).or_insert(sum / f64::from(left + witches))
    }
}

impl Solution<SchokoHexe> for Solved {
    fn value(&self) -> f64 {
        let (left, witches) = split(self.deck);
        self.layers[usize::from(left)].opening_value(Shape::opening(self.deck), witches)
    }

    fn best_action(&self, board: &Board) -> u8 {
        let (left, witches) = split(board.deck);
        if self.layers[usize::from(left)].should_draw(Shape::of(board), witches) {
            action::DRAW
        } else {
            action::STOP
        }
    }

    fn action_values(&self, board: &Board) -> Vec<(u8, f64)> {
        let (shape, (left, witches)) = (Shape::of(board), split(board.deck));
        let drawing = self.draw_value(shape, left, witches, &mut FxHashMap::default());
        vec![(action::DRAW, drawing), (action::STOP, self.stop_value(shape, left, witches))]
    }
}
