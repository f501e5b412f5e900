import gzip
import io
from pathlib import Path

import pytest

from ticklife import Universe, built_in, load

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.mark.parametrize(
    "source",
    [
        "glider",
        " Glider\n",
        RLE,
        RLE.encode("utf-16"),
        gzip.compress(RLE.encode()),
        bytearray(RLE.encode()),
        f"[code]{RLE}[/code]",
        "bo$2bo$3o!",
        "\n    .O.\n    ..O\n    OOO\n    ",
        [".#.", "..#", "###"],
        "010/001/111",
        str(GLIDER),
        GLIDER,
        tuple(tuple(map(bool, row)) for row in GLIDER),
        [[0, -300, 0], [0, 0.0, -300], [-300.0, -300, -300]],
        io.StringIO(RLE),
        io.BytesIO(RLE.encode()),
    ],
)
def test_every_kind_of_source_gives_the_glider(source):
    assert load(source).to_rows() == GLIDER


@pytest.mark.parametrize("name", ["g.rle", "block", "010", "wow!", "ü ß.rle"])
def test_a_file_goes_before_anything_else_that_its_name_could_mean(name):
    Path(name).write_text(RLE)
    assert load(name) == load(Path(name)) == load("glider")


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    load("glider").save("~/g.rle")
    assert (tmp_path / "g.rle").exists() and load("~/g.rle") == load(Path("~/g.rle")) == load("glider")


@pytest.mark.parametrize("source", ["gone.rle", "$HOME/gone.rle", "data/101", "42", "o.o", Path("glider")])
def test_a_missing_file_is_never_read_as_a_pattern(source):
    with pytest.raises(FileNotFoundError):
        load(source)


def test_every_built_in_name_loads():
    assert len(built_in()) > 30
    assert all(load(name).name == name and load(name) for name in built_in())


def test_notes_are_kept():
    found = load(f"#N Hacker\n#O Someone\n#C One\n#C Two\n{RLE}").advance(4)
    assert (found.name, found.author, found.comments) == ("Hacker", "Someone", ["One", "Two"])


@pytest.mark.parametrize(
    "source, options, rule",
    [
        ("glider", {}, "B3/S23"),
        ("glider", {"rule": "HighLife"}, "B36/S23"),
        ("glider", {"rule": "B3/S23:T8,6"}, "B3/S23:T8,6"),
        ("glider", {"edges": "wrap"}, "B3/S23:T3,3"),
        ("glider", {"size": (9, 5)}, "B3/S23:P9,5"),
        ("glider", {"size": 9}, "B3/S23:P9,9"),
        ("glider", {"rule": "Life:T8,6", "size": (9, 5)}, "B3/S23:T9,5"),
        ("random:20x10", {"edges": "wrap"}, "B3/S23:T20,10"),
        (GLIDER, {}, "B3/S23:P3,3"),
        (GLIDER, {"edges": "open", "rule": "B2/S"}, "B2/S"),
        (load(GLIDER), {"edges": "wrap", "rule": "HighLife"}, "B36/S23:T3,3"),
    ],
)
def test_options_choose_the_rule_and_the_grid(source, options, rule):
    found = load(source, **options)
    assert (found.rule, found.population) == (rule, load(source).population)


def test_lists_and_text_are_placed_alike():
    assert load([[1, 0, 0, 1], [0, 1, 1, 0], [0, 0, 1, 0]]) == load("1001\n0110\n0010")


def test_a_soup_follows_its_seed_and_density():
    assert load("random:64x64", seed=5) == load("random:64x64", seed=5) != load("random:64x64")
    assert load("random:64x64", density=1).population == 64 * 64


def test_from_cells():
    assert Universe.from_cells({(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}) == load("glider")
    assert Universe.from_cells(load("acorn").cells()) == load("acorn")
    assert list(Universe.from_cells([[-4, 3]], rule="Life:T8,8").cells()) == [(-4, 3, 1)]
    assert not Universe.from_cells([])


def test_the_readers_warnings_point_at_the_caller():
    with pytest.warns(UserWarning, match="!") as caught:
        assert load("bo$2bo$3o") == load("glider")
    assert caught[0].filename == __file__


def test_coordinates_are_not_taken_for_a_board_in_silence():
    pairs = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
    with pytest.raises(ValueError, match="from_cells"):
        load(pairs)
    assert load(pairs, format="matrix").shape == (5, 2)


def test_text_around_a_pattern_is_named():
    with pytest.warns(UserWarning, match="line 1: .Look at this"):
        assert load(f"Look at this:\n[code]{RLE}[/code]").to_rows() == GLIDER


def test_a_format_or_one_of_several_patterns_may_be_chosen():
    assert load("1 0\n2 1\n0 2\n1 2\n2 2\n", format="life106") == load("glider")
    assert load(f"x = 2, y = 1\n2o!\n{RLE}", pick=2) == load("glider")


def test_one_row_is_a_pattern():
    assert load("OOO") == load("3o!") == load("blinker") and load("111").to_rows() == [[1, 1, 1]]


@pytest.mark.parametrize(
    "source, options, error, message",
    [
        ("glidr", {}, FileNotFoundError, "did you mean glider"),
        (".", {}, ValueError, "folder"),
        ("", {}, ValueError, "empty"),
        ("x = 3, y = 1\n3?!", {}, ValueError, "line 2"),
        ("random:2000000000x2000000000", {}, MemoryError, "memory"),
        (None, {}, TypeError, "not NoneType"),
        (5, {}, TypeError, "not int"),
        ({(0, 0), (0, 1)}, {}, TypeError, "not set; .*from_cells"),
        ([], {}, ValueError, "empty"),
        ([[]], {}, ValueError, "empty"),
        ([0, 1], {}, TypeError, "row 0 must be a list of numbers, not int"),
        ([[0, 1], [1]], {}, ValueError, "row 1 has length 1"),
        ([[0, "1"]], {}, TypeError, "row 0, column 1 must be a number, not str"),
        ([[0], [float("nan")]], {}, ValueError, "row 1, column 0: NaN"),
        ("glider", {"rule": "B9/S"}, ValueError, "B9/S"),
        ("glider", {"rule": 30}, TypeError, "rule must be a string"),
        ("glider", {"edges": "torus"}, ValueError, "dead, wrap, open"),
        ("glider", {"edges": "open", "size": (5, 5)}, ValueError, "only one"),
        ("glider", {"size": (2, 2)}, ValueError, "outside the 2x2 grid"),
        ("glider", {"size": "8x8"}, TypeError, r"size must be \(width, height\)"),
        ("glider", {"size": (0, 8)}, ValueError, "at least 1"),
        ("glider", {"seed": 8}, ValueError, "random:"),
    ],
)
def test_bad_input_is_explained(source, options, error, message):
    with pytest.raises(error, match=message):
        load(source, **options)


def test_a_fault_in_a_file_names_it_and_the_line():
    Path("bad.rle").write_text("x = 3, y = 1\n3?!")
    with pytest.raises(ValueError, match="^bad.rle, line 2: "):
        load(Path("bad.rle"))
