//! The stacks of cauldrons and shelves.

use fearless_simd::Simd;
use witchcore::util::lanes::{Bytes, Card, Lanewise, Mask, Pile};
use witchcore::zip_fields;

use super::super::cards::{Cards, FIRST_SHELVES, STACKS};

pub const COLORS: usize = super::super::goods::COLORS as usize;

/// One of the stacks in each lane, or none.
pub type Stack<S> = Card<S, STACKS>;

/// The cards as tables that a lane looks up by how many have been won.
#[derive(Default)]
pub struct StackCards([Columns; STACKS]);

#[derive(Default)]
struct Columns {
    cards: u8,
    cost: [[u8; 16]; COLORS],
    threshold: [u8; 16],
    points: [u8; 16],
    raven: [u8; 16],
}

impl StackCards {
    /// The setup has checked that a stack has at most 16 cards, whose numbers go up to 15.
    pub fn new(cards: &Cards) -> Self {
        let mut tables = Self::default();
        for (columns, potions) in tables.0.iter_mut().zip(&cards.0) {
            columns.cards = potions.len() as u8;
            for (row, potion) in potions.iter().enumerate() {
                for (color, column) in (0..).zip(&mut columns.cost) {
                    column[row] = potion.cost.get(color) as u8;
                }
                columns.threshold[row] = potion.threshold;
                columns.points[row] = potion.points;
                columns.raven[row] = potion.raven.into();
            }
        }
        tables
    }
}

/// What the top card of a stack asks for.
pub struct Top<S: Simd> {
    /// The lanes whose stack is not empty.
    pub exists: Mask<S>,
    pub cost: Pile<S, COLORS>,
    pub threshold: Bytes<S>,
}

#[derive(Clone, Copy)]
pub struct Stacks<'a, S: Simd> {
    cards: &'a StackCards,
    won: [Bytes<S>; STACKS],
    pub ravens: Bytes<S>,
}

impl<S: Simd> Lanewise<S> for Stacks<'_, S> {
    zip_fields!(won, ravens);
}

impl<'a, S: Simd> Stacks<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, cards: &'a StackCards) -> Self {
        Self { cards, won: [Bytes::splat(simd, 0); STACKS], ravens: Bytes::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, won: [u8; STACKS], ravens: u8) {
        for (all, won) in self.won.iter_mut().zip(won) {
            all[lane] = won;
        }
        self.ravens[lane] = ravens;
    }

    #[inline(always)]
    pub fn top(&self, stack: &Stack<S>) -> Top<S> {
        let simd = self.ravens.simd();
        let mut top = Top {
            exists: Mask::splat(simd, false),
            cost: Pile::empty(simd),
            threshold: Bytes::splat(simd, 0),
        };
        for index in 0..STACKS {
            let (columns, won, lanes) = (&self.cards.0[index], self.won[index], stack.kinds[index]);
            top.exists |= lanes & !won.is(columns.cards);
            if index < FIRST_SHELVES.into() {
                for color in 0..COLORS {
                    top.cost.counts[color] |= lanes.then(won.look_up(&columns.cost[color]));
                }
            } else {
                top.threshold |= lanes.then(won.look_up(&columns.threshold));
            }
        }
        top.cost.size = top.cost.counts[0] + top.cost.counts[1] + top.cost.counts[2];
        top
    }

    /// Takes the top card of `stack`, and gives its points.
    #[inline(always)]
    pub fn win(&mut self, stack: &Stack<S>) -> Bytes<S> {
        let mut points = Bytes::splat(self.ravens.simd(), 0);
        for index in 0..STACKS {
            let (columns, won, lanes) = (&self.cards.0[index], self.won[index], stack.kinds[index]);
            points |= lanes.then(won.look_up(&columns.points));
            self.ravens += lanes.then(won.look_up(&columns.raven));
            self.won[index].increment(lanes);
        }
        points
    }
}
