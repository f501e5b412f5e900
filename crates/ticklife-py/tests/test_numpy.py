import numpy
import pytest

from ticklife import Board, GameOfLife, Universe, load

CELLS = numpy.random.default_rng(1).random((37, 130)) < 0.4


def stepped_on_a_torus(cells):
    count = sum(numpy.roll(cells, (down, right), (0, 1)).astype(int) for down in (-1, 0, 1) for right in (-1, 0, 1))
    return (count == 3) | cells & (count == 4)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", ">i4", "i8", "f2", "f8"])
@pytest.mark.parametrize(
    "view",
    [lambda a: a, numpy.transpose, numpy.asfortranarray, lambda a: a[::-2, 5::3], lambda a: a[:1], lambda a: a[:, 3:4]],
)
def test_any_array_comes_back(dtype, view):
    array = view(CELLS.astype(dtype))
    array.flags.writeable = False
    back = load(array).to_numpy()
    assert back.dtype == numpy.uint8 and back.flags.writeable and numpy.array_equal(back, array)
    assert load(array) == load(array.tolist()) == load(list(array))


@pytest.mark.parametrize("value", [numpy.uint8(255), numpy.int8(-1), numpy.int64(256), 25.0])
def test_any_number_but_zero_is_alive(value):
    assert load(CELLS * value) == load(CELLS)


def test_advancing_agrees_with_numpy():
    expected = CELLS
    for _ in range(20):
        expected = stepped_on_a_torus(expected)
    assert numpy.array_equal(load(CELLS, edges="wrap").advance(numpy.int64(20)), expected)


def test_arrays_are_copies():
    array = CELLS.copy()
    universe = load(array)
    array[:] = universe.to_numpy()[:] = 0
    assert numpy.array_equal(universe, CELLS)


@pytest.mark.parametrize("shape", [(4, 6), (5, 6), (5, 5), (4, 4)])
@pytest.mark.parametrize(
    "symmetry, expected",
    [
        ("identity", lambda a: a),
        ("rotate-clockwise", lambda a: numpy.rot90(a, -1)),
        ("rotate-half", lambda a: numpy.rot90(a, 2)),
        ("rotate-anticlockwise", numpy.rot90),
        ("flip-left-right", numpy.fliplr),
        ("flip-top-bottom", numpy.flipud),
        ("flip-diagonal", numpy.transpose),
        ("flip-antidiagonal", lambda a: numpy.rot90(a, 2).T),
    ],
)
def test_a_board_turns_as_its_array_does(shape, symmetry, expected):
    array = CELLS[: shape[0], : shape[1]]
    assert load(array, edges="wrap").transform(symmetry) == load(expected(array), edges="wrap")


def test_regions():
    assert load("blinker").to_numpy(region=(1, -1, 3, 0)).tolist() == [[0, 0, 0], [1, 1, 0]]
    assert Universe.from_cells([]).to_numpy().shape == (0, 0)
    assert numpy.sum(load("block")) == 4 and numpy.asarray(load("block"), dtype=float).dtype == float
    assert Universe.from_cells(numpy.argwhere(CELLS.T)).to_numpy(region=(0, 0, 129, 36)).tolist() == CELLS.tolist()


def test_an_array_that_cannot_fit_is_refused_but_a_part_is_given():
    gun = load("gosper-gun").advance(30 * 10**12)
    for convert in [
        gun.to_numpy,
        gun.to_rows,
        lambda: gun.to_rows(region=(0, 0, 20000, 20000)),
        lambda: numpy.array(gun),
    ]:
        with pytest.raises(MemoryError, match="limit"):
            convert()
    assert numpy.array_equal(gun.to_numpy(region=(0, 0, 35, 8)), load("gosper-gun"))


@pytest.mark.parametrize(
    "array, error, message",
    [
        (numpy.zeros(4), ValueError, r"shape \(4,\)"),
        (numpy.zeros((4, 4, 3)), ValueError, "two dimensions"),
        (numpy.zeros((0, 4)), ValueError, "empty"),
        (numpy.array([["0", "1"]]), TypeError, "numbers or booleans"),
        (numpy.array([[0, numpy.nan]]), ValueError, "NaN"),
    ],
)
def test_a_wrong_array_is_explained(array, error, message):
    with pytest.raises(error, match=message):
        load(array)


def test_the_classroom_takes_and_gives_arrays():
    square = CELLS[:30, :30]
    assert numpy.array_equal(Board(30, square), square) and numpy.array_equal(GameOfLife(CELLS, 2), CELLS)
    assert load(Board(30, square)) == load(square)


def test_numpy_and_dask_are_optional(start_python):
    program = """
        import sys
        assert not {"numpy", "distributed"} & set(sys.modules)
        sys.modules["numpy"] = sys.modules["distributed"] = None
        board = ticklife.load([[1, 1], [1, 0]]).advance()
        print(board.to_rows(), ticklife.search("a", 5).soups)
        try:
            board.to_numpy()
        except ImportError as error:
            print(error.name)
    """
    assert start_python(program).communicate(timeout=120)[0] == "[[1, 1], [1, 1]] 5\nnumpy\n"


@pytest.mark.parametrize("numbers", [numpy.random.default_rng(1).integers(1, 255, (9, 9)), numpy.where(CELLS, 1, -1)])
def test_numbers_that_are_all_alive_get_a_warning(numbers):
    for matrix in [numbers, numbers.tolist()]:
        with pytest.warns(UserWarning, match="every cell is alive"):
            assert load(matrix).population == numbers.size
    assert load(numpy.ones((9, 9))).population == 81


def test_an_array_of_objects_is_read_as_lists_are():
    assert load(numpy.array([[0, True, 1.0]], dtype=object)) == load([[0, 1, 1]])
