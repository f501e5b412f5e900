//! `--checkpoint`: saving a run while it goes on.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ticklife::format::{Document, Format};

use crate::console;
use crate::output::{Oversize, Target, can_resume};

pub struct Checkpoint {
    target: Target,
    period: Duration,
    /// When the last save ended, so that slow saves still leave time to run.
    saved: Instant,
    has_warned: bool,
}

impl Checkpoint {
    pub fn new(path: &Path, period: Duration) -> Result<Self> {
        let format = Format::from_path(path).unwrap_or(Format::Macrocell);
        ensure!(
            can_resume(format),
            "{}: a run cannot be resumed from the {format} format; name the checkpoint .rle or .mc",
            path.display()
        );
        let target = Target::new(path, Some(format))?;
        ensure!(target.file().is_some(), "{}: a checkpoint must be an ordinary file", path.display());
        Ok(Self { target, period, saved: Instant::now(), has_warned: false })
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
        self.target.save(document, Oversize::UseMacrocell).map(|_| self.target.file())
    }
}
