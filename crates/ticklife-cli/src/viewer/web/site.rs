//! What the handlers of requests share, and the thread that drives the player for them.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};

use anyhow::{Context, Result};
use ticklife_web::{Message, Viewer};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use crate::viewer::drafts::{DraftFolder, DraftWriter, state_folder};
use crate::viewer::host::clock;

type Order = Box<dyn FnOnce(&mut Host) + Send>;

pub(super) struct Site {
    orders: Sender<Order>,
    /// The first part of every path.
    pub token: String,
    pub state_folder: PathBuf,
}

/// What the player's thread owns.
pub(super) struct Host {
    pub viewer: Viewer,
    /// The player has one view, so it plays to the page that connected last.
    pub page: Option<UnboundedSender<Message>>,
    /// It is taken when the program ends.
    pub drafts: Option<DraftWriter>,
}

impl Site {
    pub fn new(viewer: Viewer, token: String) -> Result<Self> {
        let ((orders, queue), state_folder) = (channel::<Order>(), state_folder());
        let complaints = orders.clone();
        let complain = move |text| drop(complaints.send(Box::new(|host| host.viewer.tell(text, true))));
        let drafts = Some(DraftWriter::start(DraftFolder::within(&state_folder), complain)?);
        std::thread::Builder::new()
            .name("player".into())
            .spawn(move || Host { viewer, page: None, drafts }.run(&queue))?;
        Ok(Self { orders, token, state_folder })
    }

    /// Has `order` carried out between two of the player's slices of work, after all earlier ones.
    pub fn order(&self, order: impl FnOnce(&mut Host) + Send + 'static) {
        let _ = self.orders.send(Box::new(order));
    }

    /// As [`Self::order`], for one that has an answer.
    pub async fn ask<T: Send + 'static>(&self, order: impl FnOnce(&mut Host) -> T + Send + 'static) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        self.order(move |host| drop(sender.send(order(host))));
        answer.await.context("the viewer stopped at a fault of its own")
    }
}

impl Host {
    pub fn keep_drafts(&mut self) {
        self.drafts.iter().for_each(|drafts| drafts.keep(self.viewer.player.take_draft_changes()));
    }

    fn run(mut self, orders: &Receiver<Order>) {
        loop {
            match orders.recv_timeout(self.viewer.player.idle_time(clock())) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.into_iter().chain(orders.try_iter()).for_each(|order| order(&mut self)),
            }
            self.keep_drafts();
            self.viewer.player.run_slice(clock);
            for message in self.viewer.take_messages() {
                // With no page open there is nobody to tell.
                let _ = self.page.as_ref().map(|page| page.send(message));
            }
        }
    }
}
