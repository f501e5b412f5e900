//! A copy of the player's cells, for a host to save, copy, share or identify while the player goes on.

use ticklife::format::Document;
use ticklife::{BigUint, Bounds, Control, Error, Settings};

use crate::edition::SavedEdition;
use crate::session::Version;

pub struct Inspection {
    pub(crate) version: Version,
    pub settings: Settings,
}

impl Inspection {
    /// Goes to another generation, however long that takes.
    pub fn go_to(&mut self, generation: &BigUint) -> Result<(), Error> {
        self.version.timeline.seek_with(generation, Control::default())
    }

    pub fn generation(&self) -> &BigUint {
        self.version.universe().generation()
    }

    pub fn document(&self) -> Document {
        self.version.document()
    }

    pub fn selection(&self) -> Option<&Bounds> {
        self.version.selection.as_ref()
    }

    /// The selected cells without the pattern's name and comments, or else the whole document.
    pub fn selected(&self) -> Document {
        let Some(selection) = self.selection() else { return self.document() };
        let mut document = self.version.universe().to_document();
        (document.pattern, document.frame) = (document.pattern.crop(selection), Some(selection.clone()));
        document
    }

    /// The earliest cells from which these follow with no edit.
    pub fn origin(&self) -> Document {
        if self.edition().is_some() { self.version.edition.document() } else { self.document() }
    }

    /// For [`Player::mark_saved`](crate::Player::mark_saved). A generation before the last edit has none.
    pub fn edition(&self) -> Option<SavedEdition> {
        let (number, edited) = (self.version.edition.number, self.version.edition.generation());
        (edited <= self.generation()).then_some(SavedEdition { number, is_exact: edited == self.generation() })
    }

    /// As in the [`Notes`](crate::Notes).
    pub fn opening(&self) -> u64 {
        self.version.notes.opening
    }
}
