//! Backward induction, in layers by the number of ingredients left.
//!
//! A shape's value is a row over all witch counts. Only two layers of rows are alive at a time; what
//! stays is the rows of the shapes that open a turn, and a draw-or-stop bit for everything.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Drawn, Shape};
use crate::{Progress, Result};

/// Finding the shapes takes about this share of the time.
const SEARCH_SHARE: f64 = 0.3;

/// What is kept of one layer.
#[derive(Default)]
pub struct Layer {
    /// Sorted.
    shapes: Box<[Shape]>,
    /// For each shape, the set of witch counts at which drawing beats stopping.
    draws: Vec<u32>,
    /// Sorted.
    openings: Vec<Shape>,
    opening_rows: Vec<f32>,
}

impl Layer {
    pub fn should_draw(&self, shape: Shape, witches: u8) -> bool {
        self.shapes.binary_search(&shape).is_ok_and(|index| self.draws[index] >> witches & 1 != 0)
    }

    /// The value of having to turn a card in an opening shape. With no ingredient left, it is 0.
    pub fn opening_value(&self, shape: Shape, witches: u8) -> f64 {
        let row = |index| index * (self.opening_rows.len() / self.openings.len());
        self.openings
            .binary_search(&shape)
            .map_or(0.0, |index| self.opening_rows[row(index) + usize::from(witches)].into())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.shapes) + size_of_val(&*self.draws) + size_of_val(&*self.opening_rows)
    }
}

/// Values of shapes, one row each.
#[derive(Default)]
struct Rows {
    width: usize,
    index: FxHashMap<Shape, u32>,
    values: Vec<f32>,
}

impl Rows {
    fn clear_for(&mut self, shapes: &[Shape], width: usize) {
        self.width = width;
        self.index.clear();
        self.index.extend(shapes.iter().copied().zip(0..));
        self.values.clear();
        self.values.reserve_exact(shapes.len() * width);
        self.values.resize(shapes.len() * width, 0.0);
    }

    #[inline]
    fn start(&self, shape: Shape) -> usize {
        self.index[&shape] as usize * self.width
    }

    #[inline]
    fn row(&self, shape: Shape) -> &[f32] {
        &self.values[self.start(shape)..][..self.width]
    }
}

/// Gives a layer for each number of ingredients left, from 0.
pub fn solve(opening: Shape, ingredients: u8, witches: u8, progress: Progress) -> Result<Vec<Layer>> {
    let mut layers = find_shapes(opening, ingredients, progress)?;
    let total: usize = layers.iter().map(|layer| layer.shapes.len()).sum();
    let (mut below, mut rows, mut done) = (Rows::default(), Rows::default(), 0);
    for (left, layer) in (0..).zip(&mut layers).skip(1) {
        let mut report = |shapes: usize| {
            progress(SEARCH_SHARE + (1.0 - SEARCH_SHARE) * (done + shapes / 2) as f64 / total as f64)
        };
        rows.clear_for(&layer.shapes, usize::from(witches) + 1);
        sum_ingredients(layer, left, &below, &mut rows, &mut report)?;
        let openings = value_openings(layer, left, &rows);
        let summed = layer.shapes.len();
        choose(layer, left, &openings, &mut rows, &mut |shapes| report(summed + shapes))?;
        layer.opening_rows = openings.values;
        done += summed;
        std::mem::swap(&mut below, &mut rows);
    }
    progress(1.0).map(|()| layers)
}

/// Reports once for every so many shapes.
fn tick(index: usize, report: &mut dyn FnMut(usize) -> Result<()>) -> Result<()> {
    if index.is_multiple_of(1 << 15) { report(index) } else { Ok(()) }
}

fn find_shapes(opening: Shape, ingredients: u8, progress: Progress) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    let mut found = FxHashSet::from_iter([opening]);
    for left in (1..=ingredients).rev() {
        let passed_on = found.iter().flat_map(|shape| [shape.passed_on(true), shape.passed_on(false)]);
        let openings: FxHashSet<_> = passed_on.collect();
        found.extend(openings.into_iter().flat_map(|shape| [shape, shape.passed_on(false)]));
        let mut shapes: Box<[_]> = found.drain().collect();
        shapes.sort_unstable();
        for (index, shape) in shapes.iter().enumerate() {
            tick(index, &mut |_| {
                progress(SEARCH_SHARE * f64::from(ingredients - left) / f64::from(ingredients))
            })?;
            shape.for_each_draw(left, |drawn, _| {
                if let Drawn::GoOn(next) = drawn {
                    found.insert(next);
                }
            });
        }
        let openings = shapes.iter().copied().filter(|shape| shape.is_opening()).collect();
        layers.push(Layer { shapes, openings, ..Layer::default() });
    }
    layers.push(Layer::default());
    layers.reverse();
    Ok(layers)
}

/// Sets each row to the values after each ingredient, summed over its cards.
fn sum_ingredients(
    layer: &Layer,
    left: u8,
    below: &Rows,
    rows: &mut Rows,
    report: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<()> {
    for (index, (shape, sums)) in layer.shapes.iter().zip(rows.values.chunks_mut(rows.width)).enumerate() {
        tick(index, report)?;
        shape.for_each_draw(left, |drawn, cards| match drawn {
            Drawn::Win => sums.iter_mut().for_each(|sum| *sum += f32::from(cards)),
            Drawn::GoOn(_) if left == 1 => {}
            Drawn::GoOn(next) => {
                sums.iter_mut().zip(below.row(next)).for_each(|(sum, value)| *sum += f32::from(cards) * value)
            }
        });
    }
    Ok(())
}

/// The value of turning a card, from the sum over the ingredients and the other seat's value after a witch.
#[inline(always)]
fn draw_value(sum: f32, theirs: &[f32], left: u8, witches: usize) -> f32 {
    (sum - witches as f32 * theirs[witches.saturating_sub(1)]) / (f32::from(left) + witches as f32)
}

/// An opening and its mirror image depend on each other at one witch fewer, so they are valued together.
fn value_openings(layer: &Layer, left: u8, sums: &Rows) -> Rows {
    let mut openings = Rows::default();
    openings.clear_for(&layer.openings, sums.width);
    for &shape in layer.openings.iter().filter(|&&shape| shape <= shape.passed_on(false)) {
        let pair = [shape, shape.passed_on(false)].map(|shape| (sums.row(shape), openings.start(shape)));
        for witches in 0..sums.width {
            for ((sums, mine), (_, theirs)) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                openings.values[mine + witches] =
                    draw_value(sums[witches], &openings.values[theirs..], left, witches);
            }
        }
    }
    openings
}

/// Turns each row of sums into the better of drawing and stopping.
fn choose(
    layer: &mut Layer,
    left: u8,
    openings: &Rows,
    rows: &mut Rows,
    report: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<()> {
    layer.draws.reserve_exact(layer.shapes.len());
    for (index, (shape, values)) in layer.shapes.iter().zip(rows.values.chunks_mut(rows.width)).enumerate() {
        tick(index, report)?;
        let (after_witch, after_stop) =
            (openings.row(shape.passed_on(false)), openings.row(shape.passed_on(true)));
        let mut draws = 0;
        for (witches, (value, theirs)) in values.iter_mut().zip(after_stop).enumerate() {
            let drawing = draw_value(*value, after_witch, left, witches);
            draws |= u32::from(drawing > -theirs) << witches;
            *value = drawing.max(-theirs);
        }
        layer.draws.push(draws);
    }
    Ok(())
}
