//! The websocket. The player has one view, so the page that connected last is the one that it plays to.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::frames::Encoder;
use super::{Site, messages};
use crate::viewer::player::{Action, Event};

/// Room for a selection in the deepest macrocell.
const LARGEST_MESSAGE: usize = 1 << 20;
/// Tells the page not to reconnect by itself.
const REPLACED: u16 = 4000;

/// The page that the player's events go to. It asks for each frame, so they cannot pile up.
#[derive(Default)]
pub(super) struct Audience(Mutex<Option<UnboundedSender<Event>>>);

impl Audience {
    pub fn tell(&self, event: Event) {
        // With no page open there is nobody to tell.
        let _ = self.page().as_ref().map(|page| page.send(event));
    }

    fn replace(&self) -> UnboundedReceiver<Event> {
        let (sender, events) = unbounded_channel();
        *self.page() = Some(sender);
        events
    }

    fn page(&self) -> MutexGuard<'_, Option<UnboundedSender<Event>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) async fn connect(State(site): State<Arc<Site>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).on_upgrade(|mut socket| async move {
        let mut events = site.audience.replace();
        let (code, reason) = converse(&site, &mut socket, &mut events).await;
        if !events.is_closed() {
            // Doubling steps must not eat the memory with nobody watching.
            site.player.act(Action::Pause);
        }
        let _ = socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
    })
}

/// Returns why the talk ended.
async fn converse(site: &Site, socket: &mut WebSocket, events: &mut UnboundedReceiver<Event>) -> (u16, &'static str) {
    let mut encoder = Encoder::default();
    loop {
        let reply = tokio::select! {
            biased;
            message = socket.recv(), if !events.is_closed() => match message {
                Some(Ok(Message::Text(text))) => match messages::obey(&site.player, &text) {
                    Ok(()) => continue,
                    Err(error) => Event::Error(format!("{error:#}")),
                },
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                Some(Ok(Message::Binary(_))) => return (close_code::UNSUPPORTED, "commands are text"),
                Some(Err(_)) => return (close_code::SIZE, "the message is damaged, or over 1 MiB"),
                Some(Ok(Message::Close(_))) | None => return (close_code::NORMAL, ""),
            },
            event = events.recv() => match event {
                Some(event) => event,
                None => return (REPLACED, "another page has connected"),
            },
        };
        if socket.send(encoder.encode(reply)).await.is_err() {
            return (close_code::NORMAL, "");
        }
    }
}
