//! The options that say what a picture shows, and how it looks.

use anyhow::{Result, ensure};
use ticklife::picture::{Colours, Format, Layout, Options, Zoom};
use ticklife::{BigUint, Bounds};

use super::values;
use crate::{console, quantity};

#[derive(clap::Args)]
pub struct Look {
    /// How far to advance [default: 0 for a still; else one period, or 100 frames, 12 panels or 1000 points]
    #[arg(short = 'n', long, value_name = "N", value_parser = ticklife::count::parse)]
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

    /// The cells to show; 0,0 is in the middle of a board, so one 10 wide runs from -5 to 4 [default: all that ever live, or the whole board]
    #[arg(long, help_heading = "Look", value_name = "LEFT,TOP,RIGHT,BOTTOM")]
    #[arg(allow_hyphen_values = true, value_parser = values::region)]
    region: Option<Bounds>,

    /// A cell's size in pixels, as in 8, or 1/8 for eight cells to a pixel [default: to fit]
    #[arg(long, help_heading = "Look", value_name = "PIXELS", value_parser = values::cell)]
    cell: Option<Zoom>,

    /// The pixels to fit the picture into [default: 1200x1200; a graph is 960x540]
    #[arg(long, help_heading = "Look", value_name = "WxH", conflicts_with = "cell", value_parser = values::pixels)]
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
    #[arg(long, help_heading = "Look", value_name = "COLOUR", value_parser = values::colour)]
    alive: Option<[u8; 3]>,

    /// The colour of dead cells
    #[arg(long, help_heading = "Look", value_name = "COLOUR", value_parser = values::colour)]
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
            _ => Layout::Cells,
        };
        let is_animation = (options.layout, format) == (Layout::Cells, Format::Gif);
        ensure!(self.every.is_none() || !is_still(&options), "--every needs a .gif, --sheet or --graph");
        let shows_title = self.graph || format == Format::Svg;
        ensure!(self.title.is_none() || shows_title, "--title needs an .svg or --graph");
        if self.fps.is_some() && !is_animation {
            console::warning("--fps applies only to an animated GIF");
        }
        (options.generations, options.every) = (self.generations.clone(), self.every.clone());
        (options.region, options.zoom, options.fit) = (self.region.clone(), self.cell, self.fit);
        (options.columns, options.title) = (self.columns, self.title.clone());
        options.fps = self.fps.unwrap_or(options.fps);
        options.grid_lines = (self.grid_lines || self.no_grid_lines).then_some(self.grid_lines);
        options.colours = (self.theme.is_some() || self.alive.or(self.dead).is_some()).then(|| self.colours());
        Ok(options)
    }

    /// With no theme named, it is the light one unless a colour that was given would not show against it.
    fn colours(&self) -> Colours {
        const LEAST_CONTRAST: u8 = 32;
        let over = |mut theme: Colours| {
            (theme.alive, theme.dead) = (self.alive.unwrap_or(theme.alive), self.dead.unwrap_or(theme.dead));
            theme
        };
        let shows = |colours: &Colours| (0..3).any(|at| colours.alive[at].abs_diff(colours.dead[at]) >= LEAST_CONTRAST);
        let colours = match self.theme {
            Some(Theme::Light) => over(Colours::LIGHT),
            Some(Theme::Dark) => over(Colours::DARK),
            None => Some(over(Colours::LIGHT)).filter(shows).unwrap_or(over(Colours::DARK)),
        };
        if !shows(&colours) {
            console::warning("live cells will hardly show against dead ones; change --alive or --dead");
        }
        colours
    }
}

pub fn is_still(options: &Options) -> bool {
    options.layout == Layout::Cells && options.format != Format::Gif
}
