//! The lines of a trace, each reduced to a character for every cell that it would have as a row.

use std::fmt;

use crate::format::board::{block, literal, picture, symbols, table};
use crate::format::reader::Reader;
use crate::format::{Error, WarningKind, text};

pub struct Line<'a> {
    pub text: &'a str,
    /// Where it is in the file, counted from 1.
    pub number: usize,
    /// Blanks are kept, since they may be cells.
    pub cells: String,
    /// Whether numbers above 1 were made 1.
    pub has_other_numbers: bool,
}

impl Line<'_> {
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::new(cause).on_line(self.number)
    }

    /// The characters other than blanks.
    pub fn marks(&self) -> impl Iterator<Item = char> + Clone {
        self.cells.chars().filter(|mark| !mark.is_whitespace())
    }

    /// The distinct marks in order, if they are few.
    pub fn symbols(&self) -> Option<Vec<char>> {
        let mut symbols = symbols::distinct(&self.cells)?;
        symbols.sort_unstable();
        Some(symbols)
    }

    /// Makes every number but 0 a 1, in a line of numbers.
    pub fn fold(&mut self) {
        if self.is_number() {
            let folded = self.cells.replace(|digit| matches!(digit, '2'..='9'), "1");
            (self.has_other_numbers, self.cells) = (folded != self.cells, folded);
        }
    }

    fn is_number(&self) -> bool {
        self.cells.contains(|mark: char| mark.is_ascii_digit()) && self.marks().all(|mark| mark.is_ascii_digit())
    }
}

/// What is drawn with the cells, and could be taken for cells on a small or empty board.
#[derive(Debug, Clone, Copy, Default)]
pub struct Decoration {
    /// The ordinary character, such as `#`, in which a frame is drawn around each board.
    frame: Option<char>,
    /// Whether there are bars between the cells, but none at the ends of a row.
    has_only_inner_bars: bool,
}

/// The lines of the text, and their decoration. That is guessed, unless it is known. So may a board's height be.
///
/// A board that is in brackets or on one line gets a line for each row, and an empty one after.
pub fn split<'a>(
    reader: &mut Reader<'a>,
    cells: fn(&str) -> String,
    known: Option<Decoration>,
    height: Option<usize>,
) -> Result<(Vec<Line<'a>>, Decoration), Error> {
    let all = reader.text;
    let mut pieces = Vec::new();
    let mut rest = all;
    let is_row = |row: &str| table::digits(row).or_else(|| listed(row)).is_some();
    for rows in literal::find(reader, all, is_row)? {
        let is_pair = |row: &&str| table::digits(row).is_some_and(|digits| digits.len() == 2);
        let are_coordinates =
            rows.iter().all(is_pair) && rows.iter().any(|row| row.contains(|c| matches!(c, '2'..='9')));
        if are_coordinates || text::offset(all, rows[0]) < text::offset(all, rest) {
            continue;
        }
        pieces.extend(text::lines(text::before(rest, rows[0])).flat_map(rows_on_line));
        rest = text::after(all, rows[rows.len() - 1]);
        pieces.extend(rows);
        pieces.extend([&rest[..0]; 2]);
    }
    pieces.extend(text::lines(rest).flat_map(rows_on_line));
    drop_row_numbers(&mut pieces);
    let frame = drop_drawn_frames(&mut pieces, reader, known, height);

    // With blanks for dead cells, a bar between the first two cells can look like the side of a frame.
    let is_barred = |line: &str| line.matches('|').count() > 1 && cells(line) != line && listed(line).is_some();
    let has_only_inner_bars = match known {
        Some(decoration) => decoration.has_only_inner_bars,
        None => pieces.iter().any(|line| !line.trim_start().starts_with('|') && is_barred(line)),
    };
    let (mut number, mut counted) = (1, 0);
    let mut lines = Vec::from_iter(pieces.into_iter().map(|piece| {
        let start = text::offset(all, piece);
        number += memchr::memchr_iter(b'\n', &all.as_bytes()[counted..start]).count();
        counted = start;
        let barred = (has_only_inner_bars && piece.contains('|')).then(|| listed(piece)).flatten();
        let cells = if is_column_numbers(piece) { String::new() } else { barred.unwrap_or_else(|| cells(piece)) };
        Line { text: piece, number, cells, has_other_numbers: false }
    }));
    fold_numbers(&mut lines);
    Ok((lines, Decoration { frame, has_only_inner_bars }))
}

/// A character for each cell of a row, without its brackets, its frame and what separates the cells.
pub fn cells(line: &str) -> String {
    let inner = line.trim_ascii();
    if inner.starts_with('[') && (inner.contains("][") || inner.contains("] [")) && !inner.contains("[]") {
        return cells(&inner.replace("][", "|").replace("] [", "|"));
    }
    // A pair of brackets can be a square cell, two columns wide.
    if line.contains("[]") {
        return cells(&line.replace("[]", "██"));
    }
    let is_wide = |mark: char| matches!(mark, '┃' | '║');
    let row = picture::bare(line);
    let numbers = table::digits(if inner.starts_with(is_wide) { row } else { line });
    // A picture's row can pass for one number, as `0.00` does.
    let Some(digits) = numbers.filter(|digits| digits.len() > 1) else {
        return listed(row).unwrap_or_else(|| row.into());
    };
    if digits.contains('0') {
        return digits;
    }
    // Without a 0, blanks may be the dead cells, and then it matters where they are.
    let is_drawn = row.chars().all(|c| c == ' ' || c.is_ascii_digit());
    listed(row).unwrap_or_else(|| if is_drawn { row.into() } else { digits })
}

/// The cells of a row in which each is quoted, or has a separator after it.
fn listed(row: &str) -> Option<String> {
    let quoted = |quote: char| {
        let is_gap = |gap: &str| gap.chars().all(|c| c.is_whitespace() || c == ',');
        let is_list = row.contains(quote) && row.split(quote).step_by(2).all(is_gap);
        row.split(quote).skip(1).step_by(2).map(|cell| cell.parse::<char>().ok().filter(|_| is_list)).collect()
    };
    let separated = |separator: char| {
        let (cells, last) = row.rsplit_once(separator)?;
        let is_trailing =
            last.trim().is_empty() && cells.rsplit(separator).next().is_some_and(|f| last.len() < f.len());
        picture::separated(if is_trailing { cells } else { row }, separator)
    };
    let quoted = ['\'', '"'].into_iter().filter(|&quote| row.contains(quote)).find_map(quoted);
    quoted.or_else(|| picture::SEPARATORS.into_iter().find_map(separated))
}

/// The line itself, or the heading and the rows of a line such as `tick 1: 001/101/111`.
fn rows_on_line(line: &str) -> Vec<&str> {
    let (heading, board) = line.split_at(line.rfind([':', '=']).map_or(0, |at| at + 1));
    if board.contains(['/', ';', ' ']) && board.contains(['0', '1']) && table::holds_rows(table::bare(board)) {
        let rows = table::rows_in_line(table::bare(board));
        let width = |row: &&str| table::digits(row).map_or(0, |digits| digits.len());
        if rows.len() > 2 && rows.iter().all(|row| width(row) > 2) {
            return [heading].into_iter().chain(rows).chain([&line[line.len()..]; 2]).collect();
        }
    }
    vec![line]
}

/// The number that starts a row, as in `3 `, `3:`, `Row 3:`, `3 |` and `[3,]`, and the rest of the row.
fn row_number(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start_matches([' ', '\t', '|', '│']);
    let line = text::strip_prefix(line, "row").unwrap_or(line).trim_start();
    let (digits, rest) = text::split_while(line.strip_prefix('[').unwrap_or(line), |c| c.is_ascii_digit());
    let marked = [",]", "]", ":", ")"].iter().find_map(|mark| rest.strip_prefix(mark));
    let bar = rest.trim_start().strip_prefix(['|', '│']);
    let barred = bar.map(|cells| if cells.trim_end().ends_with(['|', '│']) { rest.trim_start() } else { cells });
    let rest = marked.or(barred).or(rest.strip_prefix([' ', '\t']))?;
    Some((digits.parse().ok()?, rest))
}

/// Takes the numbers off three rows or more that count up from 0 or 1, which cells never do.
fn drop_row_numbers(lines: &mut [&str]) {
    let mut at = 0;
    while at < lines.len() {
        let first = row_number(lines[at]).map(|(number, _)| number).filter(|&number| number <= 1);
        let rows = (at..lines.len()).filter(|&index| !block::is_border(lines[index]));
        let numbered = first.into_iter().flat_map(|first| first..).zip(rows).map_while(|(wanted, index)| {
            row_number(lines[index]).filter(|(number, _)| *number == wanted).map(|(_, rest)| (index, rest))
        });
        let numbered = Vec::from_iter(numbered);
        at += 1;
        for &(index, rest) in numbered.iter().filter(|_| numbered.len() > 2) {
            (lines[index], at) = (rest, index + 1);
        }
    }
}

/// Whether a line counts the columns, as `0 1 2 3`, `012345678901` and `[,1] [,2] [,3]` do.
pub fn is_column_numbers(line: &str) -> bool {
    let numbers = || line.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    let digits = || line.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
    let are_last_digits = digits().next().is_some_and(|first| first <= 1)
        && digits().zip(digits().skip(1)).all(|(digit, next)| next == (digit + 1) % 10);
    (are_last_digits && digits().nth(2).is_some())
        || (numbers().nth(2).is_some() && table::counts_up(numbers().map(|number| number.parse().ok())))
}

/// Takes off frames that are drawn in an ordinary character, such as `#`, and gives that character.
fn drop_drawn_frames<'a>(
    lines: &mut [&'a str],
    reader: &mut Reader,
    known: Option<Decoration>,
    known_height: Option<usize>,
) -> Option<char> {
    let inside = |line: &'a str, side: char| line.trim_ascii().strip_prefix(side)?.strip_suffix(side);
    let mut frames = Vec::new();
    let mut top = 0;
    while let Some(edge) = lines.get(top).map(|line| line.trim_ascii()) {
        let side = edge
            .chars()
            .next()
            .filter(|&side| known.map_or("#*@%+=█▓▒".contains(side), |known| known.frame == Some(side)));
        let side = side.filter(|&side| edge.len() > 2 && edge.chars().all(|c| c == side || c == ' '));
        let mut height = 0;
        if let Some(side) = side.filter(|_| !edge.contains("  ")) {
            let is_as_wide =
                |line: &str| line.chars().count() == edge.chars().count() && (line != edge || known.is_some());
            let is_row = |line: &&&'a str| is_as_wide(line.trim_ascii()) && inside(line, side).is_some();
            height = lines[top + 1..].iter().take_while(is_row).take(known_height.unwrap_or(usize::MAX)).count();
            if known_height.map_or(height > 1, |known| height == known)
                && lines.get(top + height + 1).is_some_and(|line| line.trim_ascii() == edge)
            {
                frames.push((top, top + height + 1, side));
                // Where the rows may look like the edge, the bottom of this frame must not start another.
                height += usize::from(
                    known.is_some() && lines.get(top + height + 2).is_some_and(|line| line.trim_ascii() == edge),
                );
            }
        }
        top += height + 1;
    }
    let &(first, _, side) = frames.first().filter(|_| frames.len() > 1 || known.is_some())?;
    let rows = || frames.iter().flat_map(|&(top, bottom, _)| &lines[top + 1..bottom]);
    if rows().filter_map(|row| inside(row, side)).any(|row| row.contains(side)) {
        // Only these are so seldom dead cells that a ring of them must be a frame.
        if !"#*@".contains(side) {
            return None;
        }
        reader.warn(
            WarningKind::Guess,
            lines[first],
            format!("the ring of \"{side}\" around each board was read as a frame, not as cells"),
        );
    }
    for (top, bottom, side) in frames {
        for (index, line) in (top..).zip(&mut lines[top..=bottom]) {
            *line = inside(line, side).filter(|_| index != top && index != bottom).unwrap_or(&line[..0]);
        }
    }
    Some(side)
}

/// Folds the lines, unless the boards do without 0 and are a picture in other digits.
fn fold_numbers(lines: &mut [Line]) {
    let rows = || lines.iter().filter(|line| line.is_number());
    if 4 * rows().filter(|row| row.cells.contains('0')).count() < rows().count() {
        return;
    }
    lines.iter_mut().for_each(Line::fold);
}
