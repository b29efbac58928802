//! Plays random games of the Pig example on one thread, for the benchmark against OpenSpiel's `pig`.
//!
//! `random_pig GAMES` prints how many of them seat 0 won, and the decisions in all.

#[allow(dead_code, reason = "only the rules are needed here")]
mod pig;

use witchcore::bots::{Bot, Policy};
use witchcore::run::{Method, Run, Schedule};
use witchcore::step::ChanceMode;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let games = std::env::args().nth(1).ok_or("give the number of games")?.parse()?;
    let mut opening = witchcore::erase(pig::Pig)?.new_state(0, ChanceMode::Manual)?;
    let runner = opening.runner(&[Policy::Random, Policy::Random].map(Bot::from), Method::default());
    let run = Run { runner: &*runner, schedule: Schedule::new(2, 1, 0), threads: 1 };
    let tally = run.tally(games, &|| false)?;
    let decisions: u64 = (0..).zip(&tally.by_length).map(|(length, games)| length * games).sum();
    println!("{} {decisions}", tally.by_winners()[0b01]);
    Ok(())
}
