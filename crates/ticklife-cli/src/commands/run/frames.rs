//! `--every`: printing generations along the way.

use std::io::{self, IsTerminal};

use anyhow::Result;
use ticklife::EngineKind;
use ticklife::format::Document;

use super::csv;
use crate::console;
use crate::output::{self, Output, Oversize, Target, can_resume, summary};

enum Form {
    Cells(Target),
    Json,
    Csv,
}

pub struct Frames {
    form: Form,
    /// Whether the run has a file to write, and so goes on if nobody reads the frames any longer.
    outlives_reader: bool,
    is_first: bool,
    wants_more: bool,
    has_warned: bool,
}

impl Frames {
    pub fn new(output: &Output, csv: bool, has_checkpoint: bool) -> Self {
        let form = match (output.json, csv) {
            (true, _) => Form::Json,
            (_, true) => Form::Csv,
            _ => Form::Cells(Target::standard_output(output.format)),
        };
        Self {
            form,
            outlives_reader: output.path().is_some() || has_checkpoint,
            is_first: true,
            wants_more: true,
            has_warned: false,
        }
    }

    /// The run stopped on the frame that was printed last, which should not be printed again.
    pub fn skip_last(&mut self) {
        self.wants_more = false;
    }

    /// Says whether to print any more.
    pub fn print(&mut self, document: &Document, engine: EngineKind) -> Result<bool> {
        if self.wants_more {
            match self.write(document, engine) {
                Err(error) if self.outlives_reader && output::is_closed_pipe(&error) => self.wants_more = false,
                outcome => outcome?,
            }
        }
        Ok(self.wants_more)
    }

    fn write(&mut self, document: &Document, engine: EngineKind) -> Result<()> {
        let is_first = std::mem::take(&mut self.is_first);
        let target = match &self.form {
            Form::Cells(target) => target,
            Form::Json => return summary::print(document, Some(engine)),
            Form::Csv => return csv::print(document, is_first),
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
        if document.pattern.highest_state() > 1 && !std::mem::replace(&mut self.has_warned, true) {
            written.warnings.iter().for_each(console::warning);
        }
        Ok(())
    }
}
