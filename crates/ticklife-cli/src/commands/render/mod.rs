//! `ticklife render`

mod look;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ticklife::count::{in_brief, in_full};
use ticklife::picture::{self, Format, Options, Picture};
use ticklife::{BigUint, Error, Universe, count};

use crate::console::progress::{self, Gauge};
use crate::input::Input;
use crate::output::{Destination, summary};
use crate::resources::{Resources, Timeout};
use crate::status::{Status, stop_or_refusal};
use crate::{console, signals};
use look::Look;

const EXAMPLES: &str = "\
Examples:
  ticklife render gosper-gun -n 30 -o gun.gif                an animation of 30 generations
  ticklife render gosper-gun -n 10^30 -o far.png             one generation, scaled to fit
  ticklife render lwss -o ship.gif --theme dark              a spaceship that loops without a jump
  ticklife render glider --sheet -o phases.svg               generations side by side
  ticklife render pulsar --periods -o map.png                the period of each cell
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
    #[arg(long, value_name = "F")]
    format: Option<Format>,

    /// Advance this far before the picture begins
    #[arg(long, value_name = "N", value_parser = count::parse)]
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

impl Render {
    pub fn execute(self) -> Result<Status> {
        self.resources.limiting(|| self.work())
    }

    fn work(&self) -> Result<Status> {
        let deadline = self.timeout.deadline();
        let (destination, format) = self.open()?;
        let mut options = self.look.options(format)?;
        let document = self.timeout.while_reading(|| self.input.load())?;
        destination.check_is_not_source_of(&document)?;
        // A picture is made to be shared, so it does not name the input's folder.
        options.title = options.title.or_else(|| document.name.clone()).or_else(|| self.input.file_name());
        let universe = self.resources.universe(document)?;

        signals::defer(true);
        let recorded = self.record(universe, options, deadline);
        let (picture, stop) = recorded.with_context(|| format!("cannot draw {}", self.input.name()))?;
        let stop = stop.map(|cause| (cause, picture.universe().generation().clone()));
        let stop = write(&picture, &destination, deadline, stop)?;
        summary::note_background(picture.universe().rule(), picture.universe().generation());
        let Some((cause, generation)) = stop else { return Ok(Status::Done) };
        console::note(format_args!("{cause}; stopped at generation {}", in_full(&generation)));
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

    /// Returns the picture, and why it ends early if it does.
    fn record(
        &self,
        mut universe: Universe,
        mut options: Options,
        deadline: Option<Instant>,
    ) -> Result<(Picture, Option<Error>)> {
        let gauged = |from: &BigUint, to: &BigUint| {
            let mut gauge = Gauge::new("generation", from, to);
            signals::control(deadline).on_progress(move |universe| gauge.show(universe.generation()))
        };
        options.check(universe.topology())?;
        let mut stop = None;
        if let Some(skip) = &self.skip {
            let from = universe.generation().clone();
            if let Err(error) = universe.advance_with(skip, gauged(&from, &(&from + skip))) {
                stop = Some(stop_or_refusal(error, &universe, &from)?);
                options.generations = Some(BigUint::ZERO);
            }
        }

        progress::activity("looking for a period");
        let mut picture = Picture::plan(universe, options.clone(), signals::control(deadline))?;
        let length = picture.end() - picture.start();
        if options.generations.as_ref().is_some_and(|asked| *asked != length) {
            console::note(format_args!("running {} generations, so that it loops", in_full(&length)));
        }
        if options.every.is_none() && !options.is_still() && *picture.every() > 1u8.into() {
            let every = in_brief(picture.every());
            console::note(format_args!("showing one generation in {every}; --every changes that"));
        }
        match picture.record(gauged(picture.start(), &picture.end())) {
            Err(picture::Error::Stopped(error)) => {
                stop = Some(stop_or_refusal(error, picture.universe(), picture.start())?)
            }
            recorded => recorded?,
        }
        Ok((picture, stop))
    }
}

/// Why a picture ends early, and on which generation.
type Stop = Option<(Error, BigUint)>;

/// An animation takes long to write, so it too can be stopped, unless it is all that a stopped run has left.
fn write(picture: &Picture, destination: &Destination, deadline: Option<Instant>, earlier: Stop) -> Result<Stop> {
    let (mut gauge, mut stop) = (None, None);
    let go_on = |generation: &BigUint| {
        let end = picture.universe().generation();
        gauge.get_or_insert_with(|| Gauge::new("drawing generation", picture.start(), end)).show(generation);
        stop = signals::stop_cause(deadline).filter(|_| earlier.is_none()).map(|cause| (cause, generation.clone()));
        stop.iter().for_each(|_| destination.protect());
        stop.is_none()
    };
    earlier.iter().for_each(|_| destination.protect());
    progress::activity("drawing");
    destination.write(|out| match picture.write(out, go_on) {
        // Bare, so that a closed pipe is known for what it is.
        Err(picture::Error::Io(error)) => Err(error.into()),
        written => Ok(written?),
    })?;
    Ok(earlier.or(stop))
}
