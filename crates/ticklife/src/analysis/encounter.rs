//! When things that repeat, each at its own velocity, come close enough to affect one another.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::orbit::{Orbit, lcm};
use super::space::{Cell, FARTHEST, RuleOnGrid, by_site};
use crate::Error;
use crate::engine::StopCheck;

/// Two cells this far apart have a neighbour in common.
const REACH: i128 = 2;
/// Two orbits whose boxes overlap for longer than this are taken to meet.
const LONGEST_WATCH: i64 = 1 << 16;

pub(super) struct Encounter {
    /// The first time at which the two count toward one site, and a time after which they never do.
    pub first: i64,
    pub last: i64,
    /// Whether they move together, and so meet again and again.
    pub recurs: bool,
}

/// A rectangle that moves at a steady speed.
#[derive(Clone, Copy)]
pub(super) struct MovingBox {
    /// Across and down: the least and the greatest coordinate at time 0, multiplied by `time`.
    pub spans: [[i128; 2]; 2],
    /// It moves by `step` in every `time` generations.
    pub step: Cell,
    pub time: i128,
}

impl MovingBox {
    /// The smallest moving box that holds an orbit.
    fn of(orbit: &Orbit) -> Self {
        let (step, time) = orbit.velocity();
        let mut moving_box = Self { spans: [[i128::MAX, i128::MIN]; 2], step, time: time.into() };
        for (cells, phase) in orbit.phases.iter().zip(0..) {
            for cell in cells {
                let start = |at: i64, step: i64| [i128::from(at) * moving_box.time - i128::from(step) * phase; 2];
                moving_box = moving_box.holding([start(cell.x, step.x), start(cell.y, step.y)]);
            }
        }
        moving_box
    }

    fn holding(self, spans: [[i128; 2]; 2]) -> Self {
        let wider = |axis: usize| [self.spans[axis][0].min(spans[axis][0]), self.spans[axis][1].max(spans[axis][1])];
        Self { spans: [wider(0), wider(1)], ..self }
    }

    /// The times, from `from` on, at which two moving boxes are within reach along each of the `axes` that is true.
    pub fn overlap(&self, other: &Self, from: i64, axes: [bool; 2]) -> Option<RangeInclusive<i64>> {
        let (mut first, mut last) = (i128::from(from), i128::MAX);
        for axis in (0..2).filter(|&axis| axes[axis]) {
            for (a, b) in [(self, other), (other, self)] {
                // The near side of `a` is within reach of the far side of `b` while closing * t <= room.
                let speed = |moving_box: &Self| i128::from([moving_box.step.x, moving_box.step.y][axis]);
                let closing = speed(a) * b.time - speed(b) * a.time;
                let room = b.spans[axis][1] * a.time - a.spans[axis][0] * b.time + REACH * a.time * b.time;
                match closing.signum() {
                    1 if room < closing * first => return None,
                    1 => last = last.min(room.div_euclid(closing)),
                    -1 => first = first.max(-room.div_euclid(-closing)),
                    _ if room < 0 => return None,
                    _ => {}
                }
            }
        }
        let bounded = |time: i128| time.min(FARTHEST.into()) as i64;
        (first <= last).then(|| bounded(first)..=bounded(last))
    }
}

/// An encounter for each pair of orbits that meet at time `from` or later.
pub(super) fn encounters(
    space: &RuleOnGrid,
    orbits: &[Orbit],
    from: i64,
    stop_check: &StopCheck,
) -> Result<Vec<Encounter>, Error> {
    // Round a tube, nothing is ever far away.
    let axes = [space.topology.width, space.topology.height].map(|side| side.is_none() || !space.has_seams());
    let along = usize::from(space.topology.width.is_some());
    let mut groups = BTreeMap::<_, Vec<(MovingBox, &Orbit)>>::new();
    for orbit in orbits {
        groups.entry(orbit.velocity()).or_default().push((MovingBox::of(orbit), orbit));
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.iter_mut().for_each(|group| group.sort_by_key(|(moving_box, _)| moving_box.spans[along][0]));
    groups.sort_by_key(Vec::len);
    let hull = |group: &Vec<(MovingBox, _)>| group.iter().fold(group[0].0, |hull, member| hull.holding(member.0.spans));
    let hulls = Vec::from_iter(groups.iter().map(hull));

    let mut found = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        for (place, (moving_box, orbit)) in group.iter().enumerate() {
            stop_check.check()?;
            let front = moving_box.spans[along][1] + REACH * moving_box.time;
            let beside = group[place + 1..].iter().take_while(|other| other.0.spans[along][0] <= front);
            let crossed =
                (index + 1..groups.len()).filter(|&other| moving_box.overlap(&hulls[other], from, axes).is_some());
            for (other_box, other) in beside.chain(crossed.flat_map(|other| &groups[other])) {
                if let Some(times) = moving_box.overlap(other_box, from, axes) {
                    found.extend(encounter(space, [orbit, other], times, stop_check)?);
                }
            }
        }
    }
    Ok(found)
}

/// The encounter of two orbits within `times`, cell by cell.
fn encounter(
    space: &RuleOnGrid,
    [a, b]: [&Orbit; 2],
    times: RangeInclusive<i64>,
    stop_check: &StopCheck,
) -> Result<Option<Encounter>, Error> {
    let (start, mut last) = times.into_inner();
    let recurs = a.velocity() == b.velocity();
    if recurs {
        last = start + lcm(a.period() as u64, b.period() as u64).map_or(FARTHEST, |both| both.min(FARTHEST)) as i64 - 1;
    }
    for first in start..=last {
        stop_check.check()?;
        let mut cells = Vec::from_iter(a.at(first));
        let in_a = cells.len() as u32;
        cells.extend(b.at(first));
        let contacts = space.contacts(&cells);
        let shared = by_site(&contacts).any(|site| site.iter().any(|one| (one.cell < in_a) != (site[0].cell < in_a)));
        if shared || first - start == LONGEST_WATCH || first == FARTHEST as i64 {
            return Ok(Some(Encounter { first, last, recurs }));
        }
    }
    Ok(None)
}
