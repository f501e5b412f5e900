//! `--checkpoint`: saving a run while it goes on.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use ticklife::format::{Document, Format};

use crate::console;
use crate::output::{Oversize, Target, can_resume, resumable_format};

pub struct Checkpoint {
    target: Target,
    /// The one that the file's extension names.
    format: Option<Format>,
    period: Duration,
    /// When the last save ended, so that slow saves still leave time to run.
    saved: Instant,
    has_warned: bool,
}

impl Checkpoint {
    pub fn new(path: &Path, period: Duration) -> Result<Self> {
        let format = Format::from_path(path);
        if let Some(format) = format.filter(|&format| !can_resume(format)) {
            let path = path.display();
            bail!("{path}: a run cannot be resumed from the {format} format; name the checkpoint .rle or .mc");
        }
        let target = Target::new(path, format.or(Some(Format::Rle)))?;
        ensure!(target.file().is_some(), "{}: a checkpoint must be an ordinary file", path.display());
        Ok(Self { target, format, period, saved: Instant::now(), has_warned: false })
    }

    /// A failure is only a warning: the run is worth more than the checkpoint, and the next save may work.
    pub fn save_if_due(&mut self, document: impl FnOnce() -> Document) {
        if self.saved.elapsed() < self.period {
            return;
        }
        if let Err(error) = self.save(&document())
            && !std::mem::replace(&mut self.has_warned, true)
        {
            console::warning(format_args!("{error:#}; the run goes on"));
        }
        self.saved = Instant::now();
    }

    /// Returns the file's path.
    pub fn save(&self, document: &Document) -> Result<Option<&Path>> {
        let format = self.format.unwrap_or_else(|| resumable_format(document));
        self.target.save_as(document, format, Oversize::UseOtherFormat).map(|_| self.target.file())
    }
}
