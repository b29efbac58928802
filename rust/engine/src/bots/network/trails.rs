//! What a first layer made of earlier observations. A seat's next one differs in few bytes, so only the changes
//! need to be added. The sums are exact, and so an output never depends on the trail that its row follows.

use super::{LANES, ROWS};

/// The bits of one vector, on a cache line of their own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Line(pub [u32; LANES]);

/// For each trail, the inputs that were last seen on it and then their sums. Both begin at 0.
#[derive(Default)]
pub struct Trails {
    /// The trail of each row of a batch, or of none.
    pub by_row: Vec<usize>,
    lines: Vec<Line>,
    inputs: usize,
    width: usize,
}

impl Trails {
    /// Makes room for a layer with so many vectors of inputs and of sums.
    pub fn prepare(&mut self, inputs: usize, sums: usize) {
        (self.inputs, self.width) = (inputs, inputs + sums);
        let needed = self.by_row.iter().max().map_or(0, |last| (last + 1) * self.width);
        self.lines.resize(needed.max(self.lines.len()), Line::default());
    }

    #[inline(always)]
    pub fn inputs(&mut self, row: usize) -> &mut [Line] {
        &mut self.lines[self.by_row[row] * self.width..][..self.inputs]
    }

    /// The sums of the rows from number `first` on.
    #[inline(always)]
    pub fn sums(&mut self, first: usize) -> Sums<'_> {
        let mut starts = [0; ROWS];
        for (start, trail) in starts.iter_mut().zip(&self.by_row[first..]) {
            *start = trail * self.width + self.inputs;
        }
        Sums { lines: &mut self.lines, starts, are_carried: true }
    }
}

/// Where a layer's sums go, for some rows.
pub struct Sums<'a> {
    lines: &'a mut [Line],
    starts: [usize; ROWS],
    /// Whether they go on from what is there, and not from 0.
    pub are_carried: bool,
}

impl<'a> Sums<'a> {
    /// For rows of `width` vectors that follow no trail.
    #[inline(always)]
    pub fn fresh(lines: &'a mut Vec<Line>, width: usize) -> Self {
        lines.resize(lines.len().max(ROWS * width), Line::default());
        let mut starts = [0; ROWS];
        (0..ROWS).for_each(|row| starts[row] = row * width);
        Self { lines, starts, are_carried: false }
    }

    /// `count` vectors of a row, from number `first` on.
    #[inline(always)]
    pub fn of(&mut self, row: usize, first: usize, count: usize) -> &mut [Line] {
        &mut self.lines[self.starts[row] + first..][..count]
    }
}
