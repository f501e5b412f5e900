//! What a front end can ask of the player.

use ticklife::{BigInt, BigUint, Bounds, Rule, Symmetry, Topology};

use super::{Opened, Screen, Speed, Theme};
use crate::quantity;

/// A cell's x and y.
pub type Place = (BigInt, BigInt);

/// A change to how the cells are shown. It takes effect at once, whatever is running.
#[derive(Debug, Clone)]
pub enum Look {
    /// No frame is made before the first of these.
    Resize(Screen),
    /// The widths that a cell may have, in pixels, rising from 1. It comes before the first resize, if at all.
    CellWidths(&'static [u16]),
    /// Moves the view right and down by so many pixels.
    Pan(i32, i32),
    /// Zooms in by so many steps, or out, about a pixel or else the middle.
    Zoom(i32, Option<(u16, u16)>),
    /// Shows the whole board, or else all that lives.
    Fit,
    /// Shows the selection.
    FitSelection,
    /// Keeps all that lives in view, until the next pan or zoom.
    Follow(bool),
    /// Pans no further than it takes to show a cell, as for a cursor.
    Reveal(Place),
    Theme(Theme),
    /// Marks the cells that are about to be born or die, and explains the one that is pointed at.
    Learn(bool),
    /// The cell under the pointer or the cursor.
    Point(Option<Place>),
}

/// A change to what the next edit applies to. It waits for earlier edits, but never for a step.
#[derive(Debug, Clone)]
pub enum Mark {
    Select(Bounds),
    SelectAll,
    /// Moves the middle of a paste that has not been placed yet.
    Hover(Place),
    /// Drops a paste that has not been placed, or else the selection.
    Dismiss,
}

/// A change to the time or the cells. These are done in order, and each interrupts a step that is under way.
#[derive(Debug, Clone)]
pub enum Action {
    Play,
    /// Also gives up a seek, and a fit that is still being worked out.
    Pause,
    /// Pauses if anything is running, and otherwise plays.
    PlayOrPause,
    Speed(Speed),
    /// Pauses, and goes on by so many generations, or back as far as the first.
    Step(BigInt),
    /// Pauses, and goes to a generation.
    GoTo(BigUint),
    /// Pauses, and goes to the furthest generation that has been reached.
    GoToFurthest,
    /// Pauses, and goes to a place from 0 to 1 along the [`Graph`](super::Graph).
    Scrub(f64),
    /// Shows what stays behind when the escaped spaceships are ignored. That takes a short run to find.
    FitWithoutShips,

    /// Replaces everything, and shows the reader's warnings. Like every edit, it can be undone.
    Open(Box<Opened>),
    /// Starts a new timeline from the present cells. They are centred if they would not otherwise be on the grid.
    SetRule(Rule, Topology),
    /// Begins a stroke that gives cells this state. If the first has it already, the stroke erases.
    Touch(Place, u8),
    /// Carries the stroke on, in straight lines through these cells.
    Drag(Vec<Place>),
    /// Holds a pattern over the middle of the view until [`Self::PlacePaste`]. On an empty plane it is opened instead.
    Paste(Box<Opened>),
    PlacePaste,
    /// Turns or mirrors the paste, or else the selection, or else everything.
    Transform(Symmetry),
    /// Empties the selection.
    Clear,
    /// Fills the selection, or else a bounded board, with this share of live cells.
    Fill(f64),
    Undo,
    Redo,
}

impl Action {
    /// Goes to a generation as it was typed, such as `10^30`. With a sign, the count is from the present.
    pub fn going_to(typed: &str) -> Result<Self, String> {
        Ok(match typed.trim().split_at_checked(1) {
            Some(("+", count)) => Self::Step(quantity::count(count)?.into()),
            Some(("-", count)) => Self::Step(-BigInt::from(quantity::count(count)?)),
            _ => Self::GoTo(quantity::count(typed)?),
        })
    }
}

/// The cells that a job is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// The selected cells, without the pattern's name and comments, or the whole if there is no selection.
    Selection,
    /// The whole as it was last edited, which may be at an earlier generation. It is for rescuing.
    LastEdit,
}
