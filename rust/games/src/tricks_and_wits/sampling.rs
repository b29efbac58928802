//! Drawing face-down cards that fit what a seat remembers.

use arrayvec::ArrayVec;
use witchcore::game::{InfoState, Seat, take_some};
use witchcore::util::counts::Counts;
use witchcore::util::rng::Stream;

use super::TricksAndWits;
use super::board::{Board, Hidden};
use super::cards::{ActionCards, CARDS, PIECES};
use super::memory::Memory;
use super::places::{Cards, PackedCards};

/// Every way to put each piece on a card where it may be, counted so that one can be drawn evenly
/// and without retries.
pub struct Arrangements {
    /// The kinds of the cards that are known.
    known: [u8; 16],
    /// All other cards.
    open: Cards,
    /// The kind and whereabouts of each piece that may be on some open cards only.
    confined: ArrayVec<(u8, Cards), CARDS>,
    /// The kinds of the pieces that may be on any.
    loose: ArrayVec<u8, CARDS>,
    /// For each set of cards taken by the first confined pieces, the ways to place the rest, plus 1.
    ways: Vec<u64>,
}

impl Arrangements {
    pub fn new(memory: &Memory) -> Self {
        let pieces = || PIECES.into_iter().zip(memory.whereabouts.map(PackedCards::resize::<u64>));
        let (mut known, mut open) = (Hidden::NO_KINDS, Cards::below(CARDS as u8));
        for (kind, card) in pieces().filter(|(_, cards)| cards.is_single()) {
            known[usize::from(card.first_unchecked())] = kind;
            open -= card;
        }
        let unknown =
            || pieces().filter(|(_, cards)| !cards.is_single()).map(|(kind, cards)| (kind, cards & open));
        let confined: ArrayVec<_, CARDS> = unknown().filter(|&(_, cards)| cards != open).collect();
        let loose = unknown().filter(|&(_, cards)| cards == open).map(|(kind, _)| kind).collect();
        let ways = vec![0; if confined.is_empty() { 1 } else { open.bits() as usize + 1 }];
        let mut arrangements = Self { known, open, confined, loose, ways };
        arrangements.count(Cards::EMPTY);
        arrangements
    }

    fn count(&mut self, taken: Cards) -> u64 {
        if self.ways[taken.bits() as usize] == 0 {
            let ways = match self.confined.get(usize::from(taken.len())) {
                Some(&(_, cards)) => {
                    (cards - taken).iter().map(|card| self.count(taken | Cards::only(card))).sum()
                }
                None => 1,
            };
            self.ways[taken.bits() as usize] = ways + 1;
        }
        self.ways(taken)
    }

    fn ways(&self, taken: Cards) -> u64 {
        self.ways[taken.bits() as usize] - 1
    }

    /// The kind of each card.
    fn draw(&self, stream: &mut Stream) -> [u8; 16] {
        let (mut kinds, mut taken) = (self.known, Cards::EMPTY);
        for &(kind, cards) in &self.confined {
            let (rank, mut passed) = (stream.below(self.ways(taken)), 0);
            let card = (cards - taken).iter().find(|&card| {
                passed += self.ways(taken | Cards::only(card));
                passed > rank
            });
            // The truth is one arrangement, so only a damaged memory has none.
            let Some(card) = card else { return kinds };
            kinds[usize::from(card)] = kind;
            taken |= Cards::only(card);
        }
        let mut loose = self.loose.clone();
        for card in (self.open - taken).iter().take(loose.len()) {
            kinds[usize::from(card)] = loose.swap_remove(stream.below(loose.len() as u64) as usize);
        }
        kinds
    }
}

impl TricksAndWits {
    pub(super) fn sample(
        &self,
        info_state: InfoState<Self>,
        arrangements: &Arrangements,
        stream: &mut Stream,
    ) -> Hidden {
        let InfoState { seat: viewer, public: board, memory } = info_state;
        let mut hidden = Hidden {
            kinds: arrangements.draw(stream),
            hands: memory.hands,
            sealed: memory.sealed,
            ..Hidden::default()
        };
        hidden.pool = board.mixing.iter().map(|slot| Counts::one(hidden.kind(board.places.card(slot)))).sum();
        let mut unseen =
            self.decks.of_team.map(|deck| deck - memory.spent - memory.hands[usize::from(viewer)]);
        for seat in self.seating.clockwise(viewer).skip(1) {
            deal_hand(&mut hidden, board, seat, &mut unseen[self.team(seat)], stream);
        }
        for ((deck, mut unseen), cards) in hidden.decks.iter_mut().zip(unseen).zip(board.deck_sizes) {
            let discards = unseen.len().saturating_sub(cards);
            take_some(&mut unseen, discards, stream);
            *deck = unseen;
        }
        hidden
    }
}

fn deal_hand(hidden: &mut Hidden, board: &Board, seat: Seat, unseen: &mut ActionCards, stream: &mut Stream) {
    let hand = take_some(unseen, board.hand_size(seat), stream);
    hidden.hands[usize::from(seat)] = hand;
    if board.has_sealed(seat) {
        hidden.sealed[usize::from(seat)] = 1 + take_some(&mut { hand }, 1, stream).first_unchecked();
    }
}
