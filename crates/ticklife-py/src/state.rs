//! A universe as an immutable value.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use numpy::PyArray2;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use ticklife::analysis::rewind;
use ticklife::format::{Document, Format};
use ticklife::{BigInt, BigUint, Bounds, Control, Error, Pattern, Settings, Symmetry, Universe};

use crate::arrays;
use crate::cells::Cells;
use crate::errors::{OrRaise, choose, exception, invalid};
use crate::job::{self, Resources, Stop};

/// The left, top, right and bottom.
pub type Sides = (BigInt, BigInt, BigInt, BigInt);
/// The name, the author and the comments.
type Notes = (Option<String>, Option<String>, Vec<String>);

/// An advance runs this long on the caller's thread before it gets one of its own.
const QUICK: Duration = Duration::from_millis(20);
/// Work on so few bytes of pattern, or so few cells of a grid or an array, is too quick to need a thread.
const SMALL_BYTES: usize = 1 << 18;
const SMALL_AREA: u32 = 1 << 22;
/// A list takes 8 bytes for a cell, and about 64 for itself.
const MOST_LIST_BYTES: u32 = 1 << 31;
const MOST_POPULATIONS: u32 = 1 << 25;

#[pyclass(frozen, from_py_object, module = "ticklife._native")]
#[derive(Clone)]
pub struct State {
    cells: Arc<Cells>,
    /// The rule, the grid and the notes. Its cells and its generation mean nothing.
    header: Arc<Document>,
}

impl State {
    pub fn new(document: Document) -> PyResult<Self> {
        if !document.topology.is_plane() {
            document.pattern.bounds().map_or(Ok(()), |live| document.topology.check_contains(&live)).or_raise()?;
        }
        let header = document.without_cells().into();
        Ok(Self { cells: Cells::new(document).or_raise()?, header })
    }

    pub fn universe_with(&self, settings: Settings) -> Universe {
        let mut universe = self.cells.read(Universe::clone);
        universe.set_settings(settings);
        universe
    }

    pub fn document(&self) -> Document {
        let mut document = Document::clone(&self.header);
        (document.pattern, document.generation) = (self.cells.pattern(), self.cells.generation().clone());
        document
    }

    pub fn is_small(&self) -> bool {
        let grid = &self.header.topology;
        let [width, height] = [grid.width(), grid.height()].map(|side| u64::from(side.unwrap_or(1)));
        self.cells.bytes() < SMALL_BYTES && width * height < SMALL_AREA.into()
    }

    fn edited(&self, py: Python, edit: impl FnOnce(&mut Document) -> PyResult<()> + Send + 'static) -> PyResult<Self> {
        let state = self.clone();
        job::run(py, move |_| {
            let mut document = state.document();
            edit(&mut document)?;
            Self::new(document)
        })
    }

    /// 1 if this is a matrix whose true states are the opposite of the stored ones, and otherwise 0.
    fn inversion(&self) -> u8 {
        u8::from(self.is_matrix() && self.is_bounded()) & self.background()
    }

    /// A region that lies on the grid.
    fn on_grid(&self, sides: Sides) -> PyResult<Bounds> {
        let region = bounds(sides);
        self.header.topology.check_contains(&region).map(|()| region).or_raise()
    }

    /// The region that was asked for, or else the grid, or else the live cells.
    fn region(&self, py: Python, asked: Option<Sides>) -> PyResult<Bounds> {
        let whole = || self.header.topology.bounds().or_else(|| py.detach(|| self.cells.read(Universe::bounds)));
        asked.map_or_else(|| Ok(whole().unwrap_or(Bounds::new(0, 0, -1, -1))), |sides| self.on_grid(sides))
    }

    /// The true state of each cell of a region, and its width and height.
    fn bytes(&self, py: Python, region: Bounds) -> PyResult<(Vec<u8>, usize, usize)> {
        let (state, width, height) = (self.clone(), region.width(), region.height());
        job::run_unless_quick(py, self.is_small() && &width * &height < SMALL_AREA.into(), move |_| {
            let side = |length: BigUint| usize::try_from(length).map_err(invalid);
            Ok((state.document().to_array(&region).or_raise()?, side(width)?, side(height)?))
        })
    }
}

fn stop(py: Python, interruption: Option<PyErr>, outcome: Result<(), Error>) -> Stop {
    interruption.or(outcome.err().map(exception)).map(|stop| stop.into_value(py))
}

#[pymethods]
impl State {
    #[getter]
    fn generation(&self) -> &BigUint {
        self.cells.generation()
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
        self.header.rule.background(self.cells.generation())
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
        Self { cells: self.cells.clone(), header: header.into() }
    }

    fn with_notes(&self, py: Python, notes: Notes, generation: BigUint) -> PyResult<Self> {
        let (mut document, rule) = (py.detach(|| self.document()), &self.header.rule);
        if rule.aligned_generation(&generation) != rule.aligned_generation(&document.generation) {
            return Err(invalid(format!(
                "{rule} acts differently at generations {} and {generation}",
                document.generation
            )));
        }
        ((document.name, document.author, document.comments), document.generation) = (notes, generation);
        Self::new(document)
    }

    fn population(&self, py: Python) -> BigUint {
        py.detach(|| self.cells.read(Universe::population))
    }

    fn bounds(&self, py: Python) -> Option<Sides> {
        py.detach(|| self.cells.read(Universe::bounds)).map(sides)
    }

    fn shape(&self, py: Python) -> PyResult<(BigUint, BigUint)> {
        self.region(py, None).map(|region| (region.height(), region.width()))
    }

    fn get(&self, py: Python, x: BigInt, y: BigInt) -> PyResult<u8> {
        let cell = self.on_grid((x.clone(), y.clone(), x, y))?;
        Ok(py.detach(|| self.cells.pattern().translate(-cell.left, -cell.top).get(0, 0)) ^ self.inversion())
    }

    fn fate<'py>(&self, py: Python<'py>, x: i64, y: i64) -> PyResult<Bound<'py, PyDict>> {
        self.on_grid(sides(Bounds::new(x, y, x, y)))?;
        let (fate, fields) =
            (py.detach(|| self.cells.read(|universe| universe.fate(x, y))).or_raise()?, PyDict::new(py));
        fields.set_item("state", fate.state)?;
        fields.set_item("next_state", fate.next_state)?;
        fields.set_item("live_neighbours", fate.live_neighbours)?;
        fields.set_item("reason", fate.reason.name())?;
        fields.set_item("explanation", fate.to_string())?;
        Ok(fields)
    }

    fn cells(&self, py: Python) -> PyResult<LiveCells> {
        Ok(LiveCells(Mutex::new(Box::new(py.detach(|| self.cells.pattern().cells()).or_raise()?))))
    }

    fn coordinates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let (cells, has_states) = (self.cells.clone(), self.header.rule.states() > 2);
        let numbers = job::run(py, move |_| cells.pattern().to_coordinates(has_states).or_raise())?;
        let width = 2 + usize::from(has_states);
        let count = numbers.len() / width;
        arrays::to_numpy(py, numbers, width, count)
    }

    /// After a stop, the result is the last whole generation.
    fn advance(&self, py: Python, generations: BigUint, resources: Resources) -> PyResult<(Self, Stop)> {
        let (Resources { settings, timeout }, began, header) = (resources, Instant::now(), self.header.clone());
        let tries_here = self.is_small() && timeout.is_none_or(|seconds| seconds > QUICK.as_secs_f64());
        let tried = py.detach(|| {
            let mut advance = self.cells.begin_advance(&generations, settings);
            match tries_here.then(|| advance.go_on(Control::default().deadline(began + QUICK))) {
                None | Some(Err(Error::TimedOut)) => Err(Box::new(advance)),
                Some(outcome) => Ok((advance.finish(), outcome)),
            }
        });
        let ((cells, outcome), interruption) = match tried {
            Ok(finished) => (finished, None),
            Err(mut advance) => job::run_keeping_partial(py, move |cancel| {
                let left = timeout.map(|seconds| (seconds - began.elapsed().as_secs_f64()).max(0.0));
                let outcome = advance.go_on(job::control(cancel, left));
                (advance.finish(), outcome)
            })?,
        };
        Ok((Self { cells, header }, stop(py, interruption, outcome)))
    }

    fn rewind(&self, py: Python, generations: BigUint, resources: Resources) -> PyResult<Self> {
        let state = self.clone();
        job::run(py, move |cancel| {
            let (universe, control) =
                (state.universe_with(resources.settings), job::control(cancel, resources.timeout));
            Self::new(rewind(&universe, &generations, control).or_raise()?.to_document_with_notes(&state.header))
        })
    }

    /// After a stop, the result is the populations so far.
    fn populations<'py>(
        &self,
        py: Python<'py>,
        generations: BigUint,
        every: BigUint,
        resources: Resources,
    ) -> PyResult<(Bound<'py, PyList>, Stop)> {
        if generations > &every * MOST_POPULATIONS {
            return Err(PyMemoryError::new_err(
                "that passes the limit of 33,554,432 populations; give a greater every",
            ));
        }
        let state = self.clone();
        let ((populations, outcome), interruption) = job::run_keeping_partial(py, move |cancel| {
            let (mut universe, mut populations) = (state.universe_with(resources.settings), Vec::new());
            let mut series = universe.populations(generations, every, job::control(cancel, resources.timeout));
            let outcome = series.try_for_each(|population| population.map(|count| populations.push(count)));
            (populations, outcome)
        })?;
        // A machine word becomes an integer several times as fast.
        let integer = |count: BigUint| {
            u64::try_from(&count).map_or_else(|_| count.into_pyobject(py), |small| Ok(small.into_pyobject(py)?))
        };
        let list = PyList::new(py, populations.into_iter().map(integer).collect::<PyResult<Vec<_>>>()?)?;
        Ok((list, stop(py, interruption, outcome)))
    }

    fn with_cell(&self, py: Python, x: i64, y: i64, state: u8) -> PyResult<Self> {
        self.on_grid(sides(Bounds::new(x, y, x, y)))?;
        let state = if state > 1 { state } else { state ^ self.inversion() };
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
            document.pattern = document.pattern.translate(dx, dy).wrapped_onto(&document.topology);
            Self::new(document)
        })
    }

    /// A board turns in place, as an array would.
    fn transform(&self, py: Python, symmetry: &str) -> PyResult<Self> {
        let symmetry = choose("the symmetry", symmetry, &SYMMETRIES)?;
        self.edited(py, move |document| document.transform(symmetry).or_raise())
    }

    fn crop(&self, py: Python, region: Sides) -> PyResult<Self> {
        let region = self.on_grid(region)?;
        self.edited(py, move |document| {
            document.swap_true_and_stored_states();
            document.pattern = document.pattern.crop(&region);
            document.swap_true_and_stored_states();
            Ok(())
        })
    }

    fn combine(&self, py: Python, operator: char, other: Self) -> PyResult<Self> {
        self.edited(py, move |document| {
            let combined = document.combine(&other.document(), |ours, theirs| match operator {
                '|' => ours.union(theirs),
                '&' => ours.intersection(theirs),
                '-' => ours.difference(theirs),
                _ => ours.difference(theirs).union(&theirs.difference(ours)),
            });
            combined.map(|combined| *document = combined).or_raise()
        })
    }

    /// Whether each live cell has the same state in `other`, and whether that has no others.
    fn is_within(&self, py: Python, other: Self) -> PyResult<(bool, bool)> {
        let state = self.clone();
        job::run(py, move |_| {
            let mut answer = (false, false);
            let compared = state.document().combine(&other.document(), |ours, theirs| {
                answer = (theirs.intersection(ours) == *ours, theirs == ours);
                Pattern::default()
            });
            compared.map(|_| answer).or_raise()
        })
    }

    fn equals(&self, py: Python, other: Self) -> bool {
        let laws = |state: &Self| {
            let header = &state.header;
            (header.rule.clone(), header.topology, header.rule.aligned_generation(state.cells.generation()))
        };
        laws(self) == laws(&other) && py.detach(|| self.cells.pattern() == other.cells.pattern())
    }

    fn digest(&self, py: Python) -> u64 {
        py.detach(|| BuildHasherDefault::<DefaultHasher>::default().hash_one(self.cells.pattern()))
    }

    fn to_numpy<'py>(&self, py: Python<'py>, region: Option<Sides>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let (bytes, width, height) = self.bytes(py, self.region(py, region)?)?;
        arrays::to_numpy(py, bytes, width, height)
    }

    fn to_rows<'py>(&self, py: Python<'py>, region: Option<Sides>) -> PyResult<Bound<'py, PyList>> {
        let region = self.region(py, region)?;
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
pub struct LiveCells(Mutex<Box<dyn Iterator<Item = (i64, i64, u8)> + Send>>);

#[pymethods]
impl LiveCells {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<(i64, i64, u8)>> {
        // `list` looks for no signals, and there may be 10^11 cells.
        py.check_signals()?;
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).next())
    }
}
