//! Writing text and files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use pyo3::prelude::*;
use pyo3::types::PyString;
use ticklife::format::{self, Format, OutputFile};
use ticklife::{Error, picture};

use crate::errors::{OrRaise, invalid, os_error, sentences};
use crate::job;
use crate::state::State;

/// The format that is named, or that the path's extension names.
fn chosen(format: Option<&str>, path: Option<&Path>) -> PyResult<Option<Format>> {
    if let (None, Some((path, extension))) = (format, path.zip(path.and_then(Format::unknown_extension))) {
        let is_picture = extension.parse::<picture::Format>().is_ok();
        let advice =
            if is_picture { "render makes pictures" } else { "use .rle, .mc, .cells, .lif or .txt, or give format" };
        return Err(invalid(format!("{}: .{extension} names no pattern format; {advice}", path.display())));
    }
    Ok(format.map(str::parse).transpose().or_raise()?.or(path.and_then(Format::from_path)))
}

/// The format in which a universe would be written, and a warning for whatever that cannot hold.
///
/// Fails if the format was asked for, and would change the pattern's future.
#[pyfunction]
pub fn losses(
    py: Python,
    state: State,
    format: Option<&str>,
    path: Option<PathBuf>,
) -> PyResult<(String, Vec<String>)> {
    let format = chosen(format, path.as_deref())?;
    job::run_unless_quick(py, state.is_small(), move |_| {
        let document = state.document();
        let fitting = || Some(Format::fitting(&document)).filter(|fitting| fitting.losses(&document).is_ok());
        let format = format.or_else(fitting).unwrap_or_else(|| Format::complete_for(&document));
        if let Some(file) = path.filter(|path| path.is_file()).and_then(|path| OutputFile::open(&path).ok()) {
            file.check_may_replace(&document, Some(format)).or_raise()?;
        }
        Ok((format.to_string(), sentences(format.losses(&document).or_raise()?)))
    })
}

/// With no format, the text is for looking at.
#[pyfunction]
pub fn to_text<'py>(py: Python<'py>, state: State, format: Option<&str>) -> PyResult<Bound<'py, PyString>> {
    let format = chosen(format, None)?;
    let text = job::run(py, move |cancel| {
        let (document, mut text) = (state.document(), Vec::new());
        let out = Cancellable { out: &mut text, cancel };
        format::show(&document, format.unwrap_or_else(|| Format::fitting(&document)), out).map(|()| text).or_raise()
    })?;
    PyString::from_bytes(py, &text)
}

#[pyfunction]
pub fn save(py: Python, state: State, path: PathBuf, format: &str) -> PyResult<()> {
    let format = format.parse().or_raise()?;
    write(py, open(py, &path)?.into(), move |out| format::write(&state.document(), format, out).map(drop).or_raise())
}

/// Opening a pipe waits for its reader, so this too obeys Ctrl-C.
pub fn open(py: Python, path: &Path) -> PyResult<OutputFile> {
    let owned = path.to_owned();
    job::run(py, move |_| Ok(OutputFile::open(&owned)))?.or_else(|error| Err(os_error(py, error, path)?))
}

pub fn write<T: Send + 'static>(
    py: Python,
    file: Arc<OutputFile>,
    fill: impl FnOnce(&mut dyn Write) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, draft) = mpsc::channel();
    let on_draft = move |path: &Path| drop(sender.send(path.to_owned()));
    let written = job::run(py, move |cancel| file.write(on_draft, |out| fill(&mut Cancellable { out, cancel })));
    // After Ctrl-C the interpreter may exit before the job has removed its draft.
    written.inspect_err(|_| drop(draft.try_recv().map(fs::remove_file)))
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
