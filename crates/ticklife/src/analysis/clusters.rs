//! Following a pattern cell by cell, to find the clusters in it that repeat without touching anything else.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::encounter::encounters;
use super::groups::DisjointSets;
use crate::Error;
use crate::orbit::{Cell, Orbit, RuleOnGrid, by_site, translation};
use crate::stop_check::StopCheck;

/// What was seen in a few generations. Times count from their start.
pub(super) enum Forecast {
    /// From this time on the pattern is these clusters, which never meet.
    Settled(u64, Vec<Orbit>),
    /// Every cluster repeats, but two of them come close at this time.
    Meeting(u64),
    Busy,
}

/// Follows the cells of a generation that starts the rule's period for at most `window` generations.
pub(super) fn forecast(
    space: &RuleOnGrid,
    cells: Vec<Cell>,
    window: usize,
    stop_check: &StopCheck,
) -> Result<Forecast, Error> {
    let mut tracker = AncestryTracker::new(space, cells);
    let mut not_before = 0;
    while tracker.time < window {
        stop_check.check()?;
        if !tracker.step() || tracker.time < not_before {
            continue;
        }
        let orbits = tracker.orbits(stop_check)?;
        let now = tracker.time as u64;
        match encounters(space, &orbits, 0, stop_check)?.into_iter().min_by_key(|encounter| encounter.first) {
            None => return Ok(Forecast::Settled(now, orbits)),
            // Neighbours that touch only in some of their phases become one cluster when they do.
            Some(encounter) if encounter.recurs => not_before = tracker.time + encounter.first as usize + 1,
            Some(encounter) => return Ok(Forecast::Meeting(now + encounter.first as u64)),
        }
    }
    Ok(Forecast::Busy)
}

/// The clusters that come back as they are now within `window` generations, if they have one of the `wanted` cells.
///
/// It does not matter what becomes of them afterwards. A later cluster may contain earlier ones.
pub(super) fn returning_clusters(
    space: &RuleOnGrid,
    cells: &[Cell],
    mut wanted: HashSet<Cell>,
    window: usize,
    stop_check: &StopCheck,
) -> Result<Vec<Orbit>, Error> {
    let (mut tracker, mut found) = (AncestryTracker::new(space, cells.into()), Vec::new());
    let first_labels = Vec::from_iter(0..cells.len() as u32);
    tracker.advance();
    while tracker.time <= window && !wanted.is_empty() && tracker.cells.len() <= 4 * cells.len() + 256 {
        stop_check.check()?;
        // The next step joins the clusters that touch now, so they are compared after it.
        let (time, now, labels) = (tracker.time, tracker.cells.clone(), tracker.labels.clone());
        tracker.advance();
        let now = open_clusters(&now, &labels, &mut tracker.groups, &[]);
        for (leader, first) in open_clusters(cells, &first_labels, &mut tracker.groups, &[]) {
            let may_return =
                |later: &&Vec<Cell>| later.len() >= first.len() && first.iter().any(|cell| wanted.contains(cell));
            let Some(later) = now.get(&leader).filter(may_return) else { continue };
            // A loose spark is no part of the cluster at first, so the cluster may come back with more cells than it had.
            let fits = |shift: &Cell| {
                first.iter().all(|&cell| later.binary_search(&(cell + *shift)).is_ok())
                    && later.iter().all(|&cell| cells.binary_search(&(cell + *shift * -1)).is_ok())
            };
            let shift = later[..=later.len() - first.len()].iter().map(|&cell| cell - first[0]).find(fits);
            let whole = shift.map(|shift| later.iter().map(|&cell| cell + shift * -1).collect());
            if let Some(orbit) = whole.and_then(|whole| Orbit::find(space, whole, |generation, _| generation <= time)) {
                orbit.phases[0].iter().for_each(|cell| _ = wanted.remove(cell));
                found.push(orbit);
            }
        }
    }
    Ok(found)
}

/// Every cell carries the label of an ancestor. Labels are joined whenever their cells count toward the same site, so
/// each group of labels has evolved exactly as it would have alone.
struct AncestryTracker<'a> {
    space: &'a RuleOnGrid,
    time: usize,
    cells: Vec<Cell>,
    labels: Vec<u32>,
    groups: DisjointSets,
    /// For the leader of each cluster that has repeated, its period and how far it moved.
    cycles: Vec<Option<(usize, Cell)>>,
    /// The labelled cells that later ones are compared with, and their time. They are replaced now and then, because
    /// a spark that is loose at the start belongs to no cluster until it has been made again.
    anchor: (Vec<Cell>, Vec<u32>, usize),
}

impl<'a> AncestryTracker<'a> {
    fn new(space: &'a RuleOnGrid, cells: Vec<Cell>) -> Self {
        let labels = Vec::from_iter(0..cells.len() as u32);
        let (groups, cycles) = (DisjointSets::new(cells.len()), vec![None; cells.len()]);
        Self { space, time: 0, anchor: (cells.clone(), labels.clone(), 0), cells, labels, groups, cycles }
    }

    /// Advances a generation, and says whether every cluster is now known to repeat.
    fn step(&mut self) -> bool {
        self.advance();
        self.time.is_multiple_of(self.space.rule_period()) && self.compare()
    }

    fn advance(&mut self) {
        let (contacts, parents) = (self.space.contacts(&self.cells), std::mem::take(&mut self.labels));
        self.cells.clear();
        for site in by_site(&contacts) {
            let label = parents[site[0].cell as usize];
            for other in site[1..].iter().map(|contact| parents[contact.cell as usize]).filter(|&other| other != label)
            {
                if let Some(leader) = self.groups.join(label, other) {
                    self.cycles[leader as usize] = None;
                }
            }
            if let Some(child) = self.space.child(site, self.time) {
                self.cells.push(child);
                self.labels.push(self.groups.leader(label));
            }
        }
        self.time += 1;
    }

    fn compare(&mut self) -> bool {
        let now = self.open_clusters();
        let then = open_clusters(&self.anchor.0, &self.anchor.1, &mut self.groups, &self.cycles);
        // A move across a grid of limited size leads to its edge, so it cannot be trusted to go on.
        let grid = self.space.topology;
        let goes_on = |shift: &Cell| (shift.x == 0 || grid.width.is_none()) && (shift.y == 0 || grid.height.is_none());
        let mut all_repeat = true;
        for (leader, cells) in now {
            let shift = then.get(&leader).and_then(|before| translation(before, &cells)).filter(goes_on);
            self.cycles[leader as usize] = shift.map(|shift| (self.time - self.anchor.2, shift));
            all_repeat &= shift.is_some();
        }
        if self.time >= 4 && self.time.is_power_of_two() {
            self.anchor = (self.cells.clone(), self.labels.clone(), self.time);
        }
        all_repeat
    }

    fn open_clusters(&mut self) -> BTreeMap<u32, Vec<Cell>> {
        open_clusters(&self.cells, &self.labels, &mut self.groups, &self.cycles)
    }

    /// The orbits of the clusters that repeat, starting now.
    fn orbits(&mut self, stop_check: &StopCheck) -> Result<Vec<Orbit>, Error> {
        let clusters = open_clusters(&self.cells, &self.labels, &mut self.groups, &[]).into_iter();
        let repeating = clusters.filter_map(|(leader, cells)| Some((cells, self.cycles[leader as usize]?)));
        let trace = |(cells, (period, shift))| {
            Ok(Orbit::trace(self.space, cells, period, shift, stop_check)?.shortened(self.space))
        };
        repeating.map(trace).collect()
    }
}

/// The cells of each cluster that has no cycle in `cycles`, by its leader.
fn open_clusters(
    cells: &[Cell],
    labels: &[u32],
    groups: &mut DisjointSets,
    cycles: &[Option<(usize, Cell)>],
) -> BTreeMap<u32, Vec<Cell>> {
    let mut clusters = BTreeMap::<u32, Vec<Cell>>::new();
    for (&cell, &label) in cells.iter().zip(labels) {
        let leader = groups.leader(label);
        if !matches!(cycles.get(leader as usize), Some(Some(_))) {
            clusters.entry(leader).or_default().push(cell);
        }
    }
    clusters
}
