//! Finding the mistake in somebody's Life program, from the boards that it printed.
//!
//! ```
//! use ticklife::check::{self, Mistake, Options};
//!
//! let printed = "Tick 0\n.....\n.###.\n.....\n.....\n\nTick 1\n..##.\n.#.#.\n.....\n.....\n";
//! let report = check::trace(printed.as_bytes(), &Options::default())?;
//! let fault = report.fault.as_ref().expect("a blinker should stand upright");
//! assert_eq!((fault.tick, fault.row, fault.column), (1, 0, 3));
//! assert_eq!(fault.causes[0].mistake, Mistake::InPlaceUpdate);
//! println!("{report}");
//! # Ok::<(), ticklife::format::Error>(())
//! ```

pub(crate) mod behaviour;
pub(crate) mod departure;
pub(crate) mod evidence;
mod fault;
pub(crate) mod inference;
mod mistake;
pub(crate) mod model;
mod options;
pub(crate) mod reading;
pub(crate) mod region;
mod report;
pub(crate) mod schedule;
pub(crate) mod second_sheet;
mod suggestion;
mod trace;
pub(crate) mod typeset;
mod weights;
mod wording;

use crate::format::{Document, Error};
use crate::{Edges, Grid};
pub use fault::Fault;
pub use mistake::{Cause, Mistake};
pub use options::Options;
pub use region::Region;
pub use report::{Report, Verdict};
use schedule::Run;
pub use suggestion::{Suggestion, suggest};
pub use trace::Crash;

/// Checks what a program printed: its boards, among any other lines. `docs/checking.md` has the details.
///
/// Fails if the boards cannot be read or differ in size, or if the rule is not one that [`Options`] allows.
pub fn trace(printed: &[u8], options: &Options) -> Result<Report, Error> {
    let reading = reading::read(printed, options, None)?;
    Report::of(reading.run, reading.crash, reading.style.marks(), options)
}

/// Checks the boards that a program made, one for each tick. They start at tick 0, unless the options give the start.
///
/// Fails if there are too few or they differ in size, or if the rule is not one that [`Options`] allows.
pub fn boards(boards: &[Grid], options: &Options) -> Result<Report, Error> {
    let all = Vec::from_iter(options.start.iter().chain(boards));
    let size = |tick: usize| format!("{}x{}", all[tick].width(), all[tick].height());
    if all.len() < 2 {
        return Err(Error::new("a check needs two boards or more: the first, and one for each tick after it"));
    } else if let Some(tick) = (1..all.len()).find(|&tick| size(tick) != size(0)) {
        return Err(Error::new(format!("the board at tick {tick} is {}, but the first is {}", size(tick), size(0))));
    }
    Report::of(Run::of(boards.to_vec()).scheduled(options)?, None, ['0', '1'], options)
}

/// The board that a file shows, for [`Options::start`]. Its size is that of its grid, its picture or its live cells.
pub fn board_of(mut document: Document) -> Result<Grid, Error> {
    let grid = document.grid_from(document.topology, Some(Edges::Dead), None)?;
    document.place_on(grid).map_err(Error::new)?;
    let [width, height] = [grid.width(), grid.height()].map(|side| side.unwrap_or(0) as usize);
    Grid::new(height, width).map_err(Error::new)?;
    Ok(region::around_origin(&document.pattern, height, width))
}
