//! The machine's instructions.

use serde::Deserialize;

pub type Register = u16;
type Address = u16;
/// An index of one of the program's lists.
type Index = u16;

/// Piles, seats, ids and sets of kinds are all given in registers. A result comes first.
#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Instruction {
    Copy(Register, Register),
    /// Sets a list of registers to 0.
    Clear(Index),
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    FloorDivide(Register, Register, Register),
    Modulo(Register, Register, Register),
    Power(Register, Register, Register),
    ShiftLeft(Register, Register, Register),
    ShiftRight(Register, Register, Register),
    And(Register, Register, Register),
    Or(Register, Register, Register),
    Xor(Register, Register, Register),
    Equal(Register, Register, Register),
    Less(Register, Register, Register),
    Lookup {
        to: Register,
        key: Register,
        lookup: Index,
    },
    /// Reads the register that a lookup names.
    Load {
        to: Register,
        key: Register,
        lookup: Index,
    },
    /// Writes the register that a lookup names.
    Store {
        key: Register,
        from: Register,
        lookup: Index,
    },

    Jump(Address),
    JumpIfEqual(Register, Register, Address),
    JumpUnlessEqual(Register, Register, Address),
    JumpIfLess(Register, Register, Address),
    JumpUnlessLess(Register, Register, Address),
    /// The jump back to the head of a loop. These are counted, so that no loop runs for ever.
    Repeat(Address),
    /// Counts 1 up, and repeats a loop while the counter is below its end.
    Advance {
        moved: Register,
        counter: Register,
        end: Register,
        target: Address,
    },
    /// Stops with one of the program's faults.
    Fail(Index),

    Size {
        to: Register,
        pile: Register,
    },
    Any {
        to: Register,
        pile: Register,
        kinds: Register,
    },
    Count {
        to: Register,
        pile: Register,
        kinds: Register,
    },
    JumpIfAny(Register, Register, Address),
    JumpUnlessAny(Register, Register, Address),
    /// Moves a cursor, which begins at -1, to a pile's next card and gives its kind, or -1 after the last.
    NextCard {
        to: Register,
        moved: Register,
        cursor: Register,
        pile: Register,
        kinds: Register,
    },
    /// Gives the next kind above `after` that a pile may hold, or -1. It serves to work out a set of kinds.
    NextKind {
        to: Register,
        after: Register,
        pile: Register,
        kinds: Register,
    },

    /// Adds a choice to the coming question.
    Offer {
        id: Register,
        value: Register,
    },
    OfferAll(Index),
    OfferCards {
        pile: Register,
        kinds: Register,
        menu: Index,
    },
    /// Adds a choice to the coming lot, once more.
    AddTicket {
        id: Register,
        value: Register,
    },

    Choose {
        id: Register,
        value: Register,
        seat: Register,
        site: Index,
    },
    Lot {
        id: Register,
        value: Register,
        site: Index,
    },
    /// These two give the card's kind, or -1 unless everyone saw it.
    ChooseCard {
        kind: Register,
        seat: Register,
        from: Register,
        to: Register,
        site: Index,
    },
    Deal {
        kind: Register,
        from: Register,
        to: Register,
        site: Index,
    },
    MoveCard {
        kind: Register,
        from: Register,
        to: Register,
    },
    MoveAll {
        from: Register,
        to: Register,
    },
    Show {
        pile: Register,
        seats: Register,
    },
    Announce {
        site: Index,
    },
    CountTurn,
    Win {
        seats: Register,
        ending: Register,
        truncated: Register,
    },
    /// Ends the game with the payoffs in a list of registers.
    Pay {
        ending: Register,
        payoffs: Index,
    },
}
