//! What is said about a pattern, besides its cells.

use serde::Serialize;
use serde_json::Value;
use ticklife::format::Document;
use ticklife::{EngineKind, Error};

use crate::console;

/// Numbers are strings, since they can pass 2^53.
#[derive(Serialize)]
pub struct Summary {
    generation: String,
    population: String,
    bounds: Option<Sides>,
    rule: String,
    engine: Option<&'static str>,
    background: Option<&'static str>,
}

#[derive(Default, Serialize)]
struct Sides {
    left: String,
    top: String,
    right: String,
    bottom: String,
}

impl Summary {
    pub fn new(document: &Document, engine: Option<EngineKind>) -> Self {
        // Under every B0 rule, and no other, the background is alive at generation 1.
        let is_b0 = document.rule.background(&1u8.into()) != 0;
        Self {
            generation: document.generation.to_string(),
            population: document.pattern.population().to_string(),
            bounds: document.pattern.bounds().map(|bounds| Sides {
                left: bounds.left.to_string(),
                top: bounds.top.to_string(),
                right: bounds.right.to_string(),
                bottom: bounds.bottom.to_string(),
            }),
            rule: document.rule.to_string_with_grid(&document.topology),
            engine: engine.map(EngineKind::name),
            background: is_b0.then(|| if has_live_background(document) { "alive" } else { "dead" }),
        }
    }

    /// The numbers as a row. No text from the input is among them, so nothing needs quoting.
    pub fn into_csv(self, with_header: bool) -> String {
        let Sides { left, top, right, bottom } = self.bounds.unwrap_or_default();
        let mut header = String::from("generation,population,left,top,right,bottom");
        let mut row = [self.generation, self.population, left, top, right, bottom].join(",");
        if let Some(background) = self.background {
            header += ",background";
            row += &format!(",{background}");
        }
        if with_header { format!("{header}\n{row}") } else { row }
    }
}

/// The fields that apply, and then why the work ended early, if it did. The bounds of nothing are given as null.
pub fn json(fields: impl Serialize, stop: Option<&Error>) -> Value {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(fields) else { unreachable!("a result has named fields") };
    fields.insert("stopped".into(), stop.map(Error::stop_name).into());
    fields.retain(|name, value| !value.is_null() || name == "bounds");
    fields.into()
}

pub fn note_background(document: &Document) {
    if has_live_background(document) {
        console::note("under this B0 rule the background is now alive; the cells shown and counted are the dead ones");
    }
}

fn has_live_background(document: &Document) -> bool {
    document.rule.background(&document.generation) != 0
}
