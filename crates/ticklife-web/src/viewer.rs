//! The player as one page sees it.

use std::sync::atomic::AtomicBool;

use anyhow::Result;
use serde::Deserialize;
use ticklife::format::ReadOptions;
use ticklife_player::{Notice, Player};

use crate::wire::FrameEncoder;

/// One frame can be on its way while the one before is being shown.
const MOST_FRAMES_WANTED: u8 = 2;

pub struct Viewer {
    pub player: Player,
    /// They gain the rules that are uploaded on their own, which no folder has.
    pub(crate) read_options: ReadOptions,
    notices: Vec<Notice>,
    encoder: FrameEncoder,
    /// The page asks for each frame, so a slow one sees the newest state and skips the rest.
    frames_wanted: u8,
}

/// What goes to the page unasked.
pub enum Message {
    /// As JSON.
    Notice(String),
    Frame(Vec<u8>),
}

/// The slow part of a request, which needs no viewer and so may run on another thread. The flag cancels it.
pub type Job = Box<dyn FnOnce(&AtomicBool) -> Result<Reply> + Send>;

/// The last part of a request, which gives the bytes of its answer.
pub type Reply = Box<dyn FnOnce(&mut Viewer) -> Result<Vec<u8>> + Send>;

/// What may follow the name of a request, as in `save?format=png&dark=true`. Numbers are in hexadecimal.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Query {
    /// What to call an uploaded file.
    pub name: Option<String>,
    /// The draft that it is.
    pub draft: Option<String>,
    /// Where to go in it.
    pub bookmark: Option<String>,
    /// The rule of a pattern that names none, or that a program is checked against.
    pub rule: Option<String>,
    pub edges: String,
    pub format: String,
    pub dark: bool,
    /// The generation that is meant, if that may not be the present one.
    pub generation: Option<String>,
}

impl Viewer {
    pub fn new(player: Player, read_options: ReadOptions) -> Self {
        Self { player, read_options, notices: Vec::new(), encoder: FrameEncoder::default(), frames_wanted: 0 }
    }

    /// Begins again with a page that has seen nothing.
    pub fn connect(&mut self) {
        (self.encoder, self.frames_wanted) = (FrameEncoder::default(), 0);
    }

    /// Takes one of the player's commands as JSON, or `"want"`, which asks for a frame.
    pub fn obey(&mut self, text: &str) {
        if text == r#""want""# {
            self.frames_wanted = MOST_FRAMES_WANTED.min(self.frames_wanted + 1);
            return;
        }
        match serde_json::from_str(text) {
            Ok(command) => self.player.obey(command),
            Err(error) => self.tell(format!("the page sent a command that is not known: {error}"), true),
        }
    }

    pub fn tell(&mut self, text: String, is_error: bool) {
        self.notices.push(Notice { text, is_error });
    }

    pub fn take_messages(&mut self) -> Vec<Message> {
        let notices = self.notices.drain(..).chain(self.player.take_notices());
        let mut messages =
            Vec::from_iter(notices.flat_map(|notice| serde_json::to_string(&notice)).map(Message::Notice));
        if self.frames_wanted > 0
            && let Some(frame) = self.player.frame()
        {
            self.frames_wanted -= 1;
            messages.push(Message::Frame(self.encoder.encode(&frame)));
        }
        messages
    }
}

/// A job whose answer changes nothing in the viewer.
pub(crate) fn answering(work: impl FnOnce(&AtomicBool) -> Result<Vec<u8>> + Send + 'static) -> Job {
    Box::new(|cancel| work(cancel).map(|answer| Box::new(|_: &mut Viewer| Ok(answer)) as Reply))
}
