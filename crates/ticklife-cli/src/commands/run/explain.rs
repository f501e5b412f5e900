//! `--explain`: one cell's story, tick by tick.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use ticklife::{BigInt, CellFate};

use super::job::Job;
use super::options::Place;
use crate::output::print_line;

pub fn tell(mut job: Job, Place { row, column }: Place) -> Result<()> {
    let json = job.run.output.json;
    let (grid, frame) = (job.universe.topology(), job.notes.frame.as_ref());
    let y = coordinate("row", row, grid.height(), frame.map(|frame| &frame.top))?;
    let x = coordinate("column", column, grid.width(), frame.map(|frame| &frame.left))?;
    // This lets the engine and the rule refuse the job before anything is printed.
    job.universe.advance(0)?;
    job.universe.fate(x, y)?;
    if !json {
        print_line(format_args!("The cell in row {row}, column {column}, and its neighbours:"))?;
    }
    while *job.universe.generation() < job.end {
        let (tick, fate) = (job.universe.generation().to_string(), job.universe.fate(x, y)?);
        print_line(if json { summary(&tick, &fate) } else { picture(&tick, &fate) })?;
        job.universe.advance(1)?;
    }
    if !json {
        let state = if job.universe.fate(x, y)?.state == 0 { "dead" } else { "alive" };
        print_line(format_args!("\nAt tick {} it is {state}.", job.end))?;
    }
    Ok(())
}

/// Where a row or a column is in the universe. `side` is the grid's length that way, and `start` the input's edge.
fn coordinate(name: &str, index: i64, side: Option<u32>, start: Option<&BigInt>) -> Result<i64> {
    if let Some(side) = side.map(i64::from) {
        ensure!((0..side).contains(&index), "there is no {name} {index}: the board's {name}s are 0 to {}", side - 1);
        return Ok(index - side / 2);
    }
    let at = start.cloned().unwrap_or_default() + index;
    at.try_into().ok().with_context(|| format!("{name} {index} is beyond the reach of 64-bit coordinates"))
}

fn picture(tick: &str, fate: &CellFate) -> String {
    let [[a, b, c], [d, e, f], [g, h, i]] = fate.neighbourhood;
    format!("\n  {a}  {b}  {c}   Tick {tick}\n  {d} ({e}) {f}   {fate}\n  {g}  {h}  {i}")
}

fn summary(tick: &str, fate: &CellFate) -> String {
    let summary = json!({
        "generation": tick,
        "state": fate.state,
        "live_neighbours": fate.live_neighbours,
        "next_state": fate.next_state,
        "reason": fate.reason.name(),
    });
    summary.to_string()
}
