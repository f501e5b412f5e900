//! The pattern that is open: its timeline, its notes, and the edits that can be undone.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use ticklife::format::{self, Document, ReadOptions};
use ticklife::{Bounds, Error, Pattern, Settings, Timeline, Universe};

use crate::edition::{Drafts, Edition};
use crate::graph::Samples;

/// What a timeline may keep besides a few copies of its first generation, unless `--memory` asks for less.
const HISTORY_BYTES: usize = 256 << 20;
const MOST_UNDOS: usize = 500;
/// A longer text is not the name of a pattern.
const LONGEST_NAME: usize = 200;

/// A pattern that has been read.
#[derive(Debug, Clone)]
pub struct Opened {
    pub document: Document,
    /// What it was read from. The player only hands this back, in the [`Notes`].
    pub source: Option<PathBuf>,
    /// The draft that it was read from. It is then still unsaved, and a new draft takes the place of that one.
    pub draft: Option<u64>,
}

impl Opened {
    pub fn new(document: Document, source: Option<PathBuf>) -> Self {
        // A save must not offer to replace a file that holds more than was read from it.
        Self { source: source.filter(|_| !document.is_excerpt), document, draft: None }
    }

    /// Takes a file's contents, or a name that stands for a pattern, but never a path.
    pub fn pasted(bytes: &[u8], options: &ReadOptions) -> Result<Self, format::Error> {
        let line = str::from_utf8(bytes).ok().map(str::trim);
        let name = line.filter(|text| text.len() < LONGEST_NAME && !text.contains(['\n', '\r']));
        let named = name.and_then(|name| format::open_named(name, options));
        Ok(Self::new(named.unwrap_or_else(|| format::read(bytes, options))?, None))
    }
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

/// All that an undo brings back. Copies share their cells.
#[derive(Clone)]
pub(crate) struct Version {
    pub timeline: Timeline,
    pub samples: Samples,
    /// A new `Arc` for each timeline.
    pub notes: Arc<Notes>,
    pub edition: Arc<Edition>,
    pub selection: Option<Bounds>,
}

impl Version {
    /// The number of the opening also serves for its first draft, and for its edition if that is unsaved.
    fn opening(Opened { document, source, draft }: Opened, opening: u64, settings: &Settings) -> Result<Self, Error> {
        let notes = Notes { opening, source, header: document.without_cells() };
        Self::new(document, notes, (draft.map_or(0, |_| opening), opening), settings)
    }

    fn new(document: Document, notes: Notes, (number, draft): (u64, u64), settings: &Settings) -> Result<Self, Error> {
        let mut universe = Universe::from_document(document)?;
        universe.set_settings(settings.clone());
        let budget = history_bytes(settings) + 4 * weight(&universe);
        let (before, title) = (universe.to_document_with_notes(&notes.header), notes.title().map(Into::into));
        let edition = Edition {
            number,
            draft,
            title,
            opening: notes.opening,
            before,
            erased: Pattern::default(),
            drawn: Pattern::default(),
        };
        let (timeline, samples) = (Timeline::new(universe, budget)?, Samples::default());
        Ok(Self { timeline, samples, notes: notes.into(), edition: edition.into(), selection: None })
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
    pub drafts: Drafts,
    /// The oldest first, each with an estimate of the memory that it does not share with the one before.
    undos: VecDeque<(Version, usize)>,
    redos: Vec<Version>,
    last_number: u64,
}

impl Session {
    pub fn new(opened: Opened, settings: Settings, seed: u64) -> Result<Self, Error> {
        let (replaced, last_number) = (opened.draft, seed.max(1));
        let (now, drafts) = (Version::opening(opened, last_number, &settings)?, Drafts::default());
        let mut session = Self { now, settings, drafts, undos: VecDeque::new(), redos: Vec::new(), last_number };
        session.drafts.keep(&session.now.edition);
        replaced.into_iter().for_each(|draft| session.drafts.remove(draft));
        Ok(session)
    }

    /// A different number at each call, for a soup's seed or to tell two things apart. It is never 0.
    pub fn new_number(&mut self) -> u64 {
        self.last_number = self.last_number.wrapping_add(1).max(1);
        self.last_number
    }

    /// Starts a new timeline. Fails, and changes nothing, if the document cannot be run.
    pub fn open(&mut self, opened: Opened) -> Result<(), Error> {
        let replaced = opened.draft;
        let version = Version::opening(opened, self.new_number(), &self.settings)?;
        // The empty plane that a viewer starts with is not worth going back to.
        let was_blank = !self.can_undo() && self.now.universe().bounds().is_none() && self.now.edition.number == 0;
        let was_blank = was_blank && self.now.universe().topology().is_plane();
        self.replace(version);
        if was_blank {
            self.undos.clear();
        }
        replaced.into_iter().for_each(|draft| self.drafts.remove(draft));
        Ok(())
    }

    /// As [`Self::open`], for the present cells under another rule or on another grid. That counts as an edit.
    pub fn restart(&mut self, document: Document) -> Result<(), Error> {
        let selection = self.now.selection.clone().filter(|_| document.topology == *self.now.universe().topology());
        let numbers = self.next_edition(true);
        let version = Version::new(document, Notes::clone(&self.now.notes), numbers, &self.settings)?;
        self.replace(Version { selection, ..version });
        Ok(())
    }

    /// The numbers of a new edition and of its draft.
    ///
    /// No run leads back to what was drawn at a timeline's start, or in a future or a timeline that is left.
    /// So that keeps its draft.
    fn next_edition(&mut self, leaves_timeline: bool) -> (u64, u64) {
        let (number, last) = (self.new_number(), &self.now.edition);
        let has_moved_on = last.number != 0 && last.generation() != self.now.universe().generation();
        let is_discarded = last.generation() > self.now.universe().generation();
        let is_new_draft =
            has_moved_on && (leaves_timeline || is_discarded || last.generation() == self.now.timeline.start());
        (number, if is_new_draft { number } else { last.draft })
    }

    fn replace(&mut self, version: Version) {
        let before = std::mem::replace(&mut self.now, version);
        self.redos.clear();
        self.remember(before);
        self.drafts.keep(&self.now.edition);
    }

    /// As [`Timeline::edit`]. An edit that `joins` the last is undone with it.
    pub fn edit(&mut self, erased: &Pattern, drawn: &Pattern, joins: bool) -> Result<bool, Error> {
        let before = (!joins).then(|| self.now.clone());
        let (last, (number, draft)) = (self.now.edition.clone(), self.next_edition(false));
        match self.now.timeline.edit(erased, drawn) {
            Ok(false) => return Ok(false),
            // The history is full. The edit matters more than the past, which an undo still brings back.
            Err(Error::TooLarge { .. }) => {
                let mut document = self.now.document();
                document.pattern = document.pattern.difference(erased).union(drawn);
                let version = Version::new(document, Notes::clone(&self.now.notes), (number, draft), &self.settings)?;
                self.now = Version { selection: self.now.selection.take(), ..version };
            }
            outcome => _ = outcome?,
        }
        let (cells, erased, drawn) = match joins && last.generation() == self.now.universe().generation() {
            true => (last.before.clone(), last.erased.union(erased), last.drawn.difference(erased).union(drawn)),
            false => (before.as_ref().unwrap_or(&self.now).document(), erased.clone(), drawn.clone()),
        };
        self.now.edition =
            Edition { number, draft, title: last.title.clone(), opening: last.opening, before: cells, erased, drawn }
                .into();
        self.drafts.keep(&self.now.edition);
        self.now.samples.discard_from(self.now.timeline.end());
        self.redos.clear();
        before.into_iter().for_each(|before| self.remember(before));
        Ok(true)
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some((version, _)) = self.undos.pop_back() {
            let undone = std::mem::replace(&mut self.now, version);
            self.drafts.keep(&self.now.edition);
            if undone.notes.opening == self.now.notes.opening && undone.edition.draft != self.now.edition.draft {
                self.drafts.remove(undone.edition.draft);
            }
            self.redos.push(undone);
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.redos.pop() {
            let before = std::mem::replace(&mut self.now, version);
            self.remember(before);
            self.drafts.keep(&self.now.edition);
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
