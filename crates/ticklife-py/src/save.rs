//! Writing a universe down. Each way also returns a warning for whatever the format cannot hold.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::Compression;
use flate2::write::GzEncoder;
use pyo3::prelude::*;
use pyo3::types::PyString;
use ticklife::Error;
use ticklife::format::{self, Format};

use crate::errors::{OrRaise, sentences};
use crate::job;
use crate::state::State;

/// The format to write that a path's extension names.
#[pyfunction]
pub fn format_of(path: PathBuf) -> Option<String> {
    Format::from_path(&path).map(|format| format.to_string())
}

#[pyfunction]
pub fn to_text<'py>(
    py: Python<'py>,
    state: State,
    format: Option<&str>,
) -> PyResult<(Bound<'py, PyString>, Vec<String>)> {
    let format = format.map(str::parse).transpose().or_raise()?;
    let (text, warnings) = job::run(py, move |cancel| {
        let mut text = Vec::new();
        encode(&state, format, &mut text, cancel).map(|warnings| (text, warnings))
    })?;
    Ok((PyString::from_bytes(py, &text)?, warnings))
}

#[pyfunction]
pub fn write(py: Python, state: State, path: PathBuf, format: Option<&str>, gzip: bool) -> PyResult<Vec<String>> {
    let format = format.map(str::parse).transpose().or_raise()?;
    // Opened here, so that a job that outlives Ctrl-C cannot bring back a file that was removed.
    let mut file = py.detach(|| File::create(path))?;
    job::run(py, move |cancel| {
        if !gzip {
            return encode(&state, format, &mut file, cancel);
        }
        let mut compressor = GzEncoder::new(file, Compression::default());
        let warnings = encode(&state, format, &mut compressor, cancel)?;
        compressor.finish()?;
        Ok(warnings)
    })
}

fn encode(state: &State, format: Option<Format>, out: &mut dyn Write, cancel: &AtomicBool) -> PyResult<Vec<String>> {
    let document = state.document();
    let format = format.unwrap_or_else(|| Format::fitting(&document));
    format::write(&document, format, Cancellable { out, cancel }).map(sentences).or_raise()
}

struct Cancellable<'a> {
    out: &'a mut dyn Write,
    cancel: &'a AtomicBool,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.cancel.load(Ordering::Relaxed) {
            Err(io::Error::other(Error::Cancelled))
        } else {
            self.out.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
