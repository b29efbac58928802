//! The dice game Pig, written outside the crate: the worked example of `docs/adding_a_game.md`.
//!
//! Roll as often as you dare. A 1 loses the points of the turn, and stopping banks them. The first to bank
//! 100 wins. These are the defaults of OpenSpiel's `pig`: a seat that has enough to win must stop, and the
//! game is cut off after 1,000 decisions.
//!
//! `cargo run --release --example pig` plays a few matches.

use witchcore::bots::{Bot, Policy};
use witchcore::game::table::{Show, TableWriter, by_seat};
use witchcore::game::{
    AnyOf, Ask, Driver, Edit, Ending, GameInfo, InfoState, ObservationWriter, PerfectInformation, Rules,
    Seat, Seating, Strategy, UpTo, World, WorldOf, names, pack, require, singleton, words,
};
use witchcore::run::{Method, Run, Schedule};
use witchcore::step::ChanceMode;
use witchcore::util::bits::{IdSet, bit, bit_if};
use witchcore::util::rng::Word;

const GOAL: u8 = 100;
const MAX_DECISIONS: u16 = 1000;
/// Action ids.
const ROLL: u8 = 0;
const STOP: u8 = 1;
/// Kinds of step.
const CHOICE: u8 = 0;
const DIE: u8 = 1;

/// The options and cards, of which Pig has none.
#[derive(Clone)]
pub struct Pig;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    scores: [u8; 2],
    turn_total: u8,
    seat: Seat,
    is_rolling: bool,
    decisions: u16,
}

witchcore::stored!(
    struct Board {
        scores: [u8; 2],
        turn_total: u8,
        seat: u8,
        is_rolling: bool,
        decisions: u16,
    }
);

impl Rules for Pig {
    type Public = Board;
    type Secret = ();
    type Event = ();

    fn seating(&self) -> Seating {
        Seating(2)
    }

    fn game_info(&self) -> GameInfo {
        GameInfo {
            teams: vec![0, 1],
            actions: words(&["roll", "stop"]),
            outcomes: names("die", 1..=6),
            step_kinds: words(&["choice", "die"]),
            endings: words(&["goal", "max_decisions"]),
            max_decisions: MAX_DECISIONS.into(),
            max_chance_steps: MAX_DECISIONS.into(),
            payoff_range: None,
            has_heuristic: true,
            has_secrets: false,
        }
    }

    fn start(&self) -> WorldOf<Self> {
        World { public: Board::default(), secret: () }
    }

    /// Nothing changes before a question is answered, so a paused game comes back to the same question.
    #[inline(always)]
    fn play<D: Driver<()>>(&self, world: &mut WorldOf<Self>, driver: &mut D) -> Result<Ending, D::Pause> {
        let board = &mut world.public;
        loop {
            let (seat, rival) = (usize::from(board.seat), 1 - board.seat);
            if board.scores[usize::from(rival)] >= GOAL {
                return Ok(Ending::won_by(singleton(rival)));
            } else if board.decisions == MAX_DECISIONS {
                return Ok(Ending { winners: 0, truncated: true });
            } else if board.is_rolling {
                match 1 + driver.ask(Ask::chance(0, DIE, 0), UpTo(6))? {
                    1 => (board.turn_total, board.seat) = (0, rival),
                    pips => board.turn_total += pips,
                }
                board.is_rolling = false;
            } else {
                let total = board.scores[seat] + board.turn_total;
                let legal = AnyOf(bit_if(ROLL, total < GOAL) | bit(STOP));
                match driver.ask(Ask::seat(board.seat, CHOICE, 0), legal)? {
                    ROLL => board.is_rolling = true,
                    _ => (board.scores[seat], board.turn_total, board.seat) = (total, 0, rival),
                }
                board.decisions += 1;
            }
        }
    }

    fn ending_reason(&self, _world: &WorldOf<Self>, ending: Ending) -> u8 {
        ending.truncated.into()
    }

    fn check(&self, World { public: board, .. }: &WorldOf<Self>) -> Result<(), &'static str> {
        require(board.seat < 2, "no such seat")?;
        require(board.scores[usize::from(board.seat)] < GOAL, "the game should be over")
    }
}

impl PerfectInformation for Pig {
    fn table_field(&self, board: &Board, name: &str, out: &mut dyn TableWriter) -> Option<()> {
        match name {
            "scores" => by_seat(self.seating(), |seat| board.scores[usize::from(seat)]).show(out),
            "turn_total" => board.turn_total.show(out),
            _ => return None,
        }
        Some(())
    }

    fn observe(&self, seating: Seating, viewer: Seat, board: &Board, writer: &mut impl ObservationWriter) {
        writer.seat_numbers("scores", seating, viewer, pack(board.scores));
        writer.numbers("turn_total", [board.turn_total]);
    }
}

/// Pig has no fields that `state.edit` can set.
impl Edit for Pig {}

impl Strategy for Pig {
    /// Holds at 20, where one more roll is expected to lose as much as it gains.
    fn heuristic(&self, info_state: InfoState<Self>, legal: &IdSet, _rng: Word) -> u8 {
        if legal.contains(ROLL) && info_state.public.turn_total < 20 { ROLL } else { STOP }
    }
}

/// The share of `games` games that `first` wins against `second`, and their mean number of decisions.
pub fn contest(first: Policy, second: Policy, games: u64) -> witchcore::Result<(f64, f64)> {
    let mut opening = witchcore::erase(Pig)?.new_state(0, ChanceMode::Manual)?;
    let runner = opening.runner(&[first, second].map(Bot::from), Method::default());
    let tally =
        Run { runner: &*runner, schedule: Schedule::new(2, 1, 0), threads: 2 }.tally(games, &|| false)?;
    let decisions: u64 = (0..).zip(&tally.by_length).map(|(length, games)| length * games).sum();
    Ok((tally.by_winners()[0b01] as f64 / games as f64, decisions as f64 / games as f64))
}

pub fn main() -> witchcore::Result<()> {
    let bots = [
        ("random", Policy::Random, 100_000),
        ("heuristic", Policy::Heuristic, 100_000),
        ("mcts", Policy::Mcts { iterations: 20 }, 20),
    ];
    for (name, first, games) in bots {
        let (wins, length) = contest(first, Policy::Random, games)?;
        println!("{name} wins {:.1}% against random, in {length:.1} decisions", 100.0 * wins);
    }
    Ok(())
}
