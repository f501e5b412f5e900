//! What is known of a pattern besides its cells.

use std::path::PathBuf;

use ticklife::format::{Document, Format};

/// A pattern that has been read.
#[derive(Debug, Clone)]
pub struct Opened {
    pub document: Document,
    /// What it was read from. The player only hands this back, in the [`Notes`].
    pub source: Option<PathBuf>,
}

/// These last from one opening to the next, through edits and changes of rule.
#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// Different each time that a pattern is opened. An undo brings back the one before.
    pub opening: u64,
    pub source: Option<PathBuf>,
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    pub format: Option<Format>,
}

impl Notes {
    pub(super) fn of(Opened { document, source }: &Opened) -> Self {
        Self {
            opening: super::random_number(),
            source: source.clone(),
            name: document.name.clone(),
            author: document.author.clone(),
            comments: document.comments.clone(),
            format: document.format,
        }
    }

    /// The name, or else the source's, which is shown but never saved.
    pub fn title(&self) -> Option<&str> {
        self.name.as_deref().or_else(|| self.source.as_ref()?.file_name()?.to_str())
    }

    pub(super) fn annotate(&self, document: &mut Document) {
        let Self { name, author, comments, format, .. } = self.clone();
        (document.name, document.author, document.comments, document.format) = (name, author, comments, format);
    }
}
