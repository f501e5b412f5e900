//! Cutting something that repeats into the objects that a census counts.
//!
//! An *island* is a set of cells that are joined, in any phase, by touching or by parenthood. Islands can affect one
//! another only by crowding a dead site, where some of them alone would cause a birth. A set of islands is an object
//! if it cannot be shared out into parts that each leave all those sites dead. So two blocks side by side are two
//! objects, and the two halves of a table on a table are one.

use std::collections::{BTreeMap, BTreeSet};

use super::groups::DisjointSets;
use crate::Error;
use crate::orbit::{Cell, Neighbourhood, Orbit, RuleOnGrid, by_site, neighbourhood};
use crate::rule::Table;
use crate::stop_check::StopCheck;

/// Some still lifes fall into three parts, or four, but not into fewer.
const MOST_PARTS: usize = 4;
/// Beyond these limits a tangle of islands counts as one object.
const MOST_ISLANDS: usize = 256;
const MOST_TRIES: u32 = 1 << 18;

/// The objects in `orbit`. Each that does not need the grid's edges is laid out in one piece, as it is on the plane.
pub(super) fn objects(space: &RuleOnGrid, orbit: &Orbit, stop_check: &StopCheck) -> Result<Vec<Orbit>, Error> {
    let plane = (!space.topology.is_plane()).then(|| space.plane());
    let mut all = Vec::new();
    for part in separate(space, orbit, stop_check)? {
        match plane.as_ref().and_then(|plane| Some((plane, part.freed(space, plane)?))) {
            // Spaceships that take each other's places on the way round a torus come apart only now.
            Some((plane, free)) => all.extend(objects(plane, &free, stop_check)?),
            None => all.push(part),
        }
    }
    Ok(all)
}

/// A site that stays dead, with the bits that each island gives its neighbourhood.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SuppressedBirth {
    /// Within the rule's period.
    generation: usize,
    shares: Vec<(u32, Neighbourhood)>,
}

impl SuppressedBirth {
    /// The same, with islands renamed, merged where they get one name, and left out where they get none.
    fn renamed(&self, mut name: impl FnMut(u32) -> Option<u32>) -> Self {
        let mut shares = Vec::from_iter(self.shares.iter().filter_map(|&(island, bits)| Some((name(island)?, bits))));
        shares.sort_unstable();
        let merged = shares.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().fold(0, |a, b| a | b.1)));
        Self { generation: self.generation, shares: merged.collect() }
    }

    /// Whether one of the islands, left alone, would cause a birth.
    fn fails(&self, space: &RuleOnGrid) -> bool {
        self.shares.iter().any(|share| space.next_state(share.1, self.generation) != 0)
    }

    /// Whether any set of the islands would.
    fn matters(&self, space: &RuleOnGrid) -> bool {
        let bits =
            |set: u128| self.shares.iter().enumerate().fold(0, |bits, (i, share)| bits | ((set >> i & 1) * share.1));
        self.shares.len() > 1
            && (1..1 << self.shares.len()).any(|set| space.next_state(bits(set), self.generation) != 0)
    }
}

fn separate(space: &RuleOnGrid, orbit: &Orbit, stop_check: &StopCheck) -> Result<Vec<Orbit>, Error> {
    let (mut groups, births) = islands(space, orbit, stop_check)?;
    bind(space, births, &mut groups, stop_check)?;
    let mut parts = BTreeMap::new();
    let cells = orbit.phases.iter().enumerate().flat_map(|(phase, cells)| cells.iter().map(move |&cell| (phase, cell)));
    for ((phase, cell), number) in cells.zip(0..) {
        let phases = parts.entry(groups.leader(number)).or_insert_with(|| vec![Vec::<Cell>::new(); orbit.period()]);
        phases[phase].push(cell);
    }
    Ok(parts.into_values().map(|phases| Orbit { phases, shift: orbit.shift }.shortened(space)).collect())
}

/// Groups the cells, which are numbered through all phases, into islands. Also finds the births that they suppress.
fn islands(
    space: &RuleOnGrid,
    orbit: &Orbit,
    stop_check: &StopCheck,
) -> Result<(DisjointSets, BTreeSet<SuppressedBirth>), Error> {
    let mut groups = DisjointSets::new(orbit.phases.iter().map(Vec::len).sum());
    let mut births = BTreeSet::new();
    let mut first = 0;
    for (phase, cells) in orbit.phases.iter().enumerate() {
        stop_check.check()?;
        let after = first + cells.len() as u32;
        let child_at = |child: Cell| match orbit.phases.get(phase + 1) {
            Some(next) => Some(after + next.binary_search(&child).ok()? as u32),
            None => Some(orbit.phases[0].binary_search(&space.seen(child + orbit.shift * -1)?).ok()? as u32),
        };
        for site in by_site(&space.contacts(cells)) {
            let (bits, members) = (neighbourhood(site), site.iter().map(|contact| first + contact.cell));
            let child = space.child(site, phase).and_then(child_at);
            if child.is_some() || bits as usize & Table::CENTRE != 0 {
                members.chain(child).for_each(|member| _ = groups.join(first + site[0].cell, member));
            } else if site.len() > 1 {
                let shares = members.zip(site).map(|(member, contact)| (member, contact.share())).collect();
                let birth = SuppressedBirth { generation: phase % space.rule_period(), shares }
                    .renamed(|cell| Some(groups.leader(cell)));
                if birth.matters(space) {
                    births.insert(birth);
                }
            }
        }
        first = after;
    }
    Ok((groups, births))
}

/// Joins the islands that make one object.
fn bind(
    space: &RuleOnGrid,
    births: BTreeSet<SuppressedBirth>,
    groups: &mut DisjointSets,
    stop_check: &StopCheck,
) -> Result<(), Error> {
    let mut pending = vec![births];
    while let Some(births) = pending.pop() {
        for (islands, tangle) in tangles(join_pairs(space, births, groups)) {
            stop_check.check()?;
            if !tangle.iter().any(|birth| birth.fails(space)) {
                continue;
            }
            let Some(parts) = share_out(space, &islands, &tangle) else {
                islands.iter().for_each(|&island| _ = groups.join(islands[0], island));
                continue;
            };
            for part in parts {
                let within = |birth: &SuppressedBirth| birth.renamed(|island| part.contains(&island).then_some(island));
                pending.push(tangle.iter().map(within).collect());
            }
        }
    }
    Ok(())
}

/// Joins each island to any other that alone holds back one of its births. Returns the suppressed births that still matter.
fn join_pairs(
    space: &RuleOnGrid,
    mut births: BTreeSet<SuppressedBirth>,
    groups: &mut DisjointSets,
) -> BTreeSet<SuppressedBirth> {
    loop {
        let renamed = births.iter().map(|birth| birth.renamed(|island| Some(groups.leader(island))));
        births = renamed.filter(|birth| birth.matters(space)).collect();
        let pairs = births.iter().filter(|birth| birth.shares.len() == 2 && birth.fails(space));
        if pairs.filter_map(|pair| groups.join(pair.shares[0].0, pair.shares[1].0)).count() == 0 {
            return births;
        }
    }
}

/// The sets of islands that suppressed births link, each in rising order and with its births.
fn tangles(births: BTreeSet<SuppressedBirth>) -> impl Iterator<Item = (Vec<u32>, Vec<SuppressedBirth>)> {
    let islands = BTreeSet::from_iter(births.iter().flat_map(|birth| &birth.shares).map(|share| share.0));
    let islands = Vec::from_iter(islands);
    let index = |share: &(u32, Neighbourhood)| islands.partition_point(|&island| island < share.0) as u32;
    let mut linked = DisjointSets::new(islands.len());
    for SuppressedBirth { shares, .. } in &births {
        shares.iter().for_each(|share| _ = linked.join(index(&shares[0]), index(share)));
    }
    let mut tangles = BTreeMap::<u32, (Vec<u32>, Vec<SuppressedBirth>)>::new();
    for (&island, number) in islands.iter().zip(0..) {
        tangles.entry(linked.leader(number)).or_default().0.push(island);
    }
    for birth in births {
        tangles.entry(linked.leader(index(&birth.shares[0]))).or_default().1.push(birth);
    }
    tangles.into_values()
}

/// The islands in the fewest parts, above one, that all keep going alone.
fn share_out(space: &RuleOnGrid, islands: &[u32], tangle: &[SuppressedBirth]) -> Option<Vec<Vec<u32>>> {
    if islands.len() > MOST_ISLANDS {
        return None;
    }
    let mut by_last = vec![Vec::new(); islands.len()];
    for birth in tangle {
        let numbered = birth.renamed(|island| islands.binary_search(&island).ok().map(|index| index as u32));
        by_last[numbered.shares.last()?.0 as usize].push(numbered);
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
    /// For each island, the births that can be judged once it has a colour.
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
            let holds = |birth: &SuppressedBirth| {
                let mut bits = [0; MOST_PARTS];
                birth.shares.iter().for_each(|share| bits[self.colours[share.0 as usize]] |= share.1);
                !bits.iter().any(|&bits| self.space.next_state(bits, birth.generation) != 0)
            };
            if self.by_last[island].iter().all(holds) && self.extend(count, used.max(colour + 1)) {
                return true;
            }
            self.colours.pop();
        }
        false
    }
}
