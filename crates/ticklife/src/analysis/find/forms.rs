//! The forms in which an object can appear: each of its phases in each orientation.

use foldhash::HashSet;

use crate::analysis::period::period;
use crate::orbit::{Cell, Orientation, RuleOnGrid, cells_of, normalised};
use crate::stop_check::StopCheck;
use crate::{Control, Error, Pattern, Symmetry, Universe};

/// An object that has not come back after so many generations is looked for in its first phase alone.
const LONGEST_PERIOD: u64 = 4096;
/// The longest side of a form with its margin, and of a form with what replaces it.
pub(super) const LONGEST_SIDE: u64 = 4096;

/// Golly's names for [`Symmetry::ALL`].
const NAMES: [&str; 8] = ["identity", "rcw", "flip", "rccw", "flip-x", "flip-y", "swap-xy", "swap-xy-flip"];

pub(super) struct Form {
    /// In reading order, with their bounds starting at (0, 0).
    pub cells: Vec<Cell>,
    pub phase: u64,
    pub orientation: Orientation,
    /// Where the bounds started when the object had been advanced and turned.
    corner: Cell,
}

/// The different forms of an object, each with the first phase and then the first orientation that gives it.
pub(super) fn forms(space: &RuleOnGrid, object: &Universe, stop_check: &StopCheck) -> Result<Vec<Form>, Error> {
    let most_cells = 16 * small_cells(&object.snapshot())?.len() as u64 + 256;
    let period = period(object, LONGEST_PERIOD, most_cells, stop_check)?.map_or(1, |(period, ..)| period);
    let mut orientations = space.orientations().to_vec();
    orientations.sort_by_key(|&orientation| square_index(orientation).unwrap_or(NAMES.len()));
    let (mut forms, mut seen, mut run) = (Vec::new(), HashSet::default(), object.clone());
    for phase in (0..period).step_by(space.rule_period()) {
        let cells = small_cells(&run.snapshot())?;
        for &orientation in &orientations {
            let (cells, corner) = normalised(cells.iter().map(|cell| cell.oriented(orientation)));
            if seen.insert(cells.clone()) {
                forms.push(Form { cells, phase, orientation, corner });
            }
        }
        run.advance_with(&space.rule_period().into(), Control::checking(*stop_check))?;
    }
    Ok(forms)
}

/// For each form, the cells of `other` when that is advanced, turned and moved as the object was.
pub(super) fn companions(forms: &[Form], other: &Universe, stop_check: &StopCheck) -> Result<Vec<Vec<Cell>>, Error> {
    let (mut run, mut phase) = (other.clone(), 0);
    let companion = |form: &Form| {
        run.advance_with(
            &(form.phase - std::mem::replace(&mut phase, form.phase)).into(),
            Control::checking(*stop_check),
        )?;
        Ok(small_cells(&run.snapshot())?
            .iter()
            .map(|cell| cell.oriented(form.orientation) + form.corner * -1)
            .collect())
    };
    forms.iter().map(companion).collect()
}

/// The turns of a hexagonal rule have no names, and are given as a matrix, row by row.
pub(super) fn name_of(orientation: Orientation) -> String {
    let [across, down] = orientation;
    let matrix = || format!("matrix:{},{},{},{}", across.x, down.x, across.y, down.y);
    square_index(orientation).map_or_else(matrix, |index| NAMES[index].into())
}

fn square_index(orientation: Orientation) -> Option<usize> {
    Symmetry::ALL.iter().position(|&symmetry| Cell::images(symmetry) == orientation)
}

fn small_cells(pattern: &Pattern) -> Result<Vec<Cell>, Error> {
    cells_of(pattern).filter(|cells| cells.iter().all(|cell| cell.length() <= 4 * LONGEST_SIDE)).ok_or_else(too_large)
}

pub(super) fn too_large() -> Error {
    Error::Unsuitable("the object, with its margin and with what replaces it, must fit in 4096x4096 cells".into())
}
