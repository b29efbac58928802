//! What can go wrong. Each variant becomes one Python exception.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    IllegalAction(String),
    #[error("{0}")]
    Option(String),
    #[error("cannot restore the pickle: {0}")]
    Damaged(String),
    #[error("not enough memory for {0}")]
    OutOfMemory(&'static str),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Asks for as much memory as the next piece of work needs, because a later failure would abort.
pub fn require_memory(bytes: usize, purpose: &'static str) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes);
    std::hint::black_box(trial);
    reserved.map_err(|_| Error::OutOfMemory(purpose))
}
