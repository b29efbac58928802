//! Sets of kinds of card, and sets of single cards.

use std::ops::{BitAnd, BitOr, Not};

use witchcore::util::bits::members;

pub const MAX_KINDS: usize = 128;

/// A set of kinds, one bit each.
pub type Kinds = u128;

#[inline(always)]
pub const fn only(kind: u8) -> Kinds {
    1 << (kind % MAX_KINDS as u8)
}

/// The members, ascending.
#[inline(always)]
pub fn each_kind(mut kinds: Kinds) -> impl Iterator<Item = u8> + Clone {
    std::iter::from_fn(move || {
        (kinds != 0).then(|| {
            let kind = kinds.trailing_zeros() as u8;
            kinds &= kinds - 1;
            kind
        })
    })
}

/// A set of cards in which the copies of a kind are told apart, as if each had a number on its back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Copies(pub [u64; 4]);

witchcore::stored!(struct Copies { 0: [u64; 4] });

impl Copies {
    #[inline]
    pub fn only(copy: u8) -> Self {
        let mut words = [0; 4];
        words[usize::from(copy / 64)] = 1 << (copy % 64);
        Self(words)
    }

    #[inline]
    pub fn has(self, copy: u8) -> bool {
        self.0[usize::from(copy / 64)] >> (copy % 64) & 1 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d == 0
    }

    #[inline]
    pub fn len(self) -> u8 {
        let [first, rest @ ..] = self.0;
        let more = if rest == [0; 3] { 0 } else { rest.iter().map(|word| word.count_ones()).sum() };
        (first.count_ones() + more) as u8
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        (0..4).flat_map(move |word| members(self.0[usize::from(word)]).map(move |member| 64 * word + member))
    }
}

impl BitAnd for Copies {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a & e, b & f, c & g, d & h])
    }
}

impl BitOr for Copies {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a | e, b | f, c | g, d | h])
    }
}

impl Not for Copies {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([!a, !b, !c, !d])
    }
}

/// All the cards of a game, numbered kind by kind.
pub struct Deck {
    copies: Vec<Copies>,
    kinds: Vec<u8>,
    /// Whether each kind has exactly one copy, so that a kind's number is its copy's.
    pub is_distinct: bool,
}

impl Deck {
    pub fn new(counts: &[u8]) -> Self {
        let kinds: Vec<u8> =
            (0..).zip(counts).flat_map(|(kind, &count)| std::iter::repeat_n(kind, count.into())).collect();
        let mut copies = vec![Copies::default(); counts.len()];
        for (copy, &kind) in kinds.iter().enumerate() {
            copies[usize::from(kind)] = copies[usize::from(kind)] | Copies::only(copy as u8);
        }
        Self { copies, kinds, is_distinct: counts.iter().all(|&count| count == 1) }
    }

    pub fn kind_count(&self) -> usize {
        self.copies.len()
    }

    #[inline]
    pub fn all_kinds(&self) -> Kinds {
        Kinds::MAX.checked_shr((MAX_KINDS - self.copies.len()) as u32).unwrap_or(0)
    }

    #[inline]
    pub fn kind(&self, copy: u8) -> u8 {
        self.kinds[usize::from(copy)]
    }

    #[inline]
    pub fn copies(&self, kind: u8) -> Copies {
        self.copies[usize::from(kind)]
    }

    #[inline]
    pub fn copies_of(&self, kinds: Kinds) -> Copies {
        let kinds = kinds & self.all_kinds();
        match self.is_distinct {
            true => Copies([kinds as u64, (kinds >> 64) as u64, 0, 0]),
            false => each_kind(kinds).fold(Copies::default(), |all, kind| all | self.copies(kind)),
        }
    }

    #[inline]
    pub fn kinds_of(&self, copies: Copies) -> Kinds {
        match self.is_distinct {
            true => Kinds::from(copies.0[0]) | Kinds::from(copies.0[1]) << 64,
            false => copies.iter().fold(0, |all, copy| all | only(self.kind(copy))),
        }
    }
}
