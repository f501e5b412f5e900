//! The result of a search, and adding results up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::Search;
use crate::analysis::Census;
use crate::message::quoted;
use crate::{Rule, SoupSymmetry, Topology};

/// How many long-lived soups are listed, and how many unsettled ones.
const LISTED: usize = 10;
/// An object is a rare find only if fewer than one soup in this many leaves it.
const RARE: u64 = 10_000;
/// There are so many smaller still lifes that a new one is no news.
const LARGE_STILL_LIFE: u64 = 30;

/// One of a tally's maps from a name to a count.
#[derive(Clone, Copy)]
pub(super) enum List {
    Census,
    Growing,
    Notable,
}

impl List {
    pub const ALL: [Self; 3] = [Self::Census, Self::Growing, Self::Notable];
}

/// What some soups left behind. It depends only on which soups they were, however the work was divided.
///
/// A soup is named by its ID, which [`Pattern::symmetric_soup`](crate::Pattern::symmetric_soup) turns into its cells.
///
/// ```
/// use ticklife::Control;
/// use ticklife::analysis::{Search, Tally};
///
/// let mut search = Search::new("example_", 10);
/// let saved = search.run(Control::default(), |_| {})?.to_json();
/// search.first = 10;
/// let mut tally = search.run(Control::default(), |_| {})?;
/// tally.merge(&Tally::from_json(&saved)?)?;
/// assert_eq!(tally.ranges()[0].to_string(), "0 to 19 of seed \"example_\"");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    pub(super) rule: Rule,
    pub(super) topology: Topology,
    pub(super) symmetry: SoupSymmetry,
    pub(super) is_mirrored: bool,
    pub(super) ranges: Vec<SoupRange>,
    pub(super) lists: [Census; 3],
    pub(super) samples: BTreeMap<String, String>,
    longest_lived: Vec<(String, u64)>,
    unsettled: u64,
    unsettled_samples: Vec<String>,
}

/// Consecutive soups of one seed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct SoupRange {
    /// The seed.
    pub seed: String,
    /// The number of the first.
    pub first: u64,
    /// How many there are.
    pub soups: u64,
}

/// Why a saved tally cannot be read, or two cannot be added up.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TallyError {
    /// The text is not a saved tally, for this reason.
    #[error("this is not a saved search: {0}")]
    Malformed(String),
    /// The file is longer than [`Tally::MOST_SAVED_BYTES`].
    #[error("a saved search may take at most 256 MiB")]
    TooLong,
    /// It was saved in this version of the format, by a later release.
    #[error("this search was saved in format version {0}, which needs a later ticklife")]
    LaterVersion(u64),
    /// The two have these different rules or grids.
    #[error("the rules differ: {0} and {1}")]
    DifferentRules(String, String),
    /// The two have soups of these different symmetries.
    #[error("the symmetries differ: {0} and {1}")]
    DifferentSymmetries(SoupSymmetry, SoupSymmetry),
    /// One of the two [is of mirrored soups](Tally::symmetry), and the other is not.
    #[error(
        "a search that was saved in version 1 counted the mirror images of C1 soups, and under its rule and grid those \
         leave other objects than the soups themselves"
    )]
    Mirrored,
    /// The soup with this ID is in both.
    #[error("the ranges overlap: soup {} would be counted twice", quoted(.0))]
    Overlap(String),
    /// The tally has these soups, and the search that is to be resumed from it does not.
    #[error("soups {0} are not all in this search")]
    NotInSearch(SoupRange),
    /// Together they have more than 2^64 soups.
    #[error("there are too many soups to count")]
    TooMany,
}

impl Tally {
    /// For the first `soups` soups of a search, with nothing counted yet.
    pub(super) fn new(search: &Search, soups: u64) -> Self {
        let range = (soups > 0).then(|| SoupRange { seed: search.seed.clone(), first: search.first, soups });
        let Search { rule, topology, symmetry, .. } = search.clone();
        Self { rule, topology, symmetry, ranges: Vec::from_iter(range), ..Self::default() }
    }

    /// The tally of a search before it has run any soup.
    pub fn of_no_soups(search: &Search) -> Self {
        Self::new(search, 0)
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The symmetry of the soups.
    ///
    /// It is `None` for a search in version 1 of the saved format, if its rule or its grid tells mirror images apart. Its
    /// soups were those of `C1`, reflected from left to right.
    pub fn symmetry(&self) -> Option<SoupSymmetry> {
        (!self.is_mirrored).then_some(self.symmetry)
    }

    /// The soups that were run, in order of seed and number.
    pub fn ranges(&self) -> &[SoupRange] {
        &self.ranges
    }

    /// How many soups were run, settled or not.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.soups).sum()
    }

    /// What the soups that settled left behind.
    pub fn census(&self) -> &Census {
        &self.lists[List::Census as usize]
    }

    /// What grows in the soups that did not settle, by Catagolue's names, which start with `yl` or `zz_`. A soup in which
    /// nothing grows is `PATHOLOGICAL`. Soups on a grid have no such names.
    pub fn growing(&self) -> &Census {
        &self.lists[List::Growing as usize]
    }

    /// Life's soups that last long, vanish late or leave much, by Catagolue's names, such as `methuselah_25k`.
    pub fn notable(&self) -> &Census {
        &self.lists[List::Notable as usize]
    }

    /// The rare objects, kinds of growth and kinds of notable soup that an `earlier` state of this tally did not have,
    /// each with the ID of its first soup.
    pub fn rare_finds_since(&self, earlier: &Self) -> impl Iterator<Item = (&str, &str)> {
        let is_rare = |&(apgcode, count): &(&str, u64)| {
            let cells = apgcode.strip_prefix("xs").and_then(|rest| rest.split_once('_')?.0.parse::<u64>().ok());
            count < self.soups().div_ceil(RARE) && cells.is_none_or(|cells| cells >= LARGE_STILL_LIFE)
        };
        let all = self.census().iter().filter(is_rare).chain(self.growing().iter()).chain(self.notable().iter());
        Vec::from_iter(
            all.filter(|(name, _)| earlier.sample(name).is_none()).map(|(name, _)| (name, &*self.samples[name])),
        )
        .into_iter()
    }

    /// The ID of the first soup that has a name in the census, or among the growing or the notable.
    pub fn sample(&self, apgcode: &str) -> Option<&str> {
        self.samples.get(apgcode).map(String::as_str)
    }

    /// The ID and the lifespan of the ten soups that took longest to settle, the longest first.
    pub fn longest_lived(&self) -> impl Iterator<Item = (&str, u64)> {
        self.longest_lived.iter().map(|(id, lifespan)| (id.as_str(), *lifespan))
    }

    /// How many soups did not settle within the limits in `docs/search.md`. They add nothing to the census.
    pub fn unsettled(&self) -> u64 {
        self.unsettled
    }

    /// The IDs of the first ten of those.
    pub fn unsettled_samples(&self) -> impl Iterator<Item = &str> {
        self.unsettled_samples.iter().map(String::as_str)
    }

    /// Adds another tally. Fails, and changes nothing, if the rules or the symmetries differ, or a soup is in both.
    pub fn merge(&mut self, other: &Self) -> Result<(), TallyError> {
        self.check_same_kind(other)?;
        self.add_ranges(&other.ranges)?;
        self.add_counts_of(other);
        Ok(())
    }

    /// Fails as merging the result of `search` would, but before any soup has been run.
    pub fn check_can_add(&self, search: &Search) -> Result<(), TallyError> {
        self.clone().merge(&Self::new(search, search.soups))
    }

    /// A search under the same rule and symmetry, of the soups that follow the last of `seed`, or with no seed the last of all.
    pub fn next_search(&self, seed: Option<&str>, soups: u64) -> Search {
        let last = self.ranges.iter().rfind(|range| seed.is_none_or(|seed| seed == range.seed));
        let seed = seed.or(last.map(|last| last.seed.as_str())).unwrap_or("ticklife_");
        let first = last.map_or(0, SoupRange::end);
        Search {
            first,
            rule: self.rule.clone(),
            topology: self.topology,
            symmetry: self.symmetry,
            ..Search::new(seed, soups)
        }
    }

    /// The numbers of the soups that `search` has yet to run. Fails unless this tally is of a part of that search.
    pub fn missing_from(&self, search: &Search) -> Result<Vec<Range<u64>>, TallyError> {
        self.check_same_kind(&Self::new(search, 0))?;
        let (mut next, end) = (search.first, search.first.saturating_add(search.soups));
        let mut missing = Vec::new();
        for done in &self.ranges {
            if done.seed != search.seed || done.first < next || done.end() > end {
                return Err(TallyError::NotInSearch(done.clone()));
            }
            missing.push(next..done.first);
            next = done.end();
        }
        missing.push(next..end);
        missing.retain(|soups| !soups.is_empty());
        Ok(missing)
    }

    /// How many soups of `search` this tally has, if it has just those of `start` and some from the search's first on.
    pub fn soups_into(&self, search: Option<&Search>, start: &Self) -> Option<u64> {
        let (done, mut expected) = (self.soups().checked_sub(start.soups())?, start.clone());
        if done > 0 {
            expected.merge(&Self::new(search.filter(|search| done <= search.soups)?, done)).ok()?;
        }
        (self.check_same_kind(&expected).is_ok() && self.ranges == expected.ranges).then_some(done)
    }

    fn check_same_kind(&self, other: &Self) -> Result<(), TallyError> {
        if (self.rule.logic(), self.topology) == (other.rule.logic(), other.topology) {
            return match (self.symmetry(), other.symmetry()) {
                (ours, theirs) if ours == theirs => Ok(()),
                (Some(ours), Some(theirs)) => Err(TallyError::DifferentSymmetries(ours, theirs)),
                _ => Err(TallyError::Mirrored),
            };
        }
        let [ours, theirs] = [self, other].map(|tally| tally.rule.to_string_with_grid(&tally.topology));
        Err(TallyError::DifferentRules(ours, theirs))
    }

    pub(super) fn add_ranges(&mut self, ranges: &[SoupRange]) -> Result<(), TallyError> {
        let mut all = self.ranges.clone();
        let mut soups = self.soups();
        for range in ranges.iter().filter(|range| range.soups > 0) {
            range.first.checked_add(range.soups).ok_or(TallyError::TooMany)?;
            soups = soups.checked_add(range.soups).ok_or(TallyError::TooMany)?;
            all.push(range.clone());
        }
        all.sort();
        let neighbours = all.windows(2).filter(|pair| pair[0].seed == pair[1].seed).map(|pair| (&pair[0], &pair[1]));
        let of_shorter_seeds =
            all.iter().flat_map(|range| may_share_ids(range, &all).map(move |shorter| (shorter, range)));
        if let Some(id) = neighbours.chain(of_shorter_seeds).find_map(|(one, other)| one.shared_with(other)) {
            return Err(TallyError::Overlap(id));
        }
        all.dedup_by(|next, range| {
            let follows = range.seed == next.seed && range.end() == next.first;
            range.soups += if follows { next.soups } else { 0 };
            follows
        });
        self.ranges = all;
        Ok(())
    }

    pub(super) fn add(&mut self, list: List, name: &str, count: u64, sample: String) {
        self.lists[list as usize].add(name, count);
        if self.samples.get(name).is_none_or(|known| rank(&sample) < rank(known)) {
            self.samples.insert(name.into(), sample);
        }
    }

    /// Adds all of another tally but its ranges.
    pub(super) fn add_counts_of(&mut self, other: &Self) {
        for list in List::ALL {
            other.lists[list as usize]
                .iter()
                .for_each(|(name, count)| self.add(list, name, count, other.samples[name].clone()));
        }
        self.add_unsettled(other.unsettled, other.unsettled_samples.iter().cloned());
        self.add_lifespans(other.longest_lived.iter().cloned());
    }

    pub(super) fn add_unsettled(&mut self, count: u64, samples: impl IntoIterator<Item = String>) {
        self.unsettled = self.unsettled.saturating_add(count);
        self.unsettled_samples.extend(samples);
        self.unsettled_samples.sort_by(|a, b| rank(a).cmp(&rank(b)));
        self.unsettled_samples.truncate(LISTED);
    }

    pub(super) fn add_lifespans(&mut self, soups: impl IntoIterator<Item = (String, u64)>) {
        self.longest_lived.extend(soups);
        self.longest_lived.sort_by(|a, b| (Reverse(a.1), rank(&a.0)).cmp(&(Reverse(b.1), rank(&b.0))));
        self.longest_lived.truncate(LISTED);
    }

    /// The least lifespan with which a soup could be among the longest-lived.
    pub(super) fn notable_lifespan(&self) -> u64 {
        self.longest_lived.get(LISTED - 1).map_or(0, |last| last.1)
    }
}

/// Puts the IDs of one seed in the order of their numbers.
fn rank(id: &str) -> (usize, &str) {
    (id.len(), id)
}

impl SoupRange {
    /// The number after that of the last soup.
    fn end(&self) -> u64 {
        self.first + self.soups
    }

    /// The ID of a soup in both ranges, where this one's seed is the start of the other's.
    ///
    /// Seeds need not be equal for that: soup 23 of seed `a1` is soup 123 of seed `a`.
    fn shared_with(&self, other: &Self) -> Option<String> {
        let extra = other.seed.strip_prefix(&self.seed)?;
        if extra.starts_with('0') || !extra.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let extra = if extra.is_empty() { 0 } else { u128::from(extra.parse::<u64>().ok()?) };
        let span = |range: &Self| (u128::from(range.first), u128::from(range.first) + u128::from(range.soups));
        let ((start, end), (other_start, other_end)) = (span(self), span(other));
        (1..=20).find_map(|digits| {
            let (least, limit) = (if digits == 1 { 0 } else { 10u128.pow(digits - 1) }, 10u128.pow(digits));
            let base = extra.checked_mul(limit).filter(|&base| base < end)?;
            let first = start.max(base + other_start.max(least));
            (first < end.min(base + other_end.min(limit))).then(|| format!("{}{first}", self.seed))
        })
    }
}

/// As in `0 to 999 of seed "open_"`.
impl fmt::Display for SoupRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {} of seed {:?}", self.first, self.first + self.soups.saturating_sub(1), self.seed)
    }
}

/// The ranges, among `sorted` ones that do not overlap, whose seed is that of `range` less some digits, and that could
/// have one of its IDs. Its numbers of one length make one stretch of theirs, so a search finds the first in each.
fn may_share_ids<'a>(range: &'a SoupRange, sorted: &'a [SoupRange]) -> impl Iterator<Item = &'a SoupRange> {
    const LONGEST_NUMBER: usize = 20;
    let digits = range.seed.bytes().rev().take_while(u8::is_ascii_digit).take(LONGEST_NUMBER).count();
    (1..=digits).flat_map(move |taken| {
        let (seed, start) = range.seed.split_at(range.seed.len() - taken);
        let powers = std::iter::successors(Some(10u64), |power| power.checked_mul(10));
        let firsts = powers.filter(|power| (range.first..range.end()).contains(power)).chain([range.first]);
        firsts.filter_map(move |first| {
            let number: u64 = format!("{start}{first}").parse().ok()?;
            let before = sorted.partition_point(|other| (other.seed.as_str(), other.end()) <= (seed, number));
            sorted.get(before).filter(|other| other.seed == seed)
        })
    })
}
