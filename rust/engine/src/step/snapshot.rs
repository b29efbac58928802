//! What one seat knows at one moment, and the worlds that fit it.

use super::{Memories, PendingStep, Position};
use crate::game::{InfoState, Knowledge, ONLOOKER, Payoffs, Seat, World, WorldOf};
use crate::util::rng::Stream;

/// Nearly every first draw fits. The rarest case, an unlikely reason for the end, fits one in a hundred.
const TRIES: u32 = 10_000;

/// What a seat knows now. It has no field that could hold a secret.
#[derive(Clone)]
pub struct Snapshot<G: Knowledge> {
    pub seat: Seat,
    pub public: G::Public,
    pub memory: G::Memory,
    /// What everyone knows, from which the other seats of a sample start.
    pub common: G::Memory,
    pub pending: PendingStep,
    pub decisions: u32,
    pub payoffs: Option<Payoffs>,
}

impl<G: Knowledge> Snapshot<G> {
    pub fn new(rules: &G, seat: Seat, position: &Position<G>, memories: &Memories<G>) -> Self {
        Self {
            seat,
            public: position.world.public.clone(),
            memory: memories.of(seat).clone(),
            common: memories.of(ONLOOKER).clone(),
            pending: position.pending.seen_by(seat),
            decisions: position.decisions,
            payoffs: position.payoffs(rules),
        }
    }

    pub fn info_state(&self) -> InfoState<'_, G> {
        InfoState { seat: self.seat, public: &self.public, memory: &self.memory }
    }

    pub fn sample(&self, rules: &G, stream: &mut Stream) -> WorldOf<G> {
        self.sampler(rules)(stream)
    }

    pub fn sampler(&self, rules: &G) -> impl Fn(&mut Stream) -> WorldOf<G> {
        sampler(rules, self.info_state(), &self.common, &self.pending, self.payoffs)
    }
}

/// Prepares to draw worlds that fit what a seat knows. Views, their playouts and search all sample here.
///
/// Memories are loose bounds, so the seat's own may allow a world that the `common` one rules out.
pub fn sampler<G: Knowledge>(
    rules: &G,
    info_state: InfoState<G>,
    common: &G::Memory,
    pending: &PendingStep,
    payoffs: Option<Payoffs>,
) -> impl Fn(&mut Stream) -> WorldOf<G> {
    let secrets = rules.sampler(info_state);
    move |stream| {
        let mut world = World { public: info_state.public.clone(), secret: secrets(stream) };
        let fits = |world: &WorldOf<G>| {
            rules.fits(common, ONLOOKER, world)
                && pending.reason.is_none_or(|reason| reason == rules.ending_reason(world, pending.ending))
                && (!pending.is_over() || rules.payoffs(world) == payoffs)
        };
        for _ in 0..TRIES {
            if fits(&world) {
                break;
            }
            world.secret = secrets(stream);
        }
        world
    }
}
