//! The ways to make a universe: a source, and the options that change its rule and its grid.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyString;
use ticklife::format::{self, Document, Format, ReadOptions, Warning, WarningKind};
use ticklife::{Edges, Rule, Topology};

use crate::errors::{OrRaise, choose, sentences};
use crate::state::State;
use crate::{arrays, job};

/// A universe, and the reader's warnings.
type Loaded = PyResult<(State, Vec<String>)>;

#[pyclass(frozen, module = "ticklife._native")]
#[derive(Clone)]
pub struct Loader {
    options: ReadOptions,
}

#[pymethods]
impl Loader {
    #[new]
    #[pyo3(signature = (rule, folders, edges=None, size=None, seed=None, density=None, format=None, pick=None, symmetry=None))]
    #[expect(clippy::too_many_arguments, reason = "these are the keywords of `load`")]
    fn new(
        rule: Option<&str>,
        folders: Vec<PathBuf>,
        edges: Option<&str>,
        size: Option<(u32, u32)>,
        seed: Option<u64>,
        density: Option<f64>,
        format: Option<&str>,
        pick: Option<usize>,
        symmetry: Option<&str>,
    ) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        (options.rule_name, options.rule_folders) = (rule.map(String::from), folders);
        // A rule that is given as a path goes before one of the same name inside the source.
        if let Some((path, (name, _))) = rule.zip(rule.and_then(Rule::split_path).transpose().or_raise()?) {
            (options.rule, options.rule_name) = (Some(find_rule(path, &options.rule_folders)?.0), Some(name));
        }
        options.edges = edges.map(self::edges).transpose()?;
        options.seed = seed.unwrap_or(options.seed);
        options.density = density.unwrap_or(options.density);
        options.format = format.map(str::parse::<Format>).transpose().or_raise()?;
        options.symmetry = symmetry.map(str::parse).transpose().or_raise()?.unwrap_or_default();
        (options.pick, options.size) = (pick, size);
        Ok(Self { options })
    }

    /// One that reads everything under the rule of a universe.
    #[staticmethod]
    fn under_rule_of(py: Python, state: State) -> Self {
        let mut options = ReadOptions::default();
        options.rule = Some(py.detach(|| state.document()).rule);
        Self { options }
    }

    /// Reads a pickle's pattern. Its own definition of the rule goes before any file of the same name.
    #[staticmethod]
    fn restore(py: Python, pattern: PyBackedStr, definition: Option<String>) -> PyResult<State> {
        job::run(py, move |_| {
            let mut options = ReadOptions::default();
            options.rule = definition.as_deref().map(Rule::from_definition).transpose().or_raise()?;
            State::new(format::read(pattern.as_bytes(), &options).or_raise()?)
        })
    }

    fn open(&self, py: Python, input: OsString) -> Loaded {
        self.load(py, move |options| format::open(input, options).or_raise())
    }

    fn read(&self, py: Python, text: &Bound<PyAny>) -> Loaded {
        let text: Box<dyn AsRef<[u8]> + Send> = match text.cast::<PyString>() {
            Ok(text) => Box::new(text.extract::<PyBackedStr>()?),
            Err(_) => Box::new(text.extract::<PyBackedBytes>()?),
        };
        self.load(py, move |options| format::read((*text).as_ref(), options).or_raise())
    }

    /// It also says whether the rule has two states, and some number was neither 0 nor 1.
    fn matrix(&self, py: Python, matrix: &Bound<PyAny>) -> PyResult<(State, bool)> {
        let (rule, grid) = given_rule(&self.options)?.unwrap_or_default();
        let states = arrays::States::of_board(matrix, rule.states())?;
        let (bytes, width, is_doubtful) =
            (states.bytes()?, states.width(), rule.states() == 2 && states.has_other_numbers()?);
        let placed = py.detach(|| placed(Document::from_array(width, bytes, rule).or_raise()?, grid, &self.options))?;
        Ok((State::new(placed)?, is_doubtful))
    }

    fn cells(&self, py: Python, cells: &Bound<PyAny>) -> PyResult<State> {
        let (mut document, (rule, grid)) = (Document::default(), given_rule(&self.options)?.unwrap_or_default());
        (document.pattern, document.rule, document.topology) = (arrays::cells(cells)?, rule, grid.unwrap_or_default());
        py.detach(|| State::new(document))
    }

    fn state(&self, py: Python, state: State) -> Loaded {
        self.load(py, move |options| {
            let (mut document, given) = (state.document(), given_rule(options)?);
            // A matrix keeps its true states. Once it has left its board, it is a pattern like any other.
            document.format =
                document.format.filter(|_| document.topology.bounds().is_some() || !document.rule.has_b0());
            document.swap_true_and_stored_states();
            if let Some((rule, _)) = given.clone() {
                let before = document.pattern.highest_state();
                document.change_rule(rule).or_raise()?;
                if document.pattern.highest_state() < before {
                    let dropped = "the new rule has two states, so the History states were dropped";
                    document.warnings.push(Warning::new(WarningKind::Omission, dropped));
                }
            }
            document.frame = document.topology.bounds().or_else(|| document.pattern.bounds());
            placed(document, given.and_then(|(_, grid)| grid), options)
        })
    }
}

impl Loader {
    fn load(&self, py: Python, read: impl FnOnce(&ReadOptions) -> PyResult<Document> + Send + 'static) -> Loaded {
        let loader = self.clone();
        job::run(py, move |_| {
            let mut document = read(&loader.options)?;
            let warnings = sentences(std::mem::take(&mut document.warnings));
            Ok((State::new(document)?, warnings))
        })
    }
}

fn placed(mut document: Document, named: Option<Topology>, options: &ReadOptions) -> PyResult<Document> {
    document.place(named, options.edges, options.size).map(|()| document).or_raise()
}

/// The caller's rule and its grid, for cells that come from no file.
fn given_rule(options: &ReadOptions) -> PyResult<Option<(Rule, Option<Topology>)>> {
    Ok(match (&options.rule, &options.rule_name) {
        (Some(rule), name) => {
            Some((rule.clone(), name.as_ref().map_or(Ok(None), |name| rule.grid_in(name)).or_raise()?))
        }
        (None, name) => name.as_ref().map(|name| options.find_rule(name)).transpose().or_raise()?,
    })
}

/// A rule and its grid, from a notation, a name or the path of a file.
pub fn find_rule(text: &str, folders: &[PathBuf]) -> PyResult<(Rule, Option<Topology>)> {
    match Rule::split_path(text).transpose().or_raise()? {
        Some((name, folder)) => Rule::find(&name, &[&[folder], folders].concat()),
        None => Rule::find(text, folders),
    }
    .or_raise()
}

pub fn edges(name: &str) -> PyResult<Edges> {
    choose("edges", name, &[("dead", Edges::Dead), ("wrap", Edges::Wrap), ("open", Edges::Open)])
}

#[pyfunction]
pub fn built_in() -> Vec<(&'static str, &'static str)> {
    format::built_in().iter().map(|pattern| (pattern.name(), pattern.description())).collect()
}
