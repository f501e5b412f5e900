//! Golly's notation for grids: what follows the colon in `B3/S23:T64,64`. And the grids that each rule can run on.

use num_bigint::BigUint;

use std::fmt;
use std::str::FromStr;

use super::{Logic, Rule, RuleError, split_grid};
use crate::geometry::{Axis, Joins};
use crate::message::quoted;
use crate::{Error, Topology};

/// One of a grid's two numbers, as in `40*+1`.
#[derive(Clone, Copy)]
struct Side {
    /// 0 is infinite.
    length: u32,
    twisted: bool,
    shift: i32,
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let length = if digits.is_empty() { Some(0) } else { digits.parse().ok() };
        let length = length.filter(|&length| length <= Topology::MAX_SIDE);
        let length = length.ok_or("a side can be at most 2,000,000,000 cells")?;
        let shift = match rest.strip_prefix('*').unwrap_or(rest) {
            "" => 0,
            shift => shift.parse::<i64>().map_err(|_| format!("{} is out of place", quoted(rest)))?,
        };
        if shift != 0 && length == 0 {
            return Err("an infinite side cannot be shifted".into());
        }
        Ok(Self { length, twisted: rest.starts_with('*'), shift: (shift % i64::from(length.max(1))) as i32 })
    }
}

fn parse(text: &str) -> Result<Topology, String> {
    let mut characters = text.chars();
    let Some(kind) = characters.next() else { return Ok(Topology::plane()) };
    if !"PTKCS".contains(kind) {
        return Err("it must start with P (plane), T (torus), K (Klein bottle), C (cross-surface) or S (sphere)".into());
    }
    let (first, second) = characters.as_str().split_once([',', 'X']).unwrap_or((characters.as_str(), ""));
    let across = Side::parse(first)?;
    let down = if second.is_empty() { Side { twisted: false, shift: 0, ..across } } else { Side::parse(second)? };
    let is_finite = across.length != 0 && down.length != 0;
    let joins = match (kind, across.shift, down.shift) {
        _ if kind != 'K' && (across.twisted || down.twisted) => Err("only a Klein bottle takes a *"),
        ('P', 0, 0) => Ok(Joins::None),
        ('T', 0, 0) => Ok(Joins::Straight),
        _ if !is_finite => Err("only a plane or an unshifted torus can have an infinite side"),
        ('T', shift, 0) => Ok(Joins::Shifted(Axis::X, shift)),
        ('T', 0, shift) => Ok(Joins::Shifted(Axis::Y, shift)),
        ('T', ..) => Err("only one side can be shifted"),
        ('K', ..) => klein_bottle(across, down),
        ('C', 0, 0) => Ok(Joins::CrossSurface),
        ('S', 0, 0) if across.length == down.length => Ok(Joins::Sphere),
        ('S', 0, 0) => Err("a sphere has one size, as in S30"),
        _ => Err("only a torus or a Klein bottle can be shifted"),
    }?;
    let [width, height] = [across, down].map(|side| Some(side.length).filter(|&length| length != 0));
    Ok(if width.or(height).is_none() { Topology::plane() } else { Topology { width, height, joins } })
}

fn klein_bottle(across: Side, down: Side) -> Result<Joins, &'static str> {
    let (axis, twisted, other) = if across.twisted { (Axis::X, across, down) } else { (Axis::Y, down, across) };
    match other {
        Side { twisted: true, .. } => Err("only one side of a Klein bottle takes a *"),
        // Any other shift gives one of these two bottles, with its cells numbered from another place.
        Side { shift: 0, .. } => Ok(Joins::Twisted(axis, i32::from(twisted.shift != 0 && twisted.length % 2 == 0))),
        _ => Err("a Klein bottle's shift must be on the side with the *"),
    }
}

/// Parses Golly's notation without its colon, such as `T64,64` or `K40*,20`. The empty string is the plane.
impl FromStr for Topology {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        parse(&compact).map_err(|cause| RuleError::invalid("grid", text.trim(), &cause))
    }
}

/// Golly's canonical notation without its colon. The plane is the empty string.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width.unwrap_or(0), self.height.unwrap_or(0));
        let marked = |kind: char, axis: Axis, mark: &str| match axis {
            Axis::X => format!("{kind}{width}{mark},{height}"),
            Axis::Y => format!("{kind}{width},{height}{mark}"),
        };
        f.pad(&match self.joins {
            _ if self.is_plane() => String::new(),
            Joins::None => format!("P{width},{height}"),
            Joins::Straight => format!("T{width},{height}"),
            Joins::Shifted(axis, shift) => marked('T', axis, &format!("{shift:+}")),
            Joins::Twisted(axis, shift) => marked('K', axis, if shift == 0 { "*" } else { "*+1" }),
            Joins::CrossSurface => format!("C{width},{height}"),
            Joins::Sphere => format!("S{width}"),
        })
    }
}

impl Rule {
    /// Refuses a grid that the rule cannot run on.
    pub(crate) fn check_grid(&self, topology: &Topology) -> Result<(), Error> {
        let least = 2 * self.reach();
        Err(self.unfit(match &self.logic {
            Logic::Line(_) if topology.bounds().is_none() => "it draws its generations down a bounded grid".into(),
            _ if self.fills_space() && topology.bounds().is_none() => {
                "it brings empty space to life, which needs a bounded grid".into()
            }
            _ if self.is_larger_than_life() && self.fitted(*topology) != Some(*topology) => {
                format!("it needs the plane, or a board or a torus of at least {least}x{least}")
            }
            Logic::Cyclic(_) | Logic::Line(_) if !topology.has_plain_edges() => {
                "it takes no shifted or twisted edges".into()
            }
            _ if self.period().columns > 1 && !self.is_larger_than_life() && !self.period().fits(topology) => {
                "it needs the plane, a board, or a torus whose sides and shift are even".into()
            }
            _ => return Ok(()),
        }))
    }

    /// Refuses a grid on which a matrix of true states, with every cell beyond it dead, cannot be run.
    ///
    /// Under B0 the cells beyond a dead edge follow the background, so the grid must have no such edge.
    pub(crate) fn check_true_states(&self, grid: &Topology, generation: &BigUint) -> Result<(), Error> {
        let has_dead_edges = !grid.is_plane() && grid.joins == Joins::None;
        if self.has_b0() && (has_dead_edges || grid.bounds().is_none() && self.background(generation) != 0) {
            return Err(
                self.unfit("under B0 the cells around a matrix cannot stay dead, so its edges must wrap".into())
            );
        }
        Ok(())
    }

    /// The grid that Golly would use when given this one. Under Larger than Life it lengthens short sides.
    pub(crate) fn fitted(&self, topology: Topology) -> Option<Topology> {
        if !self.is_larger_than_life() || topology.is_plane() {
            return Some(topology);
        }
        let side = |side: Option<u32>| side.max(Some(2 * self.reach() as u32));
        let (width, height) = (side(topology.width), side(topology.height));
        topology.has_plain_edges().then_some(Topology { width, height, ..topology })
    }

    /// The grid that text such as `Bugs:T64,64` gives this rule, or `None` if it has no colon.
    ///
    /// As in Golly, a Larger than Life rule lengthens a side that is too short for it.
    pub fn grid_in(&self, text: &str) -> Result<Option<Topology>, RuleError> {
        let Some(text) = split_grid(text).1 else { return Ok(None) };
        let mut topology: Topology = text.parse()?;
        if self.is_larger_than_life() && topology.is_plane() && !text.trim().is_empty() {
            // Even two sides of 0 are lengthened.
            topology = format!("{}1", &text.trim()[..1]).parse()?;
        }
        let refusal = || RuleError::invalid("grid", text, "a Larger than Life rule takes only a plain P or T");
        self.fitted(topology).ok_or_else(refusal).map(Some)
    }
}
