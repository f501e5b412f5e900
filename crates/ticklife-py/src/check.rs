//! Finding the mistake in somebody's Life program.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyList;
use ticklife::check::{Mistake, Options};
use ticklife::format;

use crate::errors::{OrRaise, sentences};
use crate::{arrays, job, load};

/// A report's JSON, its words, its untested mistakes and its warnings. `trace` is text, or a list of boards.
#[pyfunction]
pub fn check<'py>(
    trace: &Bound<'py, PyAny>,
    file: Option<String>,
    rule: &str,
    edges: &str,
    alive: Option<char>,
    start: Option<Bound<'py, PyAny>>,
    ticks: Option<u64>,
) -> PyResult<(String, String, Vec<&'static str>, Vec<String>)> {
    let (py, mut options) = (trace.py(), options(rule, edges)?);
    (options.alive, options.start, options.ticks) = (alive, start.as_ref().map(arrays::grid).transpose()?, ticks);
    let report = if let Ok(printed) = trace.extract::<PyBackedBytes>() {
        let named = |error| file.into_iter().fold(error, format::Error::in_file);
        job::run(py, move |_| ticklife::check::trace(&printed, &options).map_err(named).or_raise())?
    } else {
        let boards = trace.try_iter()?.map(|board| arrays::grid(&board?)).collect::<PyResult<Vec<_>>>()?;
        job::run(py, move |_| ticklife::check::boards(&boards, &options).or_raise())?
    };
    Ok((report.to_json(), report.to_string(), names(report.untested), sentences(report.warnings)))
}

/// The board, the ticks and the mistakes that are left untested.
#[pyfunction]
pub fn suggest<'py>(
    py: Python<'py>,
    width: usize,
    height: usize,
    rule: &str,
    edges: &str,
) -> PyResult<(Bound<'py, PyList>, u64, Vec<&'static str>)> {
    let options = options(rule, edges)?;
    let found = job::run(py, move |_| ticklife::check::suggest(width, height, &options).or_raise())?;
    Ok((arrays::to_lists(py, found.board.to_rows())?, found.ticks, names(found.untested)))
}

fn options(rule: &str, edges: &str) -> PyResult<Options> {
    let mut options = Options::default();
    (options.rule, options.edges) = (rule.parse::<ticklife::Rule>().or_raise()?, load::edges(edges)?);
    Ok(options)
}

fn names(mistakes: impl IntoIterator<Item = Mistake>) -> Vec<&'static str> {
    mistakes.into_iter().map(Mistake::name).collect()
}
