//! The page's requests: those that the viewer answers, and those about the drafts in the user's folder.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, anyhow};
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::Uri;
use serde_json::{Value, json};
use ticklife_player::Command;

use super::refusal::Answer;
use super::site::Site;
use crate::viewer::drafts::{Draft, DraftFolder};

/// Its slow part is done on a thread of its own, so that the player goes on.
pub(super) async fn answer(
    State(site): State<Arc<Site>>,
    uri: Uri,
    body: Result<Bytes, BytesRejection>,
) -> Answer<Vec<u8>> {
    let (body, name) = (body?, uri.path().rsplit('/').next().unwrap_or_default());
    let request = format!("{name}?{}", uri.query().unwrap_or_default());
    let job = site.ask(move |host| ticklife_web::begin(&mut host.viewer, &request, body.into())).await??;
    let waiting = Waiting::default();
    let has_left = waiting.0.clone();
    let reply = tokio::task::spawn_blocking(move || job(&has_left)).await.map_err(anyhow::Error::from)??;
    Ok(site.ask(|host| reply(&mut host.viewer)).await??)
}

/// Sets its flag when a request is dropped, as it is when the page stops waiting for the answer.
#[derive(Default)]
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

pub(super) async fn list_drafts(State(site): State<Arc<Site>>) -> String {
    let entry = |Draft { number, title, edited, .. }| {
        let milliseconds = edited.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        json!({"draft": format!("{number:x}"), "title": title, "time": milliseconds})
    };
    Value::from_iter(DraftFolder::within(&site.state_folder).list().into_iter().map(entry)).to_string()
}

fn find_draft(site: &Site, number: &str) -> Result<Draft> {
    let mut drafts = DraftFolder::within(&site.state_folder).list().into_iter();
    drafts.find(|draft| format!("{:x}", draft.number) == number).context("that drawing is no longer there")
}

pub(super) async fn read_draft(State(site): State<Arc<Site>>, number: String) -> Answer<Vec<u8>> {
    let path = find_draft(&site, &number)?.path;
    if fs::metadata(&path).is_ok_and(|file| file.len() > ticklife_web::LARGEST_UPLOAD as u64) {
        return Err(
            anyhow!("that drawing is too large for the page; give {} to `ticklife view`", path.display()).into()
        );
    }
    Ok(fs::read(&path).with_context(|| path.display().to_string())?)
}

pub(super) async fn discard_draft(State(site): State<Arc<Site>>, number: String) -> Answer<()> {
    let number = find_draft(&site, &number)?.number;
    site.ask(move |host| host.viewer.player.obey(Command::DiscardDraft(number.into()))).await?;
    Ok(DraftFolder::within(&site.state_folder).remove(number, None).context("cannot discard it")?)
}
