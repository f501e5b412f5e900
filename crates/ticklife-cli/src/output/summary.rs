//! What is said about a pattern, besides its cells.

use serde_json::{Value, json};
use ticklife::format::Document;
use ticklife::{EngineKind, Error};

use crate::console;

/// Numbers are strings, since they can pass 2^53.
pub fn fields(document: &Document, engine: Option<EngineKind>) -> Value {
    let bounds = document.pattern.bounds().map(|bounds| {
        let [left, top, right, bottom] =
            [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|at| at.to_string());
        json!({"left": left, "top": top, "right": right, "bottom": bottom})
    });
    let mut summary = json!({
        "generation": document.generation.to_string(),
        "population": document.pattern.population().to_string(),
        "bounds": bounds,
        "rule": document.rule.to_string_with_grid(&document.topology),
    });
    if let Some(engine) = engine {
        summary["engine"] = engine.name().into();
    }
    // Under every B0 rule, and no other, the background is alive at generation 1.
    if document.rule.background(&1u8.into()) != 0 {
        summary["background"] = if has_live_background(document) { "alive" } else { "dead" }.into();
    }
    summary
}

/// Adds why the work ended early, if it did.
pub fn with_stop(mut summary: Value, stop: Option<&Error>) -> Value {
    if let Some(stop) = stop {
        summary["stopped"] = stop.stop_name().into();
    }
    summary
}

pub fn note_background(document: &Document) {
    if has_live_background(document) {
        console::note("under this B0 rule the background is now alive; the cells shown and counted are the dead ones");
    }
}

fn has_live_background(document: &Document) -> bool {
    document.rule.background(&document.generation) != 0
}
