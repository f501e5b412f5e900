//! What the keys and the mouse do while no dialog is open.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ticklife::picture::Zoom;
use ticklife_player::{Command, Place, Speed};

use super::app::{App, Dialog, Gesture, Page, Purpose, Question};
use super::canvas::{BLOCK, CELL_WIDTHS, CHARACTER, has_blocks, pixel_at, pixels_of, slant_of};
use super::messages::{Control, Ending};

/// How many times further Shift makes the cursor go, and the share of the screen that one pan is.
const STRIDE: u16 = 8;

impl App {
    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Mouse(mouse) if self.dialog.is_none() => self.use_mouse(mouse),
            Event::Mouse(MouseEvent { kind: MouseEventKind::ScrollUp, .. }) => self.scroll(-1),
            Event::Mouse(MouseEvent { kind: MouseEventKind::ScrollDown, .. }) => self.scroll(1),
            Event::Paste(text) => self.paste(text),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.notice = None;
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match (key.code, self.dialog.take()) {
            (KeyCode::Char('c'), dialog) if is_control => {
                if matches!(dialog, Some(Dialog::Asking(Question::Quit))) || !self.player.has_unsaved_edits() {
                    self.control = Some(Control::End(Ending::Interrupted));
                } else {
                    self.dialog = Some(Dialog::Asking(Question::Quit));
                }
            }
            (KeyCode::Char(letter @ ('z' | 'l')), dialog) if is_control => {
                self.control = Some(if letter == 'z' { Control::SuspendJob } else { Control::Retake });
                self.dialog = dialog;
            }
            (_, Some(dialog)) => self.dialog = self.answer(dialog, key),
            (KeyCode::Char('r'), None) if is_control => self.player.obey(Command::Redo),
            (KeyCode::Char('s'), None) if is_control => self.dialog = Some(self.ask_for_path(false)),
            // AltGr, which some keyboards need for brackets, comes as Ctrl and Alt together.
            (KeyCode::Char(_), None) if is_control || key.modifiers == KeyModifiers::ALT => {}
            (_, None) => self.command(key),
        }
    }

    fn command(&mut self, key: KeyEvent) {
        use KeyCode::{BackTab, Char, Down, End, Enter, Esc, F, Home, Left, Right, Tab, Up};
        let is_far = key.modifiers.contains(KeyModifiers::SHIFT) || matches!(key.code, Char('A'..='Z'));
        match key.code {
            Char(' ') => self.player.obey(Command::PlayOrPause),
            Char('.' | 'n') => self.player.obey(Command::Step(1.into())),
            Char(',' | 'b') => self.player.obey(Command::Step((-1).into())),
            Home => self.player.obey(Command::Scrub(0.0)),
            End => self.player.obey(Command::GoToFurthest),
            Char('g') => self.dialog = Some(Dialog::typing(Purpose::Generation, "")),
            Char(']') => self.set_speed(self.speed.number() + 1),
            Char('[') => self.set_speed(self.speed.number().saturating_sub(1)),

            Left | Char('h' | 'H') => self.go(-1, 0, is_far),
            Right | Char('l' | 'L') => self.go(1, 0, is_far),
            Up | Char('k' | 'K') => self.go(0, -1, is_far),
            Down | Char('j' | 'J') => self.go(0, 1, is_far),
            Char('+' | '=') => self.zoom(1),
            Char('-' | '_') => self.zoom(-1),
            Char('f') => self.look(Command::Fit),
            Char('e') => self.player.obey(Command::FitWithoutShips),
            Char('F') => {
                self.follows = !self.follows;
                self.look(Command::Follow(self.follows));
            }
            Char('t') => {
                self.is_dark = !self.is_dark;
                self.look(Command::Dark(self.is_dark));
            }

            Char('d') | Esc if self.cursor.is_some() => self.cursor = None,
            Esc => self.player.obey(Command::Pause),
            Char('d' | 'x') | Enter if self.cursor.is_none() => self.start_drawing(),
            Char('x') | Enter => self.toggle(),
            Char(digit @ '1'..='9') => self.choose_pen(|_, _| usize::from(digit as u8 - b'0')),
            Tab => self.choose_pen(|pen, last| pen % last + 1),
            BackTab => self.choose_pen(|pen, last| if pen == 1 { last } else { pen - 1 }),
            Char('u') => self.player.obey(Command::Undo),
            Char('U') => self.player.obey(Command::Redo),

            Char('o') => self.dialog = Some(Dialog::typing(Purpose::Open { chosen: None }, "")),
            Char('s') => self.dialog = Some(self.ask_for_path(false)),
            Char('i') => self.dialog = Some(Dialog::Reading(Page::Notes, 0)),
            Char('?') | F(1) => self.dialog = Some(Dialog::Reading(Page::Help, 0)),
            Char('q') => self.quit(),
            _ => {}
        }
    }

    fn use_mouse(&mut self, mouse: MouseEvent) {
        let (column, row) = (mouse.column.saturating_add(slant_of(mouse.row, self.player.scene())), mouse.row);
        let (viewport, (x, y)) = (self.player.viewport(), pixel_at(column, row));
        let is_on_canvas = self.canvas.contains((mouse.column, row).into());
        match (mouse.kind, self.gesture) {
            (MouseEventKind::Down(MouseButton::Left), _) if is_on_canvas && has_blocks(&viewport) => {
                let place = Place::from(viewport.cell_at(x, y));
                self.cursor.iter_mut().for_each(|cursor| *cursor = place.clone());
                (self.gesture, self.notice, self.is_welcoming) = (Some(Gesture::Drawing), None, false);
                self.player.obey(Command::Touch(place, self.pen));
            }
            (MouseEventKind::Down(button), _) if is_on_canvas => {
                self.gesture = Some(Gesture::Panning(column, row));
                if button == MouseButton::Left {
                    self.note("drag to pan; to draw, zoom in or press d");
                }
            }
            (MouseEventKind::Drag(_), Some(Gesture::Drawing)) if is_on_canvas => {
                self.player.obey(Command::Drag(vec![viewport.cell_at(x, y).into()]));
            }
            (MouseEventKind::Drag(_), Some(Gesture::Panning(from_column, from_row))) => {
                (self.gesture, self.notice) = (Some(Gesture::Panning(column, row)), None);
                self.pan(i32::from(from_column) - i32::from(column), i32::from(from_row) - i32::from(row));
            }
            (MouseEventKind::Up(_), _) => self.gesture = None,
            (MouseEventKind::ScrollUp, None) => self.look(Command::Zoom(1, Some((x, y)))),
            (MouseEventKind::ScrollDown, None) => self.look(Command::Zoom(-1, Some((x, y)))),
            (MouseEventKind::ScrollLeft, None) => self.pan(-2, 0),
            (MouseEventKind::ScrollRight, None) => self.pan(2, 0),
            _ => {}
        }
    }

    /// A cursor that the change leaves out of sight comes to the middle.
    fn look(&mut self, command: Command) {
        self.player.obey(command);
        let viewport = self.player.viewport();
        if let Some(cursor) = self.cursor.as_mut().filter(|cursor| pixels_of(cursor, &viewport).is_none()) {
            *cursor = viewport.cell_at(viewport.width / 2, viewport.height / 2).into();
        }
    }

    fn pan(&mut self, columns: i32, rows: i32) {
        self.look(Command::Pan(columns * i32::from(CHARACTER.0), rows * i32::from(CHARACTER.1)));
    }

    /// Moves the cursor, or else the view.
    fn go(&mut self, dx: i32, dy: i32, is_far: bool) {
        if let Some(Place(x, y)) = self.cursor.take() {
            let cells = if is_far { STRIDE.into() } else { 1 };
            let (x, y) = (x + dx * cells, y + dy * cells);
            let place = match self.player.scene().topology.bounds() {
                Some(board) => Place(x.clamp(board.left, board.right), y.clamp(board.top, board.bottom)),
                None => Place(x, y),
            };
            self.player.obey(Command::Reveal(place.clone()));
            self.cursor = Some(place);
        } else {
            let part = |characters: u16| i32::from((characters / if is_far { 2 } else { STRIDE }).max(1));
            let (slant, rows) = (i32::from(slant_of(1, self.player.scene())), dy * part(self.canvas.height));
            self.pan(dx * 2 * part(self.canvas.width / 2) + slant * rows, rows);
        }
    }

    /// About the cursor, or else the middle.
    fn zoom(&mut self, steps: i32) {
        let pixels = self.cursor.as_ref().and_then(|cursor| pixels_of(cursor, &self.player.viewport()));
        let middle = |start: i32, end: i32| (start.midpoint(end)).max(0) as u16;
        let about = pixels.map(|cell| (middle(cell.left, cell.right), middle(cell.top, cell.bottom)));
        self.look(Command::Zoom(steps, about));
    }

    fn set_speed(&mut self, number: usize) {
        self.speed = Speed::numbered(number);
        self.player.obey(Command::Speed(number));
    }

    /// Pauses, but lets a short step that was typed just before finish.
    pub(super) fn hold_still(&mut self) {
        let is_seeking = self.player.scene().target.is_some();
        self.player.obey(if is_seeking { Command::Pause } else { Command::Step(0.into()) });
    }

    /// Pauses, and zooms in until each cell can be seen.
    fn start_drawing(&mut self) {
        self.hold_still();
        let too_small = |from: u16| CELL_WIDTHS.iter().filter(|width| (from..BLOCK).contains(width)).count() as i32;
        let steps = match self.player.viewport().zoom {
            Zoom::In(width) => too_small(width),
            Zoom::Out(level) => too_small(1).saturating_add_unsigned(level),
        };
        self.player.obey(Command::Zoom(steps, None));
        let viewport = self.player.viewport();
        (self.cursor, self.is_welcoming) =
            (Some(viewport.cell_at(viewport.width / 2, viewport.height / 2).into()), false);
        self.go(0, 0, false);
    }

    fn toggle(&mut self) {
        self.go(0, 0, false);
        if let Some(cursor) = self.cursor.clone() {
            self.player.obey(Command::Touch(cursor, self.pen));
        }
    }

    /// `choose` is given the present state and the rule's last.
    fn choose_pen(&mut self, choose: impl Fn(usize, usize) -> usize) {
        let last = self.player.scene().rule.states() - 1;
        match choose(self.pen.into(), last) {
            pen if pen <= last => self.pen = pen as u8,
            _ => self.fail(&format!("this rule has no state above {last}")),
        }
    }
}
