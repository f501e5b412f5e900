//! The two small simulators. A grid is a list of rows in Python, and a cell is 0 or 1.

#![allow(clippy::doc_lazy_continuation, reason = "the examples are Python's, and not quotations")]

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyList, PyType};
use ticklife::{Bounds, Grid, Pattern, Rule, Topology, Universe};

use crate::errors::{OrRaise, invalid};
use crate::{arrays, picture};

/// A class, the arguments that make one, and the state to give it. These are kept for ever.
type Pickled<'py, Arguments> = PyResult<(Bound<'py, PyType>, Arguments, Bound<'py, PyAny>)>;

/// One cell, which is dead until it is set alive. A board may be given as rows of these.
///
/// >>> cell = Cell()
/// >>> cell.set_alive(True)
/// >>> cell.is_alive(), int(cell)
/// (True, 1)
#[pyclass(eq, module = "ticklife")]
#[derive(PartialEq)]
pub struct Cell(ticklife::Cell);

#[pymethods]
impl Cell {
    #[new]
    #[pyo3(signature = (alive=false))]
    fn new(alive: bool) -> Self {
        Self(alive.into())
    }

    /// Whether the cell is alive.
    fn is_alive(&self) -> bool {
        self.0.is_alive()
    }

    /// Bring the cell to life, or kill it.
    fn set_alive(&mut self, alive: bool) {
        self.0.set_alive(alive);
    }

    fn __bool__(&self) -> bool {
        self.is_alive()
    }

    fn __index__(&self) -> u8 {
        self.0.into()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> &'static str {
        if self.is_alive() { "Cell(alive=True)" } else { "Cell()" }
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, (bool,))> {
        Ok((this.get_type(), (this.try_borrow()?.is_alive(),)))
    }
}

/// 1 if this cell of `cells` is alive, and 0 if it is dead or out of bounds. `cells` is rows of numbers or of `Cell`.
///
/// >>> cell_status([[0, 1]], 0, 1), cell_status([[0, 1]], 0, -1)
/// (1, 0)
#[pyfunction]
pub fn cell_status(cells: &Bound<PyAny>, row: isize, column: isize) -> PyResult<u8> {
    Ok(arrays::grid(cells)?.cell_status(row, column))
}

/// How many of the eight cells around this cell of `cells` are alive. `cells` is rows of numbers or of `Cell`.
///
/// >>> alive_neighbours([[0, 1], [1, 1]], 0, 0)
/// 3
#[pyfunction]
pub fn alive_neighbours(cells: &Bound<PyAny>, row: isize, column: isize) -> PyResult<usize> {
    Ok(arrays::grid(cells)?.alive_neighbours(row, column))
}

/// A square board that counts its generations. Everything beyond its edges is dead.
///
/// `seed` is `dimension` rows of `dimension` numbers, in lists or an array. Any number but 0 is a live cell.
///
/// >>> board = Board(3, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])
/// >>> board.tick()
/// >>> board.generation, board.grid
/// (1, [[0, 1, 0], [0, 1, 0], [0, 1, 0]])
#[pyclass(eq, module = "ticklife")]
pub struct Board {
    board: ticklife::Board,
    /// The generations before it was unpickled.
    earlier: u64,
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        (self.generation(), self.board.grid()) == (other.generation(), other.board.grid())
    }
}

#[pymethods]
impl Board {
    #[new]
    fn new(dimension: isize, seed: &Bound<PyAny>) -> PyResult<Self> {
        let board = ticklife::Board::new(count("the dimension", dimension)?, &arrays::grid(seed)?.to_rows());
        Ok(Self { board: board.or_raise()?, earlier: 0 })
    }

    /// Replace the cells by those of a seed of the same size. The generation stays.
    fn apply_seed(&mut self, seed: &Bound<PyAny>) -> PyResult<()> {
        self.board.apply_seed(&arrays::grid(seed)?.to_rows()).or_raise()
    }

    /// The number of rows, which is also the number of columns.
    #[getter]
    fn dimension(&self) -> usize {
        self.board.dimension()
    }

    /// The number of ticks so far.
    #[getter]
    fn generation(&self) -> u64 {
        self.earlier + self.board.generation()
    }

    /// A copy of the cells, as rows of 0 and 1.
    #[getter]
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        rows(py, self.board.grid())
    }

    /// 1 for a live cell, and 0 for a dead one or one that is out of bounds.
    fn cell_status(&self, row: isize, column: isize) -> u8 {
        self.board.cell_status(row, column)
    }

    /// How many of the eight cells around this one are alive.
    fn alive_neighbours(&self, row: isize, column: isize) -> usize {
        self.board.alive_neighbours(row, column)
    }

    /// Move one generation on. All cells change at once.
    fn tick(&mut self, py: Python) {
        py.detach(|| self.board.tick());
    }

    fn __str__(&self) -> String {
        format!("Generation {}\n{}", self.generation(), self.board.grid())
    }

    fn __repr__(&self) -> String {
        format!("<Board generation={} {}>", self.generation(), outline(self.board.grid()))
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        png(py, self.board.grid())
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(&self, py: Python<'py>, dtype: Option<Py<PyAny>>, copy: Option<bool>) -> ArrayResult<'py> {
        array(py, self.board.grid(), dtype, copy)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Pickled<'py, (usize, Bound<'py, PyList>)> {
        let board = this.try_borrow()?;
        let state = pickled(this.py(), board.generation())?;
        Ok((this.get_type(), (board.dimension(), board.grid(this.py())?), state))
    }

    fn __setstate__(&mut self, saved: &Bound<PyAny>) -> PyResult<()> {
        self.earlier = unpickled(saved)?.saturating_sub(self.board.generation());
        Ok(())
    }
}

/// A rectangular board, with every board that it has been. Everything beyond its edges is dead.
///
/// It starts from its own copy of `board`, which is rows of numbers, and has room for `n` boards, that one included.
///
/// >>> game = GameOfLife([[0, 1, 0], [0, 1, 0], [0, 1, 0]], 10)
/// >>> game.evolve_once()
/// >>> game.current_board, game.equals(game.board_at(0))
/// ([[0, 0, 0], [1, 1, 1], [0, 0, 0]], False)
#[pyclass(eq, module = "ticklife")]
#[derive(PartialEq)]
pub struct GameOfLife(ticklife::GameOfLife);

#[pymethods]
impl GameOfLife {
    #[new]
    fn new(board: &Bound<PyAny>, n: isize) -> PyResult<Self> {
        ticklife::GameOfLife::new(&arrays::grid(board)?, count("n", n)?).or_raise().map(Self)
    }

    /// A deep copy of `board`, as rows of 0 and 1.
    #[staticmethod]
    fn clone_one_board<'py>(board: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        rows(board.py(), &arrays::grid(board)?)
    }

    /// The tick of the current board, counted from 0.
    #[getter]
    fn current_tick(&self) -> usize {
        self.0.current_tick()
    }

    /// The last tick that there is room for, which is n - 1.
    #[getter]
    fn max_tick(&self) -> usize {
        self.0.max_tick()
    }

    /// A copy of the board at the current tick, as rows of 0 and 1.
    #[getter]
    fn current_board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        rows(py, self.0.current_board())
    }

    /// A copy of the board at `tick`. Raises IndexError if that has not been reached.
    fn board_at<'py>(&self, py: Python<'py>, tick: isize) -> PyResult<Bound<'py, PyList>> {
        let missing = || format!("there is no board at tick {tick}; the ticks so far are 0 to {}", self.current_tick());
        let board = tick.try_into().ok().and_then(|tick| self.0.board_at(tick));
        rows(py, board.ok_or_else(|| PyIndexError::new_err(missing()))?)
    }

    /// Whether `board` has the size and the cells of the current board.
    fn equals(this: &Bound<Self>, board: &Bound<PyAny>) -> PyResult<bool> {
        let board = arrays::grid(board)?;
        Ok(this.try_borrow()?.0.equals(&board))
    }

    /// The rules of Life: whether a cell in this state, with this many live neighbours, becomes 0 or 1.
    #[staticmethod]
    fn new_state(state: i64, live_neighbours: isize) -> PyResult<u8> {
        let live_neighbours = count("the number of live neighbours", live_neighbours)?;
        Ok(ticklife::GameOfLife::new_state((state != 0).into(), live_neighbours).into())
    }

    /// Store the next board and move to it. At `max_tick` it does nothing.
    fn evolve_once(&mut self, py: Python) {
        py.detach(|| self.0.evolve_once());
    }

    /// Write into `new_board` what becomes of the corners of `current_board`, the cells with 3 neighbours.
    fn evolve_corners(&self, current_board: &Bound<PyAny>, new_board: &Bound<PyAny>) -> PyResult<()> {
        evolve_part(current_board, new_board, |current, new| self.0.evolve_corners(current, new))
    }

    /// Write into `new_board` what becomes of the edges of `current_board`, the cells with 5 neighbours.
    fn evolve_edges(&self, current_board: &Bound<PyAny>, new_board: &Bound<PyAny>) -> PyResult<()> {
        evolve_part(current_board, new_board, |current, new| self.0.evolve_edges(current, new))
    }

    /// Write into `new_board` what becomes of the middle of `current_board`, the cells with 8 neighbours.
    fn evolve_middle(&self, current_board: &Bound<PyAny>, new_board: &Bound<PyAny>) -> PyResult<()> {
        evolve_part(current_board, new_board, |current, new| self.0.evolve_middle(current, new))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let (tick, most, board) = (self.current_tick(), self.max_tick(), outline(self.0.current_board()));
        format!("<GameOfLife current_tick={tick} max_tick={most} {board}>")
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        png(py, self.0.current_board())
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(&self, py: Python<'py>, dtype: Option<Py<PyAny>>, copy: Option<bool>) -> ArrayResult<'py> {
        array(py, self.0.current_board(), dtype, copy)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Pickled<'py, (Bound<'py, PyList>, usize)> {
        let game = this.try_borrow()?;
        let state = pickled(this.py(), game.current_tick() as u64)?;
        Ok((this.get_type(), (game.board_at(this.py(), 0)?, game.max_tick() + 1), state))
    }

    fn __setstate__(&mut self, py: Python, saved: &Bound<PyAny>) -> PyResult<()> {
        (self.current_tick() as u64..unpickled(saved)?).try_for_each(|_| {
            self.evolve_once(py);
            py.check_signals()
        })
    }
}

/// Assigns to the caller's own lists or array exactly the cells that `evolve` writes.
fn evolve_part(current: &Bound<PyAny>, new: &Bound<PyAny>, evolve: impl Fn(&Grid, &mut Grid)) -> PyResult<()> {
    let (current, given) = (arrays::grid(current)?, arrays::grid(new)?);
    let (height, width) = (current.height(), current.width());
    if (given.height(), given.width()) != (height, width) {
        return Err(invalid("current_board and new_board differ in size"));
    }
    // A cell was written if it comes out the same on a board of dead cells and on one of live cells.
    let [on_dead, on_live] = [0, 1].map(|state| {
        let mut board = Grid::from_rows(&vec![vec![state; width]; height]).expect("it is the size of another grid");
        evolve(&current, &mut board);
        board
    });
    for row in 0..height {
        let cells = new.get_item(row)?;
        for column in (0..width).filter(|&column| on_dead[(row, column)] == on_live[(row, column)]) {
            cells.set_item(column, u8::from(on_dead[(row, column)]))?;
        }
    }
    Ok(())
}

/// The state of a simulator that has had so many ticks, in the form that all the package's pickles have.
fn pickled(py: Python<'_>, ticks: u64) -> PyResult<Bound<'_, PyAny>> {
    py.import("ticklife._pickles")?.call_method("versioned", (), Some(&[("ticks", ticks)].into_py_dict(py)?))
}

fn unpickled(saved: &Bound<PyAny>) -> PyResult<u64> {
    saved.py().import("ticklife._pickles")?.call_method1("fields_of", (saved,))?.get_item("ticks")?.extract()
}

fn count(what: &str, number: isize) -> PyResult<usize> {
    number.try_into().map_err(|_| invalid(format!("{what} cannot be negative")))
}

fn rows<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bound<'py, PyList>> {
    arrays::to_lists(py, grid.to_rows())
}

/// A small grid's rows, or a large one's size.
fn outline(grid: &Grid) -> String {
    const MOST_CELLS: usize = 100;
    match (grid.width(), grid.height()) {
        (width, height) if width * height > MOST_CELLS => format!("{width}x{height} population={}", grid.population()),
        _ => grid.to_string().replace('\n', "/"),
    }
}

fn png<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bound<'py, PyBytes>> {
    let (width, height) = (grid.width() as u32, grid.height() as u32);
    let cells = Pattern::from(grid).translate(-i64::from(width / 2), -i64::from(height / 2));
    let universe = Universe::new(cells, Rule::default(), Topology::board(width, height).or_raise()?).or_raise()?;
    picture::for_notebook(py, universe)
}

type ArrayResult<'py> = PyResult<Bound<'py, PyAny>>;

fn array<'py>(py: Python<'py>, grid: &Grid, dtype: Option<Py<PyAny>>, copy: Option<bool>) -> ArrayResult<'py> {
    if copy == Some(false) {
        return Err(invalid("cells are stored as bits, so an array of them is always a copy"));
    }
    let (width, height) = (grid.width(), grid.height());
    let bytes = py.detach(|| Pattern::from(grid).to_array(&Bounds::new(0, 0, width - 1, height - 1)));
    py.import("numpy")?.call_method1("asarray", (arrays::to_numpy(py, bytes.or_raise()?, width, height)?, dtype))
}
