//! `--csv`: a generation's numbers as a row. No text from the input is among them, so nothing needs quoting.

use anyhow::Result;
use ticklife::format::Document;

use crate::output::{print_line, summary};

pub fn print(document: &Document, with_header: bool) -> Result<()> {
    let summary = summary::fields(document, None);
    let mut columns = Vec::from(["generation", "population"].map(|name| (name, &summary[name])));
    columns.extend(["left", "top", "right", "bottom"].map(|name| (name, &summary["bounds"][name])));
    columns.extend(summary.get("background").map(|background| ("background", background)));
    if with_header {
        print_line(Vec::from_iter(columns.iter().map(|column| column.0)).join(","))?;
    }
    print_line(Vec::from_iter(columns.iter().map(|column| column.1.as_str().unwrap_or_default())).join(","))
}
