//! The library's errors as Python's built-in exceptions, with their messages unchanged.

use std::error::Error as _;
use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyMemoryError, PyTimeoutError, PyValueError};
use pyo3::{PyErr, PyResult};
use ticklife::analysis::TallyError;
use ticklife::{BoardError, Error, RuleError, format, picture};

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
    fn exception(self) -> PyErr {
        invalid(self)
    }
}

impl Exception for RuleError {}
impl Exception for TallyError {}
impl Exception for BoardError {}

impl Exception for Error {
    fn exception(self) -> PyErr {
        reworded(&self, &self)
    }
}

fn reworded(error: &Error, message: impl Display) -> PyErr {
    match error {
        Error::TooLarge { .. } | Error::OutOfMemory => PyMemoryError::new_err(message.to_string()),
        Error::TimedOut => PyTimeoutError::new_err(message.to_string()),
        _ => invalid(message),
    }
}

impl Exception for format::Error {
    fn exception(self) -> PyErr {
        let Some(source) = self.source() else { return invalid(self) };
        match (source.downcast_ref::<io::Error>(), source.downcast_ref::<Error>()) {
            (Some(failure), _) => io::Error::new(failure.kind(), self.to_string()).into(),
            (_, Some(error)) => reworded(error, &self),
            _ => invalid(self),
        }
    }
}

impl Exception for picture::Error {
    fn exception(self) -> PyErr {
        match self {
            Self::Stopped(error) => error.exception(),
            _ => invalid(self),
        }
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
