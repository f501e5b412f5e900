//! Patterns on their way in from the page and out to it. Nothing here opens a path.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use ticklife::format::{self, Document, Format};
use ticklife::picture::{self, Picture};
use ticklife::{BigUint, Control, Rule, Topology, Universe, analysis};
use tokio::sync::oneshot;

use super::Site;
use crate::commands::identify::{PATIENCE, words};
use crate::viewer::player::{Action, Inspection, Part, Theme, fresh_seed};

pub(super) const LARGEST_UPLOAD: usize = 64 << 20;
const LARGEST_DOWNLOAD: usize = 512 << 20;

/// Why a request was not met, in words for the page to show.
pub(super) struct Refusal(StatusCode, String);

type Answer<T> = Result<T, Refusal>;
type Upload = Result<Bytes, BytesRejection>;

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}"))
    }
}

impl From<BytesRejection> for Refusal {
    fn from(rejection: BytesRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Self(status, "the page takes at most 64 MiB; give a larger file to `ticklife view` instead".into())
            }
            status => Self(status, rejection.body_text()),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

#[derive(Deserialize)]
pub(super) struct Source {
    /// What to call a dropped file.
    name: Option<String>,
}

pub(super) async fn open(State(site): State<Arc<Site>>, Query(source): Query<Source>, upload: Upload) -> Answer<()> {
    site.player.act(Action::Open(read(&site, source, upload?).await?));
    Ok(())
}

pub(super) async fn paste(State(site): State<Arc<Site>>, Query(source): Query<Source>, upload: Upload) -> Answer<()> {
    site.player.act(Action::Paste(read(&site, source, upload?).await?));
    Ok(())
}

/// Takes a file's contents, or a name that stands for a pattern. Each `random:` soup is a new one.
async fn read(site: &Site, source: Source, bytes: Bytes) -> Result<Box<Document>> {
    let mut options = site.read_options.clone();
    options.seed = fresh_seed();
    let reading = tokio::task::spawn_blocking(move || {
        let line = str::from_utf8(&bytes).ok().map(str::trim).filter(|text| text.len() < 200 && !text.contains('\n'));
        line.and_then(|name| format::open_named(name, &options)).unwrap_or_else(|| format::read(&bytes, &options))
    });
    let mut document = reading.await?.map_err(|error| match &source.name {
        Some(name) => anyhow!("{}", error.in_file(name)),
        None => anyhow!("{error}"),
    })?;
    document.name = document.name.or(source.name);
    Ok(document.into())
}

/// Takes a rule that may end in a grid, as `B3/S23:T64,64` does.
pub(super) async fn set_rule(State(site): State<Arc<Site>>, text: String) -> Answer<()> {
    let folders = site.read_options.rule_folders.clone();
    let current = inspect(&site, Part::Whole, move |Inspection { document, .. }| {
        let (name, grid) = text.split_once(':').unwrap_or((&text, ""));
        // A rule that came with the pattern could not be found again by its name.
        if name.trim() == document.rule.to_string() {
            return Ok((document.rule, grid.parse()?));
        }
        let (rule, grid) = Rule::find(&text, &folders)?;
        Ok((rule, grid.unwrap_or_default()))
    });
    let (rule, grid) = current.await?;
    site.player.act(Action::SetRule(rule, grid));
    Ok(())
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    format: String,
    #[serde(default)]
    dark: bool,
}

pub(super) async fn save(State(site): State<Arc<Site>>, Query(wanted): Query<Wanted>) -> Answer<Vec<u8>> {
    if wanted.format == "png" {
        let theme = if wanted.dark { Theme::Dark } else { Theme::Light };
        return Ok(inspect(&site, Part::Selection, move |inspection| draw(inspection, theme)).await?);
    }
    let format = wanted.format.parse().map_err(|error| anyhow!("{error}"))?;
    let written = inspect(&site, Part::Whole, move |Inspection { document, edition, .. }| {
        Ok((write(&document, format, LARGEST_DOWNLOAD)?, edition))
    });
    let (file, edition) = written.await?;
    site.saved_edition.store(edition, Relaxed);
    Ok(file)
}

/// RLE, or macrocell where that would be enormous. A selection leaves its place, time and grid behind.
pub(super) async fn copy(State(site): State<Arc<Site>>) -> Answer<Vec<u8>> {
    let text = inspect(&site, Part::Selection, |Inspection { mut document, is_selection, .. }| {
        let bounds = document.pattern.bounds().context("there are no live cells to copy")?;
        if is_selection {
            document.pattern = document.pattern.translate(-bounds.left, -bounds.top);
            (document.topology, document.frame) = (Topology::plane(), None);
            // Under B0 the generation says what the background is.
            document.generation = BigUint::from(document.rule.background(&document.generation));
        }
        document.format = None;
        write(&document, Format::fitting(&document), LARGEST_UPLOAD)
    });
    Ok(text.await?)
}

pub(super) async fn identify(State(site): State<Arc<Site>>) -> Answer<String> {
    let waiting = Waiting::default();
    let has_left = waiting.0.clone();
    let answer = inspect(&site, Part::Selection, move |Inspection { document, settings, .. }| {
        ensure!(!document.pattern.is_empty(), "there are no live cells to identify");
        let mut universe = Universe::from_document(document.clone())?;
        universe.set_settings(settings);
        let control = Control::default().cancel_on(&has_left).deadline(Instant::now() + PATIENCE);
        let identity = analysis::identify(&universe, u64::MAX, control)?;
        let stop = identity.stopped.iter().map(|cause| format!("{cause}; `ticklife identify` can be given more"));
        Ok(Vec::from_iter(words(&document, &identity).into_iter().chain(stop)).join("\n"))
    });
    Ok(answer.await?)
}

/// Sets its flag when a request is dropped, as it is when the page stops waiting for the answer.
#[derive(Default)]
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// The pattern, if it has edits that were not saved.
pub(super) async fn unsaved(site: &Site) -> Result<Option<Document>> {
    let Inspection { document, edition, .. } = inspect(site, Part::LastEdit, Ok).await?;
    Ok((edition != 0 && edition != site.saved_edition.load(Relaxed) && !document.pattern.is_empty())
        .then_some(document))
}

async fn inspect<T: Send + 'static>(
    site: &Site,
    part: Part,
    job: impl FnOnce(Inspection) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, answer) = oneshot::channel();
    site.player.inspect(part, move |inspection| drop(sender.send(job(inspection))));
    answer.await?
}

fn draw(Inspection { document, is_selection, .. }: Inspection, theme: Theme) -> Result<Vec<u8>> {
    let mut options = picture::Options::default();
    options.colours = document.rule.colours().is_none().then(|| theme.colours());
    options.region = document.frame.clone().filter(|_| is_selection);
    let mut picture = Picture::plan(Universe::from_document(document)?, options, Control::default())?;
    picture.record(Control::default())?;
    let mut file = Vec::new();
    picture.write(&mut file, |_| true)?;
    Ok(file)
}

fn write(document: &Document, format: Format, most: usize) -> Result<Vec<u8>> {
    let mut file = Capped { bytes: Vec::new(), most };
    format::write(document, format, &mut file).map_err(|error| anyhow!("{error}"))?;
    Ok(file.bytes)
}

/// A file in memory that refuses to grow past a limit.
struct Capped {
    bytes: Vec<u8>,
    most: usize,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.most {
            return Err(io::Error::other(format!(
                "that would take over {} MiB; save it as macrocell",
                self.most >> 20
            )));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
