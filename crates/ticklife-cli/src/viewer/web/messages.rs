//! The page's commands: JSON, as in `"undo"` and `{"pan": [10, -4]}`.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use ticklife::{BigInt, Bounds, Symmetry};

use crate::viewer::player::{Action, Look, Mark, Place, Player, Screen, Speed, Theme};

/// The longest side of a screen, which bounds a frame.
const LONGEST_SIDE: u16 = 8192;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Message {
    Want,
    Resize(u16, u16, u16),
    Pan(i32, i32),
    Zoom(i8, Option<(u16, u16)>),
    Fit,
    FitSelection,
    FitWithoutShips,
    Follow(bool),
    Reveal(Cell),
    Dark(bool),
    Learn(bool),
    Point(Option<Cell>),
    Select(Cell, Cell),
    SelectAll,
    Hover(Cell),
    Dismiss,
    Play,
    Pause,
    PlayOrPause,
    Speed(usize),
    Step(Whole),
    /// As typed, so that `10^30` works.
    GoTo(String),
    GoToFurthest,
    Scrub(f64),
    Touch(Cell, u8),
    Drag(Vec<Cell>),
    PlacePaste,
    Transform(Turn),
    Clear,
    Fill(f64),
    Undo,
    Redo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Turn {
    Clockwise,
    Anticlockwise,
    LeftRight,
    TopBottom,
}

#[derive(Deserialize)]
struct Cell(Whole, Whole);

/// A whole number of any size. Both ways it is a string in hexadecimal, which converts in linear time.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Whole(BigInt);

impl TryFrom<String> for Whole {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        BigInt::parse_bytes(digits.as_bytes(), 16).map(Self).ok_or("expected a number in hexadecimal")
    }
}

impl From<Cell> for Place {
    fn from(Cell(x, y): Cell) -> Self {
        (x.0, y.0)
    }
}

pub(super) fn obey(player: &Player, text: &str) -> Result<()> {
    match serde_json::from_str(text).context("the page sent a command that is not known")? {
        Message::Want => player.want_frame(),
        Message::Resize(width, height, fitted_cell) => {
            let [width, height] = [width, height].map(|side| side.min(LONGEST_SIDE));
            player.look(Look::Resize(Screen { width, height, fitted_cell }));
        }
        Message::Pan(dx, dy) => player.look(Look::Pan(dx, dy)),
        Message::Zoom(steps, about) => player.look(Look::Zoom(steps.into(), about)),
        Message::Fit => player.look(Look::Fit),
        Message::FitSelection => player.look(Look::FitSelection),
        Message::FitWithoutShips => player.act(Action::FitWithoutShips),
        Message::Follow(follows) => player.look(Look::Follow(follows)),
        Message::Reveal(cell) => player.look(Look::Reveal(cell.into())),
        Message::Dark(is_dark) => player.look(Look::Theme(if is_dark { Theme::Dark } else { Theme::Light })),
        Message::Learn(learns) => player.look(Look::Learn(learns)),
        Message::Point(cell) => player.look(Look::Point(cell.map(Into::into))),
        Message::Select(from, to) => player.mark(Mark::Select(Bounds::between(from.into(), to.into()))),
        Message::SelectAll => player.mark(Mark::SelectAll),
        Message::Hover(cell) => player.mark(Mark::Hover(cell.into())),
        Message::Dismiss => player.mark(Mark::Dismiss),
        Message::Play => player.act(Action::Play),
        Message::Pause => player.act(Action::Pause),
        Message::PlayOrPause => player.act(Action::PlayOrPause),
        Message::Speed(rung) => player.act(Action::Speed(Speed::on_rung(rung))),
        Message::Step(by) => player.act(Action::Step(by.0)),
        Message::GoTo(typed) => {
            player.act(Action::going_to(&typed).map_err(|cause| anyhow!("that is not a generation: {cause}"))?);
        }
        Message::GoToFurthest => player.act(Action::GoToFurthest),
        Message::Scrub(place) => player.act(Action::Scrub(place)),
        Message::Touch(cell, state) => player.act(Action::Touch(cell.into(), state)),
        Message::Drag(path) => player.act(Action::Drag(path.into_iter().map(Into::into).collect())),
        Message::PlacePaste => player.act(Action::PlacePaste),
        Message::Transform(turn) => player.act(Action::Transform(match turn {
            Turn::Clockwise => Symmetry::RotateClockwise,
            Turn::Anticlockwise => Symmetry::RotateAnticlockwise,
            Turn::LeftRight => Symmetry::FlipLeftRight,
            Turn::TopBottom => Symmetry::FlipTopBottom,
        })),
        Message::Clear => player.act(Action::Clear),
        Message::Fill(density) => player.act(Action::Fill(density)),
        Message::Undo => player.act(Action::Undo),
        Message::Redo => player.act(Action::Redo),
    }
    Ok(())
}
