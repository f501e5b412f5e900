//! Playing a trace on a screen, for programs that colour their cells or move the cursor.
//!
//! An animation draws each frame over the one before. Nothing marks where a frame ends, but within one no place is
//! written twice. So when a place is written again, a new frame has begun, at the cursor's last jump backward.

use std::collections::BTreeMap;

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};
use indexmap::IndexSet;

use crate::check::region::Place;
use crate::format::board::{picture, symbols};
use crate::format::text::SOFT_BREAK;
use crate::message::quoted;

/// The line that is put between frames. Blank lines would not do, since some programs leave those between rows.
const BETWEEN_FRAMES: &str = "(next frame)";
/// The characters that stand for colours, in the order of a [`Palette`].
const COLOURS: std::ops::RangeInclusive<char> = '\u{e000}'..='\u{e0ff}';
/// The farthest that one escape can send the cursor, so that a few bytes cannot ask for a vast screen.
const FARTHEST: usize = 2000;

/// The colours that cells have had, in the order in which they first appeared.
pub type Palette = IndexSet<Colour>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Colour {
    foreground: Option<[u8; 4]>,
    background: Option<[u8; 4]>,
    is_reversed: bool,
}

/// Whether the text has anything for a terminal to act on.
pub fn is_needed(text: &str) -> bool {
    text.contains(['\x1b', '\x0c'])
}

/// The frames as plain text, one after another, with each row on the line of the trace that wrote it.
///
/// With a palette, a row whose cells differ only in colour gets a character for each colour. This gives `None` if the
/// frames come to more than `most_bytes`.
pub fn frames(text: &str, palette: Option<&mut Palette>, most_bytes: usize) -> Option<String> {
    let mut screen = Screen { palette, line: 1, lines_shown: 1, frame: 1, ..Screen::default() };
    screen.colours.insert(Colour::default());
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    for byte in text.bytes() {
        parser.advance(&mut screen, byte);
        if screen.shown.len() + screen.places > most_bytes {
            return None;
        }
    }
    screen.settle();
    screen.show_frame();
    Some(screen.shown)
}

/// What a message calls a cell's character.
pub fn mark_name(mark: char) -> String {
    match COLOURS.clone().position(|colour| colour == mark) {
        Some(0) => "the first colour".into(),
        Some(1) => "the second colour".into(),
        Some(_) => "another colour".into(),
        None if mark == ' ' => "a blank".into(),
        None => quoted(&mark.to_string()),
    }
}

#[derive(Clone, Copy)]
struct Glyph {
    character: char,
    /// An index into [`Screen::colours`].
    colour: u32,
    /// The frame that wrote it, counted from 1, or 0 if none did.
    frame: u32,
}

const BLANK: Glyph = Glyph { character: ' ', colour: 0, frame: 0 };

#[derive(Default)]
struct Row {
    glyphs: Vec<Glyph>,
    /// The line of the trace that last wrote to it.
    line: usize,
}

#[derive(Default)]
struct Screen<'a> {
    rows: BTreeMap<usize, Row>,
    /// The glyphs in all the rows.
    places: usize,
    cursor: Place,
    saved_cursor: Place,
    last_written: Option<Place>,
    colour: Colour,
    colours: IndexSet<Colour>,
    /// The line of the trace that is being played.
    line: usize,
    frame: u32,
    /// The first and the last row that this frame has written to.
    span: Option<(usize, usize)>,
    /// What was written since the cursor jumped back, while it is not known to which frame that belongs.
    undecided: Option<Vec<(Place, Glyph, usize)>>,
    palette: Option<&'a mut Palette>,
    shown: String,
    lines_shown: usize,
}

impl Screen<'_> {
    fn put(&mut self, (row, column): Place, glyph: Glyph, line: usize) {
        self.span = Some(self.span.map_or((row, row), |(first, last)| (first.min(row), last.max(row))));
        let row = self.rows.entry(row).or_default();
        self.places += (column + 1).saturating_sub(row.glyphs.len());
        row.glyphs.resize(row.glyphs.len().max(column + 1), BLANK);
        (row.glyphs[column], row.line) = (Glyph { frame: self.frame, ..glyph }, line);
    }

    /// Gives what was undecided to the present frame.
    fn settle(&mut self) {
        for (place, glyph, line) in self.undecided.take().unwrap_or_default() {
            self.put(place, glyph, line);
        }
    }

    fn show_frame(&mut self) {
        let Some((mut first, mut last)) = self.span.take() else { return };
        let frame = self.frame;
        let end_of_new = |row: &Row| row.glyphs.iter().rposition(|glyph| glyph.frame == frame).map_or(0, |at| at + 1);
        // A program that draws only what has changed relies on the rest of the picture being there still.
        let keeps_old = self.rows.range(first..=last).any(|(_, row)| {
            end_of_new(row) == 0 || row.glyphs[..end_of_new(row)].iter().any(|glyph| ![0, frame].contains(&glyph.frame))
        });
        if keeps_old {
            first = (0..first).rev().take_while(|row| self.rows.contains_key(row)).last().unwrap_or(first);
            last = (last + 1..).take_while(|row| self.rows.contains_key(row)).last().unwrap_or(last);
        }
        let (rows, mut previous) = (std::mem::take(&mut self.rows), None);
        for (&index, row) in rows.range(first..=last) {
            let behind = row.line.saturating_sub(self.lines_shown);
            match previous.replace(index) {
                Some(previous) => self.break_lines(index - previous, row.line),
                None if frame == 1 => self.break_lines(behind, row.line),
                None => {
                    self.break_lines(1, row.line);
                    self.shown.push_str(BETWEEN_FRAMES);
                    self.break_lines(behind.max(2) - 1, row.line);
                }
            }
            self.show_row(&row.glyphs[..if keeps_old { row.glyphs.len() } else { end_of_new(row) }]);
        }
        (self.rows, self.frame) = (rows, frame + 1);
    }

    /// Ends so many lines, of which only those on the way to `line` count towards line numbers.
    fn break_lines(&mut self, count: usize, line: usize) {
        let counted = count.min(line.saturating_sub(self.lines_shown));
        self.shown.extend((0..count).map(|index| if index < counted { '\n' } else { SOFT_BREAK }));
        self.lines_shown += counted;
    }

    fn show_row(&mut self, glyphs: &[Glyph]) {
        let plain = String::from_iter(glyphs.iter().map(|glyph| glyph.character));
        let symbols = symbols::distinct(picture::bare(&plain)).filter(|symbols| symbols.len() < 2);
        let (Some(palette), Some(symbols)) = (&mut self.palette, symbols) else { return self.shown.push_str(&plain) };
        self.shown.extend(glyphs.iter().map(|&Glyph { character, colour, .. }| {
            let colour = self.colours[colour as usize];
            let is_filled = character == ' ' && (colour.background.is_some() || colour.is_reversed);
            let index = (is_filled || symbols.contains(&character)).then(|| palette.insert_full(colour).0);
            index.and_then(|index| COLOURS.clone().nth(index)).unwrap_or(character)
        }));
    }

    /// Erases this row and all below it.
    fn clear_from(&mut self, row: usize) {
        self.settle();
        if self.rows.range(row..).next().is_some() {
            self.show_frame();
            self.places -= self.rows.split_off(&row).values().map(|row| row.glyphs.len()).sum::<usize>();
        }
    }
}

impl Perform for Screen<'_> {
    fn print(&mut self, character: char) {
        let (row, column) = self.cursor;
        if self.last_written.replace(self.cursor) >= Some(self.cursor) {
            self.settle();
            self.undecided = Some(Vec::new());
        }
        if self.rows.get(&row).and_then(|row| row.glyphs.get(column)).is_some_and(|glyph| glyph.frame == self.frame) {
            self.show_frame();
            self.settle();
        }
        let glyph = Glyph { character, colour: self.colours.insert_full(self.colour).0 as u32, frame: 0 };
        match &mut self.undecided {
            Some(writes) => writes.push((self.cursor, glyph, self.line)),
            None => self.put(self.cursor, glyph, self.line),
        }
        self.cursor.1 += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => (self.cursor, self.line) = ((self.cursor.0 + 1, 0), self.line + 1),
            b'\r' => self.cursor.1 = 0,
            b'\t' => self.print('\t'),
            b'\x08' => self.cursor.1 = self.cursor.1.saturating_sub(1),
            b'\x0c' => self.esc_dispatch(&[], false, b'c'),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, intermediates: &[u8], _is_cut_short: bool, action: u8) {
        let number = |index: usize| usize::from(parameters.iter().nth(index).map_or(0, |parts| parts[0])).min(FARTHEST);
        let (count, (row, column)) = (number(0).max(1), self.cursor);
        match action {
            _ if !intermediates.is_empty() => {}
            b'A' => self.cursor.0 = row.saturating_sub(count),
            b'B' => self.cursor.0 += count,
            b'C' => self.cursor.1 += count,
            b'D' => self.cursor.1 = column.saturating_sub(count),
            b'E' => self.cursor = (row + count, 0),
            b'F' => self.cursor = (row.saturating_sub(count), 0),
            b'G' => self.cursor.1 = count - 1,
            b'd' => self.cursor.0 = count - 1,
            b'H' | b'f' => self.cursor = (count - 1, number(1).max(1) - 1),
            b'J' => self.clear_from(if number(0) == 0 { row + usize::from(column > 0) } else { 0 }),
            b'm' => self.colour.apply(parameters.iter().flatten().map(|&code| code as u8)),
            b's' => self.saved_cursor = self.cursor,
            b'u' => self.cursor = self.saved_cursor,
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _is_cut_short: bool, action: u8) {
        match (intermediates, action) {
            ([], b'7') => self.saved_cursor = self.cursor,
            ([], b'8') => self.cursor = self.saved_cursor,
            ([], b'c') => {
                self.clear_from(0);
                self.cursor = (0, 0);
            }
            _ => {}
        }
    }
}

impl Colour {
    /// Follows the codes of an escape that sets the look of text.
    fn apply(&mut self, mut codes: impl Iterator<Item = u8>) {
        while let Some(code) = codes.next() {
            let mut colour = [code, 0, 0, 0];
            if matches!(code, 38 | 48) {
                let parts = if codes.next() == Some(2) { 3 } else { 1 };
                colour[1..=parts].fill_with(|| codes.next().unwrap_or(0));
            }
            match code {
                0 => *self = Self::default(),
                7 | 27 => self.is_reversed = code == 7,
                30..=39 | 90..=97 => self.foreground = (code != 39).then_some(colour),
                40..=49 | 100..=107 => self.background = (code != 49).then_some(colour),
                _ => {}
            }
        }
    }
}
