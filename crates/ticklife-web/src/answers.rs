//! What the page asks about: what a pattern is, what is wrong with a program, and which patterns are built in.

use anyhow::{anyhow, ensure};
use serde_json::{Value, json};
use ticklife::format::{self, ReadOptions};
use ticklife::{Control, Edges, Pattern, Rule, Topology, Universe, analysis, check};

use crate::buffer::self_contained;
use crate::viewer::{Job, Query, Viewer, answering};

pub(crate) fn identify(viewer: &mut Viewer) -> Job {
    let cells = viewer.player.inspect();
    answering(move |cancel| {
        let mut universe = Universe::from_document(cells.selected())?;
        ensure!(universe.bounds().is_some(), "there are no live cells to identify");
        universe.set_settings(cells.settings);
        let identity = analysis::identify(
            &universe,
            u64::MAX,
            Control::default().cancel_on(cancel).time_limit(analysis::PATIENCE),
        )?;
        let mut lines = analysis::in_words(&identity, universe.generation());
        lines.extend(identity.stopped.iter().map(|cause| format!("{cause}; `ticklife identify` can be given more")));
        Ok(lines.join("\n").into())
    })
}

/// The report on what a program printed. If a cell is wrong, the answer has it and the board that it is on.
pub(crate) fn check(query: Query, printed: Vec<u8>) -> Job {
    answering(move |_| {
        let mut options = check::Options::default();
        options.rule = query.rule.as_deref().map(Rule::from_notation).transpose()?.unwrap_or_default();
        options.edges = match &*query.edges {
            "wrap" => Edges::Wrap,
            "open" => Edges::Open,
            _ => Edges::Dead,
        };
        let report = check::trace(&printed, &options).map_err(|error| anyhow!("{error}"))?;
        let mistake = report.fault.as_ref().map(|fault| {
            let (width, height) = (report.width as u32, report.height as u32);
            let (left, top) = (-i64::from(width / 2), -i64::from(height / 2));
            let grid = if options.edges == Edges::Wrap { Topology::torus } else { Topology::board }(width, height)?;
            let mut board =
                Universe::new(Pattern::from(&fault.given).translate(left, top), options.rule, grid)?.to_document();
            (board.generation, board.name) = (fault.tick.into(), Some(format!("Your board at tick {}", fault.tick)));
            let cell = [left + fault.column as i64, top + fault.row as i64];
            anyhow::Ok(json!({"board": String::from_utf8(self_contained(&board)?)?, "cell": cell}))
        });
        let warnings = Vec::from_iter(report.warnings.iter().map(ToString::to_string));
        let answer = json!({
            "verdict": report.verdict(), "words": report.to_string(), "warnings": warnings, "mistake": mistake.transpose()?,
        });
        Ok(answer.to_string().into())
    })
}

/// The built-in patterns, with their cells for a thumbnail.
pub(crate) fn patterns() -> Job {
    answering(|_| {
        let entries = format::built_in().iter().filter_map(|entry| {
            let pattern = format::open_named(entry.name(), &ReadOptions::default())?.ok()?.pattern;
            let cells = Vec::from_iter(pattern.cells().ok()?.map(|(x, y, _)| [x, y]));
            Some(json!({"name": entry.name(), "description": entry.description(), "cells": cells}))
        });
        Ok(Value::from_iter(entries).to_string().into())
    })
}
