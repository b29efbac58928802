//! Plays a job's games among bots. Where a network is seated, they run side by side and it answers them in batches.

use std::sync::Arc;

use crate::bots::network::{Batch, Network, Predictor};
use crate::bots::{Bot, Buffers, Notes, Turn};
use crate::engine::Engine;
use crate::game::{Game, MAX_SEATS};
use crate::run::{Lineup, Schedule};
use crate::step::{ChanceMode, Memories, Position};
use crate::util::cpu::{level, with_cpu};
use crate::util::error::{Error, Result};
use crate::util::rng::Key;
use crate::util::threads::{Stop, check};

/// How many games run side by side where a network is seated.
const SIDE_BY_SIDE: usize = 64;

/// A run's bots, and the networks among them.
pub struct Entrants {
    pub bots: Vec<Bot>,
    networks: Vec<Arc<Network>>,
    /// For each bot that draws its moves from a network, the index of that network.
    queues: Vec<Option<usize>>,
}

impl Entrants {
    pub fn new(bots: Vec<Bot>) -> Self {
        let mut networks = Vec::new();
        let mut queue_of = |network: &Arc<Network>| {
            networks.iter().position(|known| Arc::ptr_eq(known, network)).unwrap_or_else(|| {
                networks.push(network.clone());
                networks.len() - 1
            })
        };
        let queues = bots.iter().map(|bot| bot.network().map(&mut queue_of)).collect();
        Self { bots, networks, queues }
    }
}

/// A game in flight.
pub struct Seated<G: Game> {
    pub position: Position<G>,
    pub memories: Memories<G>,
    /// The move to be made next.
    pub answer: Option<u8>,
    /// Why the game stopped before its end.
    pub error: Option<Error>,
    row: u64,
    seed: u64,
    lineup: Lineup,
    /// Each seat's own randomness.
    seeds: [(u64, Key); MAX_SEATS],
    notes: Notes,
}

/// The games that wait for one network, by their places.
#[derive(Default)]
struct Queue {
    places: Vec<usize>,
    batch: Batch,
}

pub struct Tables<'a, G: Game> {
    engine: &'a Engine<G>,
    entrants: &'a Entrants,
    pub games: Vec<Seated<G>>,
    queues: Vec<Queue>,
    buffers: Buffers,
}

impl<'a, G: Game> Tables<'a, G> {
    /// As many tables as are worth having for a job of `games`.
    pub fn new(engine: &'a Engine<G>, entrants: &'a Entrants, games: usize) -> Self {
        let empty = |_| Seated {
            position: engine.start.clone(),
            memories: engine.blank_memories.clone(),
            answer: None,
            error: None,
            row: 0,
            seed: 0,
            lineup: Lineup::default(),
            seeds: Default::default(),
            notes: Notes::default(),
        };
        let tables = if entrants.networks.is_empty() { 1 } else { games.clamp(1, SIDE_BY_SIDE) };
        let queues = entrants.networks.iter().map(|_| Queue::default()).collect();
        Self {
            engine,
            entrants,
            games: (0..tables).map(empty).collect(),
            queues,
            buffers: Buffers::default(),
        }
    }

    /// Seats the bots of a row at the game in `place`, whose position is set, and plays until it waits or ends.
    #[inline]
    pub fn begin(&mut self, place: usize, schedule: &Schedule, row: u64, stop: Stop) -> Result<()> {
        let game = &mut self.games[place];
        (game.row, game.seed, game.lineup) = (row, schedule.game_seed(row), schedule.lineup(row));
        for (seat, bot) in (0..schedule.players).zip(game.lineup) {
            let seed = self.entrants.bots[usize::from(bot)].seed(game.seed, seat);
            game.seeds[usize::from(seat)] = (seed, Key::for_bot(seed, seat));
        }
        game.position.chance_rng.reseed(game.seed);
        game.notes.clear();
        if game.position.pending.is_over() { Ok(()) } else { self.play_on(place, stop) }
    }

    /// Has the networks answer until no game waits.
    #[inline]
    pub fn finish(&mut self, stop: Stop) -> Result<()> {
        while self.queues.iter().any(|queue| !queue.places.is_empty()) {
            check(stop)?;
            (0..self.queues.len()).try_for_each(|queue| self.answer(queue, stop))?;
        }
        Ok(())
    }

    fn answer(&mut self, queue: usize, stop: Stop) -> Result<()> {
        let (network, Queue { places, batch }) = (&self.entrants.networks[queue], &mut self.queues[queue]);
        network.evaluate(batch);
        for (row, &place) in places.iter().enumerate() {
            let Seated { position: Position { pending, .. }, seeds, answer, .. } = &mut self.games[place];
            let (_, key) = seeds[pending.actor as usize];
            *answer = Some(network.draw(batch, row, key.word(pending.rng_counter)));
        }
        batch.clear();
        // Those that ask again line up behind these.
        let answered = places.len();
        (0..answered).try_for_each(|row| self.play_on(self.queues[queue].places[row], stop))?;
        self.queues[queue].places.drain(..answered);
        Ok(())
    }

    /// Makes the move that is due, and plays on until the game ends, a bot fails or a network has a choice.
    #[inline(never)]
    fn play_on(&mut self, place: usize, stop: Stop) -> Result<()> {
        let Self { engine, entrants, games, queues, buffers } = self;
        let Seated { position, memories, answer, error, row, seed, lineup, seeds, notes } = &mut games[place];
        let (rules, mut answer) = (&engine.rules, *answer);
        with_cpu!(level(), cpu => loop {
            position.advance_on(cpu, rules, answer, ChanceMode::Auto, &mut memories.remembering(rules));
            let Some(seat) = position.pending.seat() else { return Ok(()) };
            let (bot, turn) = (usize::from(lineup[usize::from(seat)]), Turn::new(seat, position, memories));
            if let Some(queue) = entrants.queues[bot] {
                answer = turn.pending.legal.only();
                if answer.is_some() {
                    continue;
                }
                let Queue { places, batch } = &mut queues[queue];
                let predictor = Predictor::new(engine, &entrants.networks[queue])?;
                predictor.ask_moves(batch, turn.info_state, turn.pending, &turn.pending.legal);
                batch.follow(place * rules.seating().size() + usize::from(seat));
                places.push(place);
                return Ok(());
            }
            match entrants.bots[bot].choose_inline(engine, turn, seeds[usize::from(seat)], (buffers, notes), stop) {
                Ok(action) => answer = Some(action),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(failure) => {
                    *error = Some(failure.in_game(*row as usize, *seed, seat, bot));
                    return Ok(());
                }
            }
        })
    }
}
