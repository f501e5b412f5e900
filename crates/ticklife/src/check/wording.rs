//! A departure from the right behaviour, in a learner's words.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::Cause;
use super::behaviour::{Address, Behaviour, Beyond, Cells, Index, Leftover, NewBoardReads, Offset, ReadCells, Weights};
use super::departure::{Departure, Sides};
use super::region::Regions;
use super::typeset::capitalised;
use crate::message::list;

const EACH_ONCE: &str = "Add up each neighbour that is on the board exactly once, and nothing else. Go through the \
    terms of your sum, or the limits of its loops, one at a time.";
const IN_RANGE: &str = "A neighbour is on the board if 0 <= row < height and 0 <= column < width; skip any other.";

/// What a program does if it departs from `right` in these regions.
pub fn cause(departure: Departure, regions: Regions, right: &Behaviour) -> Cause {
    let (description, advice) = match departure {
        Departure::Counts(weights) => return miscounting(weights, regions),
        Departure::CountsItself(taken_off) => {
            let description = match taken_off {
                0 => "a live cell is counted as one of its own neighbours.",
                _ => "all nine cells are added up and 1 is taken off, even when the middle one is dead.",
            };
            (description.into(), "Skip the cell itself, where both offsets are 0, and add up the other eight.".into())
        }
        Departure::CountsOther(replaced, address) => {
            let how =
                replaced.map_or("as well as the neighbours".into(), |offset| format!("in place of {}", cell(offset)));
            (format!("the cell at {} is counted {how}.", indices(address)), EACH_ONCE.into())
        }
        Departure::Moves { centre, own_state, once } => moving(centre, own_state, once),
        Departure::FindsBeyond(sides, beyond) => looking_beyond(sides, beyond, right.sides[0] == Beyond::Wrapped),
        Departure::ReadsNewBoard(reads) => reading_new_board(reads),
        Departure::LeavesUnwritten(cells, leftover) => leaving_out(cells, leftover, regions),
        Departure::SkipsBorder { sides, leftover, is_wiped } => skipping_border(sides, leftover, is_wiped),
        Departure::FlipsRule(flips) => following_rule(flips, right.rule),
    };
    let description = located(&description, regions);
    let is_rule = matches!(departure, Departure::FlipsRule(_));
    let rule = is_rule.then(|| rule_name(departure.made_in(*right).rule).parse().ok()).flatten();
    Cause { rule, ..Cause::new(departure.mistake(), description, advice) }
}

/// A clause as a sentence that says where it holds.
fn located(clause: &str, regions: Regions) -> String {
    capitalised(&if regions == Regions::ALL { clause.into() } else { format!("{}, {clause}", regions.phrase()) })
}

/// Whether some cell of these regions has a cell at this offset.
fn exists(offset: Offset, regions: Regions) -> bool {
    regions.iter().any(|region| region.has_neighbour(offset))
}

/// Regions that lack some of the miscounted cells are described apart from those that have them.
fn miscounting(weights: Weights, regions: Regions) -> Cause {
    let mut clauses: IndexMap<String, Regions> = IndexMap::new();
    let groups = regions.iter().map(|part| if regions == Regions::ALL { regions } else { Regions::from_iter([part]) });
    for group in groups {
        let places = clauses.entry(counting(weights, group)).or_default();
        *places = places.union(group);
    }
    let sentences = Vec::from_iter(clauses.iter().map(|(clause, &regions)| located(clause, regions)));
    let picture = if sentences.len() == 1 { picture(weights, regions) } else { String::new() };
    Cause::new(Departure::Counts(weights).mistake(), sentences.join(" "), EACH_ONCE).with_picture(picture)
}

fn counting(weights: Weights, regions: Regions) -> String {
    let faults = weights.faults().filter(|&(offset, _)| exists(offset, regions));
    if faults.clone().next().is_none() {
        return "cells across the edge are miscounted.".into();
    }
    let amounts = BTreeSet::from_iter(faults.clone().map(|(_, weight)| weight));
    let clauses = amounts.into_iter().map(|amount| {
        let offsets = Vec::from_iter(faults.clone().filter(|fault| fault.1 == amount).map(|(offset, _)| offset));
        let verb = if offsets.len() == 1 { "is" } else { "are" };
        let fate = match amount {
            ..0 => "subtracted from the count".into(),
            0 => "never counted".into(),
            1 => "counted too".into(),
            2 => "counted twice".into(),
            _ => format!("counted {amount} times"),
        };
        format!("{} {verb} {fate}", list(offsets.into_iter().map(cell), "and"))
    });
    Vec::from_iter(clauses).join(", and ") + "."
}

/// How often each cell is counted, beside how often it should be.
fn picture(weights: Weights, regions: Regions) -> String {
    let shown = Weights::offsets().filter(|&offset| {
        exists(offset, regions) && (offset == (0, 0) || weights.get(offset) != 0 || Weights::RIGHT.get(offset) != 0)
    });
    let span = |axis: fn(Offset) -> isize| {
        shown.clone().map(axis).min().unwrap_or(0)..=shown.clone().map(axis).max().unwrap_or(0)
    };
    let draw = |weights: Weights, down: isize| {
        String::from_iter(span(|offset| offset.1).map(|right| match (down, right) {
            (0, 0) => format!("({})", weights.get((0, 0))),
            offset => format!("{:>2} ", weights.get(offset)),
        }))
    };
    let rows = span(|offset| offset.0).map(|down| format!("{:18}{}", draw(weights, down), draw(Weights::RIGHT, down)));
    let heading = ["How often each cell around ( ) is counted:".into(), format!("{:18}{}", " By you", " By Life")];
    Vec::from_iter(heading.into_iter().chain(rows).map(|line| line.trim_end().to_owned())).join("\n")
}

/// As in "the upper left neighbour".
fn cell((down, right): Offset) -> String {
    if (down, right) == (0, 0) {
        return "the cell itself".into();
    } else if down.abs() > 1 || right.abs() > 1 {
        return format!("the cell at {}", indices(Address(Index::Near(down), Index::Near(right))));
    }
    let words = [["upper ", "", "lower "][(down + 1) as usize], ["left ", "", "right "][(right + 1) as usize]];
    format!("the {}neighbour", words.concat())
}

/// As in `[row - 1][last]`.
fn indices(Address(row, column): Address) -> String {
    let plus = |name: &str, step: isize| match step {
        0 => name.to_owned(),
        _ => format!("{name} {} {}", if step < 0 { '-' } else { '+' }, step.abs()),
    };
    let spell = |index, own, other| match index {
        Index::Near(step) => plus(own, step),
        Index::Swapped(step) => plus(other, step),
        Index::FromFirst(step) => step.to_string(),
        Index::FromLast(step) => plus(&format!("last {own}"), -step),
    };
    format!("[{}][{}]", spell(row, "row", "column"), spell(column, "column", "row"))
}

fn moving(centre: Address, own_state: Address, once: bool) -> (String, String) {
    if [centre, own_state] == [Address::IN_LAST_ROW; 2] {
        let description = "every row of the new board is the same as its last row, because all of them are one array.";
        let advice = "Make a new array for each row. In Python, `[[0] * width] * height` repeats a single row.";
        return (description.into(), advice.into());
    }
    let (counted, read) = (indices(centre), indices(own_state));
    let description = match (centre, own_state) {
        _ if once => "the first board is mirrored along its diagonal, compared with all the others.".into(),
        (Address::MIRRORED, Address::MIRRORED) => {
            "each new board is mirrored along its diagonal: its rows have become its columns.".into()
        }
        (Address::HERE, _) => {
            format!("a cell's own state is read from {read}, though its neighbours are counted rightly.")
        }
        (_, Address::HERE) => format!("neighbours are counted around {counted}, for the cell at [row][column]."),
        _ => format!("the cell at [row][column] is given the new state that belongs to {read}."),
    };
    let advice = if [centre, own_state].contains(&Address::MIRRORED) {
        "Index the board as [row][column] everywhere, which is [y][x]. On a board that is not square, the place that \
        differs will soon go out of range."
    } else {
        "Use the same row and column to read a cell, to count around it and to write its new state."
    };
    (description, advice.into())
}

/// As in "the top and left edges".
fn edges(sides: Sides) -> String {
    let names = Vec::from_iter(["top", "bottom", "left", "right"].into_iter().zip(sides).filter(|side| side.1));
    match names.len() {
        4 => "each edge".into(),
        1 => format!("the {} edge", names[0].0),
        _ => format!("the {} edges", list(names.iter().map(|side| side.0.into()), "and")),
    }
}

/// As in "the first row and the last 2 columns".
fn margins(depths: [usize; 4]) -> String {
    let names = [("first", "row"), ("last", "row"), ("first", "column"), ("last", "column")].into_iter().zip(depths);
    let spell = |((end, line), depth): ((&str, &str), usize)| match depth {
        0 => None,
        1 => Some(format!("the {end} {line}")),
        _ => Some(format!("the {end} {depth} {line}s")),
    };
    if depths == [1; 4] { "the outermost rows and columns".into() } else { list(names.filter_map(spell), "and") }
}

fn looking_beyond(sides: Sides, beyond: Beyond, should_wrap: bool) -> (String, String) {
    let unwrap = "Count a neighbour only if its row and its column are both on the board. If you meant the edges to \
        wrap, check again with --edges wrap.";
    let edges = edges(sides);
    let (description, advice) = match beyond {
        Beyond::Dead => (format!("everything beyond {edges} counts as dead."), IN_RANGE),
        Beyond::Alive => (format!("everything beyond {edges} counts as alive."), IN_RANGE),
        Beyond::Wrapped if matches!(sides, [_, false, _, false]) => (
            format!(
                "cells on {edges} see the opposite edge, but not the other way round. In Python, the index -1 means \
                the last item and raises no error."
            ),
            "Skip a neighbour whose row or column is below 0.",
        ),
        Beyond::Wrapped => (format!("cells on {edges} count the opposite edge as their neighbours."), unwrap),
        Beyond::NextRow => (
            "the end of each row touches the start of the next, as it does in memory or in one flat array.".into(),
            "Check that a neighbour's column is from 0 to width - 1 before you read it.",
        ),
        Beyond::Clamped => {
            (format!("a place beyond {edges} is moved onto the board, so cells there count twice."), IN_RANGE)
        }
        Beyond::Reflected => {
            (format!("a place beyond {edges} is reflected into the board, so some cells count twice."), IN_RANGE)
        }
        Beyond::Hidden => {
            let slip = if sides[0] || sides[2] { "said > 0 for >= 0" } else { "stopped one short" };
            (format!("cells in {} are never counted, as if a test {slip}.", margins(sides.map(usize::from))), IN_RANGE)
        }
    };
    let wrap = "Take each neighbour's row as (row + height) % height, and its column likewise.";
    (description, if should_wrap { wrap } else { advice }.into())
}

fn reading_new_board(reads: NewBoardReads) -> (String, String) {
    let read_old = "Read every cell from the old board, and only write to the new one.";
    let (description, advice) = match (reads.cells, reads.at_first) {
        _ if reads.first_tick > 0 => (
            "the first tick is right. After it the old board and the new one are the same object, so cells change \
            while their neighbours still need them."
                .into(),
            "An assignment such as `board = next` copies nothing. Make a fresh board for every tick, or swap the two.",
        ),
        (ReadCells::One(offset), _) => (format!("{} is read from the new board.", cell(offset)), read_old),
        (_, Leftover::Kept) => (
            "each cell is changed while its neighbours still need its old state, so later cells count a mixture of \
            two ticks."
                .into(),
            "Read from the old board and write to a separate new one. If you already make a copy, copy every row \
            too: a copy of the outer list alone shares its rows with the original.",
        ),
        _ => ("neighbours are counted on the new board, which is still being filled in.".into(), read_old),
    };
    (description, advice.into())
}

fn leaving_out(cells: Cells, leftover: Leftover, regions: Regions) -> (String, String) {
    let which = match cells {
        Cells::All if regions.len() == 1 && regions.without(Regions::CORNERS).is_empty() => "the cell is".into(),
        Cells::All => "the cells are".into(),
        Cells::Margins(depths) if regions == Regions::ALL => format!("the cells of {} are", margins(depths)),
        Cells::Margins(depths) => format!("the cells that lie in {} of the board are", margins(depths)),
        Cells::AlternateRows(_) => "the cells of every second row are".into(),
        Cells::AlternateColumns(_) => "the cells of every second column are".into(),
        Cells::Dead => "the cells that should be dead are".into(),
    };
    let state = match leftover {
        Leftover::Dead => "always dead on the new board",
        Leftover::Kept => "never changed",
        Leftover::Stale => "left as two ticks before",
    };
    let mut advice = String::from(
        "See that every cell of the new board is given a state, dead or alive: look at where your loops start and \
        stop, at the indices that you assign to, and at whether each method is called.",
    );
    if (cells, leftover) == (Cells::All, Leftover::Dead) {
        advice += " A count that is always 0 would do the same, as when neighbours are counted on the empty new board.";
    }
    (format!("{which} {state}, as if never written."), advice)
}

fn skipping_border(sides: Sides, leftover: Leftover, is_wiped: bool) -> (String, String) {
    let fate = match leftover {
        Leftover::Kept => "keep the state that they started with",
        _ if is_wiped => "are wiped before the neighbours are counted",
        _ => "are dead after every tick, whatever their neighbours",
    };
    let advice = "Loop over every row from 0 to height - 1 and every column from 0 to width - 1, and skip only the \
        neighbours that are off the board. If the border is just padding, leave it out when you print.";
    (format!("{} {fate}.", margins(sides.map(usize::from))), advice.into())
}

fn counts(bits: u16) -> impl Iterator<Item = String> {
    (0..=8).filter(move |count| bits >> count & 1 == 1).map(|count| count.to_string())
}

fn rule_name([birth, survival]: [u16; 2]) -> String {
    format!("B{}/S{}", String::from_iter(counts(birth)), String::from_iter(counts(survival)))
}

fn following_rule([births, survivals]: [u16; 2], right: [u16; 2]) -> (String, String) {
    let with =
        |bits: u16| format!("with {} live neighbour{}", list(counts(bits), "or"), if bits == 2 { "" } else { "s" });
    let slips = [
        ("dead cells are born", births & !right[0]),
        ("dead cells are not born", births & right[0]),
        ("live cells survive", survivals & !right[1]),
        ("live cells die", survivals & right[1]),
    ];
    let slips = slips.into_iter().filter(|(_, bits)| *bits != 0).map(|(slip, bits)| format!("{slip} {}", with(bits)));
    let (rule, slips) = (rule_name([right[0] ^ births, right[1] ^ survivals]), Vec::from_iter(slips).join("; "));
    let [born, survives] = right.map(|bits| if bits == 0 { "never".into() } else { format!("only {}", with(bits)) });
    (
        format!("{slips}. That is the rule {rule} instead of {}.", rule_name(right)),
        format!(
            "Look at your conditions. A dead cell is born {born}, a live cell survives {survives}, and every other \
            cell is dead on the new board."
        ),
    )
}
