//! A universe as an immutable value.
//!
//! The library's universe changes in place, and its engine learns as it goes. Starting a new engine for each call
//! would make a loop of short advances slow, and keeping one in every value would hoard memory. So only the result of
//! the latest advance keeps its engine, and hands it on if it is the next to be advanced.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use numpy::PyArray2;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use ticklife::format::{Document, Format};
use ticklife::{BigInt, BigUint, Bounds, Control, Error, Pattern, Settings, Symmetry, Universe};

use crate::arrays;
use crate::errors::{OrRaise, choose, exception, invalid};
use crate::job::{self, Resources, Stop};

/// The left, top, right and bottom.
pub type Sides = (BigInt, BigInt, BigInt, BigInt);

const QUICK: Duration = Duration::from_millis(5);
/// A list takes 8 bytes for a cell, and about 64 for itself.
const MOST_LIST_BYTES: u32 = 1 << 31;

static LATEST: Mutex<Weak<Mutex<Universe>>> = Mutex::new(Weak::new());

#[pyclass(frozen, from_py_object, module = "ticklife._native")]
#[derive(Clone)]
pub struct State {
    /// Its cells never change. Nothing asks for the GIL while this is locked.
    universe: Arc<Mutex<Universe>>,
    /// The rule, grid, generation and notes, with no cells.
    header: Arc<Document>,
    /// The generations and settings of the advance that made it, if that was too quick to need a thread of its own.
    quick: Option<(u8, Settings)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    pub fn new(document: Document) -> PyResult<Self> {
        Ok(Self::holding(Universe::from_document(document.clone()).or_raise()?, &document))
    }

    fn holding(universe: Universe, notes: &Document) -> Self {
        let mut header = notes.without_cells();
        header.generation = universe.generation().clone();
        Self { universe: Arc::new(universe.into()), header: header.into(), quick: None }
    }

    fn pattern(&self) -> Pattern {
        lock(&self.universe).snapshot()
    }

    pub fn universe_with(&self, settings: Settings) -> Universe {
        let mut universe = lock(&self.universe).clone();
        universe.set_settings(settings);
        universe
    }

    pub fn document(&self) -> Document {
        lock(&self.universe).to_document_with_notes(&self.header)
    }

    /// The universe with its engine, if it has one. A copy without is left here.
    fn take_engine(universe: &Mutex<Universe>) -> Universe {
        let mut universe = lock(universe);
        let copy = universe.clone();
        mem::replace(&mut universe, copy)
    }

    /// After an error, the result is the last whole generation.
    fn advanced(&self, generations: &BigUint, settings: Settings, control: Control) -> (Self, Result<(), Error>) {
        let make_latest = |universe: Weak<_>| {
            let before = mem::replace(&mut *lock(&LATEST), universe);
            drop(before.upgrade().map(|before| Self::take_engine(&before)));
        };
        let (began, mut universe) = (Instant::now(), Self::take_engine(&self.universe));
        make_latest(Weak::new());
        if *universe.settings() != settings {
            universe.set_settings(settings.clone());
        }
        let outcome = universe.advance_with(generations, control);
        let mut advanced = Self::holding(universe, &self.header);
        let is_quick = outcome.is_ok() && began.elapsed() < QUICK;
        advanced.quick = u8::try_from(generations).ok().zip(is_quick.then_some(settings));
        make_latest(Arc::downgrade(&advanced.universe));
        (advanced, outcome)
    }

    fn edited(&self, py: Python, edit: impl FnOnce(&mut Document) -> PyResult<()> + Send + 'static) -> PyResult<Self> {
        let state = self.clone();
        job::run(py, move |_| {
            let mut document = state.document();
            edit(&mut document)?;
            Self::new(document)
        })
    }

    /// The region that was asked for, or else the grid, or else the live cells.
    fn region(&self, py: Python, asked: Option<Sides>) -> Bounds {
        let live = || py.detach(|| self.pattern().bounds());
        asked.map(bounds).or_else(|| self.header.topology.bounds()).or_else(live).unwrap_or(Bounds::new(0, 0, -1, -1))
    }

    /// A byte for each cell of a region, and its width and height.
    fn bytes(&self, py: Python, region: Bounds) -> PyResult<(Vec<u8>, usize, usize)> {
        let state = self.clone();
        job::run(py, move |_| {
            let side = |length: BigUint| usize::try_from(length).map_err(invalid);
            Ok((state.pattern().to_array(&region).or_raise()?, side(region.width())?, side(region.height())?))
        })
    }
}

#[pymethods]
impl State {
    #[getter]
    fn generation(&self) -> &BigUint {
        &self.header.generation
    }

    #[getter]
    fn rule(&self) -> String {
        self.header.rule.to_string_with_grid(&self.header.topology)
    }

    #[getter]
    fn states(&self) -> usize {
        self.header.rule.states()
    }

    /// The text of the rule's file, if it has one, headed by the name that the rule goes by.
    #[getter]
    fn definition(&self) -> Option<String> {
        let (heading, text) = (format!("@RULE {}\n", self.header.rule), self.header.rule.definition()?);
        Some(if text.starts_with(&heading) { text.into() } else { heading + text })
    }

    #[getter]
    fn background(&self) -> u8 {
        self.header.rule.background(&self.header.generation)
    }

    #[getter]
    fn notes(&self) -> (Option<&str>, Option<&str>, &[String]) {
        (self.header.name.as_deref(), self.header.author.as_deref(), &self.header.comments)
    }

    #[getter]
    fn is_bounded(&self) -> bool {
        self.header.topology.bounds().is_some()
    }

    #[getter]
    fn is_matrix(&self) -> bool {
        self.header.format == Some(Format::Matrix)
    }

    /// A matrix on a bounded grid is written as one by default.
    fn with_matrix(&self, is_matrix: bool) -> Self {
        let mut header = Document::clone(&self.header);
        header.format = is_matrix.then_some(Format::Matrix);
        Self { universe: self.universe.clone(), header: header.into(), quick: None }
    }

    fn population(&self, py: Python) -> BigUint {
        py.detach(|| lock(&self.universe).population())
    }

    fn bounds(&self, py: Python) -> Option<Sides> {
        py.detach(|| self.pattern().bounds()).map(sides)
    }

    fn get(&self, py: Python, x: BigInt, y: BigInt) -> u8 {
        py.detach(|| self.pattern().translate(-x, -y).get(0, 0))
    }

    fn fate<'py>(&self, py: Python<'py>, x: i64, y: i64) -> PyResult<Bound<'py, PyDict>> {
        let (fate, fields) = (py.detach(|| lock(&self.universe).fate(x, y)).or_raise()?, PyDict::new(py));
        fields.set_item("state", fate.state)?;
        fields.set_item("next_state", fate.next_state)?;
        fields.set_item("live_neighbours", fate.live_neighbours)?;
        fields.set_item("reason", fate.reason.name())?;
        fields.set_item("explanation", fate.to_string())?;
        Ok(fields)
    }

    fn cells(&self, py: Python) -> PyResult<Cells> {
        Ok(Cells(Mutex::new(Box::new(py.detach(|| self.pattern().cells()).or_raise()?))))
    }

    fn advance(&self, py: Python, generations: BigUint, resources: Resources) -> PyResult<(Self, Stop)> {
        let Resources { settings, timeout } = resources;
        let is_quick = self.quick.as_ref().is_some_and(|quick| generations <= quick.0.into() && settings == quick.1);
        let state = self.clone();
        let work = move |cancel: &AtomicBool| state.advanced(&generations, settings, job::control(cancel, timeout));
        let ((advanced, outcome), interruption) = if is_quick {
            (py.detach(|| work(&AtomicBool::new(false))), None)
        } else {
            job::run_keeping_partial(py, work)?
        };
        Ok((advanced, interruption.or(outcome.err().map(exception)).map(|stop| stop.into_value(py))))
    }

    fn with_cell(&self, py: Python, x: i64, y: i64, state: u8) -> PyResult<Self> {
        self.edited(py, move |document| {
            let mut universe = Universe::from_document(document.clone()).or_raise()?;
            universe.set(x, y, state).or_raise()?;
            document.pattern = universe.snapshot();
            Ok(())
        })
    }

    fn translate(&self, py: Python, dx: BigInt, dy: BigInt) -> PyResult<Self> {
        py.detach(|| {
            let mut document = self.document();
            document.pattern = document.pattern.translate(dx, dy);
            Self::new(document)
        })
    }

    /// A board turns in place, as an array would.
    fn transform(&self, py: Python, symmetry: &str) -> PyResult<Self> {
        let symmetry = choose("the symmetry", symmetry, &SYMMETRIES)?;
        self.edited(py, move |document| document.transform(symmetry).or_raise())
    }

    fn crop(&self, py: Python, region: Sides) -> PyResult<Self> {
        self.edited(py, move |document| {
            document.pattern = document.pattern.crop(&bounds(region));
            Ok(())
        })
    }

    fn combine(&self, py: Python, operator: char, other: Self) -> PyResult<Self> {
        self.edited(py, move |document| {
            let (ours, theirs) = (&document.pattern, &other.pattern());
            document.pattern = match operator {
                '|' => ours.union(theirs),
                '&' => ours.intersection(theirs),
                '-' => ours.difference(theirs),
                _ => ours.difference(theirs).union(&theirs.difference(ours)),
            };
            (document.name, document.author, document.comments) = (None, None, Vec::new());
            Ok(())
        })
    }

    fn equals(&self, py: Python, other: Self) -> bool {
        let laws = |state: &Self| {
            let header = &state.header;
            (header.rule.clone(), header.topology, header.rule.aligned_generation(&header.generation))
        };
        laws(self) == laws(&other) && py.detach(|| self.pattern() == other.pattern())
    }

    fn digest(&self, py: Python) -> u64 {
        py.detach(|| BuildHasherDefault::<DefaultHasher>::default().hash_one(self.pattern()))
    }

    fn to_numpy<'py>(&self, py: Python<'py>, region: Option<Sides>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let (bytes, width, height) = self.bytes(py, self.region(py, region))?;
        arrays::to_numpy(py, bytes, width, height)
    }

    fn to_rows<'py>(&self, py: Python<'py>, region: Option<Sides>) -> PyResult<Bound<'py, PyList>> {
        let region = self.region(py, region);
        if (region.width() * 8u8 + 64u8) * region.height() > MOST_LIST_BYTES.into() {
            return Err(PyMemoryError::new_err("lists would pass the limit of 2 GiB; give a region, or use to_numpy"));
        }
        let (bytes, width, _) = self.bytes(py, region)?;
        arrays::to_lists(py, bytes.chunks(width.max(1)))
    }
}

const SYMMETRIES: [(&str, Symmetry); 8] = [
    ("identity", Symmetry::Identity),
    ("rotate-clockwise", Symmetry::RotateClockwise),
    ("rotate-half", Symmetry::RotateHalf),
    ("rotate-anticlockwise", Symmetry::RotateAnticlockwise),
    ("flip-left-right", Symmetry::FlipLeftRight),
    ("flip-top-bottom", Symmetry::FlipTopBottom),
    ("flip-diagonal", Symmetry::FlipDiagonal),
    ("flip-antidiagonal", Symmetry::FlipAntidiagonal),
];

pub fn sides(Bounds { left, top, right, bottom }: Bounds) -> Sides {
    (left, top, right, bottom)
}

pub fn bounds((left, top, right, bottom): Sides) -> Bounds {
    Bounds { left, top, right, bottom }
}

#[pyclass(frozen, module = "ticklife._native")]
pub struct Cells(Mutex<Box<dyn Iterator<Item = (i64, i64, u8)> + Send>>);

#[pymethods]
impl Cells {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<(i64, i64, u8)>> {
        // `list` looks for no signals, and there may be 10^11 cells.
        py.check_signals()?;
        Ok(lock(&self.0).next())
    }
}
