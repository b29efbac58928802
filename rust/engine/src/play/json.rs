//! A table as JSON.

use std::io::Write;

use crate::game::table::{Group, Identity, Names, Scalar, TableWriter};

/// Writes compact JSON, with records as objects and sets as arrays.
pub(super) struct JsonWriter {
    text: Vec<u8>,
    /// The keys that the group being written still needs.
    keys: Names,
    /// In a group of pairs, whether the next item is a key.
    key_is_due: Option<bool>,
}

impl JsonWriter {
    pub fn new() -> Self {
        Self { text: vec![b'{'], keys: &[], key_is_due: None }
    }

    /// Begins a field of the outermost object.
    pub fn key(&mut self, key: &str) {
        self.separate();
        self.string(key);
        self.text.push(b':');
    }

    pub fn finish(mut self) -> String {
        self.text.push(b'}');
        String::from_utf8(self.text).expect("JSON is UTF-8")
    }

    fn separate(&mut self) {
        if !matches!(self.text.last(), Some(b'{' | b'[' | b':')) {
            self.text.push(b',');
        }
    }

    fn begin_value(&mut self) {
        self.key_is_due = self.key_is_due.map(|_| true);
        match self.keys.split_off_first() {
            Some(key) => self.key(key),
            None => self.separate(),
        }
    }

    fn string(&mut self, text: &str) {
        serde_json::to_writer(&mut self.text, text).expect("a vector takes any number of bytes");
    }
}

impl TableWriter for JsonWriter {
    fn scalar(&mut self, value: Scalar) {
        if self.key_is_due == Some(true) {
            self.key_is_due = Some(false);
            return match value {
                Scalar::Absent => self.key("null"),
                Scalar::Flag(flag) => self.key(&flag.to_string()),
                Scalar::Number(number) => self.key(&number.to_string()),
                Scalar::Name(text) | Scalar::Text(text) => self.key(text),
            };
        }
        self.begin_value();
        match value {
            Scalar::Absent => self.text.extend(b"null"),
            Scalar::Flag(flag) => drop(write!(self.text, "{flag}")),
            Scalar::Number(number) => drop(serde_json::to_writer(&mut self.text, &number)),
            Scalar::Name(text) | Scalar::Text(text) => self.string(text),
        }
    }

    fn group(&mut self, group: Group, items: &mut dyn FnMut(&mut dyn TableWriter)) {
        self.begin_value();
        let (keys, [open, close]) = match group {
            Group::Tuple | Group::Set => (&[][..], *b"[]"),
            Group::Map(keys) | Group::Record(_, keys) => (keys, *b"{}"),
            Group::Pairs => (&[][..], *b"{}"),
        };
        let outer = (self.keys, self.key_is_due);
        (self.keys, self.key_is_due) = (keys, matches!(group, Group::Pairs).then_some(true));
        self.text.push(open);
        items(self);
        self.text.push(close);
        (self.keys, self.key_is_due) = outer;
    }

    fn shared(&mut self, _identity: Identity, value: &mut dyn FnMut(&mut dyn TableWriter)) {
        value(self);
    }
}
