//! What a picture shows, and how it looks.

use std::path::Path;

use num_bigint::BigUint;

use super::Zoom;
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
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif),
            _ => None,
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
}

/// How to make a [`Picture`](super::Picture). `docs/pictures.md` says what is chosen where a field is `None`.
#[derive(Debug, Clone, PartialEq)]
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
    pub fps: f64,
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

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::default(),
            layout: Layout::default(),
            generations: None,
            every: None,
            fps: 10.0,
            region: None,
            zoom: None,
            fit: None,
            columns: None,
            grid_lines: None,
            colours: None,
            title: None,
        }
    }
}

impl Options {
    pub(super) fn is_animation(&self) -> bool {
        (self.layout, self.format) == (Layout::Cells, Format::Gif)
    }

    pub(super) fn is_still(&self) -> bool {
        self.layout == Layout::Cells && !self.is_animation()
    }
}
