//! Rectangles of cells, to and from nested lists and numpy. Nothing imports numpy until an array is given or asked for.

use numpy::{
    Element, PyArray1, PyArray2, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};
use ticklife::{Grid, Pattern};

use crate::errors::{OrRaise, invalid};

/// A byte for each cell of an array or of nested lists.
///
/// With two states any whole number but 0 is alive, as in a matrix in a file. With more, each number is a state.
pub struct States<'py> {
    /// An array that already has a byte for each cell, in reading order, is not copied.
    array: Option<PyReadonlyArrayDyn<'py, u8>>,
    copy: Vec<u8>,
    shape: Vec<usize>,
    /// Whether some number that is no byte in `array` was neither 0 nor 1.
    has_other_numbers: bool,
}

impl<'py> States<'py> {
    /// Those of one board, which is not empty.
    pub fn of_board(matrix: &Bound<'py, PyAny>, states: usize) -> PyResult<Self> {
        let board = if is_array(matrix)? { Self::of_array(matrix, states)? } else { listed_states(matrix, states)? };
        match board.shape[..] {
            [0, _] | [_, 0] => Err(invalid(ticklife::BoardError::Empty)),
            [_, _] => Ok(board),
            _ => {
                let shape = matrix.py().import("numpy")?.call_method1("shape", (matrix,))?;
                Err(invalid(format!("an array of cells needs two dimensions, but this one has the shape {shape}")))
            }
        }
    }

    pub fn of_array(given: &Bound<'py, PyAny>, states: usize) -> PyResult<Self> {
        let array = unmasked(given)?;
        let is_plain = |array: &Bound<PyUntypedArray>| array.is_c_contiguous() && array.is_aligned();
        if !array.cast::<PyUntypedArray>().is_ok_and(is_plain) {
            return Self::of_array(&array.call_method0("copy")?, states);
        }
        if let Ok(bytes) = array.cast::<PyArrayDyn<u8>>() {
            let (array, shape) = (Some(bytes.try_readonly()?), bytes.shape().into());
            return Ok(Self { array, copy: Vec::new(), shape, has_other_numbers: false });
        }
        let converted = Self::converted(&array, states, |number: i64| number as f64)
            .or_else(|| Self::converted(&array, states, |number: f64| number))
            .or_else(|| Self::converted::<f32>(&array, states, f64::from))
            .or_else(|| Self::converted::<i32>(&array, states, f64::from))
            .or_else(|| Self::converted::<i8>(&array, states, f64::from));
        converted.unwrap_or_else(|| {
            let dtype = array.getattr("dtype")?;
            match dtype.getattr("kind")?.extract()? {
                // True is state 1, whatever its byte.
                'b' if states > 2 => {
                    Self::of_array(&array.call_method1("view", ("uint8",))?.call_method1("clip", (0, 1))?, states)
                }
                'b' => Self::of_array(&array.call_method1("view", ("uint8",))?, states),
                'i' | 'u' | 'f' => Self::of_array(&array.call_method1("astype", ("float64",))?, states),
                _ => Err(PyTypeError::new_err(format!("an array of cells needs numbers or booleans, not {dtype}"))),
            }
        })
    }

    /// `None` if the array is of another type than `T`.
    fn converted<T: Element + Copy + PartialEq + From<i8> + Sync>(
        array: &Bound<'py, PyAny>,
        states: usize,
        to_float: fn(T) -> f64,
    ) -> Option<PyResult<Self>> {
        let array = array.cast::<PyArrayDyn<T>>().ok()?;
        let convert = |numbers: &[T]| {
            // Nearly every board has only 0 and 1, and this loop runs as vectors.
            let mut is_binary = true;
            let bits = Vec::from_iter(numbers.iter().map(|&number| {
                is_binary &= (number == T::from(0)) | (number == T::from(1));
                u8::from(number != T::from(0))
            }));
            let checked = || numbers.iter().map(|&number| state_of(to_float(number), states)).collect();
            if is_binary { Ok((bits, false)) } else { Result::map(checked(), |bytes| (bytes, true)) }
        };
        Some(array.try_readonly().map_err(PyErr::from).and_then(|numbers| {
            let numbers = numbers.as_slice()?;
            let (copy, has_other_numbers) =
                array.py().detach(|| convert(numbers)).map_err(|cause: String| invalid(cause))?;
            Ok(Self { array: None, copy, shape: array.shape().into(), has_other_numbers })
        }))
    }

    pub fn bytes(&self) -> PyResult<&[u8]> {
        Ok(self.array.as_ref().map_or(Ok(&self.copy[..]), |array| array.as_slice())?)
    }

    pub fn width(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    /// Whether some number was neither 0 nor 1. Of an array of bytes, only the first rows are looked at.
    pub fn has_other_numbers(&self) -> PyResult<bool> {
        let first_rows = self.bytes()?.chunks(self.width()).take(32);
        Ok(self.has_other_numbers || first_rows.into_iter().any(|row| row.iter().take(8).any(|&byte| byte > 1)))
    }
}

fn is_array(given: &Bound<PyAny>) -> PyResult<bool> {
    Ok(given.hasattr(pyo3::intern!(given.py(), "__array__"))? || given.hasattr("__array_interface__")?)
}

/// The same array, unless it has entries that are masked.
fn unmasked<'py>(array: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let is_plain = array.is_exact_instance_of::<PyUntypedArray>();
    if !is_plain && array.py().import("numpy.ma")?.call_method1("is_masked", (array,))?.is_truthy()? {
        return Err(invalid("a masked entry is not a state; give it one with the array's method filled"));
    }
    if is_plain { Ok(array.clone()) } else { array.py().import("numpy")?.call_method1("asarray", (array,)) }
}

pub fn grid(matrix: &Bound<PyAny>) -> PyResult<Grid> {
    let states = States::of_board(matrix, 2)?;
    let (bytes, width) = (states.bytes()?, states.width());
    matrix.py().detach(|| Grid::from_rows(&Vec::from_iter(bytes.chunks(width))).or_raise())
}

fn listed_states<'py>(matrix: &Bound<PyAny>, states: usize) -> PyResult<States<'py>> {
    let (mut width, mut bytes, mut has_other_numbers) = (None, Vec::new(), false);
    for (y, row) in items(matrix, || "a board must be a list of rows or an array".into())?.enumerate() {
        matrix.py().check_signals()?;
        let before = bytes.len();
        for (x, entry) in items(&row?, || format!("row {y} must be a list of numbers"))?.enumerate() {
            let entry = entry?;
            let wrong_type = |_| wrong_type(format!("row {y}, column {x} must be a number"), &entry);
            let number = entry.extract().map_err(wrong_type)?;
            has_other_numbers |= number != 0.0 && number != 1.0;
            let state = state_of(number, states);
            bytes.push(state.map_err(|cause| invalid(format!("row {y}, column {x}: {cause}")))?);
        }
        let found = bytes.len() - before;
        let expected = *width.get_or_insert(found);
        if found != expected {
            let cause = format!("row 0 has length {expected}, but row {y} has length {found}");
            return Err(invalid(format!("the rows differ in length: {cause}")));
        }
    }
    let width = width.unwrap_or(0);
    Ok(States { array: None, shape: vec![bytes.len() / width.max(1), width], copy: bytes, has_other_numbers })
}

/// Cells that are each (x, y) or (x, y, state), in any iterable or as the rows of an array.
pub fn cells(cells: &Bound<PyAny>) -> PyResult<Pattern> {
    let array = is_array(cells)?.then(|| unmasked(cells)).transpose()?;
    let fits_64_bits = |array: &Bound<PyAny>| {
        let is_safe = || array.py().import("numpy")?.call_method1("can_cast", (array.getattr("dtype")?, "int64"));
        is_safe().and_then(|answer| answer.is_truthy()).unwrap_or(false)
    };
    let Some(array) = array.as_ref().filter(|array| fits_64_bits(array)) else {
        let listed = listed_cells(array.as_ref().unwrap_or(cells))?;
        return Ok(cells.py().detach(|| Pattern::from_states(listed)));
    };
    let array = cells.py().import("numpy")?.call_method1("require", (array, "int64", "CA"))?;
    let array = array.cast_into::<PyArrayDyn<i64>>()?.try_readonly()?;
    let (numbers, shape) = (array.as_slice()?, array.shape());
    cells.py().detach(|| match shape {
        [0] => Ok(Pattern::default()),
        [_, 2] => Ok(Pattern::from_listed_states(numbers.as_chunks().0.iter().map(|&[x, y]| (x, y, 1)))),
        [_, 3] => match numbers.as_chunks().0.iter().find(|&&[_, _, state]| u8::try_from(state).is_err()) {
            Some([.., state]) => Err(invalid(format!("there is no state {state}"))),
            None => {
                Ok(Pattern::from_listed_states(numbers.as_chunks().0.iter().map(|&[x, y, state]| (x, y, state as u8))))
            }
        },
        _ => Err(invalid(format!("each row must be (x, y) or (x, y, state), but the array has the shape {shape:?}"))),
    })
}

fn listed_cells(cells: &Bound<PyAny>) -> PyResult<Vec<(i64, i64, u8)>> {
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
        _ if number.fract() != 0.0 => {
            Err(format!("{number} is not a whole number; compare chances first, as in array > 0.5"))
        }
        _ if states == 2 => Ok((number != 0.0).into()),
        _ if (0.0..states as f64).contains(&number) => Ok(number as u8),
        _ => Err(format!("the rule has no state {number}")),
    }
}

/// An array that owns `numbers`, without a copy.
pub fn to_numpy<T: Element>(py: Python, numbers: Vec<T>, width: usize, height: usize) -> PyResult<Bound<PyArray2<T>>> {
    // Without numpy this is an ImportError, and the next line a panic.
    py.import(pyo3::intern!(py, "numpy"))?;
    PyArray1::from_vec(py, numbers).reshape([height, width])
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
