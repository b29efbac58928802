//! What can go wrong. Each variant becomes one Python exception.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    IllegalAction(String),
    #[error(transparent)]
    NotLegal(#[from] Box<NotLegal>),
    #[error("{0}")]
    Option(String),
    #[error("cannot restore the pickle: {0}")]
    Damaged(String),
    #[error("not enough memory for {0}")]
    OutOfMemory(&'static str),
    #[error("{}", .0.refusal)]
    Fault(Box<Fault>),
    #[error("game {0} of this run came out differently when its bots played it again")]
    Diverged(usize),
    /// The rules failed in play, after the steps of these names.
    #[error("{cause}{}", after(.steps))]
    Rules { cause: String, steps: Vec<String> },
    /// What an audit found.
    #[error("{0}")]
    Invariant(String),
    #[error("interrupted")]
    Interrupted,
}

/// A step that is none of the legal ones. Its message lists them only if they can show no hidden card.
#[derive(Debug, Default, thiserror::Error)]
#[error("{cause}{}", if *.lists_legal { format!("; legal: {}", .legal.join(", ")) } else { String::new() })]
pub struct NotLegal {
    pub cause: String,
    pub legal: Vec<String>,
    pub lists_legal: bool,
}

impl NotLegal {
    /// For the seat that is to move, which knows its own choices.
    pub fn told_to_mover(mut self: Box<Self>) -> Box<Self> {
        self.lists_legal = true;
        self
    }

    /// Says which of many steps or games it was.
    pub fn at(mut self: Box<Self>, place: &str) -> Box<Self> {
        self.cause = format!("{place}: {}", self.cause);
        self
    }
}

/// A message names this many steps at most.
const STEPS_SHOWN: usize = 200;

fn after(steps: &[String]) -> String {
    match steps.len() {
        0 => String::new(),
        1..=STEPS_SHOWN => format!("\nafter these steps: {}", steps.join(", ")),
        count => format!("\nafter {count} steps, which end: {}", steps[count - STEPS_SHOWN..].join(", ")),
    }
}

/// A compiled bot's answer that is no legal move, with all that is needed to ask it again.
#[derive(Debug, Default)]
pub struct Fault {
    pub answer: i32,
    pub refusal: Box<NotLegal>,
    pub observation: Vec<u8>,
    pub legal: Vec<u8>,
    pub rng: u64,
    /// The bot's notes, as the call left them.
    pub notes: Vec<f64>,
    /// Where it happened: the row of a run or the env of a `VecEnv`, that game's seed, the seat and its bot.
    pub game: usize,
    pub game_seed: u64,
    pub seat: u8,
    pub bot: usize,
}

impl Error {
    /// Says which steps led to an [`Error::Rules`]. Any other error passes unchanged.
    #[cold]
    pub fn after(self, steps: impl FnOnce() -> Vec<String>) -> Self {
        if let Self::Rules { cause, .. } = self { Self::Rules { cause, steps: steps() } } else { self }
    }

    /// Adds a remark to the cause of an [`Error::Rules`]. Any other error passes unchanged.
    #[cold]
    pub fn noting(mut self, remark: &str) -> Self {
        if let Self::Rules { cause, .. } = &mut self {
            *cause = format!("{cause}\n{remark}");
        }
        self
    }

    /// Says where a [`Fault`] happened. Any other error passes unchanged.
    #[cold]
    pub fn in_game(mut self, game: usize, game_seed: u64, seat: u8, bot: usize) -> Self {
        if let Self::Fault(fault) = &mut self {
            (fault.game, fault.game_seed, fault.seat, fault.bot) = (game, game_seed, seat, bot);
        }
        self
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Asks for as much memory as the next piece of work needs, because a later failure would abort.
pub fn require_memory(bytes: usize, purpose: &'static str) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes);
    std::hint::black_box(trial);
    reserved.map_err(|_| Error::OutOfMemory(purpose))
}
