//! `ticklife run`

mod checkpoint;
mod csv;
mod explain;
mod frames;
mod results;

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ticklife::format::Document;
use ticklife::{BigUint, Error, Pattern, Settings, Universe};

use super::Status;
use crate::console::progress::Gauge;
use crate::input::Input;
use crate::output::Output;
use crate::resources::Resources;
use crate::{quantity, signals};
use checkpoint::Checkpoint;
use frames::Frames;
use results::Results;

const EXAMPLES: &str = "\
Examples:
  ticklife run board.txt -n 10 --every 1                 a matrix, and its next ten boards
  ticklife run r-pentomino -n 1103 --json                population and bounds
  ticklife run gosper-gun -n 10^30 -o far.mc             a far future, saved for Golly
  ticklife run random:1024x1024 --edges wrap -n 1e5      a soup on a torus
  ticklife run big.rle -n 2^40 --checkpoint saved.mc     a long run that survives a crash

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --memory or --timeout;
130 interrupted. A run that is stopped writes the last whole generation, and names it.";

/// Advance a pattern or board by exactly N generations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Run {
    /// How far to advance: 1000, 1_000, 1e6, 2^40, 10^100
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = quantity::count)]
    generations: BigUint,

    /// Print the start, every Kth generation and the last one
    #[arg(long, value_name = "K", value_parser = quantity::positive_count)]
    every: Option<BigUint>,

    /// Tell why one cell lives or dies at each tick; rows and columns count from 0 at the top left
    #[arg(long, value_name = "ROW,COLUMN", value_parser = explain::place, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["every", "output", "format", "timeout", "checkpoint"])]
    explain: Option<explain::Place>,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,

    /// Print the generation, population and bounds as CSV, instead of the pattern
    #[arg(long, help_heading = "Output", conflicts_with_all = ["json", "explain"])]
    csv: bool,

    #[command(flatten)]
    resources: Resources,

    /// Stop after this long, as in 90, 0.5, 10m or 2h
    #[arg(long, help_heading = "Resources", value_name = "SECONDS", value_parser = quantity::duration)]
    timeout: Option<Duration>,

    /// Save the run there from time to time, and at its end; to resume, run that file
    #[arg(long, help_heading = "Resources", value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, help_heading = "Resources", value_name = "SECONDS", default_value = "60")]
    #[arg(requires = "checkpoint", value_parser = quantity::duration)]
    checkpoint_every: Duration,
}

impl Run {
    pub fn execute(self) -> Result<Status> {
        if let Some(place) = self.explain {
            let mut job = Job::new(self.input.load()?, &self.generations, self.resources.settings())?;
            return explain::tell(&mut job, place, self.output.json);
        }
        let began = Instant::now();
        let is_csv = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        ensure!(
            !self.csv || self.output.format.is_some() || !self.output.path().is_some_and(is_csv),
            "--csv prints to standard output, and -o names a file for the cells; to save the numbers, use > instead"
        );
        let target = self.output.open()?.filter(|target| !(self.csv && target.is_standard_output()));
        let checkpoint = self.checkpoint.as_deref().map(|path| Checkpoint::new(path, self.checkpoint_every));
        let frames =
            (self.every.is_some() || self.csv).then(|| Frames::new(&self.output, self.csv, self.checkpoint.is_some()));
        let mut results =
            Results { target, checkpoint: checkpoint.transpose()?, frames, json: self.output.json, began };

        // The system frees a large universe faster at exit than its destructor would.
        let mut job = ManuallyDrop::new(Job::new(self.input.load()?, &self.generations, self.resources.settings())?);
        signals::defer(true);
        let stop = self.advance(&mut job, &mut results)?;
        results.finish(&job, stop)
    }

    /// Advances to the end, or says what stopped it. Prints every frame but the last.
    fn advance(&self, job: &mut Job, results: &mut Results) -> Result<Option<Error>> {
        let start = job.universe.generation().clone();
        let deadline = self.timeout.and_then(|timeout| results.began.checked_add(timeout));
        if self.output.path().is_some() || self.checkpoint.is_some() {
            crate::output::stalled::give_up_after(deadline);
        }
        let mut gauge = Gauge::new("generation", &start, &job.end);
        // With frames, a first leg of no generations lets the engine refuse the job before anything is printed.
        let mut leg = if self.every.is_some() { BigUint::ZERO } else { self.generations.clone() };
        loop {
            let from = job.universe.generation().clone();
            let control = signals::control(deadline).on_progress(|universe| {
                gauge.show(universe.generation());
                if let Some(checkpoint) = &mut results.checkpoint {
                    checkpoint.save_if_due(|| document(&job.notes, universe));
                }
            });
            match job.universe.advance_with(&leg, control) {
                Ok(()) if *job.universe.generation() == job.end => return Ok(None),
                Ok(()) => {}
                Err(refusal @ (Error::TooLarge { .. } | Error::Unsupported { .. }))
                    if *job.universe.generation() == start =>
                {
                    return Err(refusal).with_context(|| format!("cannot run {}", self.input.name()));
                }
                Err(stop) => {
                    if *job.universe.generation() == from && leg != BigUint::ZERO && self.every.is_some() {
                        results.frames.iter_mut().for_each(Frames::skip_last);
                    }
                    return Ok(Some(stop));
                }
            }
            leg = &job.end - job.universe.generation();
            if let (Some(frames), Some(every)) = (&mut results.frames, &self.every)
                && frames.print(&job.document(), job.universe.engine())?
            {
                leg = leg.min(every.clone());
            }
        }
    }
}

/// A universe on its way to some generation.
struct Job {
    universe: Universe,
    /// The input without its cells, which would otherwise be held twice.
    notes: Document,
    end: BigUint,
}

impl Job {
    fn new(input: Document, generations: &BigUint, settings: Settings) -> Result<Self> {
        let (mut notes, end) = (input.clone(), &input.generation + generations);
        notes.pattern = Pattern::default();
        let mut universe = Universe::from_document(input)?;
        universe.set_settings(settings);
        Ok(Self { universe, notes, end })
    }

    fn document(&self) -> Document {
        document(&self.notes, &self.universe)
    }
}

fn document(notes: &Document, universe: &Universe) -> Document {
    let mut document = notes.clone();
    (document.pattern, document.generation) = (universe.snapshot(), universe.generation().clone());
    document
}
