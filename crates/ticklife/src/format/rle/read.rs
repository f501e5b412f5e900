//! Reading RLE.

use num_bigint::BigInt;
use num_traits::Zero;

use super::Header;
use super::runs::{Dialect, Runs};
use crate::format::canvas::Canvas;
use crate::format::reader::Reader;
use crate::format::{Error, Format, WarningKind, text};
use crate::message::quoted;
use crate::{Bounds, Pattern, Topology};

/// Whether a line looks like part of a body, and not like words, a picture or a matrix.
pub fn is_body(line: &str) -> bool {
    let (cells, ends) = line.split_once('!').map_or((line, false), |(cells, _)| (cells, true));
    let cells = cells.trim();
    let is_known = |(at, byte): (usize, u8)| {
        let is_prefix =
            || (b'p'..=b'w').contains(&byte) && cells.as_bytes().get(at + 1).is_some_and(u8::is_ascii_uppercase);
        byte.is_ascii_digit() || byte.is_ascii_uppercase() || b"boxya.*$ \t".contains(&byte) || is_prefix()
    };
    let has_count = || cells.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && b"bo".contains(&pair[1]));
    let is_plain = || cells.bytes().all(|byte| b"0123456789boBO.A ".contains(&byte));
    // The first test rules out a long row of a board quickly.
    (ends || memchr::memchr3(b'$', b'b', b'o', cells.as_bytes()).is_some())
        && cells.bytes().enumerate().all(is_known)
        && cells.contains(|c: char| c.is_ascii_alphabetic() || (ends && c == '*'))
        && (cells.contains('$') || has_count() || (ends && is_plain()))
}

/// Whether runs could as well be a word, as `Bob`, `boo` and `Box` are. No writer breaks a line so soon.
pub fn is_word(runs: &str) -> bool {
    let letters = runs.trim_end_matches([',', ':', '!']);
    letters == "Bo"
        || (3..=8).contains(&letters.len())
            && letters.starts_with(['b', 'B'])
            && letters.bytes().all(|letter| b"boxya".contains(&letter.to_ascii_lowercase()))
}

/// Whether a line is nothing but runs with a letter for each state.
pub fn is_states(line: &str) -> bool {
    let cells = line.strip_suffix('!').unwrap_or(line).as_bytes();
    let is_known = |(at, byte): (usize, &u8)| match byte {
        b'p'..=b'y' => cells.get(at + 1).is_some_and(u8::is_ascii_uppercase),
        _ => matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'$'),
    };
    !cells.is_empty() && cells.iter().enumerate().all(is_known)
}

/// Reads the pattern whose header, or first line of cells, starts at `start`, a slice that runs to the text's end.
pub fn read<'a>(reader: &mut Reader<'a>, start: &'a str) -> Result<(), Error> {
    reader.document.format = Some(Format::Rle);
    let Preamble { position, rule } = read_preamble(reader, text::before(reader.text, start))?;
    let header = Header::parse(text::first_line(start).0);
    let mut body = header.as_ref().map_or_else(|| after_words(reader, start), |header| text::from(start, header.rest));
    let mut rule = header.as_ref().and_then(|header| header.rule).or(rule);
    // A mail program may have wrapped the header.
    let (width, mut height) = header.as_ref().map_or((0, 0), |header| (header.width, header.height));
    while let Some(rest) = Header::parse_continuation(text::first_line(body.trim_start()).0) {
        (height, rule, body) = (height.max(rest.height), rest.rule.or(rule), text::from(start, rest.rest));
    }
    // Or the copying may have missed its start, or the rule may come first on its line.
    let above = text::before(reader.text, start);
    let starts_line = above.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let remnant = || text::lines(above.trim_end()).last().and_then(Header::parse_remnant);
    if let Some(rule) = rule.or_else(|| remnant().filter(|_| header.is_none() || !starts_line)?.rule) {
        reader.set_rule(rule)?;
    }

    let cells = read_body(reader, body, width, height)?;
    check_size(reader, start, &cells, width, height);
    let (left, top) = position.unwrap_or_else(|| {
        let (left, top) = if header.is_some() { centred(width, height, &reader.document.topology) } else { (0, 0) };
        (left.into(), top.into())
    });
    reader.document.frame =
        (width > 0 && height > 0).then(|| Bounds::new(0, 0, width - 1, height - 1).translate(&left, &top));
    reader.document.pattern = cells.translate(left, top);
    Ok(())
}

/// A body that no header sets apart, without the words before it that would pass for runs.
fn after_words<'a>(reader: &mut Reader, mut body: &'a str) -> &'a str {
    // Such as "or", "a" and "1.", which only the most lenient reading takes for runs.
    let is_stray = |word: &str| {
        word.len() <= 8
            && !word.contains(['$', '#'])
            && word.contains(|c| !matches!(c, '0'..='9' | 'b' | 'o' | 'B' | 'O'))
    };
    while let (word, rest) = text::first_word(body)
        && if reader.has_states() { is_word(word) && word.contains('o') } else { is_word(word) || is_stray(word) }
        && !(word.ends_with('!') || rest.is_empty() || rest.starts_with(['$', '!']))
    {
        reader.warn(WarningKind::Guess, word, format!("{} was read as a word, and not as cells", quoted(word)));
        body = text::from(body, rest);
    }
    // Stars at both ends are Markdown's emphasis, and no cells.
    let bare = body.trim_start_matches('*');
    let closes = |(_, after): (&str, &str)| after.starts_with(text::before(body, bare));
    if bare.len() < body.len() && bare.split_once('!').is_some_and(closes) { bare } else { body }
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

/// What the comments above the header say besides their words.
#[derive(Default)]
struct Preamble<'a> {
    position: Option<(BigInt, BigInt)>,
    rule: Option<&'a str>,
}

fn read_preamble<'a>(reader: &mut Reader<'a>, preamble: &'a str) -> Result<Preamble<'a>, Error> {
    let mut found = Preamble::default();
    let mut is_top = true;
    for line in text::lines(preamble).map(str::trim).filter(|line| line.starts_with('#')) {
        let (tag, value) = text::first_word(line);
        let is_position = value.split_whitespace().all(|word| word.parse::<i64>().is_ok());
        match tag.to_ascii_uppercase().as_str() {
            "#CXRLE" if is_top => {
                read_extension(reader, value, &mut found)?;
                continue;
            }
            "#CXRLE" => reader.warn(
                WarningKind::Omission,
                line,
                "a #CXRLE line counts only above all other comments, and was ignored",
            ),
            "#P" | "#R" if is_position => {}
            "#R" if tag == "#r" || reader.rule_named(value).is_ok() => found.rule = Some(value),
            _ => reader.add_tagged_comment(line),
        }
        is_top = false;
    }
    Ok(found)
}

/// Reads the `Pos=x,y Gen=g` of a `#CXRLE` line.
fn read_extension(reader: &mut Reader, fields: &str, found: &mut Preamble) -> Result<(), Error> {
    let mut rest = fields;
    while let Some((key, after)) = rest.split_once('=') {
        // A value runs up to the next key.
        let next =
            after.split_once('=').map_or(after, |(start, _)| start.trim_end().trim_end_matches(char::is_alphabetic));
        let value;
        (value, rest) = after.split_at(next.len());
        let value = value.trim().trim_end_matches(',');
        if key.trim().eq_ignore_ascii_case("gen") {
            reader.set_generation(value)?;
        } else if key.trim().eq_ignore_ascii_case("pos") {
            let position =
                value.split_once(',').and_then(|(x, y)| text::big_number(x.trim()).zip(text::big_number(y.trim())));
            let bad = || reader.error(value, format!("{} is not a position, such as Pos=-3,7", quoted(value)));
            found.position = Some(position.ok_or_else(bad)?);
        }
    }
    Ok(())
}

fn read_body<'a>(reader: &mut Reader<'a>, body: &'a str, width: u64, height: u64) -> Result<Pattern, Error> {
    let decode = |reader: &mut Reader, body: &'a str| {
        let mut runs = Runs::new(Dialect::Rle, Canvas::new(width, height, body.len()));
        runs.decode(reader, body).map(|rest| (runs, body, rest))
    };
    let notes = (reader.document.comments.len(), reader.document.warnings.len());
    let (runs, body, rest) = match decode(reader, body) {
        Ok(decoded) => decoded,
        Err(error) => {
            reader.document.comments.truncate(notes.0);
            reader.document.warnings.truncate(notes.1);
            decode(reader, before_closing_words(body).ok_or(error)?)?
        }
    };
    let rows = if body.trim_ascii().is_empty() { 0 } else { runs.rows() };
    let cells = runs.finish(reader, body)?;
    let end = text::after(body, body.trim_end());
    match rest {
        Some(rest) => read_trailer(reader, rest),
        None if rows < height => {
            return Err(reader.error(
                end,
                format!("the cells are cut short: they stop after {rows} of {height} rows, with no \"!\""),
            ));
        }
        None => reader.warn(WarningKind::Suspicion, end, "the cells do not end in \"!\", so they may be cut short"),
    }
    Ok(cells)
}

/// A body that lacks its `!`, without the words that follow it.
fn before_closing_words(body: &str) -> Option<&str> {
    let is_words = |line: &&str| {
        (text::is_prose(line) || line.trim() == "--") && !line.contains('$') && !line.trim_start().starts_with('#')
    };
    let words = text::from(body, text::lines(body).find(is_words)?);
    let cells = text::before(body, words);
    (text::lines(cells).any(is_body) && !text::lines(words).any(is_body)).then_some(cells)
}

/// Keeps the comments after the `!`, and points out a second pattern.
fn read_trailer(reader: &mut Reader, trailer: &str) {
    let second =
        text::lines(trailer).find(|line| Header::parse(line).is_some() || (is_body(line) && line.contains('$')));
    if let Some(line) = second {
        reader.warn(WarningKind::Omission, line, "a second pattern starts here; only the first was read");
        return;
    }
    // In a file the words after the cells are comments. In a page that has words above too, they are just the page.
    let mut above = text::lines(reader.text).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_file = above.next().is_some_and(|line| Header::parse(line).is_some());
    for line in text::lines(trailer).map(str::trim) {
        if line.starts_with('#') {
            reader.add_tagged_comment(line);
        } else if is_file && text::is_prose(line) {
            reader.add_comment(line);
        }
    }
}

/// Where Golly puts the first cell of a pattern that has a size and no position.
fn centred(width: u64, height: u64, topology: &Topology) -> (i64, i64) {
    let fits = |size: u64, side: Option<u32>| size > 0 && side.is_none_or(|side| size <= side.into());
    let (width, height) = match (topology.width(), topology.height()) {
        (None, None) => (0, 0),
        (across, down) if fits(width, across) && fits(height, down) => (width, height),
        (across, down) => (across.unwrap_or(0).into(), down.unwrap_or(0).into()),
    };
    (-((width / 2) as i64), -((height / 2) as i64))
}
