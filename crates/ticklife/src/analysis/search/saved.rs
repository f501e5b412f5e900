//! A tally as JSON. `docs/analysis.md` lists the fields.

use std::fmt::Display;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{SoupRange, Tally, TallyError};
use crate::Rule;
use crate::format::decode::decompress;
use crate::message::{abridged, printable, quoted};
use crate::rule::without_grid;

const FORMAT: &str = "ticklife-search";
/// It changes when a field changes its meaning, or soups are counted differently. New fields do not change it.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct SavedTally {
    format: String,
    version: Count,
    rule: String,
    soups: Count,
    ranges: Vec<Range>,
    census: IndexMap<String, Count>,
    #[serde(default)]
    samples: IndexMap<String, String>,
    longest_lived: Vec<Lifespan>,
    unsettled: Count,
    unsettled_samples: Vec<String>,
    /// A file's name says neither what its rule is, nor that another file of that name has the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_map: Option<String>,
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
        let saved = SavedTally {
            format: FORMAT.into(),
            version: Count(VERSION),
            rule: self.rule.to_string_with_grid(&self.topology),
            soups: Count(self.soups()),
            ranges: self.ranges().iter().map(range).collect(),
            census: self.census().iter().map(|(code, count)| (code.into(), Count(count))).collect(),
            samples: self.census().iter().map(|(code, _)| (code.into(), self.samples[code].clone())).collect(),
            longest_lived: self.longest_lived().map(lifespan).collect(),
            unsettled: Count(self.unsettled()),
            unsettled_samples: self.unsettled_samples().map(String::from).collect(),
            rule_map: self.rule.map_behind_name(),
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
            Ok(Count(VERSION)) => {}
            Ok(Count(0)) | Err(_) => return Err(malformed("the field \"version\" is missing or wrong")),
            Ok(Count(later)) => return Err(TallyError::LaterVersion(later)),
        }
        let saved: SavedTally = serde_path_to_error::deserialize(json).map_err(malformed)?;
        let (mut tally, name) = (Self::default(), without_grid(&saved.rule));
        tally.rule = match &saved.rule_map {
            Some(map) => Rule::from_map(name, map).ok_or_else(|| malformed("the field \"rule_map\" is wrong"))?,
            None => name.parse().map_err(malformed)?,
        };
        tally.topology = tally.rule.grid_in(&saved.rule).map_err(malformed)?.unwrap_or_default();

        let range = |Range { seed, first, soups }| SoupRange { seed, first: first.0, soups: soups.0 };
        tally.add_ranges(&Vec::from_iter(saved.ranges.into_iter().map(range)))?;
        require(saved.soups.0 == tally.soups(), "\"soups\" is not the sum of its ranges")?;
        require(saved.unsettled.0 <= tally.soups(), "\"unsettled\" is more than \"soups\"")?;
        for (code, Count(count)) in saved.census {
            let is_code = code.contains('_') && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let sample = saved.samples.get(&code).filter(|_| is_code && count > 0);
            let fault = || malformed(format!("{} is not an apgcode with a count and a sample", quoted(&code)));
            tally.add_objects(&code, count, sample.ok_or_else(fault)?.clone());
        }
        tally.add_lifespans(saved.longest_lived.into_iter().map(|entry| (entry.soup, entry.lifespan.0)));
        tally.add_unsettled(saved.unsettled.0, saved.unsettled_samples);
        Ok(tally)
    }
}

fn require(holds: bool, fault: &str) -> Result<(), TallyError> {
    if holds { Ok(()) } else { Err(malformed(fault)) }
}

/// The cause may quote any amount of the file.
fn malformed(cause: impl Display) -> TallyError {
    TallyError::Malformed(printable(&abridged(&cause.to_string())))
}
