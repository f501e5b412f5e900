//! The browser viewer's server. The page is in `page/`, and is compiled into the program.
//!
//! Commands and frames travel over a websocket. Whatever is large, or has an answer of its own, is an HTTP request.
//! Both are private to the page, which always comes from the same build, so either may change freely.

mod assets;
mod downloads;
mod guard;
mod refusal;
mod site;
mod socket;
mod uploads;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use ticklife::Settings;
use ticklife::format::{Document, ReadOptions};
use ticklife_player::{Opened, Player};

use super::host::random_number;
use site::{LARGEST_UPLOAD, Site};

pub struct Server {
    listener: TcpListener,
    port: u16,
    site: Arc<Site>,
}

impl Server {
    /// Listens on the loopback address. Port 0 is any that is free.
    pub fn new(port: u16, opened: Opened, settings: Settings, read_options: ReadOptions) -> Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("cannot listen on port {port}"))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a token: {error}"))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let site = Site::new(Player::new(opened, settings, random_number())?, token, read_options)?.into();
        Ok(Self { port: listener.local_addr()?.port(), listener, site })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.site.token)
    }

    /// Serves until `stop` is set. Returns the pattern if it has edits that were not saved.
    pub fn run(self, stop: &AtomicBool) -> Result<Option<Document>> {
        let routes = Router::new()
            .route("/{token}", get(assets::add_slash))
            .route("/{token}/", get(assets::page))
            .route("/{token}/{file}", get(assets::file))
            .route("/{token}/patterns", get(assets::patterns))
            .route("/{token}/socket", get(socket::connect))
            .route("/{token}/open", post(uploads::open))
            .route("/{token}/paste", post(uploads::paste))
            .route("/{token}/rule", post(uploads::set_rule))
            .route("/{token}/save", post(downloads::save))
            .route("/{token}/copy", post(downloads::copy))
            .route("/{token}/identify", post(downloads::identify))
            .layer(DefaultBodyLimit::max(LARGEST_UPLOAD))
            .layer(middleware::from_fn_with_state(self.site.clone(), guard::admit))
            .with_state(self.site.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let unsaved = runtime.block_on(async {
            // Otherwise the tail of a frame could wait 40 ms for an acknowledgement.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, routes).into_future());
            while !stop.load(Ordering::Relaxed) {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            let unsaved =
                self.site.ask(|viewer| viewer.player.last_edit().filter(|edit| edit.edition != viewer.saved_edition));
            Ok(unsaved.await?.map(|edit| edit.document).filter(|document| !document.pattern.is_empty()))
        });
        // An upload that is still being read is not worth waiting for.
        runtime.shutdown_background();
        unsaved
    }
}
