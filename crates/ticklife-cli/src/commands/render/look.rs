//! The options that say what a picture shows, and how it looks.

use anyhow::{Result, ensure};
use ticklife::picture::{Colours, Format, Layout, Options, Zoom, parse_colour};
use ticklife::{BigInt, BigUint, Bounds, count};

use crate::{console, quantity};

#[derive(clap::Args)]
pub struct Look {
    /// How far to advance [default: 0 for a still; else one period, or 100 frames, 12 panels or 1000 points]
    #[arg(short = 'n', long, value_name = "N", value_parser = count::parse)]
    generations: Option<BigUint>,

    /// The generations from one frame, panel or point to the next [default: 1, or more on a long run]
    #[arg(long, value_name = "K", value_parser = quantity::positive_count)]
    every: Option<BigUint>,

    /// Put successive generations side by side
    #[arg(long)]
    sheet: bool,

    /// Plot population against generation
    #[arg(long, conflicts_with_all = ["sheet", "region", "cell", "grid_lines", "no_grid_lines"])]
    graph: bool,

    /// Colour each cell of an oscillator by its own period
    #[arg(long, conflicts_with_all = ["sheet", "graph", "alive"])]
    periods: bool,

    /// The cells to show; 0,0 is in the middle of a board, so one 10 wide runs from -5 to 4 [default: all that ever live, or the whole board]
    #[arg(long, help_heading = "Look", value_name = "LEFT,TOP,RIGHT,BOTTOM")]
    #[arg(allow_hyphen_values = true, value_parser = region)]
    region: Option<Bounds>,

    /// A cell's size in pixels, as in 8, or 1/8 for eight cells to a pixel [default: to fit]
    #[arg(long, help_heading = "Look", value_name = "PIXELS", value_parser = cell)]
    cell: Option<Zoom>,

    /// The pixels to fit the picture into [default: 1200x1200; a graph is 960x540]
    #[arg(long, help_heading = "Look", value_name = "WxH", conflicts_with = "cell", value_parser = pixels)]
    fit: Option<(u32, u32)>,

    /// An animation's frames a second, up to 50 [default: 10]
    #[arg(long, help_heading = "Look", value_name = "RATE")]
    fps: Option<f64>,

    /// The panels in a row of a sheet
    #[arg(long, help_heading = "Look", value_name = "C", requires = "sheet")]
    columns: Option<u32>,

    /// Dark cells on white, or light cells on near black [default: the rule's own colours, or light]
    #[arg(long, help_heading = "Look", ignore_case = true)]
    theme: Option<Theme>,

    /// The colour of live cells, as in navy or 1b3a5c
    #[arg(long, help_heading = "Look", value_name = "COLOUR", value_parser = parse_colour)]
    alive: Option<[u8; 3]>,

    /// The colour of dead cells
    #[arg(long, help_heading = "Look", value_name = "COLOUR", value_parser = parse_colour)]
    dead: Option<[u8; 3]>,

    /// Draw lines between cells of 3 pixels or more [default: of 6 or more]
    #[arg(long, help_heading = "Look", overrides_with = "no_grid_lines")]
    grid_lines: bool,

    /// Draw no lines between cells
    #[arg(long, help_heading = "Look")]
    no_grid_lines: bool,

    /// A graph's heading, and an SVG's title [default: the pattern's name]
    #[arg(long, help_heading = "Look", value_name = "TEXT")]
    title: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Theme {
    Light,
    Dark,
}

impl Look {
    pub fn options(&self, format: Format) -> Result<Options> {
        let mut options = Options::default();
        options.format = format;
        options.layout = match (self.sheet, self.graph) {
            (true, _) => Layout::Sheet,
            (_, true) => Layout::Graph,
            _ if self.periods => Layout::Periods,
            _ => Layout::Cells,
        };
        ensure!(self.every.is_none() || !options.is_still(), "--every needs a .gif, --sheet or --graph");
        let shows_title = self.graph || format == Format::Svg;
        ensure!(self.title.is_none() || shows_title, "--title needs an .svg or --graph");
        if self.fps.is_some() && !options.is_animation() {
            console::warning("--fps applies only to an animated GIF");
        }
        (options.generations, options.every) = (self.generations.clone(), self.every.clone());
        (options.region, options.zoom, options.fit) = (self.region.clone(), self.cell, self.fit);
        (options.columns, options.title) = (self.columns, self.title.clone());
        options.fps = self.fps;
        options.grid_lines = (self.grid_lines || self.no_grid_lines).then_some(self.grid_lines);
        let theme = self.theme.map(|theme| match theme {
            Theme::Light => Colours::LIGHT,
            Theme::Dark => Colours::DARK,
        });
        options.colours = Colours::chosen(theme, self.alive, self.dead);
        if options.colours.is_some_and(|colours| !colours.has_contrast()) {
            console::warning("live cells will hardly show against dead ones; change --alive or --dead");
        }
        Ok(options)
    }
}

/// `8` pixels for a cell, or `1/8` for eight cells to a pixel.
fn cell(text: &str) -> Result<Zoom, String> {
    let zoom = match text.trim().strip_prefix("1/") {
        Some(cells) => {
            let power_of_two = count::parse(cells).ok().filter(|cells| cells.count_ones() == 1);
            power_of_two.map(|cells| Zoom::Out(cells.bits() as u32 - 1))
        }
        None => text.trim().parse().ok().filter(|&pixels| pixels > 0).map(Zoom::In),
    };
    zoom.ok_or_else(|| "expected pixels from 1 to 65535, or one over a power of two, as in 1/8 or 1/2^20".into())
}

fn pixels(text: &str) -> Result<(u32, u32), String> {
    quantity::size(text).map_err(|_| "expected a width and a height in pixels, as in 800x600".into())
}

/// The left, top, right and bottom cells, as the bounds in JSON give them.
fn region(text: &str) -> Result<Bounds, String> {
    let coordinate = |text: &str| match text.trim().strip_prefix('-') {
        Some(distance) => count::parse(distance).ok().map(|distance| -BigInt::from(distance)),
        None => count::parse(text).ok().map(BigInt::from),
    };
    let sides =
        text.split(',').map(coordinate).collect::<Option<Vec<_>>>().and_then(|sides| <[_; 4]>::try_from(sides).ok());
    match sides.ok_or("expected the left, top, right and bottom cells, as in -10,-5,40,20")? {
        [left, top, right, bottom] if left <= right && top <= bottom => Ok(Bounds { left, top, right, bottom }),
        _ => Err("the left and top come first, and cannot be past the right and bottom".into()),
    }
}
