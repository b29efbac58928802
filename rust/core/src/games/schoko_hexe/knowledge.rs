//! What a seat sees: everything.

use serde_json::{Value, json};

use super::{Board, Cards, INGREDIENTS, KINDS, SchokoHexe};
use crate::game::{Canvas, EVERYONE, Knowledge, Ring, Seat, Seats, Sight, StateOf, by_name, name};
use crate::util::rng::Stream;

impl Knowledge for SchokoHexe {
    type Memory = ();

    fn blank_memory(&self) {}

    fn witnesses((): &()) -> Seats {
        EVERYONE
    }

    fn remember(&self, (): &mut (), (): &()) {}

    fn uncover(&self, (): &mut (), _seats: Seats, _state: &StateOf<Self>) {}

    fn fits(&self, (): &(), _seat: Seat, _state: &StateOf<Self>) -> bool {
        true
    }

    fn sampler(&self, _sight: Sight<Self>) -> impl Fn(&mut Stream) {
        |_| ()
    }

    fn show(&self, board: &Board, (): &(), _open: Seats) -> Value {
        let ingredients = |cards: Cards| by_name(&KINDS[..INGREDIENTS.into()], |kind| cards.get(kind));
        let name = |kind| name(&KINDS, kind);
        json!({
            "deck": by_name(&KINDS, |kind| board.deck.get(kind)),
            "safe": self.ring.each(|seat| ingredients(board.safe(seat))),
            "held": ingredients(board.held),
            "offer": board.offer().map(|offer| json!([offer.asked, name(offer.give), name(offer.get)])),
        })
    }

    #[inline(always)]
    fn observe(
        &self,
        ring: Ring,
        Sight { seat: viewer, public: board, .. }: Sight<Self>,
        canvas: &mut impl Canvas,
    ) {
        canvas.counts("deck", KINDS.len(), board.deck);
        canvas.seat_counts("safe", ring, viewer, INGREDIENTS.into(), &board.safe);
        canvas.counts("held", INGREDIENTS.into(), board.held);
        if self.trading {
            let offer = board.offer();
            canvas.seat("offer_from", ring, viewer, offer.map(|_| board.seat));
            canvas.one_of("offer_give", INGREDIENTS.into(), offer.map(|offer| offer.give));
            canvas.one_of("offer_get", INGREDIENTS.into(), offer.map(|offer| offer.get));
        }
    }
}
