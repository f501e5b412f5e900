//! Patterns that are held in JSON: as a string, as a list of rows, or as lists of cells.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::format::text::{self, PAGE_BREAK, SOFT_BREAK};

/// The text with the strings and the lists of cells of any JSON in it, in place of the JSON. Each keeps its line.
pub fn contents(all: &str) -> Cow<'_, str> {
    const MOST_TRIES: usize = 256;
    if !all.contains('"') {
        return all.into();
    }
    let (mut out, mut rest) = (String::new(), all);
    for line in text::filled_lines(all).filter(|line| line.starts_with(['{', '['])).take(MOST_TRIES) {
        if text::offset(all, line) < text::offset(all, rest) {
            continue;
        }
        let mut values = serde_json::Deserializer::from_str(text::from(all, line)).into_iter::<&RawValue>();
        let Some(value) = values.next().and_then(Result::ok).map(RawValue::get).filter(|json| !is_cells(json)) else {
            continue;
        };
        let parts = parts(value, 0);
        if parts.iter().all(|part| part.is_empty()) {
            continue;
        }
        out.push_str(text::before(rest, value));
        rest = text::from(all, value);
        // Between the rows of a board, further line breaks would be empty rows. They wait for its end.
        let mut owed_lines = 0;
        for part in parts.into_iter().chain([text::after(value, value)]) {
            owed_lines += text::before(rest, part).matches('\n').count();
            let paid = if part.is_empty() { owed_lines } else { owed_lines.min(1) };
            owed_lines -= paid;
            out.extend(text::line_breaks(paid));
            match serde_json::from_str::<String>(part) {
                Ok(string) => {
                    let lines = Vec::from_iter(text::lines(string.trim_end_matches(['\r', '\n'])));
                    out.push_str(&lines.join(SOFT_BREAK.encode_utf8(&mut [0])));
                }
                Err(_) if part.is_empty() => out.push(PAGE_BREAK),
                Err(_) => out.push_str(part),
            }
            rest = text::after(all, part);
        }
    }
    (out + rest).into()
}

/// Whether JSON is a list, perhaps of lists, that has one cell in each entry.
fn is_cells(json: &str) -> bool {
    let is_cell = |string: &str| string.chars().nth(1).is_none() || ["alive", "dead"].contains(&string);
    json.starts_with('[') && !json.contains('{') && json.split('"').skip(1).step_by(2).all(is_cell)
}

/// The strings and the lists of cells in a value. An empty slice comes between those that are not rows of one board.
fn parts(json: &str, depth: usize) -> Vec<&str> {
    const DEEPEST: usize = 16;
    if json.starts_with('"') || is_cells(json) || depth == DEEPEST {
        return vec![json];
    }
    let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>(json).map(|fields| fields.into_values().collect());
    let mut values: Vec<&RawValue> = fields.or_else(|_| serde_json::from_str(json)).unwrap_or_default();
    values.sort_by_key(|value| text::offset(json, value.get()));
    let is_row = |value: &str| json.starts_with('[') && value.starts_with('"') && !value.contains("\\n");
    let divider = |value| Some(text::before(value, value)).filter(|_| !is_row(value));
    let own = values.into_iter().map(RawValue::get);
    own.flat_map(|value| divider(value).into_iter().chain(parts(value, depth + 1))).collect()
}
