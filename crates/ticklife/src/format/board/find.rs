//! Finding the boards in a text. Outside brackets each line is classified once, and words divide one block of rows
//! from the next.

use std::collections::HashSet;

use super::block::{is_border, is_size, is_whole_number};
use super::{literal, panels, picture, symbols, table};
use crate::format::reader::Reader;
use crate::format::{Error, Format, limits, plaintext, text};
use crate::message::quoted;

/// The lines of a board, or the pieces of text that stand for them.
pub enum Rows<'a> {
    Numbers(Vec<&'a str>),
    /// A blank line among these is a row of dead cells.
    Drawn(Vec<&'a str>),
    /// A matrix as R prints it.
    Panels(&'a str),
}

impl Rows<'_> {
    /// Whether the board can be read as this format. Numbers may be coordinates, or draw a picture.
    pub fn may_be(&self, wanted: Format) -> bool {
        match self {
            Self::Numbers(_) => matches!(wanted, Format::Matrix | Format::Cells | Format::Life106),
            Self::Drawn(_) => wanted == Format::Cells,
            Self::Panels(_) => wanted == Format::Matrix,
        }
    }

    /// Whether these are cells even among words, as a year, an ellipsis or a line of stars is not.
    pub fn are_plainly_cells(&self) -> bool {
        match self {
            Self::Numbers(rows) if rows.len() == 1 => table::rows_in_line(rows[0]).into_iter().any(|row| {
                table::digits(row).is_some_and(|cells| cells.len() > 2 && (cells.contains('0') || cells.contains("11")))
            }),
            Self::Numbers(rows) => rows.iter().any(|row| !is_whole_number(row) || row.contains(['0', '1'])),
            Self::Drawn(rows) if rows.len() == 1 => {
                let is_divider = text::is_divider(rows[0]) && !rows[0].starts_with('\t');
                let is_drawn = rows[0].trim().chars().all(|c| ".O* ".contains(c)) && rows[0].contains(['O', '*']);
                is_drawn && rows[0].trim().len() > 1 && !is_divider
            }
            Self::Drawn(rows) => rows.iter().any(|row| picture::bare(row).contains(symbols::may_be_alive)),
            Self::Panels(_) => true,
        }
    }
}

/// Every board in a slice of the reader's text, in order, each with the text that it takes up.
pub fn find<'a>(reader: &Reader<'a>, mut rest: &'a str) -> Result<Vec<(&'a str, Rows<'a>)>, Error> {
    if let Some(span) = panels::find(rest) {
        let mut boards = blocks(reader, text::before(rest, span))?;
        boards.push((span, Rows::Panels(span)));
        boards.extend(blocks(reader, text::after(rest, span))?);
        return Ok(boards);
    }
    let mut boards = Vec::new();
    for rows in literal::find(reader, rest, |row| table::is_row(row) || picture::is_list(row))? {
        // A board within the brackets of a later one has been taken already.
        let Some(span) = text::spanning(rest, &rows).filter(|_| rows[0].as_ptr() >= rest.as_ptr()) else { continue };
        boards.extend(blocks(reader, text::before(rest, span))?);
        let has_numbers = rows.iter().any(|row| table::is_row(row));
        boards.push((span, if has_numbers { Rows::Numbers(rows) } else { Rows::Drawn(rows) }));
        rest = text::after(rest, span);
    }
    boards.extend(blocks(reader, rest)?);
    Ok(boards)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blank,
    Comment,
    Border,
    Numbers,
    Drawing,
    Words,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    kind: Kind,
}

impl<'a> Line<'a> {
    fn classify(line: &'a str) -> Self {
        let kind = match line {
            _ if line.contains(text::PAGE_BREAK) => Kind::Words,
            _ if line.trim_ascii().is_empty() => Kind::Blank,
            _ if text::is_comment(line) => Kind::Comment,
            _ if is_border(line) => Kind::Border,
            // In a row of numbers this would start a remark.
            _ if line.contains('#') && picture::is_row(line) => Kind::Drawing,
            _ if table::holds_rows(line) || table::is_damaged_row(line) => Kind::Numbers,
            _ if picture::is_row(line) || plaintext::is_counted(line.trim_ascii()) => Kind::Drawing,
            _ => Kind::Words,
        };
        Self { text: line, kind }
    }

    fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Numbers | Kind::Drawing)
    }

    /// Whether it is a comment of plaintext, in which an empty line is a row.
    fn is_plaintext_comment(&self) -> bool {
        self.text.trim_ascii_start().starts_with('!')
    }
}

/// The boards that have a line for each row.
fn blocks<'a>(reader: &Reader<'a>, slice: &'a str) -> Result<Vec<(&'a str, Rows<'a>)>, Error> {
    limits::check_memory(64 * text::lines(slice).count() as u128)?;
    let mut lines = Vec::from_iter(text::lines(slice).map(Line::classify));
    // What is left of a line beside another pattern is no row.
    let (before, after) = (text::before(reader.text, slice), text::after(reader.text, slice));
    lines.first_mut().into_iter().filter(|_| !before.is_empty()).for_each(|first| first.kind = Kind::Words);
    lines.pop_if(|_| !after.is_empty() && !slice.ends_with(['\n', text::SOFT_BREAK]));
    mark_banners(&mut lines);
    let blocks = lines.split(|line| line.kind == Kind::Words);
    let mut boards = Vec::new();
    for block in blocks.flat_map(|block| divided(block, reader.wanted.is_some())) {
        let is_picture = is_picture(block);
        let lines = if is_picture { drawn_rows(block) } else { rows_among(block, |line| line.kind == Kind::Numbers) };
        // Alone, a year or an empty list is no board.
        let is_board = |span: &&str| !is_whole_number(span) && !picture::SQUARES.contains(&span.trim());
        let Some(span) = text::spanning(slice, &lines).filter(is_board) else { continue };
        let rows = if is_picture { Rows::Drawn(lines) } else { Rows::Numbers(lines) };
        if rows.are_plainly_cells() {
            check_neighbours(reader, slice, span)?;
        }
        boards.push((span, rows));
    }
    Ok(boards)
}

/// Takes the lines of nothing but `#` that set off a comment for words. As rows they would not fit the picture.
fn mark_banners(lines: &mut [Line]) {
    let width = |line: &Line| line.text.trim().chars().count();
    let comment_beside = |at: usize| {
        let is_comment = |line: &&Line| line.kind == Kind::Comment && line.text.trim_start().starts_with('#');
        let is_hashes = lines[at].is_row() && lines[at].text.trim().bytes().all(|byte| byte == b'#');
        lines[at.saturating_sub(1)..].iter().take(2 + at.min(1)).filter(|_| is_hashes).find(is_comment)
    };
    let banners = Vec::from_iter((0..lines.len()).filter_map(|at| Some((at, width(comment_beside(at)?)))));
    let rows = (0..lines.len()).filter(|&at| !banners.is_empty() && lines[at].is_row() && comment_beside(at).is_none());
    let widths = HashSet::<_>::from_iter(rows.map(|at| width(&lines[at])));
    for (at, comment_width) in banners {
        let own = width(&lines[at]);
        if (own >= comment_width || (own == 1 && widths.len() == 1)) && !widths.is_empty() && !widths.contains(&own) {
            lines[at].kind = Kind::Words;
        }
    }
}

/// A block cut at its comments and blank lines, if that leaves several rows in each part.
fn divided<'b, 'a>(block: &'b [Line<'a>], is_format_known: bool) -> Vec<&'b [Line<'a>]> {
    // A picture that draws the dead cells at its rows' ends would draw an empty row too.
    let drawings = || block.iter().filter(|line| line.kind == Kind::Drawing);
    let is_rectangle = drawings().any(|line| line.text.trim_end().ends_with('.'));
    let is_plaintext = is_format_known || block.iter().any(Line::is_plaintext_comment);
    let has_empty_rows = drawings().next().is_some() && (is_plaintext || !is_rectangle);
    let divides = |line: &Line| match line.kind {
        Kind::Blank => !has_empty_rows && !line.text.contains('\t'),
        Kind::Comment => !line.is_plaintext_comment() || plaintext::is_name(line.text),
        _ => false,
    };
    let height = |part: &[Line]| part.iter().filter(|line| line.is_row()).count();
    let parts = Vec::from_iter(block.chunk_by(|_, next| !divides(next)).filter(|part| height(part) > 0));
    if parts.len() > 1 && parts.iter().all(|part| height(part) > 1) { parts } else { vec![block] }
}

/// The rows of a block, without any numbers above them that may give its size.
fn rows_below_size<'a>(block: &[Line<'a>]) -> impl Iterator<Item = &'a str> + Clone {
    let has_drawing = block.iter().any(|line| line.kind == Kind::Drawing);
    let is_size = move |line: &&Line| has_drawing && line.kind == Kind::Numbers && text::has_digit_above_one(line.text);
    block.iter().filter(|line| line.is_row()).skip_while(is_size).map(|line| line.text)
}

/// Whether a block is a picture, and not a matrix. Rows of digits can be part of a picture, and a short title above a
/// matrix can pass for one.
fn is_picture(block: &[Line]) -> bool {
    let count = |kind| block.iter().filter(|line| line.kind == kind).count();
    let rows = || rows_below_size(block);
    let is_dblife = || block.iter().any(Line::is_plaintext_comment) && rows().any(plaintext::is_counted);
    match (count(Kind::Drawing), count(Kind::Numbers)) {
        (0, numbers) => numbers == 0 || picture::is_drawn_in_one_digit(rows()),
        (drawings, numbers) => drawings > numbers || picture::has_clear_symbols(rows()) || is_dblife(),
    }
}

/// The rows of a picture. Whether a line that looks like a comment, a border or a divider is one of them depends on
/// the characters that the others are drawn in.
fn drawn_rows<'a>(block: &[Line<'a>]) -> Vec<&'a str> {
    let plain = || rows_below_size(block).filter(|row| !text::is_divider(row)).map(picture::bare);
    let ink = String::from_iter(plain().filter_map(symbols::distinct).flatten());
    let ink = symbols::distinct(&ink).unwrap_or_default();
    let is_in_ink =
        |line: &str| symbols::distinct(picture::bare(line)).is_some_and(|own| own.iter().all(|c| ink.contains(c)));
    let has_other_ink = !ink.contains(&'*') && ink.iter().any(|&symbol| symbols::is_bold(symbol));
    // If no row has a dead cell, dashes must be those.
    let lacks_dead = ink.len() < 2 && plain().all(|row| !row.trim_end().contains(' '));
    let width = plain().next().map(|row| row.trim().len());
    let is_as_wide = |line: &str| width.is_none_or(|width| width == line.trim().len());
    let is_row = |line: &Line| match line.kind {
        Kind::Comment => is_in_ink(line.text),
        Kind::Border if line.text.contains('+') && !ink.iter().all(|&symbol| symbol == '+') => is_in_ink(line.text),
        Kind::Border => is_in_ink(line.text) || (lacks_dead && is_as_wide(line.text) && line.text.contains('-')),
        _ => line.is_row() && !(has_other_ink && text::is_divider(line.text)),
    };
    let rows = rows_among(block, is_row);
    // Golly counts the empty lines below a comment of plaintext as rows.
    let above = block.iter().take_while(|line| rows.first().is_some_and(|first| first.as_ptr() != line.text.as_ptr()));
    let empty = above.skip_while(|line| !line.is_plaintext_comment()).filter(|line| line.kind == Kind::Blank);
    empty.map(|line| line.text).chain(rows.iter().copied()).collect()
}

/// The lines from the first row to the last, but for comments and borders. A spreadsheet's empty rows, which are all
/// tabs, may come before and after them.
fn rows_among<'a>(block: &[Line<'a>], is_row: impl Fn(&Line) -> bool) -> Vec<&'a str> {
    let Some((first, last)) = block.iter().position(&is_row).zip(block.iter().rposition(&is_row)) else {
        return Vec::new();
    };
    let tabs = |line: &Line| line.text.matches('\t').count();
    let is_empty_row = |line: &&Line| line.kind == Kind::Blank && tabs(line) > 0 && tabs(line) == tabs(&block[first]);
    let top = first - block[..first].iter().rev().take_while(is_empty_row).count();
    let bottom = last + block[last + 1..].iter().take_while(is_empty_row).count();
    let is_kept = |line: &&Line| !matches!(line.kind, Kind::Comment | Kind::Border) || is_row(line);
    block[top..=bottom].iter().filter(is_kept).map(|line| line.text).collect()
}

/// Refuses the line above or below a board if it could be one of its rows.
fn check_neighbours(reader: &Reader, slice: &str, board: &str) -> Result<(), Error> {
    let is_filled = |line: &&str| !line.trim().is_empty() && !text::is_comment(line) && !is_border(line);
    let above = text::lines_upward(text::before(slice, board)).find(is_filled).zip(text::lines(board).find(is_filled));
    let below = text::lines(text::after(slice, board)).find(is_filled).zip(text::lines_upward(board).find(is_filled));
    // A heading has the fields of a row too, but no cell among them.
    let is_heading = |line: &str| line.split([',', ';', '\t']).all(|field| field.trim() != "0");
    let above =
        above.filter(|(line, row)| resembles(line, row, board) || (has_fields_of(line, row) && !is_heading(line)));
    let below = below.filter(|(line, row)| resembles(line, row, board) || has_fields_of(line, row));
    // A line of the same kind starts another board.
    let is_damaged =
        |(line, row): &(&str, &str)| Line::classify(line).kind != Line::classify(row).kind && !is_size(line);
    above.into_iter().chain(below).find(is_damaged).map_or(Ok(()), |(line, _)| {
        Err(reader.error(line, format!("the row {} has something in it that is not a cell", quoted(line.trim()))))
    })
}

/// Whether a line has something in every field, and is separated just as `row` is.
fn has_fields_of(line: &str, row: &str) -> bool {
    let separators = |line: &str| line.trim_ascii().replace(|c| !",;\t".contains(c), "");
    let is_full = line.split([',', ';', '\t']).all(|field| !field.trim().is_empty());
    separators(line).len() > 1 && separators(line) == separators(row) && is_full && !line.contains(", ")
}

/// Whether a line is mostly the board's characters, or has a whole row at its start or in quotation marks.
fn resembles(line: &str, row: &str, board: &str) -> bool {
    const ENOUGH_MARKS: usize = 4096;
    let is_gap = |c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c);
    let marks = |text: &str| Vec::from_iter(text.chars().filter(|&c| !is_gap(c)).take(ENOUGH_MARKS));
    let (alphabet, own, width) = (marks(board), marks(line), marks(row).len());
    let is_mostly_cells = 2 * own.iter().filter(|mark| alphabet.contains(mark)).count() > own.len().max(width / 2);
    let is_row = |word: &str| width > 1 && word.chars().count() == width && word.chars().all(|c| alphabet.contains(&c));
    // Words may have been joined to the first row.
    let ends_in_row = line.split(is_gap).next_back().is_some_and(|word| {
        let cells = text::after(word, word.trim_end_matches(|c| alphabet.contains(&c)));
        is_row(cells) && cells.len() < word.len() && cells.contains(symbols::is_bold)
    });
    ends_in_row
        || (is_mostly_cells && !text::is_prose(line))
        || line.split(is_gap).take(1).chain(line.split(['"', '\'']).skip(1)).any(is_row)
}
