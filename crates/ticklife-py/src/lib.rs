//! `ticklife._native`, the compiled part of the Python package.
//!
//! It calls the library off the GIL, and turns errors into exceptions. What users see is in `python/ticklife`, which
//! deals with arguments, display and clusters. `_native.pyi` there has the types of everything here.

mod analysis;
mod arrays;
mod batch;
mod cells;
mod check;
mod classroom;
mod errors;
mod job;
mod load;
mod picture;
mod save;
mod search;
mod state;
mod workbench;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::analysis::{common_name, identify};
    #[pymodule_export]
    use super::batch::step;
    #[pymodule_export]
    use super::check::{check, suggest};
    #[pymodule_export]
    use super::classroom::{Board, Cell, GameOfLife, alive_neighbours, cell_status};
    #[pymodule_export]
    use super::load::{Loader, built_in};
    #[pymodule_export]
    use super::picture::{display, render};
    #[pymodule_export]
    use super::save::{losses, save, to_text};
    #[pymodule_export]
    use super::search::{Checkpoint, Tally, search};
    #[pymodule_export]
    use super::state::{LiveCells, State};
    #[pymodule_export]
    use super::workbench::{collide, components, find, predecessor};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
