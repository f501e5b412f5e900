//! The library's errors as Python's built-in exceptions, with their messages unchanged.

use std::any::Any;
use std::fmt::Display;
use std::io;
use std::path::Path;

use pyo3::exceptions::{PyMemoryError, PyOSError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use ticklife::{Error, ErrorKind, format, picture};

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

/// The exception for an error's kind. An error that has no kind is about a wrong value.
pub fn exception(error: impl Display + Any) -> PyErr {
    let any: &dyn Any = &error;
    let kind = any.downcast_ref().map(Error::kind).or(any.downcast_ref().map(format::Error::kind));
    match kind.or(any.downcast_ref().map(picture::Error::kind)) {
        Some(ErrorKind::Memory) => PyMemoryError::new_err(error.to_string()),
        Some(ErrorKind::Timeout) => PyTimeoutError::new_err(error.to_string()),
        Some(ErrorKind::Io(kind)) => io::Error::new(kind, error.to_string()).into(),
        _ => invalid(error),
    }
}

/// A failure to open `path`, with the attributes `errno` and `filename` if the system reported it.
pub fn os_error(py: Python, error: io::Error, path: &Path) -> PyResult<PyErr> {
    let Some(number) = error.raw_os_error() else {
        return Ok(io::Error::new(error.kind(), format!("{}: {error}", path.display())).into());
    };
    let cause = py.import("os")?.call_method1("strerror", (number,))?.unbind();
    Ok(PyOSError::new_err((number, cause, path.as_os_str().to_owned())))
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Display + Any> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

/// Warnings as the text that Python shows.
pub fn sentences(warnings: Vec<format::Warning>) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}
