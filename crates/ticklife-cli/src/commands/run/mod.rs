//! `ticklife run`

mod checkpoint;
mod explain;
mod frames;
mod job;
mod options;
mod results;
mod resume;

use std::mem::ManuallyDrop;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ticklife::{BigUint, Error};

use crate::console::progress::Gauge;
use crate::output::{self, has_extension};
use crate::signals;
use crate::status::{Status, stop_or_refusal};
use checkpoint::Checkpoint;
use frames::Frames;
use job::Job;
pub use options::Run;
use results::Results;

impl Run {
    pub fn execute(self) -> Result<Status> {
        self.resources.limiting(|| self.work())
    }

    fn work(&self) -> Result<Status> {
        if let Some(place) = self.explain {
            return explain::tell(Job::new(self, self.timeout.while_reading(|| self.input.load())?)?, place)
                .map(|()| Status::Done);
        }
        let (began, deadline) = (Instant::now(), self.timeout.deadline());
        let names_csv = self.output.path().is_some_and(|path| has_extension(path, "csv"));
        ensure!(
            !(self.csv && names_csv && self.output.format.is_none()),
            "--csv prints to standard output, and -o names a file for the cells; to save the numbers, use > instead"
        );
        let target = self.output.open(self.output.json.then_some("--json").or(self.csv.then_some("--csv")))?;
        let checkpoint = self.checkpoint.as_deref().map(|path| Checkpoint::new(path, self)).transpose()?;
        let mut results = Results { target, checkpoint, frames: Frames::new(self), began };
        results.claim_input(&self.input)?;

        // The system frees a large universe faster at exit than its destructor would.
        let mut job = ManuallyDrop::new(Job::new(self, self.timeout.while_reading(|| self.input.load())?)?);
        results.begin(&job)?;
        signals::defer(true);
        let stop = self.advance(&mut job, &mut results, deadline)?;
        Ok(results.finish(&mut job, stop))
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
                    checkpoint.save_if_due(universe, &job.notes);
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
                && frames.print(job)?
            {
                // With --until, a run that was stopped goes on with the frames that it would have printed.
                let past = self.until.as_ref().map_or(BigUint::ZERO, |_| job.universe.generation() % every);
                leg = leg.min(every - past);
            }
        }
    }
}
