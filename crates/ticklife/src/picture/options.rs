//! What a picture shows, and how it looks.

use std::path::Path;
use std::str::FromStr;

use color::{AlphaColor, Srgb};
use num_bigint::BigUint;

use super::{Error, Zoom};
use crate::Bounds;

/// A kind of picture file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// PNG.
    #[default]
    Png,
    /// SVG.
    Svg,
    /// GIF, which is animated under [`Layout::Cells`].
    Gif,
}

impl Format {
    /// The format that a path's extension names.
    pub fn from_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }
}

/// Parses `png`, `svg` or `gif`, in any case.
impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            "gif" => Ok(Self::Gif),
            _ => Err(Error::Refused("the formats are png, svg and gif".into())),
        }
    }
}

/// What a picture is of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The last generation, or in a GIF each in turn.
    #[default]
    Cells,
    /// Successive generations side by side.
    Sheet,
    /// Population against generation.
    Graph,
    /// The last generation, which must be an oscillator, with each cell in the colour of its own period.
    Periods,
}

/// The colours of cells, as red, green and blue. Those of lines and text follow from them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Colours {
    /// A live cell.
    pub alive: [u8; 3],
    /// A dead cell.
    pub dead: [u8; 3],
}

impl Colours {
    /// Dark blue on white, the default for a rule with no colours of its own.
    pub const LIGHT: Self = Self { alive: [0x17, 0x3f, 0x6e], dead: [0xff, 0xff, 0xff] };
    /// Pale green on near black.
    pub const DARK: Self = Self { alive: [0x8c, 0xf0, 0xcf], dead: [0x10, 0x16, 0x1f] };

    /// A theme with either colour replaced, or `None` if nothing at all is chosen.
    ///
    /// With no theme named, it is the light one unless a colour that was given would not show against it.
    pub fn chosen(theme: Option<Self>, alive: Option<[u8; 3]>, dead: Option<[u8; 3]>) -> Option<Self> {
        let over = |theme: Self| Self { alive: alive.unwrap_or(theme.alive), dead: dead.unwrap_or(theme.dead) };
        let suitable = if over(Self::LIGHT).has_contrast() { Self::LIGHT } else { Self::DARK };
        theme.or(alive.or(dead).and(Some(suitable))).map(over)
    }

    /// Whether live cells show against dead ones.
    pub fn has_contrast(&self) -> bool {
        const LEAST_CONTRAST: u8 = 32;
        (0..3).any(|channel| self.alive[channel].abs_diff(self.dead[channel]) >= LEAST_CONTRAST)
    }
}

/// The red, green and blue of an opaque colour as CSS writes it. The `#` before hexadecimal digits may be left out.
pub fn parse_colour(text: &str) -> Result<[u8; 3], Error> {
    let colour = text.parse::<AlphaColor<Srgb>>().or_else(|_| format!("#{}", text.trim()).parse());
    match colour.map(|colour| colour.to_rgba8().to_u8_array()) {
        Ok([red, green, blue, u8::MAX]) => Ok([red, green, blue]),
        Ok(_) => Err(Error::Refused("a colour cannot be transparent".into())),
        Err(_) => Err(Error::Refused("expected a colour as CSS writes it, such as navy, '#1b3a5c' or 1b3a5c".into())),
    }
}

/// How to make a [`Picture`](super::Picture). `docs/pictures.md` says what is chosen where a field is `None`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The kind of file.
    pub format: Format,
    /// What the picture is of.
    pub layout: Layout,
    /// How far to advance.
    pub generations: Option<BigUint>,
    /// The generations from one frame, panel or point to the next.
    pub every: Option<BigUint>,
    /// An animation's frames a second, from 0.01 to 50. The default is 10.
    pub fps: Option<f64>,
    /// The cells to show.
    pub region: Option<Bounds>,
    /// The size of a cell. It overrides `fit`.
    pub zoom: Option<Zoom>,
    /// The width and height in pixels to fit the picture into. A graph fills them.
    pub fit: Option<(u32, u32)>,
    /// The panels in a row of a sheet.
    pub columns: Option<u32>,
    /// Whether to draw lines between cells, which must be 3 pixels wide or more.
    pub grid_lines: Option<bool>,
    /// Replaces the rule's colours. Higher states are then shades between these, as bold as they were.
    pub colours: Option<Colours>,
    /// The heading of a graph, and the title of an SVG file.
    pub title: Option<String>,
}

impl Options {
    /// Whether the picture shows generations one after another.
    pub fn is_animation(&self) -> bool {
        self.layout == Layout::Cells && self.format == Format::Gif
    }

    /// Whether the picture shows only one generation.
    pub fn is_still(&self) -> bool {
        self.layout == Layout::Periods || self.layout == Layout::Cells && self.format != Format::Gif
    }
}
