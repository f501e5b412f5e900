//! The pattern that is open: its timeline, its notes, and the edits that can be undone.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use ticklife::format::Document;
use ticklife::{Error, Pattern, Settings, Timeline, Universe};

use crate::graph::Samples;

/// What a timeline may keep besides a few copies of its first generation, unless `--memory` asks for less.
const HISTORY_BYTES: usize = 256 << 20;
const MOST_UNDOS: usize = 500;

/// A pattern that has been read.
#[derive(Debug, Clone)]
pub struct Opened {
    pub document: Document,
    /// What it was read from. The player only hands this back, in the [`Notes`].
    pub source: Option<PathBuf>,
}

/// What is known of a pattern besides its cells. It lasts from one opening to the next, through edits and changes of rule.
#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// Different each time that a pattern is opened. An undo brings back the one before.
    pub opening: u64,
    pub source: Option<PathBuf>,
    /// The document that was opened, without its cells, for its name, author, comments and format.
    pub header: Document,
}

impl Notes {
    /// The name, or else the source's, which is shown but never saved.
    pub fn title(&self) -> Option<&str> {
        self.header.name.as_deref().or_else(|| self.source.as_ref()?.file_name()?.to_str())
    }
}

/// A pattern as an edit left it. The edit is kept apart, so that drawing copies nothing of the rest.
#[derive(Clone)]
struct Edited {
    before: Document,
    erased: Pattern,
    drawn: Pattern,
}

/// All that an undo brings back. Copies share their cells.
#[derive(Clone)]
pub(crate) struct Version {
    pub timeline: Timeline,
    pub samples: Samples,
    /// A new `Arc` for each timeline.
    pub notes: Arc<Notes>,
    pub edition: u64,
    /// The latest edit, from which all later generations follow.
    edited: Option<Arc<Edited>>,
}

impl Version {
    fn opening(Opened { document, source }: Opened, opening: u64, settings: &Settings) -> Result<Self, Error> {
        let header = document.without_cells();
        Self::new(document, Notes { opening, source, header }, settings)
    }

    fn new(document: Document, notes: Notes, settings: &Settings) -> Result<Self, Error> {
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
        self.universe().to_document_with_notes(&self.notes.header)
    }
}

pub(crate) struct Session {
    pub now: Version,
    pub settings: Settings,
    /// The oldest first, each with an estimate of the memory that it does not share with the one before.
    undos: VecDeque<(Version, usize)>,
    redos: Vec<Version>,
    last_number: u64,
}

impl Session {
    pub fn new(opened: Opened, settings: Settings, seed: u64) -> Result<Self, Error> {
        let now = Version::opening(opened, seed, &settings)?;
        Ok(Self { now, settings, undos: VecDeque::new(), redos: Vec::new(), last_number: seed })
    }

    /// A different number at each call, for a soup's seed or to tell two things apart. It is never 0.
    pub fn new_number(&mut self) -> u64 {
        self.last_number = self.last_number.wrapping_add(1).max(1);
        self.last_number
    }

    /// Starts a new timeline. Fails, and changes nothing, if the document cannot be run.
    pub fn open(&mut self, opened: Opened) -> Result<(), Error> {
        let version = Version::opening(opened, self.new_number(), &self.settings)?;
        self.replace(version);
        Ok(())
    }

    /// As [`Self::open`], for the present cells under another rule or on another grid. Unsaved edits stay unsaved.
    pub fn restart(&mut self, document: Document) -> Result<(), Error> {
        let edited = Edited { before: document.clone(), erased: Pattern::default(), drawn: Pattern::default() };
        let version = Version::new(document, Notes::clone(&self.now.notes), &self.settings)?;
        let edited = self.now.edited.is_some().then(|| edited.into());
        self.replace(Version { edition: self.now.edition, edited, ..version });
        Ok(())
    }

    fn replace(&mut self, version: Version) {
        let before = std::mem::replace(&mut self.now, version);
        self.redos.clear();
        self.remember(before);
    }

    /// As [`Timeline::edit`]. An edit that `joins` the last is undone with it.
    pub fn edit(&mut self, erased: &Pattern, drawn: &Pattern, joins: bool) -> Result<bool, Error> {
        let before = (!joins).then(|| self.now.clone());
        match self.now.timeline.edit(erased, drawn) {
            Ok(false) => return Ok(false),
            // The history is full. The edit matters more than the past, which an undo still brings back.
            Err(Error::TooLarge { .. }) => {
                let mut document = self.now.document();
                document.pattern = document.pattern.difference(erased).union(drawn);
                self.now = Version::new(document, Notes::clone(&self.now.notes), &self.settings)?;
            }
            outcome => _ = outcome?,
        }
        let edited = match self.now.edited.take() {
            Some(last) if joins && last.before.generation == *self.now.universe().generation() => Edited {
                before: last.before.clone(),
                erased: last.erased.union(erased),
                drawn: last.drawn.difference(erased).union(drawn),
            },
            _ => Edited {
                before: before.as_ref().unwrap_or(&self.now).document(),
                erased: erased.clone(),
                drawn: drawn.clone(),
            },
        };
        (self.now.edition, self.now.edited) = (self.new_number(), Some(edited.into()));
        self.now.samples.discard_from(self.now.timeline.end());
        self.redos.clear();
        before.into_iter().for_each(|before| self.remember(before));
        Ok(true)
    }

    /// The latest edit and its edition, even if another pattern has been opened since.
    pub fn last_edit(&self) -> Option<(Document, u64)> {
        let mut versions = [&self.now].into_iter().chain(self.undos.iter().rev().map(|undo| &undo.0));
        let (edited, edition) = versions.find_map(|version| Some((version.edited.as_ref()?, version.edition)))?;
        let mut document = edited.before.clone();
        document.pattern = document.pattern.difference(&edited.erased).union(&edited.drawn);
        Some((document, edition))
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
pub(crate) fn weight(universe: &Universe) -> usize {
    Timeline::new(universe.clone(), usize::MAX).map_or(0, |timeline| timeline.bytes())
}
