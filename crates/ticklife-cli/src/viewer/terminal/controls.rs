//! What the keys and the mouse do while no dialog is open.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ticklife::picture::Zoom;

use super::Control;
use super::app::{App, Gesture};
use super::canvas::{BLOCK, CELL_WIDTHS, CHARACTER, has_blocks, pixel_at, pixels_of};
use super::dialogs::{Dialog, Page, Purpose, Question};
use crate::viewer::player::{Action, Look, Speed, Theme};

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
                if matches!(dialog, Some(Dialog::Asking(Question::Quit))) || !self.has_unsaved_edits() {
                    self.control = Some(Control::End(super::Ending::Interrupted));
                } else {
                    self.dialog = Some(Dialog::Asking(Question::Quit));
                }
            }
            (KeyCode::Char(letter @ ('z' | 'l')), dialog) if is_control => {
                self.control = Some(if letter == 'z' { Control::SuspendJob } else { Control::Retake });
                self.dialog = dialog;
            }
            (_, Some(dialog)) => self.dialog = self.answer(dialog, key),
            (KeyCode::Char('r'), None) if is_control => self.edit(Action::Redo),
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
            Char(' ') => self.player.act(Action::PlayOrPause),
            Char('.' | 'n') => self.player.act(Action::Step(1.into())),
            Char(',' | 'b') => self.player.act(Action::Step((-1).into())),
            Home => self.player.act(Action::Scrub(0.0)),
            End => self.player.act(Action::GoToFurthest),
            Char('g') => self.dialog = Some(Dialog::typing(Purpose::Generation, "")),
            Char(']') => self.set_speed(self.speed.rung() + 1),
            Char('[') => self.set_speed(self.speed.rung().saturating_sub(1)),

            Left | Char('h' | 'H') => self.go(-1, 0, is_far),
            Right | Char('l' | 'L') => self.go(1, 0, is_far),
            Up | Char('k' | 'K') => self.go(0, -1, is_far),
            Down | Char('j' | 'J') => self.go(0, 1, is_far),
            Char('+' | '=') => self.zoom(1),
            Char('-' | '_') => self.zoom(-1),
            Char('f') => self.look(Look::Fit),
            Char('e') => self.player.act(Action::FitWithoutShips),
            Char('F') => {
                self.follows = !self.follows;
                self.look(Look::Follow(self.follows));
            }
            Char('t') => {
                self.theme = if self.theme == Theme::Dark { Theme::Light } else { Theme::Dark };
                self.look(Look::Theme(self.theme));
            }

            Char('d') | Esc if self.cursor.is_some() => self.cursor = None,
            Esc => self.player.act(Action::Pause),
            Char('d' | 'x') | Enter if self.cursor.is_none() => self.start_drawing(),
            Char('x') | Enter => self.toggle(),
            Char(digit @ '1'..='9') => self.choose_pen(|_, _| usize::from(digit as u8 - b'0')),
            Tab => self.choose_pen(|pen, last| pen % last + 1),
            BackTab => self.choose_pen(|pen, last| if pen == 1 { last } else { pen - 1 }),
            Char('u') => self.edit(Action::Undo),
            Char('U') => self.edit(Action::Redo),

            Char('o') => self.dialog = Some(Dialog::typing(Purpose::Open { chosen: None }, "")),
            Char('s') => self.dialog = Some(self.ask_for_path(false)),
            Char('i') => self.dialog = Some(Dialog::Reading(Page::Notes, 0)),
            Char('?') | F(1) => self.dialog = Some(Dialog::Reading(Page::Help, 0)),
            Char('q') => self.quit(),
            _ => {}
        }
    }

    fn use_mouse(&mut self, mouse: MouseEvent) {
        let (column, row) = (mouse.column, mouse.row);
        let (viewport, (x, y)) = (self.player.viewport(), pixel_at(column, row));
        let is_on_canvas = self.canvas.contains((column, row).into());
        match (mouse.kind, self.gesture) {
            (MouseEventKind::Down(MouseButton::Left), _) if is_on_canvas && has_blocks(&viewport) => {
                let place = viewport.cell_at(x, y);
                self.cursor.iter_mut().for_each(|cursor| *cursor = place.clone());
                (self.gesture, self.notice, self.is_welcoming) = (Some(Gesture::Drawing), None, false);
                self.edit(Action::Touch(place, self.pen));
            }
            (MouseEventKind::Down(button), _) if is_on_canvas => {
                self.gesture = Some(Gesture::Panning(column, row));
                if button == MouseButton::Left {
                    self.note("drag to pan; to draw, zoom in or press d");
                }
            }
            (MouseEventKind::Drag(_), Some(Gesture::Drawing)) if is_on_canvas => {
                self.edit(Action::Drag(vec![viewport.cell_at(x, y)]));
            }
            (MouseEventKind::Drag(_), Some(Gesture::Panning(from_column, from_row))) => {
                (self.gesture, self.notice) = (Some(Gesture::Panning(column, row)), None);
                self.pan(i32::from(from_column) - i32::from(column), i32::from(from_row) - i32::from(row));
            }
            (MouseEventKind::Up(_), _) => self.gesture = None,
            (MouseEventKind::ScrollUp, None) => self.look(Look::Zoom(1, Some((x, y)))),
            (MouseEventKind::ScrollDown, None) => self.look(Look::Zoom(-1, Some((x, y)))),
            (MouseEventKind::ScrollLeft, None) => self.pan(-2, 0),
            (MouseEventKind::ScrollRight, None) => self.pan(2, 0),
            _ => {}
        }
    }

    /// A cursor that the change leaves out of sight comes to the middle.
    fn look(&mut self, look: Look) {
        self.player.look(look);
        let viewport = self.player.viewport();
        if let Some(cursor) = self.cursor.as_mut().filter(|cursor| pixels_of(cursor, &viewport).is_none()) {
            *cursor = viewport.cell_at(viewport.width / 2, viewport.height / 2);
        }
    }

    fn pan(&mut self, columns: i32, rows: i32) {
        self.look(Look::Pan(columns * i32::from(CHARACTER.0), rows * i32::from(CHARACTER.1)));
    }

    /// Moves the cursor, or else the view.
    fn go(&mut self, dx: i32, dy: i32, is_far: bool) {
        if let Some((x, y)) = self.cursor.take() {
            let cells = if is_far { STRIDE.into() } else { 1 };
            let place = (x + dx * cells, y + dy * cells);
            let board = self.frame.as_ref().and_then(|frame| frame.scene.topology.bounds());
            let place = match board {
                Some(board) => (place.0.clamp(board.left, board.right), place.1.clamp(board.top, board.bottom)),
                None => place,
            };
            self.player.look(Look::Reveal(place.clone()));
            self.cursor = Some(place);
        } else {
            let part = |characters: u16| i32::from((characters / if is_far { 2 } else { STRIDE }).max(1));
            self.pan(dx * 2 * part(self.canvas.width / 2), dy * part(self.canvas.height));
        }
    }

    /// About the cursor, or else the middle.
    fn zoom(&mut self, steps: i32) {
        let pixels = self.cursor.as_ref().and_then(|cursor| pixels_of(cursor, &self.player.viewport()));
        let middle = |start: i32, end: i32| (start.midpoint(end)).max(0) as u16;
        let about = pixels.map(|cell| (middle(cell.left, cell.right), middle(cell.top, cell.bottom)));
        self.look(Look::Zoom(steps, about));
    }

    fn set_speed(&mut self, rung: usize) {
        self.speed = Speed::on_rung(rung);
        self.player.act(Action::Speed(self.speed));
    }

    /// Pauses, but lets a short step that was typed just before finish.
    pub(super) fn hold_still(&self) {
        let is_seeking = self.frame.as_ref().is_some_and(|frame| frame.scene.target.is_some());
        self.player.act(if is_seeking { Action::Pause } else { Action::Step(0.into()) });
    }

    /// Pauses, and zooms in until each cell can be seen.
    fn start_drawing(&mut self) {
        self.hold_still();
        let too_small = |from: u16| CELL_WIDTHS.iter().filter(|width| (from..BLOCK).contains(width)).count() as i32;
        let steps = match self.player.viewport().zoom {
            Zoom::In(width) => too_small(width),
            Zoom::Out(level) => too_small(1).saturating_add_unsigned(level),
        };
        self.player.look(Look::Zoom(steps, None));
        let viewport = self.player.viewport();
        (self.cursor, self.is_welcoming) = (Some(viewport.cell_at(viewport.width / 2, viewport.height / 2)), false);
        self.go(0, 0, false);
    }

    fn toggle(&mut self) {
        self.go(0, 0, false);
        if let Some(cursor) = self.cursor.clone() {
            self.edit(Action::Touch(cursor, self.pen));
        }
    }

    fn edit(&mut self, action: Action) {
        self.has_edited = true;
        self.player.act(action);
    }

    /// `choose` is given the present state and the rule's last.
    fn choose_pen(&mut self, choose: impl Fn(usize, usize) -> usize) {
        let last = self.frame.as_ref().map_or(1, |frame| frame.scene.rule.states() - 1);
        match choose(self.pen.into(), last) {
            pen if pen <= last => self.pen = pen as u8,
            _ => self.fail(&format!("this rule has no state above {last}")),
        }
    }
}
