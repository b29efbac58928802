//! What a seat sees: everything.

use witchcore::game::table::{Show, TableWriter, by_seat, counts, record};
use witchcore::game::{ObservationWriter, PerfectInformation, Seat, Seating};

use super::{Board, Cards, INGREDIENTS, KINDS, Offer, SchokoHexe};

impl Show for Offer {
    fn show(&self, out: &mut dyn TableWriter) {
        let [give, get] = [self.give, self.get].map(|kind| KINDS[usize::from(kind)]);
        record(out, "Offer", &["seat", "give", "get"], &[&self.asked, &give, &get]);
    }
}

impl PerfectInformation for SchokoHexe {
    fn table_field(&self, board: &Board, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        let ingredients = |cards: Cards| counts(&KINDS[..INGREDIENTS.into()], move |kind| cards.get(kind));
        match name {
            "deck" => counts(&KINDS, |kind| board.deck.get(kind)).show(out),
            "safe" => by_seat(self.seating, |seat| ingredients(board.safe(seat))).show(out),
            "held" => ingredients(board.held).show(out),
            "offer" => board.offer().show(out),
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    fn observe(&self, seating: Seating, viewer: Seat, board: &Board, writer: &mut impl ObservationWriter) {
        writer.counts("deck", KINDS.len(), board.deck);
        writer.seat_counts("safe", seating, viewer, INGREDIENTS.into(), &board.safe);
        writer.counts("held", INGREDIENTS.into(), board.held);
        if self.trading {
            let offer = board.offer();
            writer.seat("offer_from", seating, viewer, offer.map(|_| board.seat));
            writer.one_of("offer_give", INGREDIENTS.into(), offer.map(|offer| offer.give));
            writer.one_of("offer_get", INGREDIENTS.into(), offer.map(|offer| offer.get));
        }
    }
}
