//! Listing every different collision of two or three parts.
//!
//! Time 0 is the last generation before the first contact. That makes a collision's cells at time 0 a name for it, once
//! they are moved and turned to a canonical place. At time 1 either some two parts have made contact, or three have
//! together made a cell differ that no two of them do. So the pairs that are near each other at time 0 come first, and a
//! third part is then tried wherever it could touch what becomes of a pair.

use std::ops::Range;

use foldhash::HashSet;

use crate::Error;
use crate::orbit::{Cell, Contact, PlacedOrbit, RuleOnGrid, by_site, neighbourhood, normalised};
use crate::stop_check::StopCheck;

/// A glider or the target, by its number among the kinds of part, at its place.
#[derive(Clone)]
pub(super) struct Part {
    pub kind: usize,
    pub orbit: PlacedOrbit,
}

pub(super) struct Enumeration<'a> {
    pub space: &'a RuleOnGrid,
    /// A glider for each direction, and then the target if there is one.
    pub kinds: &'a [PlacedOrbit],
    pub gliders: usize,
    /// The last contact may be this many generations after the first.
    pub window: i64,
    pub stop_check: StopCheck<'a>,
}

/// Two parts that have not made contact by time 0.
pub(super) struct Pair {
    pub parts: [Part; 2],
    pub collides: bool,
}

impl Enumeration<'_> {
    /// The different pairs of a part of the kinds `first` and a glider that have a neighbour in common at time 0.
    /// With `turns`, a pair is the same as its turns and reflections.
    pub fn pairs(&self, first: Range<usize>, turns: bool) -> Result<Vec<Pair>, Error> {
        let (mut pairs, mut seen) = (Vec::new(), HashSet::default());
        for (kind, start) in first.flat_map(|kind| self.starts(kind).map(move |start| (kind, start))) {
            let one = Part { kind, orbit: self.kinds[kind].moved(Cell::ZERO, start) };
            let sites = within(one.orbit.cells(0), 1);
            for other in self.beside(0..self.gliders, [(0, &sites[..])]) {
                self.stop_check.check()?;
                let parts = [one.clone(), other];
                let cells = cells_at(&parts, 0);
                let name = if turns { self.space.canonical_shape(&cells) } else { normalised(cells).0 };
                if self.has_come_from_afar(&parts) && seen.insert(name) {
                    pairs.push(Pair {
                        collides: self.interact(&[cells_at(&parts[..1], 0), cells_at(&parts[1..], 0)]),
                        parts,
                    });
                }
            }
        }
        Ok(pairs)
    }

    /// The collisions of a pair and one more part of these `kinds`. Some may be the same as others.
    pub fn triples(&self, pair: &Pair, kinds: Range<usize>) -> Result<Vec<Vec<Part>>, Error> {
        let mut reaction = vec![cells_at(&pair.parts, 0)];
        for time in 0..if pair.collides { self.window as usize } else { 0 } {
            reaction.push(self.space.step(&reaction[time], 0));
        }
        let mut sites = Vec::from_iter(reaction.iter().map(|cells| within(cells.iter().copied(), 1)));
        if !pair.collides {
            let [one, other] = [0, 1].map(|part| within(pair.parts[part].orbit.cells(0), 1));
            sites[0].retain(|site| one.binary_search(site).is_ok() && other.binary_search(site).is_ok());
        }
        let mut found = Vec::new();
        for third in self.beside(kinds, (0..).zip(sites.iter().map(Vec::as_slice))) {
            self.stop_check.check()?;
            let contact = (0..)
                .zip(&reaction)
                .position(|(time, cells)| self.interact(&[cells, &third.orbit.cells(time).collect()]));
            let parts = vec![pair.parts[0].clone(), pair.parts[1].clone(), third];
            // At the very first contact, one part can hide what two others do to each other.
            if contact
                .is_some_and(|time| self.has_come_from_afar(&parts) && (time > 0 || self.all_make_contact(&parts)))
            {
                found.push(parts);
            }
        }
        Ok(found)
    }

    /// The times at which a kind's first phase may be, one for each phase that it can have at time 0.
    fn starts(&self, kind: usize) -> Range<i64> {
        0..self.kinds[kind].orbit.period() as i64
    }

    /// Every part of these kinds that counts toward one of some sites, at the time that goes with them.
    fn beside<'s>(&self, kinds: Range<usize>, sites: impl IntoIterator<Item = (i64, &'s [Cell])> + Clone) -> Vec<Part> {
        let mut parts = Vec::new();
        for (kind, start) in kinds.flat_map(|kind| self.starts(kind).map(move |start| (kind, start))) {
            let (orbit, mut ways) = (self.kinds[kind].moved(Cell::ZERO, start), HashSet::default());
            for (time, sites) in sites.clone() {
                let own = within(orbit.cells(time), 1);
                ways.extend(sites.iter().flat_map(|&site| own.iter().map(move |&own| site - own)));
            }
            let mut ways = Vec::from_iter(ways);
            ways.sort_unstable();
            parts.extend(ways.into_iter().map(|way| Part { kind, orbit: orbit.moved(way, 0) }));
        }
        parts
    }

    /// Whether the parts leave each other alone at all times up to 0.
    fn has_come_from_afar(&self, parts: &[Part]) -> bool {
        let mut times = Vec::new();
        for (one, other) in
            (1..parts.len()).flat_map(|one| (0..one).map(move |other| (&parts[one].orbit, &parts[other].orbit)))
        {
            // Parts that fly together do in every period what they do in the last.
            let longest = if one.orbit.shift == other.orbit.shift { one.orbit.period() as i64 } else { 1 << 40 };
            times.extend(
                one.path.overlap(&other.path, -longest, [true; 2]).into_iter().flatten().take_while(|&time| time < 0),
            );
        }
        times.sort_unstable();
        times.dedup();
        let first_cells = cells_at(parts, 0);
        first_cells.is_sorted_by(|a, b| a < b)
            && !times.into_iter().rev().any(|time| {
                let cells = Vec::from_iter(parts.iter().map(|part| Vec::from_iter(part.orbit.cells(time))));
                let pair_interacts = |one: usize| (0..one).any(|other| self.interact(&[&cells[one], &cells[other]]));
                (1..parts.len()).any(pair_interacts) || parts.len() > 2 && self.interact(&cells)
            })
    }

    /// Whether, for each part, the whole soon differs from that part run alone together with the rest run alone.
    fn all_make_contact(&self, parts: &[Part]) -> bool {
        let contact = |alone: usize| {
            let mut rest = parts.to_vec();
            let (part, mut rest) = (rest.remove(alone), cells_at(&rest, 0));
            (0..=self.window).find(|&time| {
                let differs = self.interact(&[&part.orbit.cells(time).collect(), &rest]);
                rest = self.space.step(&rest, 0);
                differs
            })
        };
        (0..parts.len()).all(|alone| contact(alone).is_some())
    }

    /// Whether some sets of cells, stepped together, give anything other than what they give apart.
    fn interact(&self, sets: &[impl AsRef<Vec<Cell>>]) -> bool {
        // Only a cell with another set's cell within two of it can count toward a site that they share.
        let mut near = Vec::new();
        for (index, set) in sets.iter().enumerate() {
            let others = sets.iter().enumerate().filter(|other| other.0 != index).flat_map(|other| other.1.as_ref());
            let is_near = |cell: &&Cell| others.clone().any(|&other| (other - **cell).length() <= 2);
            near.extend(set.as_ref().iter().filter(is_near).map(|&cell| (cell, index)));
        }
        near.sort_unstable();
        let contacts = self.space.contacts(&Vec::from_iter(near.iter().map(|&(cell, _)| cell)));
        by_site(&contacts).any(|site| {
            let owner = |contact: &Contact| near[contact.cell as usize].1;
            let share = |set: usize| {
                site.iter().filter(|contact| owner(contact) == set).fold(0, |all, contact| all | contact.share())
            };
            let lives = |cells| self.space.next_state(cells, 0) != 0;
            site.iter().any(|contact| owner(contact) != owner(&site[0]))
                && lives(neighbourhood(site)) != (0..sets.len()).any(|set| lives(share(set)))
        })
    }
}

/// The cells of all the parts, in reading order.
pub(super) fn cells_at(parts: &[Part], time: i64) -> Vec<Cell> {
    let mut cells = Vec::from_iter(parts.iter().flat_map(|part| part.orbit.cells(time)));
    cells.sort_unstable();
    cells
}

/// The places that are at most `reach` from one of the cells, in reading order.
pub(super) fn within(cells: impl Iterator<Item = Cell>, reach: i64) -> Vec<Cell> {
    let mut places = Vec::from_iter(cells.flat_map(|cell| Cell::within(reach).map(move |way| cell + way)));
    places.sort_unstable();
    places.dedup();
    places
}
