//! Collecting what a job writes in a Python string.
//!
//! A string cannot be written into, and copying a finished text would take twice its memory. So the job sends pieces,
//! and the caller, which would only be waiting, appends them.

use std::io::{self, Write};
use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::job::{self, Job};

const SMALLEST_PIECE: usize = 1 << 18;

/// What `work` writes, which must be UTF-8, and what it returns.
pub fn collect<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn Write, &AtomicBool) -> PyResult<T> + Send + 'static,
) -> PyResult<(Bound<'_, PyString>, T)> {
    let (sender, mut pieces) = mpsc::channel();
    let mut job = Job::start(move |cancel| {
        let mut out = Pieces { sender, piece: Vec::new(), sent: 0 };
        work(&mut out, cancel).map(|result| (out.piece, result))
    })?;
    let mut text = PyString::new(py, "");
    while let Some(first) = job::receive(py, &mut pieces)? {
        // The GIL can be slow to come back, so take all that arrived meanwhile.
        for piece in Vec::from_iter([first].into_iter().chain(pieces.try_iter())) {
            text = appended(text, &piece)?;
        }
        py.check_signals()?;
    }
    let (last, result) = job.wait(py)??;
    Ok((appended(text, &last)?, result))
}

/// Python grows a string in place if nothing else refers to it.
#[allow(unsafe_code, reason = "no safe call appends to a string without copying it")]
fn appended<'py>(text: Bound<'py, PyString>, piece: &[u8]) -> PyResult<Bound<'py, PyString>> {
    let (py, piece) = (text.py(), PyString::from_bytes(text.py(), piece)?);
    let mut text = text.into_ptr();
    // SAFETY: the GIL is held, and both are strings. The call takes the reference that `text` owns, and leaves there an
    // owned reference to a string, or null with an exception set.
    let text = unsafe {
        ffi::PyUnicode_Append(&raw mut text, piece.as_ptr());
        Bound::from_owned_ptr_or_err(py, text)
    };
    Ok(text?.cast_into()?)
}

struct Pieces {
    sender: Sender<Vec<u8>>,
    piece: Vec<u8>,
    sent: usize,
}

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.piece.extend_from_slice(bytes);
        // Pieces grow with the text, in case an allocator moves it each time. None ends inside a character.
        if self.piece.len() >= SMALLEST_PIECE.max(self.sent / 32) && bytes.last().is_some_and(u8::is_ascii) {
            let next = Vec::with_capacity(self.piece.capacity());
            self.sent += self.piece.len();
            self.sender.send(mem::replace(&mut self.piece, next)).map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
