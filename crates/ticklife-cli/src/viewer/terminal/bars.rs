//! The status line, and the line below it for hints, notices and prompts.

use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph};
use ticklife::BigInt;
use ticklife::count::in_brief;
use ticklife::picture::Zoom;
use ticklife_player::{Frame, ImageContent, Place};
use tui_input::Input;

use super::app::{App, Dialog, Purpose, Question, harmless};
use super::colours::Paint;

const GAP: &str = "  ";
const LONGEST_NAME: usize = 32;

/// A part of a line. Where there is no room for all, those of the highest rank go.
struct Item {
    rank: u8,
    spans: Vec<Span<'static>>,
}

impl App {
    /// Returns what is left of the canvas, which long text grows over.
    pub(super) fn draw_bars(&self, frame: &Frame, paint: &Paint, canvas: Rect, screen: &mut ratatui::Frame) -> Rect {
        let area = screen.area();
        let room = usize::from(area.width.saturating_sub(1).max(1));
        let wrapped = |text: &str, style: Style| {
            Vec::from_iter(textwrap::wrap(text, room).iter().map(|line| Line::styled(format!(" {line}"), style)))
        };
        let mut lines = match &self.notice {
            Some(notice) if notice.is_error => wrapped(&format!("error: {}", notice.text), paint.error),
            Some(notice) => wrapped(&notice.text, paint.text),
            None => Vec::new(),
        };
        let most_lines = usize::from(area.height / 2).max(1);
        lines.truncate(most_lines);
        match &self.dialog {
            Some(Dialog::Asking(question)) => {
                let (long, short) = wording(question);
                let fitting = Some(wrapped(&long, paint.accent)).filter(|long| long.len() <= most_lines);
                lines.extend(fitting.unwrap_or_else(|| vec![Line::styled(short, paint.accent)]));
            }
            Some(Dialog::Typing(purpose, input)) => {
                let (line, column) = prompt(*purpose, input, room, paint);
                screen.set_cursor_position((column.min(area.width - 1), area.bottom() - 1));
                lines.push(line);
            }
            _ if lines.is_empty() && area.height - canvas.height > 1 => {
                lines.push(fitted(self.hints(frame, paint), room))
            }
            _ => {}
        }
        let has_status = lines.is_empty() || area.height - canvas.height > 1;
        let status = has_status.then(|| fitted(self.status(frame, paint), room).style(paint.status));
        let lines = Vec::from_iter(status.into_iter().chain(lines));
        let mut rows = area.rows().rev();
        let mut above = canvas;
        for (line, row) in lines.into_iter().rev().zip(&mut rows) {
            let style = paint.text.patch(line.style);
            screen.render_widget(Clear, row);
            screen.render_widget(Paragraph::new(line).style(style), row);
            above.height = above.height.min(row.y);
        }
        above
    }

    fn status(&self, frame: &Frame, paint: &Paint) -> Vec<Item> {
        let (scene, plain) = (&frame.scene, |rank, text: String| Item { rank, spans: vec![text.into()] });
        let number =
            |rank, label: &'static str, value| Item { rank, spans: vec![label.into(), in_brief(value).bold()] };
        let motion = match &scene.target {
            Some(target) => format!("seeking {}", in_brief(target)),
            None if frame.is_playing => "playing".into(),
            None => "paused ".into(),
        };
        let mut items = vec![
            plain(2, motion),
            number(0, "gen ", &scene.generation),
            number(1, "pop ", &scene.population),
            plain(4, frame.speed.to_string()),
            plain(5, scale(frame.viewport.zoom)),
        ];
        if frame.content == ImageContent::States {
            let swatch = paint.has_colours().then(|| " ■".fg(paint.cells[usize::from(self.pen)]));
            items.push(Item {
                rank: 3,
                spans: [format!("state {}", self.pen).into()].into_iter().chain(swatch).collect(),
            });
        }
        items.extend(self.cursor.as_ref().map(|Place(x, y)| plain(3, format!("at {}, {}", signed(x), signed(y)))));
        items.extend(frame.follows.then(|| plain(4, "following".into())));
        items.extend((scene.rule.background(&scene.generation) != 0).then(|| plain(3, "inverted".into())));
        items.push(plain(6, shortened(&scene.rule.to_string_with_grid(&scene.topology))));
        items.extend(scene.notes.title().map(|title| plain(7, shortened(title))));
        items.extend(self.player.has_unsaved_edits().then(|| plain(3, "edited".into())));
        items
    }

    fn hints(&self, frame: &Frame, paint: &Paint) -> Vec<Item> {
        let play = if frame.is_running { "pause" } else { "play" };
        let mut hints = match (&self.dialog, &self.cursor) {
            (Some(_), _) => vec![(1, "↑↓", "scroll"), (0, "Esc", "close")],
            (None, Some(_)) => {
                vec![
                    (3, "arrows", "move"),
                    (1, "x", "toggle"),
                    (5, "u", "undo"),
                    (4, "Space", play),
                    (6, "s", "save"),
                    (2, "Esc", "done"),
                ]
            }
            (None, None) => vec![
                (2, "Space", play),
                (3, ", .", "step"),
                (5, "[ ]", "speed"),
                (4, "+ -", "zoom"),
                (6, "f", "fit"),
                (7, "d", "draw"),
                (8, "o", "open"),
                (9, "s", "save"),
                (1, "q", "quit"),
            ],
        };
        if self.dialog.is_none() {
            hints.extend(
                (self.cursor.is_some() && frame.content == ImageContent::States).then_some((2, "Tab", "state")),
            );
            hints.push((0, "?", "help"));
        }
        let item = |(rank, key, effect): (u8, &'static str, &str)| Item {
            rank,
            spans: vec![Span::styled(key, paint.accent), Span::styled(format!(" {effect}"), paint.quiet)],
        };
        hints.into_iter().map(item).collect()
    }
}

fn fitted(mut items: Vec<Item>, room: usize) -> Line<'static> {
    let width = |items: &[Item]| items.iter().flat_map(|item| &item.spans).map(Span::width).sum::<usize>();
    while items.len() > 1 && width(&items) + GAP.len() * (items.len() - 1) > room {
        let last = (0..items.len()).max_by_key(|&index| items[index].rank).unwrap_or(0);
        items.remove(last);
    }
    let gaps = std::iter::once(" ").chain(std::iter::repeat(GAP));
    items.into_iter().zip(gaps).flat_map(|(item, gap)| [gap.into()].into_iter().chain(item.spans)).collect()
}

/// The line, scrolled so that the cursor shows, and the cursor's column.
fn prompt(purpose: Purpose, input: &Input, room: usize, paint: &Paint) -> (Line<'static>, u16) {
    let (long, short) = match purpose {
        Purpose::Generation => (" Go to generation (as in 500, 10^12, +30 or -30): ", " Go to: "),
        Purpose::Open { .. } => (" Open a name, a file or an apgcode: ", " Open: "),
        Purpose::Save { .. } => (" Save as: ", " Save: "),
    };
    let label = [long, short].into_iter().find(|label| label.len() + label.len() / 2 <= room).unwrap_or(">");
    let (before, after) = input.value().split_at(input.value().chars().take(input.cursor()).map(char::len_utf8).sum());
    let before = harmless(before);
    let fits = |tail: &&str| label.len() + Span::raw(*tail).width() <= room;
    let shown = before.char_indices().map(|(start, _)| &before[start..]).find(fits).unwrap_or_default();
    let mut line = Line::from_iter([Span::styled(label, paint.accent), shown.to_owned().into()]);
    let column = line.width() as u16;
    line.push_span(harmless(after));
    (line, column)
}

/// In full, and for a tiny window.
fn wording(question: &Question) -> (String, &'static str) {
    match question {
        Question::Quit => ("Save your edits before quitting? (y/n, or Esc to stay)".into(), "Save? y/n"),
        Question::Overwrite { path, .. } => {
            (format!("{} exists. Replace it? (y/n)", harmless(&path.to_string_lossy())), "Replace? y/n")
        }
        Question::Discard(_) => ("Open it in place of your unsaved edits? (y/n)".into(), "Discard? y/n"),
    }
}

/// Cells to dots of braille, in the order that Golly and the page use.
fn scale(zoom: Zoom) -> String {
    match zoom {
        Zoom::In(dots) => format!("1:{dots}"),
        Zoom::Out(level @ ..=12) => format!("{}:1", 1 << level),
        Zoom::Out(level) => format!("2^{level}:1"),
    }
}

fn signed(number: &BigInt) -> String {
    format!("{}{}", if *number < BigInt::ZERO { "-" } else { "" }, in_brief(number.magnitude()))
}

fn shortened(text: &str) -> String {
    let text = harmless(text);
    match text.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
