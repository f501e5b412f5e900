//! Writing bytes to standard output or to a file.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use ticklife::format::{Document, Format, OutputFile};

use super::stalled;
use crate::{console, signals};

pub enum Destination {
    StandardOutput,
    File(OutputFile),
}

impl Destination {
    /// Checks that `path` can be written, and leaves no trace of the check.
    pub fn open(path: &Path) -> Result<Self> {
        let file = OutputFile::open(path).map_err(|error| match error.kind() {
            ErrorKind::IsADirectory => anyhow!("it is a folder"),
            _ => error.into(),
        });
        file.map(Self::File).with_context(|| format!("cannot write to {}", path.display()))
    }

    /// The file, unless this is a device or a pipe.
    pub fn ordinary_file(&self) -> Option<&OutputFile> {
        match self {
            Self::File(file) if file.is_ordinary() => Some(file),
            _ => None,
        }
    }

    /// As [`OutputFile::claim`].
    pub fn claim(&mut self) -> Result<()> {
        let Self::File(file) = self else { return Ok(()) };
        file.claim().with_context(|| format!("cannot write to {}", file.path().display()))
    }

    /// For a result that is not the pattern itself, such as a picture.
    pub fn check_is_not_source_of(&self, input: &Document) -> Result<()> {
        self.check_may_replace(input, None)
    }

    /// As [`OutputFile::check_may_replace`].
    pub fn check_may_replace(&self, input: &Document, format: Option<Format>) -> Result<()> {
        let checked = self.ordinary_file().map_or(Ok(()), |file| file.check_may_replace(input, format));
        checked.map_err(|error| anyhow!("cannot write to {error}"))
    }

    /// For an unfinished result, which must not cost any other work.
    pub fn protect(&self) {
        self.ordinary_file().into_iter().for_each(OutputFile::protect);
    }

    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let Self::File(file) = self else { return print(fill).context("cannot write to standard output") };
        let written = file.write(|draft| signals::remove_on_exit(Some(draft)), fill);
        signals::remove_on_exit(None);
        if let Some(old) = file.take_kept_path() {
            console::note(format_args!("{} held other work, which is now in {}", file.path().display(), old.display()));
        }
        // A file that was asked for by name has not been written, even if it was a pipe and its reader has gone away.
        let written =
            written.map_err(|error| if is_closed_pipe(&error) { anyhow!("its reader has gone away") } else { error });
        written.with_context(|| format!("cannot write to {}", file.path().display()))
    }
}

fn print<T>(fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let flushed = |out: &mut dyn Write| {
        let result = fill(out)?;
        out.flush()?;
        Ok(result)
    };
    if io::stdout().is_terminal() {
        console::progress::suspend(|| flushed(&mut io::stdout().lock()))
    } else {
        flushed(&mut stalled::standard_output())
    }
}

/// Whether the error only means that the reader of standard output has gone away.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
