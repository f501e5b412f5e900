//! The end of a run: writing what was asked for, and seeing that no work is lost.

use std::cell::LazyCell;
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::time::Instant;

use anyhow::Result;
use ticklife::format::{Document, Format};
use ticklife::{Error, Rule, Topology, count};

use super::checkpoint::Checkpoint;
use super::frames::Frames;
use super::job::Job;
use super::resume::Saved;
use crate::output::{self, Oversize, Target, WORTH_RESCUING, can_resume, summary};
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
    pub fn finish(mut self, job: &Job, stop: Option<Error>) -> Status {
        let was_long = self.began.elapsed() >= WORTH_RESCUING;
        let is_worth_rescuing = stop.is_some() || was_long;
        console::progress::activity("writing");
        // A summary alone needs no copy of the cells.
        let document = ManuallyDrop::new(LazyCell::new(|| job.document()));
        let mut outcome = self.write(job, &document, stop.as_ref());
        outcome.is_at_risk |= stop.is_some() && was_long && self.target.is_none();
        if outcome.is_at_risk && outcome.saved.is_none() && is_worth_rescuing {
            let rescued = outcome.check(output::rescue(&document, self.target.as_ref().and_then(Target::file)));
            outcome.saved = rescued.and_then(|path| Format::from_path(&path).map(|format| Saved { path, format }));
        }
        summary::note_background(job.universe.rule(), job.universe.generation());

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
            let oversize = if stopped { Oversize::UseOtherFormat } else { Oversize::Refuse };
            let format = if target.is_standard_output() && self.frames.is_some() {
                Some(target.format_for(document))
            } else {
                outcome.check(target.save(document, oversize)).map(|written| {
                    // Whoever gives a matrix and gets one back knows that it holds no generation.
                    let is_quiet = (document.format, written.format) == (Some(Format::Matrix), Format::Matrix)
                        && (target.is_standard_output() || is_plain_board(document));
                    if !is_quiet || written.loses_states(document) {
                        written.warn(document);
                    }
                    written.format
                })
            };
            match (format.filter(|&format| can_resume(format)), target.file()) {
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
