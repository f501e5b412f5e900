//! What a run prints in place of its last pattern: a summary, or with `--every` the generations along the way.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::Result;
use ticklife::format::{Document, Format};
use ticklife::{BigUint, Error};

use super::job::Job;
use super::options::Run;
use crate::output::summary::Summary;
use crate::output::{self, Destination, Target};

/// Summaries are printed together, since a write takes longer than a small pattern's generation. They are printed once
/// they nearly fill what a pipe takes in one piece, or once this long has passed since the last were.
const MOST_BYTES: usize = 3500;
const LONGEST_DELAY: Duration = Duration::from_millis(20);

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
    /// The summaries that are ready to print, and when some last were.
    lines: Vec<u8>,
    printed_at: Option<Instant>,
    /// Why summaries could not be printed while the run went on.
    failure: Option<anyhow::Error>,
    has_reader: bool,
}

impl Frames {
    pub fn new(run: &Run) -> Option<Self> {
        let form = match (run.output.json, run.csv) {
            (true, _) => Form::Json,
            (_, true) => Form::Csv,
            _ if run.every.is_some() => Form::Cells(Target::standard_output(run.output.format)),
            _ => return None,
        };
        Some(Self {
            form,
            outlives_reader: run.writes_a_file(),
            last: None,
            held: None,
            lines: Vec::new(),
            printed_at: None,
            failure: None,
            has_reader: true,
        })
    }

    /// The format in which it prints cells, if it does.
    pub fn format_for(&self, document: &Document) -> Option<Format> {
        if let Form::Cells(target) = &self.form { Some(target.format_for(document)) } else { None }
    }

    /// Tells how far the run has come.
    pub fn reach(&mut self, generation: &BigUint) {
        if self.last.as_ref() != Some(generation) && self.failure.is_none() {
            self.failure = self.release(None).and_then(|()| self.flush_if_due()).err();
        }
    }

    /// Says whether to print any more.
    pub fn print(&mut self, job: &Job) -> Result<bool> {
        if self.has_reader && self.last.as_ref() != Some(job.universe.generation()) {
            let written = self.failure.take().map_or_else(|| self.write(job), Err);
            self.allow_for_closed_pipe(written)?;
        }
        Ok(self.has_reader)
    }

    pub fn print_last(&mut self, job: &Job, stop: Option<&Error>) -> Result<()> {
        if !self.print(job)? {
            return Ok(());
        }
        self.release(stop).and_then(|()| self.flush())
    }

    fn allow_for_closed_pipe(&mut self, written: Result<()>) -> Result<()> {
        match written {
            Err(error) if self.outlives_reader && output::is_closed_pipe(&error) => {
                (self.has_reader, self.held, self.lines) = (false, None, Vec::new());
                Ok(())
            }
            written => written,
        }
    }

    /// Makes any held summary ready to print.
    fn release(&mut self, stop: Option<&Error>) -> Result<()> {
        Ok(self.held.take().map_or(Ok(()), |summary| summary.write_json(stop, &mut self.lines))?)
    }

    fn flush_if_due(&mut self) -> Result<()> {
        let is_due = self.lines.len() > MOST_BYTES || self.printed_at.is_none_or(|at| at.elapsed() > LONGEST_DELAY);
        if is_due { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if self.lines.is_empty() {
            return Ok(());
        }
        let written = Destination::StandardOutput.write(|out| Ok(out.write_all(&self.lines)?));
        self.lines.clear();
        self.printed_at = Some(Instant::now());
        written
    }

    fn write(&mut self, job: &Job) -> Result<()> {
        let is_first = self.last.replace(job.universe.generation().clone()).is_none();
        match &self.form {
            Form::Cells(target) => write_cells(target, &job.document(), is_first)?,
            Form::Csv => {
                Summary::of_universe(&job.universe).write_csv(is_first, &mut self.lines)?;
                self.flush_if_due()?;
            }
            Form::Json => {
                self.release(None)?;
                self.held = Some(Summary::of_universe(&job.universe));
            }
        }
        Ok(())
    }
}

/// Whoever asks for pictures of the frames expects to lose the rule and the place, so there is no warning.
fn write_cells(target: &Target, document: &Document, is_first: bool) -> Result<()> {
    if !is_first {
        output::print_line("")?;
    }
    // A person needs to be told which board is which. A program is better off with the boards alone.
    if io::stdout().is_terminal() && !target.format_for(document).holds_everything() {
        output::print_line(format_args!("Generation {}", document.generation))?;
    }
    target.show(document).map(drop)
}
