//! Names for steps and for the fields of a table.

use serde::Serialize;

use crate::util::bits::members;

/// Step names such as `pick wizard`: a verb with each of `objects`.
pub fn names<T: std::fmt::Display>(verb: &str, objects: impl IntoIterator<Item = T>) -> Vec<String> {
    objects.into_iter().map(|object| format!("{verb} {object}")).collect()
}

/// Step names of one word or phrase each.
pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// A JSON object from each name to the value for its index.
pub fn by_name<T: Serialize>(names: &[&str], value: impl Fn(u8) -> T) -> serde_json::Value {
    (0..).zip(names).map(|(index, name)| (name.to_owned(), serde_json::json!(value(index)))).collect()
}

/// One of `names`. Only a forged pickle has an index beyond them.
pub fn name(names: &[&'static str], index: u8) -> &'static str {
    names.get(usize::from(index)).unwrap_or(&"?")
}

/// The names of the members of a bit set.
pub fn named(names: &[&'static str], set: u64) -> Vec<&'static str> {
    members(set).map(|index| name(names, index)).collect()
}
