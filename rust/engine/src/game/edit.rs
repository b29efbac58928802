//! Setting up a position: a game changes its world to show the table fields that a user gives.

use serde_json::{Map, Value};

use super::given::{Given, Outcome};
use super::{Knowledge, Seat, Seating, WorldOf};
use crate::ensure;
use crate::util::counts::Counts;

/// How a game's positions are set up. With an empty `impl`, every edit is refused.
pub trait Edit: Knowledge {
    /// The fields of the table that can be set.
    const SETTABLE: &[&str] = &[];

    /// Changes `world` to show `fields`. [`Rules::check`](super::Rules::check) then judges the result, so
    /// this refuses only what a world cannot hold, or what it can explain better.
    fn edit(&self, _world: &mut WorldOf<Self>, _fields: &Fields) -> Outcome {
        Err("this game has no fields that can be set".into())
    }

    /// What someone who walks up to the table can see of the secrets.
    fn common_memory(&self, _world: &WorldOf<Self>) -> Self::Memory {
        self.blank_memory()
    }
}

/// The fields of an edit, beside those of the table before it.
pub struct Fields {
    pub given: Map<String, Value>,
    pub before: Map<String, Value>,
}

impl Fields {
    pub fn get(&self, name: &str) -> Option<Given<'_>> {
        self.given.get(name).map(|value| Given::new(name, value))
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    /// [`Given::by_seat`] of a field, or nothing if it is not given.
    pub fn by_seat(&self, name: &str, seating: Seating) -> Outcome<Vec<(Seat, Given<'_>)>> {
        self.get(name).map_or(Ok(Vec::new()), |field| field.by_seat(seating))
    }

    /// [`Given::entries`] of a field, or nothing if it is not given.
    pub fn entries(&self, name: &str, keys: &[&str]) -> Outcome<Vec<(u8, Given<'_>)>> {
        self.get(name).map_or(Ok(Vec::new()), |field| field.entries(keys))
    }

    /// A field that is given, and differs from the table's.
    pub fn changed(&self, name: &str) -> Option<Given<'_>> {
        self.get(name).filter(|_| self.given.get(name) != self.before.get(name))
    }
}

/// What is left of the game's `cards` once `piles` are laid out.
pub fn left_over<const WORDS: usize>(
    kinds: &[&str],
    cards: Counts<WORDS>,
    piles: impl Iterator<Item = Counts<WORDS>> + Clone,
) -> Outcome<Counts<WORDS>> {
    for (kind, name) in (0..).zip(kinds) {
        let needed: u32 = piles.clone().map(|pile| u32::from(pile.get(kind))).sum();
        let there = cards.get(kind);
        ensure!(
            needed <= there.into(),
            "the position needs {needed} '{name}' cards, and the game has {there}"
        );
    }
    Ok(piles.fold(cards, |left, pile| left - pile))
}
