//! The file that a search is saved in as it goes, and that it goes on from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use ticklife::analysis::Tally;

use crate::console;
use crate::input;
use crate::output::{Destination, name_aside};

pub struct TallyFile {
    destination: Destination,
    /// Whether it holds other work, which only a finished search may replace.
    holds_other_work: bool,
    /// The soups in that, if it is a search. One with fewer may not replace it either.
    other_soups: u64,
}

pub fn load(path: &Path) -> Result<Tally> {
    Ok(Tally::from_file_contents(&input::contents(path, "a saved search", Tally::MOST_SAVED_BYTES as u64 + 1)?)?)
}

impl TallyFile {
    pub fn open(path: &Path) -> Result<Self> {
        let destination = Destination::open(path)?;
        let holds_other_work =
            destination.ordinary_file().is_some() && fs::metadata(path).is_ok_and(|file| file.len() > 0);
        Ok(Self { destination, holds_other_work, other_soups: 0 })
    }

    /// Whether it keeps what is written to it, as a device or a pipe does not.
    pub fn is_ordinary(&self) -> bool {
        self.destination.ordinary_file().is_some()
    }

    /// What it holds and how far that has come, if `progress` knows it for an earlier state of the same work. From then
    /// on it is replaced without a copy being kept.
    pub fn earlier_state(&mut self, progress: impl FnOnce(&Tally) -> Option<u64>) -> Option<(Tally, u64)> {
        let file = self.destination.ordinary_file().filter(|_| self.holds_other_work)?;
        let earlier = load(file.path()).ok()?;
        self.other_soups = earlier.soups();
        let done = progress(&earlier)?;
        self.holds_other_work = false;
        Some((earlier, done))
    }

    pub fn save(&mut self, tally: &Tally, is_finished: bool) -> Result<()> {
        let would_lose_work = self.holds_other_work && (!is_finished || tally.soups() < self.other_soups);
        if let Some(file) = self.destination.ordinary_file().filter(|_| would_lose_work) {
            let (path, old) = (file.real_path(), name_aside(&file.real_path(), |_| false));
            fs::copy(&path, &old).with_context(|| format!("cannot keep {} as {}", path.display(), old.display()))?;
            console::note(format_args!("{} held other work, which is now in {}", path.display(), old.display()));
        }
        self.holds_other_work = false;
        self.destination.write(|out| Ok(writeln!(out, "{}", tally.to_json())?))
    }
}
