//! Taking a pattern apart, colliding gliders, and running a pattern backwards.

use pyo3::prelude::*;
use ticklife::analysis::{self, Census, CollideOptions, FindOptions, PredecessorOptions};
use ticklife::format::Document;
use ticklife::{BigUint, Error, Pattern};

use crate::errors::OrRaise;
use crate::job::{self, Resources};
use crate::state::{self, Sides, State};

/// The kind, any apgcode and the cells.
type Component = (&'static str, Option<String>, State);
/// The bounds, the phase and the orientation.
type Match = (Sides, u64, String);
/// The kind, the census, the number of collisions and the patterns.
type CollisionResult = (&'static str, Option<Vec<(String, u64)>>, u64, Vec<State>);
/// The verdict, any predecessor, whether it has the fewest cells, and what stopped the work.
type Predecessor = (&'static str, Option<State>, Option<bool>, Option<&'static str>);

/// Other cells under the rule, on the grid and at the generation of a document.
fn beside(document: &Document, pattern: Pattern) -> PyResult<State> {
    State::new(document.with_other_cells(pattern))
}

#[pyfunction]
pub fn components(py: Python, state: State, resources: Resources) -> PyResult<Vec<Component>> {
    job::run(py, move |cancel| {
        let (universe, document) = (state.universe_with(resources.settings), state.document());
        let found = analysis::components(&universe, job::control(cancel, resources.timeout)).or_raise()?;
        found.into_iter().map(|part| Ok((part.kind.name(), part.apgcode, beside(&document, part.pattern)?))).collect()
    })
}

/// The count, the first matches, and the universe with the matches replaced if a replacement is given.
#[pyfunction]
pub fn find(
    py: Python,
    state: State,
    wanted: State,
    margin: u32,
    limit: usize,
    replacement: Option<State>,
    resources: Resources,
) -> PyResult<(BigUint, Vec<Match>, Option<State>)> {
    job::run(py, move |cancel| {
        let mut options = FindOptions::default();
        (options.margin, options.limit) = (margin, limit);
        options.replacement = replacement.map(|other| other.document().pattern);
        let (universe, control) = (state.universe_with(resources.settings), job::control(cancel, resources.timeout));
        let found = analysis::find(&universe, &wanted.document().pattern, &options, control).or_raise()?;
        let replaced = found.replaced.map(|pattern| {
            let mut document = state.document();
            document.pattern = pattern;
            State::new(document)
        });
        let first = found.first.into_iter().map(|one| (state::sides(one.bounds), one.phase, one.orientation));
        Ok((found.count, first.collect(), replaced.transpose()?))
    })
}

/// The number of gliders, the number of collisions and the results. `makes` is an object, and whether more may be left.
#[pyfunction]
pub fn collide(
    py: Python,
    target: State,
    gliders: Option<usize>,
    window: u32,
    limit: usize,
    makes: Option<(State, bool)>,
    resources: Resources,
) -> PyResult<(usize, u64, Vec<CollisionResult>)> {
    job::run(py, move |cancel| {
        let (mut options, mut document) = (CollideOptions::default(), target.document());
        (options.gliders, options.window, options.limit) = (gliders, window, limit);
        (options.makes, options.dirty) =
            makes.map_or((None, false), |(object, dirty)| (Some(object.document().pattern), dirty));
        document.generation = BigUint::ZERO;
        let control = job::control(cancel, resources.timeout);
        let found = analysis::collide(&target.universe_with(resources.settings), &options, control).or_raise()?;
        let listed = |census: Census| census.iter().map(|(code, count)| (code.into(), count)).collect();
        let results = found.results.into_iter().map(|result| {
            let patterns =
                result.patterns.into_iter().map(|pattern| beside(&document, pattern)).collect::<PyResult<_>>()?;
            Ok((result.kind.name(), result.census.map(listed), result.collisions, patterns))
        });
        Ok((found.gliders, found.collisions, results.collect::<PyResult<_>>()?))
    })
}

#[pyfunction]
pub fn predecessor(
    py: Python,
    state: State,
    generations: u32,
    margin: u32,
    fewest: bool,
    resources: Resources,
) -> PyResult<Predecessor> {
    job::run(py, move |cancel| {
        let mut options = PredecessorOptions::default();
        (options.generations, options.margin, options.fewest) = (generations, margin, fewest);
        let control = job::control(cancel, resources.timeout);
        let found = analysis::predecessor(&state.universe_with(resources.settings), &options, control).or_raise()?;
        let notes = state.document().with_other_cells(Pattern::default());
        let earlier = found.universe.map(|universe| State::new(universe.to_document_with_notes(&notes))).transpose()?;
        Ok((found.verdict.name(), earlier, found.fewest, found.stopped.as_ref().map(Error::stop_name)))
    })
}
