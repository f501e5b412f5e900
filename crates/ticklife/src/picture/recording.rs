//! Running a universe for a picture, and writing the file.
//!
//! The view must hold every generation, so nothing can be drawn until the last is known. Their patterns are kept
//! meanwhile: that spares a second run, and a run that is stopped still has a picture.

use std::io::{BufWriter, Write};

use num_bigint::{BigInt, BigUint};
use num_traits::Euclid;

use super::canvas::Canvas;
use super::encode::{self, Gif};
use super::palette::Palette;
use super::schedule::Schedule;
use super::surface::{Surface, Text};
use super::svg::Svg;
use super::view::View;
use super::{Error, Format, Layout, Options, graph, sheet};
use crate::{Bounds, Control, Pattern, Universe, memory};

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
    start: BigUint,
    /// The generations to draw, with their cells. A graph has `populations` instead.
    frames: Vec<(BigUint, Pattern)>,
    populations: Vec<(BigUint, BigUint)>,
    /// The live cells of all the frames, each moved back by as much as the view has followed them.
    live: Option<Bounds>,
    /// The memory that all this takes.
    bytes: usize,
}

impl Picture {
    /// Chooses the generations to show, from the present one on. `control` can cut short the search for a period.
    ///
    /// Fails if the picture is already known to be past a limit.
    pub fn plan(universe: Universe, options: Options, control: Control) -> Result<Self, Error> {
        options.check(universe.topology())?;
        let (schedule, start) = (Schedule::new(&universe, &options, control), universe.generation().clone());
        let mut picture = Self {
            universe,
            options,
            schedule,
            start,
            frames: Vec::new(),
            populations: Vec::new(),
            live: None,
            bytes: 0,
        };
        // A still shows only its last generation, which may be smaller than its first.
        if !picture.options.is_still() || picture.start == picture.end() {
            picture.keep()?;
        }
        Ok(picture)
    }

    /// The generation at which the recording ends.
    pub fn end(&self) -> BigUint {
        &self.start + &self.schedule.length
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
    /// After [`Error::Stopped`] the picture can be written, and ends with the last whole generation. Kept generations
    /// have a limit on memory of their own, equal to the universe's.
    pub fn record(&mut self, mut control: Control) -> Result<(), Error> {
        let (end, limit) = (self.end(), memory::limit(self.universe.settings().memory));
        loop {
            let left = &end - self.universe.generation();
            let leg = if self.options.is_still() { &left } else { (&left).min(&self.schedule.step) };
            let relay = control.without_observer().on_progress(|universe| control.report(universe));
            let advanced = if *leg == BigUint::ZERO { Ok(()) } else { self.universe.advance_with(leg, relay) };
            self.keep()?;
            advanced?;
            if *self.universe.generation() == end {
                return Ok(());
            } else if self.bytes > limit {
                return Err(crate::Error::OutOfMemory.into());
            }
        }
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
            (self.frames, self.live) = (Vec::new(), None);
        }
        let pattern = self.universe.snapshot();
        if let Some(bounds) = self.followed(&generation, &pattern).bounds() {
            self.live = Some(self.live.as_ref().map_or_else(|| bounds.clone(), |live| live.hull(&bounds)));
        }
        self.bytes += pattern.bytes();
        self.frames.push((generation, pattern));
        self.view(self.schedule.frames(&self.options)?, 0).map(drop)
    }

    fn view(&self, frames: usize, caption_width: i32) -> Result<View, Error> {
        View::new(&self.options, self.universe.topology(), self.live.as_ref(), frames, caption_width)
    }

    /// How far the view has moved by this generation: two numerators and their denominator.
    fn drift(&self, generation: &BigUint) -> (BigInt, BigInt, u64) {
        let ((dx, dy, period), age) = (self.schedule.drift, BigInt::from(generation - &self.start));
        (&age * dx, age * dy, period)
    }

    /// The cells of a generation, moved back by as many whole cells as the view has.
    fn followed(&self, generation: &BigUint, pattern: &Pattern) -> Pattern {
        let (dx, dy, parts) = self.drift(generation);
        pattern.translate(-dx.div_euclid(&parts.into()), -dy.div_euclid(&parts.into()))
    }

    /// Writes the file. `go_on` is told the generation of each frame of an animation but the last, and can end the
    /// animation on that frame by returning false.
    pub fn write(&self, out: impl Write, go_on: impl FnMut(&BigUint) -> bool) -> Result<(), Error> {
        let (palette, mut out) = (Palette::new(&self.options, self.universe.rule()), BufWriter::new(out));
        let captions = Vec::from_iter(
            self.frames
                .iter()
                .filter(|_| self.options.layout == Layout::Sheet)
                .map(|frame| sheet::caption(&self.start, &frame.0)),
        );
        let caption_width = captions.iter().map(|caption| Text::label(caption).width()).max().unwrap_or(0);
        let view = (self.options.layout != Layout::Graph)
            .then(|| self.view(self.frames.len().max(1), caption_width))
            .transpose()?;
        let size = view.as_ref().map_or_else(|| graph::size(&self.options), |view| Ok(view.size))?;
        match (self.options.format, &view) {
            (Format::Gif, Some(view)) if self.options.is_animation() => {
                self.animate(view, &palette, Gif::new(size, &palette, &mut out)?, go_on)?
            }
            (Format::Svg, _) => {
                let svg = self.drawn(Svg::new(size, &palette, self.options.title.as_deref()), size, view, &captions);
                out.write_all(svg.finish().as_bytes())?;
            }
            (Format::Png, _) => {
                encode::png(&self.drawn(Canvas::new(size, &palette), size, view, &captions), &palette, &mut out)?
            }
            (Format::Gif, _) => {
                let mut gif = Gif::new(size, &palette, &mut out)?;
                gif.add(&self.drawn(Canvas::new(size, &palette), size, view, &captions), LAST_FRAME_SECONDS)?;
                gif.finish()?;
            }
        }
        Ok(out.flush()?)
    }

    /// Any picture but an animation. Only a graph has no view.
    fn drawn<S: Surface>(&self, mut surface: S, size: (u16, u16), view: Option<View>, captions: &[String]) -> S {
        let Some(view) = view else {
            graph::draw(&mut surface, size, self.options.title.as_deref(), &self.populations);
            return surface;
        };
        let is_outlined = self.universe.topology().is_plane();
        for (index, (generation, pattern)) in self.frames.iter().enumerate() {
            let place =
                |sheet: &sheet::Sheet| sheet.place(&mut surface, index, view.panel, &captions[index], is_outlined);
            let at = view.sheet.as_ref().map_or((0, 0), place);
            view.draw(&mut surface, at, pattern, self.drift(generation));
        }
        surface
    }

    fn animate(
        &self,
        view: &View,
        palette: &Palette,
        mut gif: Gif<impl Write>,
        mut go_on: impl FnMut(&BigUint) -> bool,
    ) -> Result<(), Error> {
        let mut canvas = Canvas::new(view.size, palette);
        // Every frame inks the same pixels, so nothing of the one before is left.
        let mut pixels_of = |(generation, pattern): &(BigUint, Pattern)| {
            view.draw(&mut canvas, (0, 0), pattern, self.drift(generation));
            canvas.pixels.clone()
        };
        // A last frame that repeats the first is left out, since the first comes next.
        let loops = matches!(&self.frames[..], [first, .., last] if pixels_of(first) == pixels_of(last));
        let frames = &self.frames[..self.frames.len() - usize::from(loops)];
        for (index, (generation, pattern)) in frames.iter().enumerate() {
            view.draw(&mut canvas, (0, 0), pattern, self.drift(generation));
            let is_last = index + 1 == frames.len() || !go_on(generation);
            let rest = if is_last && !loops { LAST_FRAME_SECONDS } else { 0.0 };
            gif.add(&canvas, self.options.fps.recip().max(rest))?;
            if is_last {
                break;
            }
        }
        Ok(gif.finish()?)
    }
}
