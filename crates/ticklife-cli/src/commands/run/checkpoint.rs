//! `--checkpoint`: saving a run while it goes on.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ticklife::format::{self, Document, Format, OutputFile, Warning};
use ticklife::{Universe, count};

use super::job::Job;
use super::options::Run;
use super::resume::Saved;
use crate::console;
use crate::input::Input;
use crate::output::{Target, Unfit};

pub struct Checkpoint<'a> {
    pub path: &'a Path,
    target: Target,
    run: &'a Run,
    /// When the last save ended, so that slow saves still leave time to run.
    saved: Instant,
    /// No warning is given twice.
    warned: Vec<String>,
}

impl<'a> Checkpoint<'a> {
    pub fn new(path: &'a Path, run: &'a Run) -> Result<Self> {
        let mut target = Target::resumable(path)?;
        let is_file = target.ordinary_file().is_some() && path != Path::new("-");
        ensure!(is_file, "{}: a checkpoint must be an ordinary file", path.display());
        target.destination.claim()?;
        Ok(Self { path, target, run, saved: Instant::now(), warned: Vec::new() })
    }

    /// Sets aside any other work, and says now what would keep a save from opening.
    pub fn begin(&mut self, job: &Job, start: &Document) -> Result<()> {
        let (input, file) = (&self.run.input, self.target.ordinary_file().expect("it was checked"));
        if self.target.check_against(start)? {
            file.adopt();
        } else {
            set_aside(file, job, start).with_context(|| format!("cannot keep what is in {}", self.path.display()))?;
        }
        let saved = Saved { path: self.path.into(), format: self.target.format_for(&job.notes) };
        if let Some(folder) = saved.rule_folder(&job.notes, input)? {
            let folder = console::shell_word(&folder.to_string_lossy());
            console::note(format_args!("{} will need --rules {folder}, which has its rule", self.path.display()));
        }
        self.warn_of(saved.format.losses(&job.notes)?);
        Ok(())
    }

    /// A failure is only a warning: the run is worth more than the checkpoint, and the next save may work.
    pub fn save_if_due(&mut self, universe: &Universe, notes: &Document) {
        if self.saved.elapsed() < self.run.checkpoint_every {
            return;
        }
        let save = || self.save(&universe.to_document_with_notes(notes));
        if let Err(error) = ticklife::within_memory(Some(universe.spare_memory()), save) {
            self.warn(format!("{error:#}; the run goes on"));
        }
        self.saved = Instant::now();
    }

    pub fn save(&mut self, document: &Document) -> Result<Saved> {
        let written = self.target.save(document, Unfit::UseOtherFormat)?;
        self.warn_of(written.warnings);
        Ok(Saved { path: self.path.into(), format: written.format })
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
}

/// Renames the file unless it holds just what the job starts from. Nothing short of running it could show that
/// another generation is of the same work.
fn set_aside(file: &OutputFile, job: &Job, start: &Document) -> Result<()> {
    let old = file.path().is_file().then(|| contents(file.path(), &job.run.input)).flatten();
    let is_start = |old: &Document| {
        !old.is_excerpt
            && seem_alike(old, start)
            && (&old.generation, &old.pattern) == (&start.generation, &start.pattern)
    };
    if old.as_ref().is_some_and(is_start) {
        file.adopt();
    }
    file.set_aside()?;
    let Some(aside) = file.take_kept_path() else { return Ok(()) };
    let (path, kept) = (file.path().display(), format!("so it is kept as {}", aside.display()));
    let Some(old) = old else {
        console::note(format_args!("{path} cannot be read, {kept}"));
        return Ok(());
    };
    if !seem_alike(&old, start) || old.generation <= start.generation {
        console::note(format_args!("{path} holds other work, {kept}"));
        return Ok(());
    }
    console::note(format_args!("{path} holds generation {}, {kept}", count::in_full(&old.generation)));
    if let Some(command) = (Saved { path: aside, format: Format::Macrocell }).command(&old, job)? {
        console::note(format_args!("to go on from that instead: {command}"));
    }
    Ok(())
}

/// Whether two files could be of one run, for all that their notes show.
fn seem_alike(one: &Document, other: &Document) -> bool {
    (&one.name, &one.rule, one.topology) == (&other.name, &other.rule, other.topology)
}

/// What a saved file holds, if it can be read.
fn contents(path: &Path, input: &Input) -> Option<Document> {
    let mut options = input.read_options();
    options.rule_folders.push(input.folder());
    format::open(path, &options).ok()
}
