//! Plays a game with every invariant checked at every step, for tests and soak runs.

use crate::engine::Engine;
use crate::game::{Choices, Game, ONLOOKER, require};
use crate::memories::Memories;
use crate::position::Position;
use crate::util::cpu::Portable;
use crate::util::rng::Stream;
use crate::view::Snapshot;
use crate::{CHANCE, ChanceMode};

/// One game in this many also checks what each seat knows, which takes far longer than the rest.
const KNOWLEDGE_EVERY: u64 = 64;

/// Gives the number of steps, or says which invariant broke where.
pub fn audit<G: Game>(engine: &Engine<G>, seed: u64) -> Result<u32, String> {
    let (rules, facts) = (&engine.rules, &engine.facts);
    let (mut position, mut memories) = (engine.start.clone(), Memories::new(rules));
    let mut stream = Stream::new(seed);
    let with_knowledge = seed.is_multiple_of(KNOWLEDGE_EVERY);
    if !with_knowledge {
        memories.tracked = 0;
    }
    for step in 0.. {
        let prompt = position.prompt;
        let mut invariants = || {
            rules.check(&position.state)?;
            require(position.decisions <= facts.max_decisions, "too many decisions")?;
            require(step - position.decisions <= facts.max_chance_steps, "too many chance steps")?;
            require(prompt.is_over() == (prompt.legal.count() == 0), "nothing is legal before the end")?;
            require(prompt.ending.winners <= rules.ring().all(), "a winner has no seat")?;
            if with_knowledge { check_knowledge(rules, &position, &memories, &mut stream) } else { Ok(()) }
        };
        invariants().map_err(|broken| format!("seed {seed}, step {step}: {broken}"))?;
        if prompt.is_over() {
            return Ok(step);
        }
        // Every possible outcome is equally likely here, which reaches rare positions sooner.
        let mut id = prompt.legal.pick(stream.word(), Portable);
        if with_knowledge && prompt.actor != CHANCE && stream.below(2) == 0 {
            id = rules.heuristic(
                memories.sight(prompt.actor as u8, &position.state.public),
                &prompt.legal,
                stream.word(),
            );
            require(prompt.legal.contains(id), "the heuristic's move is illegal").map_err(str::to_owned)?;
        }
        position.advance(rules, Some(id), ChanceMode::Manual, &mut memories.listening(rules));
    }
    unreachable!("the bounds on the length end the loop")
}

fn check_knowledge<G: Game>(
    rules: &G,
    position: &Position<G>,
    memories: &Memories<G>,
    stream: &mut Stream,
) -> Result<(), &'static str> {
    for seat in (0..rules.ring().0).chain([ONLOOKER]) {
        require(
            rules.fits(memories.of(seat), seat, &position.state),
            "the truth does not fit what a seat knows",
        )?;
    }
    let seat = stream.below(rules.ring().0.into()) as u8;
    let sample = Snapshot::new(seat, position, memories).sample(rules, stream);
    rules.check(&sample)?;
    require(rules.fits(memories.of(seat), seat, &sample), "a sample does not fit what its seat knows")?;
    require(rules.fits(memories.of(ONLOOKER), ONLOOKER, &sample), "a sample does not fit what is public")?;
    let prompt = Position::new(rules, sample, position.decisions).prompt;
    require(prompt.seen_by(seat) == position.prompt.seen_by(seat), "the pending step depends on a secret")
}
