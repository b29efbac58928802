//! Names for steps.

/// Step names such as `pick wizard`: a verb with each of `objects`.
pub fn names<T: std::fmt::Display>(verb: &str, objects: impl IntoIterator<Item = T>) -> Vec<String> {
    objects.into_iter().map(|object| format!("{verb} {object}")).collect()
}

/// Step names of one word or phrase each.
pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
