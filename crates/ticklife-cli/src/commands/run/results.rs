//! The end of a run: writing what was asked for, and seeing that no work is lost.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use ticklife::format::{Document, Format};
use ticklife::{EngineKind, Error};

use super::{Checkpoint, Frames, Job, Status};
use crate::output::{self, Oversize, Target, can_resume, summary};
use crate::{console, quantity, signals};

/// A finished run that took less is easier to repeat than its rescued file is to clear away.
const WORTH_RESCUING: Duration = Duration::from_secs(2);

pub struct Results {
    /// Where the last generation goes, unless only its summary is wanted.
    pub target: Option<Target>,
    pub checkpoint: Option<Checkpoint>,
    pub frames: Option<Frames>,
    pub json: bool,
    pub began: Instant,
}

/// What has become of the last generation so far.
#[derive(Default)]
struct Outcome {
    /// A file that the run can be resumed from.
    saved_in: Option<PathBuf>,
    /// Whether cells were asked for, and not written with all that resuming needs.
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

impl Results {
    pub fn finish(mut self, job: &Job, stop: Option<Error>) -> Result<Status> {
        let is_worth_rescuing = stop.is_some() || self.began.elapsed() >= WORTH_RESCUING;
        console::progress::activity("writing");
        let document = ManuallyDrop::new(job.document());
        let mut outcome = self.write(&document, job.universe.engine(), stop.is_some());
        if outcome.is_at_risk && outcome.saved_in.is_none() && is_worth_rescuing {
            outcome.saved_in = outcome.check(output::rescue(&document, self.target.as_ref().and_then(Target::file)));
        }
        summary::note_background(&document);

        let generation = quantity::in_full(&document.generation);
        if let Some(cause) = &stop {
            console::note(format_args!("{cause}; stopped at generation {generation}"));
        }
        if let Some(path) = outcome.saved_in.as_ref().filter(|_| stop.is_some() || outcome.has_failed) {
            let remaining = &job.end - &document.generation;
            console::note(match quantity::exactly(&remaining).filter(|_| stop.is_some()) {
                Some(remaining) => {
                    format!("to go on: ticklife run {} -n {remaining}", console::shell_word(&path.to_string_lossy()))
                }
                None => format!("generation {generation} is saved in {}", path.display()),
            });
        }
        Ok(match stop {
            _ if outcome.has_failed => Status::Failed,
            Some(cause) => Status::stopped_by(&cause),
            None => Status::Done,
        })
    }

    /// Files come first, since whoever reads standard output may go away or never catch up.
    fn write(&mut self, document: &Document, engine: EngineKind, stopped: bool) -> Outcome {
        let mut outcome = Outcome::default();
        if let Some(checkpoint) = &self.checkpoint {
            outcome.saved_in = outcome.check(checkpoint.save(document)).flatten().map(Path::to_owned);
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
                    // Whoever gives a matrix and gets one back knows what a matrix holds.
                    if (document.format, written.format) != (Some(Format::Matrix), Format::Matrix) {
                        written.warnings.iter().for_each(console::warning);
                    }
                    written.format
                })
            };
            if format.is_some_and(can_resume) {
                outcome.saved_in = target.file().map(Path::to_owned).or(outcome.saved_in.take());
            } else {
                outcome.is_at_risk |= stopped;
            }
        }
        if let Some(frames) = &mut self.frames {
            outcome.check(frames.print(document, engine));
        } else if self.json {
            outcome.check(summary::print(document, Some(engine)));
        }
        outcome
    }
}
