//! A round: the emblem, the draws, the sealed cards, the fines and the deposits.

use strum::VariantNames;

use super::board::{Board, Event, Hidden, NOTHING, Phase, is_potion, wins};
use super::{
    BrewAndFool, Cards, Cauldron, DECK, EMBLEM, Emblem, INGREDIENTS, KINDS, SABOTAGE, StepKind, action,
    outcome,
};
use crate::game::{
    AnyOf, Ask, Counted, Driver, Ending, Facts, MAX_SEATS, Ring, Rules, Seat, Seats, State, StateOf, UpTo,
    just, names, words,
};
use crate::util::bits::{below, bit, bit_if, next_after, size};

pub type Game = StateOf<BrewAndFool>;
pub type Next<D> = Result<Phase, <D as Driver<Event>>::Pause>;

pub const FINE: u8 = 2;

impl Rules for BrewAndFool {
    type Public = Board;
    type Secret = Hidden;
    type Event = Event;

    const STEP_KINDS: &[&str] = StepKind::VARIANTS;

    #[inline(always)]
    fn ring(&self) -> Ring {
        self.ring
    }

    fn facts(&self) -> Facts {
        let (cards, ingredients) = (&KINDS[..SABOTAGE.into()], &KINDS[..INGREDIENTS.into()]);
        let actions = [
            names("play", KINDS),
            names("give", cards),
            names("spoil", ingredients),
            names("deposit", ingredients),
            words(&["skip"]),
            names("target", (1..self.ring.0).map(|places| format!("+{places}"))),
        ];
        // In a round, each of the others plays, is fined twice, and casts a spell of two steps.
        let (players, rounds) = (u32::from(self.ring.0), u32::from(self.max_rounds));
        Facts {
            teams: self.ring.each(|seat| seat),
            actions: actions.concat(),
            outcomes: [names("card", cards), names("emblem", 0..self.ring.0)].concat(),

            max_decisions: rounds * (5 * (players - 1) + players * u32::from(self.deposits)),
            max_chance_steps: players * u32::from(self.hand)
                + rounds * (1 + players * u32::from(self.draws) + 2 * (players - 1)),
        }
    }

    fn start(&self) -> Game {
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
        State {
            public: board,
            secret: Hidden {
                deck: self.deck.into(),
                hands: [Cards::EMPTY; MAX_SEATS],
                sealed: [NOTHING; MAX_SEATS],
            },
        }
    }

    #[inline(always)]
    fn play<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Result<Ending, D::Pause> {
        loop {
            game.public.phase = match game.public.phase {
                Phase::Deal => {
                    self.draw_in_turn(game, self.hand, driver).map(|()| self.next_round(&mut game.public))?
                }
                Phase::Emblem => self.choose_royal(&mut game.public, driver)?,
                Phase::Draw => self
                    .draw_in_turn(game, self.draws, driver)
                    .map(|()| self.call_for_cards(&mut game.public))?,
                Phase::Play => self.seal(game, driver)?,
                Phase::Fine => self.pay_fines(game, driver)?,
                Phase::Cast => self.cast(game, driver)?,
                Phase::Steal(victim) => self.steal(game, victim, driver)?,
                Phase::Spoil(victim) => self.spoil(&mut game.public, victim, driver)?,
                Phase::Conjure => draw(game, driver).map(|()| self.after_spell(&mut game.public))?,
                Phase::Deposit => self.deposit(game, driver)?,
                Phase::Over(ending) => return Ok(ending),
            }
        }
    }

    fn check(&self, state: &Game) -> Result<(), &'static str> {
        self.check_invariants(state)
    }
}

/// The set of the kinds that can be played from a hand.
#[inline(always)]
pub fn playable(hand: Cards) -> u64 {
    hand.kinds() | bit(SABOTAGE)
}

/// The seat that is asked draws its remaining cards, or as many as there are.
#[inline(always)]
fn draw<D: Driver<Event>>(
    State { public: board, secret: hidden }: &mut Game,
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
            .seen_by(just(seat));
        let kind = driver.ask(ask, Counted(hidden.deck, board.deck_size))?;
        hidden.deck.remove(kind);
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
    State { public: board, secret: hidden }: &mut Game,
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
            && (1..self.ring.distance(board.royal, board.seat))
                .contains(&self.ring.distance(board.royal, seat))
    }

    /// Each seat draws `cards` cards, around the table and back to the Royal.
    #[inline(always)]
    fn draw_in_turn<D: Driver<Event>>(
        &self,
        game: &mut Game,
        cards: u8,
        driver: &mut D,
    ) -> Result<(), D::Pause> {
        loop {
            draw(game, driver)?;
            let board = &mut game.public;
            board.seat = self.ring.after(board.seat, 1);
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
            Emblem::Lot => {
                driver.ask(Ask::chance(EMBLEM, StepKind::Emblem as u8, outcome::EMBLEM), UpTo(self.ring.0))?
            }
            Emblem::Rotate => ((board.round - 1) % u16::from(self.ring.0)) as Seat,
        };
        (board.royal, board.seat) = (royal, royal);
        if is_potion(board.cauldron(royal)) {
            return Ok(Phase::Over(Ending::won_by(just(royal))));
        }
        board.remaining = self.draws;
        Ok(Phase::Draw)
    }

    #[inline(always)]
    fn call_for_cards(&self, board: &mut Board) -> Phase {
        board.seat = self.ring.after(board.royal, 1);
        Phase::Play
    }

    #[inline(always)]
    fn seal<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        let State { public: board, secret: hidden } = game;
        while board.seat != board.royal {
            let seat = board.seat;
            let ask = Ask::seat(seat, StepKind::Play as u8, action::PLAY).seen_by(just(seat));
            let kind = driver.ask(ask, AnyOf(playable(hidden.hands[usize::from(seat)])))?;
            hidden.sealed[usize::from(seat)] = kind;
            driver.emit(Event::Sealed { seat, kind });
            board.seat = self.ring.after(seat, 1);
        }
        Ok(self.show_cards(game, driver))
    }

    #[inline(always)]
    fn show_cards(
        &self,
        State { public: board, secret: hidden }: &mut Game,
        driver: &mut impl Driver<Event>,
    ) -> Phase {
        board.played = std::mem::replace(&mut hidden.sealed, [NOTHING; MAX_SEATS]);
        let (mut ingredients, mut givers) = (Cards::EMPTY, 0);
        for (seat, kind) in (0..self.ring.0).zip(board.played) {
            hidden.hands[usize::from(seat)] -= Cards::one_if(kind, kind < SABOTAGE);
            board.hand_sizes[usize::from(seat)] -= u8::from(kind < SABOTAGE);
            ingredients += Cards::one_if(kind, kind < INGREDIENTS);
            givers |= bit_if(seat, kind < INGREDIENTS);
            board.casting |= bit_if(seat, (INGREDIENTS..SABOTAGE).contains(&kind)) as Seats;
        }
        let (others, given) = (self.ring.0 - 1, size(givers));
        if given == others {
            board.discards += ingredients;
        } else {
            hidden.hands[usize::from(board.royal)] += ingredients;
            board.hand_sizes[usize::from(board.royal)] += given;
        }
        driver.emit(Event::Shown { played: board.played, taker: (given < others).then_some(board.royal) });
        if 2 * given < others {
            board.fined = self.ring.all() & !just(board.royal) & !(givers as Seats);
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
    fn pay_fines<D: Driver<Event>>(&self, game: &mut Game, driver: &mut D) -> Next<D> {
        let Board { seat, royal, .. } = game.public;
        while game.public.remaining > 0 {
            let ask = Ask::seat(seat, StepKind::Give as u8, action::GIVE).remaining(game.public.remaining);
            let kind = driver.ask(
                ask.seen_by(just(seat) | just(royal)),
                AnyOf(game.secret.hands[usize::from(seat)].kinds()),
            )?;
            pass(game, seat, royal, kind, driver);
            game.public.remaining -= 1;
        }
        let board = &mut game.public;
        board.fined &= !just(seat);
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
        State { public: board, secret: hidden }: &mut Game,
        driver: &mut D,
    ) -> Next<D> {
        loop {
            let (seat, index) = (board.seat, usize::from(board.seat));
            while board.remaining > 0 && board.hand_sizes[index] > 0 {
                let choices = AnyOf(
                    hidden.hands[index].kinds() & below(INGREDIENTS) | bit(action::SKIP - action::DEPOSIT),
                );
                let kind = driver.ask(
                    Ask::seat(seat, StepKind::Deposit as u8, action::DEPOSIT).remaining(board.remaining),
                    choices,
                )?;
                if kind == action::SKIP - action::DEPOSIT {
                    break;
                }
                hidden.hands[index] -= Cauldron::one(kind).into();
                board.hand_sizes[index] -= 1;
                board.cauldrons[index] += Cauldron::one(kind);
                board.remaining -= 1;
                driver.emit(Event::Deposited { seat, kind });
                if wins(board.cauldrons[index], kind, seat == board.royal) {
                    board.remaining = 0;
                    return Ok(Phase::Over(Ending::won_by(just(seat))));
                }
            }
            board.seat = self.ring.after(seat, 1);
            if board.seat == board.royal {
                board.remaining = 0;
                return Ok(self.next_round(board));
            }
            board.remaining = self.deposits;
        }
    }
}
