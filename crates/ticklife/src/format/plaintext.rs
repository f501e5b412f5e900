//! Plaintext: a picture in `.` and `O` under comments that start with `!`.

use std::io::Write;

use num_traits::Zero;

use super::output::{self, Lost};
use super::rows::Rows;
use super::{Document, Error, Format};
use crate::Bounds;

pub fn write(document: &Document, out: &mut impl Write) -> Result<Vec<String>, Error> {
    let bounds = document.pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
    let rows = Rows::of_all_cells(&document.pattern, &bounds)?;
    output::write_notes(document, ["!Name: ", "!Author: ", "!"], out)?;
    rows.draw(b'.', b'O', out)?;
    let position = !(bounds.left.is_zero() && bounds.top.is_zero());
    Ok(Lost { notes: false, rule: true, grid: !document.topology.is_plane(), position }
        .warnings(document, Format::Cells))
}
