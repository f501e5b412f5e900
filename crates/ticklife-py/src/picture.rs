//! Pictures, for files and for a notebook's display.

use std::sync::atomic::Ordering;
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ticklife::picture::{Colours, Format, Layout, Options, Picture, Zoom};
use ticklife::{BigUint, Bounds, Error, Universe};

use crate::errors::{OrRaise, choose, invalid};
use crate::job::{self, Resources};
use crate::state::{self, Sides, State};

/// The options of `Universe.render`, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    format: String,
    layout: String,
    generations: Option<BigUint>,
    every: Option<BigUint>,
    fps: Option<f64>,
    region: Option<Sides>,
    /// A cell is 2^-shrink times so many pixels.
    cell: Option<(u16, u32)>,
    fit: Option<(u32, u32)>,
    columns: Option<u32>,
    grid_lines: Option<bool>,
    theme: Option<String>,
    alive: Option<String>,
    dead: Option<String>,
    title: Option<String>,
}

impl Look {
    fn options(self) -> PyResult<Options> {
        let formats = [("png", Format::Png), ("svg", Format::Svg), ("gif", Format::Gif)];
        let layouts = [("cells", Layout::Cells), ("sheet", Layout::Sheet), ("graph", Layout::Graph)];
        let mut options = Options::default();
        options.format = choose("a picture's format", &self.format, &formats)?;
        options.layout = choose("layout", &self.layout, &layouts)?;
        (options.generations, options.every) = (self.generations, self.every);
        options.fps = self.fps.unwrap_or(options.fps);
        options.region = self.region.map(state::bounds);
        options.zoom = self.cell.map(|(pixels, shrink)| if shrink == 0 { Zoom::In(pixels) } else { Zoom::Out(shrink) });
        (options.fit, options.columns, options.grid_lines, options.title) =
            (self.fit, self.columns, self.grid_lines, self.title);
        if self.theme.is_some() || self.alive.is_some() || self.dead.is_some() {
            let themes = [("light", Colours::LIGHT), ("dark", Colours::DARK)];
            let colours = options.colours.insert(choose("theme", self.theme.as_deref().unwrap_or("light"), &themes)?);
            colours.alive = self.alive.map_or(Ok(colours.alive), colour)?;
            colours.dead = self.dead.map_or(Ok(colours.dead), colour)?;
        }
        Ok(options)
    }
}

fn colour(text: String) -> PyResult<[u8; 3]> {
    match csscolorparser::parse(&text).map(|colour| colour.to_rgba8()) {
        Ok([red, green, blue, u8::MAX]) => Ok([red, green, blue]),
        _ => Err(invalid(format!("{text:?} is not an opaque colour as CSS writes it, such as navy or #1b3a5c"))),
    }
}

#[pyfunction]
pub fn render(py: Python<'_>, state: State, look: Look, resources: Resources) -> PyResult<Bound<'_, PyBytes>> {
    draw(py, py.detach(|| state.universe_with(resources.settings)), look.options()?, resources.timeout)
}

/// A PNG of a size that suits a notebook.
pub fn display(py: Python<'_>, universe: Universe) -> PyResult<Bound<'_, PyBytes>> {
    const FIT: (u32, u32) = (640, 480);
    const MARGIN: u32 = 4;
    const LARGEST_CELL: u32 = 20;
    let shown = py.detach(|| universe.topology().bounds().or_else(|| universe.bounds()));
    let side = |length: fn(&Bounds) -> BigUint, most: u32| {
        let pixels = (shown.as_ref().map_or(8u8.into(), length) + MARGIN) * LARGEST_CELL;
        u32::try_from(pixels).map_or(most, |pixels| pixels.min(most))
    };
    let mut options = Options::default();
    options.fit = Some((side(Bounds::width, FIT.0), side(Bounds::height, FIT.1)));
    draw(py, universe, options, None)
}

fn draw(py: Python<'_>, universe: Universe, options: Options, timeout: Option<f64>) -> PyResult<Bound<'_, PyBytes>> {
    let file = job::run(py, move |cancel| {
        let began = Instant::now();
        let left = || timeout.map(|seconds| (seconds - began.elapsed().as_secs_f64()).max(0.0));
        let mut picture = Picture::plan(universe, options, job::control(cancel, left())).or_raise()?;
        picture.record(job::control(cancel, left())).or_raise()?;
        // An animation that is cut short is still a whole file, so the writer does not call that an error.
        let (mut file, mut is_late) = (Vec::new(), false);
        let go_on = |_: &BigUint| {
            is_late = left() == Some(0.0);
            !is_late && !cancel.load(Ordering::Relaxed)
        };
        picture.write(&mut file, go_on).or_raise()?;
        if is_late { Err(Error::TimedOut).or_raise() } else { Ok(file) }
    })?;
    Ok(PyBytes::new(py, &file))
}
