//! What the page asks of the cells: a file, a copy, or what they are.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use axum::extract::{Query, State};
use serde::Deserialize;
use ticklife::format::{self, Document, Format, Warning};
use ticklife::picture::{self, Picture};
use ticklife::{Control, Topology, Universe, analysis};
use ticklife_player::{Inspection, Theme};

use super::refusal::Answer;
use super::site::{LARGEST_UPLOAD, Site};
use crate::output::identity::{PATIENCE, words};

const LARGEST_DOWNLOAD: usize = 512 << 20;

#[derive(Deserialize)]
pub(super) struct Wanted {
    format: String,
    #[serde(default)]
    dark: bool,
}

pub(super) async fn save(State(site): State<Arc<Site>>, Query(wanted): Query<Wanted>) -> Answer<Vec<u8>> {
    if wanted.format == "png" {
        let theme = if wanted.dark { Theme::Dark } else { Theme::Light };
        return Ok(site.inspect(true, move |inspection| draw(inspection, theme)).await?);
    }
    let format = wanted.format.parse().map_err(|error| anyhow!("{error}"))?;
    let written = site.inspect(false, move |Inspection { document, edition, .. }| {
        Ok((write(&document, format, LARGEST_DOWNLOAD)?, edition))
    });
    let ((file, warnings), edition) = written.await?;
    site.order(move |viewer| {
        warnings.iter().for_each(|warning| viewer.tell(warning.to_string(), false));
        viewer.saved_edition = edition;
    });
    Ok(file)
}

/// RLE, or macrocell where that would be enormous. A selection leaves its place, time and grid behind.
pub(super) async fn copy(State(site): State<Arc<Site>>) -> Answer<Vec<u8>> {
    let text = site.inspect(true, |Inspection { mut document, is_selection, .. }| {
        let bounds = document.pattern.bounds().context("there are no live cells to copy")?;
        if is_selection {
            let (dx, dy) = document.rule.aligned_move(-bounds.left, -bounds.top);
            document.pattern = document.pattern.translate(dx, dy);
            (document.topology, document.frame) = (Topology::plane(), None);
            document.generation = document.rule.aligned_generation(&document.generation);
        }
        document.format = None;
        write(&document, Format::fitting(&document), LARGEST_UPLOAD)
    });
    Ok(text.await?.0)
}

pub(super) async fn identify(State(site): State<Arc<Site>>) -> Answer<String> {
    let waiting = Waiting::default();
    let has_left = waiting.0.clone();
    let answer = site.inspect(true, move |Inspection { document, settings, .. }| {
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

fn draw(Inspection { document, is_selection, .. }: Inspection, theme: Theme) -> Result<Vec<u8>> {
    let mut options = picture::Options::default();
    options.colours = document.rule.colours().is_none().then(|| theme.colours());
    options.region = document.frame.clone().filter(|_| is_selection);
    Ok(Picture::make(Universe::from_document(document)?, options, Control::default())?)
}

/// The file, and the writer's warnings.
fn write(document: &Document, format: Format, most: usize) -> Result<(Vec<u8>, Vec<Warning>)> {
    let mut file = Capped { bytes: Vec::new(), most };
    let warnings = format::write(document, format, &mut file).map_err(|error| anyhow!("{error}"))?;
    Ok((file.bytes, warnings))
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
