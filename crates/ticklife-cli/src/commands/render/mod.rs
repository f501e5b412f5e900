//! `ticklife render`

mod look;
mod values;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ticklife::picture::{self, Format, Options, Picture};
use ticklife::{BigUint, Error, Universe};

use super::{Status, stop_or_refusal};
use crate::console::progress::{self, Gauge};
use crate::input::Input;
use crate::output::{Destination, summary};
use crate::resources::{Resources, Timeout};
use crate::{console, signals};
use look::Look;
use ticklife::count::in_brief;

const EXAMPLES: &str = "\
Examples:
  ticklife render gosper-gun -n 30 -o gun.gif                an animation of 30 generations
  ticklife render gosper-gun -n 10^30 -o far.png             one generation, scaled to fit
  ticklife render lwss -o ship.gif --theme dark              a spaceship that loops without a jump
  ticklife render glider --sheet -o phases.svg               generations side by side
  ticklife render r-pentomino -n 1200 --graph -o graph.png   population against generation

Exit status: 0 done; 2 bad usage, bad input, a picture past the limits or a failed write;
3 stopped by --memory or --timeout; 130 interrupted. A picture that is stopped ends with the
last whole generation, and names it.";

/// Draw a pattern as a PNG, an SVG or an animated GIF, or plot its population
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("size", |size| size.help("The board's size in cells; --fit or --cell sets the picture's size")))]
pub struct Render {
    /// The picture: a .png or .svg of the last generation, or a .gif of them all; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// png, svg or gif, whatever the extension
    #[arg(long, value_name = "F", value_parser = values::format)]
    format: Option<Format>,

    /// Advance this far before the picture begins
    #[arg(long, value_name = "N", value_parser = ticklife::count::parse)]
    skip: Option<BigUint>,

    #[command(flatten)]
    look: Look,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    timeout: Timeout,
}

/// Why a picture ends early, and on which generation.
type Stop = Option<(Error, BigUint)>;

impl Render {
    pub fn execute(self) -> Result<Status> {
        let deadline = self.timeout.deadline();
        let (destination, format) = self.open()?;
        let mut options = self.look.options(format)?;
        let document = self.input.load()?;
        // A picture is made to be shared, so it does not name the input's folder.
        options.title = options.title.or_else(|| document.name.clone()).or_else(|| self.input.file_name());
        let universe = self.resources.universe(document)?;

        signals::defer(true);
        let recorded = self.record(universe, options, deadline);
        let (picture, start, mut stop) = recorded.with_context(|| format!("cannot draw {}", self.input.name()))?;
        write(&picture, &start, &destination, deadline, &mut stop)?;
        summary::note_background(&picture.universe().to_document());
        let Some((cause, generation)) = stop else { return Ok(Status::Done) };
        console::note(format_args!("{cause}; stopped at generation {}", ticklife::count::in_full(&generation)));
        Ok(Status::stopped_by(&cause))
    }

    fn open(&self) -> Result<(Destination, Format)> {
        let path = self.output.display();
        let format = self.format.or_else(|| Format::from_path(&self.output));
        let format =
            format.with_context(|| format!("{path}: name the picture .png, .svg or .gif, or give --format"))?;
        if self.output == Path::new("-") {
            let is_readable = format == Format::Svg || !io::stdout().is_terminal();
            ensure!(is_readable, "a terminal cannot show the picture; name a file, or redirect standard output");
            return Ok((Destination::StandardOutput, format));
        }
        Ok((Destination::open(&self.output)?, format))
    }

    /// Returns the picture with its first generation.
    fn record(
        &self,
        mut universe: Universe,
        mut options: Options,
        deadline: Option<Instant>,
    ) -> Result<(Picture, BigUint, Stop)> {
        let gauged = |from: &BigUint, to: &BigUint| {
            let mut gauge = Gauge::new("generation", from, to);
            signals::control(deadline).on_progress(move |universe| gauge.show(universe.generation()))
        };
        options.check(universe.topology())?;
        let mut stop = None;
        if let Some(skip) = &self.skip {
            let from = universe.generation().clone();
            if let Err(error) = universe.advance_with(skip, gauged(&from, &(&from + skip))) {
                (stop, options.generations) = (Some(stop_from(error, &universe, &from)?), Some(BigUint::ZERO));
            }
        }

        progress::activity("looking for a period");
        let start = universe.generation().clone();
        let mut picture = Picture::plan(universe, options.clone(), signals::control(deadline))?;
        let length = picture.end() - &start;
        if options.generations.as_ref().is_some_and(|asked| *asked != length) {
            console::note(format_args!("running {} generations, so that it loops", ticklife::count::in_full(&length)));
        }
        if options.every.is_none() && !look::is_still(&options) && *picture.every() > 1u8.into() {
            console::note(format_args!(
                "showing one generation in {}; --every changes that",
                in_brief(picture.every())
            ));
        }
        match picture.record(gauged(&start, &picture.end())) {
            Err(picture::Error::Stopped(error)) => stop = Some(stop_from(error, picture.universe(), &start)?),
            recorded => recorded?,
        }
        Ok((picture, start, stop))
    }
}

fn stop_from(error: Error, universe: &Universe, start: &BigUint) -> Result<(Error, BigUint)> {
    Ok((stop_or_refusal(error, universe, start)?, universe.generation().clone()))
}

/// An animation takes long to write, so it too can be stopped, unless it is all that a stopped run has left.
fn write(
    picture: &Picture,
    start: &BigUint,
    destination: &Destination,
    deadline: Option<Instant>,
    stop: &mut Stop,
) -> Result<()> {
    let mut gauge = None;
    let go_on = |generation: &BigUint| {
        let end = picture.universe().generation();
        gauge.get_or_insert_with(|| Gauge::new("drawing generation", start, end)).show(generation);
        let cancelled = signals::received().load(Ordering::Relaxed).then_some(Error::Cancelled);
        let late = deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Error::TimedOut);
        let cause = cancelled.or(late).filter(|_| stop.is_none());
        cause.map(|cause| *stop = Some((cause, generation.clone()))).is_none()
    };
    progress::activity("drawing");
    destination.write(|out| match picture.write(out, go_on) {
        // Bare, so that a closed pipe is known for what it is.
        Err(picture::Error::Io(error)) => Err(error.into()),
        written => Ok(written?),
    })
}
