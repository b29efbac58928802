//! Lays out the unsure cards of a belief so that every way is equally likely. It takes no account of bounds.

use witchcore::util::bits::members;
use witchcore::util::rng::{Stream, covering};

use super::belief::{Belief, Reach};
use crate::piles::{Pile, Piles};
use crate::sets::Deck;

/// The most combinations of rooms for which the ways are counted.
const MAX_COUNTS: usize = 1 << 16;

/// The cards whose place a belief leaves open, and the room for them.
pub struct Unsure {
    /// Each card's kind and reach, from the least reach up.
    pub kinds: Vec<u8>,
    pub reaches: Vec<Reach>,
    pub rooms: Vec<u8>,
    /// The other cards, in their piles.
    pub sure: Piles,
}

impl Unsure {
    pub fn new(deck: &Deck, belief: &Belief) -> Self {
        let mut cards: Vec<_> =
            belief.unsure.iter().map(|copy| (belief.reach(copy), deck.kind(copy))).collect();
        cards.sort_unstable_by_key(|&(reach, kind)| (reach.count_ones(), reach, kind));
        let (reaches, kinds) = cards.into_iter().unzip();
        let piles = 0..belief.places.len() as u8;
        let sure =
            piles.clone().map(|pile| belief.sure(pile).iter().map(|copy| deck.kind(copy)).collect::<Pile>());
        Self { kinds, reaches, sure: sure.collect(), rooms: piles.map(|pile| belief.room(pile)).collect() }
    }
}

pub struct Dealer {
    unsure: Unsure,
    /// None where any two reaches are nested or apart. A card then takes each free place with equal odds.
    counts: Option<Counts>,
}

/// The number of ways to place the remaining cards, for each combination of rooms that are left.
struct Counts {
    ways: Vec<f64>,
    /// What one place in each pile adds to an index of `ways`.
    strides: Vec<usize>,
}

impl Dealer {
    /// Gives `None` if there is too much to count.
    pub fn new(unsure: Unsure) -> Option<Self> {
        let mut reaches = unsure.reaches.clone();
        reaches.dedup();
        let is_nested = reaches.iter().all(|&a| reaches.iter().all(|&b| [0, a, b].contains(&(a & b))));
        let counts = if is_nested { None } else { Some(Counts::new(&unsure)?) };
        Some(Self { unsure, counts })
    }

    pub fn card_count(&self) -> usize {
        self.unsure.kinds.len()
    }

    /// Gives `None` only for a belief that no layout fits.
    pub fn deal(&self, stream: &mut Stream) -> Option<Piles> {
        let Unsure { kinds, reaches, rooms, sure } = &self.unsure;
        let (mut piles, mut left) = (sure.clone(), [0; Reach::BITS as usize]);
        left[..rooms.len()].copy_from_slice(rooms);
        let mut index = self.counts.as_ref().map_or(0, |counts| counts.ways.len() - 1);
        for (&kind, &reach) in kinds.iter().zip(reaches) {
            let weight = |pile: usize| match &self.counts {
                Some(counts) if left[pile] > 0 => counts.ways[index - counts.strides[pile]],
                _ => left[pile].into(),
            };
            let weighed = members(reach).map(|pile| (usize::from(pile), weight(pile.into())));
            let total: f64 = weighed.clone().map(|(_, weight)| weight).sum();
            let pile = covering(stream.uniform() * total, weighed)?;
            left[pile] -= 1;
            index -= self.counts.as_ref().map_or(0, |counts| counts.strides[pile]);
            piles[pile].add(kind, 1);
        }
        Some(piles)
    }
}

impl Counts {
    fn new(Unsure { reaches, rooms, .. }: &Unsure) -> Option<Self> {
        let (mut strides, mut size) = (Vec::new(), 1);
        for &room in rooms {
            strides.push(size);
            size = Some(size * (usize::from(room) + 1)).filter(|&size| size <= MAX_COUNTS)?;
        }
        let open: Vec<_> = (0..rooms.len()).filter(|&pile| rooms[pile] > 0).collect();
        let (mut ways, mut left, mut total) = (vec![1.0; size], vec![0; rooms.len()], 0);
        for index in 1..size {
            // The rooms count up like the wheels of an odometer.
            for &pile in &open {
                if left[pile] < rooms[pile] {
                    (left[pile], total) = (left[pile] + 1, total + 1);
                    break;
                }
                total -= usize::from(std::mem::take(&mut left[pile]));
            }
            let piles = members(reaches[reaches.len().checked_sub(total)?]).map(usize::from);
            ways[index] = piles.filter(|&pile| left[pile] > 0).map(|pile| ways[index - strides[pile]]).sum();
        }
        Some(Self { ways, strides })
    }
}
