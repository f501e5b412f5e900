//! What a run prints in place of its last pattern: a summary, or with `--every` the generations along the way.

use std::io::{self, IsTerminal};

use anyhow::Result;
use ticklife::format::Document;
use ticklife::{BigUint, EngineKind, Error};

use super::options::Run;
use crate::output::summary::{self, Summary};
use crate::output::{self, Oversize, Target, can_resume};

enum Form {
    Cells(Target),
    Json,
    Csv,
}

pub struct Frames {
    form: Form,
    /// Whether the run has a file to write, and so goes on if nobody reads the frames any longer.
    outlives_reader: bool,
    /// The generation of the last frame.
    last: Option<BigUint>,
    /// Its summary, held until the run has passed it, since the one that a run stops on must say so.
    held: Option<Summary>,
    /// Why a held summary could not be printed.
    failure: Option<anyhow::Error>,
    has_reader: bool,
    has_warned: bool,
}

impl Frames {
    pub fn new(run: &Run) -> Option<Self> {
        let form = match (run.output.json, run.csv) {
            (true, _) => Form::Json,
            (_, true) => Form::Csv,
            _ if run.every.is_some() => Form::Cells(Target::standard_output(run.output.format)),
            _ => return None,
        };
        let outlives_reader = run.writes_a_file();
        Some(Self { form, outlives_reader, last: None, held: None, failure: None, has_reader: true, has_warned: false })
    }

    /// Tells how far the run has come.
    pub fn reach(&mut self, generation: &BigUint) {
        if let Some(summary) = self.held.take_if(|_| self.last.as_ref() != Some(generation)) {
            self.failure = output::print_line(summary::json(summary, None)).err();
        }
    }

    /// Says whether to print any more.
    pub fn print(&mut self, document: &Document, engine: EngineKind) -> Result<bool> {
        self.reach(&document.generation);
        if self.has_reader && self.last.as_ref() != Some(&document.generation) {
            match self.failure.take().map_or_else(|| self.write(document, engine), Err) {
                Err(error) if self.outlives_reader && output::is_closed_pipe(&error) => self.has_reader = false,
                outcome => outcome?,
            }
        }
        Ok(self.has_reader)
    }

    pub fn print_last(&mut self, document: &Document, engine: EngineKind, stop: Option<&Error>) -> Result<()> {
        self.print(document, engine)?;
        self.held.take().map_or(Ok(()), |summary| output::print_line(summary::json(summary, stop)))
    }

    fn write(&mut self, document: &Document, engine: EngineKind) -> Result<()> {
        let is_first = self.last.replace(document.generation.clone()).is_none();
        let target = match &self.form {
            Form::Cells(target) => target,
            Form::Csv => return output::print_line(Summary::new(document, None).into_csv(is_first)),
            Form::Json => {
                self.held = Some(Summary::new(document, Some(engine)));
                return Ok(());
            }
        };
        if !is_first {
            output::print_line("")?;
        }
        // A person needs to be told which board is which. A program is better off with the boards alone.
        if io::stdout().is_terminal() && !can_resume(target.format_for(document)) {
            output::print_line(format_args!("Generation {}", document.generation))?;
        }
        let written = target.save(document, Oversize::UseOtherFormat)?;
        // Whoever asks for pictures of the frames expects to lose the rule and the place, but not what the cells are.
        if written.loses_states(document) && !std::mem::replace(&mut self.has_warned, true) {
            written.warn(document);
        }
        Ok(())
    }
}
