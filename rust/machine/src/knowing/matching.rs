//! Finds a pile for each card, by augmenting paths.

use witchcore::util::bits::{bit, members};

/// Gives each card one of the piles in its reach, so that no pile gets more than its room, if that can be done.
pub fn place_all(reaches: &[u64], rooms: &[u8]) -> Option<Vec<u8>> {
    let mut matching = Matching { reaches, rooms: rooms.to_vec(), piles: Vec::with_capacity(reaches.len()) };
    for card in 0..reaches.len() {
        let pile = matching.make_room(card, &mut 0)?;
        matching.piles.push(pile);
    }
    Some(matching.piles)
}

struct Matching<'a> {
    reaches: &'a [u64],
    rooms: Vec<u8>,
    piles: Vec<u8>,
}

impl Matching<'_> {
    /// Takes a place for a card in a pile that has not been `tried`, and moves other cards on to free it.
    fn make_room(&mut self, card: usize, tried: &mut u64) -> Option<u8> {
        let untried = self.reaches[card] & !*tried;
        if let Some(pile) = members(untried).find(|&pile| self.rooms[usize::from(pile)] > 0) {
            self.rooms[usize::from(pile)] -= 1;
            return Some(pile);
        }
        *tried |= untried;
        (0..self.piles.len()).find_map(|other| {
            let pile = Some(self.piles[other]).filter(|&pile| untried & bit(pile) != 0)?;
            self.piles[other] = self.make_room(other, tried)?;
            Some(pile)
        })
    }
}
