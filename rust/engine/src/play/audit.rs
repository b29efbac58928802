//! Plays a game with every invariant checked at every step, for tests and soak runs.

use crate::bots::evaluator::heuristic;
use crate::engine::Engine;
use crate::game::{CHANCE, Choices, Game, ONLOOKER, require};
use crate::step::{ChanceMode, Memories, Position, Snapshot};
use crate::util::cpu::Portable;
use crate::util::rng::Stream;

/// One game in this many also checks what each seat knows, which takes far longer than the rest.
const KNOWLEDGE_EVERY: u64 = 64;

/// Gives the number of steps, or says which invariant broke where.
pub fn audit<G: Game>(engine: &Engine<G>, seed: u64) -> Result<u32, String> {
    let (rules, game_info) = (&engine.rules, &engine.game_info);
    let (mut position, mut memories) = (engine.start.clone(), Memories::new(rules));
    let mut stream = Stream::new(seed);
    let with_knowledge = seed.is_multiple_of(KNOWLEDGE_EVERY);
    if !with_knowledge {
        memories.tracked = 0;
    }
    for step in 0.. {
        let pending = position.pending;
        let mut invariants = || {
            rules.check(&position.world)?;
            require(position.decisions <= game_info.max_decisions, "too many decisions")?;
            require(step - position.decisions <= game_info.max_chance_steps, "too many chance steps")?;
            require(pending.is_over() == (pending.legal.count() == 0), "nothing is legal before the end")?;
            require(pending.ending.winners <= rules.seating().all(), "a winner has no seat")?;
            if with_knowledge { check_knowledge(rules, &position, &memories, &mut stream) } else { Ok(()) }
        };
        invariants().map_err(|broken| format!("seed {seed}, step {step}: {broken}"))?;
        if pending.is_over() {
            return Ok(step);
        }
        // Every possible outcome is equally likely here, which reaches rare positions sooner.
        let mut id = pending.legal.pick(stream.word(), Portable);
        if with_knowledge && pending.actor != CHANCE && stream.below(2) == 0 {
            id = heuristic(
                rules,
                memories.info_state(pending.actor as u8, &position.world.public),
                &pending.legal,
                stream.word(),
            );
            require(pending.legal.contains(id), "the heuristic's move is illegal").map_err(str::to_owned)?;
        }
        position.advance_seldom(rules, Some(id), ChanceMode::Manual, &mut memories.remembering(rules));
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
    let sample = Snapshot::new(seat, position, memories).sample(rules, stream);
    rules.check(&sample)?;
    require(rules.fits(memories.of(seat), seat, &sample), "a sample does not fit what its seat knows")?;
    require(rules.fits(memories.of(ONLOOKER), ONLOOKER, &sample), "a sample does not fit what is public")?;
    let pending = Position::new(rules, sample, position.decisions).pending;
    require(pending.seen_by(seat) == position.pending.seen_by(seat), "the pending step depends on a secret")
}
