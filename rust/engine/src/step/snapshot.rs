//! What one seat knows at one moment, and the worlds that fit it.

use std::sync::Arc;

use super::{Memories, PendingStep, Position};
use crate::game::{InfoState, Knowledge, ONLOOKER, Payoffs, Seat, World, WorldOf};
use crate::util::rng::Stream;

/// Nearly every first draw fits. The rarest case, an unlikely reason for the end, fits one in a hundred.
const TRIES: u32 = 10_000;
/// One sample in this many ignores [`Snapshot::likely`], so that no possible world is ruled out.
const PLAIN_EVERY: u64 = 50;

/// What a seat knows now. It has no field that could hold a true secret.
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
    /// Guesses that a model has made from the moves that the seat saw. If there are any, samples are drawn from them.
    pub likely: Option<Arc<[G::Secret]>>,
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
            likely: None,
        }
    }

    pub fn info_state(&self) -> InfoState<'_, G> {
        InfoState { seat: self.seat, public: &self.public, memory: &self.memory }
    }

    pub fn sample(&self, rules: &G, stream: &mut Stream) -> WorldOf<G> {
        self.sampler(rules)(stream)
    }

    pub fn sampler(&self, rules: &G) -> impl Fn(&mut Stream) -> WorldOf<G> {
        let plain = sampler(rules, self.info_state(), &self.common, &self.pending, self.payoffs);
        move |stream| match &self.likely {
            Some(likely) if stream.below(PLAIN_EVERY) > 0 => {
                self.world(likely[stream.below(likely.len() as u64) as usize].clone())
            }
            _ => plain(stream),
        }
    }

    pub fn world(&self, secret: G::Secret) -> WorldOf<G> {
        World { public: self.public.clone(), secret }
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
