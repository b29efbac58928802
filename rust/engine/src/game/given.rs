//! Reads a value in one of a table's shapes, and names the place of each mistake.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::{Seat, Seating};
use crate::util::bits::{BitSet, Bits};
use crate::util::counts::Counts;

/// Why an edit is refused.
#[derive(Debug)]
pub enum Refusal {
    WrongType(String),
    /// The message, the name, and the names of which it may be a misspelling.
    UnknownName(String, String, Vec<String>),
    Impossible(String),
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(broken: T) -> Self {
        Self::Impossible(broken.into())
    }
}

pub type Outcome<T = ()> = Result<T, Refusal>;

/// Refuses the edit with a formatted message, unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::game::Refusal::Impossible(format!($($message)+)));
        }
    };
}

/// A part of a field. It displays as the Python expression that leads to it, such as `safe[0]['milk']`.
pub struct Given<'a> {
    path: String,
    value: &'a Value,
}

impl Display for Given<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.path)
    }
}

impl<'a> Given<'a> {
    pub fn new(path: impl Into<String>, value: &'a Value) -> Self {
        Self { path: path.into(), value }
    }

    /// The value, unless it is `None`.
    pub fn optional(&self) -> Option<&Self> {
        (!self.value.is_null()).then_some(self)
    }

    pub fn is_name(&self) -> bool {
        self.value.is_string()
    }

    pub fn flag(&self) -> Outcome<bool> {
        self.value.as_bool().ok_or_else(|| self.must_be("True or False"))
    }

    pub fn number<T: TryFrom<i64> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Outcome<T> {
        let number = self.value.as_i64().ok_or_else(|| self.must_be("an integer"))?;
        T::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
            Refusal::Impossible(format!(
                "{self} must be from {} to {}, not {number}",
                range.start(),
                range.end()
            ))
        })
    }

    pub fn seat(&self, seating: Seating) -> Outcome<Seat> {
        self.number(0..=seating.0 - 1)
    }

    /// The index of one of `names`.
    pub fn name(&self, names: &[impl AsRef<str>]) -> Outcome<u8> {
        self.index_of(self.value.as_str().ok_or_else(|| self.must_be("a name"))?, names)
    }

    pub fn items(&self) -> Outcome<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.must_be("a tuple or list"))?;
        Ok(items
            .iter()
            .enumerate()
            .map(|(index, item)| Self::new(format!("{self}[{index}]"), item))
            .collect())
    }

    /// Items that are all different, in order.
    pub fn distinct(&self, read: impl Fn(&Self) -> Outcome<u8>) -> Outcome<Vec<u8>> {
        let mut members = Vec::new();
        for item in self.items()? {
            let member = read(&item)?;
            ensure!(!members.contains(&member), "{self} has {} twice", shown(item.value));
            members.push(member);
        }
        Ok(members)
    }

    pub fn set<Of, B: Bits>(&self, read: impl Fn(&Self) -> Outcome<u8>) -> Outcome<BitSet<Of, B>> {
        Ok(self.distinct(read)?.into_iter().collect())
    }

    /// The entries of a mapping that has some of `keys`, each with the index of its key.
    pub fn entries(&self, keys: &[&str]) -> Outcome<Vec<(u8, Self)>> {
        let entries = self.value.as_object().ok_or_else(|| self.must_be("a mapping"))?;
        let entry = |(key, value): (&String, _)| {
            Ok((self.index_of(key, keys)?, Self::new(format!("{self}['{key}']"), value)))
        };
        entries.iter().map(entry).collect()
    }

    /// A count for each of `names`, and 0 for those that are left out.
    pub fn counts(&self, names: &[&str], most: u16) -> Outcome<Vec<u16>> {
        let mut counts = vec![0; names.len()];
        for (index, count) in self.entries(names)? {
            counts[usize::from(index)] = count.number(0..=most)?;
        }
        Ok(counts)
    }

    /// [`Given::counts`] as a pile, whose total is not checked.
    pub fn pile<const WORDS: usize>(&self, kinds: &[&str]) -> Outcome<Counts<WORDS>> {
        let counts = self.counts(kinds, u8::MAX.into())?;
        Ok(Counts::from_fn(kinds.len() as u8, |kind| counts[usize::from(kind)] as u8))
    }

    /// The fields of a named tuple, by name or in order.
    pub fn record<const N: usize>(&self, fields: [&str; N]) -> Outcome<[Self; N]> {
        let values = match self.value {
            Value::Array(_) => self.items()?,
            Value::Object(_) => {
                let mut entries = self.entries(&fields)?;
                entries.sort_by_key(|&(index, _)| index);
                entries.into_iter().map(|(_, value)| value).collect()
            }
            _ => Vec::new(),
        };
        values.try_into().map_err(|_| self.must_be(&format!("({})", fields.join(", "))))
    }

    /// The values of a tuple with one for each seat, or of a mapping from some of the seats.
    pub fn by_seat(&self, seating: Seating) -> Outcome<Vec<(Seat, Self)>> {
        let Some(entries) = self.value.as_object() else {
            let items = self.items().map_err(|_| self.must_be("a tuple by seat or a mapping from seats"))?;
            let (seats, given) = (seating.size(), items.len());
            ensure!(given == seats, "{self} must have a value for each of the {seats} seats, not {given}");
            return Ok((0..).zip(items).collect());
        };
        let entry = |(key, value): (&String, _)| match key.parse() {
            Ok(seat) if seat < seating.0 => Ok((seat, Self::new(format!("{self}[{seat}]"), value))),
            _ => Err(Refusal::Impossible(format!(
                "the keys of {self} must be seats from 0 to {}, not {}",
                seating.0 - 1,
                quoted(key)
            ))),
        };
        entries.iter().map(entry).collect()
    }

    fn index_of(&self, name: &str, names: &[impl AsRef<str>]) -> Outcome<u8> {
        let index = names.iter().position(|known| known.as_ref() == name);
        index.map(|index| index as u8).ok_or_else(|| unknown(&format!("{self} cannot have"), name, names))
    }

    fn must_be(&self, expected: &str) -> Refusal {
        Refusal::WrongType(format!("{self} must be {expected}, not {}", shown(self.value)))
    }
}

/// Refuses a `name` that is none of `names`.
pub fn unknown(opening: &str, name: &str, names: &[impl AsRef<str>]) -> Refusal {
    let names: Vec<_> = names.iter().map(|name| name.as_ref().to_owned()).collect();
    let message = format!("{opening} {} (the choices: {})", quoted(name), names.join(", "));
    Refusal::UnknownName(message, name.into(), names)
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.escape_debug().take(60).collect::<String>())
}

/// A value in Python's words.
fn shown(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("a sequence of {}", items.len()),
        Value::Object(entries) => format!("a mapping of {}", entries.len()),
    }
}
