//! `--explain`: one cell's story, tick by tick.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use ticklife::{BigInt, CellFate};

use super::{Job, Status};
use crate::output;

/// A row and a column, counted from the top left of the board, or on the plane from that of the input.
#[derive(Clone, Copy)]
pub struct Place {
    row: i64,
    column: i64,
}

pub fn place(text: &str) -> Result<Place, String> {
    let number = |text: &str| text.trim().parse().ok();
    let (row, column) = text.trim_matches(['(', ')']).split_once(',').unwrap_or_default();
    let place = number(row).zip(number(column)).map(|(row, column)| Place { row, column });
    place.ok_or_else(|| "expected a row and a column, counted from 0, as in 2,5".into())
}

pub fn tell(job: &mut Job, place: Place, json: bool) -> Result<Status> {
    let (grid, frame) = (job.universe.topology(), job.notes.frame.as_ref());
    let y = coordinate("row", place.row, grid.height(), frame.map(|frame| &frame.top))?;
    let x = coordinate("column", place.column, grid.width(), frame.map(|frame| &frame.left))?;
    // This lets the engine and the rule refuse the job before anything is printed.
    job.universe.advance(0)?;
    job.universe.fate(x, y)?;
    if !json {
        output::print_line(format_args!(
            "The cell in row {}, column {}, and its neighbours:",
            place.row, place.column
        ))?;
    }
    while *job.universe.generation() < job.end {
        let (tick, fate) = (job.universe.generation().to_string(), job.universe.fate(x, y)?);
        output::print_line(if json { summary(&tick, &fate) } else { picture(&tick, &fate) })?;
        job.universe.advance(1)?;
    }
    if !json {
        let state = if job.universe.fate(x, y)?.state == 0 { "dead" } else { "alive" };
        output::print_line(format_args!("\nAt tick {} it is {state}.", job.end))?;
    }
    Ok(Status::Done)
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
