//! The websocket. The page sends commands as text. Notices come back as text, and frames as bytes.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use ticklife_player::Command;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::site::Site;

/// Room for a selection in the deepest macrocell.
const LARGEST_MESSAGE: usize = 1 << 20;
/// Tells the page not to reconnect by itself.
const REPLACED: u16 = 4000;

pub(super) async fn connect(State(site): State<Arc<Site>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).on_upgrade(|mut socket| async move {
        let (messages, mut replies) = unbounded_channel();
        site.order(|host| {
            host.page = Some(messages);
            host.viewer.connect();
        });
        let (code, reason) = converse(&site, &mut socket, &mut replies).await;
        if !replies.is_closed() {
            // Doubling steps must not eat the memory with nobody watching.
            site.order(|host| host.viewer.player.obey(Command::Pause));
        }
        let _ = socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
    })
}

/// Returns why the talk ended.
async fn converse(
    site: &Site,
    socket: &mut WebSocket,
    replies: &mut UnboundedReceiver<ticklife_web::Message>,
) -> (u16, &'static str) {
    loop {
        tokio::select! {
            biased;
            message = socket.recv(), if !replies.is_closed() => match message {
                Some(Ok(Message::Text(text))) => site.order(move |host| host.viewer.obey(&text)),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                Some(Ok(Message::Binary(_))) => return (close_code::UNSUPPORTED, "commands are text"),
                Some(Err(_)) => return (close_code::SIZE, "the message is damaged, or over 1 MiB"),
                Some(Ok(Message::Close(_))) | None => return (close_code::NORMAL, ""),
            },
            reply = replies.recv() => {
                let reply = match reply {
                    Some(ticklife_web::Message::Notice(json)) => Message::text(json),
                    Some(ticklife_web::Message::Frame(bytes)) => Message::binary(bytes),
                    None => return (REPLACED, "another page has connected"),
                };
                if socket.send(reply).await.is_err() {
                    return (close_code::NORMAL, "");
                }
            }
        }
    }
}
