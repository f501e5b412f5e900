//! Running a universe for a picture, and writing the file.
//!
//! The view must hold every generation, so nothing can be drawn until the last is known. Their patterns are kept
//! meanwhile: that spares a second run, and a run that is stopped still has a picture.

use std::io::{self, BufWriter, Write};

use num_bigint::BigUint;

use super::canvas::Canvas;
use super::encode::{self, Gif};
use super::error::require;
use super::legend::Legend;
use super::palette::Palette;
use super::schedule::Schedule;
use super::surface::{Surface, Text};
use super::svg::Svg;
use super::view::{self, Frame, View};
use super::{Error, Format, Layout, Options, graph, sheet};
use crate::analysis::period_map;
use crate::stop_check::StopCheck;
use crate::{Bounds, Control, Tiling, Topology, Universe, memory};

/// The bytes that drawing may take under any limit, which are enough for a picture of the usual size.
const UNCOUNTED_PIXELS: usize = 12 << 20;
const USUAL_FPS: f64 = 10.0;
/// An animation that does not loop rests this long on its last frame, so that starting again looks meant.
const LAST_FRAME_SECONDS: f64 = 1.0;

/// One generation, an animation, a sheet or a graph: planned, then recorded, then written.
///
/// ```
/// use ticklife::picture::{Format, Options, Picture};
/// use ticklife::{Control, Universe};
///
/// let mut options = Options::default();
/// options.format = Format::Gif;
/// let mut picture = Picture::plan(Universe::load("pulsar")?, options, Control::default())?;
/// assert_eq!(picture.end(), 3u8.into());
/// picture.record(Control::default())?;
///
/// let mut file = Vec::new();
/// picture.write(&mut file, |_generation| true)?;
/// assert!(file.starts_with(b"GIF89a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Picture {
    universe: Universe,
    options: Options,
    schedule: Schedule,
    /// A graph has `populations` instead.
    frames: Vec<Frame>,
    populations: Vec<(BigUint, BigUint)>,
    /// In a map of periods, the one that each state of its frame stands for, from state 1 on.
    periods: Option<Vec<u64>>,
    /// The live cells of all the frames, each moved back by as much as the view has followed them.
    live: Option<Bounds>,
    /// The memory that all this takes.
    bytes: usize,
    /// The most memory for the engine, the generations that are kept and the pixels together.
    limit: usize,
}

impl Options {
    /// Refuses what would be refused for any pattern on this grid, so that no run need be wasted on it.
    pub fn check(&self, topology: &Topology) -> Result<(), Error> {
        let is_playable = self.fps.is_none_or(|fps| (0.01..=50.0).contains(&fps));
        require(is_playable, || "the rate must be from 0.01 to 50 frames a second".into())?;
        require(self.every != Some(BigUint::ZERO), || "the step must be at least 1 generation".into())?;
        require(self.columns != Some(0), || "a sheet must have at least 1 column".into())?;
        let is_empty = |region: &Bounds| region.right < region.left || region.bottom < region.top;
        require(!self.region.as_ref().is_some_and(is_empty), || "the region has no cells".into())?;
        if let Some((width, height)) = self.fit {
            view::check_size(&width.into(), &height.into())?;
        }
        let frames = Schedule::straight(BigUint::ZERO, self).frames(self)?;
        match self.layout {
            Layout::Graph => graph::size(self).map(drop),
            _ => View::new(self, topology, Tiling::Squares, None, frames, 0).map(drop),
        }
    }
}

impl Picture {
    /// Plans, records and writes a picture in one call. If `control` or a limit stops it, there is no picture.
    pub fn make(universe: Universe, options: Options, control: Control) -> Result<Vec<u8>, Error> {
        let stop_check = control.stop_check();
        let mut picture = Self::plan(universe, options, control.without_observer())?;
        picture.record(control)?;
        let (mut file, mut outcome) = (Vec::new(), Ok(()));
        picture.write(&mut file, |_| {
            outcome = stop_check.check();
            outcome.is_ok()
        })?;
        Ok(outcome.map(|()| file)?)
    }

    /// Chooses the generations to show, from the present one on. `control` can cut short the search for a period.
    ///
    /// Fails if the picture is already known to be past a limit.
    pub fn plan(mut universe: Universe, options: Options, control: Control) -> Result<Self, Error> {
        options.check(universe.topology())?;
        let mut settings = universe.settings().clone();
        let limit = memory::limit(settings.memory);
        if !options.is_still() && options.layout != Layout::Graph {
            settings.memory = Some(limit / 2);
            universe.set_settings(settings);
        }
        let schedule = Schedule::new(&universe, &options, control);
        let mut picture = Self {
            universe,
            options,
            schedule,
            frames: Vec::new(),
            populations: Vec::new(),
            periods: None,
            live: None,
            bytes: 0,
            limit,
        };
        // A still shows only its last generation, which may be smaller than its first.
        if !picture.options.is_still() || picture.schedule.length == BigUint::ZERO {
            picture.keep()?;
        }
        Ok(picture)
    }

    /// The generation at which the recording begins.
    pub fn start(&self) -> &BigUint {
        &self.schedule.start
    }

    /// The generation at which the recording ends.
    pub fn end(&self) -> BigUint {
        &self.schedule.start + &self.schedule.length
    }

    /// The generations from one frame, panel or point to the next.
    pub fn every(&self) -> &BigUint {
        &self.schedule.step
    }

    /// The universe, at the generation that the recording has reached.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// Advances to the [`end`](Self::end), keeping what the picture needs.
    ///
    /// After [`Error::Stopped`] the picture can be written, and ends with the last whole generation. The generations
    /// that are kept may take half of the universe's limit on memory, and leave the other half to its engine.
    pub fn record(&mut self, control: Control) -> Result<(), Error> {
        let recorded = self.record_frames(control);
        // The pixels take the engine's place in memory.
        self.universe.release_engine();
        recorded
    }

    fn record_frames(&mut self, mut control: Control) -> Result<(), Error> {
        let end = self.end();
        let stop_check = control.stop_check();
        loop {
            let left = &end - self.universe.generation();
            let leg = if self.options.is_still() { &left } else { (&left).min(&self.schedule.step) };
            let relay = control.without_observer().on_progress(|universe| control.report(universe));
            let advanced = if *leg == BigUint::ZERO { Ok(()) } else { self.universe.advance_with(leg, relay) };
            self.keep()?;
            advanced?;
            if *self.universe.generation() == end {
                return if self.options.layout == Layout::Periods { self.map_periods(&stop_check) } else { Ok(()) };
            } else if self.bytes > self.limit / 2 {
                return Err(crate::Error::OutOfMemory.into());
            }
        }
    }

    /// Replaces the only frame by the map of its cells' periods.
    fn map_periods(&mut self, stop_check: &StopCheck) -> Result<(), Error> {
        let (periods, map) = period_map(&self.universe, stop_check).map_err(|error| match error {
            crate::Error::Unsuitable(why) => Error::Refused(why),
            stop => stop.into(),
        })?;
        (self.periods, self.live, self.frames[0].1) = (Some(periods), map.bounds(), map);
        self.view(1, 0).map(drop)
    }

    /// Keeps the present generation, unless that has been done. Fails if it takes the picture past a limit.
    fn keep(&mut self) -> Result<(), Error> {
        let generation = self.universe.generation().clone();
        let last = self.frames.last().map(|frame| &frame.0).or(self.populations.last().map(|point| &point.0));
        if last == Some(&generation) {
            return Ok(());
        }
        if self.options.layout == Layout::Graph {
            let population = self.universe.population();
            self.bytes += (generation.bits() + population.bits()) as usize / 8;
            self.populations.push((generation, population));
            return Ok(());
        }
        if self.options.is_still() {
            (self.frames, self.live, self.bytes) = (Vec::new(), None, 0);
            self.universe.release_engine();
        }
        let pattern = self.universe.snapshot();
        let [dx, dy] = self.schedule.shift(&generation, 1);
        if let Some(bounds) = pattern.translate(-dx, -dy).bounds() {
            self.live = Some(self.live.as_ref().map_or_else(|| bounds.clone(), |live| live.hull(&bounds)));
        }
        self.bytes += pattern.bytes();
        self.frames.push((generation, pattern));
        self.view(self.schedule.frames(&self.options)?, 0).map(drop)
    }

    fn view(&self, frames: usize, caption_width: i32) -> Result<View, Error> {
        let topology = self.universe.topology();
        let tiling = self.universe.rule().tiling(topology);
        let view = View::new(&self.options, topology, tiling, self.live.as_ref(), frames, caption_width)?;
        let kept = if self.options.is_still() { self.bytes } else { self.limit / 2 };
        let room = self.limit.saturating_sub(kept).saturating_add(self.limit / 4).max(UNCOUNTED_PIXELS);
        memory::check(view.drawing_bytes(&self.options, frames), room)?;
        Ok(view)
    }

    /// Writes the file. `go_on` is told the generation of each frame of an animation but the last, and can end the
    /// animation on that frame by returning false.
    pub fn write(&self, out: impl Write, mut go_on: impl FnMut(&BigUint) -> bool) -> Result<(), Error> {
        let mut out = BufWriter::new(out);
        self.encode(&mut out, &mut go_on)?;
        Ok(out.flush()?)
    }

    fn encode(&self, out: &mut dyn Write, go_on: &mut dyn FnMut(&BigUint) -> bool) -> Result<(), Error> {
        let palette = match &self.periods {
            Some(periods) => Palette::of_periods(&self.options, periods),
            None => Palette::new(&self.options, self.universe.rule()),
        };
        let title = self.options.title.as_deref();
        let view = || self.view(self.frames.len().max(1), self.caption_width());
        let view = (self.options.layout != Layout::Graph).then(view).transpose()?;
        let size = view.as_ref().map_or_else(|| graph::size(&self.options), |view| Ok(view.size))?;
        let legend = self.periods.as_ref().map(|periods| Legend::new(periods, size)).transpose()?;
        let size = legend.as_ref().map_or(size, |legend| legend.size);
        let draw = |surface: &mut dyn Surface| match &view {
            Some(view) => {
                view.draw(surface, &self.frames, &self.schedule);
                legend.iter().for_each(|legend| legend.draw(surface, &palette));
            }
            None => graph::draw(surface, size, title, &self.populations),
        };
        if self.options.format == Format::Svg {
            let mut svg = Svg::new(size, &palette, title);
            draw(&mut svg);
            return Ok(out.write_all(svg.finish().as_bytes())?);
        }
        let mut canvas = Canvas::new(size, &palette);
        if self.options.format == Format::Png {
            draw(&mut canvas);
            return Ok(out.write_all(&encode::png(&canvas, &palette).map_err(io::Error::other)?)?);
        }
        let mut gif = Gif::new(size, &palette, out)?;
        if let Some(view) = view.as_ref().filter(|_| self.options.is_animation()) {
            self.animate(view, canvas, &mut gif, go_on)?;
        } else {
            draw(&mut canvas);
            gif.add(&canvas, LAST_FRAME_SECONDS)?;
        }
        Ok(gif.finish()?)
    }

    /// The width of the widest caption, which only a sheet has.
    fn caption_width(&self) -> i32 {
        let captioned = self.frames.iter().filter(|_| self.options.layout == Layout::Sheet);
        captioned.map(|frame| Text::label(&sheet::caption(&self.schedule.start, &frame.0)).width()).max().unwrap_or(0)
    }

    fn animate(
        &self,
        view: &View,
        mut canvas: Canvas,
        gif: &mut Gif,
        go_on: &mut dyn FnMut(&BigUint) -> bool,
    ) -> io::Result<()> {
        // Every frame covers the same pixels, so nothing of the one before is left.
        let mut pixels_of = |index: usize| {
            view.draw(&mut canvas, &self.frames[index..=index], &self.schedule);
            canvas.pixels.clone()
        };
        // A last frame that repeats the first is left out, since the first comes next.
        let loops = self.frames.len() > 1 && pixels_of(0) == pixels_of(self.frames.len() - 1);
        let (count, seconds) = (self.frames.len() - usize::from(loops), self.options.fps.unwrap_or(USUAL_FPS).recip());
        for index in 0..count {
            view.draw(&mut canvas, &self.frames[index..=index], &self.schedule);
            if index + 1 == count || !go_on(&self.frames[index].0) {
                return gif.add(&canvas, if loops { seconds } else { seconds.max(LAST_FRAME_SECONDS) });
            }
            gif.add(&canvas, seconds)?;
        }
        Ok(())
    }
}
