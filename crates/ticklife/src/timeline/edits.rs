//! The changes that were made to a timeline's cells, by generation.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::{Error, Pattern, Universe};

#[derive(Debug, Clone)]
pub(super) enum Edit {
    Cell { x: i64, y: i64, state: u8 },
    Patch { killed: Box<Pattern>, born: Box<Pattern> },
}

impl Edit {
    /// The edit that turns `old` into `new`, if they differ.
    pub fn between(old: &Pattern, new: &Pattern) -> Option<Self> {
        let (killed, born) = (old.live().difference(new), new.changes_from(old));
        (!killed.is_empty() || !born.is_empty()).then(|| Self::patch(killed, born))
    }

    fn patch(killed: Pattern, born: Pattern) -> Self {
        // A pattern grows when it is first hashed, and an edit must keep the size that it was admitted at.
        killed.settle();
        born.settle();
        Self::Patch { killed: killed.into(), born: born.into() }
    }

    /// One patch that does the work of two small ones. Replaying a patch may take a pass over all the cells, so a
    /// drawing must not be a patch for each cell.
    pub fn followed_by(&self, next: &Self) -> Option<Self> {
        const SMALL_BYTES: usize = 8 << 10;
        let (Self::Patch { killed, born }, Self::Patch { killed: then_killed, born: then_born }) = (self, next) else {
            return None;
        };
        (self.bytes().max(next.bytes()) < SMALL_BYTES)
            .then(|| Self::patch(killed.union(then_killed), born.difference(then_killed).union(then_born)))
    }

    pub fn bytes(&self) -> usize {
        // At worst an edit has a generation to itself, in collections that are half full.
        let entry = 2 * (size_of::<Self>() + size_of::<(BigUint, Vec<Self>)>());
        match self {
            Self::Cell { .. } => entry,
            Self::Patch { killed, born } => entry + killed.bytes() + born.bytes(),
        }
    }

    pub fn apply(&self, universe: &mut Universe) -> Result<(), Error> {
        match self {
            Self::Cell { x, y, state } => universe.set(*x, *y, *state),
            Self::Patch { killed, born } => universe.edit(killed, born),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Edits {
    by_generation: BTreeMap<BigUint, Vec<Edit>>,
    /// A running total, so that the ten thousandth edit is as quick as the first.
    bytes: usize,
}

impl Edits {
    pub fn push(&mut self, generation: &BigUint, edit: Edit) {
        self.bytes += edit.bytes();
        self.by_generation.entry(generation.clone()).or_default().push(edit);
    }

    pub fn last_at(&self, generation: &BigUint) -> Option<&Edit> {
        self.by_generation.get(generation)?.last()
    }

    pub fn discard_last_at(&mut self, generation: &BigUint) {
        self.bytes -= self.by_generation.get_mut(generation).and_then(Vec::pop).map_or(0, |edit| edit.bytes());
    }

    /// Makes the edits of the generation that `universe` has just reached.
    pub fn replay(&self, universe: &mut Universe) -> Result<(), Error> {
        self.by_generation.get(universe.generation()).into_iter().flatten().try_for_each(|edit| edit.apply(universe))
    }

    pub fn next_after(&self, generation: &BigUint) -> Option<&BigUint> {
        self.by_generation.range(generation + 1u8..).next().map(|(generation, _)| generation)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn bytes_from(&self, generation: &BigUint) -> usize {
        total(self.by_generation.range(generation..).map(|(_, edits)| edits))
    }

    pub fn discard_before(&mut self, generation: &BigUint) {
        self.by_generation = self.by_generation.split_off(generation);
        self.bytes = total(self.by_generation.values());
    }

    pub fn discard_at(&mut self, generation: &BigUint) {
        self.bytes -= total(&self.by_generation.remove(generation));
    }

    pub fn discard_after(&mut self, generation: &BigUint) {
        self.bytes -= total(self.by_generation.split_off(&(generation + 1u8)).values());
    }
}

fn total<'a>(lists: impl IntoIterator<Item = &'a Vec<Edit>>) -> usize {
    lists.into_iter().flatten().map(Edit::bytes).sum()
}
