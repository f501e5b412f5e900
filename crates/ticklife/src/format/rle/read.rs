//! Reading RLE.

use num_bigint::BigInt;
use num_traits::Zero;

use super::Header;
use super::runs::{Dialect, Runs};
use crate::format::canvas::Canvas;
use crate::format::reader::Reader;
use crate::format::{Error, WarningKind, text};
use crate::message::quoted;
use crate::{Bounds, Pattern, Topology};

/// Whether a text starts with a header, or with a line of runs that can be nothing else.
pub fn is_announced_by(body: &str) -> bool {
    let first = text::first_line(body).0.trim_ascii_end();
    let runs = first.strip_suffix('!').unwrap_or(first);
    let is_runs =
        || (runs.contains('b') || runs.contains('o')) && runs.bytes().all(|byte| b"0123456789bo$".contains(&byte));
    match Header::parse(first) {
        Some(header) => header.width.is_some() && (header.height.is_some() || header.rule.is_some()),
        None => is_runs() && (runs != first || runs.contains(|c: char| c == '$' || c.is_ascii_digit())),
    }
}

/// Whether a byte is a count, a row's end or a state, in runs that have a capital letter for each state.
pub fn is_state(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'$')
}

/// Whether a line is nothing but such runs, among which two letters may name a state.
pub fn is_states(line: &str) -> bool {
    let cells = line.strip_suffix('!').unwrap_or(line).as_bytes();
    let is_known = |(at, &byte): (usize, &u8)| match byte {
        b'p'..=b'y' => cells.get(at + 1).is_some_and(u8::is_ascii_uppercase),
        _ => is_state(byte),
    };
    !cells.is_empty() && cells.iter().enumerate().all(is_known)
}

/// Reads any header and the runs after it, under the `#` lines of `preamble`. Returns what follows the `!`.
pub fn read<'a>(reader: &mut Reader<'a>, preamble: &'a str, start: &'a str) -> Result<&'a str, Error> {
    let header = Header::parse(start).unwrap_or(Header { rest: start, ..Header::default() });
    let (width, height) = (header.width.unwrap_or(0), header.height.unwrap_or(0));
    let body = Body::split(header.rest);
    // As in Golly, the last rule counts.
    let (mut above, mut below) = (Fields::default(), Fields { is_under_comment: true, ..Fields::default() });
    for line in text::filled_lines(preamble).filter(|line| line.starts_with('#')) {
        above.read(reader, line)?;
    }
    body.comments.iter().try_for_each(|line| below.read(reader, line))?;
    if let Some(rule) = below.rule.or(header.rule).or(above.rule) {
        reader.set_rule(rule)?;
    }

    let cells = body.read(reader, width, height)?;
    check_size(reader, start, &cells, width, height);
    let (left, top) = above.position.unwrap_or_else(|| {
        let (left, top) = header.width.map_or((0, 0), |_| centred(width, height, &reader.document.topology));
        (left.into(), top.into())
    });
    let is_even = reader.document.rule.starts_on_even_cell();
    let [left, top] = [left, top].map(|at: BigInt| if is_even && at.bit(0) { at + 1u8 } else { at });
    reader.document.frame =
        (width > 0 && height > 0).then(|| Bounds::new(0, 0, width - 1, height - 1).translate(&left, &top));
    reader.document.pattern = cells.translate(left, top);
    let trailer = body.trailer.unwrap_or_default();
    text::check_loose_text(trailer)?;
    text::filled_lines(trailer).for_each(|line| reader.add_closing_comment(line));
    Ok(trailer)
}

/// What follows the header.
struct Body<'a> {
    /// The runs, in pieces between the comments. There is at least one.
    pieces: Vec<&'a str>,
    comments: Vec<&'a str>,
    /// What follows the `!`, if there is one.
    trailer: Option<&'a str>,
}

impl<'a> Body<'a> {
    fn split(mut rest: &'a str) -> Self {
        let (mut pieces, mut comments) = (Vec::new(), Vec::new());
        loop {
            let starts_line = |at| rest[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r', text::SOFT_BREAK]);
            let mut marks = memchr::memchr2_iter(b'!', b'#', rest.as_bytes());
            let end = marks.find(|&at| rest[at..].starts_with('!') || at == 0 || starts_line(at));
            let (piece, mark) = rest.split_at(end.unwrap_or(rest.len()));
            pieces.push(piece);
            if !mark.starts_with('#') {
                return Self { pieces, comments, trailer: mark.strip_prefix('!') };
            }
            let comment;
            (comment, rest) = text::first_line(mark);
            comments.push(comment);
        }
    }

    fn read(&self, reader: &mut Reader<'a>, width: u64, height: u64) -> Result<Pattern, Error> {
        let length = self.pieces.iter().map(|piece| piece.len()).sum();
        let mut runs = Runs::new(Dialect::Rle, Canvas::new(width, height, length));
        self.pieces.iter().try_for_each(|piece| runs.decode(reader, piece))?;
        let filled = self.pieces.iter().rfind(|piece| !piece.trim_ascii().is_empty());
        let (last, rows) = filled.map_or((self.pieces[0], 0), |last| (last, runs.rows()));
        let end = text::after(last, last.trim_end());
        if self.trailer.is_some() && runs.drop_count() {
            reader.warn(WarningKind::Omission, end, "the count before \"!\" has no cell to repeat, and was ignored");
        }
        let cells = runs.finish(reader, last)?;
        if self.trailer.is_none() && rows < height {
            let cause = format!("the cells are cut short: they stop after {rows} of {height} rows, with no \"!\"");
            return Err(reader.error(end, cause));
        } else if self.trailer.is_none() {
            reader.warn(WarningKind::Suspicion, end, "the cells do not end in \"!\", so they may be cut short");
        }
        Ok(cells)
    }
}

/// Warns where the header's size shows that cells were gained or lost on the way. It never clips or pads them.
fn check_size(reader: &mut Reader, header: &str, cells: &Pattern, width: u64, height: u64) {
    let Some(live) = cells.bounds().filter(|_| width > 0 && height > 0) else { return };
    let (across, down) = (live.right + 1u8, live.bottom + 1u8);
    // A box that touches the cells on three sides is not one with a border around them.
    let is_tight = live.left.is_zero() && live.top.is_zero() && across == width.into();
    if across > width.into() || down > height.into() || (is_tight && down < height.into()) {
        let sizes = format!("the header says {width}x{height}, but the cells take {across}x{down}");
        reader.warn(WarningKind::Suspicion, header, format!("{sizes}; they may be damaged"));
    }
}

/// What some `#` lines say besides their words.
#[derive(Default)]
struct Fields<'a> {
    position: Option<(BigInt, BigInt)>,
    rule: Option<&'a str>,
    is_under_comment: bool,
}

impl<'a> Fields<'a> {
    fn read(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Result<(), Error> {
        let (tag, value) = text::first_word(line);
        let is_position = value.split_whitespace().all(|word| word.parse::<i64>().is_ok());
        let is_rule = |notation: &str| reader.rule_named(notation).is_ok();
        match tag.to_ascii_uppercase().as_str() {
            "#CXRLE" if !self.is_under_comment => return self.read_extension(reader, value),
            "#CXRLE" => {
                let warning = "a #CXRLE line counts only above all other comments, and was ignored";
                reader.warn(WarningKind::Omission, line, warning);
            }
            "#P" | "#R" if is_position => {}
            "#R" if tag == "#r" || is_rule(value) => self.rule = Some(value),
            _ if tag.starts_with("#r") && tag.contains('/') && is_rule(&tag[2..]) => self.rule = Some(&tag[2..]),
            _ => reader.add_tagged_comment(line),
        }
        self.is_under_comment = true;
        Ok(())
    }

    /// Reads the `Pos=x,y Gen=g` of a `#CXRLE` line.
    fn read_extension(&mut self, reader: &mut Reader, mut rest: &str) -> Result<(), Error> {
        while let Some((key, after)) = rest.split_once('=') {
            // A value runs up to the next key.
            let next = after.split_once('=').map(|(start, _)| start.trim_end().trim_end_matches(char::is_alphabetic));
            let value;
            (value, rest) = after.split_at(next.unwrap_or(after).len());
            let value = value.trim().trim_end_matches(',');
            if key.trim().eq_ignore_ascii_case("gen") {
                reader.set_generation(value)?;
            } else if key.trim().eq_ignore_ascii_case("pos") {
                let position =
                    value.split_once(',').and_then(|(x, y)| text::big_number(x.trim()).zip(text::big_number(y.trim())));
                let bad = || reader.error(value, format!("{} is not a position, such as Pos=-3,7", quoted(value)));
                self.position = Some(position.ok_or_else(bad)?);
            }
        }
        Ok(())
    }
}

/// Where Golly puts the first cell of a pattern that has a size and no position.
pub fn centred(width: u64, height: u64, topology: &Topology) -> (i64, i64) {
    let fits = |size: u64, side: Option<u32>| size > 0 && side.is_none_or(|side| size <= side.into());
    let (width, height) = match (topology.width(), topology.height()) {
        (None, None) => (0, 0),
        (across, down) if fits(width, across) && fits(height, down) => (width, height),
        (across, down) => (across.unwrap_or(0).into(), down.unwrap_or(0).into()),
    };
    (-((width / 2) as i64), -((height / 2) as i64))
}
