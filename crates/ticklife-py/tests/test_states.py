"""Rules with more than two states, and rules from files."""

import pickle
import zipfile
from pathlib import Path

import numpy
import pytest

from ticklife import Universe, identify, load, predecessor

# A live cell's state goes round 1, 2, 3, whatever its neighbours are, as long as they are dead.
CYCLE = """@RULE Cycle
@TABLE
n_states:4
neighborhood:vonNeumann
symmetries:none
1,0,0,0,0,2
2,0,0,0,0,3
3,0,0,0,0,1
"""
PATTERN = "x = 3, y = 1, rule = Cycle\nA.B!\n"


@pytest.fixture
def rules():
    Path("rules").mkdir()
    Path("rules/Cycle.rule").write_text(CYCLE)
    return Path("rules")


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f4"])
@pytest.mark.parametrize("states", [3, 4, 256])
def test_an_array_holds_states(dtype, states):
    array = numpy.random.default_rng(1).integers(states, size=(20, 70)).astype(dtype)
    universe = load(array.T, rule=f"23/3/{states}")
    assert universe.states == states and universe.population == numpy.count_nonzero(array)
    assert numpy.array_equal(universe, array.T) and universe == load(array.T.tolist(), rule=universe.rule)
    assert pickle.loads(pickle.dumps(universe)) == universe == load(universe.to_text(), rule=universe.rule)
    assert universe.transform("flip-diagonal") == load(array, rule=f"23/3/{states}")


def test_brians_brain_agrees_with_numpy():
    cells = numpy.random.default_rng(2).integers(3, size=(30, 50))
    universe = load(cells, rule="/2/3", edges="wrap")
    for _ in range(10):
        firing = sum(numpy.roll(cells == 1, (down, right), (0, 1)) * 1 for down in (-1, 0, 1) for right in (-1, 0, 1))
        cells = numpy.where(cells == 0, firing == 2, (cells + 1) % 3)
    assert numpy.array_equal(universe.advance(10), cells) and cells.any()


@pytest.mark.parametrize("wrong", [numpy.uint8(4), 4, 256, -1, numpy.int8(-1), 1.5])
def test_a_state_that_the_rule_lacks_is_refused(wrong):
    for matrix in [[[0, wrong, 3]], numpy.array([[0, wrong, 3]], dtype=type(wrong))]:
        with pytest.raises(ValueError, match="state|whole"):
            load(matrix, rule="WireWorld")


def test_a_history_universe_goes_back_to_life_as_its_text_does():
    traced = load("glider", rule="LifeHistory").advance(8)
    for source in [traced, traced.to_text()]:
        with pytest.warns(UserWarning, match="History states were dropped"):
            assert load(source, rule="Life") == load("glider").advance(8)


def test_cells_and_the_algebra_carry_states():
    a = Universe.from_cells([(0, 0, 1), (1, 0, 2)], rule="WireWorld")
    b = Universe.from_cells([(1, 0, 3), (2, 0, 3)], rule="WireWorld")
    assert [each.to_rows() for each in (a | b, a & b, a - b, a ^ b)] == [[[1, 3, 3]], [[2]], [[1]], [[1, 0, 3]]]
    assert list(a.with_cell(0, 0, 3).cells()) == [(0, 0, 3), (1, 0, 2)] and a.get(1, 0) == 2
    assert a != a.with_cell(1, 0, 3) and hash(a) != hash(a.with_cell(1, 0, 3))
    for refused in [lambda: load(a, rule="Life"), lambda: Universe.from_cells(a.cells())]:
        with pytest.raises(ValueError, match="no state 2"):
            refused()


def test_a_rule_is_found_in_a_folder_or_beside_the_pattern(rules):
    with pytest.raises(ValueError, match="Cycle"):
        load(PATTERN)
    found = load(PATTERN, rules=rules)
    assert found.advance(2).to_rows() == [[3, 0, 1]] and identify(found).period == 3
    assert found == load(PATTERN, rules=[".", "rules"]) == Universe.from_cells(found.cells(), rule="Cycle", rules=rules)
    assert load([[1, 0, 2]], rule="Cycle", rules="rules").advance().to_rows() == [[2, 0, 3]]
    (rules / "a.rle").write_text(PATTERN)
    assert load(rules / "a.rle") == load("rules/a.rle", rule="Cycle") == found
    with pytest.raises(FileNotFoundError, match="rules must name a folder"):
        load(PATTERN, rules="gone")


def test_a_path_may_lead_into_a_bundle():
    with zipfile.ZipFile("all.zip", "w") as bundle:
        bundle.writestr("Cycle.rule", CYCLE)
        bundle.writestr("a.rle", PATTERN)
    assert load("all.zip") == load(Path("all.zip/a.rle")) == load(PATTERN + CYCLE)


@pytest.mark.parametrize("text", [CYCLE, CYCLE.replace("@RULE Cycle", "# A note\n@RULE Other")])
@pytest.mark.parametrize("generations", [0, 5])
def test_a_pickle_carries_its_rule(rules, monkeypatch, text, generations):
    (rules / "Cycle.rule").write_text(text)
    universe = load(PATTERN, rules=rules, edges="wrap", size=(9, 5)).advance(generations)
    saved = pickle.dumps(universe)
    (rules / "Cycle.rule").write_text(CYCLE.replace("0,2\n", "0,0\n"))
    monkeypatch.setenv("TICKLIFE_RULES", str(rules))
    again = pickle.loads(pickle.dumps(pickle.loads(saved)))
    assert (again, repr(again), again.advance(4)) == (universe, repr(universe), universe.advance(4))
    assert again != load(PATTERN, edges="wrap", size=(9, 5)).advance(generations)


def test_a_picture_has_the_rules_colours_unless_it_is_given_others():
    wire = load([[1, 2, 3]], rule="WireWorld")
    assert b"#d6781e" in wire.render(format="svg").data
    assert b"#d6781e" not in wire.render(format="svg", theme="light").data


def test_what_cannot_apply_says_so():
    for call in [lambda: predecessor(load([[1]], rule="WireWorld")), lambda: load([[1]], rule="WireWorld").fate(0, 0)]:
        with pytest.raises(ValueError, match="two states"):
            call()
