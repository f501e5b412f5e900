//! Cutting something that repeats into the objects that a census counts.
//!
//! An *island* is a set of cells that are joined, in any phase, by touching or by parenthood. Islands can affect one
//! another only by crowding a dead site, where some of them alone would cause a birth. A set of islands is an object
//! if it cannot be shared out into parts that each leave all those sites dead. So two blocks side by side are two
//! objects, and the two halves of a table on a table are one.

use std::collections::{BTreeMap, BTreeSet};

use super::groups::DisjointSets;
use super::orbit::Orbit;
use super::space::{Cell, RuleOnGrid, by_site, neighbourhood};
use crate::Error;
use crate::engine::StopCheck;
use crate::rule::Table;

/// Some still lifes fall into three parts, or four, but not into fewer.
const MOST_PARTS: usize = 4;
/// Beyond these limits a tangle of islands counts as one object.
const MOST_ISLANDS: usize = 256;
const MOST_TRIES: u32 = 1 << 18;

/// The apgcode of each object in `orbit`.
pub(super) fn objects(space: &RuleOnGrid, orbit: &Orbit, stop_check: &StopCheck) -> Result<Vec<String>, Error> {
    let plane = (!space.topology.is_plane()).then(|| space.plane());
    let mut codes = Vec::new();
    for part in separate(space, orbit, stop_check)? {
        match plane.as_ref().and_then(|plane| Some((plane, part.freed(space, plane)?))) {
            // Spaceships that take each other's places on the way round a torus come apart only now.
            Some((plane, free)) => codes.extend(objects(plane, &free, stop_check)?),
            None => codes.push(part.apgcode(space, stop_check)?),
        }
    }
    Ok(codes)
}

/// A site that stays dead, with the bits that each island gives its neighbourhood.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SuppressedBirth {
    parity: usize,
    split_by_activity: Vec<(u32, usize)>,
}

impl SuppressedBirth {
    /// The same, with islands renamed, merged where they get one name, and left out where they get none.
    fn renamed(&self, mut name: impl FnMut(u32) -> Option<u32>) -> Self {
        let mut split_by_activity =
            Vec::from_iter(self.split_by_activity.iter().filter_map(|&(island, bits)| Some((name(island)?, bits))));
        split_by_activity.sort_unstable();
        let merged =
            split_by_activity.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().fold(0, |a, b| a | b.1)));
        Self { parity: self.parity, split_by_activity: merged.collect() }
    }

    /// Whether one of the islands, left alone, would cause a birth.
    fn fails(&self, space: &RuleOnGrid) -> bool {
        self.split_by_activity.iter().any(|work_of_thread| space.lives(work_of_thread.1, self.parity))
    }

    /// Whether any set of the islands would.
    fn matters(&self, space: &RuleOnGrid) -> bool {
        let bits = |set: usize| {
            self.split_by_activity
                .iter()
                .enumerate()
                .fold(0, |bits, (i, work_of_thread)| bits | ((set >> i & 1) * work_of_thread.1))
        };
        self.split_by_activity.len() > 1
            && (1..1 << self.split_by_activity.len()).any(|set| space.lives(bits(set), self.parity))
    }
}

fn separate(space: &RuleOnGrid, orbit: &Orbit, stop_check: &StopCheck) -> Result<Vec<Orbit>, Error> {
    let (mut groups, crowdings) = islands(space, orbit, stop_check)?;
    bind(space, crowdings, &mut groups, stop_check)?;
    let mut parts = BTreeMap::new();
    let cells = orbit.phases.iter().enumerate().flat_map(|(phase, cells)| cells.iter().map(move |&cell| (phase, cell)));
    for ((phase, cell), number) in cells.zip(0..) {
        let phases = parts.entry(groups.leader(number)).or_insert_with(|| vec![Vec::<Cell>::new(); orbit.period()]);
        phases[phase].push(cell);
    }
    Ok(parts.into_values().map(|phases| Orbit { phases, shift: orbit.shift }.shortened(space)).collect())
}

/// Groups the cells, which are numbered through all phases, into islands. Also finds where those crowd each other.
fn islands(
    space: &RuleOnGrid,
    orbit: &Orbit,
    stop_check: &StopCheck,
) -> Result<(DisjointSets, BTreeSet<SuppressedBirth>), Error> {
    let mut groups = DisjointSets::new(orbit.phases.iter().map(Vec::len).sum());
    let mut crowdings = BTreeSet::new();
    let mut first = 0;
    for (phase, cells) in orbit.phases.iter().enumerate() {
        stop_check.check()?;
        let after = first + cells.len() as u32;
        let child_at = |site: Cell| match orbit.phases.get(phase + 1) {
            Some(next) => Some(after + next.binary_search(&site).ok()? as u32),
            None => Some(orbit.phases[0].binary_search(&space.seen(site - orbit.shift)?).ok()? as u32),
        };
        for site in by_site(&space.contacts(cells)) {
            let (bits, members) = (neighbourhood(site), site.iter().map(|contact| first + contact.cell));
            let child = space.lives(bits, phase).then(|| child_at(site[0].site)).flatten();
            if child.is_some() || bits & Table::CENTRE != 0 {
                members.chain(child).for_each(|member| _ = groups.join(first + site[0].cell, member));
            } else if site.len() > 1 {
                let split_by_activity =
                    members.zip(site).map(|(member, contact)| (member, contact.bit.into())).collect();
                let crowding = SuppressedBirth { parity: phase % space.rule_period(), split_by_activity }
                    .renamed(|cell| Some(groups.leader(cell)));
                if crowding.matters(space) {
                    crowdings.insert(crowding);
                }
            }
        }
        first = after;
    }
    Ok((groups, crowdings))
}

/// Joins the islands that make one object.
fn bind(
    space: &RuleOnGrid,
    crowdings: BTreeSet<SuppressedBirth>,
    groups: &mut DisjointSets,
    stop_check: &StopCheck,
) -> Result<(), Error> {
    let mut pending = vec![crowdings];
    while let Some(crowdings) = pending.pop() {
        for (islands, tangle) in tangles(join_pairs(space, crowdings, groups)) {
            stop_check.check()?;
            if !tangle.iter().any(|crowding| crowding.fails(space)) {
                continue;
            }
            let Some(parts) = share_out(space, &islands, &tangle) else {
                islands.iter().for_each(|&island| _ = groups.join(islands[0], island));
                continue;
            };
            for part in parts {
                let within =
                    |crowding: &SuppressedBirth| crowding.renamed(|island| part.contains(&island).then_some(island));
                pending.push(tangle.iter().map(within).collect());
            }
        }
    }
    Ok(())
}

/// Joins each island to any other that alone holds back one of its births. Returns the crowdings that still matter.
fn join_pairs(
    space: &RuleOnGrid,
    mut crowdings: BTreeSet<SuppressedBirth>,
    groups: &mut DisjointSets,
) -> BTreeSet<SuppressedBirth> {
    loop {
        let renamed = crowdings.iter().map(|crowding| crowding.renamed(|island| Some(groups.leader(island))));
        crowdings = renamed.filter(|crowding| crowding.matters(space)).collect();
        let pairs = crowdings.iter().filter(|crowding| crowding.split_by_activity.len() == 2 && crowding.fails(space));
        if pairs.filter_map(|pair| groups.join(pair.split_by_activity[0].0, pair.split_by_activity[1].0)).count() == 0 {
            return crowdings;
        }
    }
}

/// The sets of islands that crowdings link, each in rising order and with its crowdings.
fn tangles(crowdings: BTreeSet<SuppressedBirth>) -> impl Iterator<Item = (Vec<u32>, Vec<SuppressedBirth>)> {
    let islands = BTreeSet::from_iter(
        crowdings.iter().flat_map(|crowding| &crowding.split_by_activity).map(|work_of_thread| work_of_thread.0),
    );
    let islands = Vec::from_iter(islands);
    let index = |work_of_thread: &(u32, usize)| islands.partition_point(|&island| island < work_of_thread.0) as u32;
    let mut linked = DisjointSets::new(islands.len());
    for SuppressedBirth { split_by_activity, .. } in &crowdings {
        split_by_activity
            .iter()
            .for_each(|work_of_thread| _ = linked.join(index(&split_by_activity[0]), index(work_of_thread)));
    }
    let mut tangles = BTreeMap::<u32, (Vec<u32>, Vec<SuppressedBirth>)>::new();
    for (&island, number) in islands.iter().zip(0..) {
        tangles.entry(linked.leader(number)).or_default().0.push(island);
    }
    for crowding in crowdings {
        tangles.entry(linked.leader(index(&crowding.split_by_activity[0]))).or_default().1.push(crowding);
    }
    tangles.into_values()
}

/// The islands in the fewest parts, above one, that all keep going alone.
fn share_out(space: &RuleOnGrid, islands: &[u32], tangle: &[SuppressedBirth]) -> Option<Vec<Vec<u32>>> {
    if islands.len() > MOST_ISLANDS {
        return None;
    }
    let mut by_last = vec![Vec::new(); islands.len()];
    for crowding in tangle {
        let numbered = crowding.renamed(|island| islands.binary_search(&island).ok().map(|index| index as u32));
        by_last[numbered.split_by_activity.last()?.0 as usize].push(numbered);
    }
    let mut colouring = PartitionSearch { space, by_last, colours: Vec::new(), tries: 0 };
    let count = (2..=MOST_PARTS.min(islands.len())).find(|&count| colouring.extend(count, 0))?;
    let mut parts = vec![Vec::new(); count];
    islands.iter().zip(colouring.colours).for_each(|(&island, colour)| parts[colour].push(island));
    Some(parts)
}

/// A search, with backtracking, for a part to put each island in.
struct PartitionSearch<'a> {
    space: &'a RuleOnGrid,
    /// For each island, the crowdings that can be judged once it has a colour.
    by_last: Vec<Vec<SuppressedBirth>>,
    colours: Vec<usize>,
    tries: u32,
}

impl PartitionSearch<'_> {
    /// Colours the remaining islands so that `count` colours are used, of which `used` are already.
    fn extend(&mut self, count: usize, used: usize) -> bool {
        let island = self.colours.len();
        if island == self.by_last.len() {
            return used == count;
        }
        for colour in 0..count.min(used + 1) {
            if self.tries == MOST_TRIES {
                break;
            }
            self.tries += 1;
            self.colours.push(colour);
            let holds = |crowding: &SuppressedBirth| {
                let mut bits = [0; MOST_PARTS];
                crowding
                    .split_by_activity
                    .iter()
                    .for_each(|work_of_thread| bits[self.colours[work_of_thread.0 as usize]] |= work_of_thread.1);
                !bits.iter().any(|&bits| self.space.lives(bits, crowding.parity))
            };
            if self.by_last[island].iter().all(holds) && self.extend(count, used.max(colour + 1)) {
                return true;
            }
            self.colours.pop();
        }
        false
    }
}
