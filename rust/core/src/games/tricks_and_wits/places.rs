//! Where the face-down cards lie.
//!
//! Each card has an id that says nothing of its kind and travels with it, so moving a card is public
//! and changes nothing that a seat remembers about it.

use super::MAX_PLAYERS;
use crate::game::{Seat, Seating};
use crate::util::bits::{bit, bit_if, has, low_mask, members, size};

pub type Card = u8;
/// The 15 places of the center by row, then three for each seat's stash.
pub type Slot = u8;
/// The three rows, then each seat's stash.
pub type List = u8;

pub const NO_CARD: Card = 15;
pub const ROWS: [&str; 3] = ["a", "b", "c"];
pub const ROW_LENGTH: u8 = 5;
pub const STASH_LENGTH: u8 = 3;
pub const FIRST_STASH_SLOT: Slot = 15;
/// The set of the center's slots.
pub const CENTER: u64 = low_mask(FIRST_STASH_SLOT);

const FIRST_SLOT: [Slot; 9] = [0, 5, 10, 15, 18, 21, 24, 27, 27];
const LIST_OF: [List; 32] =
    [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7];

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
    LIST_OF[usize::from(slot % 32)]
}

#[inline(always)]
fn first_slot(list: List) -> Slot {
    FIRST_SLOT[usize::from(list % 8)]
}

/// The set of all slots of a list, in use or not.
#[inline(always)]
fn room_of(list: List) -> u64 {
    bit(FIRST_SLOT[usize::from(list % 8) + 1]) - bit(first_slot(list))
}

/// A set of slots with the stashes counted from that of `seat`, as actions name them.
#[inline(always)]
pub fn relative(seating: Seating, slots: u64, seat: Seat) -> u64 {
    slots & CENTER | seating.turned(slots >> FIRST_STASH_SLOT, STASH_LENGTH, seat) << FIRST_STASH_SLOT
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
    /// The cards of each list from the left, four bits each, then [`NO_CARD`]s. The spare list saves a bounds check.
    pub(super) lists: [u32; ROWS.len() + MAX_PLAYERS + 1],
    /// The set of slots that hold a card.
    pub occupied: u64,
    /// The set of slots whose card has a token.
    pub marked: u64,
}

impl Places {
    pub const EMPTY: Self = Self { lists: [u32::MAX; 8], occupied: 0, marked: 0 };

    /// The set of a list's slots that hold a card.
    #[inline(always)]
    pub fn slots(&self, list: List) -> u64 {
        self.occupied & room_of(list)
    }

    #[inline(always)]
    pub fn len(&self, list: List) -> u8 {
        size(self.slots(list))
    }

    #[inline(always)]
    pub fn rows_with_room(&self) -> u64 {
        let free = !self.occupied;
        (free >> 4 & 1) | (free >> 8 & 2) | (free >> 12 & 4)
    }

    #[inline(always)]
    fn locate(slot: Slot) -> (usize, u8) {
        (usize::from(list_of(slot) % 8), 4 * (slot - first_slot(list_of(slot))))
    }

    #[inline(always)]
    pub fn card(&self, slot: Slot) -> Card {
        let (list, shift) = Self::locate(slot);
        (self.lists[list] >> shift) as u8 % 16
    }

    /// The set of the cards in a set of slots.
    #[inline(always)]
    pub fn cards(&self, slots: u64) -> u64 {
        members(slots).fold(0, |cards, slot| cards | bit(self.card(slot)))
    }

    /// The cards in the first `N` slots of a list, with [`NO_CARD`] in the empty ones.
    #[inline(always)]
    pub fn list<const N: usize>(&self, list: List) -> [Card; N] {
        std::array::from_fn(|index| (self.lists[usize::from(list % 8)] >> (4 * index)) as u8 % 16)
    }

    /// The set of the cards in a seat's stash.
    #[inline(always)]
    pub fn stashed(&self, seat: Seat) -> u64 {
        let [left, middle, right] = self.list(stash(seat));
        (bit(left) | bit(middle) | bit(right)) & !bit(NO_CARD)
    }

    /// Whether every list is closed up, with nothing beyond its end.
    pub fn is_tidy(&self) -> bool {
        (0..).zip(self.lists).all(|(list, cards)| {
            self.slots(list) == low_mask(self.len(list)) << first_slot(list)
                && !cards >> (4 * self.len(list)) == 0
        })
    }

    pub fn find(&self, card: Card) -> Option<Slot> {
        members(self.occupied).find(|&slot| self.card(slot) == card)
    }

    #[inline(always)]
    pub fn replace(&mut self, slot: Slot, card: Card) {
        let (list, shift) = Self::locate(slot);
        self.lists[list] ^= u32::from(self.card(slot) ^ card) << shift;
    }

    /// Takes a card out, with whether it has a token, and closes up its list.
    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> (Card, bool) {
        let removed = (self.card(slot), has(self.marked, slot));
        let (list, shift) = Self::locate(slot);
        let left = low_mask(shift) as u32;
        self.lists[list] =
            self.lists[list] & left | (self.lists[list] >> 4 | u32::from(NO_CARD) << 28) & !left;
        let moving = room_of(list as List) & !low_mask(slot);
        let close_up = |slots: u64| slots & !moving | (slots & moving) >> 1 & moving;
        (self.occupied, self.marked) = (close_up(self.occupied), close_up(self.marked));
        removed
    }

    /// Adds a card at one end of a list that has room, and gives its slot.
    #[inline(always)]
    pub fn insert(&mut self, list: List, (card, marked): (Card, bool), at_left: bool) -> Slot {
        let end = first_slot(list) + self.len(list);
        let slot = std::hint::select_unpredictable(at_left, first_slot(list), end);
        let (index, shift) = Self::locate(slot);
        let left = low_mask(shift) as u32;
        self.lists[index] =
            self.lists[index] & left | u32::from(card) << shift | (self.lists[index] & !left) << 4;
        let moving = room_of(list) & !low_mask(slot);
        self.marked = self.marked & !moving | (self.marked & moving) << 1 | bit_if(slot, marked);
        self.occupied |= bit(end);
        slot
    }

    #[inline(always)]
    pub fn swap(&mut self, first: Slot, second: Slot) {
        let cards = (self.card(first), self.card(second));
        self.replace(first, cards.1);
        self.replace(second, cards.0);
        let differ = has(self.marked, first) != has(self.marked, second);
        self.marked ^= bit_if(first, differ) | bit_if(second, differ);
    }
}
