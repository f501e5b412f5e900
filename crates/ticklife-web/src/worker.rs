//! The viewer's host in a browser. `site/worker.js` calls it with the page's messages, and lends it a clock.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ticklife::Settings;
use ticklife::format::{Document, ReadOptions};
use ticklife_player::{Edition, Opened, Player};
use wasm_bindgen::prelude::*;

use crate::buffer::self_contained;
use crate::viewer::{Message, Viewer};
use crate::{link, request};

/// For the engine, and for a pattern that is being read. The history and the undos are bounded by this too.
const MEMORY: usize = 256 << 20;

#[wasm_bindgen]
extern "C" {
    /// The page, as the worker's script presents it. Bytes that it is given last only for the call.
    pub type Page;

    /// In milliseconds.
    #[wasm_bindgen(method)]
    fn now(this: &Page) -> f64;
    #[wasm_bindgen(method)]
    fn notice(this: &Page, json: &str);
    #[wasm_bindgen(method)]
    fn frame(this: &Page, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = keepDraft)]
    fn keep_draft(this: &Page, draft: &str, title: Option<&str>, file: &[u8]);
    #[wasm_bindgen(method, js_name = removeDraft)]
    fn remove_draft(this: &Page, draft: &str);
    #[wasm_bindgen(method, js_name = keepEdition)]
    fn keep_edition(this: &Page, title: Option<&str>, file: &[u8]);
    #[wasm_bindgen(method, js_name = keepBookmark)]
    fn keep_bookmark(this: &Page, bookmark: Option<&str>, draft: Option<&str>);
}

#[wasm_bindgen]
pub struct Host {
    viewer: Viewer,
    page: Page,
    /// What the page has stored for a reload.
    kept: Arc<Edition>,
}

#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(constructor)]
    pub fn new(page: Page, seed: u64) -> Result<Self, String> {
        let (mut settings, mut read_options) = (Settings::default(), ReadOptions::default());
        (settings.memory, read_options.memory) = (Some(MEMORY), Some(MEMORY));
        let player =
            Player::new(Opened::new(Document::default(), None), settings, seed).map_err(|error| error.to_string())?;
        Ok(Self { kept: player.edition().clone(), viewer: Viewer::new(player, read_options), page })
    }

    pub fn obey(&mut self, command: &str) {
        self.viewer.obey(command);
    }

    pub fn answer(&mut self, request: &str, body: Vec<u8>) -> Result<Vec<u8>, String> {
        let reply = request::begin(&mut self.viewer, request, body).and_then(|job| job(&AtomicBool::new(false)));
        reply.and_then(|reply| reply(&mut self.viewer)).map_err(|error| format!("{error:#}"))
    }

    /// Works for a slice of time, and returns the milliseconds until there is more to do.
    pub fn work(&mut self) -> f64 {
        let clock = || Duration::from_secs_f64(self.page.now() / 1e3);
        self.viewer.player.run_slice(clock);
        for message in self.viewer.take_messages() {
            match message {
                Message::Notice(json) => self.page.notice(&json),
                Message::Frame(bytes) => self.page.frame(&bytes),
            }
        }
        self.viewer.player.idle_time(clock()).as_secs_f64() * 1e3
    }

    /// Gives the page what it must store: the drafts, and what a reload needs.
    pub fn keep(&mut self) {
        let hex = |draft: u64| format!("{draft:x}");
        let (changes, present) = (self.viewer.player.take_draft_changes(), self.viewer.player.edition().clone());
        let (mut present_file, mut are_all_kept) = (None, true);
        for (draft, edition) in changes.written {
            let document = edition.document();
            let file = self_contained(&document);
            match &file {
                Ok(_) if document.pattern.is_empty() => self.page.remove_draft(&hex(draft)),
                Ok(file) => self.page.keep_draft(&hex(draft), edition.title.as_deref(), file),
                Err(error) => {
                    self.viewer.tell(format!("save your edits, which the browser cannot keep: {error}"), true)
                }
            }
            are_all_kept &= file.is_ok();
            if Arc::ptr_eq(&edition, &present) {
                present_file = Some(file);
            }
        }
        changes.removed.into_iter().filter(|_| are_all_kept).for_each(|draft| self.page.remove_draft(&hex(draft)));
        if !Arc::ptr_eq(&self.kept, &present) {
            // After a reload an empty file brings back nothing, which is better than an older pattern.
            let file = present_file.unwrap_or_else(|| self_contained(&present.document())).unwrap_or_default();
            self.page.keep_edition(present.title.as_deref(), &file);
        }
        let draft = self.viewer.player.has_unsaved_edits().then(|| hex(present.draft));
        self.page.keep_bookmark(link::write_bookmark(&self.viewer.player.bookmark()).ok().as_deref(), draft.as_deref());
        self.kept = present;
    }
}
