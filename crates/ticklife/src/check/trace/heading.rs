//! What headings say about the boards below them.

use crate::check::model::Frame;
use crate::check::schedule::COUNT_ONCE;
use crate::check::{Cause, Mistake};
use crate::message::quoted;

const WORDS: [&str; 13] =
    ["generation", "gen", "tick", "step", "turn", "round", "iteration", "iter", "frame", "cycle", "epoch", "day", "t"];

/// A number that a heading may mean as the tick.
#[derive(Debug, Clone)]
pub struct Counter {
    /// The words that lead up to it, by which the same counter is known above another board.
    pub label: String,
    /// The one of [`WORDS`] that it goes with.
    unit: &'static str,
    value: i128,
}

/// The numbers in a line such as `Generation 3`, `Generation count: 3`, `--- t=3 ---`, `#3` or `After 3 ticks`.
pub fn counters(line: &str) -> Vec<Counter> {
    // A minus sign is kept apart from the hyphens that join words and draw rules.
    let line = line.trim().to_ascii_lowercase().replace(" -", " \u{2212}");
    if let Some(value) = line.strip_prefix('#').and_then(|number| number.trim().parse().ok()) {
        return vec![Counter { label: "#".into(), unit: "#", value }];
    }
    // The words and the number of a counter are in one clause, unlike those of "Press 1 to tick, 0 to quit".
    line.split(['?', ';', '|']).flat_map(|part| part.split(", ")).take(8).flat_map(counters_in_clause).collect()
}

fn counters_in_clause(clause: &str) -> Vec<Counter> {
    /// After one of these, as in "Deaths this tick: 3", the number is not that of the board below.
    const OTHER_USES: [&str; 9] = ["this", "next", "previous", "per", "each", "every", "to", "max", "maximum"];
    let is_in_word = |c: char| c.is_alphanumeric() || ".,\u{2212}".contains(c);
    let words = clause.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', ',']).trim_end_matches('\u{2212}'));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take(32));
    let number = |word: &str| -> Option<i128> { word.replace(',', "").replace('\u{2212}', "-").parse().ok() };
    let counter = |at: usize| {
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        let ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|end| before.strip_suffix(end))
            .filter(|digits| number(digits).is_some());
        let (unit, count) = match words[at..] {
            _ if OTHER_USES.contains(&before) => return None,
            [word, ..] if ordinal.is_some() => (word, ordinal?),
            ["after", count, word, ..] => (word.strip_suffix('s').unwrap_or(word), count),
            // These measure a program's speed.
            [_, _, "ms" | "s" | "us" | "ns" | "seconds", ..] => return None,
            [word, "count" | "counter" | "number" | "no" | "is", count, ..] | [word, count, ..] => (word, count),
            _ => return None,
        };
        let unit = unit.strip_suffix("count").unwrap_or(unit);
        let (unit, value) = (WORDS.into_iter().find(|&word| word == unit)?, number(count)?);
        let label =
            Vec::from_iter(words[..=at].iter().copied().filter(|word| !word.contains(char::is_numeric))).join(" ");
        Some(Counter { label, unit, value })
    };
    (0..words.len()).filter_map(counter).collect()
}

/// Whether a line, such as `Before:` or `Final board`, may introduce a board that has been printed already.
pub fn looks_back(line: &str) -> bool {
    const WORDS: [&str; 8] = ["before", "old", "previous", "current", "final", "last", "end", "result"];
    line.split(|c: char| !c.is_alphabetic()).take(32).any(|word| WORDS.iter().any(|own| own.eq_ignore_ascii_case(word)))
}

/// A counter that stands above every board after the first, and its values. The first board may have one too.
struct Series<'a> {
    counter: &'a Counter,
    values: Vec<i128>,
}

impl Series<'_> {
    fn rises(&self) -> bool {
        self.values.is_sorted_by(|a, b| a < b)
    }
}

/// Gives each frame the number in its heading. Returns the cause if one of the counters is wrong.
pub fn number<'a>(frames: &mut [Frame], headings: &[&'a [Counter]]) -> Option<Cause> {
    let value = |heading: &[Counter], label: &str| Some(heading.iter().find(|own| own.label == label)?.value);
    let series = |counter: &'a Counter| {
        let values = headings.iter().map(|heading| value(heading, &counter.label));
        let is_above_all = values.clone().skip(1).all(|value| value.is_some());
        is_above_all.then(|| Series { counter, values: values.flatten().collect() })
    };
    let all = Vec::from_iter(headings.get(1).into_iter().copied().flatten().filter_map(series));
    // Where headings have several counters, the first that rises gives the ticks.
    let ticks = all.iter().find(|series| series.rises());
    for (frame, heading) in frames.iter_mut().zip(headings) {
        let number = ticks.and_then(|ticks| value(heading, &ticks.counter.label));
        frame.heading = number.or(heading.first().map(|first| first.value)).and_then(|number| number.try_into().ok());
    }
    let wrong = all.iter().find(|series| is_wrong(series, &all, frames))?;
    let values = Vec::from_iter(wrong.values.iter().take(6).map(i128::to_string)).join(", ");
    let label = quoted(&wrong.counter.label);
    let description = format!("The number after {label} reads {values}, though it should count the ticks.");
    Some(Cause::new(Mistake::WrongCounter, description, COUNT_ONCE))
}

/// Whether a counter fails to advance while the board does, or disagrees with another count of the same thing.
fn is_wrong(series @ Series { counter, values }: &Series, all: &[Series], frames: &[Frame]) -> bool {
    // A counter that is printed below its board has no value for the first.
    let is_of_this_board = |own: &Series| own.values.len() == frames.len() && !own.counter.label.contains("last");
    let mut rising = all.iter().filter(|other| other.rises() && other.counter.label != counter.label);
    if let Some(other) = rising.clone().find(|other| other.counter.unit == counter.unit) {
        let is_plain = other.values.iter().copied().eq(0..values.len() as i128);
        let are_comparable = is_plain && values[0] <= 1 && is_of_this_board(series) && is_of_this_board(other);
        return are_comparable && *values != other.values;
    }
    // A count starts at 0 or 1. "Day 4" and "Step 1" may be the title of the exercise, as "Generation 1" cannot.
    let is_count =
        values[0] == 0 || values[0] == 1 && ["generation", "gen", "tick", "iteration"].contains(&counter.unit);
    let frames = &frames[frames.len() - values.len()..];
    let stalls = |at: usize| values[at] == values[at - 1] && frames[at].cells != frames[at - 1].cells;
    let is_steady = values.is_sorted() || values.is_sorted_by(|a, b| a >= b);
    is_count && is_steady && rising.next().is_none() && (1..values.len()).any(|at| stalls(at) || values[at] < 0)
}
