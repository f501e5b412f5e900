//! Why a picture could not be made.

use std::io;

/// A picture that is past a limit, or whose run or file failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options ask for something impossible, or past a limit. The text says what, and what would do.
    #[error("{0}")]
    Refused(String),
    /// The universe could not be advanced, or was stopped on the way.
    #[error(transparent)]
    Stopped(#[from] crate::Error),
    /// The file could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Refuses a picture unless `holds`.
pub(super) fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Refused(complaint())) }
}

impl Error {
    /// What sort of error this is.
    pub fn kind(&self) -> crate::ErrorKind {
        if let Self::Stopped(cause) = self { cause.kind() } else { crate::ErrorKind::Invalid }
    }
}
