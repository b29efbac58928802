//! What a game implements: its [`Rules`], what a seat knows ([`Knowledge`]), and how to play it
//! well ([`Strategy`]).

mod choices;
mod driver;
mod naming;
mod observation;
mod seats;

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use fearless_simd::Level;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::choices::{AnyOf, Choices, Counted, UpTo, best_of, take_one, take_some};
pub use self::driver::{Ask, Driver, Who};
pub use self::naming::{by_name, name, named, names, words};
pub use self::observation::{Canvas, Field, Layout, Row, SPILL, pack, saturate};
pub(crate) use self::seats::with_players;
pub use self::seats::{EVERYONE, Ending, MAX_SEATS, ONLOOKER, Outcome, Ring, Seat, Seats, just};
use crate::util::bits::IdSet;
use crate::util::rng::{Dice, Stream, Word};
use crate::{CHANCE, Progress, Result};

/// A small value with no heap: copying it is a `memcpy`.
pub trait Value: Copy + Debug + Eq + Hash + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Copy + Debug + Eq + Hash + Serialize + DeserializeOwned + Send + Sync + 'static> Value for T {}

/// A whole position. A view holds the public half only, so it cannot show a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State<Public, Secret> {
    pub public: Public,
    pub secret: Secret,
}

pub type StateOf<G> = State<<G as Rules>::Public, <G as Rules>::Secret>;

/// What stays the same throughout a game.
#[derive(Clone, Debug)]
pub struct Facts {
    pub teams: Vec<u8>,
    pub actions: Vec<String>,
    pub outcomes: Vec<String>,
    pub max_decisions: u32,
    pub max_chance_steps: u32,
}

impl Facts {
    /// The names of the steps that a seat or [`CHANCE`] can take, by id.
    pub fn names(&self, actor: i8) -> &[String] {
        if actor == CHANCE { &self.outcomes } else { &self.actions }
    }
}

/// The options and cards of a game, and how it is played.
pub trait Rules: Clone + Send + Sync + 'static {
    /// What every seat sees. It keeps no trace of the path that led to it.
    type Public: Value;
    /// What at least one seat does not see.
    type Secret: Value;
    /// Something that a seat may learn of the secrets.
    type Event: Value;

    /// The names of the kinds of step, which [`Ask::kind`] indexes.
    const STEP_KINDS: &[&str];

    fn ring(&self) -> Ring;

    fn facts(&self) -> Facts;

    fn start(&self) -> StateOf<Self>;

    /// Plays on until the game ends or the driver pauses it.
    ///
    /// This is the only statement of the rules: legal moves, odds and effects all come from it.
    /// Called again after a pause, it must reach the same question without changing anything.
    fn play<D: Driver<Self::Event>>(
        &self,
        state: &mut StateOf<Self>,
        driver: &mut D,
    ) -> Result<Ending, D::Pause>;

    /// Names an invariant that `state` breaks, such as the conservation of cards.
    fn check(&self, state: &StateOf<Self>) -> Result<(), &'static str>;

    /// Plays uniformly random games in vector lanes, if this game can, with exactly the outcomes that
    /// [`Rules::play`] gives. `seeds` gives the seed for each index of `outcomes`.
    fn play_in_lanes(
        &self,
        _start: (&StateOf<Self>, &Dice),
        _level: Level,
        _seeds: impl Fn(usize) -> u64,
        _outcomes: &mut [Outcome],
    ) -> bool {
        false
    }
}

/// All that one seat knows.
pub struct Sight<'a, G: Knowledge> {
    pub seat: Seat,
    pub public: &'a G::Public,
    pub memory: &'a G::Memory,
}

impl<G: Knowledge> Copy for Sight<'_, G> {}

impl<G: Knowledge> Clone for Sight<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

/// What a seat learns of the secrets, and what can be made from that alone.
pub trait Knowledge: Rules {
    /// What a seat knows beyond [`Rules::Public`]. It is built from the events that the seat saw.
    type Memory: Value;

    fn blank_memory(&self) -> Self::Memory;

    /// Who sees all of `event`.
    fn witnesses(event: &Self::Event) -> Seats;

    /// What everyone else sees of `event`.
    fn glimpse(_event: &Self::Event) -> Option<Self::Event> {
        None
    }

    fn remember(&self, memory: &mut Self::Memory, event: &Self::Event);

    /// Words for what `event` adds to the name of its step.
    fn narrate(&self, _event: &Self::Event) -> Option<String> {
        None
    }

    /// Adds the cards of `seats` to a memory, and every other secret too if that is [`EVERYONE`].
    fn uncover(&self, memory: &mut Self::Memory, seats: Seats, state: &StateOf<Self>);

    /// Whether `state` is possible for all that `seat` remembers.
    fn fits(&self, memory: &Self::Memory, seat: Seat, state: &StateOf<Self>) -> bool;

    /// Prepares to draw secrets that fit what a seat knows. A draw takes bounded time.
    fn sampler(&self, sight: Sight<Self>) -> impl Fn(&mut Stream) -> Self::Secret;

    /// The fields of the game's Python `Table`, with the hands of the `open` seats.
    fn show(&self, public: &Self::Public, memory: &Self::Memory, open: Seats) -> serde_json::Value;

    /// Writes all that [`Knowledge::show`] gives, with seats counted from the viewer.
    ///
    /// `ring` is the game's own. A batch passes it as a constant, which fixes where every field lies.
    fn observe(&self, ring: Ring, sight: Sight<Self>, canvas: &mut impl Canvas);

    /// The same knowledge in a form that does not depend on how it came about.
    fn canonical(&self, sight: Sight<Self>) -> (Self::Public, Self::Memory) {
        (*sight.public, *sight.memory)
    }
}

/// How to play well.
pub trait Strategy: Knowledge {
    /// The legal move that a sensible person would make. Search plays its rollouts with it too.
    fn heuristic(&self, sight: Sight<Self>, legal: &IdSet, luck: Word) -> u8;

    /// Each seat's expected return, if a rollout that began at `root` has gone far enough.
    fn estimate(
        &self,
        _root: &Self::Public,
        _now: &StateOf<Self>,
        _memories: &[Self::Memory],
    ) -> Option<[f32; MAX_SEATS]> {
        None
    }

    /// Solves the game exactly, if it can be.
    fn solve(&self, _progress: Progress) -> Result<Arc<dyn Solution<Self>>> {
        Err(unsolvable())
    }
}

/// Perfect play of a game without secrets.
pub trait Solution<G: Rules>: Send + Sync {
    /// Seat 0's expected return.
    fn value(&self) -> f64;

    fn best_action(&self, public: &G::Public) -> u8;

    /// The expected return of the seat to move after each legal action.
    fn action_values(&self, public: &G::Public) -> Vec<(u8, f64)>;
}

pub fn unsolvable() -> crate::Error {
    crate::Error::Option("only two-player schoko_hexe can be solved and played perfectly".into())
}

/// A whole game.
pub trait Game: Strategy {}
impl<G: Strategy> Game for G {}

/// `Err(broken)` unless an invariant `holds`.
pub fn require(holds: bool, broken: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(broken) }
}
