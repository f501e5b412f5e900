//! The end of a run: writing what was asked for, and seeing that no work is lost.

use std::cell::LazyCell;
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::time::Instant;

use anyhow::{Result, anyhow};
use ticklife::format::{Document, Format, OutputFile};
use ticklife::{Error, Rule, Topology, count};

use super::checkpoint::Checkpoint;
use super::frames::Frames;
use super::job::Job;
use super::resume::Saved;
use crate::input::Input;
use crate::output::{self, Target, Unfit, WORTH_RESCUING, summary};
use crate::status::Status;
use crate::{console, signals};

pub struct Results<'a> {
    /// Where the last generation goes, unless only its summary is wanted.
    pub target: Option<Target>,
    pub checkpoint: Option<Checkpoint<'a>>,
    pub frames: Option<Frames>,
    pub began: Instant,
}

/// What has become of the last generation so far.
#[derive(Default)]
struct Outcome {
    saved: Option<Saved>,
    /// Whether the cells are worth keeping, and were not written with all that resuming needs.
    is_at_risk: bool,
    has_failed: bool,
}

impl Outcome {
    /// Reports a failure at once, so that the other results are still written.
    fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        let report = |error: &anyhow::Error| {
            if !output::is_closed_pipe(error) {
                console::error(error);
                (self.has_failed, self.is_at_risk) = (true, true);
            }
        };
        result.inspect_err(report).ok()
    }
}

impl Results<'_> {
    /// A run that goes on from its own output is adding to it, as it would to a checkpoint.
    pub fn claim_input(&mut self, input: &Input) -> Result<()> {
        let is_input = self.own_file().zip(input.file()).is_some_and(|(file, input)| file.is_at(&input));
        self.target.iter_mut().filter(|_| is_input).try_for_each(|target| target.destination.claim())
    }

    /// The file that `-o` names, unless that is the checkpoint too.
    fn own_file(&self) -> Option<&OutputFile> {
        let file = self.target.as_ref()?.ordinary_file()?;
        self.checkpoint.as_ref().is_none_or(|checkpoint| !file.is_at(checkpoint.path)).then_some(file)
    }

    /// Refuses, before the run, whatever could not be written after it.
    pub fn begin(&mut self, job: &Job) -> Result<()> {
        let mut start = job.notes.clone();
        start.pattern = job.universe.snapshot();
        let shown = self.frames.as_ref().and_then(|frames| frames.format_for(&start));
        shown.iter().try_for_each(|format| format.check_for_showing(&start)).map_err(|error| anyhow!("{error}"))?;
        if let Some(target) = self.target.as_ref().filter(|target| !target.is_standard_output() || shown.is_none()) {
            target.check_for_run(&start, &job.end)?;
            if target.check_against(&start)? {
                target.ordinary_file().into_iter().for_each(OutputFile::adopt);
            }
        }
        self.checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.begin(job, &start))
    }

    pub fn finish(mut self, job: &mut Job, stop: Option<Error>) -> Status {
        let was_long = self.began.elapsed() >= WORTH_RESCUING;
        let is_worth_rescuing = stop.is_some() || was_long;
        console::progress::activity("writing");
        // A summary alone needs no copy of the cells. A copy is written in the memory that the engine had.
        let is_lone_summary = self.target.is_none() && self.checkpoint.is_none();
        if !is_lone_summary || stop.is_some() && was_long {
            job.universe.release_engine();
        }
        let job = &*job;
        let document = ManuallyDrop::new(LazyCell::new(|| job.document()));
        let mut outcome = self.write(job, &document, stop.as_ref());
        outcome.is_at_risk |= stop.is_some() && was_long && self.target.is_none();
        if outcome.is_at_risk && outcome.saved.is_none() && is_worth_rescuing {
            let rescued = outcome.check(output::rescue(&document, self.target.as_ref().and_then(Target::file)));
            outcome.saved = rescued.and_then(|path| Format::from_path(&path).map(|format| Saved { path, format }));
        }
        let is_matrix = self.target.as_ref().is_some_and(|target| target.format_for(&job.notes) == Format::Matrix);
        if !is_matrix || job.run.output.json || job.run.csv {
            summary::note_background(job.universe.rule(), job.universe.generation());
        }

        let generation = count::in_full(job.universe.generation());
        if let Some(cause) = &stop {
            console::note(format_args!("{cause}; stopped at generation {generation}"));
        }
        if let Some(saved) = outcome.saved.take().filter(|_| stop.is_some() || outcome.has_failed) {
            console::note(match outcome.check(saved.command(&document, job)).flatten().filter(|_| stop.is_some()) {
                Some(command) => format!("to go on: {command}"),
                None => format!("generation {generation} is saved in {}", saved.path.display()),
            });
        }
        if outcome.has_failed { Status::Failed } else { stop.as_ref().map_or(Status::Done, Status::stopped_by) }
    }

    /// Files come first, since whoever reads standard output may go away or never catch up.
    fn write(
        &mut self,
        job: &Job,
        document: &LazyCell<Document, impl FnOnce() -> Document>,
        stop: Option<&Error>,
    ) -> Outcome {
        let (mut outcome, stopped) = (Outcome::default(), stop.is_some());
        if let Some(checkpoint) = &mut self.checkpoint {
            outcome.saved = outcome.check(checkpoint.save(document));
        }
        if let Some(target) = &self.target {
            if target.is_standard_output() && io::stdout().is_terminal() && !stopped {
                // Let Ctrl-C end a flood.
                signals::defer(false);
            }
            self.own_file().into_iter().filter(|_| stopped).for_each(OutputFile::protect);
            let unfit = if stopped { Unfit::UseOtherFormat } else { Unfit::Refuse };
            let format = if target.is_standard_output() && self.frames.is_some() {
                Some(target.format_for(document))
            } else {
                outcome.check(target.save(document, unfit)).map(|written| {
                    // Whoever gives a matrix and gets one back knows that it holds no generation.
                    let is_quiet = (document.format, written.format) == (Some(Format::Matrix), Format::Matrix)
                        && (target.is_standard_output() || is_plain_board(document));
                    if !is_quiet {
                        written.warn();
                    }
                    written.format
                })
            };
            match (format.filter(|&format| format.holds_everything()), target.file()) {
                (Some(format), Some(path)) => outcome.saved = Some(Saved { path: path.into(), format }),
                (Some(_), None) => {}
                (None, _) => outcome.is_at_risk |= stopped,
            }
        }
        if let Some(frames) = &mut self.frames {
            outcome.check(frames.print_last(job, stop));
        }
        outcome
    }
}

/// Whether it is Life within dead edges, with no notes, as a bare matrix is read.
fn is_plain_board(document: &Document) -> bool {
    let size = document.topology.width().zip(document.topology.height());
    size.and_then(|(width, height)| Topology::board(width, height).ok()) == Some(document.topology)
        && document.rule == Rule::default()
        && (&document.name, &document.author, document.comments.len()) == (&None, &None, 0)
}
