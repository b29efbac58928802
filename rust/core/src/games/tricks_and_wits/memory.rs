//! What a seat remembers of the face-down cards.

use std::hint::select_unpredictable;

use super::MAX_PLAYERS;
use super::cards::{CARDS, KINDS, PIECES, TRICK, pieces};
use super::places::Card;
use crate::util::bits::{bit, has, low_mask, mask_where, members, size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// For each card, the set of kinds that it may be, with no deduction by counting. An empty
    /// slot's entry is the empty set.
    pub kinds: [u8; 16],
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
        kinds: (u128::from_le_bytes([low_mask(KINDS.len() as u8) as u8; 16]) >> (8 * (16 - CARDS)))
            .to_le_bytes(),
        whereabouts: [low_mask(CARDS as u8) as u16; CARDS],
        hands: [0; MAX_PLAYERS],
        sealed: [0; MAX_PLAYERS],
        spent: 0,
    };

    #[inline(always)]
    pub fn kinds(&self, card: Card) -> u8 {
        self.kinds[usize::from(card % 16)]
    }

    #[inline(always)]
    pub fn learn(&mut self, card: Card, kind: u8) {
        let (only, alike) = (bit(card) as u16, pieces(kind));
        self.kinds[usize::from(card)] = 1 << kind;
        // Any piece that could be here may be the one. Call it the most confined of them: if it was
        // really another, then that one's twin is where the confined one could be.
        let candidate = |index: usize| {
            let piece = (alike.start + index).min(alike.end - 1);
            let cards = self.whereabouts[piece];
            u32::from(cards & only == 0) << 16 | cards.count_ones() << 8 | piece as u32
        };
        let found = candidate(0).min(candidate(1)).min(candidate(2).min(candidate(3))) as u8;
        let confinement = self.whereabouts[usize::from(found)];
        for ((piece, cards), piece_kind) in (0..).zip(&mut self.whereabouts).zip(PIECES) {
            let is_twin = (piece_kind == kind) & (*cards & only != 0);
            let elsewhere = (*cards | select_unpredictable(is_twin, confinement, 0)) & !only;
            *cards = select_unpredictable(piece == found, only, elsewhere);
        }
    }

    pub fn learn_no_trick(&mut self, card: Card) {
        self.kinds[usize::from(card)] &= !(1 << TRICK);
        self.whereabouts[pieces(TRICK)].iter_mut().for_each(|cards| *cards &= !(bit(card) as u16));
    }

    #[inline(always)]
    pub fn mix(&mut self, mixed: u16) {
        let is_mixed: [u8; 16] = std::array::from_fn(|card| u8::from(mixed & 1 << card != 0).wrapping_neg());
        let union =
            self.kinds.iter().zip(is_mixed).fold(0, |union, (kinds, is_mixed)| union | kinds & is_mixed);
        self.kinds.iter_mut().zip(is_mixed).for_each(|(kinds, is_mixed)| *kinds |= union & is_mixed);
        self.whereabouts
            .iter_mut()
            .for_each(|cards| *cards |= select_unpredictable(*cards & mixed == 0, 0, mixed));
    }

    /// Whether the cards could be of these kinds.
    pub fn allows(&self, kinds: [u8; CARDS]) -> bool {
        let pieces_fit = |kind: u8| {
            let cards = mask_where(CARDS as u8, |card| kinds[usize::from(card)] == kind);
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
