//! A trace: the boards that somebody's program printed, among whatever else it printed.
//!
//! One board must be recognised by its own looks. A trace has more to go on, because all its rows have one width and
//! the same two characters. So each line is reduced to a character for each cell, the lines vote on a width and a
//! pair of characters, and whatever does not fit divides the boards. A line that nearly fits is an error.

mod alphabet;
mod heading;
mod layout;
mod lines;
mod terminal;

use super::ink::Ink;
use crate::bitmap::Bitmap;
use crate::format::reader::Reader;
use crate::format::{Error, clean, decode, limits, text};
use crate::message::quoted;
use alphabet::Alphabet;
use lines::Line;

const MOST_BYTES: usize = 64 << 20;

/// Two boards or more, all of one size.
pub struct Trace {
    pub boards: Vec<Board>,
    /// The characters that were read as a dead cell and as a live one.
    pub marks: [char; 2],
    pub certainty: Certainty,
    pub warnings: Vec<String>,
}

/// How well it is known which of the two characters is the live one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// They are numbers, or the caller has said.
    Known,
    /// Nearly everyone would mean them this way.
    Usual,
    Guessed,
}

pub struct Board {
    pub cells: Bitmap,
    /// The line of its first row.
    pub line: usize,
    /// The tick that a heading above it gives.
    pub number: Option<u64>,
}

/// Reads a trace in which `alive`, if it is given, is the character of a live cell.
pub fn read(bytes: &[u8], alive: Option<char>) -> Result<Trace, Error> {
    let bytes = decode::decompress(bytes)?;
    if bytes.len() > MOST_BYTES {
        return Err(Error::new("the trace is past the limit of 64 MiB; its first few boards are enough"));
    }
    let text = decode::to_text(&bytes)?;
    let text = terminal::with_frames_apart(&text);
    if text.trim().is_empty() {
        return Err(Error::new("the input is empty"));
    }
    let text = clean::without_scalar_types(&text);
    let visible = clean::visible(&text);
    // Any character can be a cell, even a comma or a bar, and even those that cleaning takes for a paste's wrapping.
    let first = match read_text(&visible, lines::cells, alive) {
        Ok(Some(trace)) => return Ok(trace),
        Ok(None) => None,
        Err(error) => Some(error),
    };
    let painted = || first.is_none().then(|| read_text(&terminal::painted(&text), lines::cells, alive));
    let unwrapped = || read_text(&clean::clean(&text), lines::cells, alive).ok()?;
    let verbatim = || read_text(&visible, str::to_owned, alive).ok()?;
    let other = painted().transpose()?.flatten().or_else(unwrapped).or_else(verbatim);
    other.ok_or_else(|| {
        first.unwrap_or_else(|| {
            let filled = visible.lines().position(|line| !line.trim().is_empty()).unwrap_or(0);
            let advice = "print each row on a line of its own, in one character for live cells and another for dead";
            Error::new(format!("no boards were found from here on; {advice}")).on_line(filled + 1)
        })
    })
}

/// `None` if nothing in the text looks like rows.
fn read_text(all: &str, cells: fn(&str) -> String, alive: Option<char>) -> Result<Option<Trace>, Error> {
    limits::check_memory(256 * text::lines(all).count() as u128)?;
    let mut reader = Reader::new(all, None, Default::default());
    let lines = lines::split(&mut reader, cells)?;
    let Some(alphabet) = Alphabet::elect(&lines) else { return Ok(None) };
    let lines = layout::with_headings_apart(lines, &alphabet, cells);
    let blocks = layout::blocks(&lines, &alphabet)?;
    let rows = || blocks.iter().flat_map(|block| &block.rows).copied();
    let Some(first) = rows().next() else { return Ok(None) };
    let (marks, certainty) = choose_marks(&alphabet, alive).map_err(|cause| first.error(cause))?;
    let columns = alphabet.columns(rows());
    let draw = |row: &Line| Vec::from_iter(columns.of(row).map(|mark| mark == marks[1]));

    let mut boards: Vec<Board> = Vec::new();
    for block in &blocks {
        let drawn = Vec::from_iter(block.rows.iter().map(|row| draw(row)));
        let (top, width) = (block.rows[0], drawn[0].len());
        if let Some(y) = drawn.iter().position(|row| row.len() != width) {
            return Err(ragged(block.rows[y], drawn[y].len(), top, width, &alphabet));
        }
        if let Some(first) = boards.first() {
            check_size(first, (width, drawn.len()), &alphabet).map_err(|cause| top.error(cause))?;
        }
        let mut cells = Bitmap::new(width, drawn.len());
        for (y, row) in drawn.iter().enumerate() {
            row.iter().enumerate().for_each(|(x, &alive)| cells.set(x, y, alive));
        }
        let is_reprint = block.may_be_reprint && boards.len() > 1 && boards[boards.len() - 1].cells == cells;
        if is_reprint {
            continue;
        }
        boards.push(Board { cells, line: top.number, number: block.number });
    }
    if let [only] = &boards[..] {
        return Err(first.error(format!(
            "there is only one board, {}x{}, and a check needs the next one too; print the board at every tick, with \
            a blank line or a heading between boards",
            only.cells.width(),
            only.cells.height()
        )));
    }
    if let Some(row) = rows().find(|row| row.has_other_numbers) {
        reader.warn(row.text, "every number other than 0 was read as a live cell");
    }
    let is_ruled = |end: fn(&layout::Block) -> usize| {
        blocks.iter().all(|block| block.rows[end(block)].cells.trim().chars().all(|mark| mark == '-'))
    };
    if marks[0] == '-' && (is_ruled(|_| 0) || is_ruled(|block| block.rows.len() - 1)) {
        reader.warn(first.text, "lines of dashes as wide as the board were read as dead cells, and not as borders");
    }
    Ok(Some(Trace { boards, marks, certainty, warnings: reader.document.warnings }))
}

/// The dead character and the live one.
fn choose_marks(alphabet: &Alphabet, alive: Option<char>) -> Result<([char; 2], Certainty), String> {
    let [first, second] = alphabet.marks;
    let with_live = |live: char| if live == first { [second, first] } else { [first, second] };
    Ok(match (alive, alphabet.marks) {
        (Some(live), _) if live == first || live == second => (with_live(live), Certainty::Known),
        (Some(live), _) => {
            let [first, second, live] = [first, second, live].map(name);
            return Err(format!("the boards are drawn in {first} and {second}, so {live} cannot be the live cell"));
        }
        (None, ['0', '1']) => (['0', '1'], Certainty::Known),
        (None, [' ', live]) => (with_live(live), Certainty::Usual),
        (None, _) => match Ink::choose(&alphabet.marks) {
            Ok(Ink { dead, doubt }) if dead.len() == 1 => {
                let live = if dead.contains(&first) { second } else { first };
                (with_live(live), if doubt.is_some() { Certainty::Guessed } else { Certainty::Usual })
            }
            _ => (alphabet.marks, Certainty::Guessed),
        },
    })
}

/// What a message calls a cell's character.
pub fn name(mark: char) -> String {
    match mark {
        ' ' => "a blank".into(),
        _ => terminal::colour_name(mark).unwrap_or_else(|| quoted(mark.encode_utf8(&mut [0; 4]))),
    }
}

fn ragged(row: &Line, length: usize, top: &Line, width: usize, alphabet: &Alphabet) -> Error {
    let (top, advice) = (top.number, advice_on_blanks(alphabet));
    row.error(format!("this row has {length} cells, but the board's first row, on line {top}, has {width}{advice}"))
}

fn check_size(first: &Board, (width, height): (usize, usize), alphabet: &Alphabet) -> Result<(), String> {
    let (line, wanted) = (first.line, (first.cells.width(), first.cells.height()));
    let advice = if (width, height) == wanted {
        return Ok(());
    } else if (height, width) == wanted {
        "; your program seems to swap rows and columns, so look for [x][y] where [y][x] was meant"
    } else if alphabet.has_blank_cells() {
        advice_on_blanks(alphabet)
    } else if width == wanted.0 && height < wanted.1 {
        "; a row may be missing, or the output may be cut short"
    } else {
        "; every board must have the same size"
    };
    Err(format!("this board is {width}x{height}, but the first, on line {line}, is {}x{}{advice}", wanted.0, wanted.1))
}

fn advice_on_blanks(alphabet: &Alphabet) -> &'static str {
    if alphabet.has_blank_cells() {
        "; blanks at the end of a line are easily lost, so print dead cells as \".\""
    } else {
        ""
    }
}
