//! Drawing patterns: on a screen, and as PNG, SVG and GIF files.
//!
//! - A [`Raster`] holds what a [`Viewport`] shows of a pattern, a byte for each pixel.
//! - A [`Picture`] is a file: one generation, an animation, a sheet of generations or a graph of the population.

mod canvas;
mod encode;
mod error;
mod graph;
mod legend;
mod numbers;
mod options;
mod palette;
mod raster;
mod recording;
mod schedule;
mod sheet;
mod surface;
mod svg;
mod tiled;
mod view;
mod viewport;

pub use error::Error;
pub use options::{Colours, Format, Layout, Options, parse_colour};
pub use raster::Raster;
pub use recording::Picture;
pub use viewport::{Viewport, Zoom};
