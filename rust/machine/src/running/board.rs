//! The public half of a game: its variables, and where its rules stand.

use std::hash::{Hash, Hasher};

use witchcore::Result;
use witchcore::game::{Ending, MAX_SEATS};
use witchcore::util::stored::{Reader, Stored, Writer};

use crate::program::{Program, Word};

#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    /// The site at which the game is paused. There is none before it has begun, or once it is over.
    pub site: Option<u16>,
    /// The attributes, and the local variables. Those that are not in use are 0.
    pub registers: Box<[Word]>,
    pub counters: Counters,
    pub effort: Effort,
    pub end: Option<End>,
    /// What went wrong with the rules.
    pub fault: Option<Box<str>>,
}

/// How long the game has been. Two positions that differ only in these are the same to a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub decisions: u32,
    pub chance_steps: u32,
    pub turns: u32,
}

/// Roughly how often the game's long loops have gone round. It only bounds the time that a game can take, so it is
/// neither compared nor stored.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Effort(pub u32);

impl PartialEq for Effort {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub ending: Ending,
    pub reason: u8,
    pub payoffs: Option<[i32; MAX_SEATS]>,
}

impl Board {
    pub fn new(program: &Program) -> Self {
        let mut registers = program.attributes.clone();
        registers.resize(program.kept, 0);
        Self {
            site: None,
            registers: registers.into(),
            counters: Counters::default(),
            effort: Effort(0),
            end: None,
            fault: None,
        }
    }
}

crate::clone_in_place!(Board { site, registers, counters, effort, end, fault });

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.site, &self.registers, self.end).hash(hasher);
    }
}

witchcore::stored!(
    struct Counters {
        decisions: u32,
        chance_steps: u32,
        turns: u32,
    }
);
witchcore::stored!(
    struct End {
        ending: Ending,
        reason: u8,
        payoffs: Option<[i32; MAX_SEATS]>,
    }
);

impl Stored for Board {
    fn store(&self, out: &mut Writer) {
        out.put(&self.site).put(&self.registers).put(&self.counters).put(&self.end);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        let (site, registers, counters, end) = (input.take()?, input.take()?, input.take()?, input.take()?);
        Ok(Self { site, registers, counters, effort: Effort(0), end, fault: None })
    }
}
