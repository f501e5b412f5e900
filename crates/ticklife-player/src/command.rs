//! What a user can ask of the player. As JSON, a command is written as `"undo"` or `{"pan": [10, -4]}`.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use ticklife::{BigInt, Symmetry};

/// A cell's x and y.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Place(#[serde(deserialize_with = "whole")] pub BigInt, #[serde(deserialize_with = "whole")] pub BigInt);

impl From<(BigInt, BigInt)> for Place {
    fn from((x, y): (BigInt, BigInt)) -> Self {
        Self(x, y)
    }
}

/// The size of a host's screen, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct Screen {
    pub width: u16,
    pub height: u16,
    /// The widest that fitting makes a cell on the plane. A small board is allowed four times that.
    pub fitted_cell: u16,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// No frame is made before the first of these.
    Resize(Screen),
    /// Says how many pixels are hidden at the left, top, right and bottom. A fit keeps clear of them.
    Cover([u16; 4]),
    /// Moves the view right and down by so many pixels.
    Pan(i32, i32),
    /// Zooms in by so many steps, or out, about a pixel or else the middle.
    Zoom(i32, Option<(u16, u16)>),
    /// Shows the whole board, or else all that lives.
    Fit,
    FitSelection,
    /// Shows what stays behind when the escaped spaceships are ignored. That takes a short run to find.
    FitWithoutShips,
    /// Keeps all that lives in view, until the next pan or zoom. It begins by itself if a pattern that was
    /// fitted flies away.
    Follow(bool),
    /// Pans no further than it takes to show a cell, as for a cursor.
    Reveal(Place),
    /// Chooses the dark theme, or the light one.
    Dark(bool),
    /// Marks the cells that are about to be born or die, and explains the one that is pointed at.
    Learn(bool),
    /// The cell under the pointer or the cursor.
    Point(Option<Place>),

    Play,
    /// Also gives up a seek, and a fit that is still being worked out.
    Pause,
    /// Pauses if anything is running, and otherwise plays.
    PlayOrPause,
    /// Chooses a [`Speed`](crate::Speed) by its number.
    Speed(usize),
    /// Pauses, and goes on by so many generations, or back as far as the first.
    Step(#[serde(deserialize_with = "whole")] BigInt),
    /// As [`Player::go_to`](crate::Player::go_to).
    GoTo(String),
    /// Pauses, and goes to the furthest generation that has been reached.
    GoToFurthest,
    /// Pauses, and goes to a place from 0 to 1 along the [`Graph`](crate::Graph).
    Scrub(f64),

    /// Selects the rectangle that has these corners.
    Select(Place, Place),
    SelectAll,
    /// Moves the middle of a paste that has not been placed yet.
    Hover(Place),
    /// Drops a paste that has not been placed, or else the selection.
    Dismiss,
    /// Begins a stroke that gives cells this state. If the first has it already, the stroke erases.
    Touch(Place, u8),
    /// Carries the stroke on, in straight lines through these cells.
    Drag(Vec<Place>),
    PlacePaste,
    /// Turns or mirrors the paste, or else the selection, or else everything.
    Transform(#[serde(deserialize_with = "symmetry")] Symmetry),
    /// Empties the selection.
    Clear,
    /// Fills the selection, or else a bounded board, with this share of live cells.
    Fill(f64),
    Undo,
    Redo,

    /// The user does not want this draft. An undo that brings its edition back makes a new one.
    DiscardDraft(#[serde(deserialize_with = "whole")] BigInt),
    /// Another viewer has removed this draft, which this one may still need.
    RewriteDraft(#[serde(deserialize_with = "whole")] BigInt),
}

/// A whole number of any size is a string in hexadecimal, which converts in linear time.
fn whole<'de, D: Deserializer<'de>>(json: D) -> Result<BigInt, D::Error> {
    let number = BigInt::parse_bytes(String::deserialize(json)?.as_bytes(), 16);
    number.ok_or_else(|| Error::custom("expected a number in hexadecimal"))
}

fn symmetry<'de, D: Deserializer<'de>>(json: D) -> Result<Symmetry, D::Error> {
    match String::deserialize(json)?.as_str() {
        "clockwise" => Ok(Symmetry::RotateClockwise),
        "anticlockwise" => Ok(Symmetry::RotateAnticlockwise),
        "leftRight" => Ok(Symmetry::FlipLeftRight),
        "topBottom" => Ok(Symmetry::FlipTopBottom),
        _ => Err(Error::custom("expected a turn or a flip")),
    }
}
