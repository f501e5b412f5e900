//! Searching soups.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use ticklife::Control;
use ticklife::analysis::{self, Search};
use ticklife::format::OutputFile;

use crate::errors::{OrRaise, invalid, os_error};
use crate::job::{self, Stop};
use crate::load::find_rule;
use crate::save;

/// Runs soups under the rule and in the symmetry of the tally `kind`.
///
/// After a timeout or Ctrl-C, the tally covers an unbroken range from the first soup on.
#[pyfunction]
pub fn search(
    py: Python,
    kind: &Tally,
    seed: &str,
    first: u64,
    soups: u64,
    threads: Option<NonZeroUsize>,
    timeout: Option<f64>,
) -> PyResult<(Tally, Stop)> {
    let mut search = kind.search(seed, first, soups);
    search.threads = threads;
    let (tally, interruption) =
        job::run_keeping_partial(py, move |cancel| search.run(job::control(cancel, timeout), |_| {}))?;
    Ok((Tally(tally.or_raise()?), interruption.map(|stop| stop.into_value(py))))
}

#[pyclass(frozen, module = "ticklife._native")]
pub struct Tally(analysis::Tally);

impl Tally {
    fn write(&self, py: Python, file: Arc<OutputFile>) -> PyResult<()> {
        let json = self.0.to_json();
        save::write(py, file, move |out| Ok(writeln!(out, "{json}")?))
    }

    fn search(&self, seed: &str, first: u64, soups: u64) -> Search {
        let mut search = self.0.next_search(Some(seed), soups);
        search.first = first;
        search
    }
}

#[pymethods]
impl Tally {
    /// A tally of no soups, which holds all that a worker needs to know of the rule.
    #[staticmethod]
    fn empty(rule: &str, folders: Vec<PathBuf>, symmetry: &str) -> PyResult<Self> {
        let (mut search, (rule, grid)) = (Search::new("", 0), find_rule(rule, &folders)?);
        (search.rule, search.topology, search.symmetry) =
            (rule, grid.unwrap_or_default(), symmetry.parse().or_raise()?);
        // Running no soups refuses a rule or a grid that will not do.
        search.run(Control::default(), |_| {}).or_raise().map(Self)
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        analysis::Tally::from_json(json).or_raise().map(Self)
    }

    /// Reads a file that is open for reading bytes.
    #[staticmethod]
    fn read(file: &Bound<PyAny>) -> PyResult<Self> {
        let bytes = file.call_method1("read", (analysis::Tally::MOST_SAVED_BYTES + 1,))?;
        analysis::Tally::from_file_contents(bytes.extract()?).or_raise().map(Self)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.write(py, save::open(py, &path)?.into())
    }

    /// The start and the end of each range of soups that this search has yet to run.
    fn missing_from(&self, kind: &Self, seed: &str, first: u64, soups: u64) -> PyResult<Vec<(u64, u64)>> {
        let missing = self.0.missing_from(&kind.search(seed, first, soups)).or_raise()?;
        Ok(missing.into_iter().map(|soups| (soups.start, soups.end)).collect())
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn ranges(&self) -> Vec<(&str, u64, u64)> {
        self.0.ranges().iter().map(|range| (range.seed.as_str(), range.first, range.soups)).collect()
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut sum = self.0.clone();
        sum.merge(&other.0).or_raise()?;
        Ok(Self(sum))
    }
}

/// The file that a search adds to. No other search can have it until it is closed.
#[pyclass(module = "ticklife._native")]
pub struct Checkpoint(Option<Arc<OutputFile>>);

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        let mut file = save::open(py, &path)?;
        file.claim().or_else(|error| Err(os_error(py, error, &path)?))?;
        // The search goes on from what the file holds, or else never writes it.
        file.adopt();
        Ok(Self(Some(file.into())))
    }

    fn save(&self, py: Python, tally: &Tally) -> PyResult<()> {
        tally.write(py, self.0.clone().ok_or_else(|| invalid("the checkpoint is closed"))?)
    }

    fn close(&mut self) {
        self.0 = None;
    }
}
