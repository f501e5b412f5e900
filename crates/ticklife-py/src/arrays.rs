//! Rectangles of cells, to and from nested lists and numpy. Nothing imports numpy until an array is given or asked for.

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};
use ticklife::{Grid, Pattern};

use crate::errors::{OrRaise, invalid};

/// The cells of a matrix, with its first at (0, 0), and its width and height.
///
/// With two states any number but 0 is alive, as in a matrix in a file. With more, each number is a state.
pub fn pattern(matrix: &Bound<PyAny>, states: usize) -> PyResult<(Pattern, usize, usize)> {
    with_bytes(matrix, states, |width, bytes| {
        let mut pattern = Pattern::from_array(width, bytes);
        if states == 2 && pattern.highest_state() > 1 {
            pattern = Pattern::from_array(width, &Vec::from_iter(bytes.iter().map(|&byte| byte.min(1))));
        }
        Ok((pattern, width, bytes.len() / width))
    })
}

pub fn grid(matrix: &Bound<PyAny>) -> PyResult<Grid> {
    with_bytes(matrix, 2, |width, bytes| Grid::from_rows(&Vec::from_iter(bytes.chunks(width))).or_raise())
}

/// Lends `work` the width, which is not 0, and a byte for each cell. It runs off the GIL.
fn with_bytes<T: Send>(
    matrix: &Bound<PyAny>,
    states: usize,
    work: impl FnOnce(usize, &[u8]) -> PyResult<T> + Send,
) -> PyResult<T> {
    let run = |width: usize, bytes: &[u8]| match bytes {
        [] => Err(invalid(ticklife::BoardError::Empty)),
        _ => matrix.py().detach(|| work(width, bytes)),
    };
    if matrix.hasattr("__array__")? || matrix.hasattr("__array_interface__")? {
        let array = array_of_states(matrix, states)?;
        run(array.shape()[1], array.as_slice()?)
    } else {
        let (width, bytes) = listed_states(matrix, states)?;
        run(width, &bytes)
    }
}

/// Makes no copy of an array that already has a byte for each cell, in reading order.
fn array_of_states<'py>(matrix: &Bound<'py, PyAny>, states: usize) -> PyResult<PyReadonlyArray2<'py, u8>> {
    let numpy = matrix.py().import("numpy")?;
    let mut array = numpy.call_method1("asarray", (matrix,))?;
    let (dtype, shape) = (array.getattr("dtype")?, array.getattr("shape")?);
    let kind: char = dtype.getattr("kind")?.extract()?;
    if shape.len()? != 2 {
        return Err(invalid(format!("an array of cells needs two dimensions, but this one has the shape {shape}")));
    } else if !"biuf".contains(kind) {
        return Err(PyTypeError::new_err(format!("an array of cells needs numbers or booleans, not {dtype}")));
    }
    // Looking through bytes here would take as long as reading them, so they are checked afterwards.
    if kind != 'b' && !dtype.eq("uint8")? && array.getattr("size")?.is_truthy()? {
        let extreme = |which| array.call_method0(which)?.extract::<f64>();
        let (least, most) = (if kind == 'u' { 0.0 } else { extreme("min")? }, extreme("max")?);
        state_of(least, states).and(state_of(most, states)).map_err(invalid)?;
        if states == 2 && (kind == 'f' || least < 0.0 || most > 1.0) {
            array = array.call_method1("__ne__", (0,))?;
        } else if kind == 'f' && array.rem(1)?.call_method0("any")?.is_truthy()? {
            return Err(invalid("the states in an array must be whole numbers"));
        }
    }
    let is_byte = array.getattr("itemsize")?.extract::<usize>()? == 1;
    let bytes = if is_byte { array.call_method1("view", ("uint8",))? } else { array };
    let bytes = numpy.call_method1("ascontiguousarray", (bytes, "uint8"))?;
    Ok(bytes.cast_into::<PyArray2<u8>>()?.try_readonly()?)
}

fn listed_states(matrix: &Bound<PyAny>, states: usize) -> PyResult<(usize, Vec<u8>)> {
    let (mut width, mut bytes) = (None, Vec::new());
    for (y, row) in items(matrix, || "a board must be a list of rows or an array".into())?.enumerate() {
        matrix.py().check_signals()?;
        let before = bytes.len();
        for (x, entry) in items(&row?, || format!("row {y} must be a list of numbers"))?.enumerate() {
            let entry = entry?;
            let wrong_type = |_| wrong_type(format!("row {y}, column {x} must be a number"), &entry);
            let state = state_of(entry.extract().map_err(wrong_type)?, states);
            bytes.push(state.map_err(|cause| invalid(format!("row {y}, column {x}: {cause}")))?);
        }
        let found = bytes.len() - before;
        let expected = *width.get_or_insert(found);
        if found != expected {
            let cause = format!("row 0 has length {expected}, but row {y} has length {found}");
            return Err(invalid(format!("the rows differ in length: {cause}")));
        }
    }
    Ok((width.unwrap_or(0), bytes))
}

/// Cells that are each (x, y) or (x, y, state).
pub fn cells(cells: &Bound<PyAny>) -> PyResult<Vec<(i64, i64, u8)>> {
    let py = cells.py();
    let read = |cell: PyResult<Bound<PyAny>>| {
        py.check_signals()?;
        let cell = cell?;
        let numbers = items(&cell, || "a cell must be (x, y) or (x, y, state)".into())?.take(4);
        let whole = |number: PyResult<Bound<PyAny>>| {
            let number = number?;
            number.extract().map_err(|error: PyErr| {
                if error.is_instance_of::<PyOverflowError>(py) {
                    invalid("a cell's numbers must fit in 64 bits; translate moves cells further")
                } else {
                    wrong_type("a cell's numbers must be integers".into(), &number)
                }
            })
        };
        match numbers.map(whole).collect::<PyResult<Vec<i64>>>()?[..] {
            [x, y] => Ok((x, y, 1)),
            [x, y, state] => Ok((x, y, state.try_into().map_err(|_| invalid(format!("there is no state {state}")))?)),
            _ => Err(invalid(format!("a cell must be (x, y) or (x, y, state), not {cell}"))),
        }
    };
    cells.try_iter()?.map(read).collect()
}

/// The items of a sequence. A set or a dictionary has no order that could be meant, and text has no numbers.
fn items<'py>(sequence: &Bound<'py, PyAny>, need: impl FnOnce() -> String) -> PyResult<Bound<'py, PyIterator>> {
    let is_sequence = sequence.hasattr("__getitem__")? && !sequence.hasattr("keys")?;
    let items = sequence.try_iter().ok().filter(|_| is_sequence && !sequence.is_instance_of::<PyString>());
    items.ok_or_else(|| wrong_type(need(), sequence))
}

fn wrong_type(need: String, given: &Bound<PyAny>) -> PyErr {
    given.get_type().name().map_or_else(|error| error, |name| PyTypeError::new_err(format!("{need}, not {name}")))
}

fn state_of(number: f64, states: usize) -> Result<u8, String> {
    match number {
        _ if number.is_nan() => Err("NaN is not a state".into()),
        _ if states == 2 => Ok((number != 0.0).into()),
        _ if number.fract() == 0.0 && (0.0..states as f64).contains(&number) => Ok(number as u8),
        _ => Err(format!("the rule has no state {number}")),
    }
}

/// An array that owns `bytes`, without a copy.
pub fn to_numpy(py: Python, bytes: Vec<u8>, width: usize, height: usize) -> PyResult<Bound<PyArray2<u8>>> {
    // Without numpy this is an ImportError, and the next line a panic.
    py.import("numpy")?;
    PyArray1::from_vec(py, bytes).reshape([height, width])
}

/// Lists of integers. A `Vec<u8>` would become `bytes`.
pub fn to_lists(py: Python<'_>, rows: impl IntoIterator<Item = impl AsRef<[u8]>>) -> PyResult<Bound<'_, PyList>> {
    let lists = PyList::empty(py);
    for row in rows {
        py.check_signals()?;
        lists.append(PyList::new(py, row.as_ref())?)?;
    }
    Ok(lists)
}
