//! Functions of one word, which Python worked out when the game was loaded.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Word;

/// Keys within this distance of each other share an array.
const WINDOW: Word = 8192;
/// Marks a gap in the array. A value whose high half happens to be the same is found among the rest.
const GAP: Word = Word::MIN + 1;

/// The value, or the index of a fault.
type Entry = Result<Word, u16>;

#[derive(Deserialize)]
struct Listed {
    entries: Vec<(Word, Entry)>,
    /// For any other key. Without it, such a key is its own value.
    otherwise: Option<Entry>,
}

#[derive(Deserialize)]
#[serde(from = "Listed")]
pub struct Lookup {
    first: Word,
    near: Box<[Word]>,
    /// Every entry, and the one for any other key. They lie apart, so that more arrays fit in the cache.
    rest: Box<(FxHashMap<Word, Entry>, Option<Entry>)>,
}

impl From<Listed> for Lookup {
    fn from(Listed { mut entries, otherwise }: Listed) -> Self {
        entries.sort_unstable_by_key(|&(key, _)| key);
        let cluster = |start: usize| {
            let keys = &entries[start..];
            &keys[..keys.partition_point(|&(key, _)| key - keys[0].0 < WINDOW)]
        };
        let largest = (0..entries.len()).map(cluster).max_by_key(|keys| keys.len()).unwrap_or_default();
        let first = largest.first().map_or(0, |&(key, _)| key);
        let mut near = vec![GAP; largest.last().map_or(0, |&(key, _)| key - first + 1) as usize];
        largest.iter().for_each(|&(key, entry)| near[(key - first) as usize] = entry.unwrap_or(GAP));
        Self { first, near: near.into(), rest: Box::new((entries.into_iter().collect(), otherwise)) }
    }
}

impl Lookup {
    /// The value of a key, if it is in the array.
    #[inline(always)]
    pub fn near(&self, key: Word) -> Option<Word> {
        let &value = self.near.get(usize::try_from(key.wrapping_sub(self.first)).ok()?)?;
        (value >> 64 != GAP >> 64).then_some(value)
    }

    /// The entry of any key.
    pub fn far(&self, key: Word) -> Entry {
        let (entries, otherwise) = &*self.rest;
        entries.get(&key).copied().or(*otherwise).unwrap_or(Ok(key))
    }
}
