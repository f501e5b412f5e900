//! The page's files, and the theme that it starts in.

use std::fs;
use std::sync::Arc;

use anyhow::Context;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::refusal::Answer;
use super::site::Site;

const THEMES: [&str; 2] = ["light", "dark"];

fn contents(name: &str) -> Option<&'static str> {
    ticklife_web::FILES.iter().find(|file| file.0 == name).map(|file| file.1)
}

/// The program has another port at each start, so the browser's own storage could not remember the theme.
pub(super) async fn page(State(site): State<Arc<Site>>) -> Html<String> {
    let chosen = fs::read_to_string(site.state_folder.join("theme")).unwrap_or_default();
    let chosen = THEMES.into_iter().find(|theme| *theme == chosen).unwrap_or_default();
    let host = format!(r#"data-host="server" data-chosen-theme="{chosen}""#);
    Html(contents("index.html").unwrap_or_default().replace(r#"data-host="worker""#, &host))
}

/// Anything but a theme's name means that the system chooses.
pub(super) async fn remember_theme(State(site): State<Arc<Site>>, chosen: String) -> Answer<()> {
    let chosen = THEMES.into_iter().find(|theme| *theme == chosen).unwrap_or_default();
    let written =
        fs::create_dir_all(&site.state_folder).and_then(|()| fs::write(site.state_folder.join("theme"), chosen));
    Ok(written.context("cannot remember the theme")?)
}

/// The page's links are relative to the token.
pub(super) async fn add_slash(Path(token): Path<String>) -> Redirect {
    Redirect::temporary(&format!("/{token}/"))
}

pub(super) async fn file(Path((_, name)): Path<(String, String)>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("js") => "text/javascript; charset=utf-8",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    contents(&name)
        .map(|contents| ([(header::CONTENT_TYPE, kind)], contents))
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}
