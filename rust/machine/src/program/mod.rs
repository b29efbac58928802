//! What the compiler hands to the machine. Pickles hold it, so a released form keeps its meaning.

mod instruction;
mod lookup;
mod menu;
mod table;

use serde::Deserialize;
use witchcore::game::Seats;

pub use self::instruction::{Instruction, Register};
pub use self::lookup::Lookup;
pub use self::menu::Menu;
pub use self::table::{Feature, Field, Shown};

/// What a register holds: a 64-bit number, a set of kinds, or a symbol, which stands for any other constant.
pub type Word = i128;

/// The first symbol, above every number.
pub const FIRST_SYMBOL: Word = 1 << 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub teams: Vec<u8>,
    pub actions: Vec<String>,
    pub outcomes: Vec<String>,
    pub step_kinds: Vec<String>,
    pub endings: Vec<String>,
    /// The ending of a game that reaches `max_decisions`.
    pub truncation: u8,
    pub payoff_range: Option<(i32, i32)>,
    pub max_decisions: u32,
    pub max_chance_steps: u32,

    /// The card of each kind.
    pub cards: Vec<Shown>,
    pub piles: Vec<PileSetup>,

    pub code: Vec<Instruction>,
    /// For each instruction, the index in `lines` of the line that it came from.
    pub origins: Vec<u16>,
    pub lines: Vec<String>,
    /// The first registers, as `setup` left them. They hold the attributes.
    pub attributes: Vec<Word>,
    /// How many registers a paused game keeps: the attributes, and then local variables.
    pub kept: usize,
    /// The registers after those.
    pub constants: Vec<Word>,
    pub sites: Vec<Site>,
    pub lookups: Vec<Lookup>,
    pub menus: Vec<Menu>,
    pub id_sets: Vec<[u64; 3]>,
    pub register_lists: Vec<Vec<Register>>,
    pub faults: Vec<String>,

    pub symbols: Vec<Shown>,
    pub table: Vec<(String, Shown)>,
    /// The site of each announcement, what it is called, and its value.
    pub announcements: Vec<(u16, String, Shown)>,
    pub observation: Vec<Field>,
}

#[derive(Deserialize)]
pub struct PileSetup {
    pub name: String,
    pub seen_by: Seats,
    /// The kind of each card.
    pub cards: Vec<u8>,
}

/// A place in the rules that asks a question or makes an announcement.
///
/// The code from `start` up to that instruction changes nothing, so it can be run again: to go on after a pause, and
/// to learn what an answer says about the hidden piles.
#[derive(Deserialize)]
pub struct Site {
    pub start: u16,
    /// The local variables that are in use at `start`.
    pub live: Vec<Register>,
    pub step_kind: u8,
    /// The names of the cards, for a step that moves one.
    pub menu: u16,
    /// What everyone learns beside the step's name.
    pub results: Vec<Register>,
    /// Whether the answer can say something about a hidden pile.
    pub is_telling: bool,
}
