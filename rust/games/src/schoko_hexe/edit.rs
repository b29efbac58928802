//! Setting up a position. Cards that are neither in the deck nor with a seat are the discards.

use witchcore::ensure;
use witchcore::game::{Edit, Fields, Given, Outcome, WorldOf, left_over};

use super::{Board, Cards, INGREDIENTS, KINDS, Offer, Phase, SchokoHexe};

impl Edit for SchokoHexe {
    const SETTABLE: &[&str] = &["deck", "safe", "held", "offer"];

    fn edit(&self, world: &mut WorldOf<Self>, fields: &Fields) -> Outcome {
        let (board, ingredients) = (&mut world.public, &KINDS[..INGREDIENTS.into()]);
        let in_play = kept(board).sum::<Cards>() + board.deck;
        for (seat, safe) in fields.by_seat("safe", self.seating)? {
            board.safe[usize::from(seat)] = safe.pile(ingredients)?;
        }
        if let Some(held) = fields.get("held") {
            board.held = held.pile(ingredients)?;
        }
        let deck = fields.get("deck").map(|deck| deck.pile(&KINDS)).transpose()?;
        left_over(&KINDS, self.deck, kept(board).chain(deck))?;
        let kept: Cards = kept(board).sum();
        board.deck = deck.unwrap_or_else(|| {
            Cards::from_fn(KINDS.len() as u8, |kind| in_play.get(kind).saturating_sub(kept.get(kind)))
        });
        fields.changed("offer").map_or(Ok(()), |offer| self.edit_offer(board, &offer))
    }
}

impl SchokoHexe {
    fn edit_offer(&self, board: &mut Board, offer: &Given) -> Outcome {
        let Some(Offer { asked, .. }) = board.offer() else {
            return Err("offer must be None unless a seat is to answer one".into());
        };
        let [seat, give, get] = offer.record(["seat", "give", "get"])?;
        ensure!(seat.seat(self.seating)? == asked, "{seat} must be {asked}, the seat that is to answer");
        let ingredients = &KINDS[..INGREDIENTS.into()];
        board.phase =
            Phase::Answer(Offer { asked, give: give.name(ingredients)?, get: get.name(ingredients)? });
        Ok(())
    }
}

fn kept(board: &Board) -> impl Iterator<Item = Cards> + Clone + use<> {
    board.safe.into_iter().chain([board.held])
}
