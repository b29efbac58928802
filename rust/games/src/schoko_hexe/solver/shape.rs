//! A two-player position without its witches, reduced to what matters for its value.

use super::super::{Board, Cards, INGREDIENTS};

const LEFT: u8 = 0x0f;
const THEIRS: u8 = 0x10;
const HELD: u8 = 0x20;
const SAFE: u8 = 0x40;
/// A kind that both seats own. Its cards are blanks, so their number follows from the layer.
const SHARED: u8 = SAFE | THEIRS;

/// One byte for each ingredient, sorted: who has it, seen from the seat to move, and its cards left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(u64);

/// Where turning an ingredient leads.
#[derive(Clone, Copy)]
pub enum Drawn {
    Win,
    GoOn(Shape),
}

impl Drawn {
    pub fn next(self) -> Option<Shape> {
        if let Self::GoOn(next) = self { Some(next) } else { None }
    }
}

impl Shape {
    pub fn of(board: &Board) -> Self {
        let (mine, theirs) = (board.safe(board.seat), board.safe(1 - board.seat));
        Self::new(std::array::from_fn(|kind| {
            let flag = |cards: Cards, flag: u8| if cards.get(kind as u8) > 0 { flag } else { 0 };
            board.deck.get(kind as u8) | flag(mine, SAFE) | flag(board.held, HELD) | flag(theirs, THEIRS)
        }))
    }

    pub fn opening(deck: Cards) -> Self {
        Self::new(deck.to_array())
    }

    #[inline(always)]
    fn new(kinds: [u8; INGREDIENTS as usize]) -> Self {
        let mut kinds = kinds.map(|kind| if kind & SHARED == SHARED { SHARED } else { kind });
        // A sorting network, because branches on these bytes cannot be predicted.
        for (a, b) in
            [(0, 5), (1, 3), (2, 4), (1, 2), (3, 4), (0, 3), (2, 5), (0, 1), (2, 3), (4, 5), (1, 2), (3, 4)]
        {
            (kinds[a], kinds[b]) = (kinds[a].min(kinds[b]), kinds[a].max(kinds[b]));
        }
        Self(kinds.into_iter().fold(0, |word, kind| word << 8 | u64::from(kind)))
    }

    #[inline(always)]
    fn kinds(self) -> [u8; INGREDIENTS as usize] {
        std::array::from_fn(|index| (self.0 >> (40 - 8 * index)) as u8)
    }

    /// Whether nothing is held, as at the start of a turn.
    pub fn is_opening(self) -> bool {
        self.0 & u64::from_le_bytes([HELD; 8]) == 0
    }

    /// The other seat's turn, after this seat has made its held cards safe or lost them.
    #[inline]
    pub fn passed_on(self, keeps_held: bool) -> Self {
        let owned = if keeps_held { SAFE | HELD } else { SAFE };
        let flag = |condition: bool, flag: u8| u8::from(condition) * flag;
        Self::new(
            self.kinds()
                .map(|kind| kind & LEFT | flag(kind & THEIRS != 0, SAFE) | flag(kind & owned != 0, THEIRS)),
        )
    }

    /// Calls `visit` for each different ingredient that can be turned, with its number of cards.
    #[inline(always)]
    pub fn for_each_draw(self, ingredients_left: u8, mut visit: impl FnMut(Drawn, u8)) {
        let kinds = self.kinds();
        let missing = kinds.iter().filter(|&kind| kind & (SAFE | HELD) == 0).count();
        let (mut blanks, mut cards) = (ingredients_left, 0);
        for (index, &kind) in kinds.iter().enumerate() {
            cards += kind & LEFT;
            if cards == 0 || kinds.get(index + 1) == Some(&kind) {
                continue;
            }
            let is_new = kind & (SAFE | HELD) == 0;
            let mut after = kinds;
            after[index] = (kind - 1) | if is_new { HELD } else { 0 };
            visit(if is_new && missing == 1 { Drawn::Win } else { Drawn::GoOn(Self::new(after)) }, cards);
            blanks -= std::mem::take(&mut cards);
        }
        if blanks > 0 {
            visit(Drawn::GoOn(self), blanks);
        }
    }
}
