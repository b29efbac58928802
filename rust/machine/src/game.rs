//! A program as a game of the engine.

use std::sync::{Arc, Mutex};

use witchcore::game::table::{Table, TableWriter};
use witchcore::game::{
    Ask, Choices, Driver, EVERYONE, Edit, Ending, GameInfo, InfoState, Knowledge, MAX_SEATS,
    ObservationWriter, Rules, Seat, Seating, Seats, Strategy, World, WorldOf, require,
};
use witchcore::util::bits::IdSet;
use witchcore::util::rng::{Stream, Word};
use witchcore::{Error, Result};

use crate::knowing::{Belief, Memory, Sampler};
use crate::piles::{Pile, Piles};
use crate::program::Program;
use crate::running::{Board, Event, Move, play};
use crate::sets::{Deck, each_kind};
use crate::showing::{Sight, announcement};

/// How often a sample is drawn again because the seat to move would have no choice in it.
const REDRAWS: usize = 200;

#[derive(Clone)]
pub struct Machine(Arc<Loaded>);

struct Loaded {
    program: Program,
    deck: Deck,
    /// At the first question. All that comes before it is the same in every game, and so no secret.
    start: World<Board, Piles>,
    blank_memory: Memory,
    /// The one that was made last, since a view is often sampled many times in a row.
    sampler: Mutex<Option<Arc<Sampler>>>,
}

/// Stops at the first question.
struct Waiting;

impl Driver<Event> for Waiting {
    type Pause = ();

    fn ask(&mut self, _ask: Ask, _choices: impl Choices) -> Result<u8, ()> {
        Err(())
    }

    fn is_heard(&self) -> bool {
        false
    }
}

impl Machine {
    pub fn new(program: Program) -> Result<Self> {
        let mut piles: Piles =
            program.piles.iter().map(|pile| pile.cards.iter().copied().collect()).collect();
        let count = |kind| piles.iter().map(|pile| pile.count(kind as u8)).sum();
        let deck = Deck::new(&(0..program.cards.len()).map(count).collect::<Vec<_>>());
        let mut board = Board::new(&program);
        let _ = play((&program, &deck), &mut board, &mut piles, &mut Waiting);
        if let Some(cause) = board.fault {
            return Err(Error::Rules { cause: cause.into(), steps: Vec::new() });
        }
        let blank_memory = Memory::certain(&deck, &piles);
        Ok(Self(Arc::new(Loaded {
            program,
            deck,
            start: World { public: board, secret: piles },
            blank_memory,
            sampler: Mutex::default(),
        })))
    }

    fn sight<'a>(&'a self, board: &'a Board, belief: &'a Belief) -> Sight<'a> {
        Sight { program: &self.0.program, deck: &self.0.deck, board, belief }
    }

    /// It never waits for the lock, which a forked process could find taken for good.
    fn sampler_for(&self, memory: &Memory) -> Arc<Sampler> {
        let last = self.0.sampler.try_lock().ok().and_then(|last| last.clone());
        last.filter(|last| last.memory == *memory).unwrap_or_else(|| {
            let new = Arc::new(Sampler::new((&self.0.program, &self.0.deck), memory));
            if let Ok(mut last) = self.0.sampler.try_lock() {
                *last = Some(new.clone());
            }
            new
        })
    }

    /// Whether the pending question can be put with these cards.
    fn can_ask(&self, board: &Board, piles: &mut [Pile]) -> bool {
        let Loaded { program, deck, .. } = &*self.0;
        board.site.is_none_or(|site| !program.sites[usize::from(site)].is_telling)
            || play((program, deck), &mut board.clone(), piles, &mut Waiting).is_err()
    }
}

impl Rules for Machine {
    type Public = Board;
    type Secret = Piles;
    type Event = Event;

    fn seating(&self) -> Seating {
        Seating(self.0.program.teams.len() as u8)
    }

    fn game_info(&self) -> GameInfo {
        let program = &self.0.program;
        GameInfo {
            teams: program.teams.clone(),
            actions: program.actions.clone(),
            outcomes: program.outcomes.clone(),
            step_kinds: program.step_kinds.clone(),
            endings: program.endings.clone(),
            payoff_range: program.payoff_range,
            has_heuristic: false,
            has_secrets: program.piles.iter().any(|pile| pile.seen_by != EVERYONE),
            max_decisions: program.max_decisions,
            max_chance_steps: program.max_chance_steps,
        }
    }

    fn start(&self) -> WorldOf<Self> {
        self.0.start.clone()
    }

    #[inline(always)]
    fn play<D: Driver<Event>>(&self, world: &mut WorldOf<Self>, driver: &mut D) -> Result<Ending, D::Pause> {
        play((&self.0.program, &self.0.deck), &mut world.public, &mut world.secret, driver)
    }

    fn ending_reason(&self, world: &WorldOf<Self>, _ending: Ending) -> u8 {
        world.public.end.map_or(0, |end| end.reason)
    }

    fn payoffs(&self, world: &WorldOf<Self>) -> Option<[i32; MAX_SEATS]> {
        world.public.end?.payoffs
    }

    fn turns(&self, world: &WorldOf<Self>) -> u32 {
        world.public.counters.turns
    }

    fn fault(&self, world: &WorldOf<Self>) -> Option<String> {
        world.public.fault.as_deref().map(str::to_owned)
    }

    fn check(&self, World { public: board, secret: piles }: &WorldOf<Self>) -> Result<(), &'static str> {
        let Loaded { program, deck, .. } = &*self.0;
        require(
            board.registers.len() == program.kept && piles.len() == program.piles.len(),
            "it is of other rules",
        )?;
        require(
            board.site.is_none_or(|site| usize::from(site) < program.sites.len()),
            "it is of other rules",
        )?;
        let count = |kind| piles.iter().map(|pile| usize::from(pile.count(kind))).sum::<usize>();
        let is_whole =
            each_kind(deck.all_kinds()).all(|kind| count(kind) == usize::from(deck.copies(kind).len()));
        require(is_whole, "cards were lost or made")
    }
}

impl Knowledge for Machine {
    type Memory = Memory;

    fn blank_memory(&self) -> Memory {
        self.0.blank_memory.clone()
    }

    fn witnesses(event: &Event) -> Seats {
        event.witnesses()
    }

    fn glimpse(event: &Event) -> Option<Event> {
        event.glimpse()
    }

    fn remember(&self, memory: &mut Memory, event: &Event) {
        memory.remember(&self.0.deck, event);
    }

    fn narrate(&self, event: &Event) -> Option<String> {
        let Program { piles, cards: names, .. } = &self.0.program;
        let name = |pile: u8| &piles[usize::from(pile)].name;
        match *event {
            Event::Moved(Move { from, to, kinds, is_step: false, .. }) => Some(format!(
                "{} goes from {} to {}",
                names[kinds.trailing_zeros() as usize],
                name(from),
                name(to)
            )),
            Event::MovedAll { from, to } => Some(format!("{} goes to {}", name(from), name(to))),
            Event::Shown { pile, ref cards, .. } => {
                let cards: Vec<_> = cards.iter().map(|&kind| names[usize::from(kind)].to_string()).collect();
                (!cards.is_empty()).then(|| format!("{} holds {}", name(pile), cards.join(", ")))
            }
            Event::Announced { site, ref results } => announcement(&self.0.program, site, results),
            Event::Moved(_) | Event::Bounded(_) | Event::Tested(_) => None,
        }
    }

    fn uncover(&self, memory: &mut Memory, seats: Seats, world: &WorldOf<Self>) {
        let Loaded { program, deck, .. } = &*self.0;
        if seats == EVERYONE {
            *memory = Memory::certain(deck, &world.secret);
            return;
        }
        for ((pile, setup), cards) in (0..).zip(&program.piles).zip(&world.secret) {
            if setup.seen_by & seats != 0 {
                memory.see(deck, pile, cards);
            }
        }
    }

    fn fits(&self, memory: &Memory, _seat: Seat, world: &WorldOf<Self>) -> bool {
        memory.belief.allows(&self.0.deck, &world.secret)
    }

    fn sampler(&self, info_state: InfoState<Self>) -> impl Fn(&mut Stream) -> Piles {
        let public = info_state.public.clone();
        let (game, sampler) = ((&self.0.program, &self.0.deck), self.sampler_for(info_state.memory));
        move |stream| {
            let mut piles = sampler.draw(game, stream);
            for _ in 0..REDRAWS {
                if self.can_ask(&public, &mut piles) {
                    break;
                }
                piles = sampler.draw(game, stream);
            }
            piles
        }
    }

    fn table_field(&self, table: Table<Board, Memory>, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        let (_, shown) = self.0.program.table.iter().find(|(field, _)| field == name)?;
        self.sight(table.public, &table.memory.belief).show(shown, out);
        Some(())
    }

    fn observe(&self, _seating: Seating, info_state: InfoState<Self>, writer: &mut impl ObservationWriter) {
        self.sight(info_state.public, &info_state.memory.belief).observe(info_state.seat, writer);
    }

    fn canonical(&self, InfoState { public, memory, .. }: InfoState<Self>) -> (Board, Memory) {
        let belief = memory.belief.canonical(&self.0.deck);
        (
            Board { counters: Default::default(), ..public.clone() },
            Memory { belief, odds: memory.odds.clone() },
        )
    }
}

impl Edit for Machine {}

impl Strategy for Machine {
    fn heuristic(&self, _info_state: InfoState<Self>, _legal: &IdSet, _rng: Word) -> u8 {
        unreachable!("the game's info says that it has no heuristic")
    }
}
