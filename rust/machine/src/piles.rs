//! Piles of cards, which hold all of a game's secrets.

use witchcore::Result;
use witchcore::util::cpu::Cpu;
use witchcore::util::stored::{Reader, Stored, Writer, malformed};

use crate::sets::{Kinds, MAX_KINDS, each_kind, only};

/// Cards in no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pile {
    kinds: Kinds,
    size: u8,
    counts: [u8; MAX_KINDS],
}

impl Pile {
    pub const EMPTY: Self = Self { kinds: 0, size: 0, counts: [0; MAX_KINDS] };

    #[inline(always)]
    pub fn kinds(&self) -> Kinds {
        self.kinds
    }

    #[inline(always)]
    pub fn size(&self) -> u8 {
        self.size
    }

    #[inline(always)]
    pub fn count(&self, kind: u8) -> u8 {
        self.counts[usize::from(kind) % MAX_KINDS]
    }

    #[inline]
    pub fn count_among(&self, kinds: Kinds) -> u8 {
        each_kind(self.kinds & kinds).map(|kind| self.count(kind)).sum()
    }

    /// The kind of each card, ascending.
    pub fn cards(&self) -> impl Iterator<Item = u8> + Clone {
        each_kind(self.kinds).flat_map(|kind| std::iter::repeat_n(kind, self.count(kind).into()))
    }

    /// The kind of card number `rank` among those of these `kinds`.
    #[inline]
    pub fn nth_among(&self, kinds: Kinds, mut rank: u8) -> u8 {
        let mut rest = self.kinds & kinds;
        loop {
            let kind = rest.trailing_zeros() as u8;
            match rank.checked_sub(self.count(kind)) {
                Some(later) if rest != 0 => (rank, rest) = (later, rest & (rest - 1)),
                _ => return kind,
            }
        }
    }

    /// [`Pile::nth_among`] all kinds, for a pile with no two cards alike.
    #[inline(always)]
    pub fn nth_distinct(&self, rank: u8, cpu: impl Cpu) -> u8 {
        let (low, high) = (self.kinds as u64, (self.kinds >> 64) as u64);
        match rank.checked_sub(low.count_ones() as u8) {
            None => cpu.nth_member(low, rank),
            Some(rank) => 64 + cpu.nth_member(high, rank),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, kind: u8, copies: u8) {
        self.counts[usize::from(kind) % MAX_KINDS] += copies;
        self.kinds |= only(kind);
        self.size += copies;
    }

    /// Takes out a card that must be there.
    #[inline(always)]
    fn remove(&mut self, kind: u8) {
        let count = &mut self.counts[usize::from(kind) % MAX_KINDS];
        *count -= 1;
        self.kinds ^= if *count == 0 { only(kind) } else { 0 };
        self.size -= 1;
    }
}

impl FromIterator<u8> for Pile {
    fn from_iter<Cards: IntoIterator<Item = u8>>(cards: Cards) -> Self {
        let mut pile = Self::EMPTY;
        cards.into_iter().for_each(|kind| pile.add(kind, 1));
        pile
    }
}

impl Stored for Pile {
    fn store(&self, out: &mut Writer) {
        out.put(&self.cards().collect::<Vec<_>>());
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        let cards: Vec<u8> = input.take()?;
        if cards.len() > u8::MAX.into() { Err(malformed()) } else { Ok(cards.into_iter().collect()) }
    }
}

/// Every pile of a game, by its number.
pub type Piles = Box<[Pile]>;

#[inline(always)]
pub fn move_card(piles: &mut [Pile], kind: u8, from: u8, to: u8) {
    piles[usize::from(from)].remove(kind);
    piles[usize::from(to)].add(kind, 1);
}

#[inline]
pub fn move_all(piles: &mut [Pile], from: u8, to: u8) {
    let source = &mut piles[usize::from(from)];
    source.size = 0;
    for kind in each_kind(std::mem::take(&mut source.kinds)) {
        let copies = std::mem::take(&mut piles[usize::from(from)].counts[usize::from(kind) % MAX_KINDS]);
        piles[usize::from(to)].add(kind, copies);
    }
}
