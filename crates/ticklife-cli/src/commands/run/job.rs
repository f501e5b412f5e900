//! A universe on its way to some generation.

use anyhow::{Result, ensure};
use ticklife::count::in_full;
use ticklife::format::Document;
use ticklife::{BigUint, Universe};

use super::options::Run;

pub struct Job<'a> {
    pub run: &'a Run,
    pub universe: Universe,
    /// The input without its cells.
    pub notes: Document,
    pub end: BigUint,
}

impl<'a> Job<'a> {
    pub fn new(run: &'a Run, input: Document) -> Result<Self> {
        let (name, start) = (run.input.name(), &input.generation);
        let end = run.until.clone().unwrap_or_else(|| start + &run.generations);
        ensure!(end >= *start, "{name} is at generation {}, which is past --until {}", in_full(start), in_full(&end));
        Ok(Self { run, notes: input.without_cells(), universe: run.resources.universe(input)?, end })
    }

    pub fn document(&self) -> Document {
        self.universe.to_document_with_notes(&self.notes)
    }
}
