//! What a seat may learn about the piles.

use std::sync::Arc;

use witchcore::Result;
use witchcore::game::{EVERYONE, Seats};
use witchcore::util::stored::{Reader, Stored, Writer, malformed};

use crate::piles::Pile;
use crate::program::Word;
use crate::sets::Kinds;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Moved(Move),
    /// All of one pile went into another. Whoever saw the cards was shown them first.
    MovedAll {
        from: u8,
        to: u8,
    },
    Shown {
        pile: u8,
        cards: Arc<[u8]>,
        witnesses: Seats,
    },
    Bounded(Bound),
    Tested(Arc<Test>),
    /// The rules read hidden piles aloud. Other events have what follows from it, which may be nothing.
    Announced {
        site: u16,
        results: Arc<[Word]>,
    },
}

/// One card went from a pile to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub from: u8,
    pub to: u8,
    /// What it can have been, for the `witnesses` and for the others.
    pub kinds: Kinds,
    pub glimpsed: Kinds,
    pub witnesses: Seats,
    pub by_chance: bool,
    /// Whether it was a step of the game, whose name tells of it.
    pub is_step: bool,
}

/// A pile holds from `least` to `most` cards of these kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bound {
    pub pile: u8,
    pub kinds: Kinds,
    pub least: u8,
    pub most: u8,
}

/// A site had this answer, which says more than bounds can. A world fits if the site's code would give it there too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub site: u16,
    /// The attributes, and then the site's live registers.
    pub inputs: Vec<Word>,
    /// The choice that was made, which must have been on offer.
    pub chosen: Option<u8>,
    pub results: Vec<Word>,
}

impl Bound {
    pub fn holds(&self, piles: &[Pile]) -> bool {
        (self.least..=self.most).contains(&piles[usize::from(self.pile)].count_among(self.kinds))
    }
}

impl Event {
    pub fn witnesses(&self) -> Seats {
        match *self {
            Self::Moved(Move { witnesses, .. }) | Self::Shown { witnesses, .. } => witnesses,
            _ => EVERYONE,
        }
    }

    /// What those who are no witnesses see.
    pub fn glimpse(&self) -> Option<Self> {
        match *self {
            Self::Moved(seen) if seen.witnesses != EVERYONE => {
                Some(Self::Moved(Move { kinds: seen.glimpsed, witnesses: EVERYONE, ..seen }))
            }
            _ => None,
        }
    }
}

witchcore::stored!(
    struct Move {
        from: u8,
        to: u8,
        kinds: u128,
        glimpsed: u128,
        witnesses: u8,
        by_chance: bool,
        is_step: bool,
    }
);
witchcore::stored!(
    struct Bound {
        pile: u8,
        kinds: u128,
        least: u8,
        most: u8,
    }
);

impl Stored for Event {
    fn store(&self, out: &mut Writer) {
        match self {
            Self::Moved(step) => out.put(&0_u8).put(step),
            Self::MovedAll { from, to } => out.put(&1_u8).put(from).put(to),
            Self::Shown { pile, cards, witnesses } => out.put(&2_u8).put(pile).put(cards).put(witnesses),
            Self::Bounded(bound) => out.put(&3_u8).put(bound),
            Self::Tested(test) => {
                out.put(&4_u8).put(&test.site).put(&test.inputs).put(&test.chosen).put(&test.results)
            }
            Self::Announced { site, results } => out.put(&5_u8).put(site).put(results),
        };
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        Ok(match input.take::<u8>()? {
            0 => Self::Moved(input.take()?),
            1 => Self::MovedAll { from: input.take()?, to: input.take()? },
            2 => Self::Shown { pile: input.take()?, cards: input.take()?, witnesses: input.take()? },
            3 => Self::Bounded(input.take()?),
            4 => {
                let (site, inputs, chosen, results) =
                    (input.take()?, input.take()?, input.take()?, input.take()?);
                Self::Tested(Arc::new(Test { site, inputs, chosen, results }))
            }
            5 => Self::Announced { site: input.take()?, results: input.take()? },
            _ => return Err(malformed()),
        })
    }
}
