//! What the handlers of requests share, and the thread that drives the player for them.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};

use anyhow::{Context, Result};
use axum::extract::ws::Message;
use ticklife::Rule;
use ticklife::format::ReadOptions;
use ticklife_player::{FrameEncoder, Inspection, Notice, Player};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use crate::viewer::host;

pub(super) const LARGEST_UPLOAD: usize = 64 << 20;

type Job = Box<dyn FnOnce(&mut Viewer) + Send>;

pub(super) struct Site {
    jobs: Sender<Job>,
    /// The first part of every path.
    pub token: String,
    pub read_options: ReadOptions,
}

/// What the player's thread owns.
pub(super) struct Viewer {
    pub player: Player,
    /// The player has one view, so it plays to the page that connected last.
    pub page: Option<Page>,
    /// The rules that were uploaded on their own, the latest first. No folder has them, yet later uploads may name them.
    pub rules: Vec<Rule>,
    /// The edition of the pattern that the page last saved.
    pub saved_edition: u64,
}

pub(super) struct Page {
    pub messages: UnboundedSender<Message>,
    pub encoder: FrameEncoder,
    /// The page asks for each frame, so a slow one sees the newest state and skips the rest.
    pub frames_wanted: u8,
}

impl Site {
    pub fn new(player: Player, token: String, read_options: ReadOptions) -> Result<Self> {
        let (jobs, queue) = channel();
        let viewer = Viewer { player, page: None, rules: Vec::new(), saved_edition: 0 };
        std::thread::Builder::new().name("player".into()).spawn(move || viewer.run(&queue))?;
        Ok(Self { jobs, token, read_options })
    }

    /// Has `job` done between two of the player's slices of work, after all earlier jobs.
    pub fn order(&self, job: impl FnOnce(&mut Viewer) + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }

    /// As [`Self::order`], for a job that has an answer.
    pub async fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut Viewer) -> T + Send + 'static) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        self.order(move |viewer| drop(sender.send(job(viewer))));
        answer.await.context("the viewer stopped at a fault of its own")
    }

    /// Does `job` on a thread of its own, with the cells that [`Player::inspect`] gives.
    pub async fn inspect<T: Send + 'static>(
        &self,
        wants_selection: bool,
        job: impl FnOnce(Inspection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let inspection = self.ask(move |viewer| viewer.player.inspect(wants_selection)).await?;
        tokio::task::spawn_blocking(|| job(inspection)).await?
    }
}

impl Viewer {
    /// With no page open there is nobody to tell.
    pub fn tell(&self, text: String, is_error: bool) {
        let notice = serde_json::to_string(&Notice { text, is_error }).unwrap_or_default();
        let _ = self.page.as_ref().map(|page| page.messages.send(Message::text(notice)));
    }

    fn run(mut self, jobs: &Receiver<Job>) {
        loop {
            match jobs.recv_timeout(host::idle_time(&self.player)) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.into_iter().chain(jobs.try_iter()).for_each(|job| job(&mut self)),
            }
            host::run_slice(&mut self.player);
            self.player.take_notices().into_iter().for_each(|notice| self.tell(notice.text, notice.is_error));
            if let Some(page) = self.page.as_mut().filter(|page| page.frames_wanted > 0)
                && let Some(frame) = self.player.frame()
            {
                page.frames_wanted -= 1;
                let _ = page.messages.send(Message::binary(page.encoder.encode(&frame)));
            }
        }
    }
}
