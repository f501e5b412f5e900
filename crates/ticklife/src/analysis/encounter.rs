//! When things that repeat, each at its own velocity, come close enough to affect one another.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::orbit::lcm;
use crate::Error;
use crate::orbit::{Cell, FARTHEST, MovingBox, Neighbourhood, Orbit, PlacedOrbit, REACH, RuleOnGrid, by_site};
use crate::rule::Table;
use crate::stop_check::StopCheck;

/// Two orbits whose boxes overlap for longer than this are taken to meet.
const LONGEST_WATCH: i64 = 1 << 16;

pub(super) struct Encounter {
    /// The first time at which the two count toward one site, and a time after which they never do.
    pub first: i64,
    pub last: i64,
    /// Whether they move together, and so meet again and again.
    pub recurs: bool,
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
        groups.entry(orbit.velocity()).or_default().push((orbit.path(), orbit));
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.iter_mut().for_each(|group| group.sort_by_key(|(moving_box, _)| moving_box.spans[along][0]));
    groups.sort_by_key(Vec::len);
    let hull = |group: &Vec<(MovingBox, _)>| group.iter().fold(group[0].0, |hull, member| hull.hull(member.0));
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
                    found.extend(encounter(
                        space,
                        [orbit, other],
                        [(Cell::ZERO, 0); 2],
                        times,
                        |_, _| true,
                        stop_check,
                    )?);
                }
            }
        }
    }
    Ok(found)
}

/// The first time, `from` this one on, at which two things on the plane count toward one site.
///
/// If nothing else can count toward such a site, the two are `alone`. Then it does not matter where the site stays dead
/// with either of them and with both.
pub(super) fn first_meeting(space: &RuleOnGrid, [a, b]: [&PlacedOrbit; 2], from: i64, alone: bool) -> Option<i64> {
    let matters = |[one, other]: [Neighbourhood; 2], time: i64| {
        let is_touched = |cells| cells as usize & Table::CENTRE != 0 || space.next_state(cells, time as usize) != 0;
        !alone || [one, other, one | other].into_iter().any(is_touched)
    };
    let (times, places) = (a.path.overlap(&b.path, from, [true; 2])?, [a, b].map(|one| (one.place, one.start)));
    let found = encounter(space, [&a.orbit, &b.orbit], places, times, matters, &StopCheck::default())
        .expect("nothing can stop it");
    found.map(|encounter| encounter.first)
}

/// The encounter of two orbits within `times`, cell by cell. Each is moved by a way and delayed by some generations.
///
/// `matters` is given what each adds to a site that they share, and the time.
fn encounter(
    space: &RuleOnGrid,
    [a, b]: [&Orbit; 2],
    [(a_place, a_start), (b_place, b_start)]: [(Cell, i64); 2],
    times: RangeInclusive<i64>,
    matters: impl Fn([Neighbourhood; 2], i64) -> bool,
    stop_check: &StopCheck,
) -> Result<Option<Encounter>, Error> {
    let (start, mut last) = times.into_inner();
    let recurs = a.velocity() == b.velocity();
    if recurs {
        last = start + lcm(a.period() as u64, b.period() as u64).map_or(FARTHEST, |both| both.min(FARTHEST)) as i64 - 1;
    }
    for first in start..=last {
        stop_check.check()?;
        let mut cells = Vec::from_iter(b.at(first - b_start).map(|cell| cell + b_place));
        let in_b = cells.len() as u32;
        // Most of the time the two are not even close, and then a long search for shared sites has nothing to do.
        let bounds = cells.iter().map(|&cell| MovingBox::still([cell; 2])).reduce(MovingBox::hull);
        let is_near = |&cell: &Cell| bounds.is_some_and(|bounds| bounds.is_within_reach_of(cell)) || space.has_seams();
        cells.extend(a.at(first - a_start).map(|cell| cell + a_place).filter(is_near));
        cells.truncate(if cells.len() > in_b as usize { cells.len() } else { 0 });
        let contacts = space.contacts(&cells);
        let shared = by_site(&contacts).any(|site| {
            let mut shares = [0; 2];
            site.iter().for_each(|contact| shares[usize::from(contact.cell < in_b)] |= contact.share());
            !shares.contains(&0) && matters(shares, first)
        });
        if shared || first - start == LONGEST_WATCH || first == FARTHEST as i64 {
            return Ok(Some(Encounter { first, last, recurs }));
        }
    }
    Ok(None)
}
