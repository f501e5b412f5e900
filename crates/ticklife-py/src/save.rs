//! Writing text and files. Writing a universe also returns a warning for whatever the format cannot hold.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use ticklife::format::{self, Format, OutputFile};
use ticklife::{Error, picture};

use crate::errors::{OrRaise, invalid, os_error, sentences};
use crate::job;
use crate::state::State;

#[pyfunction]
pub fn to_text<'py>(
    py: Python<'py>,
    state: State,
    format: Option<&str>,
) -> PyResult<(Bound<'py, PyString>, Vec<String>)> {
    let format = format.map(str::parse).transpose().or_raise()?;
    let (text, warnings) = job::run(py, move |cancel| {
        let mut text = Vec::new();
        encode(&state, format, &mut Cancellable { out: &mut text, cancel }).map(|warnings| (text, warnings))
    })?;
    Ok((PyString::from_bytes(py, &text)?, warnings))
}

#[pyfunction]
pub fn save(py: Python, state: State, path: PathBuf, format: Option<&str>) -> PyResult<Vec<String>> {
    if let (None, Some(extension)) = (format, Format::unknown_extension(&path)) {
        let is_picture = extension.parse::<picture::Format>().is_ok();
        let advice =
            if is_picture { "render makes pictures" } else { "use .rle, .mc, .cells, .lif or .txt, or give format" };
        return Err(invalid(format!("{}: .{extension} names no pattern format; {advice}", path.display())));
    }
    let format = format.map(str::parse).transpose().or_raise()?.or(Format::from_path(&path));
    write(py, open(py, &path)?, move |out| encode(&state, format, out))
}

/// Opening a pipe waits for its reader, so this too obeys Ctrl-C.
pub fn open(py: Python, path: &Path) -> PyResult<OutputFile> {
    let owned = path.to_owned();
    job::run(py, move |_| Ok(OutputFile::open(&owned)))?.or_else(|error| Err(os_error(py, error, path)?))
}

pub fn write<T: Send + 'static>(
    py: Python,
    file: OutputFile,
    fill: impl FnOnce(&mut dyn Write) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, draft) = mpsc::channel();
    let on_draft = move |path: &Path| drop(sender.send(path.to_owned()));
    let written = job::run(py, move |cancel| file.write(on_draft, |out| fill(&mut Cancellable { out, cancel })));
    // After Ctrl-C the interpreter may exit before the job has removed its draft.
    written.inspect_err(|_| drop(draft.try_recv().map(fs::remove_file)))
}

fn encode(state: &State, format: Option<Format>, out: &mut dyn Write) -> PyResult<Vec<String>> {
    let document = state.document();
    format::write(&document, format.unwrap_or_else(|| Format::fitting(&document)), out).map(sentences).or_raise()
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
