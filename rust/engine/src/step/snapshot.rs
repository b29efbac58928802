//! What one seat knows at one moment, and the worlds that fit it.

use super::{Memories, PendingStep, Position};
use crate::game::{InfoState, Knowledge, ONLOOKER, Seat, World, WorldOf};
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
}

impl<G: Knowledge> Snapshot<G> {
    pub fn new(seat: Seat, position: &Position<G>, memories: &Memories<G>) -> Self {
        Self {
            seat,
            public: position.world.public,
            memory: *memories.of(seat),
            common: *memories.of(ONLOOKER),
            pending: position.pending.seen_by(seat),
            decisions: position.decisions,
        }
    }

    pub fn info_state(&self) -> InfoState<'_, G> {
        InfoState { seat: self.seat, public: &self.public, memory: &self.memory }
    }

    pub fn sample(&self, rules: &G, stream: &mut Stream) -> WorldOf<G> {
        sampler(rules, self.info_state(), &self.common, &self.pending)(stream)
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
) -> impl Fn(&mut Stream) -> WorldOf<G> {
    let secrets = rules.sampler(info_state);
    move |stream| {
        let mut draw = || World { public: *info_state.public, secret: secrets(stream) };
        let fits = |world: &WorldOf<G>| {
            rules.fits(common, ONLOOKER, world)
                && pending.reason.is_none_or(|reason| reason == rules.ending_reason(world, pending.ending))
        };
        (0..TRIES).map(|_| draw()).find(fits).unwrap_or_else(draw)
    }
}
