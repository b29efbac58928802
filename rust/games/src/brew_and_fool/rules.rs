//! A round: the emblem, the draws, the sealed cards, the fines and the deposits.

use fearless_simd::Level;
use strum::VariantNames;
use witchcore::game::{
    AnyOf, Ask, Counted, Driver, Ending, GameInfo, MAX_SEATS, Playout, RandomGame, Rules, Seat, Seating,
    Seats, UpTo, names, singleton, words,
};
use witchcore::util::bits::{bit, bit_if, members, next_after, size};
use witchcore::util::counts::Kinds;

use super::board::{Board, Event, Hidden, NOTHING, Next, Phase, World, is_potion, playable, wins};
use super::{
    BrewAndFool, Cards, Cauldron, DECK, EMBLEM, Emblem, FINE, INGREDIENTS, KINDS, Reason, SABOTAGE, StepKind,
    action, lanes, outcome,
};

impl Rules for BrewAndFool {
    type Public = Board;
    type Secret = Hidden;
    type Event = Event;

    const STEP_KIND_COUNT: Option<usize> = Some(StepKind::VARIANTS.len());

    #[inline(always)]
    fn seating(&self) -> Seating {
        self.seating
    }

    fn game_info(&self) -> GameInfo {
        let (cards, ingredients) = (&KINDS[..SABOTAGE.into()], &KINDS[..INGREDIENTS.into()]);
        let actions = [
            names("play", KINDS),
            names("give", cards),
            names("spoil", ingredients),
            names("deposit", ingredients),
            words(&["skip"]),
            names("target", (1..self.seating.0).map(|places| format!("+{places}"))),
        ];
        // In a round, each of the others plays, is fined twice, and casts a spell of two steps.
        let (players, rounds) = (u32::from(self.seating.0), u32::from(self.max_rounds));
        GameInfo {
            teams: self.seating.each(|seat| seat),
            actions: actions.concat(),
            outcomes: [names("card", cards), names("emblem", 0..self.seating.0)].concat(),
            step_kinds: words(StepKind::VARIANTS),
            endings: words(Reason::VARIANTS),
            payoff_range: None,
            has_heuristic: true,
            max_decisions: rounds * (5 * (players - 1) + players * u32::from(self.deposits)),
            max_chance_steps: players * u32::from(self.hand)
                + rounds * (1 + players * u32::from(self.draws) + 2 * (players - 1)),
            has_secrets: true,
        }
    }

    fn start(&self) -> World {
        let board = Board {
            cauldrons: [Cauldron::EMPTY; MAX_SEATS],
            discards: Cards::EMPTY,
            hand_sizes: [0; MAX_SEATS],
            played: [NOTHING; MAX_SEATS],
            deck_size: self.deck.total(),
            fined: 0,
            casting: 0,
            round: 0,
            royal: 0,
            phase: Phase::Deal,
            seat: 0,
            remaining: self.hand,
        };
        World {
            public: board,
            secret: Hidden {
                deck: self.deck.into(),
                hands: [Cards::EMPTY; MAX_SEATS],
                sealed: [NOTHING; MAX_SEATS],
            },
        }
    }

    #[inline(always)]
    fn play<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Result<Ending, D::Pause> {
        loop {
            world.public.phase = match world.public.phase {
                Phase::Deal => self
                    .draw_in_turn(world, self.hand, driver)
                    .map(|()| self.next_round(&mut world.public))?,
                Phase::Emblem => self.choose_royal(&mut world.public, driver)?,
                Phase::Draw => self
                    .draw_in_turn(world, self.draws, driver)
                    .map(|()| self.call_for_cards(&mut world.public))?,
                Phase::Play => self.seal(world, driver)?,
                Phase::Fine => self.pay_fines(world, driver)?,
                Phase::Cast => self.cast(world, driver)?,
                Phase::Steal(victim) => self.steal(world, victim, driver)?,
                Phase::Spoil(victim) => self.spoil(&mut world.public, victim, driver)?,
                Phase::Conjure => draw(world, driver).map(|()| self.after_spell(&mut world.public))?,
                Phase::Deposit => self.deposit(world, driver)?,
                Phase::Over(ending) => return Ok(ending),
            }
        }
    }

    #[inline]
    fn ending_reason(&self, world: &World, ending: Ending) -> u8 {
        let has_enough_alike = |seat| {
            world.public.cauldron(seat).to_array::<8>().iter().any(|&cards| cards >= self.alike_to_win)
        };
        (if ending.truncated {
            Reason::MaxRounds
        } else if members(ending.winners.into()).any(has_enough_alike) {
            Reason::SevenOfAKind
        } else {
            Reason::Potion
        }) as u8
    }

    #[inline(always)]
    fn turns(&self, world: &World) -> u32 {
        world.public.round.into()
    }

    fn check(&self, world: &World) -> Result<(), &'static str> {
        self.check_invariants(world)
    }

    fn play_in_lanes(
        &self,
        start: &RandomGame<Self>,
        level: Level,
        seeds: impl Fn(usize) -> u64,
        playouts: &mut [Playout],
    ) -> bool {
        lanes::play(self, start, level, &seeds, playouts)
    }
}

/// The seat that is asked draws its remaining cards, or as many as there are.
#[inline(always)]
fn draw<D: Driver<Event>>(
    World { public: board, secret: hidden }: &mut World,
    driver: &mut D,
) -> Result<(), D::Pause> {
    let seat = board.seat;
    while board.remaining > 0 {
        if board.deck_size == 0 {
            if board.discards == Cards::EMPTY {
                board.remaining = 0;
                break;
            }
            let deck = std::mem::take(&mut board.discards);
            (hidden.deck, board.deck_size) = (deck.into(), deck.total());
            driver.emit(Event::Refilled { deck });
        }
        let ask = Ask::chance(DECK, StepKind::Card as u8, outcome::CARD)
            .remaining(board.remaining)
            .seen_by(singleton(seat));
        let kind = driver.ask(ask, Counted(hidden.deck, board.deck_size))?;
        hidden.deck.remove_unchecked(kind);
        hidden.hands[usize::from(seat)] += Cards::one(kind);
        board.deck_size -= 1;
        board.hand_sizes[usize::from(seat)] += 1;
        board.remaining -= 1;
        driver.emit(Event::Drew { seat, kind });
    }
    Ok(())
}

/// Moves a card between two hands, seen by those two seats alone.
#[inline(always)]
pub fn pass(
    World { public: board, secret: hidden }: &mut World,
    from: Seat,
    to: Seat,
    kind: u8,
    driver: &mut impl Driver<Event>,
) {
    hidden.hands[usize::from(from)] -= Cards::one(kind);
    hidden.hands[usize::from(to)] += Cards::one(kind);
    board.hand_sizes[usize::from(from)] -= 1;
    board.hand_sizes[usize::from(to)] += 1;
    driver.emit(Event::Passed { from, to, kind });
}

impl BrewAndFool {
    /// Whether `seat` has chosen a card that is not shown yet.
    pub(super) fn has_sealed(&self, board: &Board, seat: Seat) -> bool {
        board.phase == Phase::Play
            && (1..self.seating.distance(board.royal, board.seat))
                .contains(&self.seating.distance(board.royal, seat))
    }

    /// Each seat draws `cards` cards, around the table and back to the Royal.
    #[inline(always)]
    fn draw_in_turn<D: Driver<Event>>(
        &self,
        world: &mut World,
        cards: u8,
        driver: &mut D,
    ) -> Result<(), D::Pause> {
        loop {
            draw(world, driver)?;
            let board = &mut world.public;
            board.seat = self.seating.after(board.seat, 1);
            if board.seat == board.royal {
                return Ok(());
            }
            board.remaining = cards;
        }
    }

    #[inline(always)]
    fn next_round(&self, board: &mut Board) -> Phase {
        if board.round == self.max_rounds {
            return Phase::Over(Ending { winners: 0, truncated: true });
        }
        (board.round, board.played, board.royal, board.seat) = (board.round + 1, [NOTHING; MAX_SEATS], 0, 0);
        Phase::Emblem
    }

    #[inline(always)]
    fn choose_royal<D: Driver<Event>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let royal = match self.emblem {
            Emblem::Lot => driver
                .ask(Ask::chance(EMBLEM, StepKind::Emblem as u8, outcome::EMBLEM), UpTo(self.seating.0))?,
            Emblem::Rotate => ((board.round - 1) % u16::from(self.seating.0)) as Seat,
        };
        (board.royal, board.seat) = (royal, royal);
        if is_potion(board.cauldron(royal)) {
            return Ok(Phase::Over(Ending::won_by(singleton(royal))));
        }
        board.remaining = self.draws;
        Ok(Phase::Draw)
    }

    #[inline(always)]
    fn call_for_cards(&self, board: &mut Board) -> Phase {
        board.seat = self.seating.after(board.royal, 1);
        Phase::Play
    }

    #[inline(always)]
    fn seal<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let World { public: board, secret: hidden } = world;
        while board.seat != board.royal {
            let seat = board.seat;
            let ask = Ask::seat(seat, StepKind::Play as u8, action::PLAY).seen_by(singleton(seat));
            let kind = driver.ask(ask, playable(hidden.hands[usize::from(seat)]))?;
            hidden.sealed[usize::from(seat)] = kind;
            driver.emit(Event::Sealed { seat, kind });
            board.seat = self.seating.after(seat, 1);
        }
        Ok(self.show_cards(world, driver))
    }

    #[inline(always)]
    fn show_cards(
        &self,
        World { public: board, secret: hidden }: &mut World,
        driver: &mut impl Driver<Event>,
    ) -> Phase {
        board.played = std::mem::replace(&mut hidden.sealed, [NOTHING; MAX_SEATS]);
        let (mut ingredients, mut givers) = (Cards::EMPTY, 0);
        for (seat, kind) in (0..self.seating.0).zip(board.played) {
            hidden.hands[usize::from(seat)] -= Cards::one_if(kind, kind < SABOTAGE);
            board.hand_sizes[usize::from(seat)] -= u8::from(kind < SABOTAGE);
            ingredients += Cards::one_if(kind, kind < INGREDIENTS);
            givers |= bit_if(seat, kind < INGREDIENTS);
            board.casting |= bit_if(seat, (INGREDIENTS..SABOTAGE).contains(&kind)) as Seats;
        }
        let (others, given) = (self.seating.0 - 1, size(givers));
        if given == others {
            board.discards += ingredients;
        } else {
            hidden.hands[usize::from(board.royal)] += ingredients;
            board.hand_sizes[usize::from(board.royal)] += given;
        }
        driver.emit(Event::Shown { played: board.played, taker: (given < others).then_some(board.royal) });
        if 2 * given < others {
            board.fined = self.seating.all() & !singleton(board.royal) & !(givers as Seats);
            return self.next_fine(board);
        }
        self.next_spell(board)
    }

    #[inline(always)]
    fn next_fine(&self, board: &mut Board) -> Phase {
        board.seat = next_after(board.fined.into(), board.royal);
        board.remaining = FINE.min(board.hand_size(board.seat));
        Phase::Fine
    }

    #[inline(always)]
    fn pay_fines<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let Board { seat, royal, .. } = world.public;
        while world.public.remaining > 0 {
            let ask = Ask::seat(seat, StepKind::Give as u8, action::GIVE).remaining(world.public.remaining);
            let kind = driver.ask(
                ask.seen_by(singleton(seat) | singleton(royal)),
                world.secret.hands[usize::from(seat)].kinds(),
            )?;
            pass(world, seat, royal, kind, driver);
            world.public.remaining -= 1;
        }
        let board = &mut world.public;
        board.fined &= !singleton(seat);
        Ok(if board.fined == 0 { self.next_spell(board) } else { self.next_fine(board) })
    }

    /// Goes on to the next spell, or else to the deposits.
    #[inline(always)]
    pub(super) fn next_spell(&self, board: &mut Board) -> Phase {
        if board.casting != 0 {
            board.seat = next_after(board.casting.into(), board.royal);
            return Phase::Cast;
        }
        (board.seat, board.remaining) = (board.royal, self.deposits);
        Phase::Deposit
    }

    #[inline(always)]
    fn deposit<D: Driver<Event>>(
        &self,
        World { public: board, secret: hidden }: &mut World,
        driver: &mut D,
    ) -> Next<D> {
        const SKIP: u8 = action::SKIP - action::DEPOSIT;
        loop {
            let (seat, index) = (board.seat, usize::from(board.seat));
            while board.remaining > 0 && board.hand_sizes[index] > 0 {
                let ingredients = hidden.hands[index].kinds() & Kinds::below(INGREDIENTS);
                let choices = AnyOf(ingredients.bits() | bit(SKIP));
                let kind = driver.ask(
                    Ask::seat(seat, StepKind::Deposit as u8, action::DEPOSIT).remaining(board.remaining),
                    choices,
                )?;
                if kind == SKIP {
                    break;
                }
                hidden.hands[index] -= Cauldron::one(kind).into();
                board.hand_sizes[index] -= 1;
                board.cauldrons[index] += Cauldron::one(kind);
                board.remaining -= 1;
                driver.emit(Event::Deposited { seat, kind });
                if wins(board.cauldrons[index], kind, self.alike_to_win, seat == board.royal) {
                    board.remaining = 0;
                    return Ok(Phase::Over(Ending::won_by(singleton(seat))));
                }
            }
            board.seat = self.seating.after(seat, 1);
            if board.seat == board.royal {
                board.remaining = 0;
                return Ok(self.next_round(board));
            }
            board.remaining = self.deposits;
        }
    }
}
