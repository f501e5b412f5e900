//! The browser viewer's server. The page is in `ticklife-web`, and is compiled into the program.
//!
//! Commands and frames travel over a websocket. Whatever is large, or has an answer of its own, is an HTTP request.
//! Both are private to the page, which always comes from the same build, so either may change freely.

mod assets;
mod guard;
mod refusal;
mod requests;
mod site;
mod socket;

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
use ticklife::format::ReadOptions;
use ticklife_player::Opened;
use ticklife_web::{LARGEST_UPLOAD, Viewer};

use super::drafts::DraftWriter;
use super::host::new_player;
use site::Site;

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
        let site = Site::new(Viewer::new(new_player(opened, settings)?, read_options), token)?.into();
        Ok(Self { port: listener.local_addr()?.port(), listener, site })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.site.token)
    }

    /// Serves until `stop` is set. Then says where any unsaved edits are.
    pub fn run(self, stop: &AtomicBool) -> Result<()> {
        let routes = Router::new()
            .route("/{token}", get(assets::add_slash))
            .route("/{token}/", get(assets::page))
            .route("/{token}/{name}", get(assets::file).post(requests::answer))
            .route("/{token}/socket", get(socket::connect))
            .route("/{token}/theme", post(assets::remember_theme))
            .route("/{token}/drafts", post(requests::list_drafts))
            .route("/{token}/draft", post(requests::read_draft))
            .route("/{token}/discard", post(requests::discard_draft))
            .layer(DefaultBodyLimit::max(LARGEST_UPLOAD))
            .layer(middleware::from_fn_with_state(self.site.clone(), guard::admit))
            .with_state(self.site.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let drafts = runtime.block_on(async {
            // Otherwise the tail of a frame could wait 40 ms for an acknowledgement.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, routes).into_future());
            while !stop.load(Ordering::Relaxed) {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            let last = self.site.ask(|host| {
                host.keep_drafts();
                host.drafts.take()
            });
            last.await
        });
        // An upload that is still being read is not worth waiting for.
        runtime.shutdown_background();
        drafts?.map_or(Ok(()), DraftWriter::finish)
    }
}
