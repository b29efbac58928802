//! The parts from which each game reads its options and cards. They refuse all that its rules cannot play.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use witchcore::game::Seating;
use witchcore::util::counts::Counts;

/// Reads a `Setup` and makes a game of it. Any error begins with the key that it is about, as in `cards.deck.milk`.
pub fn read<'de, Setup, G, D>(deserializer: D) -> Result<G, D::Error>
where
    Setup: Deserialize<'de> + TryInto<G, Error = String>,
    D: Deserializer<'de>,
{
    let setup: Setup = serde_path_to_error::deserialize(deserializer).map_err(D::Error::custom)?;
    setup.try_into().map_err(D::Error::custom)
}

/// A whole number from `LOW` to `HIGH`.
#[derive(Clone, Copy)]
pub struct Number<const LOW: u16, const HIGH: u16>(pub u16);

impl<const LOW: u16, const HIGH: u16> Number<LOW, HIGH> {
    pub fn byte(self) -> u8 {
        const { assert!(HIGH <= u8::MAX as u16) };
        self.0 as u8
    }
}

impl<const HIGH: u16> Default for Number<0, HIGH> {
    fn default() -> Self {
        Self(0)
    }
}

impl<'de, const LOW: u16, const HIGH: u16> Deserialize<'de> for Number<LOW, HIGH> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u16(Within(LOW..=HIGH)).map(Self)
    }
}

struct Within(RangeInclusive<u16>);

impl Visitor<'_> for Within {
    type Value = u16;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a whole number from {} to {}", self.0.start(), self.0.end())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<u16, E> {
        let allowed = u16::try_from(number).ok().filter(|number| self.0.contains(number));
        allowed.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(number), &self))
    }
}

/// A list of `FEWEST` to `MOST` items.
pub struct List<T, const FEWEST: usize, const MOST: usize>(pub Vec<T>);

impl<'de, T: Deserialize<'de>, const FEWEST: usize, const MOST: usize> Deserialize<'de>
    for List<T, FEWEST, MOST>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(deserializer)?;
        if (FEWEST..=MOST).contains(&items.len()) {
            return Ok(Self(items));
        }
        let allowed = if FEWEST == MOST { MOST.to_string() } else { format!("{FEWEST} to {MOST}") };
        Err(D::Error::custom(format!("must have {allowed} items, not {}", items.len())))
    }
}

/// Refuses an option that is `chosen` with a number of players that it does not suit.
pub fn needs_players(option: &str, chosen: bool, players: &[u8], seating: Seating) -> Result<(), String> {
    if !chosen || players.contains(&seating.0) {
        return Ok(());
    }
    let allowed: Vec<_> = players.iter().map(u8::to_string).collect();
    Err(format!("{option} needs {} players, not {}", allowed.join(" or "), seating.0))
}

/// The cards of a game that has only a deck.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeckFile {
    deck: BTreeMap<String, Number<0, 255>>,
}

impl DeckFile {
    /// The pile with a count for each of `kinds`, of which the first are `ingredients` and cannot be left out.
    pub fn pile<const WORDS: usize>(&self, kinds: &[&str], ingredients: u8) -> Result<Counts<WORDS>, String> {
        if let Some(unknown) = self.deck.keys().find(|&name| !kinds.contains(&name.as_str())) {
            return Err(format!(
                "cards.deck: unknown kind {unknown:?}, expected one of {}",
                kinds.join(", ")
            ));
        }
        for (kind, &name) in (0..).zip(kinds) {
            match self.deck.get(name) {
                None => return Err(format!("cards.deck: missing kind {name:?}")),
                Some(Number(0)) if kind < ingredients => {
                    return Err(format!("cards.deck.{name}: an ingredient needs at least 1 card"));
                }
                Some(_) => {}
            }
        }
        match self.deck.values().map(|cards| cards.0).sum::<u16>() {
            ..=255 => {
                Ok(Counts::from_fn(kinds.len() as u8, |kind| self.deck[kinds[usize::from(kind)]].byte()))
            }
            cards => Err(format!("cards.deck: must have at most 255 cards, not {cards}")),
        }
    }
}
