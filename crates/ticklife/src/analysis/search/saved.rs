//! A tally as JSON. `docs/analysis.md` lists the fields.

use serde_json::{Map, Value, json};

use super::{SoupRange, Tally, TallyError};
use crate::message::quoted;
use crate::rule::without_grid;
use crate::{Rule, RuleError};

const FORMAT: &str = "ticklife-search";
/// It changes when a field changes its meaning, or soups are counted differently. New fields do not change it.
const VERSION: u64 = 1;

impl Tally {
    /// The tally as one line of JSON.
    pub fn to_json(&self) -> String {
        let range =
            |range: &SoupRange| json!({"seed": range.seed, "first": range.first.to_string(), "soups": range.soups});
        let lifespan = |(id, lifespan): (&str, u64)| json!({"soup": id, "lifespan": lifespan.to_string()});
        let mut saved = json!({
            "format": FORMAT,
            "version": VERSION,
            "rule": self.rule.to_string_with_grid(&self.topology),
            "soups": self.soups(),
            "ranges": Value::from_iter(self.ranges().iter().map(range)),
            "census": Value::from_iter(self.census().iter()),
            "samples": Value::from_iter(self.census().iter().map(|(code, _)| (code, self.sample(code)))),
            "longest_lived": Value::from_iter(self.longest_lived().map(lifespan)),
            "unsettled": self.unsettled(),
            "unsettled_samples": Value::from_iter(self.unsettled_samples()),
        });
        // A file's name says neither what its rule is, nor that another file of that name has the same.
        if let Some(map) = self.rule.map_behind_name() {
            saved["rule_map"] = map.into();
        }
        saved.to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self, TallyError> {
        let malformed = TallyError::Malformed;
        let saved: Value =
            serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| malformed(error.to_string()))?;
        field(&saved, "format", |format| (format == FORMAT).then_some(()))?;
        let version = field(&saved, "version", |version| number(version).filter(|&version| version > 0))?;
        if version > VERSION {
            return Err(TallyError::LaterVersion(version));
        }
        let spelling = field(&saved, "rule", Value::as_str)?;
        let (name, refused) = (without_grid(spelling), |error: RuleError| malformed(error.to_string()));
        let rule = match saved.get("rule_map") {
            Some(_) => field(&saved, "rule_map", |map| Rule::from_map(name, map.as_str()?))?,
            None => name.parse().map_err(refused)?,
        };
        let grid = rule.grid_in(spelling).map_err(refused)?;
        let mut tally = Self::default();
        (tally.rule, tally.topology) = (rule, grid.unwrap_or_default());

        let range = |range: &Value| {
            let (seed, first, soups) = (text(&range["seed"])?, number(&range["first"])?, number(&range["soups"])?);
            Some(SoupRange { seed, first, soups })
        };
        tally.add_ranges(&field(&saved, "ranges", |ranges| list(ranges, range))?)?;
        if field(&saved, "soups", number)? != tally.soups() {
            return Err(malformed("\"soups\" is not the sum of its ranges".into()));
        }
        let census: &Map<_, _> = field(&saved, "census", Value::as_object)?;
        for (code, count) in census {
            let is_code = code.contains('_') && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let entry = number(count).filter(|&count| is_code && count > 0).zip(text(&saved["samples"][code]));
            let fault = || malformed(format!("{} is not an apgcode with a count and a sample", quoted(code)));
            let (count, sample) = entry.ok_or_else(fault)?;
            tally.add_objects(code, count, sample);
        }
        let lifespan = |entry: &Value| text(&entry["soup"]).zip(number(&entry["lifespan"]));
        tally.add_lifespans(field(&saved, "longest_lived", |entries| list(entries, lifespan))?);
        let unsettled = field(&saved, "unsettled", |count| number(count).filter(|&count| count <= tally.soups()))?;
        tally.add_unsettled(unsettled, field(&saved, "unsettled_samples", |ids| list(ids, text))?);
        Ok(tally)
    }
}

fn field<'a, T>(saved: &'a Value, name: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T, TallyError> {
    read(&saved[name]).ok_or_else(|| TallyError::Malformed(format!("the field {name:?} is missing or wrong")))
}

/// A whole number, which may be written as a string.
fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

fn list<T>(value: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(read).collect()
}
