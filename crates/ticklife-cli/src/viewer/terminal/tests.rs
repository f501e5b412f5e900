//! The viewer's screen, as keys and clicks change it.

use std::fs;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Cell;
use ratatui::style::Color;
use ratatui::text::Span;
use tempfile::TempDir;

use super::*;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const NOTHING: &str = "x = 0, y = 0\n!";
const ESC: &str = "\x1b";

struct Window {
    app: App,
    terminal: Terminal<TestBackend>,
    messages: Receiver<Message>,
    control: Option<Control>,
    /// It lasts until the last window that uses it is dropped.
    state: Rc<TempDir>,
}

impl Window {
    fn new(input: &str) -> Self {
        Self::with(input, Depth::Full)
    }

    fn with(input: &str, depth: Depth) -> Self {
        Self::remembering(input, depth, TempDir::new().unwrap().into())
    }

    fn remembering(input: &str, depth: Depth, state: Rc<TempDir>) -> Self {
        let (read_options, (sender, messages)) = (ReadOptions::default(), channel());
        let (opened, drafts) =
            (Opened::pasted(input.as_bytes(), &read_options).unwrap(), DraftFolder::within(state.path()));
        let app = App::new(opened, Settings::default(), read_options, drafts, depth, sender).unwrap();
        let terminal = Terminal::new(TestBackend::new(80, 24));
        let mut window = Self { app, terminal: terminal.unwrap(), messages, control: None, state };
        window.settle();
        window
    }

    fn draw(&mut self) {
        self.app.player.run_slice(clock);
        self.app.take_from_player();
        self.terminal.draw(|screen| self.app.draw(screen)).unwrap();
    }

    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.draw();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "{}", self.text());
            if let Ok(message) = self.messages.recv_timeout(self.app.player.idle_time(clock()).min(BATCH)) {
                self.control = self.app.receive(message).or(self.control);
            }
            self.draw();
        }
    }

    /// Waits for files, and for any seek.
    fn settle(&mut self) {
        self.until(|window| window.app.saving.is_none() && !window.text().contains("opening…"));
        self.until(|window| window.app.frame.as_ref().is_some_and(|frame| !frame.is_working));
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.control = self.app.receive(Message::Input(event)).or(self.control);
        self
    }

    /// Control characters stand for the keys that send them.
    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.send(Event::Key(match key {
                '\n' => KeyCode::Enter.into(),
                '\t' => KeyCode::Tab.into(),
                '\x1b' => KeyCode::Esc.into(),
                '\x01'..='\x1a' => KeyEvent::new(KeyCode::Char((key as u8 + 0x60).into()), KeyModifiers::CONTROL),
                _ => KeyCode::Char(key).into(),
            }));
        }
        self.settle();
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })).keys("")
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.keys("")
    }

    fn cells(&self) -> &[Cell] {
        self.terminal.backend().buffer().content()
    }

    fn rows(&self) -> Vec<String> {
        let width = self.terminal.backend().buffer().area.width.max(1);
        let row = |cells: &[Cell]| {
            // A wide character hides the next cell, in which the test backend keeps whatever was there before.
            let is_shown = |&index: &usize| index == 0 || Span::raw(cells[index - 1].symbol()).width() < 2;
            String::from_iter((0..cells.len()).filter(is_shown).map(|index| cells[index].symbol()))
                .trim_end()
                .to_owned()
        };
        self.cells().chunks(width.into()).map(row).collect()
    }

    fn text(&self) -> String {
        self.rows().join("\n")
    }

    /// The canvas, without its dots and the blanks around it.
    fn picture(&self) -> Vec<String> {
        let rows = self.rows().into_iter().take(self.app.canvas.height.into());
        let rows =
            Vec::from_iter(rows.map(|row| row.replace('·', " ").trim_end().to_owned()).filter(|row| !row.is_empty()));
        let indent = rows.iter().map(|row| row.len() - row.trim_start().len()).min().unwrap_or(0);
        rows.iter().map(|row| row[indent..].into()).collect()
    }

    #[track_caller]
    fn shows(&mut self, words: &str) -> &mut Self {
        assert!(self.text().contains(words), "no {words:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    fn lacks(&mut self, words: &str) -> &mut Self {
        assert!(!self.text().contains(words), "{words:?} in\n{}", self.text());
        self
    }
}

#[test]
fn zoom_goes_from_blocks_through_halves_to_braille_and_beyond() {
    let mut window = Window::new("glider");
    assert_eq!(window.shows("1:4").picture(), ["  ██", "    ██", "██████"]);
    assert_eq!(window.keys("+").picture()[..3], ["    ████", "    ████", "        ████"]);
    let halves = window.keys("--").shows("1:2").picture();
    assert!(halves == [" ▀▄", "▀▀▀"] || halves == [" ▄", "▄▄█"], "{halves:?}");
    let dots = |window: &Window| {
        window.picture().concat().chars().map(|c| (c as u32 & 0xff).count_ones() * u32::from(c != ' ')).sum::<u32>()
    };
    assert_eq!(dots(window.keys("-").shows("1:1")), 5);
    assert!((1..=4).contains(&dots(window.keys(&"-".repeat(20)).shows("2^20:1"))));
    window.keys("f").shows("1:4").shows("██████");
}

#[test]
fn time_goes_both_ways_and_any_distance() {
    let mut window = Window::new("blinker");
    let start = window.picture();
    assert_ne!(window.keys(".").shows("gen 1  pop 3").picture(), start);
    assert_eq!(window.keys(",,").shows("gen 0").picture(), start);
    window.keys("g10^30\n").shows("gen 1.00e30").keys("g1000\n").keys("g-30\n").shows("gen 970");
    window.keys("gsoon\n").shows("error: expected a whole number").shows("soon").keys(ESC).lacks("soon");
    window.send(Event::Key(KeyCode::Home.into())).keys("]").shows("gen 0").shows("30 a second");
    window.send(Event::Key(KeyCode::Char(' ').into())).until(|window| !window.text().contains("gen 0"));
    window.shows("playing").keys(" ").shows("paused");
}

#[test]
fn end_goes_to_the_furthest_generation_so_far() {
    let mut window = Window::new("glider");
    window.keys("g37\n").keys("g5\n").shows("gen 5 ");
    window.send(Event::Key(KeyCode::End.into())).keys("").shows("gen 37 ");
}

#[test]
fn following_keeps_a_ship_in_view_until_a_pan() {
    let mut window = Window::new("glider");
    let glider = window.picture();
    assert_eq!(window.keys("g4000\n").shows("following").picture(), glider);
    assert!(window.keys("F").keys("g8000\n").picture().is_empty());
    assert_eq!(window.keys("F").keys("g10^20\n").shows("following").picture(), glider);
    assert!(window.keys("LL").lacks("following").picture().is_empty());
}

#[test]
fn an_empty_start_invites_and_opens_patterns() {
    let mut window = Window::new(NOTHING);
    window.shows("open a famous pattern").keys("ogun").shows("simkin-gun").lacks("beehive");
    window.keys("\t\t\n").lacks("famous").shows("simkin-gun").shows("pop 36");
    window.keys("opuls\n").shows("pop 48").keys("ono-such.rle\n").shows("error: no-such.rle").shows("pop 48");
    window.send(Event::Paste("x = 3, y = 1\r3o!".into())).keys("").shows("pop 3");
    window.send(Event::Paste("x = 3, y = 1\r3o?!".into())).keys("").shows("error: the paste").shows("pop 3");
    window.send(Event::Paste("acorn\r".into())).keys("").shows("pop 7");
}

#[test]
fn keys_and_the_mouse_draw_and_undo_takes_it_back() {
    let mut window = Window::new(NOTHING);
    assert_eq!(window.keys("dxlxjxl").picture(), ["████", "  ██[]"]);
    window
        .shows("edited")
        .keys("hx")
        .shows("pop 2")
        .keys("uuuu")
        .shows("pop 0")
        .lacks("edited")
        .keys("U")
        .shows("pop 1");
    window.keys(ESC).mouse(MouseEventKind::Down(MouseButton::Left), 10, 3);
    window.mouse(MouseEventKind::Drag(MouseButton::Left), 16, 3).mouse(MouseEventKind::Up(MouseButton::Left), 16, 3);
    assert_eq!(window.shows("pop 5").rows()[3], format!("{}████████", " ".repeat(9)));
    window.mouse(MouseEventKind::Down(MouseButton::Right), 9, 3).mouse(MouseEventKind::Drag(MouseButton::Right), 0, 0);
    assert_eq!(window.rows()[0], "████████");
    window.mouse(MouseEventKind::Up(MouseButton::Right), 0, 0).mouse(MouseEventKind::ScrollDown, 0, 0).shows("1:2");
    window.mouse(MouseEventKind::Down(MouseButton::Left), 9, 9).shows("zoom in").shows("pop 5").keys("d").shows("1:4");
}

#[test]
fn a_board_has_an_edge_that_the_cursor_keeps_within() {
    let mut window = Window::new("001\n111\n010\n");
    assert_eq!(window.keys("--").picture(), ["┌──────┐", "│    ██│", "│██████│", "│  ██  │", "└──────┘"]);
    assert_eq!(window.keys("dHK").picture()[1], "│[]  ██│");
    window.keys(ESC).keys("--").shows("┌─").shows("─┘");
}

#[test]
fn states_have_the_rules_colours_or_else_textures() {
    const WIRE: &str = "x = 3, y = 1, rule = WireWorld\nABC!";
    let mut window = Window::new(WIRE);
    let colours = window.app.frame.as_ref().unwrap().scene.rule.colours().unwrap();
    let drawn = Vec::from_iter(window.cells().iter().filter(|cell| cell.symbol() == "█").map(|cell| cell.fg));
    assert_eq!(drawn[..6], [1, 1, 2, 2, 3, 3].map(|state| Color::from(colours[state])));
    window.keys("4").shows("no state above 3");
    let mut window = Window::with(WIRE, Depth::None);
    assert_eq!(window.keys("dj3xl\t\tx").shows("state 2").keys(ESC).picture(), ["██▓▓▒▒", "  ▒▒▓▓"]);
}

#[test]
fn no_more_colours_are_used_than_there_are() {
    for keys in ["d", "--", "?", "o", "gx\n"] {
        let colours = |depth| {
            Vec::from_iter(
                Window::with("001\n111\n010\n", depth).keys(keys).cells().iter().flat_map(|cell| [cell.fg, cell.bg]),
            )
        };
        assert!(colours(Depth::None).iter().all(|&colour| colour == Color::Reset));
        assert!(colours(Depth::Indexed).iter().all(|colour| matches!(colour, Color::Indexed(16..) | Color::Reset)));
    }
}

#[test]
fn a_patterns_notes_stay_text() {
    let mut window = Window::new("#N a\x1b]0;b\x07\x07\n#C c\x1bcd\x08e\nx = 1, y = 1\no!");
    window.shows("B3/S23  a").keys("i").shows(r"cd\u{8}e");
    assert!(!window.cells().iter().any(|cell| cell.symbol().contains(char::is_control)));
}

#[test]
fn everything_fits_any_window() {
    for keys in ["", "d", "?", "i", "o\t", "gx\n", "dxq", "s日本語の長い名前"] {
        let mut window = Window::new("001\n111\n010\n");
        let before = window.keys(keys).text();
        for (width, height) in [(0, 0), (1, 1), (2, 9), (9, 2), (20, 5), (36, 8), (200, 60)] {
            window.resize(width, height);
        }
        assert_eq!(window.resize(80, 24).rows()[22..], Vec::from_iter(before.lines().skip(22)), "{keys}");
    }
    let mut window = Window::new("glider");
    assert_eq!(window.resize(14, 5).rows()[4], " gen 0  pop 5");
    assert_eq!(window.picture(), ["  ██", "    ██", "██████"]);
    window
        .resize(40, 12)
        .keys("?")
        .shows("↓ more")
        .lacks("quit")
        .keys(&"j".repeat(60))
        .shows("quit")
        .keys("k")
        .shows("↓ more");
    Window::new("glider").resize(12, 3).keys("dxq").shows("Save? y/n");
    window.resize(80, 24).shows("play or pause").shows("suspend").lacks("↓ more");
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut window) = (folder.path().join("a.rle"), Window::new("glider"));
    fs::write(&path, "old").unwrap();
    window.keys("g4\ns").shows("Save as: glider.rle").keys(&format!("\x15{}\n", path.display())).shows("Replace it?");
    window.keys("n").shows("Save as:");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    window.keys("\ny").shows("saved generation 4");
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        "#CXRLE Pos=1,1 Gen=4\n#N glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    );
    window.keys("s.png\n").shows("names no format").keys("s/b.rle\n").shows("error: cannot write");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn each_pattern_keeps_its_own_file_through_undo_and_redo() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::new("glider"));
    let (opened, saved) = (folder.path().join("opened.rle"), folder.path().join("saved.rle"));
    fs::write(&opened, "x = 3, y = 1\n3o!").unwrap();
    window.keys(&format!("o{}\n", opened.display())).shows("pop 3").shows("opened.rle");
    window.keys("u").lacks("opened.rle").keys("s").shows("Save as: glider.rle");
    window.keys(&format!("\x15{}\n", saved.display())).shows("saved generation 0");
    window.keys("U").keys("s").shows("/opened.rle").keys(ESC).keys("u").keys("s").shows("/saved.rle");
}

#[test]
fn a_lossy_save_is_refused_and_leaves_the_edits_unsaved() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::new("x = 3, y = 1, rule = WireWorld\nABC!"));
    let save_as = |name: &str| format!("qy\x15{}\n", folder.path().join(name).display());
    window.resize(200, 24).keys("djx").keys(&save_as("a.cells")).shows("the 4 states of WireWorld").shows("edited");
    assert_eq!(window.control, None);
    assert_eq!(window.keys(&save_as("a.rle")).control, Some(Control::End(Ending::Quit)));
}

#[test]
fn unsaved_edits_are_not_dropped_without_a_question() {
    let (quit, interrupted) = (Some(Control::End(Ending::Quit)), Some(Control::End(Ending::Interrupted)));
    assert_eq!(Window::new("glider").keys("..q").control, quit);
    assert_eq!(Window::new("glider").keys("dxu").keys("q").control, quit);
    assert_eq!(Window::new("glider").keys("dxqn").control, quit);
    assert_eq!(Window::new("glider").keys("dx\x03").shows("before quitting?").keys("\x03").control, interrupted);

    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::new("glider"));
    window
        .keys("dxq")
        .shows("before quitting?")
        .keys(ESC)
        .keys("oblock\n")
        .shows("unsaved edits?")
        .keys("n")
        .shows("pop 6");
    window.keys(&format!("qy\x15{}\n", folder.path().join("no/a.rle").display())).shows("error: cannot write");
    assert_eq!(window.control, None);
    assert_eq!(window.keys(&format!("qy\x15{}\n", folder.path().join("a.mc").display())).control, quit);
    assert!(fs::read_to_string(folder.path().join("a.mc")).unwrap().starts_with("[M2]"));
}

#[test]
fn hexagons_are_staggered_and_triangles_point_both_ways() {
    let mut window = Window::new("x = 2, y = 2, rule = B2/S34H\n2o$2o!");
    assert_eq!(window.picture(), [" ████", "████"]);
    let (row, line) = window.rows().into_iter().enumerate().rfind(|(_, line)| line.contains('█')).unwrap();
    let column = line.chars().position(|mark| mark == '█').unwrap();
    window.mouse(MouseEventKind::Down(MouseButton::Left), column as u16 + 1, row as u16);
    assert_eq!(window.picture(), ["████", " ██"]);
    assert_eq!(Window::new("x = 2, y = 2, rule = B456/S34L\n2o$o!").picture(), ["◥◤◢◣", "◢◣"]);
}

#[test]
fn an_unsaved_drawing_is_offered_at_the_next_start_until_it_is_given_up() {
    let restart = |window: Window| {
        window.app.close(&window.messages).unwrap();
        Window::remembering("block", Depth::Full, window.state)
    };
    let mut window = Window::new("glider");
    window.keys("dx").shows("pop 6");
    let mut window = restart(window);
    window.shows("press o to open 1 unsaved drawing").keys("o").shows("glider, edited").keys("\n").shows("pop 6");
    let mut window = restart(window);
    window.shows("1 unsaved drawing").keys("o\n").shows("edited").keys("qn");
    assert!(!restart(window).text().contains("unsaved"));
}

#[test]
fn a_paste_that_names_no_rule_keeps_the_present_one() {
    let mut window = Window::new("x = 1, y = 1, rule = /2/3\nA!");
    window.send(Event::Paste("AB$BA!".into())).keys("").shows("pop 4").shows("/2/3");
}
