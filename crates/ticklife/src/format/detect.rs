//! Telling the format of cleaned text, and where in it the pattern starts.

use super::reader::Reader;
use super::rle::{self, Header};
use super::{Error, WarningKind, apgcode, board, life, macrocell, mcell, text};

/// Reads the text with the reader that it calls for.
pub fn read(reader: &mut Reader) -> Result<(), Error> {
    let all = reader.text;
    let lines = || text::lines(all).map(str::trim_ascii).filter(|line| !line.is_empty());
    let uncommented = || lines().filter(|line| !line.starts_with(['#', '!']));
    if lines().next().is_none() {
        return Err(Error::new("the input is empty"));
    }

    // A line that announces a format decides, whatever is above it.
    for line in lines() {
        let start = text::from(all, line);
        if text::strip_prefix(line, "[M2]").is_some() {
            return macrocell::read(reader, start);
        } else if ["#MCell", "#GAME "].iter().any(|tag| text::strip_prefix(line, tag).is_some()) {
            return mcell::read(reader, start);
        } else if life::is_version(line) && uncommented().next().and_then(Header::parse).is_none() {
            return life::read(reader, start);
        } else if let Some(header) = find_header(all, line) {
            return rle::read(reader, header);
        }
    }

    // Then the formats whose first line may have been left behind, the least mistakable first.
    let first_comment = || text::from(all, lines().find(|line| line.starts_with('#')).unwrap_or(all));
    if let Some(leaf) =
        uncommented().find(|line| line.ends_with('$') && line.bytes().all(|byte| b".*$".contains(&byte)))
        && text::lines(text::from(all, leaf)).any(|line| line.trim_start().starts_with("4 "))
    {
        return Err(reader.error(leaf, "this looks like macrocell, but its first line, [M2], is missing"));
    }
    // With letters for states, runs can look like words.
    let has_states = |line: &&str| reader.has_states() && rle::is_states(line);
    if let Some(cells) = uncommented().filter(has_states).find(|line| line.contains(['$', '!'])) {
        let above =
            text::before(all, cells).rsplit(['\n', text::SOFT_BREAK]).map(str::trim).filter(|line| !line.is_empty());
        let first = above.take_while(has_states).last();
        return rle::read(reader, text::from(all, first.unwrap_or(cells)));
    }
    if let Some(cells) = uncommented().filter(|line| line.contains('$')).find_map(find_rows_of_runs) {
        return rle::read(reader, body_around(all, cells));
    }
    if lines().any(life::is_announced_by) {
        return life::read(reader, first_comment());
    }
    if let Some(code) = uncommented().find(|line| apgcode::is_meant(line)) {
        if let Some(second) = text::lines(text::after(all, code)).find(|line| apgcode::is_meant(line.trim())) {
            reader.warn(WarningKind::Omission, second, "another apgcode follows; only the first was read");
        }
        return apgcode::read(reader, code);
    }
    // On its own `bob!` is a cell, but among other lines, or with a capital, it is somebody's name.
    let is_name = |line: &str| {
        let is_capitalised = line.starts_with('B') && line.contains(char::is_lowercase);
        line.split_whitespace().all(rle::is_word) && (is_capitalised || uncommented().nth(1).is_some())
    };
    if let Some(cells) = uncommented().find(|line| rle::is_body(line) && !text::is_prose(line) && !is_name(line))
        && !board::has_comments(all)
        && !board::ends_in_row(text::before(all, cells))
    {
        return rle::read(reader, body_around(all, cells));
    }
    if board::read(reader)? {
        return Ok(());
    }
    let words = uncommented().flat_map(|line| line.split_whitespace());
    let mut codes =
        words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|word| apgcode::is_meant(word));
    if let (Some(code), None) = (codes.next(), codes.next()) {
        return apgcode::read(reader, code);
    }
    Err(Error::new(match uncommented().next() {
        None => "not a pattern: there are only comments",
        Some(_) => {
            "not a pattern: expected RLE, a picture of cells, a matrix of numbers, Life 1.05 or 1.06, MCell, \
            macrocell or an apgcode"
        }
    }))
}

/// The text from the RLE header in a line on. One that comes after other words must have cells after it.
fn find_header<'a>(all: &'a str, line: &'a str) -> Option<&'a str> {
    const MOST_TRIES: usize = 16;
    if line.starts_with(['#', '!']) {
        return None;
    }
    memchr::memchr_iter(b'=', line.as_bytes()).take(MOST_TRIES).find_map(|equals| {
        let words = line[..equals].trim_end().strip_suffix(['x', 'X'])?;
        let header = Header::parse(text::after(line, words))?;
        let is_plain = words.is_empty() && (header.height > 0 || header.rule.is_some()) && !line.ends_with(';');
        let following = text::lines(text::from(all, header.rest)).map(str::trim);
        let mut following = following.filter(|line| !line.is_empty()).take(MOST_TRIES);
        let mut has_cells = || {
            let next = following.find(|line| !line.starts_with('#') && Header::parse_continuation(line).is_none());
            next.is_some_and(|line| line == "!" || rle::is_body(line))
        };
        (is_plain || has_cells()).then(|| text::after(all, words))
    })
}

/// The runs in a line that has several rows of them, perhaps after some words.
fn find_rows_of_runs(line: &str) -> Option<&str> {
    let word = line.split_whitespace().find(|word| word.contains('$'))?;
    let from_word = text::from(line, word);
    let is_after_words = text::is_prose(text::before(line, word));
    let cells = if is_after_words { from_word } else { line };
    let has_run = ["o$", "b$", "$o", "$b"].iter().any(|pair| word.contains(pair));
    (!text::is_prose(word) && (rle::is_body(cells) || (has_run && cells.ends_with('!')))).then_some(cells)
}

/// The text from the start of the body that `cells` is in. Taking in every line above that is not words or a comment
/// makes damage there an error, and not a loss.
fn body_around<'a>(all: &'a str, cells: &'a str) -> &'a str {
    let above =
        text::before(all, cells).rsplit(['\n', text::SOFT_BREAK]).map(str::trim).filter(|line| !line.is_empty());
    let has_cells = |line: &&str| {
        let has_runs = line.contains('$') || (line.contains(['b', 'o']) && !line.contains('='));
        has_runs && !line.starts_with('#') && !line.contains('!')
    };
    let first = above.take_while(|line| has_cells(line) && !text::is_prose(line)).last();
    text::from(all, first.unwrap_or(cells))
}
