//! The browser viewer's server. The page is in `page/`, and is compiled into the program.
//!
//! Commands and frames travel over a websocket. Whatever is large, or has an answer of its own, is an HTTP request.

mod assets;
mod files;
mod frames;
mod guard;
mod messages;
mod socket;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use ticklife::Settings;
use ticklife::format::{Document, ReadOptions};

use super::player::Player;
use socket::Audience;

pub struct Server {
    listener: TcpListener,
    port: u16,
    site: Arc<Site>,
}

/// What the handlers of requests share.
struct Site {
    player: Player,
    audience: Arc<Audience>,
    /// The first part of every path.
    token: String,
    read_options: ReadOptions,
}

impl Server {
    /// Listens on the loopback address. Port 0 is any that is free.
    pub fn new(port: u16, document: Document, settings: Settings, read_options: ReadOptions) -> Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("cannot listen on port {port}"))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a token: {error}"))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));

        let audience = Arc::new(Audience::default());
        let player = Player::start(document, settings, {
            let audience = audience.clone();
            move |event| audience.tell(event)
        })?;
        let site = Arc::new(Site { player, audience, token, read_options });
        Ok(Self { port: listener.local_addr()?.port(), listener, site })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.site.token)
    }

    /// Serves until the program ends.
    pub fn run(self) -> Result<()> {
        let routes = Router::new()
            .route("/{token}", get(assets::add_slash))
            .route("/{token}/", get(assets::page))
            .route("/{token}/{file}", get(assets::file))
            .route("/{token}/patterns", get(assets::patterns))
            .route("/{token}/socket", get(socket::connect))
            .route("/{token}/open", post(files::open))
            .route("/{token}/paste", post(files::paste))
            .route("/{token}/rule", post(files::set_rule))
            .route("/{token}/save", post(files::save))
            .route("/{token}/copy", post(files::copy))
            .route("/{token}/identify", post(files::identify))
            .layer(DefaultBodyLimit::max(files::LARGEST_UPLOAD))
            .layer(middleware::from_fn_with_state(self.site.clone(), guard::admit))
            .with_state(self.site);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // Otherwise the tail of a frame could wait 40 ms for an acknowledgement.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            Ok(axum::serve(listener, routes).await?)
        })
    }
}
