//! One guided search, which pauses wherever it needs the model.
//!
//! A simulation ends at the first choice that is new to the tree, with the model's values. But a seat that has not
//! seen the searcher's move would give the same values for every move. So where two simulations of a wave look alike
//! to another seat, it moves by its priors, and they go on.

use std::ops::Range;

use super::Settings;
use super::halving::{Halving, Verdict};
use super::worlds::{Choice, Reached, Worlds};
use crate::bots::evaluator::Values;
use crate::bots::tree::{Path, Tree};
use crate::game::{GameInfo, Seat, Seating};
use crate::util::error::Result;
use crate::util::rng::Stream;
use crate::util::threads::{Stop, check};

/// Sums of values up to this size cannot overflow.
const MAX_VALUE: f32 = 1e20;
/// How many waves pass between two looks at the `Stop`, where the model is not needed.
const WAVES_BETWEEN_LOOKS: usize = 16;

/// A choice that is new to the tree.
struct Question {
    choice: Choice,
    /// The first simulation that met it, or `None` at the root.
    simulation: Option<usize>,
    /// Whether another met it too.
    is_shared: bool,
}

/// The node that the model's answer added, and its values by seat.
struct Answer {
    node: Range<usize>,
    seat: Seat,
    values: Values,
    /// Whether simulations end here.
    is_final: bool,
}

struct Simulation {
    path: Path,
    rng: Stream,
    /// The question that it waits for, until it has its values.
    question: Option<usize>,
    values: Values,
}

pub struct Searcher<'a> {
    pub id: usize,
    game_info: &'a GameInfo,
    settings: Settings,
    worlds: Box<dyn Worlds>,
    seat: Seat,
    rng: Stream,
    tree: Tree,
    /// Known once the root has its priors, with the model's value of it.
    root: Option<(Halving, f32)>,
    wave: Vec<Simulation>,
    /// No simulation goes on before all of these are answered, however many batches that takes.
    questions: Vec<Question>,
    answers: Vec<Answer>,
}

impl<'a> Searcher<'a> {
    pub fn new(
        id: usize,
        worlds: Box<dyn Worlds>,
        seed: u64,
        game_info: &'a GameInfo,
        settings: Settings,
    ) -> Self {
        let choice = Choice { key: 0, seat: worlds.root().actor as Seat, legal: worlds.root().legal };
        Self {
            id,
            game_info,
            settings,
            worlds,
            seat: choice.seat,
            rng: Stream::new(seed),
            tree: Tree::new(game_info),
            root: None,
            wave: Vec::new(),
            questions: vec![Question { choice, simulation: None, is_shared: false }],
            answers: Vec::new(),
        }
    }

    pub fn open_questions(&self) -> usize {
        self.questions.len() - self.answers.len()
    }

    /// Writes the observation and mask of one of the open questions.
    pub fn observe(&self, question: usize, observations: &mut [u8], masks: &mut [bool]) {
        self.worlds.observe(self.questions[self.answers.len() + question].simulation, observations, masks);
    }

    /// Takes the answer to the first open question.
    pub fn hear(&mut self, priors: &[f32], clockwise: &[f32]) -> Result<(), String> {
        let Question { choice: Choice { key, seat, legal }, is_shared, .. } =
            self.questions[self.answers.len()];
        let is_weight = |prior: &f32| (0.0..f32::INFINITY).contains(prior);
        // Without an early exit, this is done in vectors.
        if !priors.iter().fold(true, |all, prior| all & is_weight(prior)) {
            let id = priors.iter().take_while(|prior| is_weight(prior)).count();
            return Err(format!(
                "priors must be finite and not negative, and action {id} has {}",
                priors[id]
            ));
        }
        if let Some(value) = clockwise.iter().find(|value| !(-MAX_VALUE..=MAX_VALUE).contains(*value)) {
            return Err(format!(
                "values must be finite, in the units of the game's returns, and one is {value:e}"
            ));
        }
        let prior = |id: u8| f64::from(priors[usize::from(id)]);
        let total: f64 = legal.iter().map(prior).sum();
        if total == 0.0 {
            return Err("the priors give no weight to any legal move".into());
        }
        let (mut values, scale) = (Values::default(), total.recip());
        for (seat, &value) in Seating(clockwise.len() as u8).clockwise(seat).zip(clockwise) {
            values[usize::from(seat)] = value;
        }
        let node = self.tree.expand(key, legal.iter().map(|id| (id, (prior(id) * scale) as f32)));
        let is_final = seat == self.seat || !(is_shared && self.game_info.has_secrets);
        self.answers.push(Answer { node, seat, values, is_final });
        Ok(())
    }

    /// Goes on until it has an open question, or its verdict.
    pub fn advance(&mut self, stop: Stop) -> Result<Option<Verdict>> {
        if self.open_questions() > 0 {
            return Ok(None);
        }
        self.questions.clear();
        self.resume()?;
        let moves = usize::from(self.worlds.root().legal.count());
        let (mut halving, estimate) = self.root.take().unwrap_or_else(|| {
            let (Settings { simulations, explores, .. }, range) =
                (self.settings, self.game_info.return_range());
            self.tree.nodes.reserve(simulations as usize);
            let halving = Halving::new(&self.tree.edges, simulations, explores, range, &mut self.rng);
            (halving, self.answers[0].values[usize::from(self.seat)])
        });
        self.answers.clear();
        while self.questions.is_empty() {
            for Simulation { path, values, .. } in &mut self.wave {
                self.tree.backup(path, values);
            }
            let Some(waves) = halving.next_wave(&mut self.tree.edges[..moves]) else {
                return Ok(Some(halving.verdict(&mut self.tree.edges[..moves], estimate)));
            };
            if waves.is_multiple_of(WAVES_BETWEEN_LOOKS) {
                check(stop)?;
            }
            self.begin_wave(halving.moves(), waves)?;
        }
        self.root = Some((halving, estimate));
        Ok(None)
    }

    fn begin_wave(&mut self, edges: &[usize], waves_to_come: usize) -> Result<()> {
        self.worlds.deal(edges.len(), waves_to_come, &mut self.rng);
        let rng = Stream::new(self.rng.next_u64());
        let new =
            || Simulation { path: Path::new(), rng: rng.clone(), question: None, values: Values::default() };
        self.wave.resize_with(edges.len(), new);
        for (simulation, &edge) in edges.iter().enumerate() {
            self.wave[simulation].rng.clone_from(&rng);
            self.descend(simulation, edge, self.seat)?;
        }
        Ok(())
    }

    /// Ends each simulation that has waited for an answer, or takes it further.
    fn resume(&mut self) -> Result<()> {
        for index in 0..self.wave.len() {
            let simulation = &mut self.wave[index];
            let Some(question) = simulation.question.take() else { continue };
            let Answer { ref node, seat, values, is_final } = self.answers[question];
            if is_final {
                simulation.values = values;
            } else {
                let edge = self.tree.draw(node.clone(), simulation.rng.word());
                self.descend(index, edge, seat)?;
            }
        }
        Ok(())
    }

    /// Follows `edge`, and then the tree, up to the end of the game or a new choice.
    fn descend(&mut self, index: usize, mut edge: usize, mut seat: Seat) -> Result<()> {
        let (simulation, tree) = (&mut self.wave[index], &self.tree);
        let choice = loop {
            simulation.path.push((edge, seat));
            let choice = match self.worlds.play(index, tree.edges[edge].action)? {
                Reached::Choice(choice) => choice,
                Reached::End(values) => {
                    simulation.values = values;
                    return Ok(());
                }
            };
            match tree.nodes.get(&choice.key).map(|node| tree.select(node.clone())) {
                // Two nodes with one hash must not lead to an illegal move.
                Some(next) if choice.legal.contains(tree.edges[next].action) => {
                    (edge, seat) = (next, choice.seat)
                }
                _ => break choice,
            }
        };
        let known = self.questions.iter().position(|question| question.choice == choice);
        simulation.question = known.or(Some(self.questions.len()));
        match known {
            Some(question) => self.questions[question].is_shared = true,
            None => self.questions.push(Question { choice, simulation: Some(index), is_shared: false }),
        }
        Ok(())
    }
}
