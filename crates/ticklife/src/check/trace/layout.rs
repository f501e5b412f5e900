//! Which lines of a trace are rows, and where one board ends and the next begins.

use super::alphabet::Alphabet;
use super::heading::{self, Counter};
use super::lines::{self, Line};
use super::screen::mark_name;
use crate::format::board::block;
use crate::format::{Error, text};
use crate::message::quoted;

/// The rows of one board, which may yet prove ragged.
pub struct Block<'a> {
    pub rows: Vec<&'a Line<'a>>,
    /// Those in the lines since the last board, the nearest line's first.
    pub counters: Vec<Counter>,
    pub may_be_reprint: bool,
}

impl Block<'_> {
    /// The boards of this height that it holds, if they were printed with nothing between them, or only a line that
    /// passes for one more row.
    pub fn split(mut self, height: usize) -> Vec<Self> {
        let fits = |height: &usize| self.rows.len().is_multiple_of(*height);
        let height = [height, height + 1].into_iter().find(fits).unwrap_or(self.rows.len());
        let later = self.rows.split_off(height);
        let later =
            later.chunks(height).map(|rows| Self { rows: rows.into(), counters: Vec::new(), may_be_reprint: false });
        [self].into_iter().chain(later).collect()
    }
}

/// Splits each line such as `Tick 3: 0 1 0` that holds a heading and a board's first row.
pub fn with_headings_apart<'a>(lines: Vec<Line<'a>>, alphabet: &Alphabet, cells: fn(&str) -> String) -> Vec<Line<'a>> {
    let row_in = |line: &Line, text: &'a str| {
        let mut row = Line { text, number: line.number, cells: cells(text), has_other_numbers: false };
        if alphabet.marks == ['0', '1'] {
            row.fold();
        }
        // In "Population: 101" the number is no row.
        (alphabet.is_row(&row) && !may_be_frame(text, alphabet) && !is_count(&row) && !lines::is_column_numbers(text))
            .then_some(row)
    };
    let split = |line: Line<'a>| {
        let parts = line.text.rsplit_once(':').or(line.text.split_once('=')).or(after_prompt(line.text));
        let parts = parts.filter(|_| !alphabet.spells(&line));
        let parts = parts.filter(|(words, _)| words.contains(char::is_alphanumeric)).and_then(|(words, rest)| {
            let row = rest.strip_prefix(' ').and_then(|rest| row_in(&line, rest)).or_else(|| row_in(&line, rest))?;
            Some([Some(Line { text: words, cells: String::new(), ..line }), Some(row)])
        });
        parts.unwrap_or([Some(line), None])
    };
    lines.into_iter().flat_map(split).flatten().collect()
}

/// A prompt such as `Press Enter to continue...`, and what follows it on its line when nobody has pressed anything.
fn after_prompt(line: &str) -> Option<(&str, &str)> {
    let is_prompt = text::strip_prefix(line.trim_start(), "press ").is_some();
    line.split_once("...").or(line.split_once('.')).filter(|_| is_prompt)
}

/// Whether a line could be a tick's number or a population.
fn is_count(line: &Line) -> bool {
    let word = line.text.trim();
    word.len() < 5 && word.parse::<u32>().is_ok() && (word == "0" || !word.starts_with('0'))
}

pub fn blocks<'a>(lines: &'a [Line<'a>], alphabet: &Alphabet) -> Result<Vec<Block<'a>>, Error> {
    let is_row = find_rows(lines, alphabet);
    refuse_near_rows(lines, &is_row, alphabet)?;
    let rows = Vec::from_iter((0..lines.len()).filter(|&index| is_row[index]));
    // Where no row touches another, the shortest run of blank lines or rules is what comes between a board's rows.
    let is_spacing = |gap: &[Line]| gap.iter().all(|line| line.text.trim().is_empty() || block::is_border(line.text));
    let gaps = rows.windows(2).map(|pair| &lines[pair[0] + 1..pair[1]]);
    let spacing = gaps.filter(|gap| is_spacing(gap)).map(<[Line]>::len).min();
    let mut blocks: Vec<Block> = Vec::new();
    let mut next = 0;
    for row in rows {
        let gap = &lines[next..row];
        match blocks.last_mut().filter(|_| Some(gap.len()) == spacing && is_spacing(gap)) {
            Some(block) => block.rows.push(&lines[row]),
            None => {
                if let Some(line) = gap.last().filter(|line| ends_in_cells(line, alphabet)) {
                    return Err(line.error("cells seem to follow this heading; start the board on a line of its own"));
                }
                let counters = Vec::from_iter(gap.iter().rev().take(64).flat_map(|line| heading::counters(line.text)));
                let may_be_reprint = counters.is_empty() && gap.iter().any(|line| heading::looks_back(line.text));
                blocks.push(Block { rows: vec![&lines[row]], counters, may_be_reprint });
            }
        }
        next = row + 1;
    }
    // A counter that comes after the last board, and not before the first, is printed below its board.
    let last = Vec::from_iter(lines[next..].iter().take(64).flat_map(|line| heading::counters(line.text)));
    let is_in = |block: &Block| block.counters.iter().any(|own| last.iter().any(|counter| counter.label == own.label));
    if blocks.len() > 1 && !is_in(&blocks[0]) && blocks[1..].iter().all(is_in) {
        blocks.iter_mut().rev().fold(last, |below, block| std::mem::replace(&mut block.counters, below));
    }
    Ok(blocks)
}

/// Whether a heading still has some of a picture after it, which would otherwise be lost.
fn ends_in_cells(line: &Line, alphabet: &Alphabet) -> bool {
    let rest = line.text.rsplit_once(':').map_or("", |(_, rest)| rest.trim());
    let is_drawn = rest.chars().all(|c| alphabet.marks.contains(&c) || " \t|#".contains(c));
    is_drawn && rest.len() > 3 && alphabet.marks != ['0', '1'] && !block::is_border(rest)
}

/// Whether text after a heading could be the top of a frame that is drawn in the live cells' character, or a row.
fn may_be_frame(text: &str, alphabet: &Alphabet) -> bool {
    alphabet.has_blank_cells()
        && text.trim().chars().count() == alphabet.width
        && text.trim().chars().all(|mark| mark == alphabet.marks[1])
}

/// Which lines are rows. One of the wrong width is among them, to be refused, unless it is plainly something else.
fn find_rows(lines: &[Line], alphabet: &Alphabet) -> Vec<bool> {
    let is_mixed = |line: &Line| alphabet.marks.iter().all(|&mark| line.cells.contains(mark));
    let is_gap = |c: char| " \t,|".contains(c) && !alphabet.marks.contains(&c);
    let has_gaps = |line: &Line| line.text.trim().contains(is_gap);
    let mut samples = lines.iter().filter(|line| alphabet.is_row(line) && is_mixed(line)).peekable();
    let are_spaced = !alphabet.has_blank_cells() && samples.peek().is_some() && samples.all(has_gaps);
    let is_row = |(index, line): (usize, &Line)| {
        let length = alphabet.length(line);
        if !alphabet.spells(line) || (are_spaced && !has_gaps(line) && !is_mixed(line)) {
            return false;
        }
        if length == alphabet.width {
            return true;
        }
        let is_twin = |other: &Line| {
            let are_counts = is_count(line) && is_count(other);
            alphabet.spells(other) && alphabet.length(other) == length && other.marks().next().is_some() && !are_counts
        };
        let has_twin = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| lines.get(at)).any(is_twin);
        let is_other = line.marks().next().is_none() || block::is_size(line.text) || (is_count(line) && !has_twin);
        let is_border = block::is_border(line.text) && !is_mixed(line);
        length > 1 && !is_other && !is_border && (is_mixed(line) || has_twin)
    };
    lines.iter().enumerate().map(is_row).collect()
}

/// Refuses a row with a slip in it, or a board in other characters, since either would pass for a heading.
fn refuse_near_rows(lines: &[Line], is_row: &[bool], alphabet: &Alphabet) -> Result<(), Error> {
    let is_near = |index: usize| {
        let line = &lines[index];
        !is_row[index]
            && alphabet.length(line) == alphabet.width
            && line.symbols().is_some_and(|symbols| symbols.len() <= 4)
            && !alphabet.spells(line)
            && !block::is_border(line.text)
            && heading::counters(line.text).is_empty()
    };
    for (index, line) in lines.iter().enumerate().filter(|&(index, _)| is_near(index)) {
        let touches_row = [index.wrapping_sub(1), index + 1].iter().any(|&other| is_row.get(other) == Some(&true));
        let strange = Vec::from_iter(line.marks().filter(|mark| !alphabet.marks.contains(mark)));
        let is_slip = touches_row && 2 * strange.len() < alphabet.width && !text::is_prose(line.text);
        if is_slip || (index + 1 < lines.len() && is_near(index + 1)) {
            let ([first, second], strange) = (alphabet.marks.map(mark_name), mark_name(strange[0]));
            return Err(line.error(format!(
                "the row {} has {strange} in it, but the other rows have only {first} and {second}; print one \
                character for every live cell and one for every dead cell",
                quoted(line.text.trim())
            )));
        }
    }
    Ok(())
}
