//! Plays a game with every invariant checked at every step, for tests and soak runs.

use crate::bots::evaluator::heuristic;
use crate::engine::Engine;
use crate::game::{CHANCE, Choices, Game, ONLOOKER, require};
use crate::step::{ChanceMode, History, Memories, Position, Snapshot};
use crate::util::cpu::Portable;
use crate::util::error::{Error, Result};
use crate::util::rng::Stream;

/// One game in this many also checks what each seat knows, which takes far longer than the rest.
const KNOWLEDGE_EVERY: u64 = 64;

/// Gives the number of steps, or says which invariant broke where.
pub fn audit<G: Game>(engine: &Engine<G>, seed: u64) -> Result<u32> {
    let (rules, game_info) = (&engine.rules, &engine.game_info);
    let (mut position, mut memories) = (engine.start.clone(), Memories::new(rules));
    let (mut stream, mut history) = (Stream::new(seed), History::default());
    let with_knowledge = seed.is_multiple_of(KNOWLEDGE_EVERY);
    if !with_knowledge {
        memories.tracked = 0;
    }
    for step in 0.. {
        position.require_sound(rules).map_err(|error| error.after(|| history.names(game_info)))?;
        let pending = position.pending;
        let found = |broken| Error::Invariant(format!("seed {seed}, step {step}: {broken}"));
        let mut invariants = || {
            rules.check(&position.world)?;
            require(position.decisions <= game_info.max_decisions, "too many decisions")?;
            require(step - position.decisions <= game_info.max_chance_steps, "too many chance steps")?;
            require(pending.is_over() == (pending.legal.count() == 0), "nothing is legal before the end")?;
            require(pending.ending.winners <= rules.seating().all(), "a winner has no seat")?;
            let is_in_range = |payoff| {
                game_info.payoff_range.is_some_and(|(lowest, highest)| (lowest..=highest).contains(&payoff))
            };
            let mut payoffs = position.payoffs(rules).into_iter().flatten().take(rules.seating().size());
            require(payoffs.all(is_in_range), "a payoff is out of range")?;
            if with_knowledge { check_knowledge(rules, &position, &memories, &mut stream) } else { Ok(()) }
        };
        invariants().map_err(found)?;
        if pending.is_over() {
            return Ok(step);
        }
        // Every possible outcome is equally likely here, which reaches rare positions sooner.
        let mut id = pending.legal.pick(stream.word(), Portable);
        if with_knowledge && game_info.has_heuristic && pending.actor != CHANCE && stream.below(2) == 0 {
            id = heuristic(
                rules,
                memories.info_state(pending.actor as u8, &position.world.public),
                &pending.legal,
                stream.word(),
            );
            require(pending.legal.contains(id), "the heuristic's move is illegal").map_err(found)?;
        }
        let listener = &mut (&mut history, &mut memories.remembering(rules));
        position.advance_seldom(rules, Some(id), ChanceMode::Manual, listener);
    }
    unreachable!("the bounds on the length end the loop")
}

fn check_knowledge<G: Game>(
    rules: &G,
    position: &Position<G>,
    memories: &Memories<G>,
    stream: &mut Stream,
) -> Result<(), &'static str> {
    for seat in (0..rules.seating().0).chain([ONLOOKER]) {
        require(
            rules.fits(memories.of(seat), seat, &position.world),
            "the truth does not fit what a seat knows",
        )?;
    }
    let seat = stream.below(rules.seating().0.into()) as u8;
    let sample = Snapshot::new(rules, seat, position, memories).sample(rules, stream);
    rules.check(&sample)?;
    require(rules.fits(memories.of(seat), seat, &sample), "a sample does not fit what its seat knows")?;
    require(rules.fits(memories.of(ONLOOKER), ONLOOKER, &sample), "a sample does not fit what is public")?;
    let pending = Position::new(rules, sample, position.decisions).pending;
    require(pending.seen_by(seat) == position.pending.seen_by(seat), "the pending step depends on a secret")
}
