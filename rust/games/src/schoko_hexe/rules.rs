//! A turn.

use fearless_simd::Level;
use strum::VariantNames;
use witchcore::game::{
    Ask, Driver, Ending, GameInfo, MAX_SEATS, Playout, RandomGame, Rules, Seating, UpTo, World, WorldOf,
    names, require, singleton, words,
};

use super::{
    Board, Cards, DECK, INGREDIENTS, KINDS, Phase, RECIPE, Reason, SchokoHexe, StepKind, TurnNumber, WITCH,
    action, lanes, outcome, rng_counter,
};

impl Rules for SchokoHexe {
    type Public = Board;
    type Secret = ();
    type Event = ();

    const STEP_KIND_COUNT: Option<usize> = Some(StepKind::VARIANTS.len());

    #[inline(always)]
    fn seating(&self) -> Seating {
        self.seating
    }

    fn game_info(&self) -> GameInfo {
        let cards = u32::from(self.deck.total());
        let mut actions = words(&["draw", "stop"]);
        let mut max_decisions = cards - u32::from(self.deck.get(WITCH));
        if self.trading {
            actions.extend(self.trade_names());
            // Every turn takes a card, and begins with at most an offer and its answer.
            max_decisions += 2 * cards;
        }
        let (teams, outcomes) = (self.seating.each(|seat| seat), names("card", KINDS));
        GameInfo {
            teams,
            actions,
            outcomes,
            step_kinds: words(StepKind::VARIANTS),
            endings: words(Reason::VARIANTS),
            payoff_range: None,
            has_heuristic: true,
            max_decisions,
            max_chance_steps: cards,
            has_secrets: false,
        }
    }

    fn start(&self) -> WorldOf<Self> {
        let safe = [Cards::EMPTY; MAX_SEATS];
        World {
            public: Board {
                deck: self.deck,
                held: Cards::EMPTY,
                safe,
                seat: 0,
                phase: Phase::Card,
                turn: TurnNumber(1),
            },
            secret: (),
        }
    }

    #[inline(always)]
    fn play<D: Driver<()>>(&self, world: &mut WorldOf<Self>, driver: &mut D) -> Result<Ending, D::Pause> {
        let board = &mut world.public;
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

    #[inline]
    fn ending_reason(&self, world: &WorldOf<Self>, ending: Ending) -> u8 {
        (if ending.winners == 0 {
            Reason::EmptyDeck
        } else if world.public.held == Cards::EMPTY {
            Reason::Trade
        } else {
            Reason::Recipe
        }) as u8
    }

    #[inline(always)]
    fn turns(&self, world: &WorldOf<Self>) -> u32 {
        world.public.turn.0.into()
    }

    fn check(&self, world: &WorldOf<Self>) -> Result<(), &'static str> {
        let board = &world.public;
        require(board.seat < self.seating.0, "no such seat")?;
        let piles = || board.safe.iter().chain([&board.held]);
        for kind in 0..8 {
            let in_play: u32 = piles().chain([&board.deck]).map(|pile| u32::from(pile.get(kind))).sum();
            require(in_play <= self.deck.get(kind).into(), "there are more cards than the deck had")?;
        }
        require(piles().all(|pile| pile.kinds().is_subset(RECIPE)), "a seat keeps a witch")?;
        let kept = |seat| board.safe(seat) + if seat == board.seat { board.held } else { Cards::EMPTY };
        let has_duplicates = (0..self.seating.0).any(|seat| kept(seat).one_fewer_of_each() != Cards::EMPTY);
        require(
            self.trading || !has_duplicates,
            "without trading, a seat has at most one of a kind, safe and held together",
        )?;
        // With a decision before any ingredient has left, a game could have one more than `max_decisions`.
        let has_turned = (0..INGREDIENTS).any(|kind| board.deck.get(kind) < self.deck.get(kind));
        match board.phase {
            Phase::Over(_) => return Ok(()),
            Phase::Card => {}
            Phase::DrawOrStop => {
                require(has_turned, "nobody is to draw or stop until an ingredient has left the deck")?
            }
            Phase::Offer | Phase::Answer(_) => {
                require(self.trading, "a trade without trading")?;
                require(board.held == Cards::EMPTY, "a trade comes before any card is held")?;
            }
        }
        require(
            board.offer().is_none_or(|offer| self.is_legal(board, offer)),
            "the offer needs each seat to have a spare of a kind that the other lacks",
        )?;
        require(board.deck.total() > 0, "the deck is empty, so the game would be over")?;
        require(
            (0..self.seating.0).all(|seat| kept(seat).kinds() != RECIPE),
            "a seat has all six ingredients, so the game would be over",
        )
    }

    fn play_in_lanes(
        &self,
        start: &RandomGame<Self>,
        level: Level,
        seeds: impl Fn(usize) -> u64,
        playouts: &mut [Playout],
    ) -> bool {
        lanes::play(self, start, level, seeds, playouts)
    }
}

impl SchokoHexe {
    #[inline(always)]
    fn turn_card<D: Driver<()>>(&self, board: &mut Board, driver: &mut D) -> Result<Phase, D::Pause> {
        let kind = driver.ask(Ask::chance(DECK, StepKind::Card as u8, outcome::CARD), board.deck)?;
        board.deck -= Cards::one(kind);
        if kind < INGREDIENTS {
            let is_kept = self.trading | !board.gathered().contains(kind);
            board.held += Cards::one_if(kind, is_kept);
            if board.gathered() == RECIPE {
                return Ok(Phase::Over(Ending::won_by(singleton(board.seat))));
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
            .at(rng_counter(board.deck.total(), StepKind::Draw));
        if driver.ask(ask, UpTo(2))? == action::DRAW {
            return Ok(Phase::Card);
        }
        board.safe[usize::from(board.seat)] += board.held;
        Ok(self.end_turn(board))
    }

    #[inline(always)]
    fn end_turn(&self, board: &mut Board) -> Phase {
        board.held = Cards::EMPTY;
        board.seat = self.seating.after(board.seat, 1);
        board.turn.0 = board.turn.0.wrapping_add(1);
        if self.trading { Phase::Offer } else { Phase::Card }
    }
}
