//! How the state is laid out for people, and for models.

use serde::Deserialize;

use super::{Register, Word};

/// A field of the table, or a part of one.
#[derive(Deserialize)]
pub enum Shown {
    Absent,
    Flag(bool),
    Number(i64),
    Text(String),
    Tuple(Vec<Shown>),
    /// Keys and values in turn.
    Pairs(Vec<Shown>),
    Pile(u8),
    /// For each kind, a number for each of its copies, with a bit for each pile that the copy can be in.
    Reaches,
    /// What a register holds. `cases` overrides what a word means by itself.
    Held {
        register: Register,
        cases: Vec<(Word, Shown)>,
    },
    /// As many of `items` as a register says. Those of a map are each a [`Shown::Tuple`] of a key and a value.
    Growing {
        length: Register,
        items: Vec<Shown>,
        is_map: bool,
    },
}

#[derive(Deserialize)]
pub struct Field {
    pub name: String,
    pub shape: Vec<usize>,
    pub features: Vec<Feature>,
}

/// Some bytes of an observation.
#[derive(Deserialize)]
pub enum Feature {
    /// A flag for each seat, set for the viewer's.
    Viewer,
    /// A flag for each of these sites, set for the one at which the game stands.
    Site(Vec<u16>),
    /// How far a number is above 0, up to 255.
    Above(Register),
    /// How far it is below.
    Below(Register),
    /// A flag for each of these words.
    Flags(Register, Vec<Word>),
    /// Which of these words it is, counted from 1.
    Place(Register, Vec<Word>),
    Size(u8),
    /// For each kind, how many the pile surely holds.
    Known(u8),
    /// For each kind, how many more it may hold.
    Possible(u8),
    /// [`Feature::Known`] of the viewer's own pile, of one for each seat.
    Own(Vec<u8>),
}

/// A single value, in a sentence.
impl std::fmt::Display for Shown {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.fmt(out),
            Self::Absent => "none".fmt(out),
            _ => "?".fmt(out),
        }
    }
}
