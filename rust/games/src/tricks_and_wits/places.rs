//! Where the face-down cards lie.
//!
//! Each card has an id that says nothing of its kind and travels with it, so moving a card is public
//! and changes nothing that a seat remembers about it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use witchcore::game::{Seat, Seating};
use witchcore::util::bits::{BitSet, IndexUnchecked, bit, low_mask};
use witchcore::util::cpu::level;

pub const MAX_PLAYERS: usize = 4;

pub type Card = u8;
/// The 15 places of the center by row, then three for each seat's stash.
pub type Slot = u8;
/// The three rows, then each seat's stash.
pub type List = u8;

pub enum OfCards {}
pub type Cards = BitSet<OfCards>;
/// A set of cards in two bytes, for a memory or an event.
pub type PackedCards = BitSet<OfCards, u16>;

pub enum OfSlots {}
pub type Slots = BitSet<OfSlots>;

pub enum OfRows {}
pub type Rows = BitSet<OfRows>;

/// A list keeps each card in this many bits, and [`NO_CARD`] has them all set.
const CARD_BITS: u8 = 4;
pub const NO_CARD: Card = 15;
pub const ROWS: [&str; 3] = ["a", "b", "c"];
pub const ROW_LENGTH: u8 = 5;
pub const STASH_LENGTH: u8 = 3;
pub const FIRST_STASH_SLOT: Slot = 15;
pub const SLOTS: u8 = FIRST_STASH_SLOT + STASH_LENGTH * MAX_PLAYERS as u8;
pub const CENTER: Slots = Slots::below(FIRST_STASH_SLOT);

// These tables are padded to powers of two with a spare list, which has no slots.
const FIRST_SLOT: [Slot; 8] = [0, 5, 10, 15, 18, 21, 24, 27];
const END_SLOT: [Slot; 8] = [5, 10, 15, 18, 21, 24, 27, 27];
const LIST_OF: [List; 32] =
    [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7];

/// For each list that a stash can be, the set of its cards.
static STASHED: [PackedCards; 1 << (CARD_BITS * STASH_LENGTH)] = {
    let (mut table, mut list) = ([PackedCards::EMPTY; _], 0);
    while list < table.len() {
        let cards = 1 << (list % 16) | 1 << (list / 16 % 16) | 1 << (list / 256);
        table[list] = PackedCards::from_bits(cards & !(1 << NO_CARD));
        list += 1;
    }
    table
};

#[inline(always)]
pub const fn stash(seat: Seat) -> List {
    ROWS.len() as u8 + seat
}

/// The seat whose stash a slot is in.
#[inline(always)]
pub fn owner(slot: Slot) -> Option<Seat> {
    list_of(slot).checked_sub(stash(0))
}

#[inline(always)]
fn list_of(slot: Slot) -> List {
    LIST_OF.at_unchecked(slot)
}

#[inline(always)]
fn first_slot(list: List) -> Slot {
    FIRST_SLOT.at_unchecked(list)
}

/// All slots of a list, in use or not. The difference of two single bits is the run of bits between them.
#[inline(always)]
fn room_of(list: List) -> Slots {
    Slots::from_bits(bit(END_SLOT.at_unchecked(list)) - bit(first_slot(list)))
}

/// A set of slots with the stashes counted from that of `seat`, as actions name them.
#[inline(always)]
pub fn relative(seating: Seating, slots: Slots, seat: Seat) -> Slots {
    let stashes = seating.turned(slots.bits() >> FIRST_STASH_SLOT, STASH_LENGTH, seat);
    slots & CENTER | Slots::from_bits(stashes << FIRST_STASH_SLOT)
}

/// The slot that `seat` means by a relative one.
#[inline(always)]
pub fn absolute(seating: Seating, slot: Slot, seat: Seat) -> Slot {
    let (moved, lap) = (slot + STASH_LENGTH * seat, STASH_LENGTH * seating.0);
    let wrapped = moved - lap * u8::from(moved >= FIRST_STASH_SLOT + lap);
    std::hint::select_unpredictable(slot < FIRST_STASH_SLOT, slot, wrapped)
}

/// A slot's name in an action, where a stash is counted from the seat that acts.
pub fn action_name(slot: Slot) -> String {
    let number = slot - first_slot(list_of(slot)) + 1;
    match owner(slot) {
        Some(places) => format!("stash +{places} {number}"),
        None => format!("center {}{number}", ROWS[usize::from(list_of(slot))]),
    }
}

/// A slot's name in a table or an event, which reads the same from every seat.
pub fn slot_name(slot: Slot) -> String {
    match owner(slot) {
        Some(seat) => format!("seat {seat} card {}", slot - first_slot(stash(seat)) + 1),
        None => action_name(slot),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Places {
    /// The cards of each list from the left, and then [`NO_CARD`]s. The last list is the spare one.
    pub(super) lists: [u32; ROWS.len() + MAX_PLAYERS + 1],
    /// The slots that hold a card.
    pub occupied: Slots,
    /// The slots whose card has a token.
    pub marked: Slots,
}

impl Places {
    pub const EMPTY: Self = Self { lists: [u32::MAX; 8], occupied: Slots::EMPTY, marked: Slots::EMPTY };

    /// The slots of a list that hold a card.
    #[inline(always)]
    pub fn slots(&self, list: List) -> Slots {
        self.occupied & room_of(list)
    }

    #[inline(always)]
    pub fn len(&self, list: List) -> u8 {
        self.slots(list).len()
    }

    /// A row has room if its last slot is free. The shifts bring slots 4, 9 and 14 to bits 0, 1 and 2.
    #[inline(always)]
    pub fn rows_with_room(&self) -> Rows {
        let free = !self.occupied.bits();
        Rows::from_bits((free >> 4 & 1) | (free >> 8 & 2) | (free >> 12 & 4))
    }

    /// A slot's list, and the first of its bits there.
    #[inline(always)]
    fn locate(slot: Slot) -> (List, u8) {
        (list_of(slot), CARD_BITS * (slot - first_slot(list_of(slot))))
    }

    #[inline(always)]
    fn card_at(&self, list: List, shift: u8) -> Card {
        (self.lists.at_unchecked(list) >> shift) as u8 & NO_CARD
    }

    #[inline(always)]
    pub fn card(&self, slot: Slot) -> Card {
        let (list, shift) = Self::locate(slot);
        self.card_at(list, shift)
    }

    #[inline(always)]
    pub fn cards(&self, slots: Slots) -> Cards {
        slots.iter().map(|slot| self.card(slot)).collect()
    }

    /// The slots that hold one of `cards`. The eight lists fill a vector, so each place takes a few instructions.
    #[inline(always)]
    pub fn holding(&self, cards: Cards) -> Slots {
        let slots = dispatch!(level(), simd => {
            let (lists, mut places) = (u32x8::simd_from(simd, self.lists), u32x8::splat(simd, 0));
            for place in 0..u32::from(ROW_LENGTH) {
                let card = lists >> (u32::from(CARD_BITS) * place) & u32::from(NO_CARD);
                places |= (u32x8::splat(simd, cards.bits() as u32) >> card & 1) << place;
            }
            (places << u32x8::simd_from(simd, FIRST_SLOT.map(u32::from))).reduce_sum()
        });
        Slots::from_bits(slots.into())
    }

    /// The cards in the first `N` slots of a list, with [`NO_CARD`] in the empty ones.
    #[inline(always)]
    pub fn list<const N: usize>(&self, list: List) -> [Card; N] {
        std::array::from_fn(|index| self.card_at(list, CARD_BITS * index as u8))
    }

    /// The cards in a seat's stash.
    #[inline(always)]
    pub fn stashed(&self, seat: Seat) -> Cards {
        STASHED[self.lists.at_unchecked(stash(seat)) as usize % STASHED.len()].resize()
    }

    /// Whether every list is closed up, with nothing beyond its end.
    pub fn is_tidy(&self) -> bool {
        (0..).zip(self.lists).all(|(list, cards)| {
            self.slots(list).bits() == low_mask(self.len(list)) << first_slot(list)
                && !cards >> (CARD_BITS * self.len(list)) == 0
        })
    }

    pub fn find(&self, card: Card) -> Option<Slot> {
        self.occupied.iter().find(|&slot| self.card(slot) == card)
    }

    /// Puts another card in a slot, by flipping the bits in which the two differ.
    #[inline(always)]
    pub fn replace(&mut self, slot: Slot, card: Card) {
        let (list, shift) = Self::locate(slot);
        *self.lists.at_unchecked_mut(list) ^= u32::from(self.card(slot) ^ card) << shift;
    }

    /// Takes a card out, with whether it has a token, and closes up its list: all that lies to its right
    /// shifts down by one place.
    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> (Card, bool) {
        let removed = (self.card(slot), self.marked.contains(slot));
        let (list, shift) = Self::locate(slot);
        let (cards, left) = (self.lists.at_unchecked_mut(list), low_mask(shift) as u32);
        *cards = *cards & left | (*cards >> CARD_BITS | u32::from(NO_CARD) << (32 - CARD_BITS)) & !left;
        let moving = room_of(list) - Slots::below(slot);
        let close_up =
            |slots: Slots| (slots - moving) | Slots::from_bits((slots & moving).bits() >> 1) & moving;
        (self.occupied, self.marked) = (close_up(self.occupied), close_up(self.marked));
        removed
    }

    /// Adds a card at one end of a list that must have room, and gives its slot.
    #[inline(always)]
    pub fn insert_unchecked(&mut self, list: List, (card, marked): (Card, bool), at_left: bool) -> Slot {
        let end = first_slot(list) + self.len(list);
        debug_assert!(room_of(list).contains(end));
        let slot = std::hint::select_unpredictable(at_left, first_slot(list), end);
        let shift = CARD_BITS * (slot - first_slot(list));
        let (cards, left) = (self.lists.at_unchecked_mut(list), low_mask(shift) as u32);
        *cards = *cards & left | u32::from(card) << shift | (*cards & !left) << CARD_BITS;
        let moving = room_of(list) - Slots::below(slot);
        let moved = Slots::from_bits((self.marked & moving).bits() << 1);
        self.marked = (self.marked - moving) | moved | Slots::only_if(slot, marked);
        self.occupied.insert(end);
        slot
    }

    /// Two cards change places. If just one has a token, flipping both of their bits moves it.
    #[inline(always)]
    pub fn swap(&mut self, first: Slot, second: Slot) {
        let cards = (self.card(first), self.card(second));
        self.replace(first, cards.1);
        self.replace(second, cards.0);
        let differ = self.marked.contains(first) != self.marked.contains(second);
        self.marked ^= Slots::only_if(first, differ) | Slots::only_if(second, differ);
    }
}
