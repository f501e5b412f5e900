//! The shape of a universe, and how its edges join.

use num_bigint::BigInt;

use super::Bounds;
use crate::Error;

/// The shape of a universe: the unbounded plane, or a grid whose edges are dead or joined.
///
/// A grid is centred as in Golly: 10 columns run from -5 to 4, and 7 from -3 to 3. Shifted tori, Klein bottles,
/// cross-surfaces, spheres and tubes are parsed from Golly's notation, as in `"K40*,20".parse()`.
///
/// ```
/// use ticklife::{Bounds, Topology};
///
/// let torus = Topology::torus(10, 7)?;
/// assert_eq!(torus, "T10,7".parse()?);
/// assert_eq!(torus.bounds(), Some(Bounds::new(-5, -3, 4, 3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Topology {
    /// `None` is infinite, which only `Joins::None` and `Joins::Straight` allow.
    pub(crate) width: Option<u32>,
    pub(crate) height: Option<u32>,
    pub(crate) joins: Joins,
}

/// The usual choices of what lies beyond a rectangle of cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Dead cells.
    #[default]
    Dead,
    /// The opposite edge.
    Wrap,
    /// The rest of the plane.
    Open,
}

/// What lies beyond a grid's edges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Joins {
    /// Dead cells.
    #[default]
    None,
    /// A torus or a tube.
    Straight,
    /// A torus on which the pair of edges that run along the axis are joined with a shift.
    Shifted(Axis, i32),
    /// A Klein bottle: the pair of edges that run along the axis are joined with a twist, and a shift of 0 or 1.
    Twisted(Axis, i32),
    /// Both pairs of edges are joined with a twist.
    CrossSurface,
    /// The top edge is joined to the left one, and the bottom to the right.
    Sphere,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Axis {
    X,
    Y,
}

impl Topology {
    /// The longest side that a grid may have.
    pub(crate) const MAX_SIDE: u32 = 2_000_000_000;

    /// The unbounded plane.
    pub fn plane() -> Self {
        Self::default()
    }

    /// A board beyond whose edges everything is dead.
    pub fn board(width: u32, height: u32) -> Result<Self, Error> {
        Self::bounded(width, height, Joins::None)
    }

    /// A board whose opposite edges are joined.
    pub fn torus(width: u32, height: u32) -> Result<Self, Error> {
        Self::bounded(width, height, Joins::Straight)
    }

    fn bounded(width: u32, height: u32, joins: Joins) -> Result<Self, Error> {
        match [width, height].into_iter().find(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            Some(side) => Err(Error::BadSide(side.into())),
            None => Ok(Self { width: Some(width), height: Some(height), joins }),
        }
    }

    /// The number of columns, or `None` if they never end.
    pub fn width(&self) -> Option<u32> {
        self.width
    }

    /// The number of rows, or `None` if they never end.
    pub fn height(&self) -> Option<u32> {
        self.height
    }

    /// Whether this is the unbounded plane.
    pub fn is_plane(&self) -> bool {
        self.width.is_none() && self.height.is_none()
    }

    /// Whether the edges are dead or joined straight, with no shift or twist.
    pub(crate) fn has_plain_edges(&self) -> bool {
        matches!(self.joins, Joins::None | Joins::Straight)
    }

    /// The cells of the grid, or `None` if a side is infinite.
    pub fn bounds(&self) -> Option<Bounds> {
        let ((left, right), (top, bottom)) = (ends(self.width?), ends(self.height?));
        Some(Bounds::new(left, top, right, bottom))
    }

    /// The part of a rectangle that lies on the grid, if any does.
    pub fn clip(&self, bounds: &Bounds) -> Option<Bounds> {
        self.spanning(bounds).overlap(bounds)
    }

    /// `bounds`, with each finite direction replaced by the whole extent of the grid.
    pub(crate) fn spanning(&self, bounds: &Bounds) -> Bounds {
        let span = |side: Option<u32>, first: &BigInt, last: &BigInt| match side.map(ends) {
            Some((first, last)) => (first.into(), last.into()),
            None => (first.clone(), last.clone()),
        };
        let (left, right) = span(self.width, &bounds.left, &bounds.right);
        let (top, bottom) = span(self.height, &bounds.top, &bounds.bottom);
        Bounds { left, top, right, bottom }
    }

    /// Refuses a cell or a rectangle that is not all on the grid, with an error that says where the grid is.
    pub fn check_contains(&self, region: &Bounds) -> Result<(), Error> {
        self.check_holds(region).map_err(|_| {
            let axes = [("x", self.width), ("y", self.height)].into_iter();
            let ranges = axes.filter_map(|(axis, side)| Some((axis, ends(side?))));
            let ranges =
                Vec::from_iter(ranges.map(|(axis, (first, last))| format!("{axis} runs from {first} to {last}")));
            let (Bounds { left, top, right, bottom }, ranges) = (region, ranges.join(" and "));
            Error::Unsuitable(match (left, top) == (right, bottom) {
                true => format!("the cell ({left}, {top}) lies outside the grid, on which {ranges}"),
                false => {
                    format!("the region ({left}, {top}, {right}, {bottom}) reaches outside the grid, on which {ranges}")
                }
            })
        })
    }

    /// Refuses live cells with these bounds unless they are all on the grid.
    pub(crate) fn check_holds(&self, cells: &Bounds) -> Result<(), Error> {
        if self.spanning(cells).contains(cells) {
            return Ok(());
        }
        let side = |side: Option<u32>| side.map_or("infinite".into(), |side| side.to_string());
        Err(Error::OutsideGrid { grid: format!("{}x{}", side(self.width), side(self.height)) })
    }

    /// The cell that is seen at (`x`, `y`), or `None` where that is always dead.
    ///
    /// Both count from the grid's top left cell. The place is on the grid or touches it.
    pub(crate) fn source(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let wrap = |at: i64, side: Option<u32>| side.map_or(at, |side| at.rem_euclid(side.into()));
        // -1 before the grid, 0 on it and 1 beyond it.
        let beyond = |at: i64, side: Option<u32>| side.map_or(0, |side| at.div_euclid(side.into()));
        let (across, down) = (beyond(x, self.width), beyond(y, self.height));
        let (x, y) = match self.joins {
            _ if (across, down) == (0, 0) => return Some((x, y)),
            Joins::None => return None,
            Joins::Straight => (x, y),
            Joins::Shifted(Axis::X, shift) => (x + down * i64::from(shift), y),
            Joins::Shifted(Axis::Y, shift) => (x, y + across * i64::from(shift)),
            Joins::Twisted(Axis::X, shift) if down != 0 => (-1 - x - i64::from(shift), y),
            Joins::Twisted(Axis::Y, shift) if across != 0 => (x, -1 - y - i64::from(shift)),
            Joins::Twisted(..) => (x, y),
            Joins::CrossSurface | Joins::Sphere if across != 0 && down != 0 => (x - across, y - down),
            Joins::CrossSurface if down != 0 => (-1 - x, y),
            Joins::CrossSurface => (x, -1 - y),
            Joins::Sphere => (y - down, x - across),
        };
        Some((wrap(x, self.width), wrap(y, self.height)))
    }
}

/// The first and last coordinate along a side of this length.
fn ends(side: u32) -> (i64, i64) {
    let first = -i64::from(side / 2);
    (first, first + i64::from(side) - 1)
}
