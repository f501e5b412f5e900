//! The library's errors as Python's built-in exceptions, with their messages unchanged.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyMemoryError, PyTimeoutError, PyValueError};
use pyo3::{PyErr, PyResult};
use ticklife::analysis::TallyError;
use ticklife::{BoardError, Error, ErrorKind, RuleError, format, picture};

pub fn invalid(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// The value that `table` has for `name`, which was given as the argument `what`.
pub fn choose<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> PyResult<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|entry| entry.1).ok_or_else(|| {
        let names = Vec::from_iter(table.iter().map(|entry| entry.0));
        invalid(format!("{what} cannot be {name:?}; choose from {}", names.join(", ")))
    })
}

pub trait Exception: Display + Sized {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Invalid
    }

    fn exception(self) -> PyErr {
        match self.kind() {
            ErrorKind::Memory => PyMemoryError::new_err(self.to_string()),
            ErrorKind::Timeout => PyTimeoutError::new_err(self.to_string()),
            ErrorKind::Io(kind) => io::Error::new(kind, self.to_string()).into(),
            _ => invalid(self),
        }
    }
}

impl Exception for RuleError {}
impl Exception for TallyError {}
impl Exception for BoardError {}

impl Exception for Error {
    fn kind(&self) -> ErrorKind {
        self.kind()
    }
}

impl Exception for format::Error {
    fn kind(&self) -> ErrorKind {
        self.kind()
    }
}

impl Exception for picture::Error {
    fn kind(&self) -> ErrorKind {
        self.kind()
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Exception> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(E::exception)
    }
}

/// Warnings as the text that Python shows.
pub fn sentences(warnings: Vec<format::Warning>) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}
