//! The websocket. The page sends commands as text. Notices come back as text, and frames as bytes.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use ticklife_player::{Command, FrameEncoder};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::site::{Page, Site, Viewer};

/// Room for a selection in the deepest macrocell.
const LARGEST_MESSAGE: usize = 1 << 20;
/// Tells the page not to reconnect by itself.
const REPLACED: u16 = 4000;
/// One frame can be on its way while the one before is being shown.
const MOST_FRAMES_WANTED: u8 = 2;

pub(super) async fn connect(State(site): State<Arc<Site>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).on_upgrade(|mut socket| async move {
        let (messages, mut replies) = unbounded_channel();
        site.order(|viewer| viewer.page = Some(Page { messages, encoder: FrameEncoder::default(), frames_wanted: 0 }));
        let (code, reason) = converse(&site, &mut socket, &mut replies).await;
        if !replies.is_closed() {
            // Doubling steps must not eat the memory with nobody watching.
            site.order(|viewer| viewer.player.obey(Command::Pause));
        }
        let _ = socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
    })
}

/// Returns why the talk ended.
async fn converse(
    site: &Site,
    socket: &mut WebSocket,
    replies: &mut UnboundedReceiver<Message>,
) -> (u16, &'static str) {
    loop {
        tokio::select! {
            biased;
            message = socket.recv(), if !replies.is_closed() => match message {
                Some(Ok(Message::Text(text))) => site.order(move |viewer| obey(viewer, &text)),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                Some(Ok(Message::Binary(_))) => return (close_code::UNSUPPORTED, "commands are text"),
                Some(Err(_)) => return (close_code::SIZE, "the message is damaged, or over 1 MiB"),
                Some(Ok(Message::Close(_))) | None => return (close_code::NORMAL, ""),
            },
            reply = replies.recv() => {
                let Some(reply) = reply else { return (REPLACED, "another page has connected") };
                if socket.send(reply).await.is_err() {
                    return (close_code::NORMAL, "");
                }
            }
        }
    }
}

fn obey(viewer: &mut Viewer, text: &str) {
    if let (r#""want""#, Some(page)) = (text, &mut viewer.page) {
        page.frames_wanted = MOST_FRAMES_WANTED.min(page.frames_wanted + 1);
        return;
    }
    match serde_json::from_str(text) {
        Ok(command) => viewer.player.obey(command),
        Err(error) => viewer.tell(format!("the page sent a command that is not known: {error}"), true),
    }
}
