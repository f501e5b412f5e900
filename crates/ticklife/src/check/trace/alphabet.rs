//! The two characters and the width that the rows of a trace share.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::Line;
use crate::format::board::block;
use crate::format::board::symbols::CellSymbols;

#[derive(Debug, Clone)]
pub struct Alphabet {
    /// In the order of their codes, so that a blank is the first.
    pub marks: [char; 2],
    /// The [length](Self::length) of a row.
    pub width: usize,
    /// Where blanks are cells, the characters before the first cell.
    offset: usize,
    /// Where blanks are cells, the characters from one cell to the next.
    pub pitch: usize,
}

impl Alphabet {
    /// The one that accounts for the most text.
    pub fn elect(lines: &[Line]) -> Option<Self> {
        // The weight of the lines of each width that have just these characters, where a blank stands for none.
        let mut votes: BTreeMap<([char; 2], usize), usize> = BTreeMap::new();
        let mut candidates = BTreeSet::new();
        for line in lines {
            let (length, marks) = (line.cells.chars().count(), line.marks().count());
            let mut vote = |marks: [char; 2], width| *votes.entry((marks, width)).or_default() += length;
            match line.symbols().as_deref() {
                Some(&[first, second]) if !is_frame(&line.cells) => {
                    vote([first, second], marks);
                    candidates.insert(([first, second], marks));
                }
                Some(&[only]) => {
                    vote([only, only], marks);
                    vote([' ', only], length);
                    if line.cells.contains(' ') && !is_frame(&line.cells) {
                        candidates.insert(([' ', only], length));
                    }
                    // Boards may have nothing alive at all.
                    if only == '0'
                        || CellSymbols::choose(&[only]).is_ok_and(|symbols| !symbols.dead.is_empty()) && only != '-'
                    {
                        candidates.insert(([only, only], marks));
                    }
                }
                Some([]) => vote([' ', ' '], length),
                _ => {}
            }
        }
        let weight = |marks, width| votes.get(&(marks, width)).copied().unwrap_or(0);
        let score = |&([first, second], width): &([char; 2], usize)| match first {
            ' ' => (weight([' ', second], width) + weight([' ', ' '], width), 0),
            _ if first == second => (weight([first, first], width), 1),
            _ => {
                ([[first, second], [first, first], [second, second]].map(|marks| weight(marks, width)).iter().sum(), 2)
            }
        };
        let (marks, width) = candidates.into_iter().filter(|(_, width)| *width > 1).max_by_key(score)?;
        let marks = match marks {
            ['0', '0'] => ['0', '1'],
            [dead, live] if dead == live => ['#', dead],
            _ => marks,
        };
        let alphabet = Self { marks, width, offset: 0, pitch: 1 };
        // One character in the same places of every row draws nothing, unless colour tells the cells apart.
        let mut rows = lines.iter().filter(|line| alphabet.is_row(line));
        let first = rows.next()?;
        (!alphabet.has_blank_cells() || rows.any(|row| row.cells != first.cells)).then_some(alphabet)
    }

    pub fn has_blank_cells(&self) -> bool {
        self.marks[0] == ' '
    }

    /// How many of a line's characters could be cells.
    pub fn length(&self, line: &Line) -> usize {
        if self.has_blank_cells() { line.cells.chars().count() } else { line.marks().count() }
    }

    /// Whether a line has no other characters than these.
    pub fn spells(&self, line: &Line) -> bool {
        line.marks().all(|mark| self.marks.contains(&mark))
    }

    pub fn is_row(&self, line: &Line) -> bool {
        self.length(line) == self.width && self.spells(line)
    }

    /// Where blanks are cells, others may still be between the cells. The live cells then stand at even distances.
    pub fn find_spacing<'a>(&mut self, rows: impl Iterator<Item = &'a Line<'a>>) {
        if !self.has_blank_cells() {
            return;
        }
        let places = rows.flat_map(|row| row.cells.chars().enumerate().filter(|(_, mark)| *mark != ' '));
        let places = BTreeSet::from_iter(places.map(|(place, _)| place));
        let first = places.first().copied().unwrap_or(0);
        let fits = |pitch: &usize| places.contains(&(first + pitch)) || places.len() > 2;
        let pitch = (2..=4).rev().filter(fits).find(|pitch| places.iter().all(|place| (place - first) % pitch == 0));
        self.pitch = pitch.unwrap_or(1);
        self.offset = first % self.pitch;
    }

    /// The characters of a row that are cells.
    pub fn cells(&self, row: &Line) -> Vec<char> {
        let marks = row.cells.chars().skip(self.offset).step_by(self.pitch);
        marks.filter(|mark| self.has_blank_cells() || !mark.is_whitespace()).collect()
    }
}

/// Whether a line is a border that is too regular to be cells that are drawn in `+` and `-`.
fn is_frame(line: &str) -> bool {
    let line = line.trim_ascii();
    let mut strokes = line.split('+').filter(|stroke| !stroke.is_empty());
    let first = strokes.next();
    let is_cornered = line.starts_with('+') && line.ends_with('+') && !line.contains("++");
    block::is_border(line) && (!line.contains('+') || (is_cornered && strokes.all(|stroke| Some(stroke) == first)))
}
