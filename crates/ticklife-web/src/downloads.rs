//! The cells on their way out to the page: as a file, a copy or a link.

use anyhow::{Context, Result, anyhow};
use ticklife::format::{self, Document, Format, Warning, WarningKind};
use ticklife::picture::{self, Picture};
use ticklife::{BigUint, Control, Topology, Universe};
use ticklife_player::{Bookmark, Inspection, Theme};

use crate::buffer::{Buffer, LARGEST_UPLOAD, self_contained};
use crate::link;
use crate::viewer::{Job, Query, Viewer, answering};

/// A browser's worker has far less memory than the program.
const LARGEST_DOWNLOAD: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 512 << 20 };

/// A running player is ahead of the screen, so the page may name the generation that it shows.
fn at_generation(mut cells: Inspection, query: &Query) -> Result<Inspection> {
    if let Some(digits) = &query.generation {
        cells.go_to(&BigUint::parse_bytes(digits.as_bytes(), 16).context("that is not a generation")?)?;
    }
    Ok(cells)
}

pub(crate) fn save(viewer: &mut Viewer, query: Query) -> Job {
    let cells = viewer.player.inspect();
    if query.format == "png" {
        let theme = if query.dark { Theme::Dark } else { Theme::Light };
        return answering(move |_| draw(&at_generation(cells, &query)?, theme));
    }
    Box::new(move |_| {
        let (cells, format) =
            (at_generation(cells, &query)?, query.format.parse().map_err(|error| anyhow!("{error}"))?);
        let (file, warnings) = write(&cells.document(), format, LARGEST_DOWNLOAD)?;
        let saved = cells.edition().filter(|_| warnings.iter().all(|warning| warning.kind() != WarningKind::Loss));
        Ok(Box::new(move |viewer| {
            warnings.iter().for_each(|warning| viewer.tell(warning.to_string(), false));
            saved.into_iter().for_each(|edition| viewer.player.mark_saved(edition));
            Ok(file)
        }))
    })
}

/// RLE, or macrocell where that would be enormous. A selection leaves its place, time and grid behind.
pub(crate) fn copy(viewer: &mut Viewer, query: Query) -> Job {
    let cells = viewer.player.inspect();
    answering(move |_| {
        let cells = at_generation(cells, &query)?;
        let mut document = cells.selected();
        let bounds = document.pattern.bounds().context("there are no live cells to copy")?;
        if cells.selection().is_some() {
            let (dx, dy) = document.rule.aligned_move(-bounds.left, -bounds.top);
            document.pattern = document.pattern.translate(dx, dy);
            (document.topology, document.frame) = (Topology::plane(), None);
            document.generation = document.rule.aligned_generation(&document.generation);
        }
        document.format = None;
        Ok(write(&document, Format::fitting(&document), LARGEST_UPLOAD)?.0)
    })
}

/// The selection or else the pattern, exactly, for another viewer to work on.
pub(crate) fn selected(viewer: &mut Viewer) -> Job {
    let cells = viewer.player.inspect();
    answering(move |_| self_contained(&cells.selected()))
}

/// The fragment of a link.
pub(crate) fn share(viewer: &mut Viewer, query: Query) -> Job {
    let (cells, bookmark) = (viewer.player.inspect(), viewer.player.bookmark());
    answering(move |_| {
        let cells = at_generation(cells, &query)?;
        let bookmark = Bookmark { generation: cells.generation().clone(), ..bookmark };
        Ok(link::write(&self_contained(&cells.origin())?, &bookmark)?.into())
    })
}

fn draw(cells: &Inspection, theme: Theme) -> Result<Vec<u8>> {
    let (document, mut options) = (cells.selected(), picture::Options::default());
    options.colours = document.rule.colours().is_none().then(|| theme.colours());
    options.region = cells.selection().cloned();
    Ok(Picture::make(Universe::from_document(document)?, options, Control::default())?)
}

/// The file, and the writer's warnings.
fn write(document: &Document, format: Format, most: usize) -> Result<(Vec<u8>, Vec<Warning>)> {
    let mut file = Buffer::of_at_most(most);
    let advice = if format == Format::Macrocell { "" } else { "; save it as macrocell" };
    let warnings = format::write(document, format, &mut file).map_err(|error| {
        anyhow!("{error}{}", if matches!(error.kind(), ticklife::ErrorKind::Io(_)) { advice } else { "" })
    })?;
    Ok((file.bytes, warnings))
}
