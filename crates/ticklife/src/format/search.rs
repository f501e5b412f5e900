//! Finding the patterns in cleaned text: first the files that announce themselves, then the boards between them.

use super::board::{self, Rows};
use super::reader::Reader;
use super::rle::{self, Header};
use super::{Error, Format, apgcode, life, macrocell, mcell, parse, text};

pub struct Found<'a> {
    /// All its lines, apart from any comments above.
    pub span: &'a str,
    pub contents: Contents<'a>,
    pub evidence: Evidence,
}

pub enum Contents<'a> {
    /// Text for this format's parser.
    File(Format),
    Board(Rows<'a>),
}

/// How sure it is that something is a pattern, from the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A line such as `...` or `7 8`, which counts only if the text has nothing else.
    Doubtful,
    /// An apgcode in a sentence, which counts only if there is no other pattern.
    Mention,
    Board,
    /// Runs with no header, or an apgcode on a line of its own.
    Code,
    Announced,
}

impl Found<'_> {
    /// Whether it can be read as this format.
    pub fn may_be(&self, wanted: Format) -> bool {
        match &self.contents {
            Contents::File(format) => wanted.is_read_like(*format),
            Contents::Board(rows) => rows.may_be(wanted),
        }
    }
}

/// Every pattern in the reader's text, in order.
pub fn patterns<'a>(reader: &Reader<'a>) -> Result<Vec<Found<'a>>, Error> {
    let (mut patterns, mut rest) = (Vec::new(), reader.text);
    while let Some(file) = next_file(rest, reader.has_states()) {
        // Beside a file, a faulty board is just more text to set aside.
        patterns.extend(between_files(reader, text::before(rest, file.span)).unwrap_or_default());
        rest = text::after(rest, file.span);
        patterns.push(file);
    }
    let last = between_files(reader, rest);
    patterns.extend(if patterns.is_empty() { last? } else { last.unwrap_or_default() });
    Ok(patterns)
}

/// The boards in a text that has no file, or else the apgcodes in its sentences.
fn between_files<'a>(reader: &Reader<'a>, gap: &'a str) -> Result<Vec<Found<'a>>, Error> {
    let boards = Vec::from_iter(board::find(reader, gap)?.into_iter().map(|(span, rows)| {
        let evidence = if rows.are_plainly_cells() { Evidence::Board } else { Evidence::Doubtful };
        Found { span, contents: Contents::Board(rows), evidence }
    }));
    if boards.iter().any(|board| board.evidence == Evidence::Board) {
        return Ok(boards);
    }
    let words = text::filled_lines(gap).filter(|line| !text::is_comment(line)).flat_map(str::split_whitespace);
    let codes = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|w| apgcode::is_meant(w));
    let mention = |span| Found { span, contents: Contents::File(Format::Apgcode), evidence: Evidence::Mention };
    let mentions = Vec::from_iter(codes.map(mention));
    Ok(if mentions.is_empty() { boards } else { mentions })
}

/// The first pattern in a format that can be told by one line.
fn next_file(all: &str, has_states: bool) -> Option<Found<'_>> {
    let mut above = "";
    text::filled_lines(all).find_map(|line| {
        let previous = std::mem::replace(&mut above, line);
        // The first of several comments has already spoken for the others.
        let is_seen = line.starts_with('#') && previous.starts_with('#');
        let (format, start, evidence) = match (!is_seen).then(|| parse::announced(text::from(all, line))).flatten() {
            Some((Format::Apgcode, start)) => (Format::Apgcode, start, Evidence::Code),
            Some((format, start)) if format != Format::Rle => (format, start, Evidence::Announced),
            _ if line.starts_with(['#', '!']) => return None,
            // This one has lost its first line, as its parser will say.
            _ if macrocell::is_leaf(previous) && macrocell::is_branch(line) => {
                (Format::Macrocell, text::from(all, previous), Evidence::Code)
            }
            _ => match header_in(all, line) {
                Some(start) => (Format::Rle, start, Evidence::Announced),
                None => (Format::Rle, start_of_runs(all, runs_in(line, has_states)?, has_states), Evidence::Code),
            },
        };
        let span = Some(extent(format, start)).filter(|span| !span.is_empty())?;
        Some(Found { span, contents: Contents::File(format), evidence })
    })
}

/// The text from the RLE header in a line on. One that is incomplete, or comes after words, must have cells after it.
fn header_in<'a>(all: &'a str, line: &'a str) -> Option<&'a str> {
    const MOST_TRIES: usize = 16;
    memchr::memchr2_iter(b'=', b':', line.as_bytes()).take(MOST_TRIES).find_map(|mark| {
        let key = line[..mark].trim_end();
        let before_rule = ["rule", "Rule", "RULE"].iter().find_map(|rule| key.strip_suffix(rule));
        let words = key.strip_suffix(['x', 'X']).or(before_rule.filter(|words| !text::is_prose(words)))?;
        let start = text::after(all, words);
        let mut following = text::filled_lines(Header::parse(start)?.rest).take(MOST_TRIES);
        let is_plain = words.is_empty() && rle::is_announced_by(start) && !line.ends_with(';');
        let has_cells = following.find(|line| !line.starts_with('#')).is_some_and(|line| line == "!" || has_runs(line));
        (is_plain || has_cells).then_some(start)
    })
}

/// Whether a line is runs up to its end or a `!`, and could not as well be a row of a board.
fn has_runs(line: &str) -> bool {
    let (cells, ends) = line.split_once('!').map_or((line, false), |(cells, _)| (cells, true));
    let has_count = || cells.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && b"bo".contains(&pair[1]));
    let is_spelled_in = |letters: &str| cells.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let is_one_row = || is_spelled_in("bo ") || is_spelled_in(".A") || (is_spelled_in("BO") && cells.contains('B'));
    (rle::is_states(cells) || cells.bytes().all(|byte| rle::is_state(byte) || b"boxya* \t".contains(&byte)))
        && cells.contains(|c: char| c.is_ascii_alphabetic() || (ends && c == '*'))
        && (cells.contains('$') || has_count() || (ends && is_one_row()))
}

/// Whether runs could as well be a word, as `Bob`, `boo` and `Box` are. No writer breaks a line so soon.
fn is_name(runs: &str) -> bool {
    let letters = runs.trim_end_matches([',', ':', '!']);
    let is_spelled = letters.bytes().all(|letter| b"boxya".contains(&letter.to_ascii_lowercase()));
    letters == "Bo" || ((3..=8).contains(&letters.len()) && letters.starts_with(['b', 'B']) && is_spelled)
}

/// The runs in a line that has no header, from the first that is no word.
fn runs_in(line: &str, has_states: bool) -> Option<&str> {
    // With letters for states, runs can look like words.
    if has_states && rle::is_states(line) && line.contains(['$', '!']) {
        return Some(line);
    }
    // This rules out a long row of a board quickly.
    memchr::memchr3(b'$', b'b', b'o', line.as_bytes()).or(line.find('!'))?;
    let words = || line.split_whitespace();
    let one_row = || words().find(|word| !is_name(word)).filter(|_| !text::is_prose(line));
    let word = words().find(|word| word.contains('$')).or_else(one_row)?;
    let is_run = |word: &str| word.chars().all(|c| c.is_ascii_digit() || "boBO".contains(c)) && !is_name(word);
    let cells = if text::before(line, word).split_whitespace().all(is_run) { line } else { text::from(line, word) };
    // Stars at both ends are Markdown's emphasis.
    let cells = if cells.ends_with("!*") || cells.ends_with("!**") { cells.trim_start_matches('*') } else { cells };
    let is_damaged = cells.ends_with('!') && ["o$", "b$", "$o", "$b"].iter().any(|pair| word.contains(pair));
    (!text::is_prose(word) && (has_runs(cells) || is_damaged)).then_some(cells)
}

/// The text from the first line of the runs that `cells` is among. Taking in every line above that is not words or a
/// comment makes damage there an error, and not a loss.
fn start_of_runs<'a>(all: &'a str, cells: &'a str, has_states: bool) -> &'a str {
    let mut above = text::lines_upward(text::before(all, cells)).map(str::trim);
    let (mut first, follows_words) = (cells, above.next().is_some_and(|words| !words.is_empty()));
    for line in above.filter(|line| !line.is_empty() && !follows_words) {
        let is_word = text::is_prose(line) || (is_name(line) && !first.starts_with(['$', '!']));
        let has_cells = line.contains('$') || (line.contains(['b', 'o']) && !line.contains('='));
        let is_runs = (has_cells && !is_word) || (has_states && rle::is_states(line));
        if !is_runs || line.contains(['#', '!']) {
            break;
        }
        first = line;
    }
    text::from(all, first)
}

/// The pattern at the start of a text: up to its last line of cells, before any other pattern is announced. Whatever
/// else is in it by then is for its parser to refuse, and so is a damaged line just after that.
fn extent(format: Format, start: &str) -> &str {
    let cells = Header::parse(start).map_or(start, |header| header.rest);
    let (mut end, mut end_of_cells, mut has_cells) = (cells, cells, format == Format::Rle);
    for line in text::filled_lines(cells) {
        // Nearly every line of a large pattern is told by this alone.
        let is_run = |byte: u8| byte.is_ascii_digit() | (byte == b'b') | (byte == b'o') | (byte == b'$');
        if format == Format::Rle && line.bytes().fold(true, |all, byte| all & is_run(byte)) {
            (end, end_of_cells) = (text::after(start, line), text::after(start, line));
            continue;
        }
        let is_header = !line.starts_with('#') && header_in(start, line).is_some();
        let is_first_line = life::is_version(line) || macrocell::is_announced_by(line) || mcell::is_version(line);
        if has_cells && is_header {
            // The comments between belong to that header.
            return text::before(start, end_of_cells);
        } else if format == Format::Apgcode {
            return line;
        } else if has_cells && is_first_line {
            break;
        }
        let is_own = match format {
            Format::Rle => is_line_of_runs(line),
            Format::MCell => mcell::is_cells(line) || is_line_of_runs(line),
            Format::Macrocell => macrocell::is_leaf(line) || macrocell::is_branch(line),
            Format::Life105 | Format::Life106 => life::is_cells(line),
            Format::Apgcode | Format::Cells | Format::Matrix | Format::Image => false,
        };
        if let Some(last) = line.find('!').filter(|_| is_own && !line.starts_with('#')) {
            return text::before(start, text::after(start, &line[..=last]));
        }
        let is_next = || text::lines(text::before(end, line)).nth(2).is_none();
        let is_damaged = || line.starts_with(|c: char| c.is_ascii_digit() || ".*".contains(c)) && is_next();
        if is_own || is_damaged() {
            (end_of_cells, has_cells) = (text::after(start, line), true);
            end = end_of_cells;
        } else if is_first_line || is_header || (format != Format::Rle && text::is_tagged(line)) {
            end = text::after(start, line);
        }
    }
    text::before(start, end)
}

/// Whether a line under a header is runs, damaged or not.
fn is_line_of_runs(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or(line).trim_end();
    let is_words = || text::is_prose(cells) || (is_name(cells) && cells.starts_with('B') && cells.contains('o'));
    let has_marks = || line.contains('!') || cells.contains(['b', 'o', 'O', '*']);
    !line.starts_with('#') && (cells.contains('$') || rle::is_states(cells) || (has_marks() && !is_words()))
}
