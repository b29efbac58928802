//! Where each card can be. A belief never rules out the truth.
//!
//! It is *exact* if every way to lay out the cards within it is equally likely. Each change has a test, in
//! `memory.rs`, for whether it keeps that so.

use witchcore::Result;
use witchcore::util::bits::{bit, members};
use witchcore::util::stored::{Reader, Stored, Writer};

use super::matching::place_all;
use crate::piles::Pile;
use crate::running::Bound;
use crate::sets::{Copies, Deck, Kinds, each_kind};

/// Beyond this many, the oldest bound is forgotten.
const MAX_BOUNDS: usize = 64;

/// A set of piles, one bit each.
pub type Reach = u64;

/// The cards that can be in a pile, and how many are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub cards: Copies,
    pub size: u8,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Belief {
    pub places: Box<[Place]>,
    /// The cards that can be in more than one pile.
    pub unsure: Copies,
    /// What is known beyond that.
    pub bounds: Vec<Bound>,
}

crate::clone_in_place!(Belief { places, unsure, bounds });

impl Belief {
    /// The belief of someone who sees all of `piles`.
    pub fn certain(deck: &Deck, piles: &[Pile]) -> Self {
        let mut free = deck.copies_of(Kinds::MAX);
        let place = |pile: &Pile| {
            let before = free;
            for kind in pile.cards() {
                free = (free & deck.copies(kind))
                    .iter()
                    .take(1)
                    .fold(free, |free, copy| free & !Copies::only(copy));
            }
            Place { cards: before & !free, size: pile.size() }
        };
        Self { places: piles.iter().map(place).collect(), unsure: Copies::default(), bounds: Vec::new() }
    }

    #[inline]
    pub fn place(&self, pile: u8) -> Place {
        self.places[usize::from(pile)]
    }

    /// The cards that are surely in a pile.
    #[inline]
    pub fn sure(&self, pile: u8) -> Copies {
        self.place(pile).cards & !self.unsure
    }

    /// The cards that may or may not be in a pile.
    #[inline]
    pub fn open(&self, pile: u8) -> Copies {
        self.place(pile).cards & self.unsure
    }

    /// How many of a pile's cards are unknown.
    #[inline]
    pub fn room(&self, pile: u8) -> u8 {
        self.place(pile).size.saturating_sub(self.sure(pile).len())
    }

    pub fn reach(&self, copy: u8) -> Reach {
        self.places
            .iter()
            .enumerate()
            .fold(0, |reach, (pile, place)| reach | u64::from(place.cards.has(copy)) << pile)
    }

    pub fn is_bounded(&self, pile: u8) -> bool {
        self.bounds.iter().any(|bound| bound.pile == pile)
    }

    /// Whether the true cards could be these.
    pub fn allows(&self, deck: &Deck, piles: &[Pile]) -> bool {
        let has_size_and_kinds = |(place, pile): (&Place, &Pile)| {
            place.size == pile.size() && pile.kinds() & !deck.kinds_of(place.cards) == 0
        };
        let has_copies = |kind| {
            let (copies, mut rooms) = (deck.copies(kind), [0; Reach::BITS as usize]);
            let unsure = copies & self.unsure;
            let mut is_anywhere = true;
            for ((place, pile), room) in self.places.iter().zip(piles).zip(&mut rooms) {
                let Some(rest) = pile.count(kind).checked_sub((place.cards & copies & !unsure).len()) else {
                    return false;
                };
                (*room, is_anywhere) = (rest, is_anywhere && (rest == 0 || place.cards & unsure == unsure));
            }
            is_anywhere || {
                let reaches: Vec<_> = unsure.iter().map(|copy| self.reach(copy)).collect();
                place_all(&reaches, &rooms).is_some()
            }
        };
        self.places.len() == piles.len()
            && self.places.iter().zip(piles).all(has_size_and_kinds)
            && self.bounds.iter().all(|bound| bound.holds(piles))
            && (deck.is_distinct || each_kind(deck.all_kinds()).all(has_copies))
    }

    /// A card of this kind goes from one pile to another.
    pub fn move_seen(&mut self, deck: &Deck, kind: u8, from: u8, to: u8) {
        let known = (self.sure(from) & deck.copies(kind)).iter().next();
        let copy = Copies::only(known.unwrap_or_else(|| self.locate(deck, kind, from)));
        let source = &mut self.places[usize::from(from)];
        *source = Place { cards: source.cards & !copy, size: source.size.saturating_sub(1) };
        let target = &mut self.places[usize::from(to)];
        *target = Place { cards: target.cards | copy, size: target.size.saturating_add(1) };
        for bound in self.bounds.iter_mut().filter(|bound| bound.kinds >> kind & 1 != 0) {
            let change = i8::from(bound.pile == to) - i8::from(bound.pile == from);
            (bound.least, bound.most) =
                (bound.least.saturating_add_signed(change), bound.most.saturating_add_signed(change));
        }
        if known.is_none() || !self.bounds.is_empty() {
            self.settle(deck);
        }
    }

    /// One of these cards goes from one pile to another. If the belief stays `exact`, it needs no bounds.
    pub fn move_unseen(&mut self, deck: &Deck, movable: Copies, (from, to): (u8, u8), exact: bool) {
        if !exact {
            let kinds = deck.kinds_of(movable);
            let sure_kinds = deck.kinds_of(self.sure(from) & movable);
            let strangers = !deck.kinds_of(self.open(to));
            let (mut left, mut entered) =
                (self.bounds_on(deck, from, &[sure_kinds]), self.bounds_on(deck, to, &[strangers, kinds]));
            let change =
                |bound: &Bound| (u8::from(kinds & !bound.kinds == 0), u8::from(kinds & bound.kinds != 0));
            for bound in &mut left {
                let (surely, perhaps) = change(bound);
                (bound.least, bound.most) =
                    (bound.least.saturating_sub(perhaps), bound.most.saturating_sub(surely));
            }
            for bound in &mut entered {
                let (surely, perhaps) = change(bound);
                (bound.least, bound.most) =
                    (bound.least.saturating_add(surely), bound.most.saturating_add(perhaps));
            }
            self.replace_bounds([from, to], left.into_iter().chain(entered));
        }
        self.places[usize::from(from)].size = self.place(from).size.saturating_sub(1);
        let target = &mut self.places[usize::from(to)];
        *target = Place { cards: target.cards | movable, size: target.size.saturating_add(1) };
        self.settle(deck);
    }

    pub fn move_all(&mut self, deck: &Deck, from: u8, to: u8) {
        let is_plain = self.open(from).is_empty() && !self.is_bounded(to);
        if !is_plain {
            let strangers = [from, to].map(|pile| !deck.kinds_of(self.open(pile)));
            let mut kinds: Vec<_> =
                self.bounds_on(deck, from, &strangers).iter().map(|bound| bound.kinds).collect();
            kinds.extend(self.bounds.iter().filter(|bound| bound.pile == to).map(|bound| bound.kinds));
            let sum = |kinds| {
                let [a, b] = [from, to].map(|pile| self.best_bound(deck, pile, kinds));
                Bound { least: a.least.saturating_add(b.least), most: a.most.saturating_add(b.most), ..b }
            };
            let sums: Vec<_> = kinds.into_iter().map(sum).collect();
            self.replace_bounds([from, to], sums);
        }
        let source = std::mem::take(&mut self.places[usize::from(from)]);
        let target = &mut self.places[usize::from(to)];
        *target = Place { cards: target.cards | source.cards, size: target.size.saturating_add(source.size) };
        if !is_plain {
            self.settle(deck);
        }
    }

    /// A pile holds exactly these cards.
    pub fn see(&mut self, deck: &Deck, pile: u8, cards: &Pile) {
        if self.open(pile).is_empty() {
            return;
        }
        if deck.is_distinct {
            let seen = deck.copies_of(cards.kinds());
            self.places.iter_mut().for_each(|place| place.cards = place.cards & !seen);
            self.places[usize::from(pile)].cards = self.place(pile).cards | seen;
        } else {
            for kind in each_kind(cards.kinds()) {
                for _ in (self.sure(pile) & deck.copies(kind)).len()..cards.count(kind) {
                    self.locate(deck, kind, pile);
                }
            }
        }
        self.settle(deck);
    }

    pub fn learn(&mut self, deck: &Deck, bound: Bound) {
        self.add_bound(Bound { kinds: bound.kinds & deck.all_kinds(), ..bound });
        self.settle(deck);
    }

    /// The same belief, whichever copies of a kind were taken for which.
    pub fn canonical(&self, deck: &Deck) -> Self {
        let mut sorted = self.clone();
        sorted.bounds.sort_unstable();
        for copies in
            each_kind(deck.all_kinds()).map(|kind| deck.copies(kind)).filter(|copies| copies.len() > 1)
        {
            let mut reaches: Vec<_> = copies.iter().map(|copy| self.reach(copy)).collect();
            reaches.sort_unstable();
            copies.iter().zip(reaches).for_each(|(copy, reach)| sorted.set_reach(copy, reach));
        }
        sorted
    }

    /// Makes one more copy of a kind sure to be in a pile, and gives it.
    ///
    /// It takes the copy with the least reach. If in truth it was another, then that one must be able to stand in.
    fn locate(&mut self, deck: &Deck, kind: u8, pile: u8) -> u8 {
        let candidates = Some(self.open(pile) & deck.copies(kind)).filter(|open| !open.is_empty());
        let candidates = candidates.unwrap_or(deck.copies(kind));
        let mut found = candidates.iter().next().unwrap_or(0);
        if candidates.len() > 1 {
            let mut reaches: Vec<_> = candidates.iter().map(|copy| (self.reach(copy), copy)).collect();
            reaches.sort_unstable_by_key(|&(reach, _)| (reach.count_ones(), reach));
            reaches.dedup_by_key(|&mut (reach, _)| reach);
            found = reaches[0].1;
            reaches[1..].iter().for_each(|&(reach, copy)| self.set_reach(copy, reach | reaches[0].0));
        }
        self.set_reach(found, bit(pile));
        found
    }

    fn set_reach(&mut self, copy: u8, reach: Reach) {
        let copy = Copies::only(copy);
        self.places.iter_mut().for_each(|place| place.cards = place.cards & !copy);
        members(reach).for_each(|pile| self.places[usize::from(pile)].cards = self.place(pile).cards | copy);
        self.unsure = if reach.count_ones() > 1 { self.unsure | copy } else { self.unsure & !copy };
    }

    /// The bound that follows from a pile's size and from the cards that can be in it.
    fn implied_bound(&self, deck: &Deck, pile: u8, kinds: Kinds) -> Bound {
        let (copies, open, room) = (deck.copies_of(kinds), self.open(pile), self.room(pile));
        let sure = (self.sure(pile) & copies).len();
        let (least, most) = (room.saturating_sub((open & !copies).len()), room.min((open & copies).len()));
        Bound { pile, kinds: kinds & deck.all_kinds(), least: sure + least, most: sure + most }
    }

    fn best_bound(&self, deck: &Deck, pile: u8, kinds: Kinds) -> Bound {
        let mut best = self.implied_bound(deck, pile, kinds);
        for bound in self.bounds.iter().filter(|bound| (bound.pile, bound.kinds) == (pile, best.kinds)) {
            (best.least, best.most) = (best.least.max(bound.least), best.most.min(bound.most));
        }
        best
    }

    /// A pile's bounds, and those for `more` sets of kinds, which a change would otherwise lose.
    fn bounds_on(&self, deck: &Deck, pile: u8, more: &[Kinds]) -> Vec<Bound> {
        let bounded = self.bounds.iter().filter(|bound| bound.pile == pile).map(|bound| bound.kinds);
        bounded.chain(more.iter().copied()).map(|kinds| self.best_bound(deck, pile, kinds)).collect()
    }

    fn replace_bounds(&mut self, piles: [u8; 2], new: impl IntoIterator<Item = Bound>) {
        self.bounds.retain(|bound| !piles.contains(&bound.pile));
        new.into_iter().for_each(|bound| self.add_bound(bound));
    }

    fn add_bound(&mut self, new: Bound) {
        match self.bounds.iter_mut().find(|old| (old.pile, old.kinds) == (new.pile, new.kinds)) {
            Some(old) => (old.least, old.most) = (old.least.max(new.least), old.most.min(new.most)),
            None => self.bounds.push(new),
        }
    }

    /// Draws the plain conclusions, and drops the bounds that have nothing more to say.
    fn settle(&mut self, deck: &Deck) {
        loop {
            let nothing = (Copies::default(), Copies::default());
            let count = |(once, twice): (Copies, Copies), place: &Place| {
                (once | place.cards, twice | once & place.cards)
            };
            self.unsure = self.places.iter().fold(nothing, count).1;
            let Some((pile, cards, is_there)) = self.conclusion(deck) else { break };
            for (other, place) in (0..).zip(&mut self.places) {
                if (other == pile) != is_there {
                    place.cards = place.cards & !cards;
                }
            }
        }
        let mut bounds = std::mem::take(&mut self.bounds);
        bounds.retain(|bound| {
            let implied = self.implied_bound(deck, bound.pile, bound.kinds);
            bound.least > implied.least || bound.most < implied.most
        });
        bounds.drain(..bounds.len().saturating_sub(MAX_BOUNDS));
        self.bounds = bounds;
    }

    /// Finds unsure cards that must all be in some pile, or cannot be.
    fn conclusion(&self, deck: &Deck) -> Option<(u8, Copies, bool)> {
        let among = |pile: u8, copies: Copies, least: u8, most: u8| {
            let open = Some(self.open(pile) & copies).filter(|open| !open.is_empty())?;
            let sure = (self.sure(pile) & copies).len();
            (sure >= most || sure + open.len() <= least).then_some((pile, open, sure < most))
        };
        let by_size = |(pile, place): (u8, &Place)| among(pile, place.cards, place.size, place.size);
        let by_bound = |&Bound { pile, kinds, least, most }: &Bound| {
            let (copies, size) = (deck.copies_of(kinds), self.place(pile).size);
            among(pile, copies, least, most)
                .or_else(|| among(pile, !copies, size.saturating_sub(most), size.saturating_sub(least)))
        };
        (0..).zip(&self.places).find_map(by_size).or_else(|| self.bounds.iter().find_map(by_bound))
    }
}

witchcore::stored!(
    struct Place {
        cards: Copies,
        size: u8,
    }
);

impl Stored for Belief {
    fn store(&self, out: &mut Writer) {
        out.put(&self.places).put(&self.unsure).put(&self.bounds);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        Ok(Self { places: input.take()?, unsure: input.take()?, bounds: input.take()? })
    }
}
