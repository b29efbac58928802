//! Runs the instructions that move no card and ask nothing.

use std::cell::Cell;

use arrayvec::ArrayVec;
use witchcore::util::bits::IdSet;

use super::registers::Registers;
use crate::piles::Pile;
use crate::program::{Instruction, Menu, Program, Word};
use crate::sets::{Kinds, only};

/// How often loops may go round between two steps.
const MAX_REPEATS: u32 = 5_000_000;

/// Where the rules read the cards from: the true piles, or guesses about them.
pub trait Reader {
    fn size(&self, pile: u8) -> u8;

    fn any(&mut self, pile: u8, kinds: Kinds) -> bool;

    fn count(&mut self, pile: u8, kinds: Kinds) -> u8;

    /// The lowest of `kinds` that the pile holds, and how many of it.
    fn lowest(&mut self, pile: u8, kinds: Kinds) -> Option<(u8, u8)>;

    /// At least the kinds that the pile holds.
    fn candidates(&mut self, pile: u8) -> Kinds;

    /// Those of `kinds` that the pile holds, to be offered under the names of `menu`.
    fn on_offer(&mut self, pile: u8, kinds: Kinds, menu: &Menu) -> Kinds;
}

impl Reader for &[Pile] {
    #[inline(always)]
    fn size(&self, pile: u8) -> u8 {
        self[usize::from(pile)].size()
    }

    #[inline(always)]
    fn any(&mut self, pile: u8, kinds: Kinds) -> bool {
        self.candidates(pile) & kinds != 0
    }

    #[inline(always)]
    fn count(&mut self, pile: u8, kinds: Kinds) -> u8 {
        self[usize::from(pile)].count_among(kinds)
    }

    #[inline(always)]
    fn lowest(&mut self, pile: u8, kinds: Kinds) -> Option<(u8, u8)> {
        let held = self.candidates(pile) & kinds;
        let kind = held.trailing_zeros() as u8;
        (held != 0).then(|| (kind, self[usize::from(pile)].count(kind)))
    }

    #[inline(always)]
    fn candidates(&mut self, pile: u8) -> Kinds {
        self[usize::from(pile)].kinds()
    }

    #[inline(always)]
    fn on_offer(&mut self, pile: u8, kinds: Kinds, _menu: &Menu) -> Kinds {
        self.candidates(pile) & kinds
    }
}

/// What the rules did wrong, and at which instruction.
pub struct Fault {
    pub address: usize,
    pub cause: String,
}

impl Fault {
    #[cold]
    pub fn new(address: usize, cause: impl Into<String>) -> Box<Self> {
        Box::new(Self { address, cause: cause.into() })
    }

    /// One of the program's own, about `value`.
    #[cold]
    pub fn listed(program: &Program, address: usize, index: u16, value: Word) -> Box<Self> {
        Self::new(address, program.faults[usize::from(index)].replace("{value}", &value.to_string()))
    }
}

pub struct Processor {
    pub registers: Registers,
    /// The choices of the coming question, and what each stands for.
    pub offered: IdSet,
    pub values: [Word; 256],
    pub tickets: ArrayVec<u8, 255>,
    pub repeats: u32,
}

thread_local! {
    static IDLE: Cell<Option<Box<Processor>>> = const { Cell::new(None) };
}

impl Processor {
    /// This thread's processor, with the program's constants and with `kept` in its first registers.
    #[inline]
    pub fn borrow(program: &Program, kept: &[Word]) -> Box<Self> {
        let mut processor = IDLE.take().unwrap_or_else(Self::new);
        processor.registers.set_all(0, kept);
        processor.registers.set_all(program.kept, &program.constants);
        processor.begin_question();
        processor
    }

    #[inline]
    pub fn give_back(self: Box<Self>) {
        IDLE.set(Some(self));
    }

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            registers: Registers::new(),
            offered: IdSet::default(),
            values: [0; 256],
            tickets: ArrayVec::new(),
            repeats: 0,
        })
    }

    #[inline(always)]
    pub fn begin_question(&mut self) {
        (self.offered, self.repeats) = (IdSet::default(), 0);
        self.tickets.clear();
    }

    /// Does `work`, which may run code again, without counting its loops against the rules.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let repeats = self.repeats;
        let result = work(self);
        self.begin_question();
        self.repeats = repeats;
        result
    }

    /// Runs from `address` up to an instruction that is not its own, and gives the address of that.
    #[inline(never)]
    pub fn run(
        &mut self,
        program: &Program,
        mut address: usize,
        piles: &mut impl Reader,
    ) -> Result<usize, Box<Fault>> {
        use Instruction::*;
        let Self { registers, offered, values, tickets, repeats } = self;
        let (code, lookups, mut r) = (&program.code[..], &program.lookups[..], registers.halves());
        macro_rules! compute {
            ($to:expr, $a:expr, $b:expr, $operation:expr) => {
                match $operation(r.number($a), r.number($b)) {
                    Some(result) => r.set($to, result.into()),
                    None => return Err(arithmetic_fault(code[address], address, r.number($b))),
                }
            };
        }
        macro_rules! look_up {
            ($lookup:expr, $key:expr) => {
                match lookups[usize::from($lookup)].near(r.get($key)) {
                    Some(value) => value,
                    None => look_far(program, address, $lookup, r.get($key))?,
                }
            };
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    address = usize::from($target);
                    continue;
                }
            };
        }
        loop {
            match code[address] {
                Copy(to, from) => r.set(to, r.get(from)),
                Clear(list) => {
                    program.register_lists[usize::from(list)].iter().for_each(|&each| r.set(each, 0))
                }
                Add(to, a, b) => compute!(to, a, b, i64::checked_add),
                Subtract(to, a, b) => compute!(to, a, b, i64::checked_sub),
                Multiply(to, a, b) => compute!(to, a, b, i64::checked_mul),
                FloorDivide(to, a, b) => compute!(to, a, b, floor_divide),
                Modulo(to, a, b) => compute!(to, a, b, modulo),
                Power(to, a, b) => compute!(to, a, b, power),
                ShiftLeft(to, a, b) => compute!(to, a, b, shift_left),
                ShiftRight(to, a, b) => compute!(to, a, b, |a: i64, b: i64| (b >= 0).then(|| a >> b.min(63))),
                And(to, a, b) => r.set(to, r.get(a) & r.get(b)),
                Or(to, a, b) => r.set(to, r.get(a) | r.get(b)),
                Xor(to, a, b) => r.set(to, r.get(a) ^ r.get(b)),
                Equal(to, a, b) => r.set(to, (r.get(a) == r.get(b)).into()),
                Less(to, a, b) => r.set(to, (r.number(a) < r.number(b)).into()),
                Lookup { to, lookup, key } => r.set(to, look_up!(lookup, key)),
                Load { to, lookup, key } => r.set(to, r.get(look_up!(lookup, key) as u16)),
                Store { lookup, key, from } => r.set(look_up!(lookup, key) as u16, r.get(from)),

                Jump(target) => jump_if!(true, target),
                JumpIfEqual(a, b, target) => jump_if!(r.get(a) == r.get(b), target),
                JumpUnlessEqual(a, b, target) => jump_if!(r.get(a) != r.get(b), target),
                JumpIfLess(a, b, target) => jump_if!(r.number(a) < r.number(b), target),
                JumpUnlessLess(a, b, target) => jump_if!(r.number(a) >= r.number(b), target),
                Repeat(target) => {
                    *repeats += 1;
                    jump_if!(*repeats <= MAX_REPEATS, target);
                    return Err(Fault::new(address, ENDLESS));
                }
                Advance { moved, counter, end, target } => {
                    let next = r.number(counter).wrapping_add(1);
                    r.set(moved, next.into());
                    *repeats += 1;
                    if *repeats > MAX_REPEATS {
                        return Err(Fault::new(address, ENDLESS));
                    }
                    jump_if!(next < r.number(end), target);
                }
                Fail(fault) => return Err(Fault::listed(program, address, fault, 0)),

                Size { to, pile } => r.set(to, piles.size(r.number(pile) as u8).into()),
                Any { to, pile, kinds } => {
                    r.set(to, piles.any(r.number(pile) as u8, r.get(kinds) as Kinds).into())
                }
                Count { to, pile, kinds } => {
                    r.set(to, piles.count(r.number(pile) as u8, r.get(kinds) as Kinds).into())
                }
                JumpIfAny(pile, kinds, target) => {
                    jump_if!(piles.any(r.number(pile) as u8, r.get(kinds) as Kinds), target)
                }
                JumpUnlessAny(pile, kinds, target) => {
                    jump_if!(!piles.any(r.number(pile) as u8, r.get(kinds) as Kinds), target)
                }
                NextCard { to, moved, cursor, pile, kinds } => {
                    // A cursor holds a kind, and above it how many more copies of that kind are to come.
                    let (now, pile) = (r.number(cursor), r.number(pile) as u8);
                    let next = match now >= 256 {
                        true => now - 256,
                        false => (piles.lowest(pile, r.get(kinds) as Kinds & above(now)))
                            .map_or(-1, |(kind, copies)| i64::from(kind) + 256 * i64::from(copies - 1)),
                    };
                    r.set(moved, next.into());
                    r.set(to, (next as i8).into());
                }
                NextKind { to, after, pile, kinds } => {
                    let rest = piles.candidates(r.number(pile) as u8)
                        & r.get(kinds) as Kinds
                        & above(r.number(after));
                    r.set(to, if rest == 0 { -1 } else { rest.trailing_zeros().into() });
                }

                Offer { id, value } => {
                    offered.insert(r.number(id) as u8);
                    values[usize::from(r.number(id) as u8)] = r.get(value);
                }
                OfferAll(set) => unite(offered, program.id_sets[usize::from(set)]),
                OfferCards { pile, kinds, menu } => {
                    let menu = &program.menus[usize::from(menu)];
                    let kinds = piles.on_offer(r.number(pile) as u8, r.get(kinds) as Kinds, menu);
                    if let Err(fault) = menu.require(kinds) {
                        return Err(Fault::listed(program, address, fault, 0));
                    }
                    menu.add_ids(kinds, offered);
                }
                AddTicket { id, value } => {
                    if tickets.try_push(r.number(id) as u8).is_err() {
                        return Err(Fault::new(address, LARGE_LOT));
                    }
                    values[usize::from(r.number(id) as u8)] = r.get(value);
                }

                Choose { .. }
                | Lot { .. }
                | ChooseCard { .. }
                | Deal { .. }
                | MoveCard { .. }
                | MoveAll { .. }
                | Show { .. }
                | Announce { .. }
                | CountTurn
                | Win { .. }
                | Pay { .. } => return Ok(address),
            }
            address += 1;
        }
    }
}

#[inline(never)]
fn look_far(program: &Program, address: usize, lookup: u16, key: Word) -> Result<Word, Box<Fault>> {
    program.lookups[usize::from(lookup)].far(key).map_err(|fault| Fault::listed(program, address, fault, key))
}

const ENDLESS: &str = "this loop went round 5,000,000 times without a step. Make sure that it ends, or that it \
                       awaits a choice or a deal.";
const LARGE_LOT: &str = "a lot can have at most 255 entries. Draw it in two steps.";

#[inline(always)]
fn unite(ids: &mut IdSet, more: [u64; 3]) {
    (0..3).filter(|&word| more[word] != 0).for_each(|word| ids.0[word] |= more[word]);
}

/// The kinds above one, or all of them for -1.
#[inline(always)]
fn above(kind: i64) -> Kinds {
    if kind < 0 { Kinds::MAX } else { !(only(kind as u8) - 1) << 1 }
}

/// Python rounds a quotient down, and gives a remainder the divisor's sign.
#[inline(always)]
fn floor_divide(a: i64, b: i64) -> Option<i64> {
    Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

#[inline(always)]
fn modulo(a: i64, b: i64) -> Option<i64> {
    let rest = (b != 0).then(|| a.wrapping_rem(b))?;
    Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
}

fn power(a: i64, b: i64) -> Option<i64> {
    // Beyond 64 only 0, 1 and -1 have a power that fits, and for those only the exponent's parity counts.
    a.checked_pow(if b > 64 { 64 + b % 2 } else { b }.try_into().ok()?)
}

fn shift_left(a: i64, b: i64) -> Option<i64> {
    (b >= 0).then(|| i128::from(a) << b.min(64))?.try_into().ok()
}

#[cold]
fn arithmetic_fault(instruction: Instruction, address: usize, right: i64) -> Box<Fault> {
    use Instruction::*;
    let cause = match instruction {
        FloorDivide(..) | Modulo(..) if right == 0 => "this divides by zero. Test the divisor first.",
        Power(..) if right < 0 => "a negative power is no whole number. Test the exponent first.",
        ShiftLeft(..) | ShiftRight(..) if right < 0 => {
            "this shifts by a negative count. Test the count first."
        }
        _ => "a number outgrows its cell of 64 bits. Keep it smaller, with min() or %.",
    };
    Fault::new(address, cause)
}
