//! What a seat remembers of the face-down cards.

use serde::{Deserialize, Serialize};

use super::MAX_PLAYERS;
use super::cards::{CARDS, KINDS, TRICK, pieces};
use super::places::Card;
use crate::util::bits::{below, bit, has, members, size, those};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Memory {
    /// For each card, the set of kinds that it may be, with no deduction by counting.
    pub kinds: [u8; CARDS],
    /// For each piece in the box, the set of cards that it may be. This is what remembers that a
    /// known card is somewhere among those that it was mixed with.
    pub whereabouts: [u16; CARDS],
    pub hands: [u64; MAX_PLAYERS],
    pub sealed: [u8; MAX_PLAYERS],
    /// The action cards known to be in the discards.
    pub spent: u64,
}

impl Memory {
    pub const BLANK: Self = Self {
        kinds: [below(KINDS.len() as u8) as u8; CARDS],
        whereabouts: [below(CARDS as u8) as u16; CARDS],
        hands: [0; MAX_PLAYERS],
        sealed: [0; MAX_PLAYERS],
        spent: 0,
    };

    #[inline(always)]
    pub fn kinds(&self, card: Card) -> u8 {
        self.kinds[usize::from(card)]
    }

    pub fn learn(&mut self, card: Card, kind: u8) {
        let (only, alike) = (bit(card) as u16, pieces(kind));
        self.kinds[usize::from(card)] = 1 << kind;
        // Any piece that could be here may be the one. Call it the most confined of them: if it was
        // really another, then that one's twin is where the confined one could be.
        let candidates = alike.clone().filter(|&piece| self.whereabouts[piece] & only != 0);
        let Some(found) = candidates.min_by_key(|&piece| self.whereabouts[piece].count_ones()) else {
            return;
        };
        let confinement = self.whereabouts[found];
        for cards in self.whereabouts[alike].iter_mut().filter(|cards| **cards & only != 0) {
            *cards |= confinement;
        }
        self.whereabouts = self.whereabouts.map(|cards| cards & !only);
        self.whereabouts[found] = only;
    }

    pub fn learn_no_trick(&mut self, card: Card) {
        self.kinds[usize::from(card)] &= !(1 << TRICK);
        self.whereabouts[pieces(TRICK)].iter_mut().for_each(|cards| *cards &= !(bit(card) as u16));
    }

    pub fn mix(&mut self, mixed: u16) {
        let union = members(mixed.into()).fold(0, |union, card| union | self.kinds(card));
        members(mixed.into()).for_each(|card| self.kinds[usize::from(card)] = union);
        self.whereabouts =
            self.whereabouts.map(|cards| if cards & mixed == 0 { cards } else { cards | mixed });
    }

    /// Whether the cards could be of these kinds.
    pub fn allows(&self, kinds: [u8; CARDS]) -> bool {
        let pieces_fit = |kind: u8| {
            let cards = those(CARDS as u8, |card| kinds[usize::from(card)] == kind);
            let alike = &self.whereabouts[pieces(kind)];
            // Hall's condition: every group of pieces has as many cards to be as it has members.
            (1..bit(alike.len() as u8)).all(|group| {
                let reach =
                    members(group).fold(0, |reach, piece| reach | u64::from(alike[usize::from(piece)]));
                size(reach & cards) >= size(group)
            })
        };
        (0..).zip(kinds).all(|(card, kind)| has(self.kinds(card).into(), kind))
            && (0..KINDS.len() as u8).all(pieces_fit)
    }
}
