//! What can go wrong in reading or writing a pattern.

use std::{error, fmt, io};

use crate::ErrorKind;
use crate::message::{abridged, printable};

/// An input that cannot be read, or an output that cannot be written.
///
/// It displays as one line, `FILE, line N: cause`, without the parts that are not known. After a failure of the
/// system, [`source`](error::Error::source) is the [`io::Error`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    file: Option<String>,
    line: Option<usize>,
    cause: String,
    source: Option<Box<dyn error::Error + Send + Sync>>,
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string(), source: None }
    }

    pub(crate) fn caused_by(source: impl error::Error + Send + Sync + 'static) -> Self {
        let error = Self::new(&source);
        Self { source: Some(Box::new(source)), ..error }
    }

    /// The same kind of error, with its cause put another way.
    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { cause: reword(&self.cause), ..self }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same error, naming the file that it is about. A very long name loses its middle.
    #[must_use]
    pub fn in_file(self, name: impl fmt::Display) -> Self {
        Self { file: Some(printable(&abridged(&name.to_string()))), ..self }
    }

    /// The same error as a cause of its own, for a file that is inside the one that it will name.
    pub(super) fn in_member(mut self, path: &str) -> Self {
        Self { source: self.source.take(), ..Self::new(self.in_file(path)) }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        let Some(source) = &self.source else { return ErrorKind::Invalid };
        let of_system = source.downcast_ref::<io::Error>().map(|failure| ErrorKind::Io(failure.kind()));
        of_system.or(source.downcast_ref().map(crate::Error::kind)).unwrap_or(ErrorKind::Invalid)
    }

    /// The line at fault, counted from 1, if the fault is on one line.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::caused_by(error)
    }
}
