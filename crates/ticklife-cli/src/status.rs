//! How a command ends.

use ticklife::{BigUint, Error, Universe};

/// The program's exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// The answer is no: a program is not correct, or there is no match, collision or predecessor.
    Negative = 1,
    /// Bad usage, bad input or a failed write.
    Failed = 2,
    /// A limit on memory or time was reached.
    Limited = 3,
    Interrupted = 130,
}

impl Status {
    /// The status of work that `cause` ended early.
    pub fn stopped_by(cause: &Error) -> Self {
        if *cause == Error::Cancelled { Self::Interrupted } else { Self::Limited }
    }
}

/// A run that could not leave `start` is a failure. Any other was stopped, and has something to write.
pub fn stop_or_refusal(error: Error, universe: &Universe, start: &BigUint) -> Result<Error, Error> {
    match error {
        Error::TooLarge { .. } | Error::Unsupported { .. } if universe.generation() == start => Err(error),
        stop => Ok(stop),
    }
}
