//! Gliders that are flying through empty space, moved by arithmetic.
//!
//! A glider keeps three or four tiles awake for ever, and a methuselah's gliders soon cost more than all the rest of
//! it. So one that is alone in its tiles leaves them for this list. It stays here while no tile lies in its path, and
//! since cells can appear only where a tile has first been made, asking at each new tile keeps that exact.

use num_bigint::{BigInt, BigUint};

use super::tile::{HALO, SIDE};
use crate::Pattern;
use crate::rule::Table;

pub(super) type Cell = (i64, i64);

/// Heading south-east. After these it is one cell further on.
const PHASES: [[Cell; 5]; 4] = [
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
    [(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)],
    [(2, 1), (0, 2), (2, 2), (1, 3), (2, 3)],
    [(1, 1), (2, 2), (3, 2), (1, 3), (2, 3)],
];
/// Each heading, as the mirrors that turn it to the south-east.
const HEADINGS: [Cell; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
/// Things that are further apart than this cannot touch, in the middle of a visit either.
const CLEARANCE: i64 = 3 * HALO;
/// Likewise for a glider and the middle of a tile, measured along or across the diagonal.
const TILE_CLEARANCE: i64 = SIDE + 2 * CLEARANCE;
/// Each new glider is held against the others, so their number is kept down.
const MOST: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Glider {
    heading: usize,
    /// Its x - y, in the mirrors.
    lane: i64,
    /// The generations that it would have taken to get from y = 0 to where it is at time 0.
    start: i64,
}

impl Glider {
    /// The glider that these cells are at this time, if they are one.
    pub fn of(cells: &[Cell], time: i64) -> Option<Self> {
        let shapes = (0..HEADINGS.len()).flat_map(|heading| (0..4).map(move |phase| (heading, phase)));
        let guess = |(heading, phase): (usize, usize)| {
            let (across, down) = HEADINGS[heading];
            let (y, x) = cells.iter().map(|&(x, y)| (down * y, across * x)).min()?;
            let (dx, dy) = (x - PHASES[phase][0].0, y - PHASES[phase][0].1);
            Some(Self { heading, lane: dx - dy, start: 4 * dy + phase as i64 - time })
        };
        shapes
            .filter_map(guess)
            .find(|glider| cells.len() == 5 && glider.cells(time).iter().all(|cell| cells.contains(cell)))
    }

    pub fn cells(&self, time: i64) -> [Cell; 5] {
        let ((across, down), age) = (HEADINGS[self.heading], self.start + time);
        PHASES[(age & 3) as usize].map(|(x, y)| (across * (x + self.lane + (age >> 2)), down * (y + (age >> 2))))
    }

    /// Whether the two could ever come close, from this time on.
    fn may_meet(&self, other: &Self, time: i64) -> bool {
        let (ours, theirs) = (self.cells(time)[0], other.cells(time)[0]);
        let (heading, their_heading) = (HEADINGS[self.heading], HEADINGS[other.heading]);
        // How far each must fly, doubled, for the gap along an axis to be small.
        let close = |gap: i64, way: i64, their_way: i64| match way == their_way {
            true => (0, if gap.abs() <= CLEARANCE { i64::MAX } else { -1 }),
            false => (gap * way - CLEARANCE, gap * way + CLEARANCE),
        };
        let across = close(theirs.0 - ours.0, heading.0, their_heading.0);
        let down = close(theirs.1 - ours.1, heading.1, their_heading.1);
        across.0.max(down.0).max(0) <= across.1.min(down.1)
    }
}

/// Whether a rule moves a glider as Life does, on every heading.
pub(super) fn fly_under(table: &Table) -> bool {
    (0..HEADINGS.len()).flat_map(|heading| (0..4).map(move |start| Glider { heading, lane: 0, start })).all(|glider| {
        let (now, next) = (glider.cells(0), glider.cells(1));
        (-5..=5).flat_map(|x| (-5..=5).map(move |y| (x, y))).all(|(x, y)| {
            let bit = |&(column, row): &Cell| {
                if (column - x).abs().max((row - y).abs()) > 1 { 0 } else { 256 >> (3 * (row - y) + column - x + 4) }
            };
            table.lives(now.iter().map(bit).sum()) == next.contains(&(x, y))
        })
    })
}

/// For each heading, gliders in the order of their lanes.
#[derive(Default)]
pub(super) struct EscapingGliders([Vec<Glider>; 4]);

impl EscapingGliders {
    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Glider> {
        self.0.iter().flatten()
    }

    /// Whether there is room for a glider, and it will never meet one of these.
    pub fn admit(&self, glider: &Glider, time: i64) -> bool {
        self.len() < MOST && !self.iter().any(|other| other.may_meet(glider, time))
    }

    pub fn add(&mut self, glider: Glider) {
        let alike = &mut self.0[glider.heading];
        alike.insert(alike.partition_point(|other| other.lane <= glider.lane), glider);
    }

    /// Moves to `taken` the gliders that are near this tile, or heading for it.
    pub fn take_near(&mut self, (column, row): (i64, i64), time: i64, taken: &mut Vec<Glider>) {
        for (gliders, (across, down)) in self.0.iter_mut().zip(HEADINGS) {
            let (x, y) = (across * (column * SIDE + SIDE / 2), down * (row * SIDE + SIDE / 2));
            let mut index = gliders.partition_point(|glider| glider.lane < x - y - TILE_CLEARANCE);
            while let Some(glider) = gliders.get(index).filter(|glider| glider.lane <= x - y + TILE_CLEARANCE) {
                match glider.lane + (glider.start + time) / 2 <= x + y + TILE_CLEARANCE {
                    true => taken.push(gliders.remove(index)),
                    false => index += 1,
                }
            }
        }
    }

    /// The gliders at any time, however late.
    pub fn pattern(&self, time: &BigUint) -> Pattern {
        let (phase, distance) = (i64::from(time.bit(0)) + 2 * i64::from(time.bit(1)), BigInt::from(time >> 2));
        self.0.iter().zip(HEADINGS).fold(Pattern::default(), |all, (gliders, (across, down))| {
            let cells = Pattern::from_cells(gliders.iter().flat_map(|glider| glider.cells(phase)));
            all.union(&cells.translate(&distance * across, &distance * down))
        })
    }
}
