//! The pattern as it was opened or last edited, and the record of which edits are in no file.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ticklife::format::Document;
use ticklife::{BigUint, Pattern};

/// The pattern as an edit left it, from which all later generations follow.
///
/// The edit is kept apart from the cells before it, so that drawing copies nothing of the rest.
#[derive(Debug, Clone)]
pub struct Edition {
    /// 0 until the pattern is edited, and then different after each edit.
    pub number: u64,
    /// The draft that it is kept in while it is unsaved. A later edition of the same draft replaces it.
    pub draft: u64,
    /// What to call it, which need not be the name in the document.
    pub title: Option<String>,
    /// As in the [`Notes`](crate::Notes).
    pub(crate) opening: u64,
    pub(crate) before: Document,
    pub(crate) erased: Pattern,
    pub(crate) drawn: Pattern,
}

impl Edition {
    pub fn generation(&self) -> &BigUint {
        &self.before.generation
    }

    /// This may take as long as a copy of all the cells.
    pub fn document(&self) -> Document {
        let mut document = self.before.clone();
        if !self.erased.is_empty() || !self.drawn.is_empty() {
            document.pattern = document.pattern.difference(&self.erased).union(&self.drawn);
        }
        document
    }
}

/// What a host must do to the *drafts*, which are its copies of the editions that are in no file.
///
/// It removes only after it has written, since one draft may take the place of another.
#[derive(Debug, Default)]
pub struct DraftChanges {
    pub written: BTreeMap<u64, Arc<Edition>>,
    pub removed: Vec<u64>,
}

impl DraftChanges {
    pub fn is_empty(&self) -> bool {
        self.written.is_empty() && self.removed.is_empty()
    }

    /// Adds changes that came later.
    pub fn extend(&mut self, later: Self) {
        later.written.into_values().for_each(|edition| self.write(edition));
        later.removed.into_iter().for_each(|draft| self.remove(draft));
    }

    fn write(&mut self, edition: Arc<Edition>) {
        self.removed.retain(|&draft| draft != edition.draft);
        self.written.insert(edition.draft, edition);
    }

    fn remove(&mut self, draft: u64) {
        self.written.remove(&draft);
        self.removed.push(draft);
    }
}

/// What a saved file holds of an edition.
#[derive(Debug, Clone, Copy)]
pub struct SavedEdition {
    pub(crate) number: u64,
    /// Whether it holds the edited generation itself, and not a later one, from which no run leads back.
    pub(crate) is_exact: bool,
}

#[derive(Default)]
pub(crate) struct Drafts {
    kept: BTreeMap<u64, Arc<Edition>>,
    /// The editions that have been saved, and whether exactly.
    saved: HashMap<u64, bool>,
    pub changes: DraftChanges,
}

impl Drafts {
    pub fn is_unsaved(&self, edition: &Edition) -> bool {
        edition.number != 0 && !self.saved.contains_key(&edition.number)
    }

    /// Makes the edition's draft hold it, unless a file does.
    pub fn keep(&mut self, edition: &Arc<Edition>) {
        if edition.number == 0 || self.saved.get(&edition.number) == Some(&true) {
            if self.kept.contains_key(&edition.draft) {
                self.remove(edition.draft);
            }
        } else if self.kept.insert(edition.draft, edition.clone()).is_none_or(|old| old.number != edition.number) {
            self.changes.write(edition.clone());
        }
    }

    /// Has the host write a draft again, if it is one of these.
    pub fn rewrite(&mut self, draft: u64) {
        self.kept.get(&draft).into_iter().for_each(|edition| self.changes.write(edition.clone()));
    }

    pub fn remove(&mut self, draft: u64) {
        self.kept.remove(&draft);
        self.changes.remove(draft);
    }

    pub fn mark_saved(&mut self, SavedEdition { number, is_exact }: SavedEdition) {
        *self.saved.entry(number).or_default() |= is_exact;
        if let Some(edition) = self.kept.values().find(|edition| edition.number == number).cloned() {
            self.keep(&edition);
        }
    }

    /// Removes the drafts of one pattern.
    pub fn give_up(&mut self, opening: u64) {
        for edition in self.kept.clone().into_values().filter(|edition| edition.opening == opening) {
            self.mark_saved(SavedEdition { number: edition.number, is_exact: true });
        }
    }
}
