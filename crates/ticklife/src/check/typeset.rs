//! Setting text for a terminal: filled paragraphs, indented lines, and boards side by side.

use std::ops::Range;

use super::region;
use crate::Grid;
use crate::message::printable;

const LINE_LENGTH: usize = 80;
/// The most of a board that is shown. Two boards of this width fit a line.
const SHOWN_COLUMNS: usize = 12;
const SHOWN_ROWS: usize = 16;

/// A paragraph whose first line starts with `lead`, and whose other lines are indented as far.
pub fn filled(lead: &str, words: &str) -> String {
    let indent = " ".repeat(lead.len());
    let options = textwrap::Options::new(LINE_LENGTH).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(words, options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// Lines that may come from the program, indented and unable to command a terminal.
pub fn indented(text: &str) -> String {
    let indent = |line: &str| format!("    {}", printable(&line.replace('\t', "    "))).trim_end().to_owned();
    Vec::from_iter(text.trim_end().lines().map(indent)).join("\n")
}

/// For text that starts with an ASCII letter, as all of ours does.
pub fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

/// Boards of one size under their titles, with their rows and columns numbered.
///
/// The cells in which the last two differ are in brackets there. Of large boards, only the part around the first such
/// cell is drawn.
pub fn compared<const N: usize>(boards: [(&str, &Grid); N], marks: [char; 2]) -> String {
    let (given, expected) = (boards[N - 2].1, boards[N - 1].1);
    let (row, column) = region::differences(given, expected).next().unwrap_or_default();
    let (rows, columns) = (window(row, given.height(), SHOWN_ROWS), window(column, given.width(), SHOWN_COLUMNS));
    let margin = (rows.end - 1).to_string().len() + 1;
    let line = |label: &str, part: &dyn Fn(usize) -> String| {
        let width = |index: usize| (3 * columns.len()).max(boards[index].0.len() + 2);
        let parts = Vec::from_iter((0..N).map(|index| format!("{:1$}", part(index), width(index))));
        format!("{label:>margin$} {}", parts.join("   ")).trim_end().to_owned()
    };
    let draw = |index: usize, row: usize| {
        String::from_iter(columns.clone().map(|column| (row, column)).map(|place| {
            let mark = marks[usize::from(boards[index].1[place].is_alive())];
            if index + 2 >= N && given[place] != expected[place] { format!("[{mark}]") } else { format!(" {mark} ") }
        }))
    };
    let mut lines = vec![
        line("", &|index| format!(" {}", boards[index].0)),
        line("", &|_| columns.clone().map(|column| format!("{:>2} ", column % 100)).collect()),
    ];
    lines.extend(rows.clone().map(|row| line(&row.to_string(), &|index| draw(index, row))));
    if (rows.len(), columns.len()) != (given.height(), given.width()) {
        let (top, bottom, left, right) = (rows.start, rows.end - 1, columns.start, columns.end - 1);
        lines.push(format!("\nOnly rows {top} to {bottom} and columns {left} to {right} are shown."));
    }
    lines.join("\n")
}

/// At most `most` of the indices below `length`, around `at`.
fn window(at: usize, length: usize, most: usize) -> Range<usize> {
    let start = at.saturating_sub(most / 2).min(length.saturating_sub(most));
    start..length.min(start + most)
}
