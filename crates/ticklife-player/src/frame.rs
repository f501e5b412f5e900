//! What the player hands back.

use std::sync::Arc;

use ticklife::picture::Viewport;
use ticklife::{BigUint, Bounds, CellFate, Pattern, Rule, Topology};

use crate::graph::Graph;
use crate::palette::{ImageContent, Palette};
use crate::session::Notes;
use crate::speed::Speed;

/// Something that the user should know. It may hold text from a file, so escape it.
#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    /// Whether it says why a command changed nothing, or why a run stopped.
    pub is_error: bool,
}

/// One generation, as the engine last left it.
#[derive(Debug, Default)]
pub struct Scene {
    /// The cells of `region`, or all of them if that is `None`.
    pub(crate) pattern: Pattern,
    pub(crate) region: Option<Bounds>,
    pub rule: Rule,
    pub topology: Topology,
    pub generation: BigUint,
    pub population: BigUint,
    /// Of the live cells.
    pub bounds: Option<Bounds>,
    /// The same `Arc` until the pattern, the rule or the grid is replaced.
    pub notes: Arc<Notes>,
    pub graph: Graph,
    /// Where a long seek is heading.
    pub target: Option<BigUint>,
    /// The numbers of the [`Edition`](crate::Edition) and of its draft. An undo brings back those before.
    pub edition: u64,
    pub draft: u64,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// All that is on the screen.
#[derive(Debug)]
pub struct Frame {
    pub scene: Arc<Scene>,
    pub viewport: Viewport,
    pub cells: Image,
    /// What the bytes of `cells` mean.
    pub content: ImageContent,
    /// A colour for each byte of `cells`.
    pub palette: Palette,
    /// A paste that has not been placed yet: where it is held, and the shades of its cells where they would land.
    pub paste: Option<(Rectangle, Image)>,
    /// The selection, in cells and on the screen.
    pub selection: Option<(Bounds, Rectangle)>,
    /// The grid, unless it is the plane.
    pub board: Option<Rectangle>,
    /// Set in the learner's mode.
    pub lesson: Option<Lesson>,
    pub speed: Speed,
    pub is_playing: bool,
    /// Whether it plays or is on a long seek.
    pub is_running: bool,
    /// Whether a seek or a fit is unfinished, so that another frame is sure to follow.
    pub is_working: bool,
    pub follows: bool,
}

/// What the learner's mode has to say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lesson {
    /// The cells are marked. This is the fate of the one that is pointed at.
    Marked(Option<CellFate>),
    /// Why they are not, as a sentence.
    Unavailable(String),
}

/// Pixels of the screen, without `right` and `bottom`. A side that is out of sight is put just beyond the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rectangle {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// A byte for each pixel of the screen. Only the part with live cells is stored, and a large cell only once.
#[derive(Debug, Clone, Default)]
pub struct Image {
    /// The screen's pixel at the top left corner of the first byte, which may be just out of sight.
    pub left: i32,
    pub top: i32,
    /// The pixels along one byte.
    pub scale: u16,
    pub columns: usize,
    /// In reading order.
    pub bytes: Vec<u8>,
}

impl Image {
    /// The byte at a pixel of the screen.
    pub fn at(&self, x: u16, y: u16) -> u8 {
        let index = |at: u16, first: i32| usize::try_from(i32::from(at) - first).ok()?.checked_div(self.scale.into());
        let place = index(x, self.left).filter(|&column| column < self.columns).zip(index(y, self.top));
        place.and_then(|(column, row)| self.bytes.get(row * self.columns + column)).copied().unwrap_or(0)
    }
}
