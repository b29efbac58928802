//! Lays out the unsure cards of any belief, bounds included, by exchanging cards at random within it.
//!
//! Each exchange is as likely as its reverse, so the layouts tend toward equal odds.

use witchcore::util::bits::has;
use witchcore::util::rng::Stream;

use super::dealing::Unsure;
use super::matching::place_all;
use crate::piles::Piles;
use crate::running::Bound;

const EXCHANGES_PER_CARD: usize = 40;
/// The search for a first layout that meets every bound gives up here.
const MAX_REPAIRS: usize = 400_000;
/// In that search, one in this many exchanges that make matters worse is taken, to get out of dead ends.
const SETBACKS: u64 = 200;

pub struct Shuffler {
    unsure: Unsure,
    bounds: Vec<Bound>,
    /// For each pile, and for each card, the bounds that concern it, one bit each.
    of_pile: Vec<u64>,
    of_card: Vec<u64>,
    start: Layout,
}

#[derive(Clone)]
struct Layout {
    piles: Vec<u8>,
    /// For each bound, how many cards it counts.
    counts: Vec<u8>,
    /// By how many cards the bounds are missed, all together.
    miss: i32,
}

impl Shuffler {
    pub fn new(unsure: Unsure, bounds: &[Bound]) -> Self {
        let concerning = |test: &dyn Fn(&Bound) -> bool| {
            bounds.iter().enumerate().fold(0, |set, (index, bound)| set | u64::from(test(bound)) << index)
        };
        let of_pile: Vec<_> =
            (0..unsure.rooms.len() as u8).map(|pile| concerning(&|bound| bound.pile == pile)).collect();
        let of_card =
            unsure.kinds.iter().map(|kind| concerning(&|bound| bound.kinds >> kind & 1 != 0)).collect();
        // Only a damaged belief has no layout. It then gets one that its check will refuse.
        let piles = place_all(&unsure.reaches, &unsure.rooms).unwrap_or_else(|| vec![0; unsure.kinds.len()]);
        let start = Layout { piles, counts: Vec::new(), miss: 0 };
        let mut shuffler = Self { unsure, bounds: bounds.to_vec(), of_pile, of_card, start };

        let (mut layout, piles) = (shuffler.start.clone(), shuffler.piles(&shuffler.start));
        layout.counts =
            bounds.iter().map(|bound| piles[usize::from(bound.pile)].count_among(bound.kinds)).collect();
        layout.miss = bounds.iter().zip(&layout.counts).map(|(bound, &count)| miss(bound, count)).sum();
        let mut stream = Stream::new(0);
        for _ in 0..MAX_REPAIRS {
            if layout.miss == 0 {
                break;
            }
            let takes_setback = stream.below(SETBACKS) == 0;
            shuffler.exchange(&mut layout, &mut stream, takes_setback);
        }
        shuffler.start = layout;
        shuffler
    }

    pub fn shuffle(&self, stream: &mut Stream) -> Piles {
        let mut layout = self.start.clone();
        for _ in 0..EXCHANGES_PER_CARD * (layout.piles.len() + 4) {
            self.exchange(&mut layout, stream, false);
        }
        self.piles(&layout)
    }

    fn piles(&self, layout: &Layout) -> Piles {
        let mut piles = self.unsure.sure.clone();
        self.unsure
            .kinds
            .iter()
            .zip(&layout.piles)
            .for_each(|(&kind, &pile)| piles[usize::from(pile)].add(kind, 1));
        piles
    }

    /// Tries to pass two to four cards round in a circle, since some layouts are more than a swap apart.
    fn exchange(&self, layout: &mut Layout, stream: &mut Stream, takes_setback: bool) {
        let (bits, count) = (stream.next_u64(), layout.piles.len());
        if count == 0 {
            return;
        }
        let cards: [usize; 4] =
            std::array::from_fn(|place| ((bits >> (15 * place) & 0x7fff) as usize * count) >> 15);
        let cards = &cards[..[2, 2, 3, 4][(bits >> 62) as usize]];
        let before: [u8; 4] = std::array::from_fn(|place| layout.piles[cards[place % cards.len()]]);
        let after = |place: usize| before[(place + 1) % cards.len()];
        let is_possible = |(place, card): (usize, &usize)| {
            !cards[..place].contains(card) && has(self.unsure.reaches[*card], after(place))
        };
        if cards.iter().enumerate().all(is_possible) {
            let miss = layout.miss;
            cards.iter().enumerate().for_each(|(place, &card)| self.put(layout, card, after(place)));
            if layout.miss > miss && !takes_setback {
                cards.iter().zip(before).for_each(|(&card, pile)| self.put(layout, card, pile));
            }
        }
    }

    fn put(&self, layout: &mut Layout, card: usize, pile: u8) {
        let left = std::mem::replace(&mut layout.piles[card], pile);
        for (pile, change) in [(left, -1), (pile, 1)] {
            for index in witchcore::util::bits::members(self.of_pile[usize::from(pile)] & self.of_card[card])
            {
                let (bound, count) =
                    (&self.bounds[usize::from(index)], &mut layout.counts[usize::from(index)]);
                layout.miss -= miss(bound, *count);
                *count = count.wrapping_add_signed(change);
                layout.miss += miss(bound, *count);
            }
        }
    }
}

fn miss(bound: &Bound, count: u8) -> i32 {
    i32::from(bound.least.saturating_sub(count)) + i32::from(count.saturating_sub(bound.most))
}
