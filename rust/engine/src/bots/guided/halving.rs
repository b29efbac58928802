//! How a guided search shares its simulations among the searcher's moves, and what it concludes.
//!
//! This follows "Policy improvement by planning with Gumbel" (Danihelka and others, 2022). Some moves are drawn
//! from the priors without replacement, and the worse half is dropped again and again. The improved policy is
//!
//! ```text
//! weight ∝ prior * exp((VISITS_OF_TRUST + most visits) * value / width of the range of returns)
//! ```
//!
//! Simulations go in waves: one for each move that is left, all in one world, so that luck cancels between them.

use crate::bots::network::softmax;
use crate::bots::tree::Edge;
use crate::util::rng::Stream;

const VISITS_OF_TRUST: f32 = 50.0;
/// At most one move is tried for every this many simulations.
const SIMULATIONS_FOR_A_MOVE: usize = 4;
/// Enough noise to settle ties without favoring low ids.
const TIE_BREAKING: f32 = 1e-4;

/// What a search has found out about one legal move.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub action: u8,
    /// Its probability in the improved policy.
    pub weight: f32,
    /// The searcher's expected return. Without a visit, it is that of the position.
    pub value: f32,
    pub visits: u32,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub action: u8,
    /// In ascending order of id.
    pub moves: Vec<Finding>,
}

/// Its methods take the root's edges, and it names moves by their indices there.
pub struct Halving {
    /// Each move's logit with its noise.
    leanings: Vec<f32>,
    left: Vec<usize>,
    dropped: Vec<usize>,
    /// The average value of the moves that are left, when others were last dropped.
    level: f32,
    /// How many moves each wave to come tries, with the next one last.
    waves: Vec<u8>,
    range: (f32, f32),
}

impl Halving {
    pub fn new(
        edges: &[Edge],
        simulations: u32,
        explores: bool,
        range: (i32, i32),
        rng: &mut Stream,
    ) -> Self {
        let noise = if explores { 1.0 } else { TIE_BREAKING };
        let leanings = edges.iter().map(|edge| libm::logf(edge.prior) + noise * gumbel(rng)).collect();
        let left: Vec<_> = (0..edges.len()).filter(|&index| edges[index].prior > 0.0).collect();
        let (waves, range) = (waves(left.len(), simulations as usize), (range.0 as f32, range.1 as f32));
        Self { leanings, left, dropped: Vec::new(), level: 0.0, waves, range }
    }

    /// Begins the next wave, if there is one, and gives how many more will follow.
    pub fn next_wave(&mut self, edges: &mut [Edge]) -> Option<usize> {
        let count = usize::from(self.waves.pop()?);
        if count < self.left.len() {
            self.keep(count, edges);
        }
        Some(self.waves.len())
    }

    /// The moves of the present wave.
    pub fn moves(&self) -> &[usize] {
        &self.left
    }

    /// `estimate` is the model's own value of the position.
    pub fn verdict(&mut self, edges: &mut [Edge], estimate: f32) -> Verdict {
        self.keep(1, edges);
        let tried = || edges.iter().filter(|edge| edge.visits > 0);
        let (visits, share) =
            tried().fold((0.0, 0.0), |sum, edge| (sum.0 + edge.visits as f32, sum.1 + edge.prior));
        let found: f32 = tried().map(|edge| edge.prior / share * edge.mean).sum();
        let untried = (estimate + visits * found) / (1.0 + visits);
        let value = |edge: &Edge| if edge.visits > 0 { edge.mean } else { untried };
        let sharpness = self.sharpness(edges);
        let mut weights: Vec<_> =
            edges.iter().map(|edge| libm::logf(edge.prior) + sharpness * value(edge)).collect();
        softmax(&mut weights);
        let moves = edges.iter().zip(weights).map(|(edge, weight)| Finding {
            action: edge.action,
            weight,
            value: value(edge).clamp(self.range.0, self.range.1),
            visits: edge.visits,
        });
        Verdict { action: edges[self.left[0]].action, moves: moves.collect() }
    }

    fn sharpness(&self, edges: &[Edge]) -> f32 {
        let most = edges.iter().map(|edge| edge.visits).max().unwrap_or(0);
        (VISITS_OF_TRUST + most as f32) / (self.range.1 - self.range.0)
    }

    /// Drops all but the best `count` moves.
    fn keep(&mut self, count: usize, edges: &mut [Edge]) {
        // Moves that were dropped earlier have missed the later worlds, and get the luck that those brought.
        let luck = self.average(edges) - self.level;
        self.dropped.iter().for_each(|&index| edges[index].mean += luck);
        let sharpness = self.sharpness(edges);
        let score = |index: usize| self.leanings[index] + sharpness * edges[index].mean;
        self.left.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        self.dropped.extend(self.left.drain(count..));
        self.level = self.average(edges);
    }

    fn average(&self, edges: &[Edge]) -> f32 {
        self.left.iter().map(|&index| edges[index].mean).sum::<f32>() / self.left.len() as f32
    }
}

/// Gives each halving an equal share of the simulations, in whole waves. The last two moves get what remains.
fn waves(moves: usize, simulations: usize) -> Vec<u8> {
    let mut count = moves.min(simulations).min((simulations / SIMULATIONS_FOR_A_MOVE).max(2));
    let share = simulations / count.next_power_of_two().ilog2().max(1) as usize;
    let (mut waves, mut left) = (Vec::new(), simulations);
    while count > 2 {
        let repeats = (share / count).max(1).min(left / count);
        waves.extend(std::iter::repeat_n(count as u8, repeats));
        (left, count) = (left - repeats * count, count.div_ceil(2));
    }
    waves.extend(std::iter::repeat_n(count as u8, left / count));
    waves.reverse();
    waves
}

fn gumbel(rng: &mut Stream) -> f32 {
    // With 23 bits, the half keeps the fraction from both 0 and 1.
    let fraction = ((rng.word().0 >> 1) as f32 + 0.5) / (1 << 23) as f32;
    -libm::logf(-libm::logf(fraction))
}
