//! The file that a search is saved in as it goes, and that it goes on from.

use std::path::Path;

use anyhow::Result;
use ticklife::analysis::Tally;
use ticklife::format::OutputFile;

use crate::input;
use crate::output::Destination;

pub struct TallyFile {
    destination: Destination,
    /// The soups that it held at first, if that was another search. One with fewer may not replace it.
    other_soups: u64,
}

pub fn load(path: &Path) -> Result<Tally> {
    Ok(Tally::from_file_contents(&input::contents(path, "a saved search", Tally::MOST_SAVED_BYTES as u64 + 1)?)?)
}

impl TallyFile {
    pub fn open(path: &Path) -> Result<Self> {
        let mut destination = Destination::open(path)?;
        destination.claim()?;
        Ok(Self { destination, other_soups: 0 })
    }

    /// Whether it keeps what is written to it, as a device or a pipe does not.
    pub fn is_ordinary(&self) -> bool {
        self.destination.ordinary_file().is_some()
    }

    /// What it holds and how far that has come, if `progress` knows it for an earlier state of the same work. From then
    /// on it is replaced without a copy being kept.
    pub fn earlier_state(&mut self, progress: impl FnOnce(&Tally) -> Option<u64>) -> Option<(Tally, u64)> {
        let file = self.destination.ordinary_file()?;
        let earlier = load(file.path()).ok()?;
        self.other_soups = earlier.soups();
        let done = progress(&earlier)?;
        file.adopt();
        Some((earlier, done))
    }

    pub fn save(&mut self, tally: &Tally, is_finished: bool) -> Result<()> {
        if is_finished && tally.soups() >= self.other_soups {
            self.destination.ordinary_file().into_iter().for_each(OutputFile::adopt);
        }
        self.destination.write(|out| Ok(writeln!(out, "{}", tally.to_json())?))
    }
}
