//! Which games a run plays, and who sits where in each.

use crate::game::MAX_SEATS;
use crate::util::rng::{game_number, game_seed, mix};

/// For each seat, the index of its bot.
pub type Lineup = [u16; MAX_SEATS];

/// The number of each row's game. Games with equal numbers have equal deals.
#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    From(u64),
    Listed(&'a [u64]),
}

#[derive(Clone, Copy)]
pub struct Schedule<'a> {
    pub seed: u64,
    pub players: u8,
    pub numbers: Numbers<'a>,
    /// A bot's index for each row and seat. Without them, each seat has the bot of its own index.
    pub lineups: Option<&'a [u16]>,
    /// The seed of a game in progress that the run begins from. A row that would have it gets another, so that
    /// none draws that game's real future.
    pub real_seed: Option<u64>,
}

impl Schedule<'_> {
    /// The games from number `start` on, with one bot for each seat.
    pub fn new(players: u8, seed: u64, start: u64) -> Self {
        Self { seed, players, numbers: Numbers::From(start), lineups: None, real_seed: None }
    }

    #[inline]
    pub fn game_seed(&self, row: u64) -> u64 {
        let number = match self.numbers {
            Numbers::From(start) => start.wrapping_add(row),
            Numbers::Listed(numbers) => numbers[row as usize],
        };
        let seed = game_seed(self.seed, number);
        if Some(seed) == self.real_seed { mix(seed ^ 1 << 63) } else { seed }
    }

    /// The number of the game that would have had [`Schedule::real_seed`].
    pub fn real_number(&self) -> Option<u64> {
        self.real_seed.map(|seed| game_number(self.seed, seed))
    }

    #[inline]
    pub fn lineup(&self, row: u64) -> Lineup {
        let (mut lineup, players) = ([0, 1, 2, 3, 4, 5], usize::from(self.players));
        if let Some(lineups) = self.lineups {
            lineup[..players].copy_from_slice(&lineups[row as usize * players..][..players]);
        }
        lineup
    }
}
