//! What a game implements: its [`Rules`], what a seat knows ([`Knowledge`]), and how to play it
//! well ([`Strategy`]). It may also say how a position is set up ([`Edit`]).

mod choices;
mod driver;
mod edit;
mod given;
mod lanes;
mod naming;
mod observation;
mod random;
mod seats;
pub mod table;

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use fearless_simd::Level;

pub use self::choices::{AnyOf, Choices, Counted, UpTo, best_among, best_of, take_one, take_some};
pub use self::driver::{Ask, Driver, Who};
pub use self::edit::{Edit, Fields, left_over};
pub use self::given::{Given, Outcome, Refusal, unknown};
pub use self::lanes::{Group, GroupRng, LANE_BATCH, LaneJob};
pub use self::naming::{names, words};
pub use self::observation::{Field, Layout, ObservationWriter, Row, SPILL, pack, saturate};
pub use self::random::RandomGame;
pub use self::seats::{
    CHANCE, EVERYONE, Ending, MAX_PAYOFF, MAX_SEATS, ONLOOKER, Payoffs, Playout, Seat, Seating, Seats,
    TERMINAL, singleton,
};
use self::table::{Table, TableWriter};
use crate::util::bits::IdSet;
use crate::util::error::{Error, Result};
use crate::util::rng::{Stream, Word};
use crate::util::stored::Stored;
use crate::util::threads::Progress;

/// A part of a game's state. Runs and searches overwrite values with `clone_from`, so a type with heap data
/// should implement that to keep its buffers.
pub trait Value: Clone + Debug + Eq + Hash + Stored + Send + Sync + 'static {}
impl<T: Clone + Debug + Eq + Hash + Stored + Send + Sync + 'static> Value for T {}

/// All that is true of a game at one moment. A view holds the public half only, so it cannot show a secret.
#[derive(Copy, Debug, PartialEq, Eq)]
pub struct World<Public, Secret> {
    pub public: Public,
    pub secret: Secret,
}

impl<Public: Clone, Secret: Clone> Clone for World<Public, Secret> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { public: self.public.clone(), secret: self.secret.clone() }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        self.public.clone_from(&source.public);
        self.secret.clone_from(&source.secret);
    }
}

pub type WorldOf<G> = World<<G as Rules>::Public, <G as Rules>::Secret>;

pub const MAX_STEP_KINDS: usize = 64;
pub const MAX_ENDINGS: usize = 32;

/// What stays the same throughout a game.
#[derive(Clone, Debug)]
pub struct GameInfo {
    pub teams: Vec<u8>,
    pub actions: Vec<String>,
    pub outcomes: Vec<String>,
    /// The names of the kinds of step, which [`Ask::kind`] indexes. At most [`MAX_STEP_KINDS`].
    pub step_kinds: Vec<String>,
    /// The names of the ways in which a game can end. At most [`MAX_ENDINGS`].
    pub endings: Vec<String>,
    pub max_decisions: u32,
    pub max_chance_steps: u32,
    /// The lowest and the highest of [`Rules::payoffs`], in a game that has any.
    pub payoff_range: Option<(i32, i32)>,
    /// Without one, [`Strategy::heuristic`] is never called, and search plays its rollouts at random.
    pub has_heuristic: bool,
    /// Whether a seat may know what another does not, so that its legal moves could give a card away.
    pub has_secrets: bool,
}

impl GameInfo {
    /// The names of the steps that a seat or [`CHANCE`] can take, by id.
    pub fn names(&self, actor: i8) -> &[String] {
        if actor == CHANCE { &self.outcomes } else { &self.actions }
    }

    /// The lowest and the highest return. It always spans -1 to 1, since any game may end without payoffs.
    pub fn return_range(&self) -> (i32, i32) {
        self.payoff_range.map_or((-1, 1), |(lowest, highest)| (lowest.min(-1), highest.max(1)))
    }

    /// The middle of [`GameInfo::return_range`] and half its width, which take -1 to 1 to the game's own units.
    pub fn return_scale(&self) -> (f32, f32) {
        let (lowest, highest) = self.return_range();
        ((highest + lowest) as f32 / 2.0, (highest - lowest) as f32 / 2.0)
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

    /// The length of [`GameInfo::step_kinds`], if no option changes it. Observations are then written faster.
    const STEP_KIND_COUNT: Option<usize> = None;

    fn seating(&self) -> Seating;

    fn game_info(&self) -> GameInfo;

    fn start(&self) -> WorldOf<Self>;

    /// Plays on until the game ends or the driver pauses it.
    ///
    /// This is the only statement of the rules: legal moves, odds and effects all come from it.
    /// Called again after a pause, it must reach the same question without changing anything.
    /// Rules that find themselves at fault end the game with [`Ending::BROKEN`].
    fn play<D: Driver<Self::Event>>(
        &self,
        world: &mut WorldOf<Self>,
        driver: &mut D,
    ) -> Result<Ending, D::Pause>;

    /// Why a finished game ended, as an index of [`GameInfo::endings`].
    fn ending_reason(&self, world: &WorldOf<Self>, ending: Ending) -> u8;

    /// The returns of a finished game, within [`GameInfo::payoff_range`], unless they follow from its winners.
    #[inline(always)]
    fn payoffs(&self, _world: &WorldOf<Self>) -> Option<Payoffs> {
        None
    }

    /// How many turns, rounds or the like have begun since the deal: the length that a player would name.
    #[inline(always)]
    fn turns(&self, _world: &WorldOf<Self>) -> u32 {
        0
    }

    /// What went wrong in a game that ended with [`Ending::BROKEN`].
    fn fault(&self, _world: &WorldOf<Self>) -> Option<String> {
        None
    }

    /// The version of the stored forms of the game's types. It rises when one of them gains a field.
    fn stored_version(&self) -> u8 {
        1
    }

    /// Names an invariant that `world` breaks, such as the conservation of cards.
    fn check(&self, world: &WorldOf<Self>) -> Result<(), &'static str>;

    /// Plays uniformly random games in vector lanes, if this game can, with exactly the results that
    /// [`Rules::play`] gives. `seeds` gives the seed for each index of `playouts`. Lanes report neither
    /// payoffs nor faults.
    fn play_in_lanes(
        &self,
        _start: &RandomGame<Self>,
        _level: Level,
        _seeds: impl Fn(usize) -> u64,
        _playouts: &mut [Playout],
    ) -> bool {
        false
    }
}

/// An information state: all that one seat knows.
pub struct InfoState<'a, G: Knowledge> {
    pub seat: Seat,
    pub public: &'a G::Public,
    pub memory: &'a G::Memory,
}

impl<G: Knowledge> Copy for InfoState<'_, G> {}

impl<G: Knowledge> Clone for InfoState<'_, G> {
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
    fn uncover(&self, memory: &mut Self::Memory, seats: Seats, world: &WorldOf<Self>);

    /// Whether `world` is possible for all that `seat` remembers.
    fn fits(&self, memory: &Self::Memory, seat: Seat, world: &WorldOf<Self>) -> bool;

    /// Prepares to draw secrets that fit what a seat knows. A draw takes bounded time.
    fn sampler(&self, info_state: InfoState<Self>) -> impl Fn(&mut Stream) -> Self::Secret;

    /// Writes the table's field of that name, or gives `None` if there is none.
    fn table_field(
        &self,
        table: Table<Self::Public, Self::Memory>,
        name: &str,
        out: &mut dyn TableWriter,
    ) -> Option<()>;

    /// Writes all that the table shows as an observation, with seats counted from the viewer.
    ///
    /// `seating` is the game's own. A batch passes it as a constant, which fixes where every field lies.
    fn observe(&self, seating: Seating, info_state: InfoState<Self>, writer: &mut impl ObservationWriter);

    /// The same knowledge in a form that does not depend on how it came about.
    fn canonical(&self, info_state: InfoState<Self>) -> (Self::Public, Self::Memory) {
        (info_state.public.clone(), info_state.memory.clone())
    }
}

/// The short way to [`Knowledge`], for a game in which every seat sees everything.
pub trait PerfectInformation: Rules<Secret = (), Event = ()> {
    /// As [`Knowledge::table_field`].
    fn table_field(&self, public: &Self::Public, name: &str, out: &mut dyn TableWriter) -> Option<()>;

    /// As [`Knowledge::observe`].
    fn observe(
        &self,
        seating: Seating,
        viewer: Seat,
        public: &Self::Public,
        writer: &mut impl ObservationWriter,
    );
}

impl<G: PerfectInformation> Knowledge for G {
    type Memory = ();

    fn blank_memory(&self) {}

    fn witnesses((): &()) -> Seats {
        EVERYONE
    }

    fn remember(&self, (): &mut (), (): &()) {}

    fn uncover(&self, (): &mut (), _seats: Seats, _world: &WorldOf<Self>) {}

    fn fits(&self, (): &(), _seat: Seat, _world: &WorldOf<Self>) -> bool {
        true
    }

    fn sampler(&self, _info_state: InfoState<Self>) -> impl Fn(&mut Stream) {
        |_| ()
    }

    fn table_field(&self, table: Table<G::Public, ()>, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        PerfectInformation::table_field(self, table.public, name, out)
    }

    #[inline(always)]
    fn observe(&self, seating: Seating, info_state: InfoState<Self>, writer: &mut impl ObservationWriter) {
        PerfectInformation::observe(self, seating, info_state.seat, info_state.public, writer);
    }
}

/// Gives one of some allowed moves for the seat that is to move in a world.
pub type Chooser<'a, G> = &'a mut dyn FnMut(&WorldOf<G>, &IdSet) -> u8;

/// How to play well.
pub trait Strategy: Knowledge {
    /// The legal move that a sensible person would make. Search plays its rollouts with it too.
    ///
    /// Under a ban, `legal` lacks the barred moves, and an answer outside it is replaced.
    fn heuristic(&self, info_state: InfoState<Self>, legal: &IdSet, rng: Word) -> u8;

    /// Each seat's expected return, if a rollout that began at `root` has gone far enough.
    fn estimate(
        &self,
        _root: &Self::Public,
        _now: &WorldOf<Self>,
        _memories: &[Self::Memory],
    ) -> Option<[f32; MAX_SEATS]> {
        None
    }

    /// Redraws the secrets that seats other than `viewer` chose for themselves, with `choose` deciding for
    /// them. A uniform sample takes no account of what a seat would want.
    fn choose_secrets_again(&self, _world: &mut WorldOf<Self>, _viewer: Seat, _choose: Chooser<Self>) {}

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

pub fn unsolvable() -> Error {
    Error::Option("only two-player schoko_hexe can be solved and played perfectly".into())
}

/// A whole game: all three traits, and [`Edit`], which may be empty.
pub trait Game: Strategy + Edit {}
impl<G: Strategy + Edit> Game for G {}

/// `Err(broken)` unless an invariant `holds`.
pub fn require(holds: bool, broken: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(broken) }
}
