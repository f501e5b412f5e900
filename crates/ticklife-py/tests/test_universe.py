import copy
import gzip
import io
import os
import pickle
import struct
from pathlib import Path

import pytest

from ticklife import Bounds, Universe, load

GLIDER = load("glider")


def places(universe):
    return {(x, y) for x, y, _ in universe.cells()}


@pytest.mark.parametrize("engine", ["auto", "dense", "tiles", "hashlife"])
def test_the_acorn(engine):
    acorn = load("acorn")
    later = acorn.advance(5206, engine=engine, threads=2)
    assert (later.population, later.generation) == (633, 5206)
    assert (acorn.population, acorn.generation) == (7, 0)


def test_handing_on_an_engine_changes_no_value():
    start = load("random:40x40", edges="wrap")
    steps = [start]
    for step in range(30):
        steps.append(steps[-1].advance(engine="tiles" if step % 7 == 0 else "auto"))
        steps[step // 2].advance(3 * (step % 2))
    assert steps == [start.advance(generation) for generation in range(31)]
    assert [step.generation for step in steps] == list(range(31))


def test_big_numbers_are_integers():
    far = GLIDER.advance(4 * 10**30)
    assert far.bounds == Bounds(10**30, 10**30, 10**30 + 2, 10**30 + 2) and far.bounds.width == 3
    assert far.get(10**30 + 1, 10**30) == 1 and far.to_rows() == GLIDER.to_rows()
    assert far == GLIDER.translate(10**30, 10**30)
    assert "generation=4.000e+5000 " in repr(load("block").advance(4 * 10**5000))
    with pytest.raises(ValueError, match="64-bit"):
        far.cells()


def test_equal_universes_hash_alike_however_they_are_held():
    soup = load("random:100x100")
    same = [soup, Universe.from_cells(soup.cells()), soup.transform("rotate-half").transform("rotate-half")]
    assert len({*same}) == 1
    blinker = load("blinker")
    assert len({blinker.advance(generation) for generation in range(6)}) == 2
    assert blinker != load("blinker", rule="HighLife") and blinker != load("blinker", size=(9, 9)) and blinker != 3


@pytest.mark.parametrize("start", [Universe.from_cells([(-99, -99), (99, 99)]), load("random:99x99").translate(-9, -9)])
def test_universes_that_differ_in_one_cell_hash_apart(start):
    near = {start.with_cell(x, y, 1 - start.get(x, y)) for x in range(12) for y in range(12)}
    assert len(set(map(hash, near))) == 144


def test_a_universe_too_large_to_list_is_hashed():
    gun = load("gosper-gun")
    assert hash(gun.advance(10**9)) == hash(gun.advance(10**9 - 7).advance(7)) != hash(gun.advance(10**9 + 1))


def test_a_flashing_background_counts_in_equality():
    empty = Universe.from_cells([], rule="B0/S")
    assert empty.advance().background == 1 and empty.advance(2) == empty != empty.advance()


def test_the_algebra_is_that_of_sets():
    a, b = load("random:40x40", seed=1), load("random:40x40", seed=2).translate(-7, 9)
    assert places(a | b) == places(a) | places(b)
    assert places(a & b) == places(a) & places(b)
    assert places(a - b) == places(a) - places(b)
    assert places(a ^ b) == places(a) ^ places(b)
    assert places(a.crop((3, 5, 10, 6))) == {(x, y) for x, y in places(a) if 3 <= x <= 10 and 5 <= y <= 6}
    assert places(a.transform("rotate-clockwise")) == {(-y, x) for x, y in places(a)}


def test_a_cell_can_be_changed_in_a_copy():
    assert GLIDER.with_cell(9, -9).get(9, -9) == 1 and GLIDER.with_cell(1, 0, 0).population == 4
    assert GLIDER.population == 5


def test_a_fate_is_explained():
    fate = GLIDER.fate(0, 1)
    assert (fate.state, fate.live_neighbours, fate.next_state, fate.reason) == (0, 3, 1, "reproduction")
    assert "so it is born" in str(fate)


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda: GLIDER.populations(-1), ValueError, "n cannot be negative"),
        (lambda: GLIDER.advance(1e6), TypeError, r"10\*\*6"),
        (lambda: GLIDER.advance("5"), TypeError, "generations must be an integer, not str"),
        (lambda: GLIDER.advance(engine="quick"), ValueError, "auto, dense, tiles and hashlife"),
        (lambda: GLIDER.advance(threads=0), ValueError, "threads must be at least 1"),
        (lambda: GLIDER.advance(timeout=float("nan")), ValueError, "timeout"),
        (lambda: GLIDER.transform("spin"), ValueError, "rotate-clockwise"),
        (lambda: GLIDER.crop((5, 5, 0, 0)), ValueError, "left, top, right, bottom"),
        (lambda: GLIDER.crop((5, 5)), ValueError, "length is 2"),
        (lambda: GLIDER.with_cell(0, 0, 2), ValueError, "no state 2"),
        (lambda: GLIDER | [[1]], TypeError, "unsupported operand"),
        (lambda: load([[1]]).translate(1, 0), ValueError, "outside the grid"),
        (lambda: GLIDER.to_text("rel"), ValueError, "not a format"),
        (lambda: GLIDER.save("g.png"), ValueError, "render"),
        (lambda: GLIDER.save("gone/g.rle"), FileNotFoundError, "gone/g.rle"),
        (lambda: GLIDER.save("."), IsADirectoryError, "directory"),
        (lambda: GLIDER.render("g.jpg"), ValueError, "png, svg, gif"),
        (lambda: GLIDER.render("g"), ValueError, "format or extension"),
        (lambda: GLIDER.render(every=2), ValueError, "GIF"),
        (lambda: GLIDER.render(columns=2), ValueError, "sheet"),
        (lambda: GLIDER.render(cell=2, fit=100), ValueError, "not both"),
        (lambda: GLIDER.render(layout="graph", grid_lines=False), ValueError, "grid_lines does not apply"),
        (lambda: GLIDER.render(fps=5), UserWarning, "animated GIF"),
        (lambda: GLIDER.render(engine="quick"), ValueError, "hashlife"),
        (lambda: load("acorn", rule="B2/S").render("g.png", generations=10**9, timeout=0.05), TimeoutError, "time"),
        (lambda: GLIDER.save(io.StringIO()), TypeError, "a path must be .*, not StringIO"),
        (lambda: GLIDER.to_text(3), TypeError, "format must be a string"),
        (lambda: Universe.from_cells([(2**63, 0)]), ValueError, "64 bits"),
        (lambda: Universe.from_cells([(0.5, 0)]), TypeError, "integers, not float"),
        (lambda: GLIDER.render(cell=0.3), ValueError, "power of two"),
        (lambda: GLIDER.render(cell=10000), ValueError, "limit"),
        (lambda: GLIDER.render(alive="reddish"), ValueError, "colour"),
        (lambda: Universe([[1]]), TypeError, "ticklife.load"),
        (lambda: Universe.from_cells([(1,)]), ValueError, r"\(x, y\)"),
        (lambda: setattr(GLIDER, "population", 3), AttributeError, "population"),
    ],
)
def test_a_wrong_call_is_explained_and_leaves_no_file(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.RLE.gz", "a"])
def test_a_saved_universe_loads_again(name):
    universe = load("acorn", rule="HighLife:T200,100").advance(50)
    universe.save(Path(name))
    again = load(name)
    assert (again, again.generation, again.name, os.listdir()) == (universe, 50, "acorn", [name])
    if name.endswith(".gz"):
        assert gzip.decompress(Path(name).read_bytes()).decode() == universe.to_text()


@pytest.mark.parametrize("comments", [[], ["é"], ["→𝄞" * 1000] * 200])
def test_a_long_text_is_that_of_the_file(comments):
    universe = load("".join(f"#C {line}\n" for line in comments) + ("bo" * 500 + "$\n") * 1000 + "o!")
    universe.save("a.rle")
    text = universe.to_text()
    assert len(text) > 10**6 and text.encode() == Path("a.rle").read_bytes() and load(text).comments == comments


def test_what_a_format_loses_is_a_warning():
    with pytest.warns(UserWarning, match="cannot hold .*the generation"):
        GLIDER.advance(4).save("g.cells")
    assert str(load([[0, 1], [1, 1]]).advance()) == "11\n11"


@pytest.mark.filterwarnings("ignore:.*Golly misreads")
def test_saving_keeps_links_and_permissions_and_a_failure_keeps_the_old_file():
    Path("real.rle").touch(mode=0o600)
    Path("link.rle").symlink_to("real.rle")
    GLIDER.save("link.rle")
    with pytest.raises(ValueError, match="write it as macrocell"):
        load("gosper-gun").advance(10**12).save("link.rle")
    assert Path("link.rle").is_symlink() and Path("real.rle").stat().st_mode & 0o777 == 0o600
    assert load("real.rle") == GLIDER and len(os.listdir()) == 2


@pytest.mark.parametrize(
    "universe",
    [
        load("gosper-gun").advance(10**30),
        load("acorn", rule="B3/S2-i34q:K40*,20").advance(9),
        load("acorn", rule="B013/S23").advance(3),
        load([[0, 1, 1], [1, 1, 0]], rule="HighLife").advance(2),
        load("diehard").advance(130),
    ],
)
@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_a_pickle_holds_everything(universe, protocol):
    again = pickle.loads(pickle.dumps(universe, protocol))
    assert (again, repr(again), str(again)) == (universe, repr(universe), str(universe))
    assert copy.deepcopy(universe) is universe


def test_a_notebook_shows_any_universe_at_a_modest_size():
    for universe in [GLIDER, Universe.from_cells([]), load("gosper-gun").advance(10**40), load([[1] * 5000])]:
        png = universe._repr_png_()
        width, height = struct.unpack(">II", png[16:24])
        assert png.startswith(b"\x89PNG") and 0 < width <= 640 and 0 < height <= 480


def test_render():
    animation = GLIDER.render("g.gif", theme="dark", alive="gold")
    assert Path("g.gif").read_bytes() == animation.data and animation.data.startswith(b"GIF89a")
    assert "image/gif" in animation._repr_html_() and animation._repr_png_() is None
    assert GLIDER.render(alive="white") == GLIDER.render(alive="fff", theme="dark")
    graph = GLIDER.render(format="svg", layout="graph", title="<b>")._repr_svg_()
    assert graph.startswith("<svg") and "&lt;b" in graph and "<b>" not in graph
    for cell, size in [(2, (160, 80)), (1 / 4, (20, 10))]:
        assert struct.unpack(">II", GLIDER.render(region=(0, 0, 79, 39), cell=cell).data[16:24]) == size
