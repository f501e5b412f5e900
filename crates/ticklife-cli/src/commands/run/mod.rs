//! `ticklife run`

mod checkpoint;
mod csv;
mod explain;
mod frames;
mod results;
mod resume;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ticklife::format::Document;
use ticklife::{BigUint, Error, Pattern, Universe};

use super::{Status, stop_or_refusal};
use crate::console::progress::Gauge;
use crate::input::Input;
use crate::output::{self, Output, has_extension};
use crate::resources::{Resources, Timeout};
use crate::{quantity, signals};
use checkpoint::Checkpoint;
use frames::Frames;
use results::Results;

const CHECKPOINT_EVERY: Duration = Duration::from_secs(60);

const EXAMPLES: &str = "\
Examples:
  ticklife run board.txt -n 10 --every 1                 a matrix, and its next ten boards
  ticklife run r-pentomino -n 1103 --json                population and bounds
  ticklife run gosper-gun -n 10^30 -o far.mc             a far future, saved for Golly
  ticklife run random:1024x1024 --edges wrap -n 1e5      a soup on a torus
  ticklife run big.rle -n 2^40 --checkpoint saved.mc     a long run that survives a crash
  ticklife run saved.mc --until 2^40 -o far.mc           the rest of that run

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --memory or --timeout;
130 interrupted. A run that is stopped writes the last whole generation, and names it.";

/// Advance a pattern or board by exactly N generations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Run {
    /// How far to advance: 1000, 1_000, 1e6, 2^40, 10^100
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = ticklife::count::parse)]
    generations: BigUint,

    /// Advance to this generation, from whichever the input is at
    #[arg(long, value_name = "GENERATION", conflicts_with = "generations", value_parser = ticklife::count::parse)]
    until: Option<BigUint>,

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

    #[command(flatten)]
    timeout: Timeout,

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
            return explain::tell(&mut self.job()?, place, self.output.json);
        }
        let (began, deadline) = (Instant::now(), self.timeout.deadline());
        let names_csv = self.output.path().is_some_and(|path| has_extension(path, "csv"));
        ensure!(
            !(self.csv && names_csv && self.output.format.is_none()),
            "--csv prints to standard output, and -o names a file for the cells; to save the numbers, use > instead"
        );
        let target = self.output.open(self.output.json.then_some("--json").or(self.csv.then_some("--csv")))?;
        let checkpoint = self.checkpoint.as_deref().map(|path| Checkpoint::new(path, &self)).transpose()?;
        let mut results = Results { run: &self, target, checkpoint, frames: Frames::new(&self), began };

        // The system frees a large universe faster at exit than its destructor would.
        let mut job = ManuallyDrop::new(self.job()?);
        if let Some(checkpoint) = &mut results.checkpoint {
            checkpoint.begin(&job)?;
        }
        signals::defer(true);
        let stop = self.advance(&mut job, &mut results, deadline)?;
        Ok(results.finish(&job, stop))
    }

    fn job(&self) -> Result<Job> {
        let input = self.input.load()?;
        let end = self.until.clone().unwrap_or_else(|| &input.generation + &self.generations);
        ensure!(
            end >= input.generation,
            "{} is at generation {}, which is past --until {}",
            self.input.name(),
            ticklife::count::in_full(&input.generation),
            ticklife::count::in_full(&end)
        );
        let notes = without_cells(input.clone());
        Ok(Job { universe: self.resources.universe(input)?, notes, end })
    }

    fn writes_a_file(&self) -> bool {
        self.output.path().is_some() || self.checkpoint.is_some()
    }

    /// Advances to the end, or says what stopped it. Prints the frames before the end.
    fn advance(&self, job: &mut Job, results: &mut Results, deadline: Option<Instant>) -> Result<Option<Error>> {
        let start = job.universe.generation().clone();
        if self.writes_a_file() {
            output::stalled::give_up_after(deadline);
        }
        let mut gauge = Gauge::new("generation", &start, &job.end);
        // With frames, a first leg of no generations lets the engine refuse the job before anything is printed.
        let mut leg = if self.every.is_some() { BigUint::ZERO } else { &job.end - &start };
        loop {
            let control = signals::control(deadline).on_progress(|universe| {
                gauge.show(universe.generation());
                if let Some(checkpoint) = &mut results.checkpoint {
                    checkpoint.save_if_due(|| document(&job.notes, universe));
                }
                if let Some(frames) = &mut results.frames {
                    frames.reach(universe.generation());
                }
            });
            if let Err(error) = job.universe.advance_with(&leg, control) {
                let stop = stop_or_refusal(error, &job.universe, &start);
                return stop.map(Some).with_context(|| format!("cannot run {}", self.input.name()));
            }
            if *job.universe.generation() == job.end {
                return Ok(None);
            }
            leg = &job.end - job.universe.generation();
            if let (Some(frames), Some(every)) = (&mut results.frames, &self.every)
                && frames.print(&job.document(), job.universe.engine())?
            {
                // With --until, a run that was stopped goes on with the frames that it would have printed.
                let past = self.until.as_ref().map_or(BigUint::ZERO, |_| job.universe.generation() % every);
                leg = leg.min(every - past);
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
    fn document(&self) -> Document {
        document(&self.notes, &self.universe)
    }
}

fn without_cells(mut document: Document) -> Document {
    document.pattern = Pattern::default();
    document
}

fn document(notes: &Document, universe: &Universe) -> Document {
    let mut document = notes.clone();
    (document.pattern, document.generation) = (universe.snapshot(), universe.generation().clone());
    document
}
