//! `--checkpoint`: saving a run while it goes on.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use anyhow::{Context, Result};
use ticklife::count;
use ticklife::format::{self, Document, Format, Warning};

use super::job::Job;
use super::options::Run;
use super::resume::{self, Saved};
use crate::console;
use crate::input::Input;
use crate::output::{Oversize, Target};

pub struct Checkpoint<'a> {
    path: &'a Path,
    /// The file that the path finally names.
    real_path: PathBuf,
    target: Target,
    run: &'a Run,
    /// When the last save ended, so that slow saves still leave time to run.
    saved: Instant,
    /// The format for which the rule has been provided.
    prepared_for: Option<Format>,
    /// No warning is given twice.
    warned: Vec<String>,
}

impl<'a> Checkpoint<'a> {
    pub fn new(path: &'a Path, run: &'a Run) -> Result<Self> {
        let target = Target::resumable(path)?;
        let file = target.destination.ordinary_file().filter(|_| path != Path::new("-"));
        let real_path =
            file.with_context(|| format!("{}: a checkpoint must be an ordinary file", path.display()))?.real_path();
        Ok(Self { path, real_path, target, run, saved: Instant::now(), prepared_for: None, warned: Vec::new() })
    }

    /// Sets aside an earlier run's work, and says now what would keep a save from opening.
    pub fn begin(&mut self, job: &Job) -> Result<()> {
        self.set_aside(job).with_context(|| format!("cannot keep what is in {}", self.path.display()))?;
        self.prepare(&job.notes, self.target.format_for(&job.notes))
    }

    /// A failure is only a warning: the run is worth more than the checkpoint, and the next save may work.
    pub fn save_if_due(&mut self, document: impl FnOnce() -> Document) {
        if self.saved.elapsed() < self.run.checkpoint_every {
            return;
        }
        if let Err(error) = self.save(&document()) {
            self.warn(format!("{error:#}; the run goes on"));
        }
        self.saved = Instant::now();
    }

    pub fn save(&mut self, document: &Document) -> Result<Saved> {
        let written = self.target.save(document, Oversize::UseOtherFormat)?;
        self.warn_of(written.warnings);
        if self.prepared_for != Some(written.format) {
            self.prepare(&document.without_cells(), written.format)?;
        }
        Ok(Saved { path: self.path.into(), format: written.format })
    }

    fn prepare(&mut self, notes: &Document, format: Format) -> Result<()> {
        self.warn_of(format::write(notes, format, io::sink())?);
        let saved = Saved { path: self.path.into(), format };
        if let Some(folder) = saved.provide_rule(notes, &self.run.input)? {
            let folder = console::shell_word(&folder.to_string_lossy());
            console::note(format_args!("{} will need --rules {folder}, which has its rule", self.path.display()));
        }
        self.prepared_for = Some(format);
        Ok(())
    }

    fn warn_of(&mut self, losses: Vec<Warning>) {
        losses.into_iter().for_each(|loss| self.warn(format!("{}: {loss}", self.path.display())));
    }

    fn warn(&mut self, warning: String) {
        if !self.warned.contains(&warning) {
            console::warning(&warning);
            self.warned.push(warning);
        }
    }

    /// Renames the file if it holds a later generation than the job starts from, or one that cannot be told.
    fn set_aside(&self, job: &Job) -> Result<()> {
        let input = &self.run.input;
        if !self.path.metadata().is_ok_and(|file| file.len() > 0) || is_input(self.path, input) {
            return Ok(());
        }
        let old = notes_in(self.path, input);
        if old.as_ref().is_some_and(|old| old.generation <= job.notes.generation) {
            return Ok(());
        }
        let aside = name_aside(&self.real_path, old.as_ref(), input);
        fs::rename(&self.real_path, &aside)?;
        let (path, kept) = (self.path.display(), format!("so it is kept as {}", aside.display()));
        let Some(old) = old else {
            console::note(format_args!("{path} cannot be read, {kept}"));
            return Ok(());
        };
        console::note(format_args!("{path} holds generation {}, {kept}", count::in_full(&old.generation)));
        // It may be in a format that has no writer, and none but RLE carries a rule's definition.
        let format = old.format.filter(|&format| format == Format::Rle).unwrap_or(Format::Macrocell);
        let command = Saved { path: aside, format }.command(&old, job)?;
        if let Some(command) = command.filter(|_| seem_alike(&old, &job.notes)) {
            console::note(format_args!("to go on from that instead: {command}"));
        }
        Ok(())
    }
}

/// The first of `NAME.old`, `NAME.old2`, ... that is free, or holds the pattern of `notes` at no later generation.
fn name_aside(file: &Path, notes: Option<&Document>, input: &Input) -> PathBuf {
    let is_superseded = |path: &Path| {
        notes.is_some_and(|notes| {
            notes_in(path, input).is_some_and(|older| seem_alike(&older, notes) && older.generation <= notes.generation)
        })
    };
    crate::output::name_aside(file, |aside| !is_input(aside, input) && is_superseded(aside))
}

/// Whether two files could be of one run, for all that their notes show.
fn seem_alike(one: &Document, other: &Document) -> bool {
    (&one.name, &one.rule, one.topology) == (&other.name, &other.rule, other.topology)
}

fn is_input(path: &Path, input: &Input) -> bool {
    input.file().is_some_and(|file| file.canonicalize().ok() == path.canonicalize().ok())
}

/// All that a saved file holds but its cells, if it can be read.
fn notes_in(path: &Path, input: &Input) -> Option<Document> {
    let mut options = input.read_options();
    options.rule_folders.extend([input.folder(), resume::rule_folder(path)]);
    format::open(path, &options).ok().map(|saved| saved.without_cells())
}
