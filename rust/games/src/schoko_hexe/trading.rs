//! The trade at the start of a turn.

use witchcore::game::{Ask, Driver, Ending, Seat, Seats, UpTo, words};
use witchcore::util::bits::{IdSet, bit_if};
use witchcore::util::counts::Kinds;

use super::{
    Board, Cards, INGREDIENTS, KINDS, OFFERS_TO_A_SEAT, Offer, Phase, RECIPE, SchokoHexe, StepKind, action,
    rng_counter,
};

/// The kinds of which `giver` has a spare and `taker` has none.
#[inline(always)]
pub(super) fn tradable(board: &Board, giver: Seat, taker: Seat) -> Kinds {
    board.safe(giver).one_fewer_of_each().kinds() - board.safe(taker).kinds()
}

impl SchokoHexe {
    pub(super) fn trade_names(&self) -> Vec<String> {
        let offers = (0..(self.seating.0 - 1) * OFFERS_TO_A_SEAT).map(|index| {
            let Offer { asked, give, get } = self.offer(0, action::OFFER + index);
            format!("offer +{asked} {} for {}", KINDS[usize::from(give)], KINDS[usize::from(get)])
        });
        words(&["skip", "accept", "refuse"]).into_iter().chain(offers).collect()
    }

    /// The offer that `seat` makes with the action `id`.
    #[inline(always)]
    pub(super) fn offer(&self, seat: Seat, id: u8) -> Offer {
        let (places, pair) =
            (1 + (id - action::OFFER) / OFFERS_TO_A_SEAT, (id - action::OFFER) % OFFERS_TO_A_SEAT);
        let (give, other) = (pair / (INGREDIENTS - 1), pair % (INGREDIENTS - 1));
        Offer { asked: self.seating.after(seat, places), give, get: other + u8::from(other >= give) }
    }

    pub(super) fn is_legal(&self, board: &Board, Offer { asked, give, get }: Offer) -> bool {
        asked < self.seating.0
            && tradable(board, board.seat, asked).contains(give)
            && tradable(board, asked, board.seat).contains(get)
    }

    #[inline(always)]
    fn legal_offers(&self, board: &Board) -> IdSet {
        let mut offers = IdSet::default();
        if board.safe(board.seat).one_fewer_of_each() == Cards::EMPTY {
            return offers;
        }
        for places in 1..self.seating.0 {
            let asked = self.seating.after(board.seat, places);
            let first = action::OFFER + (places - 1) * OFFERS_TO_A_SEAT;
            for get in tradable(board, asked, board.seat).iter() {
                for give in tradable(board, board.seat, asked).iter() {
                    offers.insert(first + give * (INGREDIENTS - 1) + get - u8::from(get > give));
                }
            }
        }
        offers
    }

    #[inline(always)]
    pub(super) fn make_offer<D: Driver<()>>(&self, board: &Board, driver: &mut D) -> Result<Phase, D::Pause> {
        let mut choices = self.legal_offers(board);
        if choices == IdSet::default() {
            return Ok(Phase::Card);
        }
        choices.insert(action::SKIP);
        let ask = Ask::seat(board.seat, StepKind::Offer as u8, 0)
            .at(rng_counter(board.deck.total(), StepKind::Offer));
        Ok(match driver.ask(ask, choices)? {
            action::SKIP => Phase::Card,
            id => Phase::Answer(self.offer(board.seat, id)),
        })
    }

    #[inline(always)]
    pub(super) fn answer<D: Driver<()>>(
        &self,
        board: &mut Board,
        offer: Offer,
        driver: &mut D,
    ) -> Result<Phase, D::Pause> {
        let ask = Ask::seat(offer.asked, StepKind::Answer as u8, action::ACCEPT)
            .at(rng_counter(board.deck.total(), StepKind::Answer));
        if driver.ask(ask, UpTo(2))? != 0 {
            return Ok(Phase::Card);
        }
        let mut winners = 0;
        for (seat, lost, gained) in
            [(board.seat, offer.give, offer.get), (offer.asked, offer.get, offer.give)]
        {
            let safe = &mut board.safe[usize::from(seat)];
            *safe = *safe - Cards::one(lost) + Cards::one(gained);
            winners |= bit_if(seat, safe.kinds() == RECIPE) as Seats;
        }
        Ok(if winners == 0 { Phase::Card } else { Phase::Over(Ending::won_by(winners)) })
    }
}
