//! Reading a text that is not one well-formed file, with an account of every line.
//!
//! The text is cleaned of what it was pasted in, and searched for patterns. The one that is chosen goes to its parser.
//! Each line outside the patterns is a comment, or is set aside with a warning.

use super::board::{self, block};
use super::reader::Reader;
use super::search::{self, Contents, Evidence, Found};
use super::{Document, Error, Format, WarningKind, clean, parse, plaintext, text};
use crate::ErrorKind;
use crate::message::{list, quoted};

/// How many patterns, or stretches of lines, a message names.
const MOST_LISTED: usize = 20;

/// Reads the reader's text strictly, or else recovers a pattern from it. `pick` counts from 1.
pub fn read(blank: &Reader, pick: Option<usize>) -> Result<Document, Error> {
    let mut strict = blank.clone();
    let outcome = parse::read_whole(&mut strict);
    if let Ok(trailer) = outcome {
        // A file that was flattened into one line can pass for a comment, and then it has no cells.
        let Document { pattern, format, frame, .. } = &strict.document;
        let is_whole = match format {
            _ if !pattern.is_empty() => true,
            Some(Format::Matrix | Format::Cells) => frame.is_some(),
            _ => text::filled_lines(blank.text).nth(1).is_some(),
        };
        text::check_loose_text(trailer)?;
        let trailer = clean::clean(trailer);
        let others = search::patterns(&blank.with_text(&trailer)).unwrap_or_default();
        if is_whole && others.iter().all(|other| other.evidence < Evidence::Board) {
            chosen_index(pick, 1)?;
            return strict.finish();
        }
    }
    if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
        return outcome.map(|_| strict.document);
    }
    text::check_loose_text(blank.text)?;
    let cleaned = clean::clean(blank.text);
    let mut reader = blank.with_text(&cleaned);
    if !recover(&mut reader, pick)? {
        return match outcome {
            Ok(_) if text::filled_lines(&cleaned).next().is_some() => strict.finish(),
            Err(refusal) if blank.wanted.is_some() => Err(refusal),
            _ => Err(no_pattern(&cleaned)),
        };
    }
    reader.document.is_excerpt |= clean::has_lost_words(blank.text, &cleaned);
    reader.finish()
}

/// The index of the pattern that was picked from so many, which is the first if none was.
pub fn chosen_index(pick: Option<usize>, count: usize) -> Result<usize, Error> {
    match pick.unwrap_or(1) {
        number if (1..=count).contains(&number) => Ok(number - 1),
        number if count == 1 => Err(Error::new(format!("cannot pick pattern {number}, since there is only one"))),
        number => Err(Error::new(format!("cannot pick pattern {number}; they are numbered from 1 to {count}"))),
    }
}

fn no_pattern(text: &str) -> Error {
    Error::new(match text::filled_lines(text).find(|line| !line.starts_with(['#', '!'])) {
        None if text.trim().is_empty() => "the input is empty",
        None => "not a pattern: there are only comments",
        Some(_) => {
            "not a pattern: expected RLE, a picture of cells, a matrix of numbers, Life 1.05 or 1.06, MCell, \
            macrocell, an apgcode or an image"
        }
    })
}

/// Reads a pattern out of cleaned text, and says whether there is one.
fn recover(reader: &mut Reader, pick: Option<usize>) -> Result<bool, Error> {
    let mut patterns = search::patterns(reader)?;
    patterns.retain(|found| reader.wanted.is_none_or(|wanted| found.may_be(wanted)));
    let Some(best) = patterns.iter().map(|found| found.evidence).max() else { return Ok(false) };
    patterns.retain(|found| found.evidence >= best.min(Evidence::Board));
    let gaps = gaps_around(reader.text, &patterns);
    let aside = Vec::from_iter(gaps.iter().filter_map(|gap| {
        let mut lines = text::filled_lines(gap).filter(|line| !block::is_comment_or_frame(line));
        lines.next().map(|first| (first, lines.last().unwrap_or(first)))
    }));
    if best == Evidence::Doubtful && !aside.is_empty() {
        return Ok(false);
    }

    let announces = |line: &&str| ["[M2]", "#Life 1.0", "#MCell"].iter().any(|mark| line.contains(mark));
    if let Some(line) = gaps.iter().flat_map(|gap| text::lines(gap)).find(announces).filter(|_| best <= Evidence::Board)
    {
        return Err(reader.error(line, "a file's first line is here among other text, so its cells would be misread"));
    }

    let likeliest = patterns.iter().position(|found| found.evidence == best).unwrap_or(0);
    let index = if pick.is_some() { chosen_index(pick, patterns.len())? } else { likeliest };
    if let (None, [_, second, ..]) = (pick, &patterns[..]) {
        let several = format!("a second pattern starts here; {}", listing(reader, &patterns));
        // A board has no mark at its end, so what looks like two may be one that is damaged.
        if best <= Evidence::Board {
            return Err(reader.error(second.span, several));
        }
        reader.warn(WarningKind::Omission, second.span, format!("{several}; number {} was read", index + 1));
    }
    reader.document.is_excerpt |= patterns.len() > 1;
    let following = if index + 1 == patterns.len() { gaps[index + 1] } else { "" };
    read_found(reader, &patterns[index], gaps[index], following)?;
    warn_of_lines_set_aside(reader, &aside, patterns[index].span);
    Ok(true)
}

/// The text before each pattern, and that after the last.
fn gaps_around<'a>(all: &'a str, patterns: &[Found<'a>]) -> Vec<&'a str> {
    let starts = [all].into_iter().chain(patterns.iter().map(|found| text::after(all, found.span)));
    let gap = |(index, rest)| patterns.get(index).map_or(rest, |next: &Found| text::before(rest, next.span));
    starts.enumerate().map(gap).collect()
}

/// Hands a pattern to its parser, and keeps the comments above and below it.
fn read_found<'a>(reader: &mut Reader<'a>, found: &Found<'a>, above: &'a str, below: &'a str) -> Result<(), Error> {
    match &found.contents {
        Contents::File(format) => {
            parse::read(reader, *format, above, found.span)?;
            let comments = text::filled_lines(below).filter(|line| line.starts_with('#'));
            comments.for_each(|line| reader.add_closing_comment(line));
        }
        Contents::Board(rows) => {
            let lines = [above, found.span, below].into_iter().flat_map(text::filled_lines);
            lines
                .filter_map(|line| line.strip_prefix('!'))
                .try_for_each(|words| plaintext::read_comment(reader, words))?;
            board::read(reader, rows)?;
            let mut lines = [above, found.span, below].into_iter().flat_map(text::filled_lines);
            reader.document.is_excerpt |= lines.any(|line| !line.starts_with('!') && text::is_prose(line));
            if reader.document.format == Some(Format::Cells) {
                plaintext::centre_on_grid(&mut reader.document);
            }
        }
    }
    Ok(())
}

/// Each pattern's number and line, and how to choose one.
fn listing(reader: &Reader, patterns: &[Found]) -> String {
    let place = |(found, number): (&Found, usize)| format!("{number} on line {}", reader.line_of(found.span));
    let places = list(patterns.iter().zip(1..=MOST_LISTED).map(place), "and");
    format!("there are {} in all, and --pick N takes one: {places}", patterns.len())
}

/// Names the first and the last line of each stretch that is neither a pattern nor a comment.
fn warn_of_lines_set_aside(reader: &mut Reader, stretches: &[(&str, &str)], pattern: &str) {
    let Some(&(first, last)) = stretches.first() else { return };
    let mut warning = format!("{} is no part of a pattern, and was set aside", quoted(first));
    if stretches.len() > 1 || reader.line_of(first) != reader.line_of(last) {
        let numbers = |&(first, last): &(&str, &str)| match (reader.line_of(first), reader.line_of(last)) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        };
        let more = (stretches.len() > MOST_LISTED).then(|| "others".into());
        let lines = list(stretches.iter().take(MOST_LISTED).map(numbers).chain(more), "and");
        warning += &format!(" with the other text on lines {lines}");
    }
    reader.warn(WarningKind::Omission, first, warning);

    // Among words, a line of stars that stands apart from the other rows may only divide the text.
    let only_stars = text::filled_lines(pattern).all(text::is_divider);
    let ends = [Vec::from_iter(text::lines(pattern).take(2)), Vec::from_iter(text::lines_upward(pattern).take(2))];
    let is_apart = |end: &&Vec<&str>| only_stars || end.get(1).is_some_and(|next| next.trim().is_empty());
    if let Some(stars) = ends.iter().filter(is_apart).filter_map(|end| end.first()).find(|end| text::is_divider(end)) {
        let doubt = "this line of stars was read as cells; remove it if it only divides the text";
        reader.warn(WarningKind::Guess, stars, doubt);
    }
}
