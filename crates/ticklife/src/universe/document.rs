//! Making a universe from a pattern file, and a pattern file from a universe.

use std::ffi::OsStr;

use super::Universe;
use crate::Error;
use crate::format::{self, Document, ReadOptions};

impl Universe {
    /// Opens a pattern file in any format, a built-in name, an apgcode or a soup such as `random:64x48`.
    ///
    /// To give options, read text, or see the pattern's comments and the reader's warnings, use
    /// [`format::open`] or [`format::read`], and then [`from_document`](Self::from_document).
    ///
    /// ```
    /// let mut acorn = ticklife::Universe::load("acorn")?;
    /// acorn.advance(5206)?;
    /// assert_eq!(acorn.population(), 633u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(input: impl AsRef<OsStr>) -> Result<Self, format::Error> {
        Self::from_document(format::open(input, &ReadOptions::default())?).map_err(format::Error::caused_by)
    }

    /// A universe with a document's cells, rule, grid and generation. Fails if a live cell lies outside the grid.
    pub fn from_document(document: Document) -> Result<Self, Error> {
        let mut universe = Self::new(document.pattern, document.rule, document.topology)?;
        universe.set_generation(document.generation);
        Ok(universe)
    }

    /// The cells, rule, grid and generation, ready for [`format::write`].
    pub fn to_document(&self) -> Document {
        self.to_document_with_notes(&Document::default())
    }

    /// The same as [`to_document`](Self::to_document), with the name, author, comments and format of `notes`.
    pub fn to_document_with_notes(&self, notes: &Document) -> Document {
        Document {
            pattern: self.snapshot(),
            rule: self.rule.clone(),
            topology: self.topology,
            generation: self.generation.clone(),
            frame: None,
            warnings: Vec::new(),
            ..notes.clone()
        }
    }
}
