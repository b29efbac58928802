//! The step that stands for each kind of card, as in `play CARD`.

use serde::Deserialize;
use witchcore::util::bits::IdSet;

use crate::sets::{Kinds, MAX_KINDS, each_kind, only};

/// For each kind, its id, or the index of the fault that says why it has none.
type Listed = Vec<Result<u8, u16>>;

#[derive(Deserialize)]
#[serde(from = "Listed")]
pub struct Menu {
    listed: Listed,
    named: Kinds,
    ids: [u8; MAX_KINDS],
    kinds: Vec<Kinds>,
    /// What every id is above its kind, if that is one number.
    offset: Option<u8>,
}

impl From<Listed> for Menu {
    fn from(listed: Listed) -> Self {
        let (mut named, mut ids, mut kinds) = (0, [0; MAX_KINDS], vec![0; 256]);
        for (kind, id) in (0..MAX_KINDS as u8).zip(&listed).filter_map(|(kind, id)| Some((kind, id.ok()?))) {
            named |= only(kind);
            ids[usize::from(kind)] = id;
            kinds[usize::from(id)] |= only(kind);
        }
        let mut offsets = each_kind(named).map(|kind| ids[usize::from(kind)].checked_sub(kind));
        let offset = offsets.next().filter(|&first| offsets.all(|other| other == first)).flatten();
        Self { listed, named, ids, kinds, offset }
    }
}

impl Menu {
    /// Gives the fault of a kind that has no id.
    #[inline(always)]
    pub fn require(&self, kinds: Kinds) -> Result<(), u16> {
        each_kind(kinds & !self.named).next().map_or(Ok(()), |kind| self.listed[usize::from(kind)].map(drop))
    }

    pub fn named(&self) -> Kinds {
        self.named
    }

    #[inline(always)]
    pub fn id(&self, kind: u8) -> u8 {
        self.ids[usize::from(kind) % MAX_KINDS]
    }

    #[inline(always)]
    pub fn kinds(&self, id: u8) -> Kinds {
        self.kinds[usize::from(id)]
    }

    #[inline(always)]
    pub fn kind(&self, id: u8) -> u8 {
        self.kinds(id).trailing_zeros() as u8
    }

    /// Any id, to give a hidden step its verb.
    #[inline(always)]
    pub fn first_id(&self) -> u8 {
        self.id(self.named.trailing_zeros() as u8)
    }

    #[inline(always)]
    pub fn add_ids(&self, kinds: Kinds, ids: &mut IdSet) {
        match self.offset {
            Some(offset @ ..128) if kinds >> 64 == 0 => {
                let (word, shifted) = (usize::from(offset / 64), kinds << (offset % 64));
                ids.0[word] |= shifted as u64;
                ids.0[word + 1] |= (shifted >> 64) as u64;
            }
            _ => each_kind(kinds).for_each(|kind| ids.insert(self.id(kind))),
        }
    }
}
