//! The parts of a board that programs tend to handle separately: each corner, each edge and the middle.

use std::fmt;

use serde::Serialize;

use crate::bitmap::Bitmap;
use crate::message::list;
use crate::{Grid, Pattern};

/// A row and a column.
pub type Place = (usize, usize);

/// A named part of a board. It displays as in `top-left`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Region {
    /// The cell in that corner.
    TopLeft,
    /// The first row. As the region of a cause, an edge may take in its two corners.
    Top,
    /// The cell in that corner.
    TopRight,
    /// The first column.
    Left,
    /// The cells that have eight neighbours.
    Middle,
    /// The last column.
    Right,
    /// The cell in that corner.
    BottomLeft,
    /// The last row.
    Bottom,
    /// The cell in that corner.
    BottomRight,
    /// The four corners.
    Corners,
    /// The four edges, with the corners.
    Edges,
    /// The whole board.
    Everywhere,
}

use Region::*;

impl Region {
    /// The nine regions that divide a board among them, in reading order. `region as usize` is the index here.
    pub(crate) const PARTS: [Self; 9] = [TopLeft, Top, TopRight, Left, Middle, Right, BottomLeft, Bottom, BottomRight];

    /// The one of the nine parts that holds this place.
    pub(crate) fn of((row, column): Place, board: &Grid) -> Self {
        let third = |index: usize, length: usize| if index == 0 { 0 } else { 1 + usize::from(index == length - 1) };
        Self::PARTS[3 * third(row, board.height()) + third(column, board.width())]
    }

    /// The places in one of the nine parts, in reading order.
    pub(crate) fn places(self, board: &Grid) -> impl Iterator<Item = Place> + use<> {
        let span = |third: usize, length: usize| [0..1, 1..length - 1, (length - 1).max(1)..length][third].clone();
        let columns = span(self as usize % 3, board.width());
        span(self as usize / 3, board.height()).flat_map(move |row| columns.clone().map(move |column| (row, column)))
    }

    /// Whether a cell in one of the nine parts has a neighbour that is so many rows down and columns right.
    pub(crate) fn has_neighbour(self, (down, right): (isize, isize)) -> bool {
        let fits = |third: usize, step: isize| !(third == 0 && step < 0 || third == 2 && step > 0);
        fits(self as usize / 3, down) && fits(self as usize % 3, right)
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A set of the nine parts. In an octal constant, the digits from the right are the top, middle and bottom rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Regions(u16);

impl Regions {
    pub const ALL: Self = Self(0o777);
    pub const CORNERS: Self = Self(0o505);
    /// The four edges without the corners.
    pub const EDGES: Self = Self(0o252);

    pub fn contains(self, part: Region) -> bool {
        self.0 >> part as u16 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Region> + Clone {
        Region::PARTS.into_iter().filter(move |&part| self.contains(part))
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the board has a cell in any of these. One that is 2 cells wide has no middle.
    pub fn occur_on(self, board: &Grid) -> bool {
        self.iter().any(|part| part.places(board).next().is_some())
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The narrowest named region that holds all of these.
    pub fn narrowest(self) -> Region {
        let wider = [(Corners, 0o505), (Top, 0o007), (Bottom, 0o700), (Left, 0o111), (Right, 0o444), (Edges, 0o757)];
        let mut named = Region::PARTS.into_iter().map(|part| (part, 1 << part as u16)).chain(wider);
        named.find(|&(_, parts)| self.without(Self(parts)).is_empty()).map_or(Everywhere, |(region, _)| region)
    }

    /// As in "in the top-left corner and on the right edge".
    pub fn phrase(self) -> String {
        if self == Self::ALL {
            return "anywhere on the board".into();
        }
        let groups = [(Self::CORNERS, "in the corners"), (Self::EDGES, "on the edges")];
        let groups = groups.into_iter().filter(|(group, _)| group.without(self).is_empty());
        let rest = groups.clone().fold(self, |rest, (group, _)| rest.without(group));
        let singles = rest.iter().map(|part| match part {
            Middle => "in the middle".into(),
            _ if Self::EDGES.contains(part) => format!("on the {part} edge"),
            _ => format!("in the {part} corner"),
        });
        list(groups.map(|(_, phrase)| phrase.into()).chain(singles), "and")
    }
}

impl FromIterator<Region> for Regions {
    fn from_iter<T: IntoIterator<Item = Region>>(parts: T) -> Self {
        Self(parts.into_iter().fold(0, |bits, part| bits | 1 << part as u16))
    }
}

/// The height and the width.
pub fn size(board: &Grid) -> (usize, usize) {
    (board.height(), board.width())
}

/// Every place on a board, in reading order.
pub fn places(board: &Grid) -> impl Iterator<Item = Place> + use<> {
    let width = board.width();
    (0..board.height()).flat_map(move |row| (0..width).map(move |column| (row, column)))
}

/// A board of this size, alive wherever `is_alive(row, column)`.
pub fn drawn(height: usize, width: usize, is_alive: impl Fn(usize, usize) -> bool) -> Grid {
    let mut bits = Bitmap::new(width, height);
    (0..height).for_each(|row| (0..width).for_each(|column| bits.set(column, row, is_alive(row, column))));
    Grid { bits: bits.into() }
}

/// The board of this size whose middle is a pattern's origin. It must hold every live cell.
pub fn around_origin(pattern: &Pattern, height: usize, width: usize) -> Grid {
    let (left, top) = (-(width as i64 / 2), -(height as i64 / 2));
    Grid { bits: pattern.to_bitmap(&left.into(), &top.into(), width, height) }
}

/// Where two boards of one size differ, in reading order.
pub fn differences(first: &Grid, second: &Grid) -> impl Iterator<Item = Place> {
    places(first).filter(|&place| first[place] != second[place])
}
