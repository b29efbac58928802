//! Observations. One function both writes them and, on another canvas, names their layout.

use super::{Ring, Seat};

/// A count as one byte of an observation.
#[inline(always)]
pub fn saturate(count: u16) -> u8 {
    count.min(255) as u8
}

pub trait Canvas {
    /// The bytes of the next field, all 0.
    fn field(&mut self, name: &'static str, shape: &[usize]) -> &mut [u8];

    #[inline(always)]
    fn put<const N: usize>(&mut self, name: &'static str, values: [u8; N]) {
        self.field(name, &[N]).copy_from_slice(&values);
    }

    /// A field of `size` flags with at most one set.
    #[inline(always)]
    fn one_of(&mut self, name: &'static str, size: usize, index: Option<u8>) {
        let flags = self.field(name, &[size]);
        if let Some(index) = index {
            flags[usize::from(index)] = 1;
        }
    }

    /// A field of `count` rows.
    #[inline(always)]
    fn rows<const N: usize>(&mut self, name: &'static str, count: usize, row: impl Fn(u8) -> [u8; N]) {
        let shape = [count, N];
        let bytes = self.field(name, &shape[..if N == 1 { 1 } else { 2 }]);
        for (index, bytes) in bytes.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            *bytes = row(index as u8);
        }
    }

    /// A row for each seat, clockwise from the viewer.
    #[inline(always)]
    fn per_seat<const N: usize>(
        &mut self,
        name: &'static str,
        ring: Ring,
        viewer: Seat,
        row: impl Fn(Seat) -> [u8; N],
    ) {
        self.rows(
            name,
            ring.size(),
            #[inline(always)]
            |places| row(ring.after(viewer, places)),
        );
    }

    /// A flag for each seat, clockwise from the viewer, with at most one set.
    #[inline(always)]
    fn seat(&mut self, name: &'static str, ring: Ring, viewer: Seat, seat: Option<Seat>) {
        self.one_of(name, ring.size(), seat.map(|seat| ring.distance(viewer, seat)));
    }
}

/// The part of an observation that is still to be written.
pub struct Row<'a>(pub &'a mut [u8]);

impl Canvas for Row<'_> {
    #[inline(always)]
    fn field(&mut self, _name: &'static str, shape: &[usize]) -> &mut [u8] {
        let (field, rest) = std::mem::take(&mut self.0).split_at_mut(shape.iter().product());
        self.0 = rest;
        field
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub start: usize,
    pub shape: Vec<usize>,
}

/// Where each field of an observation lies.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    scratch: Vec<u8>,
}

impl Layout {
    #[inline]
    pub fn size(&self) -> usize {
        self.scratch.len()
    }
}

impl Canvas for Layout {
    fn field(&mut self, name: &'static str, shape: &[usize]) -> &mut [u8] {
        let start = self.size();
        self.fields.push(Field { name, start, shape: shape.to_vec() });
        self.scratch.resize(start + shape.iter().product::<usize>(), 0);
        &mut self.scratch[start..]
    }
}
