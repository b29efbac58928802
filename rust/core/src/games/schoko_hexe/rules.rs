//! A turn.

use fearless_simd::Level;
use strum::VariantNames;

use super::{
    Board, Cards, DECK, INGREDIENTS, KINDS, Phase, RECIPE, SchokoHexe, StepKind, WITCH, action, clock, lanes,
};
use crate::game::{
    Ask, Driver, Ending, Facts, MAX_SEATS, Outcome, Ring, Rules, State, StateOf, UpTo, just, names, require,
    words,
};
use crate::util::bits::has;
use crate::util::rng::Dice;

impl Rules for SchokoHexe {
    type Public = Board;
    type Secret = ();
    type Event = ();

    const STEP_KINDS: &[&str] = StepKind::VARIANTS;

    #[inline(always)]
    fn ring(&self) -> Ring {
        self.ring
    }

    fn facts(&self) -> Facts {
        let cards = u32::from(self.deck.total());
        let mut actions = words(&["draw", "stop"]);
        let mut max_decisions = cards - u32::from(self.deck.get(WITCH));
        if self.trading {
            actions.extend(self.trade_names());
            // Every turn takes a card, and begins with at most an offer and its answer.
            max_decisions += 2 * cards;
        }
        let (teams, outcomes) = (self.ring.each(|seat| seat), names("card", KINDS));
        Facts { teams, actions, outcomes, max_decisions, max_chance_steps: cards }
    }

    fn start(&self) -> StateOf<Self> {
        let safe = [Cards::EMPTY; MAX_SEATS];
        State {
            public: Board { deck: self.deck, held: Cards::EMPTY, safe, seat: 0, phase: Phase::Card },
            secret: (),
        }
    }

    #[inline(always)]
    fn play<D: Driver<()>>(&self, state: &mut StateOf<Self>, driver: &mut D) -> Result<Ending, D::Pause> {
        let board = &mut state.public;
        loop {
            board.phase = match board.phase {
                Phase::Offer => self.make_offer(board, driver)?,
                Phase::Answer(offer) => self.answer(board, offer, driver)?,
                Phase::Card => self.turn_card(board, driver)?,
                Phase::DrawOrStop => self.draw_or_stop(board, driver)?,
                Phase::Over(ending) => return Ok(ending),
            }
        }
    }

    fn check(&self, state: &StateOf<Self>) -> Result<(), &'static str> {
        let board = &state.public;
        require(board.seat < self.ring.0, "no such seat")?;
        let piles = || board.safe.iter().chain([&board.held]);
        for kind in 0..8 {
            let in_play: u32 = piles().chain([&board.deck]).map(|pile| u32::from(pile.get(kind))).sum();
            require(in_play <= self.deck.get(kind).into(), "there are more cards than the deck had")?;
        }
        require(piles().all(|pile| pile.kinds() <= RECIPE), "a seat keeps a witch")?;
        let kept = |seat| board.safe(seat) + if seat == board.seat { board.held } else { Cards::EMPTY };
        let has_duplicates = (0..self.ring.0).any(|seat| kept(seat).one_fewer_of_each() != Cards::EMPTY);
        require(self.trading || !has_duplicates, "a seat keeps a duplicate")?;
        match board.phase {
            Phase::Over(_) => Ok(()),
            Phase::Offer | Phase::Answer(_) if !self.trading => Err("a trade without trading"),
            Phase::Answer(offer) if !self.is_legal(board, offer) => Err("an illegal offer"),
            _ => require(
                board.deck.total() > 0 && (0..self.ring.0).all(|seat| kept(seat).kinds() != RECIPE),
                "the game should be over",
            ),
        }
    }

    fn play_in_lanes(
        &self,
        (state, dice): (&StateOf<Self>, &Dice),
        level: Level,
        seeds: impl Fn(usize) -> u64,
        outcomes: &mut [Outcome],
    ) -> bool {
        let suits_lanes = !self.trading && matches!(state.public.phase, Phase::Card | Phase::DrawOrStop);
        if suits_lanes {
            lanes::play(self.ring, &state.public, dice.position(DECK), level, seeds, outcomes);
        }
        suits_lanes
    }
}

impl SchokoHexe {
    #[inline(always)]
    fn turn_card<D: Driver<()>>(&self, board: &mut Board, driver: &mut D) -> Result<Phase, D::Pause> {
        let kind = driver.ask(Ask::chance(DECK, StepKind::Card as u8, 0), board.deck)?;
        board.deck -= Cards::one(kind);
        if kind < INGREDIENTS {
            let is_kept = self.trading | !has(board.gathered(), kind);
            board.held += Cards::one_if(kind, is_kept);
            if board.gathered() == RECIPE {
                return Ok(Phase::Over(Ending::won_by(just(board.seat))));
            }
        }
        Ok(if board.deck == Cards::EMPTY {
            Phase::Over(Ending::won_by(0))
        } else if kind == WITCH {
            self.end_turn(board)
        } else {
            Phase::DrawOrStop
        })
    }

    #[inline(always)]
    fn draw_or_stop<D: Driver<()>>(&self, board: &mut Board, driver: &mut D) -> Result<Phase, D::Pause> {
        let ask = Ask::seat(board.seat, StepKind::Draw as u8, action::DRAW)
            .at(clock(board.deck.total(), StepKind::Draw));
        if driver.ask(ask, UpTo(2))? == action::DRAW {
            return Ok(Phase::Card);
        }
        board.safe[usize::from(board.seat)] += board.held;
        Ok(self.end_turn(board))
    }

    #[inline(always)]
    fn end_turn(&self, board: &mut Board) -> Phase {
        board.held = Cards::EMPTY;
        board.seat = self.ring.after(board.seat, 1);
        if self.trading { Phase::Offer } else { Phase::Card }
    }
}
