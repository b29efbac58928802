//! Runs the instructions that move no card and ask nothing.

use std::cell::Cell;

use arrayvec::ArrayVec;
use witchcore::util::bits::IdSet;

use crate::piles::Pile;
use crate::program::{Instruction, Menu, Program, Register, Word};
use crate::sets::{Kinds, only};

/// How often loops may go round between two steps.
const MAX_REPEATS: u32 = 5_000_000;
/// With a place for every possible register, no access needs a check. Pages that stay untouched cost nothing.
const REGISTERS: usize = 1 << Register::BITS;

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
    registers: Box<[Word; REGISTERS]>,
    /// The choices of the coming question, and what each stands for.
    pub offered: IdSet,
    pub values: [Word; 256],
    pub tickets: ArrayVec<u8, 255>,
    repeats: u32,
}

thread_local! {
    static IDLE: Cell<Option<Box<Processor>>> = const { Cell::new(None) };
}

impl std::ops::Index<Register> for Processor {
    type Output = Word;

    #[inline(always)]
    fn index(&self, register: Register) -> &Word {
        &self.registers[usize::from(register)]
    }
}

impl std::ops::IndexMut<Register> for Processor {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Word {
        &mut self.registers[usize::from(register)]
    }
}

impl Processor {
    /// This thread's processor, with the program's constants and with `kept` in its first registers.
    #[inline]
    pub fn borrow(program: &Program, kept: &[Word]) -> Box<Self> {
        let mut processor = IDLE.take().unwrap_or_else(Self::new);
        processor.registers[..kept.len()].copy_from_slice(kept);
        processor.registers[program.kept..][..program.constants.len()].copy_from_slice(&program.constants);
        processor.begin_question();
        processor
    }

    #[inline]
    pub fn give_back(self: Box<Self>) {
        IDLE.set(Some(self));
    }

    #[cold]
    fn new() -> Box<Self> {
        let registers = vec![0; REGISTERS].try_into().expect("the lengths are equal");
        Box::new(Self {
            registers,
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

    pub fn first(&self, count: usize) -> &[Word] {
        &self.registers[..count]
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
        let (code, registers) = (&program.code[..], &mut **registers);
        macro_rules! word {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        macro_rules! compute {
            ($to:expr, $a:expr, $b:expr, $operation:expr) => {{
                let (a, b) = (word!($a) as i64, word!($b) as i64);
                let result = $operation(a, b).ok_or_else(|| arithmetic_fault(code[address], address, b))?;
                word!($to) = Word::from(result);
            }};
        }
        macro_rules! look_up {
            ($lookup:expr, $key:expr) => {{
                let key = word!($key);
                let entry = program.lookups[usize::from($lookup)].get(key);
                entry.map_err(|fault| Fault::listed(program, address, fault, key))?
            }};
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
                Copy(to, from) => word!(to) = word!(from),
                Clear(list) => {
                    program.register_lists[usize::from(list)].iter().for_each(|&each| word!(each) = 0)
                }
                Add(to, a, b) => compute!(to, a, b, i64::checked_add),
                Subtract(to, a, b) => compute!(to, a, b, i64::checked_sub),
                Multiply(to, a, b) => compute!(to, a, b, i64::checked_mul),
                FloorDivide(to, a, b) => compute!(to, a, b, floor_divide),
                Modulo(to, a, b) => compute!(to, a, b, modulo),
                Power(to, a, b) => compute!(to, a, b, power),
                ShiftLeft(to, a, b) => compute!(to, a, b, shift_left),
                ShiftRight(to, a, b) => compute!(to, a, b, |a: i64, b: i64| (b >= 0).then(|| a >> b.min(63))),
                And(to, a, b) => word!(to) = word!(a) & word!(b),
                Or(to, a, b) => word!(to) = word!(a) | word!(b),
                Xor(to, a, b) => word!(to) = word!(a) ^ word!(b),
                Equal(to, a, b) => word!(to) = (word!(a) == word!(b)).into(),
                Less(to, a, b) => word!(to) = ((word!(a) as i64) < word!(b) as i64).into(),
                Lookup { to, lookup, key } => word!(to) = look_up!(lookup, key),
                Load { to, lookup, key } => word!(to) = word!(look_up!(lookup, key) as Register),
                Store { lookup, key, from } => word!(look_up!(lookup, key) as Register) = word!(from),

                Jump(target) => jump_if!(true, target),
                JumpIfEqual(a, b, target) => jump_if!(word!(a) == word!(b), target),
                JumpUnlessEqual(a, b, target) => jump_if!(word!(a) != word!(b), target),
                JumpIfLess(a, b, target) => jump_if!((word!(a) as i64) < word!(b) as i64, target),
                JumpUnlessLess(a, b, target) => jump_if!(word!(a) as i64 >= word!(b) as i64, target),
                Repeat(target) => {
                    *repeats += 1;
                    jump_if!(*repeats <= MAX_REPEATS, target);
                    return Err(Fault::new(address, ENDLESS));
                }
                Fail(fault) => return Err(Fault::listed(program, address, fault, 0)),

                Size { to, pile } => word!(to) = piles.size(word!(pile) as u8).into(),
                Any { to, pile, kinds } => {
                    word!(to) = piles.any(word!(pile) as u8, word!(kinds) as Kinds).into()
                }
                Count { to, pile, kinds } => {
                    word!(to) = piles.count(word!(pile) as u8, word!(kinds) as Kinds).into()
                }
                NextCard { to, moved, cursor, pile, kinds } => {
                    // A cursor holds a kind, and above it how many more copies of that kind are to come.
                    let (now, pile) = (word!(cursor) as i64, word!(pile) as u8);
                    let next = match now >= 256 {
                        true => now - 256,
                        false => (piles.lowest(pile, word!(kinds) as Kinds & above(now)))
                            .map_or(-1, |(kind, copies)| i64::from(kind) + 256 * i64::from(copies - 1)),
                    };
                    word!(moved) = next.into();
                    word!(to) = (next as i8).into();
                }
                NextKind { to, after, pile, kinds } => {
                    let rest = piles.candidates(word!(pile) as u8)
                        & word!(kinds) as Kinds
                        & above(word!(after) as i64);
                    word!(to) = if rest == 0 { -1 } else { rest.trailing_zeros().into() };
                }

                Offer { id, value } => {
                    let id = word!(id) as u8;
                    offered.insert(id);
                    values[usize::from(id)] = word!(value);
                }
                OfferAll(set) => unite(offered, program.id_sets[usize::from(set)]),
                OfferCards { pile, kinds, menu } => {
                    let menu = &program.menus[usize::from(menu)];
                    let kinds = piles.on_offer(word!(pile) as u8, word!(kinds) as Kinds, menu);
                    menu.require(kinds).map_err(|fault| Fault::listed(program, address, fault, 0))?;
                    unite(offered, menu.ids(kinds).0);
                }
                AddTicket { id, value } => {
                    tickets.try_push(word!(id) as u8).map_err(|_| Fault::new(address, LARGE_LOT))?;
                    values[usize::from(word!(id) as u8)] = word!(value);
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

const ENDLESS: &str = "this loop went round 5,000,000 times without a step. Make sure that it ends, or that it \
                       awaits a choice or a deal.";
const LARGE_LOT: &str = "a lot can have at most 255 entries. Draw it in two steps.";

#[inline(always)]
fn unite(ids: &mut IdSet, more: [u64; 3]) {
    ids.0 = std::array::from_fn(|word| ids.0[word] | more[word]);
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
