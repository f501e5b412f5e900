//! The boxes that lie over the cells: the welcome, the keys, the pattern's notes, and the patterns to open.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Modifier;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget};
use ticklife::count::{in_brief, in_full};
use ticklife_player::{Frame, Scene};

use super::app::{App, Dialog, Page, Purpose, harmless};
use super::colours::Paint;

/// The columns that a border and its padding take.
const TRIM: u16 = 4;
/// A smaller window has no room for a border.
const SMALLEST_BORDERED: (u16, u16) = (36, 6);
const WIDEST_TEXT: u16 = 100;
const MOST_COMMENTS: usize = 2000;

/// Keys and their effects. One without an effect is a heading.
type Keys = &'static [(&'static str, &'static str)];

const WELCOME: Keys = &[
    ("o", "open a famous pattern, a soup or a file"),
    ("d", "draw with the keys, or click to draw"),
    ("paste", "any pattern from a forum or a wiki"),
    ("Space", "play"),
    ("?", "all the keys"),
];
const GLIDER: [&str; 3] = ["  ██  ", "    ██", "██████"];

const HELP: [Keys; 2] = [
    &[
        ("Time", ""),
        ("Space", "play or pause"),
        (". or n", "step"),
        (", or b", "step back"),
        ("[ ]", "slower, faster"),
        ("g", "go to a generation"),
        ("Home End", "the first, the furthest"),
        ("", ""),
        ("View", ""),
        ("arrows", "pan, as do h j k l"),
        ("Shift", "makes those go further"),
        ("+ -", "zoom, as does the wheel"),
        ("f", "fit"),
        ("e", "fit, ignoring escapees"),
        ("F", "follow"),
        ("t", "light or dark"),
        ("right drag", "pan"),
    ],
    &[
        ("Cells", ""),
        ("d", "draw: arrows move a cursor"),
        ("x or Enter", "toggle the cell under it"),
        ("click, drag", "draw; pan if zoomed out"),
        ("1-9, Tab", "choose the state to draw"),
        ("u U", "undo, redo"),
        ("Esc", "stop drawing"),
        ("", ""),
        ("Pattern", ""),
        ("o", "open"),
        ("paste", "open the pasted text"),
        ("s", "save"),
        ("i", "name and comments"),
        ("", ""),
        ("?", "these keys"),
        ("Ctrl-Z", "suspend"),
        ("q", "quit"),
    ],
];

impl App {
    /// Returns the first line that is shown.
    pub(super) fn draw_card(&self, frame: &Frame, paint: &Paint, area: Rect, buffer: &mut Buffer) -> usize {
        let card = Card::new(area, paint);
        match &self.dialog {
            Some(Dialog::Reading(Page::Help, first)) => card.draw("Keys", help(card.width, paint), *first, buffer),
            Some(Dialog::Reading(Page::Notes, first)) => {
                card.draw("About", notes(&frame.scene, card.width, paint), *first, buffer)
            }
            Some(Dialog::Typing(Purpose::Open { chosen }, text)) => {
                let first = chosen.map_or(0, |chosen| chosen.saturating_sub(card.height / 2));
                card.draw("↑↓ to choose", choices(self.suggestions(text.value()), *chosen, paint), first, buffer)
            }
            None if self.is_welcoming => card.draw("ticklife", welcome(card.height, paint), 0, buffer),
            _ => 0,
        }
    }
}

struct Card<'a> {
    area: Rect,
    paint: &'a Paint,
    has_border: bool,
    /// The most that the text can have.
    width: usize,
    height: usize,
}

impl<'a> Card<'a> {
    fn new(area: Rect, paint: &'a Paint) -> Self {
        let has_border = area.width >= SMALLEST_BORDERED.0 && area.height >= SMALLEST_BORDERED.1;
        let (width, height) = if has_border { (area.width - TRIM, area.height - 2) } else { (area.width, area.height) };
        Self { area, paint, has_border, width: width.min(WIDEST_TEXT).into(), height: height.into() }
    }

    /// Returns `first`, or the last value of it that fills the card.
    fn draw(&self, title: &str, lines: Vec<Line>, first: usize, buffer: &mut Buffer) -> usize {
        if lines.is_empty() {
            return 0;
        }
        let (hidden, height) = (lines.len().saturating_sub(self.height), lines.len().min(self.height) as u16);
        let width = lines.iter().map(Line::width).max().unwrap_or(0).max(title.len()).min(self.width) as u16;
        let first = first.min(hidden);
        let (block, place) = if self.has_border {
            let block = Block::bordered().border_type(BorderType::Rounded).border_style(self.paint.quiet);
            let block =
                block.padding(Padding::horizontal(1)).title(Span::styled(format!(" {title} "), self.paint.text));
            let block =
                if first < hidden { block.title_bottom(Line::raw(" ↓ more ").right_aligned()) } else { block };
            (block, self.area.centered(Constraint::Length(width + TRIM), Constraint::Length(height + 2)))
        } else {
            (Block::new(), self.area)
        };
        Clear.render(place, buffer);
        let shown = Vec::from_iter(lines.into_iter().skip(first).take(self.height));
        Paragraph::new(shown).style(self.paint.text).block(block).render(place, buffer);
        first
    }
}

fn table(keys: Keys, paint: &Paint) -> Vec<Line<'static>> {
    let width = keys.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
    let line = |&(key, effect): &(&'static str, &'static str)| match effect {
        "" => Line::from(Span::styled(key, paint.quiet.add_modifier(Modifier::UNDERLINED))),
        _ => Line::from_iter([Span::styled(format!("{key:width$}  "), paint.accent), effect.into()]),
    };
    keys.iter().map(line).collect()
}

fn welcome(height: usize, paint: &Paint) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    if height >= WELCOME.len() + GLIDER.len() + 4 {
        let colour = paint.text.fg(paint.cells[255]);
        lines.push(Line::default());
        lines.extend(GLIDER.map(|row| Line::styled(row, colour).centered()));
        lines.extend([Line::default(), Line::raw("Conway's Game of Life").centered(), Line::default()]);
    }
    lines.extend(table(WELCOME, paint));
    lines
}

/// In two columns if they fit.
fn help(width: usize, paint: &Paint) -> Vec<Line<'static>> {
    let [left, right] = HELP.map(|keys| table(keys, paint));
    let widest = |lines: &[Line]| lines.iter().map(Line::width).max().unwrap_or(0);
    let column = widest(&left) + 2;
    if column + widest(&right) > width {
        return left.into_iter().chain([Line::default()]).chain(right).collect();
    }
    let join = |(mut left, right): (Line<'static>, Line<'static>)| {
        left.push_span(" ".repeat(column - left.width()));
        left.spans.extend(right.spans);
        left
    };
    left.into_iter().zip(right).map(join).collect()
}

fn notes(scene: &Scene, width: usize, paint: &Paint) -> Vec<Line<'static>> {
    let size = scene.bounds.as_ref().map(|live| format!("{} x {}", in_brief(&live.width()), in_brief(&live.height())));
    let facts = [
        ("Name", scene.notes.header.name.clone()),
        ("Author", scene.notes.header.author.clone()),
        ("Rule", Some(scene.rule.to_string_with_grid(&scene.topology))),
        ("Generation", Some(in_full(&scene.generation))),
        ("Population", Some(in_full(&scene.population))),
        ("Size", size),
    ];
    const LABEL: usize = 12;
    let wrapped = |text: &str, width: usize| {
        Vec::from_iter(textwrap::wrap(&harmless(text), width.max(1)).into_iter().map(String::from))
    };
    let mut lines = Vec::new();
    for (label, value) in facts.into_iter().filter_map(|(label, value)| Some((label, value?))) {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        for (label, text) in labels.zip(wrapped(&value, width.saturating_sub(LABEL))) {
            lines.push(Line::from_iter([Span::styled(format!("{label:LABEL$}"), paint.quiet), text.into()]));
        }
    }
    let comments = &scene.notes.header.comments;
    lines.extend((!comments.is_empty()).then(Line::default));
    lines.extend(comments.iter().flat_map(|comment| wrapped(comment, width)).take(MOST_COMMENTS).map(Line::from));
    lines
}

fn choices(found: Vec<(String, String)>, chosen: Option<usize>, paint: &Paint) -> Vec<Line<'static>> {
    let width = found.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line = |(index, (name, about)): (usize, (String, String))| {
        // With nothing chosen, Enter falls back on the first.
        let name = format!("{} {name:width$}  ", if index == chosen.unwrap_or(0) { '›' } else { ' ' });
        if chosen == Some(index) {
            Line::styled(name + &about, paint.accent.add_modifier(Modifier::REVERSED))
        } else {
            Line::from_iter([Span::styled(name, paint.accent), Span::raw(about)])
        }
    };
    found.into_iter().enumerate().map(line).collect()
}
