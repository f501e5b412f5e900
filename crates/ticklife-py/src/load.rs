//! The ways to make a universe: a source, and the options that change its rule and its grid.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyString;
use ticklife::format::{self, Document, Format, ReadOptions, Warning, WarningKind};
use ticklife::{Edges, Pattern, Rule, Topology};

use crate::errors::{OrRaise, choose, sentences};
use crate::state::State;
use crate::{arrays, job};

/// A universe, and the reader's warnings.
type Loaded = PyResult<(State, Vec<String>)>;

#[pyclass(frozen, module = "ticklife._native")]
#[derive(Clone)]
pub struct Loader {
    options: ReadOptions,
    edges: Option<Edges>,
    size: Option<(u32, u32)>,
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
        let edges = edges.map(self::edges).transpose()?;
        let mut options = ReadOptions::default();
        (options.rule_name, options.rule_folders) = (rule.map(String::from), folders);
        options.seed = seed.unwrap_or(options.seed);
        options.density = density.unwrap_or(options.density);
        options.format = format.map(str::parse::<Format>).transpose().or_raise()?;
        options.symmetry = symmetry.map(str::parse).transpose().or_raise()?.unwrap_or_default();
        (options.pick, options.size) = (pick, size);
        Ok(Self { options, edges, size })
    }

    /// One that reads everything under the rule of a universe.
    #[staticmethod]
    fn under_rule_of(py: Python, state: State) -> Self {
        let mut options = ReadOptions::default();
        options.rule = Some(py.detach(|| state.document()).rule);
        Self { options, edges: None, size: None }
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

    fn matrix(&self, py: Python, matrix: &Bound<PyAny>) -> Loaded {
        let mut document = Document::default();
        document.rule = given_rule(&self.options)?.unwrap_or_default().0;
        let (pattern, width, height) = arrays::pattern(matrix, document.rule.states())?;
        let side = |length: usize| length.try_into().unwrap_or(u32::MAX);
        document.topology = Topology::board(side(width), side(height)).or_raise()?;
        document.pattern = pattern.translate(-(width as i64 / 2), -(height as i64 / 2));
        (document.frame, document.format) = (document.topology.bounds(), Some(Format::Matrix));
        py.detach(|| self.finish(document))
    }

    fn cells(&self, py: Python, cells: &Bound<PyAny>) -> Loaded {
        let cells = arrays::cells(cells)?;
        self.load(py, move |options| {
            let mut document = Document::default();
            let (rule, grid) = given_rule(options)?.unwrap_or_default();
            (document.pattern, document.rule) = (Pattern::from_states(cells), rule);
            document.topology = grid.unwrap_or_default();
            Ok(document)
        })
    }

    fn state(&self, py: Python, state: State) -> Loaded {
        self.load(py, move |options| {
            let mut document = state.document();
            if let Some((rule, _)) = given_rule(options)? {
                let before = document.pattern.highest_state();
                document.change_rule(rule).or_raise()?;
                if document.pattern.highest_state() < before {
                    let dropped = "the new rule has two states, so the History states were dropped";
                    document.warnings.push(Warning::new(WarningKind::Omission, dropped));
                }
            }
            document.frame = document.topology.bounds().or_else(|| document.pattern.bounds());
            Ok(document)
        })
    }
}

impl Loader {
    fn load(&self, py: Python, read: impl FnOnce(&ReadOptions) -> PyResult<Document> + Send + 'static) -> Loaded {
        let loader = self.clone();
        job::run(py, move |_| loader.finish(read(&loader.options)?))
    }

    fn finish(&self, mut document: Document) -> Loaded {
        let named = self.options.rule_name.as_ref().map(|rule| document.rule.grid_in(rule)).transpose().or_raise()?;
        let grid =
            document.grid_from(named.flatten().unwrap_or(document.topology), self.edges, self.size).or_raise()?;
        document.place_on(grid).or_raise()?;
        let warnings = sentences(std::mem::take(&mut document.warnings));
        Ok((State::new(document)?, warnings))
    }
}

/// The caller's rule and its grid, for cells that come from no file.
fn given_rule(options: &ReadOptions) -> PyResult<Option<(Rule, Option<Topology>)>> {
    let named = options.rule_name.as_ref().map(|rule| options.find_rule(rule)).transpose().or_raise()?;
    Ok(named.or_else(|| Some((options.rule.clone()?, None))))
}

pub fn edges(name: &str) -> PyResult<Edges> {
    choose("edges", name, &[("dead", Edges::Dead), ("wrap", Edges::Wrap), ("open", Edges::Open)])
}

#[pyfunction]
pub fn built_in() -> Vec<(&'static str, &'static str)> {
    format::built_in().iter().map(|pattern| (pattern.name(), pattern.description())).collect()
}
