//! Runs the instructions that move cards, ask questions and end the game.

use witchcore::game::{Ask, Choices, Driver, EVERYONE, Ending, MAX_SEATS, Seating, Seats};
use witchcore::util::bits::IdSet;
use witchcore::util::cpu::Cpu;

use super::board::{Board, End};
use super::deduction::{Answer, deduce};
use super::event::{Event, Move};
use super::processor::{Fault, Processor};
use crate::piles::{Pile, move_all, move_card};
use crate::program::{Instruction, Menu, Program, Register};
use crate::sets::{Deck, Kinds, only};

/// The sources of chance, so that a die does not shift the deal.
const DEALS: u8 = 0;
const LOTS: u8 = 1;

/// Ctrl-C is noticed between games, so no game may take long. Loops count toward that from this many rounds on.
const LONG_LOOP: u32 = 4096;
const MAX_EFFORT: u32 = 50_000_000;

/// Why play does not go on.
enum Halt<Pause> {
    Paused(Pause, u16),
    Ended(End),
    Broken(Box<Fault>),
}

impl<Pause> From<Box<Fault>> for Halt<Pause> {
    fn from(fault: Box<Fault>) -> Self {
        Self::Broken(fault)
    }
}

/// As `Rules::play`.
#[inline(always)]
pub fn play<D: Driver<Event>>(
    (program, deck): (&Program, &Deck),
    board: &mut Board,
    piles: &mut [Pile],
    driver: &mut D,
) -> Result<Ending, D::Pause> {
    if let Some(end) = board.end {
        return Ok(end.ending);
    }
    let mut address = board.site.map_or(0, |site| program.sites[usize::from(site)].start.into());
    let mut processor = Processor::borrow(program, &board.registers);
    let mut player = Player { program, deck, processor: &mut processor, board, piles, driver };
    let halt = loop {
        match player.take_step(address) {
            Ok(next) => address = next,
            Err(halt) => break halt,
        }
    };
    let (attributes, locals) = board.registers.split_at_mut(program.attributes.len());
    (0..).zip(attributes).for_each(|(register, word)| *word = processor.registers.get(register));
    locals.fill(0);
    board.site = None;
    let result = match halt {
        Halt::Paused(pause, site) => {
            board.site = Some(site);
            for &register in &program.sites[usize::from(site)].live {
                board.registers[usize::from(register)] = processor.registers.get(register);
            }
            Err(pause)
        }
        Halt::Ended(end) => Ok(board.end.insert(end).ending),
        Halt::Broken(fault) => {
            let line = &program.lines[usize::from(program.origins[fault.address])];
            board.fault = Some(line.replacen("{cause}", &fault.cause, 1).into());
            Ok(board.end.insert(End { ending: Ending::BROKEN, reason: 0, payoffs: None }).ending)
        }
    };
    processor.give_back();
    result
}

struct Player<'a, D> {
    program: &'a Program,
    deck: &'a Deck,
    processor: &'a mut Processor,
    board: &'a mut Board,
    piles: &'a mut [Pile],
    driver: &'a mut D,
}

impl<D: Driver<Event>> Player<'_, D> {
    /// Runs up to and through the next instruction of its own, and gives the address after it.
    #[inline(always)]
    fn take_step(&mut self, address: usize) -> Result<usize, Halt<D::Pause>> {
        use Instruction::*;
        let program = self.program;
        let address = self.processor.run(program, address, &mut &*self.piles)?;
        if self.processor.repeats >= LONG_LOOP {
            count_effort(self.board, self.processor, program.code[address], address)?;
        }
        match program.code[address] {
            Choose { id, value, seat, site } => {
                let chosen = self.decide(address, site, seat, EVERYONE, 0)?;
                let meaning = self.processor.values[usize::from(chosen)];
                self.tell(site, Answer::Choice(chosen));
                self.processor.begin_question();
                self.processor.registers.set(id, chosen.into());
                self.processor.registers.set(value, meaning);
            }
            ChooseCard { kind, seat, from, to, site } => {
                let (from, to, menu) = (self.byte(from), self.byte(to), menu_at(program, site));
                let witnesses = self.witnesses(from, to);
                let id = self.decide(address, site, seat, witnesses, menu.first_id())?;
                let answer =
                    if witnesses == EVERYONE { Answer::Card { id, from } } else { Answer::HiddenCard };
                let glimpsed = self.tell(site, answer);
                let kinds = only(menu.kind(id));
                self.take_card(
                    Move { from, to, kinds, glimpsed, witnesses, by_chance: false, is_step: true },
                    kind,
                );
            }
            Deal { kind, from, to, site } => {
                let (from, to, menu) = (self.byte(from), self.byte(to), menu_at(program, site));
                let (witnesses, pile) = (self.witnesses(from, to), &self.piles[usize::from(from)]);
                if pile.size() == 0 {
                    let name = &program.piles[usize::from(from)].name;
                    let cause =
                        format!("{name} is empty, so no card can be dealt from it. Test `if {name}:` first.");
                    return Err(Fault::new(address, cause).into());
                }
                menu.require(pile.kinds()).map_err(|fault| Fault::listed(program, address, fault, 0))?;
                let ask = Ask::chance(DEALS, step_kind(program, site), 0)
                    .seen_by(witnesses)
                    .named_by(menu.first_id());
                let cards =
                    Draw { pile, menu, is_distinct: u32::from(pile.size()) == pile.kinds().count_ones() };
                let id = draw((program, address, site), self.board, self.driver, ask, cards)?;
                let (kinds, glimpsed) = (only(menu.kind(id)), Kinds::MAX);
                self.take_card(
                    Move { from, to, kinds, glimpsed, witnesses, by_chance: true, is_step: true },
                    kind,
                );
            }
            Lot { id, value, site } => {
                let (ask, processor) = (Ask::chance(LOTS, step_kind(program, site), 0), &mut *self.processor);
                processor.tickets.extend(processor.offered.iter());
                if processor.tickets.is_empty() {
                    return Err(Fault::new(address, NO_CHOICES).into());
                }
                let drawn = draw(
                    (program, address, site),
                    self.board,
                    self.driver,
                    ask,
                    Tickets(&processor.tickets),
                )?;
                processor.begin_question();
                processor.registers.set(id, drawn.into());
                processor.registers.set(value, processor.values[usize::from(drawn)]);
            }
            MoveCard { kind, from, to } => {
                let (kind, from, to) = (self.byte(kind), self.byte(from), self.byte(to));
                if self.piles[usize::from(from)].count(kind) == 0 {
                    return Err(missing_card(program, address, kind, from).into());
                }
                let (kinds, witnesses) = (only(kind), EVERYONE);
                self.move_card(Move {
                    from,
                    to,
                    kinds,
                    glimpsed: kinds,
                    witnesses,
                    by_chance: false,
                    is_step: false,
                });
            }
            MoveAll { from, to } => {
                let (from, to) = (self.byte(from), self.byte(to));
                if from != to && self.piles[usize::from(from)].size() > 0 {
                    self.show(from, self.witnesses(from, to));
                    move_all(self.piles, from, to);
                    self.driver.emit(Event::MovedAll { from, to });
                }
            }
            Show { pile, seats } => self.show(self.byte(pile), self.or_everyone(self.byte(seats))),
            Announce { site } => _ = self.tell(site, Answer::Results),
            CountTurn => self.board.counters.turns = self.board.counters.turns.saturating_add(1),
            Win { seats, ending, truncated } => {
                let (reason, truncated) = (self.byte(ending), self.byte(truncated) != 0);
                let ending = Ending { truncated, ..Ending::won_by(self.byte(seats)) };
                return Err(Halt::Ended(End { ending, reason, payoffs: None }));
            }
            Pay { payoffs, ending } => {
                let (registers, mut payoffs) =
                    (&program.register_lists[usize::from(payoffs)], [0; MAX_SEATS]);
                payoffs
                    .iter_mut()
                    .zip(registers)
                    .for_each(|(payoff, &each)| *payoff = self.processor.registers.get(each) as i32);
                let most = payoffs[..registers.len()].iter().max().copied();
                let is_best = |seat: usize| u8::from(Some(payoffs[seat]) == most) << seat;
                let (winners, reason) = ((0..registers.len()).map(is_best).sum(), self.byte(ending));
                return Err(Halt::Ended(End {
                    ending: Ending::won_by(winners),
                    reason,
                    payoffs: Some(payoffs),
                }));
            }
            _ => unreachable!("the processor runs the others"),
        }
        Ok(address + 1)
    }

    #[inline(always)]
    fn byte(&self, register: Register) -> u8 {
        self.processor.registers.get(register) as u8
    }

    /// What every seat knows is public, and so an onlooker knows it too.
    #[inline(always)]
    fn or_everyone(&self, seats: Seats) -> Seats {
        let all = Seating(self.program.teams.len() as u8).all();
        if seats & all == all { EVERYONE } else { seats }
    }

    #[inline(always)]
    fn witnesses(&self, from: u8, to: u8) -> Seats {
        let piles = &self.program.piles;
        self.or_everyone(piles[usize::from(from)].seen_by | piles[usize::from(to)].seen_by)
    }

    /// Lets a seat take one of the choices on offer, unless the game has reached its cap.
    #[inline(always)]
    fn decide(
        &mut self,
        address: usize,
        site: u16,
        seat: Register,
        witnesses: Seats,
        verb: u8,
    ) -> Result<u8, Halt<D::Pause>> {
        if self.board.counters.decisions >= self.program.max_decisions {
            return Err(Halt::Ended(truncation(self.program)));
        } else if self.processor.offered.count() == 0 {
            return Err(Fault::new(address, NO_CHOICES).into());
        }
        let ask =
            Ask::seat(self.byte(seat), step_kind(self.program, site), 0).seen_by(witnesses).named_by(verb);
        let id = self.driver.ask(ask, self.processor.offered).map_err(|pause| Halt::Paused(pause, site))?;
        self.board.counters.decisions += 1;
        Ok(id)
    }

    /// Reports what an answer says about the hidden piles, and gives the kinds that can have been on offer.
    #[inline(always)]
    fn tell(&mut self, site: u16, answer: Answer) -> Kinds {
        if !self.driver.is_heard() || !self.program.sites[usize::from(site)].is_telling {
            return Kinds::MAX;
        }
        let (events, offered) = deduce((self.program, self.deck), self.processor, self.piles, site, answer);
        events.into_iter().for_each(|event| self.driver.emit(event));
        if matches!(answer, Answer::Results) {
            let registers = self.program.sites[usize::from(site)].results.iter();
            let results = registers.map(|&register| self.processor.registers.get(register)).collect();
            self.driver.emit(Event::Announced { site, results });
        }
        offered
    }

    /// Ends a step that moves a card, and gives the card to the rules if it is public.
    #[inline(always)]
    fn take_card(&mut self, step: Move, result: Register) {
        self.move_card(step);
        self.processor.begin_question();
        let kind = if step.witnesses == EVERYONE { step.kinds.trailing_zeros().into() } else { -1 };
        self.processor.registers.set(result, kind);
    }

    #[inline(always)]
    fn move_card(&mut self, step: Move) {
        move_card(self.piles, step.kinds.trailing_zeros() as u8, step.from, step.to);
        if self.driver.is_heard() {
            self.driver.emit(Event::Moved(step));
        }
    }

    #[inline(always)]
    fn show(&mut self, pile: u8, seats: Seats) {
        let newcomers = seats & !self.program.piles[usize::from(pile)].seen_by;
        if self.driver.is_heard() && newcomers != 0 {
            // What is shown to all is in every seat's events, which is how the public news finds it.
            let witnesses = if seats == EVERYONE { EVERYONE } else { newcomers };
            let cards = self.piles[usize::from(pile)].cards().collect();
            self.driver.emit(Event::Shown { pile, cards, witnesses });
        }
    }
}

const NO_CHOICES: &str =
    "there is nothing to choose from. Test for that first, or add a choice such as \"pass\".";

#[inline(always)]
fn menu_at(program: &Program, site: u16) -> &Menu {
    &program.menus[usize::from(program.sites[usize::from(site)].menu)]
}

#[inline(always)]
fn step_kind(program: &Program, site: u16) -> u8 {
    program.sites[usize::from(site)].step_kind
}

/// Lets chance take a step.
#[inline(always)]
fn draw<D: Driver<Event>>(
    (program, address, site): (&Program, usize, u16),
    board: &mut Board,
    driver: &mut D,
    ask: Ask,
    choices: impl Choices,
) -> Result<u8, Halt<D::Pause>> {
    if board.counters.chance_steps >= program.max_chance_steps {
        let cause = format!(
            "chance has taken {} steps in one game. Make sure that this loop ends.",
            program.max_chance_steps
        );
        return Err(Fault::new(address, cause).into());
    }
    let id = driver.ask(ask, choices).map_err(|pause| Halt::Paused(pause, site))?;
    board.counters.chance_steps += 1;
    Ok(id)
}

#[cold]
fn count_effort(
    board: &mut Board,
    processor: &Processor,
    next: Instruction,
    address: usize,
) -> Result<(), Box<Fault>> {
    use Instruction::*;
    if matches!(next, Choose { .. } | ChooseCard { .. } | Deal { .. } | Lot { .. }) {
        board.effort.0 += processor.repeats;
    }
    let cause = "loops have gone round 50,000,000 times in one game. Work more out in setup, once.";
    if board.effort.0 > MAX_EFFORT { Err(Fault::new(address, cause)) } else { Ok(()) }
}

/// Nobody wins at the cap, and each seat gets the payoff that is nearest to nothing.
#[cold]
fn truncation(program: &Program) -> End {
    let payoff = |low: i32, high, seat| if seat < program.teams.len() { 0.clamp(low, high) } else { 0 };
    End {
        ending: Ending { truncated: true, ..Ending::won_by(0) },
        reason: program.truncation,
        payoffs: program.payoff_range.map(|(low, high)| std::array::from_fn(|seat| payoff(low, high, seat))),
    }
}

#[cold]
fn missing_card(program: &Program, address: usize, kind: u8, pile: u8) -> Box<Fault> {
    let (card, pile) = (&program.cards[usize::from(kind)], &program.piles[usize::from(pile)].name);
    Fault::new(address, format!("the card {card} is not in {pile}, so it cannot be moved. Test `in` first."))
}

/// A pile's cards, as outcomes.
#[derive(Clone, Copy)]
struct Draw<'a> {
    pile: &'a Pile,
    menu: &'a Menu,
    is_distinct: bool,
}

impl Choices for Draw<'_> {
    #[inline(always)]
    fn total(self) -> u8 {
        self.pile.size()
    }

    #[inline(always)]
    fn nth(self, rank: u8, cpu: impl Cpu) -> u8 {
        let Self { pile, menu, is_distinct } = self;
        menu.id(if is_distinct { pile.nth_distinct(rank, cpu) } else { pile.nth_among(Kinds::MAX, rank) })
    }

    fn ids(self, _first: u8) -> IdSet {
        let mut ids = IdSet::default();
        self.menu.add_ids(self.pile.kinds(), &mut ids);
        ids
    }

    fn weight(self, id: u8) -> u8 {
        self.pile.count(self.menu.kind(id))
    }
}

/// Outcomes, each as likely as it is often listed.
#[derive(Clone, Copy)]
struct Tickets<'a>(&'a [u8]);

impl Choices for Tickets<'_> {
    fn total(self) -> u8 {
        self.0.len() as u8
    }

    fn nth(self, rank: u8, _cpu: impl Cpu) -> u8 {
        self.0[usize::from(rank)]
    }

    fn ids(self, _first: u8) -> IdSet {
        let mut ids = IdSet::default();
        self.0.iter().for_each(|&id| ids.insert(id));
        ids
    }

    fn weight(self, id: u8) -> u8 {
        self.0.iter().filter(|&&each| each == id).count() as u8
    }
}
