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
    OutOfMemory(String),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
