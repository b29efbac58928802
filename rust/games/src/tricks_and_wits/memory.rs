//! What a seat remembers of the face-down cards.

use std::hint::select_unpredictable;

use witchcore::util::bits::{IndexUnchecked, size};

use super::MAX_PLAYERS;
use super::cards::{ActionCards, CARDS, KINDS, PIECES, PackedKinds, TRICK, pieces};
use super::places::{Card, PackedCards};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// For each card, the set of kinds that it may be, with no deduction by counting. An empty
    /// slot's entry is the empty set.
    pub kinds: [PackedKinds; 16],
    /// For each piece in the box, the set of cards that it may be. This is what remembers that a
    /// known card is somewhere among those that it was mixed with.
    pub whereabouts: [PackedCards; CARDS],
    pub hands: [ActionCards; MAX_PLAYERS],
    pub sealed: [u8; MAX_PLAYERS],
    /// The action cards known to be in the discards.
    pub spent: ActionCards,
}

impl Memory {
    pub const BLANK: Self = Self {
        kinds: {
            let mut kinds = [PackedKinds::below(KINDS.len() as u8); 16];
            [kinds[CARDS], kinds[CARDS + 1], kinds[CARDS + 2]] = [PackedKinds::EMPTY; 3];
            kinds
        },
        whereabouts: [PackedCards::below(CARDS as u8); CARDS],
        hands: [ActionCards::EMPTY; MAX_PLAYERS],
        sealed: [0; MAX_PLAYERS],
        spent: ActionCards::EMPTY,
    };

    #[inline(always)]
    pub fn kinds(&self, card: Card) -> PackedKinds {
        self.kinds.at_unchecked(card)
    }

    #[inline(always)]
    pub fn learn(&mut self, card: Card, kind: u8) {
        let (only, alike) = (PackedCards::only(card), pieces(kind));
        self.kinds[usize::from(card)] = PackedKinds::only(kind);
        // Any piece that could be here may be the one. Call it the most confined of them: if it was
        // really another, then that one's twin is where the confined one could be.
        let candidate = |index: usize| {
            let piece = (alike.start + index).min(alike.end - 1);
            let cards = self.whereabouts[piece];
            // A sort key in one number, so that `min` needs no branch. Its lowest byte is the piece.
            u32::from(!cards.intersects(only)) << 16 | u32::from(cards.len()) << 8 | piece as u32
        };
        let found = candidate(0).min(candidate(1)).min(candidate(2).min(candidate(3))) as u8;
        let confinement = self.whereabouts[usize::from(found)];
        for ((piece, cards), piece_kind) in (0..).zip(&mut self.whereabouts).zip(PIECES) {
            let is_twin = (piece_kind == kind) & cards.intersects(only);
            let elsewhere = (*cards | select_unpredictable(is_twin, confinement, PackedCards::EMPTY)) - only;
            *cards = select_unpredictable(piece == found, only, elsewhere);
        }
    }

    pub fn learn_no_trick(&mut self, card: Card) {
        self.kinds[usize::from(card)].remove(TRICK);
        self.whereabouts[pieces(TRICK)].iter_mut().for_each(|cards| cards.remove(card));
    }

    /// Written with a mask for each card and no branch, so that it compiles to a few vector instructions.
    #[inline(always)]
    pub fn mix(&mut self, mixed: PackedCards) {
        let masks: [PackedKinds; 16] = std::array::from_fn(|card| {
            PackedKinds::from_bits(u8::MAX).kept_if(mixed.intersects(PackedCards::only(card as u8)))
        });
        let union = self
            .kinds
            .iter()
            .zip(masks)
            .fold(PackedKinds::EMPTY, |union, (&kinds, mask)| union | kinds & mask);
        self.kinds.iter_mut().zip(masks).for_each(|(kinds, mask)| *kinds |= union & mask);
        self.whereabouts.iter_mut().for_each(|cards| {
            *cards |= select_unpredictable(cards.intersects(mixed), mixed, PackedCards::EMPTY)
        });
    }

    /// Whether the cards could be of these kinds. Search asks this in every simulation.
    pub fn allows(&self, kinds: [u8; CARDS]) -> bool {
        let mut of_kind = [PackedCards::EMPTY; 8];
        for (card, kind) in (0..).zip(kinds) {
            if kind >= KINDS.len() as u8 || !self.kinds(card).contains(kind) {
                return false;
            }
            of_kind[usize::from(kind)].insert(card);
        }
        (0..KINDS.len() as u8)
            .all(|kind| can_place(&self.whereabouts[pieces(kind)], of_kind[usize::from(kind)]))
    }
}

/// Whether up to four pieces, with these whereabouts, can each be a different one of `cards`.
///
/// That is Hall's condition: every group of the pieces may be as many of the cards as it has members.
#[inline(always)]
fn can_place(whereabouts: &[PackedCards], cards: PackedCards) -> bool {
    if whereabouts.iter().all(|&possible| cards.is_subset(possible)) {
        return usize::from(cards.len()) >= whereabouts.len();
    }
    // A group is a bit mask of pieces, and reaches what its highest piece and the rest of it reach.
    let mut reach = [PackedCards::EMPTY; 16];
    whereabouts.iter().enumerate().all(|(piece, &possible)| {
        (0..1 << piece).all(|rest| {
            let group = rest | 1 << piece;
            reach[group] = reach[rest] | possible & cards;
            reach[group].len() >= size(group as u64)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use witchcore::util::rng::Stream;

    fn can_place_by_trial(whereabouts: &[PackedCards], cards: PackedCards) -> bool {
        let Some((&possible, rest)) = whereabouts.split_first() else { return true };
        (possible & cards).iter().any(|card| can_place_by_trial(rest, cards - PackedCards::only(card)))
    }

    #[test]
    fn halls_condition_agrees_with_trying_every_placement() {
        let mut stream = Stream::new(1);
        let mut cards = || PackedCards::from_bits(stream.below(64) as u16);
        for pieces in (1..=4).cycle().take(20_000) {
            let (whereabouts, cards) = ((0..pieces).map(|_| cards()).collect::<Vec<_>>(), cards());
            assert_eq!(can_place(&whereabouts, cards), can_place_by_trial(&whereabouts, cards));
        }
    }
}
