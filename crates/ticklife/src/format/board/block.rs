//! Finding a board's rows among other lines, without mistaking a damaged row for a title.

use crate::format::reader::Reader;
use crate::format::{Error, limits, text};
use crate::message::quoted;

/// The lines from the first row to the last.
pub struct Block<'a> {
    pub first: &'a str,
    last: &'a str,
    /// How many of them are rows.
    pub rows: usize,
    /// Whether the text has other lines than rows, comments and blank ones.
    pub has_words: bool,
    /// The first such line between two rows.
    intruder: Option<&'a str>,
    /// Whether lines of dashes are rows.
    keeps_borders: bool,
}

/// Whether a line is a comment, and not a row that is drawn in `#` or starts with a spreadsheet's error.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_ascii_start();
    if ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"].iter().any(|error| line.starts_with(error))
    {
        return false;
    }
    let is_tagged = matches!(line.as_bytes(), [b'#', b'A'..=b'Z' | b'a'..=b'z', b' ', ..] | [b'#', b'C' | b'c'])
        && !line[2..].trim_ascii_start().starts_with('#');
    let is_remark = || text::is_prose(line) || line.contains(|c: char| c.is_ascii_digit());
    line.starts_with(['!', '%']) && (line.starts_with('!') || is_remark())
        || line.starts_with("//")
        || (line.starts_with('#') && (is_tagged || is_remark()))
}

/// Whether a line is a frame's edge, a table's rule or a heading's underline.
pub fn is_border(line: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '─' | '━' | '═');
    let line = line.trim_ascii();
    line.chars().all(|c| is_stroke(c) || matches!(c, '+' | '|' | ':' | ' ' | '\u{2500}'..='\u{257f}'))
        && line.contains(is_stroke)
}

/// Whether a line gives a width and a height, as `4 8` and `3x3` do.
pub fn is_size(line: &str) -> bool {
    let is_side =
        |side: &str| side.len() < 6 && !side.starts_with('0') && side.parse::<u32>().is_ok_and(|side| side > 1);
    let sides =
        Some(line.trim_ascii()).filter(|line| line.len() < 20).and_then(|line| line.split_once([' ', ',', 'x', '×']));
    sides.is_some_and(|(width, height)| is_side(width) && is_side(height.trim_start_matches([' ', 'x', '×'])))
}

pub fn find(all: &str, is_row: impl Fn(&str) -> bool) -> Option<Block<'_>> {
    find_with(all, is_row, false)
}

/// Finds the block of rows. Lines of dashes are passed over, unless `keeps_borders`.
pub fn find_with(all: &str, is_row: impl Fn(&str) -> bool, keeps_borders: bool) -> Option<Block<'_>> {
    let mut block: Option<Block> = None;
    let (mut has_words, mut stray) = (false, None);
    for line in text::lines(all).filter(|line| !line.trim_ascii().is_empty() && !is_passed_over(line, keeps_borders)) {
        if is_row(line) {
            let new = Block { first: line, last: line, rows: 0, has_words, intruder: None, keeps_borders };
            let block = block.get_or_insert(new);
            (block.last, block.rows, block.intruder) = (line, block.rows + 1, block.intruder.or(stray));
        } else {
            has_words = true;
            stray = stray.or(Some(line)).filter(|_| block.is_some());
        }
    }
    block.map(|block| Block { has_words, ..block })
}

fn is_passed_over(line: &str, keeps_borders: bool) -> bool {
    is_comment(line) || (!keeps_borders && is_border(line))
}

impl<'a> Block<'a> {
    /// The text from the first row to the last.
    pub fn span(&self, all: &'a str) -> &'a str {
        text::from(text::before(all, text::after(all, self.last)), self.first)
    }

    /// The rows, with any blank lines between them.
    pub fn rows(&self, reader: &Reader<'a>) -> Result<Vec<&'a str>, Error> {
        let all = reader.text;
        let span = self.span(all);
        let is_other = |line: &&str| !line.trim_ascii().is_empty() && !is_passed_over(line, self.keeps_borders);
        let above = text::before(all, self.first).rsplit(['\n', text::SOFT_BREAK]).find(is_other);
        let above = above.filter(|_| !is_size(self.first));
        let below = text::lines(text::after(all, self.last)).find(is_other);
        let neighbours = [(above, self.first), (self.intruder, self.first), (below, self.last)];
        let damaged = neighbours.into_iter().find_map(|(line, row)| line.filter(|line| resembles(line, row, span)));
        // A heading has the fields of a row too, but no cell among them.
        let has_cell = |line: &&str| line.split([',', ';', '\t']).skip(1).any(|field| field.trim() == "0");
        let above = above.filter(has_cell).filter(|line| has_fields_of(line, self.first));
        let damaged = damaged.or(above).or(below.filter(|line| has_fields_of(line, self.last)));
        if let Some(line) = damaged {
            return Err(
                reader.error(line, format!("the row {} has something in it that is not a cell", quoted(line.trim())))
            );
        }
        if let Some(line) = self.intruder {
            let cause = "comes between two rows; if this is more than one board, give one at a time";
            return Err(reader.error(line, format!("{} {cause}", quoted(line.trim()))));
        }
        limits::check_memory(64 * text::lines(span).count() as u128)?;
        // A row of a spreadsheet that starts or ends the block may be all tabs, which looks blank.
        let tabs = self.first.matches('\t').count();
        let is_empty_row = |line: &&str| tabs > 0 && line.trim_ascii().is_empty() && line.matches('\t').count() == tabs;
        let before = text::before(all, self.first).rsplit('\n').skip(1).take_while(is_empty_row);
        let after = text::lines(text::after(all, self.last)).skip(1).take_while(is_empty_row);
        let rows = text::lines(span).filter(|line| !is_passed_over(line, self.keeps_borders));
        Ok(before.chain(rows).chain(after).collect())
    }
}

/// Whether a line has something in every field, and is separated just as `row` is.
fn has_fields_of(line: &str, row: &str) -> bool {
    let separators = if row.trim_ascii().contains([',', ';', '\t']) { ",;\t" } else { " " };
    let gaps = |line: &str| line.trim_ascii().replace(|c| !separators.contains(c), "");
    let is_full = line.split([',', ';', '\t']).all(|field| !field.trim().is_empty());
    let own = gaps(line);
    own.len() > 1
        && own == gaps(row)
        && is_full
        && !(text::is_prose(line) && (separators == " " || line.contains(", ")))
}

/// Whether a line is more like the row next to it, with a slip in it, than like a title or a remark.
fn resembles(line: &str, row: &str, rows: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || ",;|[](){}\"'".contains(c);
    let marks = |line: &str| Vec::from_iter(line.chars().filter(|&c| !is_gap(c)).take(4096));
    let words = |line: &str| line.split(is_gap).filter(|word| !word.is_empty()).count();
    let (found, width) = (marks(line), marks(row).len());
    let mut alphabet =
        Vec::from_iter(text::lines(rows).filter(|line| !text::is_prose(line)).flat_map(marks).take(4096));
    alphabet.extend(marks(row));
    alphabet.sort_unstable();
    alphabet.dedup();
    let alike = found.iter().take(width).filter(|mark| alphabet.contains(mark)).count();
    if text::is_prose(line) {
        let starts_alike = found.first().is_some_and(|mark| alphabet.contains(mark));
        starts_alike
            && ((alike == width && width > 1) || (words(line) == words(row) && words(row) > 1 && 2 * alike >= width))
    } else {
        !is_size(line)
            && alike > 0
            && (2 * alike > width.min(found.len()) || (2 * alike == width && found.len() == width))
    }
}
