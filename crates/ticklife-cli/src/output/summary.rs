//! What is said about a pattern, besides its cells.

use std::fmt::{self, Display};
use std::io::Write;

use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_json::Value;
use ticklife::format::Document;
use ticklife::{BigInt, BigUint, Bounds, Error, Rule, Universe};

use crate::console;

#[derive(Serialize)]
pub struct Summary {
    generation: Decimal,
    population: Decimal,
    bounds: Option<Sides>,
    rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    background: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Sides {
    left: Decimal,
    top: Decimal,
    right: Decimal,
    bottom: Decimal,
}

impl From<Bounds> for Sides {
    fn from(Bounds { left, top, right, bottom }: Bounds) -> Self {
        let [left, top, right, bottom] = [left, top, right, bottom].map(Decimal);
        Self { left, top, right, bottom }
    }
}

/// A number that is a string in JSON, since it can pass 2^53.
struct Decimal(BigInt);

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A machine word is written several times as fast, which shows in a series of every generation.
        if let Some(small) = self.0.to_i64() { small.fmt(f) } else { self.0.fmt(f) }
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Summary {
    pub fn of_document(Document { pattern, rule, topology, generation, .. }: &Document) -> Self {
        Self::new(rule, rule.to_string_with_grid(topology), generation, pattern.population(), pattern.bounds())
    }

    /// This asks the engine, and makes no copy of the cells.
    pub fn of_universe(universe: &Universe) -> Self {
        let (rule, engine) = (universe.rule(), Some(universe.engine().name()));
        let name = rule.to_string_with_grid(universe.topology());
        Self { engine, ..Self::new(rule, name, universe.generation(), universe.population(), universe.bounds()) }
    }

    fn new(rule: &Rule, name: String, generation: &BigUint, population: BigUint, bounds: Option<Bounds>) -> Self {
        Self {
            generation: Decimal(generation.clone().into()),
            population: Decimal(population.into()),
            bounds: bounds.map(Sides::from),
            rule: name,
            engine: None,
            background: rule.has_b0().then(|| if rule.background(generation) != 0 { "alive" } else { "dead" }),
            stopped: None,
        }
    }

    /// Adds a line of JSON to `lines`, which says why the work ended early if it did.
    pub fn write_json(self, stop: Option<&Error>, lines: &mut Vec<u8>) -> std::io::Result<()> {
        serde_json::to_writer(&mut *lines, &Self { stopped: stop.map(Error::stop_name), ..self })?;
        writeln!(lines)
    }

    /// Adds the numbers to `lines` as a row. No text from the input is among them, so nothing needs quoting.
    pub fn write_csv(&self, with_header: bool, lines: &mut Vec<u8>) -> std::io::Result<()> {
        if with_header {
            let more = self.background.map_or("", |_| ",background");
            writeln!(lines, "generation,population,left,top,right,bottom{more}")?;
        }
        write!(lines, "{},{},", self.generation, self.population)?;
        match &self.bounds {
            Some(Sides { left, top, right, bottom }) => write!(lines, "{left},{top},{right},{bottom}")?,
            None => write!(lines, ",,,")?,
        }
        self.background.iter().try_for_each(|background| write!(lines, ",{background}"))?;
        writeln!(lines)
    }
}

/// The fields that apply, and then why the work ended early, if it did. The bounds of nothing are given as null.
pub fn json(fields: impl Serialize, stop: Option<&Error>) -> Value {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(fields) else { unreachable!("a result has named fields") };
    fields.insert("stopped".into(), stop.map(Error::stop_name).into());
    fields.retain(|name, value| !value.is_null() || name == "bounds");
    fields.into()
}

/// A matrix shows true states, and needs no such note.
pub fn note_background(rule: &Rule, generation: &BigUint) {
    if rule.background(generation) != 0 {
        console::note("under this B0 rule the background is now alive; the cells shown and counted are the dead ones");
    }
}
