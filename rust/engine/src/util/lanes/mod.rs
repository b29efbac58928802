//! A kit for playing many games at once, one in each byte lane of a vector.
//!
//! All lanes run the same instructions. Where the rules say "if", a [`Mask`] names the lanes that the
//! step applies to, and a step that no lane needs is skipped. Choices are made as the scalar rules make
//! them: a random word gives a rank, and the choices' weights are subtracted from it in order.
//!
//! Everything here is `#[inline(always)]`, because only code that is inlined into
//! `dispatch!` is compiled for the instruction set that it chose.

mod bytes;
mod lanewise;
mod pile;
mod ring;
mod set;
mod sorted;
mod words;

pub use self::bytes::{Bytes, Mask};
pub use self::lanewise::{Lanewise, Pairwise};
pub use self::pile::{Card, Pile};
pub use self::ring::{Ring, turn};
pub use self::set::Set;
pub use self::sorted::{SortedCard, SortedPile};
pub use self::words::Words;

/// The bytes in the widest vector of any instruction set.
pub const MAX_LANES: usize = 64;
