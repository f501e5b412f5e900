//! Recognising the object that accounts for the changes in a window.

use fearless_simd::{prelude::*, u32x8};

use super::catalogue::{Catalogue, Known, trimmed};
use super::field::{STEP, SoupField, SteppedWindow, WIDTH};
use crate::kernel::window::Window;
use crate::orbit::Cell;

/// How far apart the changes may lie for a quick look, in columns and in bands. Most chaos is more spread out.
const SPREAD: (u32, u32) = (9, 2);
/// The columns and rows along a window's sides. A cluster that has a cell there may go on beyond it.
const BORDER: u32 = 0xc000_0003;

pub(super) enum Sighting<'a> {
    /// Nothing changed, or no cell is left where something did.
    Nothing,
    /// This cluster, with its bounds starting at this place.
    Known(&'a Known, Cell),
    Unknown,
}

/// What is where a window of the latest step has changes. A look that is not `thorough` is for small things alone.
#[inline(always)]
pub(super) fn look<'a, S: Simd>(
    simd: S,
    field: &SoupField,
    visit: &SteppedWindow,
    catalogue: &'a Catalogue,
    thorough: bool,
) -> Sighting<'a> {
    let bands = u32x8::load_array_ref(simd, &visit.changes).simd_ne(0).to_bitmask();
    let columns = visit.changes.iter().fold(0, |all, changes| all | changes);
    if columns == 0 {
        return Sighting::Nothing;
    }
    let ([top, bottom], [left, right]) =
        ([bands.trailing_zeros(), bands.ilog2()], [columns.trailing_zeros(), columns.ilog2()]);
    if !thorough && (right - left > SPREAD.0 || bottom - top > SPREAD.1) {
        return Sighting::Unknown;
    }
    // The window is moved to have the changes in its middle.
    let (across, down) = ((left + right) / 2, (top + bottom) / 2);
    let (x, band) = (visit.column * WIDTH + across as usize - STEP - 16, visit.band + down as usize - 4);
    let cells = field.window_at(simd, x, band);
    let span = |first: u32, last: u32| u32::MAX >> (31 - last) & u32::MAX << first;
    let changed =
        [span(left + 16 - across, right + 16 - across), span(4 * (top + 3 - down), 4 * (bottom + 3 - down) + 3)];
    let (mut cluster, inside) =
        (cells.intersection(Window::rectangle(simd, changed)), Window::rectangle(simd, [!BORDER; 2]));
    loop {
        if !cluster.difference(inside).is_empty() {
            return Sighting::Unknown;
        }
        let linked = cluster.spread_across().spread_across().spread_down().spread_down().intersection(cells);
        if linked.difference(std::mem::replace(&mut cluster, linked)).is_empty() {
            break;
        }
    }
    let mut rows = cluster.rows().map(u64::from);
    match trimmed(&mut rows) {
        ([], _) => Sighting::Nothing,
        (rows, corner) => catalogue.get(rows).map_or(Sighting::Unknown, |known| {
            Sighting::Known(known, corner + Cell::new(x as i64, (band * STEP) as i64))
        }),
    }
}
