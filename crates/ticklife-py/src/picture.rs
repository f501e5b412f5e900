//! Pictures, for files and for a notebook's display.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ticklife::picture::{Colours, Layout, Options, Picture, Zoom, parse_colour};
use ticklife::{BigUint, Bounds, Settings, Universe};

use crate::errors::{OrRaise, choose, invalid};
use crate::job::{self, Resources};
use crate::save;
use crate::state::{self, Sides, State};

/// The options of `Universe.render`, from a dictionary that has them all.
fn options(look: &Bound<PyAny>) -> PyResult<Options> {
    let layouts =
        [("cells", Layout::Cells), ("sheet", Layout::Sheet), ("graph", Layout::Graph), ("periods", Layout::Periods)];
    let themes = [("light", Colours::LIGHT), ("dark", Colours::DARK)];
    let text = |name| look.get_item(name)?.extract::<Option<String>>();
    let colour = |name| {
        let parse = |text: String| parse_colour(&text).map_err(|error| invalid(format!("{name}={text:?}: {error}")));
        text(name)?.map(parse).transpose()
    };
    // A cell is 2^-shrink times so many pixels.
    let zoom = |(pixels, shrink)| if shrink == 0 { Zoom::In(pixels) } else { Zoom::Out(shrink) };
    let mut options = Options::default();
    options.format = look.get_item("format")?.extract::<&str>()?.parse().or_raise()?;
    options.layout = choose("layout", look.get_item("layout")?.extract()?, &layouts)?;
    options.generations = look.get_item("generations")?.extract()?;
    options.every = look.get_item("every")?.extract()?;
    options.fps = look.get_item("fps")?.extract()?;
    options.region = look.get_item("region")?.extract::<Option<Sides>>()?.map(state::bounds);
    options.zoom = look.get_item("cell")?.extract::<Option<(u16, u32)>>()?.map(zoom);
    options.fit = look.get_item("fit")?.extract()?;
    options.columns = look.get_item("columns")?.extract()?;
    options.grid_lines = look.get_item("grid_lines")?.extract()?;
    options.title = text("title")?;
    let theme = text("theme")?.map(|name| choose("theme", &name, &themes)).transpose()?;
    options.colours = Colours::chosen(theme, colour("alive")?, colour("dead")?);
    Ok(options)
}

#[pyfunction]
pub fn render<'py>(
    state: State,
    look: &Bound<'py, PyAny>,
    resources: Resources,
    path: Option<PathBuf>,
) -> PyResult<Bound<'py, PyBytes>> {
    let (py, options) = (look.py(), options(look)?);
    let file = path.map(|path| save::open(py, &path)).transpose()?;
    let notes = py.detach(|| state.document());
    file.iter().try_for_each(|file| file.check_may_replace(&notes, None)).or_raise()?;
    // A picture may show a margin around the grid.
    if let Some(region) = options.region.as_ref().filter(|region| notes.topology.clip(region).is_none()) {
        notes.topology.check_contains(region).or_raise()?;
    }
    let picture = draw(py, py.detach(|| state.universe_with(resources.settings)), options, resources.timeout)?;
    if let Some(file) = file {
        let bytes = picture.as_bytes().to_vec();
        save::write(py, file.into(), move |out| Ok(out.write_all(&bytes)?))?;
    }
    Ok(picture)
}

#[pyfunction]
pub fn display(py: Python<'_>, state: State) -> PyResult<Bound<'_, PyBytes>> {
    for_notebook(py, py.detach(|| state.universe_with(Settings::default())))
}

/// A PNG of a size that suits a notebook.
pub fn for_notebook(py: Python<'_>, universe: Universe) -> PyResult<Bound<'_, PyBytes>> {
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
    let file = job::run(py, move |cancel| Picture::make(universe, options, job::control(cancel, timeout)).or_raise())?;
    Ok(PyBytes::new(py, &file))
}
