//! A trace: the boards that somebody's program printed, among whatever else it printed.
//!
//! One board must be recognised by its own looks. A trace has more to go on, because all its rows have one width and
//! the same two characters. So each line is reduced to a character for each cell, the lines vote on a width and a
//! pair of characters, and whatever does not fit divides the boards. A line that nearly fits is an error.

mod alphabet;
mod heading;
mod layout;
mod lines;
mod runtime;
mod screen;

use std::borrow::Cow;

use super::model::Frame;
use super::{Cause, region};
use crate::format::board::symbols::CellSymbols;
use crate::format::reader::Reader;
use crate::format::{Error, Warning, WarningKind, clean, decode, limits, text};
use alphabet::Alphabet;
use layout::Block;
use lines::Decoration;
pub use runtime::Crash;
use screen::Palette;
pub use screen::mark_name;

const MOST_BYTES: usize = 64 << 20;

/// Boards that are all of one size.
pub struct Trace {
    /// Their ticks are not yet known.
    pub frames: Vec<Frame>,
    pub wrong_counter: Option<Cause>,
    pub lettering: Lettering,
    pub warnings: Vec<Warning>,
    pub crash: Option<Crash>,
    /// All that could be seen.
    pub text: String,
}

/// How a program writes its rows. With it, even a board that is too small or too empty to be recognised can be read.
#[derive(Debug, Clone)]
pub struct Lettering {
    /// The characters that were read as a dead cell and as a live one.
    pub marks: [char; 2],
    pub certainty: Certainty,
    view: View,
    decoration: Decoration,
    alphabet: Alphabet,
    palette: Palette,
}

/// What is done to the text before rows are sought in it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum View {
    /// Each row loses its brackets, its frame and its separators.
    Plain,
    /// Likewise, and colours become characters.
    Coloured,
    /// Likewise, once the quoting and markup of a paste are taken off.
    Unwrapped,
    /// Nothing, since any character can be a cell, even a comma or a bar.
    Verbatim,
}

/// What the caller knows of a trace.
#[derive(Default)]
pub struct Known {
    /// The character of a live cell.
    pub alive: Option<char>,
    /// The rows of a board, if the first board is known. Then a trace needs only one board, and no gaps between boards.
    pub height: Option<usize>,
    pub lettering: Option<Lettering>,
}

impl Lettering {
    /// The same, for rows that have so many more marks for cells, or fewer.
    pub fn widened(mut self, marks: isize) -> Self {
        self.alphabet.width = self.alphabet.width.saturating_add_signed(marks * self.alphabet.pitch as isize);
        self
    }
}

/// How well it is known which of the two characters is the live one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// They are numbers, or the caller has said.
    Known,
    /// Nearly everyone would mean them this way.
    Usual,
    Guessed,
}

pub fn read(bytes: &[u8], known: &Known) -> Result<Trace, Error> {
    let bytes = decode::decompress(bytes)?;
    let too_long = || Error::new("the trace is past the limit of 64 MiB; its first few boards are enough");
    if bytes.len() > MOST_BYTES {
        return Err(too_long());
    }
    let printed = decode::to_text(&bytes)?;
    let printed = clean::without_scalar_types(&printed);
    let played = |palette: Option<&mut Palette>| -> Result<Cow<str>, Error> {
        if !screen::is_needed(&printed) {
            return Ok(Cow::Borrowed(&printed));
        }
        limits::check_memory(16 * printed.len() as u128)?;
        screen::frames(&printed, palette, MOST_BYTES).map(Cow::Owned).ok_or_else(too_long)
    };
    let plain = played(None)?;
    let visible = clean::visible(&plain);
    if printed.trim().is_empty() && known.lettering.is_none() {
        return Err(Error::new("the input is empty"));
    }
    let filled = visible.lines().position(|line| !line.trim().is_empty()).unwrap_or(0);
    let crash = runtime::crash(&visible);
    if let Some(line) = runtime::source_code(&visible).filter(|_| crash.is_none() && known.lettering.is_none()) {
        return Err(Error::new("this is source code; run the program, and check what it prints").on_line(line));
    }

    let mut first_error = None;
    let views = [View::Plain, View::Coloured, View::Unwrapped, View::Verbatim].into_iter();
    for view in views.filter(|&view| known.lettering.as_ref().is_none_or(|lettering| lettering.view == view)) {
        let mut palette = known.lettering.as_ref().map(|lettering| lettering.palette.clone()).unwrap_or_default();
        let text = match view {
            View::Plain | View::Verbatim => Cow::Borrowed(&*visible),
            View::Coloured if first_error.is_some() || !screen::is_needed(&printed) => continue,
            View::Coloured => Cow::Owned(clean::visible(&played(Some(&mut palette))?).into_owned()),
            View::Unwrapped => clean::clean(&plain).into(),
        };
        match read_view(&text, view, palette, known) {
            Ok(Some(trace)) => return Ok(Trace { crash, text: visible.to_string(), ..trace }),
            Err(error) if known.lettering.is_some() || matches!(view, View::Plain | View::Coloured) => {
                first_error = Some(error);
            }
            _ => {}
        }
    }
    let advice = "print each row on a line of its own, in one character for live cells and another for dead";
    Err(match crash {
        Some(Crash { line, message }) => {
            Error::new(format!("the program crashed before it had printed two whole boards: {message}")).on_line(line)
        }
        None => first_error
            .unwrap_or_else(|| Error::new(format!("no boards were found from here on; {advice}")).on_line(filled + 1)),
    })
}

/// `None` if nothing in the text looks like rows.
fn read_view(all: &str, view: View, palette: Palette, known: &Known) -> Result<Option<Trace>, Error> {
    limits::check_memory(256 * text::lines(all).count() as u128)?;
    let cells = if view == View::Verbatim { str::to_owned } else { lines::cells };
    let mut reader = Reader::new(all, None, &Default::default(), Default::default());
    let given = known.lettering.as_ref();
    let decoration = given.map(|own| own.decoration).or((view == View::Verbatim).then(Decoration::default));
    let (lines, decoration) = lines::split(&mut reader, cells, decoration, known.height)?;
    let alphabet = given.map(|lettering| lettering.alphabet.clone()).or_else(|| Alphabet::elect(&lines));
    let Some(mut alphabet) = alphabet else { return Ok(None) };
    let lines = layout::with_headings_apart(lines, &alphabet, cells);
    let mut blocks = layout::blocks(&lines, &alphabet)?;
    if let Some(height) = known.height {
        blocks = blocks.into_iter().flat_map(|block| block.split(height)).collect();
    }
    let rows = || blocks.iter().flat_map(|block| &block.rows).copied();
    let Some(first) = rows().next() else { return Ok(None) };
    let lettering = match given {
        Some(lettering) => lettering.clone(),
        None => {
            let (marks, certainty) = choose_marks(&alphabet, known.alive).map_err(|cause| first.error(cause))?;
            alphabet.find_spacing(rows());
            Lettering { marks, certainty, view, decoration, alphabet, palette }
        }
    };

    let (mut frames, mut headings): (Vec<Frame>, _) = (Vec::new(), Vec::new());
    for block in &blocks {
        let frame = draw(block, &lettering, frames.first())?;
        if !(block.may_be_reprint && frames.len() > 1 && frames[frames.len() - 1].cells == frame.cells) {
            frames.push(frame);
            headings.push(&block.counters[..]);
        }
    }
    if let ([only], None) = (&frames[..], known.height) {
        let (height, width) = region::size(&only.cells);
        return Err(first.error(format!(
            "there is only one board, {width}x{height}, and a check needs the next one too; print the board at every \
            tick, with a blank line or a heading between boards, or give the first board with --start"
        )));
    }
    if let Some(row) = rows().find(|row| row.has_other_numbers) {
        reader.warn(WarningKind::Guess, row.text, "every number other than 0 was read as a live cell");
    }
    let (wrong_counter, warnings) = (heading::number(&mut frames, &headings), reader.document.warnings);
    Ok(Some(Trace { frames, wrong_counter, lettering, warnings, crash: None, text: String::new() }))
}

/// Fails if the rows are ragged, or if the board is not the size of the first.
fn draw(block: &Block, Lettering { marks, alphabet, .. }: &Lettering, first: Option<&Frame>) -> Result<Frame, Error> {
    const ON_BLANKS: &str = "; blanks at the end of a line are easily lost, so print dead cells as \".\"";
    let rows = Vec::from_iter(block.rows.iter().map(|row| alphabet.cells(row)));
    let (line, height, width) = (block.rows[0].number, rows.len(), rows[0].len());
    if let Some(ragged) = rows.iter().position(|row| row.len() != width) {
        let (length, advice) = (rows[ragged].len(), if alphabet.has_blank_cells() { ON_BLANKS } else { "" });
        let cause = format!("this row has {length} cells, but the board's first row, on line {line}, has {width}");
        return Err(block.rows[ragged].error(cause + advice));
    }
    if let Some(first) = first.filter(|first| region::size(&first.cells) != (height, width)) {
        let wanted = region::size(&first.cells);
        let advice = if (width, height) == wanted {
            "; your program seems to swap rows and columns, so look for [x][y] where [y][x] was meant"
        } else if alphabet.has_blank_cells() {
            ON_BLANKS
        } else if width == wanted.1 && height < wanted.0 {
            "; a row may be missing, or the output may be cut short"
        } else {
            "; every board must have the same size"
        };
        let first = format!("the first, on line {}, is {}x{}", first.line, wanted.1, wanted.0);
        return Err(block.rows[0].error(format!("this board is {width}x{height}, but {first}{advice}")));
    }
    Ok(Frame { line, ..Frame::new(region::drawn(height, width, |row, column| rows[row][column] == marks[1]), 0) })
}

/// The dead character and the live one.
fn choose_marks(alphabet: &Alphabet, alive: Option<char>) -> Result<([char; 2], Certainty), String> {
    let [first, second] = alphabet.marks;
    let with_live = |live: char| if live == first { [second, first] } else { [first, second] };
    Ok(match (alive, alphabet.marks) {
        (Some(live), _) if live == first || live == second => (with_live(live), Certainty::Known),
        (Some(live), _) => {
            let [first, second, live] = [first, second, live].map(mark_name);
            return Err(format!("the boards are drawn in {first} and {second}, so {live} cannot be the live cell"));
        }
        (None, ['0', '1']) => (['0', '1'], Certainty::Known),
        (None, [' ', live]) => (with_live(live), Certainty::Usual),
        (None, _) => match CellSymbols::choose(&alphabet.marks) {
            Ok(CellSymbols { dead, doubt }) if dead.len() == 1 => {
                let live = if dead.contains(&first) { second } else { first };
                (with_live(live), if doubt.is_some() { Certainty::Guessed } else { Certainty::Usual })
            }
            _ => (alphabet.marks, Certainty::Guessed),
        },
    })
}
