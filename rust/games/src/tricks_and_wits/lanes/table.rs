//! The face-down cards.

use std::ops::Range;

use fearless_simd::Simd;
use witchcore::util::lanes::{Bytes, Card, Lanewise, Mask, Pile, Words, turn};
use witchcore::zip_fields;

use super::super::board::{World, whole_box};
use super::super::cards::{KINDS, PAIRING};
use super::super::places::{FIRST_STASH_SLOT, ROW_LENGTH, ROWS, STASH_LENGTH};

/// A slot's byte is 0 if it is empty. A card has the bit of its kind, and one of these two.
pub const BARE: u8 = 0x40;
pub const MARKED: u8 = 0x80;
pub const ANY: u8 = BARE | MARKED;

const SLOTS: usize = super::super::places::SLOTS as usize;
const ROW: usize = ROW_LENGTH as usize;
const STASH: usize = STASH_LENGTH as usize;
const CENTER: Range<usize> = 0..FIRST_STASH_SLOT as usize;
const OWN: Range<usize> = CENTER.end..CENTER.end + STASH;
const OTHERS: Range<usize> = OWN.end..SLOTS;

/// One slot in each lane, or none.
pub type Slot<S> = Card<S, SLOTS>;
pub type Row<S> = Card<S, { ROWS.len() }>;
type Pool<S> = Pile<S, { KINDS.len() }>;

/// Some bits for the center, for the stash of the seat that sits first, and for the other stashes.
#[derive(Clone, Copy)]
pub struct Regions<S: Simd> {
    pub center: Bytes<S>,
    pub own: Bytes<S>,
    pub others: Bytes<S>,
}

/// The slots in the order in which the actions of the seat that sits first name them.
#[derive(Clone, Copy)]
pub struct Table<S: Simd> {
    slots: [Bytes<S>; SLOTS],
    players: u8,
    first: Bytes<S>,
}

impl<S: Simd> Lanewise<S> for Table<S> {
    zip_fields!(slots, first);
}

impl<S: Simd> Table<S> {
    #[inline(always)]
    pub fn new(simd: S, players: u8) -> Self {
        Self { slots: [Bytes::splat(simd, 0); SLOTS], players, first: Bytes::splat(simd, 0) }
    }

    /// In the opening the cards have no kinds yet, and only take up their slots.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, World { public: board, secret: hidden }: &World) {
        for slot in board.places.occupied.iter() {
            let kind = 1 << hidden.kind(board.places.card(slot)) & !ANY;
            self.slots[usize::from(slot)][lane] =
                kind | if board.places.marked.contains(slot) { MARKED } else { BARE };
        }
    }

    /// The number of the seat that sits first.
    #[inline(always)]
    pub fn first(&self) -> Bytes<S> {
        self.first
    }

    #[inline(always)]
    pub fn turn_to(&mut self, seat: Bytes<S>) {
        if (!self.first.is(seat)).any() {
            let stashes = &mut self.slots[CENTER.end..].as_chunks_mut::<STASH>().0[..self.players.into()];
            turn(stashes, (seat + self.players - self.first).around(self.players));
            self.first = seat;
        }
    }

    /// The bits of all the cards in each region.
    #[inline(always)]
    pub fn contents(&self) -> Regions<S> {
        Regions { center: self.union(CENTER), own: self.union(OWN), others: self.union(OTHERS) }
    }

    #[inline(always)]
    fn union(&self, slots: Range<usize>) -> Bytes<S> {
        let mut bits = Bytes::splat(self.first.simd(), 0);
        for slot in slots {
            bits |= self.slots[slot];
        }
        bits
    }

    #[inline(always)]
    pub fn tokens(&self) -> Bytes<S> {
        count(&self.slots, MARKED)
    }

    #[inline(always)]
    pub fn own_cards(&self) -> Bytes<S> {
        count(&self.slots[OWN], ANY)
    }

    #[inline(always)]
    pub fn count_in_stash(&self, place: u8, kind: u8) -> Bytes<S> {
        let first = CENTER.end + STASH * usize::from(place);
        count(&self.slots[first..][..STASH], 1 << kind)
    }

    /// The set of the kind that the first stash has a matching pair of, or else 0.
    #[inline(always)]
    pub fn own_pair(&self) -> Bytes<S> {
        let [left, middle, right] =
            [self.slots[OWN.start], self.slots[OWN.start + 1], self.slots[OWN.start + 2]];
        (left & middle | left & right | middle & right) & PAIRING.bits() as u8
    }

    /// A token for each slot whose card has any of the bits that are `wanted` in its region.
    #[inline(always)]
    pub fn slots_with(&self, wanted: Regions<S>) -> Pile<S, SLOTS> {
        let mut counts = self.slots;
        let size = flag(&mut counts[CENTER], wanted.center)
            + flag(&mut counts[OWN], wanted.own)
            + flag(&mut counts[OTHERS], wanted.others);
        Pile { counts, size }
    }

    #[inline(always)]
    pub fn rows_with_room(&self) -> Pile<S, { ROWS.len() }> {
        let mut rows = Pile::empty(self.first.simd());
        for row in 0..ROWS.len() {
            rows.counts[row] = self.slots[ROW * row + ROW - 1].is(0).then(1);
            rows.size += rows.counts[row];
        }
        rows
    }

    #[inline(always)]
    pub fn card(&self, slot: &Slot<S>) -> Bytes<S> {
        slot.look_up(&self.slots)
    }

    #[inline(always)]
    pub fn replace(&mut self, slot: &Slot<S>, card: Bytes<S>) {
        for index in 0..SLOTS {
            self.slots[index].set(slot.kinds[index], card);
        }
    }

    /// The lanes where `slot` is in another seat's stash, and the number of that seat.
    #[inline(always)]
    pub fn owner(&self, slot: &Slot<S>) -> (Mask<S>, Bytes<S>) {
        let mut place = Bytes::splat(self.first.simd(), 0);
        for index in OTHERS {
            place |= slot.kinds[index].then(((index - CENTER.end) / STASH) as u8);
        }
        (place.is_positive(), (self.first + place).around(self.players))
    }

    /// Takes the card out of `slot` in `lanes`, and closes up its list.
    #[inline(always)]
    pub fn remove(&mut self, slot: &Slot<S>, lanes: Mask<S>) {
        let (center, stashes) = self.slots.split_at_mut(CENTER.end);
        close_up::<S, ROW>(center, &slot.kinds[CENTER], lanes);
        close_up::<S, STASH>(stashes, &slot.kinds[CENTER.end..], lanes);
    }

    /// Takes the two cards of a kind, given as a set, out of the game.
    #[inline(always)]
    pub fn remove_pair(&mut self, kind: Bytes<S>) {
        if kind.is_positive().any() {
            for _ in 0..2 {
                let cards = self.slots_with(Regions { center: kind, own: kind, others: kind });
                self.remove(&cards.nth(Bytes::splat(kind.simd(), 0)), kind.is_positive());
            }
        }
    }

    #[inline(always)]
    pub fn add_to_row(&mut self, row: &Row<S>, card: Bytes<S>) {
        for (slots, lanes) in self.slots[CENTER].chunks_exact_mut(ROW).zip(row.kinds) {
            append(slots, card, lanes);
        }
    }

    #[inline(always)]
    pub fn add_to_own(&mut self, card: Bytes<S>, at_left: Mask<S>, at_right: Mask<S>) {
        let mut moving = card;
        for slot in &mut self.slots[OWN] {
            slot.swap(&mut moving, at_left);
        }
        append(&mut self.slots[OWN], card, at_right);
    }

    /// Mixes a row where there is one, and the first stash in `shuffles`.
    #[inline(always)]
    pub fn mix(&mut self, row: &Row<S>, shuffles: Mask<S>, words: &mut Words<S>) {
        let [a, b, c] = row.kinds;
        let (lists, lanes) =
            ([(0..ROW, a), (ROW..2 * ROW, b), (2 * ROW..3 * ROW, c), (OWN, shuffles)], row.lanes | shuffles);
        if !lanes.any() {
            return;
        }
        // Each lane lifts its own list out, so that one deal serves them all.
        let mut lifted = [Bytes::splat(lanes.simd(), 0); ROW];
        self.exchange(&lists, &mut lifted);
        let mut pool = Pool::empty(lanes.simd());
        for kind in 0..KINDS.len() {
            pool.counts[kind] = count(&lifted, 1 << kind);
            pool.size += pool.counts[kind];
        }
        deal(&mut lifted, &mut pool, lanes, words);
        self.exchange(&lists, &mut lifted);
    }

    /// Has the cards of each list, in its lanes, change places with `cards`.
    #[inline(always)]
    fn exchange(&mut self, lists: &[(Range<usize>, Mask<S>)], cards: &mut [Bytes<S>; ROW]) {
        for (list, lanes) in lists {
            for (slot, card) in self.slots[list.clone()].iter_mut().zip(&mut *cards) {
                slot.swap(card, *lanes);
            }
        }
    }

    /// Deals the whole box, to the stashes first.
    #[inline(always)]
    pub fn lay_out(&mut self, lanes: Mask<S>, words: &mut Words<S>) {
        let mut pool = Pool::empty(lanes.simd());
        for (kind, count) in (0..).zip(&mut pool.counts) {
            *count += whole_box().get(kind);
        }
        pool.size += whole_box().total();
        for slots in [CENTER.end..SLOTS, CENTER] {
            deal(&mut self.slots[slots], &mut pool, lanes, words);
        }
    }
}

/// Turns each of `slots` into 1 if it has any of the bits `wanted`, and else into 0. Gives their sum.
#[inline(always)]
fn flag<S: Simd>(slots: &mut [Bytes<S>], wanted: Bytes<S>) -> Bytes<S> {
    let mut sum = Bytes::splat(wanted.simd(), 0);
    for slot in slots {
        *slot = (*slot & wanted).min(1);
        sum += *slot;
    }
    sum
}

/// How many of `slots` have the bit `wanted`.
#[inline(always)]
fn count<S: Simd>(slots: &[Bytes<S>], wanted: u8) -> Bytes<S> {
    let mut count = Bytes::splat(slots[0].simd(), 0);
    for &slot in slots {
        count += (slot & wanted).min(1);
    }
    count
}

/// Gives each card of `slots` a kind from `pool`, and takes its token away.
#[inline(always)]
fn deal<S: Simd>(slots: &mut [Bytes<S>], pool: &mut Pool<S>, lanes: Mask<S>, words: &mut Words<S>) {
    for slot in slots {
        let lanes = lanes & slot.is_positive();
        if lanes.any() {
            let card = pool.pick(words, lanes);
            pool.remove(&card);
            for (kind, lanes) in card.kinds.into_iter().enumerate() {
                slot.set(lanes, 1 << kind | BARE);
            }
        }
    }
}

/// Puts `card` into the first empty slot of a list.
#[inline(always)]
fn append<S: Simd>(list: &mut [Bytes<S>], card: Bytes<S>, mut lanes: Mask<S>) {
    for slot in list {
        let is_end = lanes & slot.is(0);
        *slot |= is_end.then(card);
        lanes ^= is_end;
    }
}

/// In each list of `LENGTH` slots, moves the cards after the one that is `gone` to the left.
#[inline(always)]
fn close_up<S: Simd, const LENGTH: usize>(slots: &mut [Bytes<S>], gone: &[Mask<S>], lanes: Mask<S>) {
    for (list, gone) in slots.as_chunks_mut::<LENGTH>().0.iter_mut().zip(gone.as_chunks::<LENGTH>().0) {
        let mut moves = Mask::splat(lanes.simd(), false);
        for place in 0..LENGTH {
            moves |= gone[place] & lanes;
            let next = if place + 1 < LENGTH { list[place + 1] } else { Bytes::splat(lanes.simd(), 0) };
            list[place].set(moves, next);
        }
    }
}
