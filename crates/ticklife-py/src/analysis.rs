//! Identifying a pattern, and searching soups.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use ticklife::analysis::{self, Search};
use ticklife::{Error, Rule};

use crate::errors::OrRaise;
use crate::job::{self, Resources, Stop};
use crate::save;
use crate::state::State;

/// The fields of an `Identity`.
#[pyfunction]
pub fn identify(py: Python<'_>, state: State, generations: u64, resources: Resources) -> PyResult<Bound<'_, PyDict>> {
    let found = job::run(py, move |cancel| {
        let universe = state.universe_with(resources.settings);
        analysis::identify(&universe, generations, job::control(cancel, resources.timeout)).or_raise()
    })?;
    let fields = PyDict::new(py);
    fields.set_item("kind", found.kind.name())?;
    fields.set_item("name", found.apgcode.as_deref().and_then(common_name))?;
    fields.set_item("period", found.period)?;
    fields.set_item("displacement", found.displacement)?;
    fields.set_item("speed", found.speed())?;
    fields.set_item("heat", found.heat)?;
    fields.set_item("population_range", found.population_range)?;
    fields.set_item("apgcode", found.apgcode)?;
    fields.set_item("lifespan", found.lifespan)?;
    fields.set_item("final_population", found.final_population)?;
    fields.set_item("census", found.census.map(|census| census.iter().into_py_dict(py)).transpose()?)?;
    fields.set_item("growth", found.growth)?;
    fields.set_item("followed", found.followed)?;
    fields.set_item("stopped", found.stopped.as_ref().map(Error::stop_name))?;
    Ok(fields)
}

/// The name that an object has in Life, such as "block" for "xs4_33", or None if it has no common one.
#[pyfunction]
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    analysis::common_name(apgcode)
}

/// After a timeout or Ctrl-C, the tally covers an unbroken range from the first soup on.
#[pyfunction]
pub fn search(
    py: Python,
    seed: &str,
    first: u64,
    soups: u64,
    rule: &str,
    threads: Option<NonZeroUsize>,
    timeout: Option<f64>,
) -> PyResult<(Tally, Stop)> {
    let mut search = search_of(seed, first, soups, rule)?;
    search.threads = threads;
    let (tally, interruption) =
        job::run_keeping_partial(py, move |cancel| search.run(job::control(cancel, timeout), |_| {}))?;
    Ok((Tally(tally.or_raise()?), interruption.map(|stop| stop.into_value(py))))
}

fn search_of(seed: &str, first: u64, soups: u64, rule: &str) -> PyResult<Search> {
    let (rule, grid) = Rule::parse_with_grid(rule).or_raise()?;
    let mut search = Search::new(seed, soups);
    (search.first, search.rule, search.topology) = (first, rule, grid.unwrap_or_default());
    Ok(search)
}

#[pyclass(frozen, module = "ticklife._native")]
pub struct Tally(analysis::Tally);

#[pymethods]
impl Tally {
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
        let json = self.0.to_json();
        save::write(py, save::open(py, &path)?, move |out| Ok(writeln!(out, "{json}")?))
    }

    /// The start and the end of each range of soups that this search has yet to run.
    fn missing_from(&self, seed: &str, first: u64, soups: u64, rule: &str) -> PyResult<Vec<(u64, u64)>> {
        let missing = self.0.missing_from(&search_of(seed, first, soups, rule)?).or_raise()?;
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
