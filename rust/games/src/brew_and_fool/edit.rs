//! Setting up a position. The deck has every card that is nowhere else.

use witchcore::ensure;
use witchcore::game::{Edit, Fields, Given, Outcome, Seat, left_over};
use witchcore::util::bits::{has, members};

use super::board::{Board, Hidden, NOTHING, Phase, World, playable};
use super::{BrewAndFool, Cards, Emblem, INGREDIENTS, KINDS, SABOTAGE};

impl Edit for BrewAndFool {
    const SETTABLE: &[&str] = &["royal", "round", "cauldrons", "hands", "played", "discards", "deck_at_most"];

    fn edit(&self, World { public: board, secret: hidden }: &mut World, fields: &Fields) -> Outcome {
        self.edit_round(board, hidden, fields)?;
        for (seat, card) in fields.by_seat("played", self.seating)? {
            self.edit_played(board, hidden, seat, &card)?;
        }
        self.edit_piles(board, hidden, fields)?;
        for seat in (0..self.seating.0).filter(|&seat| self.has_sealed(board, seat)) {
            let (hand, sealed) = (hidden.hands[usize::from(seat)], hidden.sealed[usize::from(seat)]);
            ensure!(
                sealed != NOTHING,
                "seat {seat} plays before seat {}, so it needs a card in played",
                board.seat
            );
            ensure!(
                playable(hand).contains(sealed),
                "seat {seat} has played '{}' face down, so its hand must still have one",
                KINDS[usize::from(sealed)]
            );
        }
        if board.phase == Phase::Fine {
            board.remaining = board.remaining.min(board.hand_size(board.seat));
        }
        Ok(())
    }
}

impl BrewAndFool {
    fn edit_round(&self, board: &mut Board, hidden: &mut Hidden, fields: &Fields) -> Outcome {
        if let Some(round) = fields.changed("round") {
            ensure!(board.phase != Phase::Deal, "round must be 0 during the deal");
            board.round = round.number(1..=self.max_rounds)?;
        }
        let Some(old_royal) = board.royal() else {
            ensure!(fields.changed("royal").is_none(), "royal must be None until chance has chosen one");
            return Ok(());
        };
        if let Some(royal) = fields.get("royal") {
            board.royal = royal.seat(self.seating)?;
            ensure!(
                !has((board.fined | board.casting).into(), board.royal),
                "seat {} has a fine to pay or a spell to cast, so it cannot be the Royal",
                board.royal
            );
            // The Royal plays no card, so the two seats change parts.
            board.played.swap(old_royal.into(), board.royal.into());
            for seat in (0..self.seating.0).filter(|&seat| !self.has_sealed(board, seat)) {
                hidden.sealed[usize::from(seat)] = NOTHING;
            }
        }
        let in_turn = (board.round - 1) % u16::from(self.seating.0);
        ensure!(
            self.emblem == Emblem::Lot || in_turn == u16::from(board.royal),
            "the emblem rotates, so in round {} royal must be {in_turn}",
            board.round
        );
        Ok(())
    }

    fn edit_played(&self, board: &mut Board, hidden: &mut Hidden, seat: Seat, card: &Given) -> Outcome {
        let kind = card.optional().map_or(Ok(NOTHING), |card| card.name(&KINDS))?;
        let shown = board.played[usize::from(seat)];
        if self.has_sealed(board, seat) {
            hidden.sealed[usize::from(seat)] = kind;
        } else if shown == NOTHING {
            ensure!(kind == NOTHING, "{card} must be None, since seat {seat} has not played in this round");
        } else if kind != shown {
            let is_aimed = seat == board.seat && !matches!(board.phase, Phase::Fine | Phase::Cast);
            ensure!(
                has(board.casting.into(), seat) && !is_aimed,
                "{card} has taken effect, and cannot change"
            );
            ensure!(
                (INGREDIENTS..SABOTAGE).contains(&kind),
                "{card} waits to be cast, so it must be a spell"
            );
            board.played[usize::from(seat)] = kind;
        }
        Ok(())
    }

    fn edit_piles(&self, board: &mut Board, hidden: &mut Hidden, fields: &Fields) -> Outcome {
        let kinds = &KINDS[..SABOTAGE.into()];
        for (seat, cauldron) in fields.by_seat("cauldrons", self.seating)? {
            board.cauldrons[usize::from(seat)] = cauldron.pile(&KINDS[..INGREDIENTS.into()])?;
        }
        for (seat, hand) in fields.by_seat("hands", self.seating)? {
            if let Some(hand) = hand.optional() {
                hidden.hands[usize::from(seat)] = hand.pile(kinds)?;
            }
        }
        let [discards, deck] = ["discards", "deck_at_most"]
            .map(|name| fields.get(name).map(|pile| pile.pile(kinds)).transpose());
        let (discards, deck): (Option<Cards>, Option<Cards>) = (discards?, deck?);
        let spells = members(board.casting.into()).map(|seat| Cards::one(board.played[usize::from(seat)]));
        let with_seats = board.cauldrons.map(Cards::from).into_iter().chain(hidden.hands).chain(spells);
        // A deck that is given leaves its cards to the discards, and not the other way round.
        let discards = discards.or(deck.is_none().then_some(board.discards));
        let rest = left_over(kinds, self.deck, with_seats.chain(discards).chain(deck))?;
        ensure!(
            discards.is_none() || deck.is_none() || rest == Cards::EMPTY,
            "{} of the game's cards are nowhere; leave out deck_at_most or discards, and it takes them",
            rest.total()
        );
        let deck = deck.unwrap_or(rest);
        (board.discards, hidden.deck, board.deck_size) =
            (discards.unwrap_or(rest), deck.into(), deck.total());
        board.hand_sizes = hidden.hands.map(Cards::total);
        Ok(())
    }
}
