//! Backward induction, in layers by the number of ingredients left.
//!
//! A shape's value is a row over all witch counts. Only two layers of rows are alive at a time; what
//! stays is the rows of the shapes that open a turn, and a draw-or-stop bit for everything.

use rustc_hash::{FxHashMap, FxHashSet};
use witchcore::util::error::{Result, require_memory};
use witchcore::util::threads::Progress;

use super::shape::{Drawn, Shape};

/// Finding the shapes takes about this share of the time.
const SEARCH_SHARE: f64 = 0.3;
/// Shapes are looked up in blocks, apart from the branchy work, so that their cache misses overlap.
const BLOCK: usize = 1 << 12;
/// More than the lists of one block take.
const SPARE_BYTES: usize = 1 << 22;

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
    fn clear(&mut self, shapes: usize, width: usize) {
        self.width = width;
        self.values.clear();
        self.values.shrink_to(shapes * width);
        self.values.reserve_exact(shapes * width);
        self.values.resize(shapes * width, 0.0);
    }

    /// Takes over an index that is no longer needed, so that one large one is alive at a time.
    fn index(&mut self, shapes: &[Shape], spare: FxHashMap<Shape, u32>) {
        self.index = spare;
        self.index.clear();
        self.index.shrink_to(shapes.len());
        self.index.extend(shapes.iter().copied().zip(0..));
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
    let passes = 2 * layers.iter().map(|layer| layer.shapes.len()).sum::<usize>();
    let (mut below, mut rows, mut done) = (Rows::default(), Rows::default(), 0);
    let mut report = |shapes: usize| {
        done += shapes;
        progress(SEARCH_SHARE + (1.0 - SEARCH_SHARE) * done as f64 / passes as f64)
    };
    let width = usize::from(witches) + 1;
    for (left, layer) in (0..).zip(&mut layers).skip(1) {
        require_memory(SPARE_BYTES + layer.shapes.len() * (5 * width + 64), "the solution")?;
        rows.clear(layer.shapes.len(), width);
        for (shapes, sums) in layer.shapes.chunks(BLOCK).zip(rows.values.chunks_mut(BLOCK * width)) {
            sum_ingredients(shapes, left, &below, sums);
            report(shapes.len())?;
        }
        rows.index(&layer.shapes, std::mem::take(&mut below.index));
        let openings = value_openings(&layer.openings, left, &rows);
        layer.draws.reserve_exact(layer.shapes.len());
        for (shapes, sums) in layer.shapes.chunks(BLOCK).zip(rows.values.chunks_mut(BLOCK * width)) {
            choose(shapes, left, &openings, sums, &mut layer.draws);
            report(shapes.len())?;
        }
        layer.opening_rows = openings.values;
        std::mem::swap(&mut below, &mut rows);
    }
    Ok(layers)
}

/// Lists where each ingredient leads from some shapes, as `(index of the shape, drawn, cards)`.
fn list_draws(shapes: &[Shape], left: u8, draws: &mut Vec<(usize, Drawn, u8)>) {
    draws.clear();
    for (index, shape) in shapes.iter().enumerate() {
        shape.for_each_draw(left, |drawn, cards| draws.push((index, drawn, cards)));
    }
}

fn find_shapes(opening: Shape, ingredients: u8, progress: Progress) -> Result<Vec<Layer>> {
    let (mut layers, mut draws) = (Vec::new(), Vec::new());
    let mut found = FxHashSet::from_iter([opening]);
    for left in (1..=ingredients).rev() {
        require_memory(SPARE_BYTES + 128 * found.len(), "the solution")?;
        let passed_on = found.iter().flat_map(|shape| [shape.passed_on(true), shape.passed_on(false)]);
        let openings: FxHashSet<_> = passed_on.collect();
        found.extend(openings.into_iter().flat_map(|shape| [shape, shape.passed_on(false)]));
        let mut shapes: Box<[_]> = found.drain().collect();
        shapes.sort_unstable();
        for block in shapes.chunks(BLOCK) {
            progress(SEARCH_SHARE * f64::from(ingredients - left) / f64::from(ingredients))?;
            list_draws(block, left, &mut draws);
            for (_, drawn, _) in &draws {
                found.extend(drawn.next());
            }
        }
        let openings = shapes.iter().copied().filter(|shape| shape.is_opening()).collect();
        layers.push(Layer { shapes, openings, ..Layer::default() });
    }
    layers.push(Layer::default());
    layers.reverse();
    Ok(layers)
}

/// Sets each shape's row to the values after each ingredient, summed over its cards.
fn sum_ingredients(shapes: &[Shape], left: u8, below: &Rows, sums: &mut [f32]) {
    let (width, mut draws) = (sums.len() / shapes.len(), Vec::new());
    list_draws(shapes, left, &mut draws);
    let after = |&(_, drawn, _): &(usize, Drawn, u8)| match drawn {
        Drawn::Win => &[1.0; 32],
        Drawn::GoOn(_) if left == 1 => &[0.0; 32],
        Drawn::GoOn(next) => below.row(next),
    };
    let rows: Vec<&[f32]> = draws.iter().map(after).collect();
    for ((index, _, cards), values) in draws.into_iter().zip(rows) {
        sums[index * width..][..width]
            .iter_mut()
            .zip(values)
            .for_each(|(sum, value)| *sum += f32::from(cards) * value);
    }
}

/// The value of turning a card, from the sum over the ingredients and the other seat's value after a witch.
#[inline(always)]
fn draw_value(sum: f32, after_witch: f32, left: u8, witches: u8) -> f32 {
    (sum - f32::from(witches) * after_witch) / f32::from(left + witches)
}

/// An opening and its mirror image depend on each other at one witch fewer, so they are valued together.
fn value_openings(shapes: &[Shape], left: u8, sums: &Rows) -> Rows {
    let mut openings = Rows::default();
    openings.clear(shapes.len(), sums.width);
    openings.index(shapes, FxHashMap::default());
    for &shape in shapes.iter().filter(|&&shape| shape <= shape.passed_on(false)) {
        let pair = [shape, shape.passed_on(false)].map(|shape| (sums.row(shape), openings.start(shape)));
        for witches in 0..sums.width {
            for ((sums, mine), (_, theirs)) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                let after_witch = openings.values[theirs + witches.saturating_sub(1)];
                openings.values[mine + witches] = draw_value(sums[witches], after_witch, left, witches as u8);
            }
        }
    }
    openings
}

/// Turns each shape's row of sums into the better of drawing and stopping, and notes which that is.
fn choose(shapes: &[Shape], left: u8, openings: &Rows, sums: &mut [f32], draws: &mut Vec<u32>) {
    let passed_on: Vec<_> =
        shapes.iter().map(|shape| [shape.passed_on(false), shape.passed_on(true)]).collect();
    let theirs: Vec<_> =
        passed_on.into_iter().map(|[bust, stop]| (openings.row(bust), openings.row(stop))).collect();
    for (values, (after_witch, after_stop)) in sums.chunks_mut(openings.width).zip(theirs) {
        values[0] = draw_value(values[0], 0.0, left, 0);
        for (index, (value, &after_witch)) in values[1..].iter_mut().zip(after_witch).enumerate() {
            *value = draw_value(*value, after_witch, left, index as u8 + 1);
        }
        draws.push(
            values
                .iter()
                .zip(after_stop)
                .rfold(0, |set, (&drawing, &theirs)| set << 1 | u32::from(drawing > -theirs)),
        );
        values.iter_mut().zip(after_stop).for_each(|(value, theirs)| *value = value.max(-theirs));
    }
}
