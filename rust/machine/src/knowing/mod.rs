//! What a seat knows about the piles, and the worlds that fit it.

mod belief;
mod dealing;
mod listing;
mod matching;
mod memory;
mod sampler;
mod shuffling;

pub use self::belief::Belief;
pub use self::memory::Memory;
pub use self::sampler::Sampler;
