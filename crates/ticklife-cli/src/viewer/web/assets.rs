//! What is the same for every visit.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::{Value, json};
use ticklife::format::{self, ReadOptions};

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "base.css",
    "layout.css",
    "dialogs.css",
    "icons.svg",
    "logo.svg",
    "main.js",
    "chrome.js",
    "commands.js",
    "cursor.js",
    "dialogs.js",
    "dom.js",
    "files.js",
    "identity.js",
    "keys.js",
    "lesson.js",
    "link.js",
    "numbers.js",
    "patterns.js",
    "pointer.js",
    "stage.js",
    "tiling.js",
    "theme.js",
    "timeline.js",
    "tools.js",
];

pub(super) async fn page() -> Html<&'static str> {
    Html(include_str!("page/index.html"))
}

/// The page's links are relative to the token.
pub(super) async fn add_slash(Path(token): Path<String>) -> Redirect {
    Redirect::temporary(&format!("/{token}/"))
}

pub(super) async fn file(Path((_, name)): Path<(String, String)>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match FILES.iter().find(|file| file.0 == name) {
        Some((_, contents)) => ([(header::CONTENT_TYPE, kind)], *contents).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// The built-in patterns, with their cells for a thumbnail.
pub(super) async fn patterns() -> impl IntoResponse {
    let entries = format::built_in().iter().filter_map(|entry| {
        let pattern = format::open_named(entry.name(), &ReadOptions::default())?.ok()?.pattern;
        let cells = Vec::from_iter(pattern.cells().ok()?.map(|(x, y, _)| [x, y]));
        Some(json!({"name": entry.name(), "description": entry.description(), "cells": cells}))
    });
    ([(header::CONTENT_TYPE, "application/json")], Value::from_iter(entries).to_string())
}
