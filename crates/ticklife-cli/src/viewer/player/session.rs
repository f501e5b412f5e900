//! The pattern that is open: its timeline, its notes, and the edits that can be undone.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use ticklife::format::Document;
use ticklife::{BigUint, Error, Pattern, Settings, Timeline, Universe};

use super::graph::Samples;
use super::{Notes, Opened, random_number};

/// What a timeline may keep besides a few copies of its first generation, unless `--memory` asks for less.
const HISTORY_BYTES: usize = 256 << 20;
const MOST_UNDOS: usize = 500;

/// All that an undo brings back. Copies share their cells.
#[derive(Clone)]
pub(super) struct Version {
    pub timeline: Timeline,
    pub samples: Samples,
    /// A new `Arc` for each timeline.
    pub notes: Arc<Notes>,
    pub edition: u64,
    /// The pattern as the latest edit left it, from which all later generations follow.
    pub edited: Option<Arc<Document>>,
}

impl Version {
    fn new(document: Document, notes: Notes, settings: &Settings) -> Result<Self> {
        let mut universe = Universe::from_document(document)?;
        universe.set_settings(settings.clone());
        let budget = history_bytes(settings) + 4 * weight(&universe);
        let timeline = Timeline::new(universe, budget)?;
        Ok(Self { timeline, samples: Samples::default(), notes: notes.into(), edition: 0, edited: None })
    }

    pub fn universe(&self) -> &Universe {
        self.timeline.universe()
    }

    pub fn document(&self) -> Document {
        let mut document = self.universe().to_document();
        self.notes.annotate(&mut document);
        document
    }
}

pub(super) struct Session {
    pub now: Version,
    pub settings: Settings,
    /// The oldest first, each with an estimate of the memory that it does not share with the one before.
    undos: VecDeque<(Version, usize)>,
    redos: Vec<Version>,
}

impl Session {
    pub fn new(opened: Opened, settings: Settings) -> Result<Self> {
        let notes = Notes::of(&opened);
        let now = Version::new(opened.document, notes, &settings)?;
        Ok(Self { now, settings, undos: VecDeque::new(), redos: Vec::new() })
    }

    pub fn generation(&self) -> &BigUint {
        self.now.universe().generation()
    }

    /// Starts a new timeline. Fails, and changes nothing, if the document cannot be run.
    pub fn open(&mut self, opened: Opened) -> Result<()> {
        let notes = Notes::of(&opened);
        self.replace(Version::new(opened.document, notes, &self.settings)?);
        Ok(())
    }

    /// As [`Self::open`], for the present cells under another rule or on another grid. Unsaved edits stay unsaved.
    pub fn restart(&mut self, document: Document) -> Result<()> {
        let mut version = Version::new(document, Notes::clone(&self.now.notes), &self.settings)?;
        version.edition = self.now.edition;
        version.edited = self.now.edited.is_some().then(|| version.document().into());
        self.replace(version);
        Ok(())
    }

    fn replace(&mut self, version: Version) {
        let before = std::mem::replace(&mut self.now, version);
        self.redos.clear();
        self.remember(before);
    }

    /// Replaces the present cells, and says whether any changed. An edit that `joins` the last is undone with it.
    pub fn edit(&mut self, cells: Pattern, joins: bool) -> Result<bool> {
        if cells == self.now.universe().snapshot() {
            return Ok(false);
        }
        let before = (!joins).then(|| self.now.clone());
        let timeline = &mut self.now.timeline;
        match timeline.set_pattern(cells.clone()) {
            // The history is full. The edit matters more than the past, which an undo still brings back.
            Err(Error::TooLarge { .. }) => {
                let mut document = self.now.document();
                document.pattern = cells;
                self.now = Version::new(document, Notes::clone(&self.now.notes), &self.settings)?;
            }
            outcome => outcome?,
        }
        (self.now.edition, self.now.edited) = (random_number(), Some(self.now.document().into()));
        self.now.samples.discard_from(self.now.timeline.end());
        self.redos.clear();
        before.into_iter().for_each(|before| self.remember(before));
        Ok(true)
    }

    /// The latest edit and its edition, even if another pattern has been opened since.
    pub fn last_edit(&self) -> Option<(Document, u64)> {
        let mut versions = [&self.now].into_iter().chain(self.undos.iter().rev().map(|undo| &undo.0));
        versions.find_map(|version| Some((Document::clone(version.edited.as_ref()?), version.edition)))
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some((version, _)) = self.undos.pop_back() {
            self.redos.push(std::mem::replace(&mut self.now, version));
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.redos.pop() {
            let before = std::mem::replace(&mut self.now, version);
            self.remember(before);
        }
    }

    fn remember(&mut self, version: Version) {
        let shares_history = self.undos.back().is_some_and(|(last, _)| {
            Arc::ptr_eq(&last.notes, &version.notes) && last.timeline.end() == version.timeline.end()
        });
        let bytes = weight(version.universe()) + if shares_history { 0 } else { version.timeline.bytes() };
        self.undos.push_back((version, bytes));
        let is_over = |undos: &VecDeque<(Version, usize)>| {
            undos.len() > MOST_UNDOS
                || undos.iter().map(|undo| undo.1).sum::<usize>() > 4 * history_bytes(&self.settings)
        };
        while self.undos.len() > 1 && is_over(&self.undos) {
            self.undos.pop_front();
        }
    }
}

fn history_bytes(settings: &Settings) -> usize {
    settings.memory.map_or(HISTORY_BYTES, |memory| HISTORY_BYTES.min(memory / 4))
}

/// The memory that a copy of the cells takes.
fn weight(universe: &Universe) -> usize {
    Timeline::new(universe.clone(), usize::MAX).map_or(0, |timeline| timeline.bytes())
}
