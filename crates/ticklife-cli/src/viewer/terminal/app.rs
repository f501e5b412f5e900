//! What the viewer knows besides the player's frame, and how its parts share the screen.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use anyhow::Result;
use ratatui::layout::Rect;
use ticklife::Settings;
use ticklife::format::ReadOptions;
use ticklife::table::counted;
use ticklife_player::{Command, Frame, Notice, Opened, Place, Player, Screen, Speed};
use tui_input::Input;

use super::canvas;
use super::colours::{Depth, Paint};
use super::messages::{Control, Message};
use crate::console;
use crate::viewer::drafts::{Draft, DraftFolder, DraftWriter};
use crate::viewer::host::new_player;

/// A window with fewer rows has one line of text and not two.
const ROOMY_HEIGHT: u16 = 8;
/// The most characters that are shown of a name, a comment or a message.
const LONGEST_TEXT: usize = 2000;

pub(super) struct App {
    pub player: Player,
    pub sender: Sender<Message>,
    pub read_options: ReadOptions,
    pub depth: Depth,
    pub frame: Option<Frame>,
    /// Where the cells are.
    pub canvas: Rect,
    pub dialog: Option<Dialog>,
    /// Shown until the next key.
    pub notice: Option<Notice>,
    /// Whether nothing has been opened or drawn yet.
    pub is_welcoming: bool,
    pub speed: Speed,
    pub is_dark: bool,
    pub follows: bool,
    /// Set while the keys draw.
    pub cursor: Option<Place>,
    /// The state that is drawn.
    pub pen: u8,
    pub gesture: Option<Gesture>,
    /// The file that each pattern was last saved in, by its opening.
    pub saved_paths: HashMap<u64, PathBuf>,
    pub draft_writer: DraftWriter,
    /// The drafts that earlier viewers left, until they are opened.
    pub old_drafts: Vec<Draft>,
    /// While a file is being written, whether to quit afterwards.
    pub saving: Option<bool>,
    /// What to do once the message in hand has been dealt with.
    pub control: Option<Control>,
}

pub(super) enum Dialog {
    /// With the first line that is shown.
    Reading(Page, usize),
    Typing(Purpose, Input),
    Asking(Question),
}

#[derive(Clone, Copy)]
pub(super) enum Page {
    Help,
    Notes,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Generation,
    /// `chosen` counts among the [`App::suggestions`].
    Open {
        chosen: Option<usize>,
    },
    Save {
        then_quit: bool,
    },
}

pub(super) enum Question {
    Quit,
    Overwrite { path: PathBuf, then_quit: bool },
    Discard(Box<Opened>),
}

impl Dialog {
    pub fn typing(purpose: Purpose, text: &str) -> Self {
        Self::Typing(purpose, text.into())
    }
}

/// What a held button of the mouse is doing.
#[derive(Clone, Copy)]
pub(super) enum Gesture {
    Drawing,
    /// The character that it was last over.
    Panning(u16, u16),
}

impl App {
    pub fn new(
        opened: Opened,
        settings: Settings,
        read_options: ReadOptions,
        drafts: DraftFolder,
        depth: Depth,
        sender: Sender<Message>,
    ) -> Result<Self> {
        let is_welcoming = opened.document.pattern.is_empty() && opened.source.is_none();
        let warnings = opened.document.warnings.clone();
        let (mut player, complaints) = (new_player(opened, settings)?, sender.clone());
        player.set_cell_widths(canvas::CELL_WIDTHS);
        let mut app = Self {
            player,
            sender,
            read_options,
            depth,
            frame: None,
            canvas: Rect::ZERO,
            dialog: None,
            notice: None,
            is_welcoming,
            speed: Speed::default(),
            is_dark: true,
            follows: false,
            cursor: None,
            pen: 1,
            gesture: None,
            saved_paths: HashMap::new(),
            old_drafts: drafts.list(),
            draft_writer: DraftWriter::start(drafts, move |why| drop(complaints.send(Message::DraftFailed(why))))?,
            saving: None,
            control: None,
        };
        warnings.iter().for_each(|warning| app.add_note(&warning.to_string()));
        if !app.old_drafts.is_empty() {
            app.add_note(&format!(
                "press o to open {} from before",
                counted(app.old_drafts.len() as u64, "unsaved drawing")
            ));
        }
        Ok(app)
    }

    pub fn receive(&mut self, message: Message) -> Option<Control> {
        match message {
            Message::Input(event) => self.handle(event),
            Message::Opened(opened) => self.finish_opening(opened),
            Message::Saved(saved) => self.finish_saving(saved),
            Message::DraftFailed(why) => self.fail(&why),
            Message::Control(control) => self.control = Some(control),
        }
        self.control.take()
    }

    /// Takes the player's drafts, its notices and its newest frame, and says whether there is anything new to show.
    pub fn take_from_player(&mut self) -> bool {
        self.draft_writer.keep(self.player.take_draft_changes());
        let notices = self.player.take_notices();
        for Notice { text, is_error } in &notices {
            if *is_error { self.fail(text) } else { self.add_note(text) }
        }
        let Some(frame) = self.player.frame() else { return !notices.is_empty() };
        self.pen = self.pen.min((frame.scene.rule.states() - 1) as u8);
        (self.follows, self.frame) = (frame.follows, Some(frame));
        true
    }

    pub fn note(&mut self, text: &str) {
        self.notice = Some(Notice { text: harmless(text), is_error: false });
    }

    /// Keeps the notice that is showing, as a file may bring several warnings.
    pub fn add_note(&mut self, text: &str) {
        match &mut self.notice {
            Some(notice) => notice.text = harmless(&format!("{}; {text}", notice.text)),
            None => self.note(text),
        }
    }

    pub fn fail(&mut self, text: &str) {
        self.notice = Some(Notice { text: harmless(text), is_error: true });
    }

    /// Also tells the player of a new size.
    pub fn draw(&mut self, screen: &mut ratatui::Frame) {
        let area = screen.area();
        let text_rows = if area.height >= ROOMY_HEIGHT { 2 } else { area.height.min(1) };
        let cells = Rect { height: area.height - text_rows, ..area };
        if cells != self.canvas {
            self.canvas = cells;
            let (width, height) = canvas::pixel_at(cells.width.max(1), cells.height.max(1));
            self.player.obey(Command::Resize(Screen { width, height, fitted_cell: canvas::BLOCK }));
            self.take_from_player();
        }
        let Some(frame) = self.frame.as_ref().filter(|_| !area.is_empty()) else { return };
        let paint = Paint::new(self.depth, &frame.palette);
        canvas::draw(frame, &paint, self.cursor.as_ref(), cells, screen.buffer_mut());
        let above = self.draw_bars(frame, &paint, cells, screen);
        let scroll = self.draw_card(frame, &paint, above, screen.buffer_mut());
        if let Some(Dialog::Reading(_, first_line)) = &mut self.dialog {
            *first_line = scroll;
        }
    }
}

/// Text from a file or a paste, made fit to show.
pub(super) fn harmless(text: &str) -> String {
    let (shown, rest) = text.split_at(text.char_indices().nth(LONGEST_TEXT).map_or(text.len(), |(end, _)| end));
    console::escaped(&shown.replace('\t', " ")) + if rest.is_empty() { "" } else { "…" }
}
