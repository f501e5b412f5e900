"""Batches, series, coordinates and constructions."""

import os
import threading
import warnings
from pathlib import Path

import numpy
import pytest

from ticklife import Universe, load, search, step

RANDOM = numpy.random.default_rng(22)
DRIFT = "@RULE Drift\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n1,0,0,0,0,0\n"


def textbook(boards, births, survivals):
    around = sum(numpy.roll(boards, (y, x), (-2, -1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - boards
    return numpy.where(boards, numpy.isin(around, survivals), numpy.isin(around, births))


@pytest.mark.parametrize("dtype", [bool, "u1", "i1", "i2", ">i4", "i8", "u8", "f2", "f4", "f8"])
def test_a_batch_keeps_its_shape_and_dtype(dtype):
    boards = RANDOM.integers(0, 2, (2, 9, 7, 40))
    stepped = step(boards.astype(dtype).swapaxes(-1, -2), edges="wrap")
    assert stepped.dtype == numpy.dtype(dtype)
    assert (stepped == textbook(boards.swapaxes(-1, -2), [3], [2, 3])).all()


def test_arrays_hold_true_states_under_b0():
    boards = RANDOM.integers(0, 2, (2, 6, 6))
    expected = [textbook(boards[0], [0, 1, 3], [2, 3]), textbook(boards[1], [0], [8])]
    assert (step(boards, rule=["B013/S23", "B0/S8"], edges="wrap") == expected).all()
    changed = load(load(boards[1], edges="wrap"), rule="B0/S8")
    assert (changed.to_numpy() == boards[1]).all() and (changed.advance().to_numpy() == expected[1]).all()
    a, b = (load(board, rule="B0/S8", edges="wrap") for board in boards)
    assert ((a | b).to_numpy() == boards[0] | boards[1]).all() and a & b <= a and (load(a, rule="Life") | a) == a
    assert a.crop((0, 0, 0, 0)).to_numpy().sum() == a.get(0, 0) == boards[0, 3, 3]
    assert a.with_cell(0, 0, 1).to_numpy()[3, 3] == 1
    for work in (step, load):
        with pytest.raises(ValueError, match="must wrap"):
            work(boards[0], rule="B0/S8")


def test_a_batch_takes_states_and_refuses_what_is_none():
    assert step([[[2, 1, 3, 3]]], rule="WireWorld").tolist() == [[[3, 2, 1, 3]]]
    ones = numpy.ones((3, 2, 2))
    for boards, options in [
        (ones / 2, {}),
        (ones * numpy.inf, {}),
        (numpy.ma.masked_equal(ones, 1), {}),
        (list(numpy.ma.masked_equal(ones, 1)), {}),
        (ones * 4, {"rule": "WireWorld"}),
        (ones > 0, {"rule": "WireWorld"}),
        (ones, {"rule": ["Life"] * 2}),
        (ones, {"rule": "B3/S23:T3,3"}),
        (ones, {"edges": "open"}),
        (ones[0, 0], {}),
    ]:
        with pytest.raises(ValueError):
            step(boards, **options)
    with pytest.raises(TypeError, match="advance"):
        step([load("glider")])
    with pytest.raises(TimeoutError):
        step(RANDOM.integers(0, 2, (64, 64)), 10**30, "B34/S34", "wrap", timeout=0.05)


def test_values_that_a_loop_has_passed_keep_their_cells():
    acorn = universe = load("acorn")
    kept = {}
    for generation in range(1, 1500):
        universe = universe.advance()
        if generation % 97 == 0:
            kept[generation] = universe
    assert all(each == acorn.advance(generation) for generation, each in kept.items())
    frames = list(acorn.frames(601, every=3))
    assert [frame.population for frame in frames] == acorn.populations(601, every=3)
    assert [frame.generation for frame in frames[-2:]] == [600, 601] and frames[50] == acorn.advance(150)


def test_a_series_that_is_stopped_has_its_populations_so_far():
    soup = load("random:64", rule="B34/S34", edges="wrap")
    with pytest.raises(TimeoutError) as stop:
        soup.populations(10**7, timeout=0.02)
    assert stop.value.partial[:2] == [soup.population, soup.advance().population][: len(stop.value.partial)]
    with pytest.raises(MemoryError):
        soup.populations(10**30)


@pytest.mark.parametrize("rule, side", [("Life", 5), ("Life", 200), ("345/2/6", 200)])
def test_coordinates_go_both_ways(rule, side):
    universe = load(load(f"random:{side}", rule=rule).advance(3).translate(-70, 2**40))
    cells = universe.to_coordinates()
    assert cells.tolist() == [list(cell[: cells.shape[1]]) for cell in universe.cells()]
    assert Universe.from_cells(cells[::-1], rule=rule) == universe
    assert universe.shape == universe.to_numpy().shape


def test_what_lies_outside_a_grid_is_an_error_that_gives_its_bounds():
    board = load(numpy.ones((8, 6)))
    for work in [
        lambda: board.get(5, 5),
        lambda: board.with_cell(3, 0),
        lambda: board.crop((0, 0, 5, 5)),
        lambda: board.to_numpy(region=(-9, 0, 0, 0)),
        lambda: board.translate(1, 0),
        lambda: board.render(region=(50, 50, 60, 60)),
        lambda: Universe.from_cells([(7, 7)], rule=board.rule),
        lambda: board | load("block").at(9, 9),
    ]:
        with pytest.raises(ValueError, match="x runs from -3 to 2 and y runs from -4 to 3"):
            work()


def test_a_construction():
    glider = load("glider")
    pair = glider.at(0, 0) | glider.transform("flip-left-right").at(9, 1)
    assert pair.advance(-1001).advance(1001) == pair and glider.advance(-8) == glider.translate(-2, -2)
    assert load("pulsar").advance(10).advance(-4).generation == 6
    assert load("glider", size=40).advance(8).advance(-8) == load("glider", size=40)
    for source in (load("acorn"), load("random:99", rule="B2/S"), glider.at(0, 0) | load("block").at(-20, -20)):
        with pytest.raises(ValueError, match="predecessor"):
            source.advance(-200)
    assert glider <= pair and glider < pair and pair >= pair and not pair < pair and not pair <= glider
    assert not load([[1]], rule="WireWorld") <= load([[2]], rule="WireWorld")
    noted = load(pair.replace(name="Two", comments="a\nb", generation=7).to_text())
    assert (noted.name, noted.author, noted.comments, noted.generation) == ("Two", None, ["a", "b"], 7)
    torus = load(RANDOM.integers(0, 2, (5, 7)), edges="wrap")
    assert (torus.translate(-9, 3).to_numpy() == numpy.roll(torus, (3, -9), (0, 1))).all()


def test_life_and_the_plane_yield_and_nothing_else_does():
    torus, other = load("glider", size=8, edges="wrap"), load("blinker", rule="HighLife")
    assert (torus | other).rule == (other ^ torus).rule == "B36/S23:T8,8"
    flashing = load("glider", rule="B013/S23")
    for a, b in [(torus, load(torus, size=9)), (other, flashing), (flashing, flashing.advance())]:
        with pytest.raises(ValueError):
            a | b
    with pytest.raises(ValueError):
        flashing.replace(generation=1)


def test_a_rule_may_be_the_path_of_its_file():
    Path("rules").mkdir()
    Path("rules/Drift.rule").write_text(DRIFT)
    for rule in ("rules/Drift.rule", Path("rules/Drift.rule")):
        assert load("o!", rule=rule).advance(3).bounds.left == 3
        assert step([[1, 0]], rule=rule).tolist() == [[0, 1]]
    assert load("o!", rule="rules/Drift.rule:T4,4").rule == "Drift:T4,4"


def test_a_save_warns_before_it_touches_the_file():
    Path("kept.txt").write_text("1")
    with warnings.catch_warnings(), pytest.raises(UserWarning):
        warnings.simplefilter("error")
        load("glider").save("kept.txt")
    assert Path("kept.txt").read_text() == "1"


def test_a_source_is_not_replaced_by_less():
    Path("two.rle").write_text(text := "x = 3, y = 1\n3o!\nx = 2, y = 1\n2o!\n")
    second = load("two.rle", pick=2).advance()
    for write in (second.save, lambda path: second.render(path, format="png")):
        with pytest.raises(ValueError, match="it is the input"):
            write("two.rle")
    assert Path("two.rle").read_text() == text


def test_two_searches_cannot_share_a_checkpoint():
    def second(_):
        with pytest.raises(OSError, match="another program"):
            search("b_", 5, checkpoint="s.json")

    assert search("a_", 5, checkpoint="s.json", progress=second).soups == 5
    assert search("a_", 9, checkpoint="s.json").soups == 9 and os.listdir() == ["s.json"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_child_that_is_forked_during_a_read_can_read_too():
    import multiprocessing

    universe, is_over = load("random:1500").advance(8, engine="dense"), threading.Event()

    def read():
        while not is_over.is_set():
            assert universe.population

    reader = threading.Thread(target=read)
    reader.start()
    try:
        for _ in range(10):
            child = multiprocessing.get_context("fork").Process(
                target=lambda: universe.advance().population, daemon=True
            )
            child.start()
            child.join(60)
            assert child.exitcode == 0
    finally:
        is_over.set()
        reader.join()


def test_a_colour_that_would_not_show_turns_to_the_dark_theme():
    assert load("glider").render(alive="white").data == load("glider").render(alive="white", theme="dark").data
