//! A tally as JSON. `docs/search.md` lists the fields.

use std::fmt::Display;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::tally::{List, SoupRange, Tally, TallyError};
use crate::analysis::Census;
use crate::analysis::growth_code::PATHOLOGICAL;
use crate::format::decode::decompress;
use crate::format::write_definition;
use crate::geometry::Joins;
use crate::message::{abridged, printable, quoted};
use crate::orbit::{Cell, RuleOnGrid};
use crate::rule::without_grid;
use crate::{Rule, Symmetry};

const FORMAT: &str = "ticklife-search";
/// It changes when a field changes its meaning, or soups are counted differently. New fields do not change it.
const VERSION: u64 = 2;
/// The version whose soups were the mirror images of apgsearch's.
const MIRRORED_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct SavedTally {
    format: String,
    version: Count,
    rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<String>,
    soups: Count,
    ranges: Vec<Range>,
    census: IndexMap<String, Count>,
    #[serde(default)]
    growing: IndexMap<String, Count>,
    #[serde(default)]
    notable: IndexMap<String, Count>,
    #[serde(default)]
    samples: IndexMap<String, String>,
    longest_lived: Vec<Lifespan>,
    unsettled: Count,
    unsettled_samples: Vec<String>,
    /// A file's name says neither what its rule is, nor that another file of that name has the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_map: Option<String>,
    /// The same for a file whose rule has more than two states, and so no map.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Range {
    seed: String,
    #[serde(serialize_with = "as_string")]
    first: Count,
    soups: Count,
}

#[derive(Serialize, Deserialize)]
struct Lifespan {
    soup: String,
    #[serde(serialize_with = "as_string")]
    lifespan: Count,
}

/// A whole number, which may be written as a string.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
struct Count(u64);

impl TryFrom<Value> for Count {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_u64().or_else(|| value.as_str()?.parse().ok()).map(Self).ok_or("expected a whole number")
    }
}

fn as_string<S: Serializer>(count: &Count, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&count.0)
}

impl Tally {
    /// The longest file that [`from_file_contents`](Self::from_file_contents) takes.
    pub const MOST_SAVED_BYTES: usize = 1 << 28;

    /// The tally as one line of JSON.
    pub fn to_json(&self) -> String {
        let range = |range: &SoupRange| Range {
            seed: range.seed.clone(),
            first: Count(range.first),
            soups: Count(range.soups),
        };
        let lifespan = |(id, lifespan): (&str, u64)| Lifespan { soup: id.into(), lifespan: Count(lifespan) };
        let counts = |list: &Census| list.iter().map(|(name, count)| (name.into(), Count(count))).collect();
        let names = self.lists.iter().flat_map(Census::iter).map(|(name, _)| name);
        let rule_file = self.rule.definition().filter(|_| self.rule.table().is_none()).map(|definition| {
            let mut text = Vec::new();
            write_definition(&self.rule, definition, &mut text).expect("writing to memory cannot fail");
            String::from_utf8_lossy(&text).trim_start().into()
        });
        let saved = SavedTally {
            format: FORMAT.into(),
            version: Count(if self.is_mirrored { MIRRORED_VERSION } else { VERSION }),
            rule: self.rule.to_string_with_grid(&self.topology),
            symmetry: self.symmetry().map(|symmetry| symmetry.to_string()),
            soups: Count(self.soups()),
            ranges: self.ranges().iter().map(range).collect(),
            census: counts(self.census()),
            growing: counts(self.growing()),
            notable: counts(self.notable()),
            samples: names.map(|name| (name.into(), self.samples[name].clone())).collect(),
            longest_lived: self.longest_lived().map(lifespan).collect(),
            unsettled: Count(self.unsettled()),
            unsettled_samples: self.unsettled_samples().map(String::from).collect(),
            rule_map: self.rule.map_behind_name(),
            rule_file,
        };
        serde_json::to_string(&saved).expect("every key is a string")
    }

    /// Reads a file that holds what [`to_json`](Self::to_json) wrote, gzipped or not.
    pub fn from_file_contents(bytes: &[u8]) -> Result<Self, TallyError> {
        let json = decompress(bytes).map_err(malformed)?;
        if bytes.len().max(json.len()) > Self::MOST_SAVED_BYTES {
            return Err(TallyError::TooLong);
        }
        Self::from_json(str::from_utf8(&json).map_err(|_| malformed("it is not UTF-8 text"))?)
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self, TallyError> {
        let json: Value = json.trim_start_matches('\u{feff}').parse().map_err(malformed)?;
        // A later version may have other fields, so these two are looked at first.
        require(json["format"] == FORMAT, "the field \"format\" is missing or wrong")?;
        match Count::try_from(json["version"].clone()) {
            Ok(Count(MIRRORED_VERSION | VERSION)) => {}
            Ok(Count(0)) | Err(_) => return Err(malformed("the field \"version\" is missing or wrong")),
            Ok(Count(later)) => return Err(TallyError::LaterVersion(later)),
        }
        let saved: SavedTally = serde_path_to_error::deserialize(json).map_err(malformed)?;
        let (mut tally, name) = (Self::default(), without_grid(&saved.rule));
        tally.rule = match (&saved.rule_map, &saved.rule_file) {
            (Some(map), _) => Rule::from_map(name, map).ok_or_else(|| malformed("the field \"rule_map\" is wrong"))?,
            (_, Some(text)) => Rule::from_definition(text).map_err(malformed)?,
            _ => name.parse().map_err(malformed)?,
        };
        tally.topology = tally.rule.grid_in(&saved.rule).map_err(malformed)?.unwrap_or_default();
        if saved.version.0 == MIRRORED_VERSION {
            tally.is_mirrored = !treats_mirror_images_alike(&RuleOnGrid::new(&tally.rule, tally.topology));
        } else {
            tally.symmetry = saved
                .symmetry
                .ok_or_else(|| malformed("the field \"symmetry\" is missing"))?
                .parse()
                .map_err(malformed)?;
        }

        let range = |Range { seed, first, soups }| SoupRange { seed, first: first.0, soups: soups.0 };
        tally.add_ranges(&Vec::from_iter(saved.ranges.into_iter().map(range)))?;
        require(saved.soups.0 == tally.soups(), "\"soups\" is not the sum of its ranges")?;
        require(saved.unsettled.0 <= tally.soups(), "\"unsettled\" is more than \"soups\"")?;
        for (list, counts) in List::ALL.into_iter().zip([saved.census, saved.growing, saved.notable]) {
            for (name, Count(count)) in counts {
                let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                    && (name.contains('_') || name == PATHOLOGICAL);
                let sample = saved.samples.get(&name).filter(|_| is_name && count > 0);
                let fault = || malformed(format!("{} is not an apgcode with a count and a sample", quoted(&name)));
                tally.add(list, &name, count, sample.ok_or_else(fault)?.clone());
            }
        }
        tally.add_lifespans(saved.longest_lived.into_iter().map(|entry| (entry.soup, entry.lifespan.0)));
        tally.add_unsettled(saved.unsettled.0, saved.unsettled_samples);
        Ok(tally)
    }
}

/// Whether a centred soup of 16x16 cells leaves the same objects as its reflection from left to right does.
fn treats_mirror_images_alike(space: &RuleOnGrid) -> bool {
    let [width, height] = [space.topology.width, space.topology.height].map(|side| i64::from(side.unwrap_or(0)));
    let mirrored = |place: Cell| Cell::new(-1 - place.x, place.y);
    // All that a grid does at its edges shows around a corner.
    let mut places = Cell::within(2).map(|way| Cell::new(width / 2, height / 2) + way);
    let is_symmetric =
        width % 2 == 0 && places.all(|place| space.seen(mirrored(place)) == space.seen(place).map(mirrored));
    space.orientations().contains(&Cell::images(Symmetry::FlipLeftRight))
        && (space.topology.joins == Joins::Straight || is_symmetric)
}

fn require(holds: bool, fault: &str) -> Result<(), TallyError> {
    if holds { Ok(()) } else { Err(malformed(fault)) }
}

/// The cause may quote any amount of the file.
fn malformed(cause: impl Display) -> TallyError {
    TallyError::Malformed(printable(&abridged(&cause.to_string())))
}
