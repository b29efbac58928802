//! Tables: what a person or a Python bot reads of a position.
//!
//! A game shows one field at a time, so a bot pays only for what it reads. A [`TableWriter`] turns the field
//! into Python objects or into JSON, with no form in between.

use super::{Seat, Seating, Seats};
use crate::util::bits::{has, members};

/// All that a table is drawn from.
pub struct Table<'a, Public, Memory> {
    pub public: &'a Public,
    pub memory: &'a Memory,
    /// The seats whose hands are shown.
    pub open: Seats,
}

impl<Public, Memory> Table<'_, Public, Memory> {
    pub fn is_open(&self, seat: Seat) -> bool {
        has(self.open.into(), seat)
    }
}

pub type Names = &'static [&'static str];

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Absent,
    Flag(bool),
    Number(i64),
    Name(&'static str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub enum Group {
    Tuple,
    /// Names in no order. They are written in alphabetical order.
    Set,
    /// A value for each key.
    Map(Names),
    /// A map whose items are written as key, value, key, value. Keys are scalars, and in JSON strings.
    Pairs,
    /// A value for each field of the named tuple class that lives beside the game's Python table.
    Record(&'static str, Names),
}

/// Within one loaded game, two values with equal identities are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity {
    /// What kind of value it is, as the address and length of the constant that names it.
    kind: (usize, usize),
    content: [u64; 4],
}

impl Identity {
    fn new<T: ?Sized>(kind: &'static T, content: [u64; 4]) -> Self {
        Self { kind: (std::ptr::from_ref(kind).addr(), size_of_val(kind)), content }
    }
}

/// Takes a field as scalars and nested groups.
pub trait TableWriter {
    fn scalar(&mut self, value: Scalar);

    /// Writes a group, of all that `items` writes.
    fn group(&mut self, group: Group, items: &mut dyn FnMut(&mut dyn TableWriter));

    /// Writes the one value that `value` writes, or reuses an earlier one with the same identity.
    fn shared(&mut self, identity: Identity, value: &mut dyn FnMut(&mut dyn TableWriter));
}

/// Something that can be a field of a table, or a part of one.
pub trait Show {
    fn show(&self, out: &mut dyn TableWriter);
}

impl<F: Fn(&mut dyn TableWriter)> Show for F {
    fn show(&self, out: &mut dyn TableWriter) {
        self(out);
    }
}

macro_rules! show_scalars {
    ($($scalar:ty: $value:ident => $shown:expr),*) => {$(
        impl Show for $scalar {
            fn show(&self, out: &mut dyn TableWriter) {
                let $value = self;
                out.scalar($shown);
            }
        }
    )*};
}
show_scalars!(
    bool: flag => Scalar::Flag(*flag),
    u8: number => Scalar::Number((*number).into()),
    u16: number => Scalar::Number((*number).into()),
    i64: number => Scalar::Number(*number),
    &'static str: name => Scalar::Name(name),
    String: text => Scalar::Text(text)
);

impl<T: Show> Show for Option<T> {
    fn show(&self, out: &mut dyn TableWriter) {
        match self {
            Some(value) => value.show(out),
            None => out.scalar(Scalar::Absent),
        }
    }
}

fn group<T: Show>(group: Group, items: impl Iterator<Item = T> + Clone) -> impl Show {
    move |out: &mut dyn TableWriter| {
        out.group(group, &mut |out| items.clone().for_each(|item| item.show(out)))
    }
}

pub fn tuple<T: Show>(items: impl Iterator<Item = T> + Clone) -> impl Show {
    group(Group::Tuple, items)
}

/// A tuple with a value for each seat.
pub fn by_seat<T: Show>(seating: Seating, value: impl Fn(Seat) -> T + Clone) -> impl Show {
    tuple((0..seating.0).map(value))
}

/// A map from each name to the value for its index.
pub fn by_name<T: Show>(names: Names, value: impl Fn(u8) -> T + Clone) -> impl Show {
    group(Group::Map(names), (0..names.len() as u8).map(value))
}

/// Writes a named tuple.
pub fn record(out: &mut dyn TableWriter, class: &'static str, fields: Names, values: &[&dyn Show]) {
    out.group(Group::Record(class, fields), &mut |out| values.iter().for_each(|value| value.show(out)));
}

/// A value that `kind` and `key` fully decide, so that it need not be built again while they stay the same.
pub fn shared(kind: &'static str, key: u64, value: impl Fn(&mut dyn TableWriter)) -> impl Show {
    move |out: &mut dyn TableWriter| out.shared(Identity::new(kind, [key, 0, 0, 0]), &mut |out| value(out))
}

/// A map from each of up to fifteen names to its count.
pub fn counts<T: Into<u16>>(names: Names, count: impl Fn(u8) -> T) -> impl Show {
    // The last of the sixteen places tells these apart from `named`, which has the same names.
    let mut counts = [u16::MAX; 16];
    (0..).zip(&mut counts[..names.len()]).for_each(|(index, place)| *place = count(index).into());
    let content =
        std::array::from_fn(|word| (0..4).fold(0, |bits, at| bits << 16 | u64::from(counts[4 * word + at])));
    move |out: &mut dyn TableWriter| {
        let map = by_name(names, |index| counts[usize::from(index)]);
        out.shared(Identity::new(names, content), &mut |out| map.show(out));
    }
}

/// A tuple of the names of the members of a bit set.
pub fn named(names: Names, set: u64) -> impl Show {
    move |out: &mut dyn TableWriter| {
        let members = tuple(members(set).map(|index| names[usize::from(index)]));
        out.shared(Identity::new(names, [set, 0, 0, 0]), &mut |out| members.show(out));
    }
}

/// A set of the names of the members of a bit set.
pub fn name_set(names: Names, set: u64) -> impl Show {
    move |out: &mut dyn TableWriter| {
        let mut members: Vec<_> = members(set).map(|index| names[usize::from(index)]).collect();
        members.sort_unstable();
        group(Group::Set, members.into_iter()).show(out);
    }
}
