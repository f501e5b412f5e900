"""What a release saved, every later one must open. The files in `saved` never change.

After a change to what is saved, run this file as a program, with the next release's version, to add a folder for it.
"""

import dataclasses
import functools
import pickle
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import ticklife
from ticklife import Board, Cell, GameOfLife, Tally, Universe, check, identify, load, search, suggest

SAVED = Path(__file__).parent / "saved"
RELEASES = sorted(folder.name for folder in SAVED.iterdir())
BLINKER = [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
SWAP = "@RULE Swap\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"


def search_with_a_gap():
    return search("kept_", 20, rule="HighLife") + search("kept_", 20, first=30, rule="HighLife")


@functools.cache
def values():
    board, game = Board(3, BLINKER), GameOfLife(BLINKER, 5)
    board.tick()
    game.evolve_once()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Swap.rule").write_text(SWAP)
        swap = Universe.from_cells([(0, 0, 1), (2, 0, 2)], rule="Swap", rules=folder)
    return {
        "notes": load("#N Name\n#O Author\n#C Comment\nx = 3, y = 3\nbo$2bo$3o!").advance(4),
        "far": load("gosper-gun").advance(10**12),
        "matrix": load(BLINKER, rule="HighLife", edges="wrap").advance(),
        "background": load("acorn", rule="B013/S23").advance(3),
        "rule file": swap,
        "bounds": load("glider").bounds,
        "fate": load("glider").fate(0, 1),
        "spaceship": identify("glider"),
        "gun": identify("gosper-gun"),
        "tally": search_with_a_gap(),
        "range": search_with_a_gap().ranges[1],
        "component": ticklife.components("glider")[0],
        "matches": (matches := ticklife.find("glider", "glider", remove=True)),
        "match": matches.matches[0],
        "collisions": (collisions := ticklife.collide(makes="pond")),
        "collision result": collisions.results[0],
        "predecessor": ticklife.predecessor("blinker", margin=0),
        "report": check([BLINKER, BLINKER]),
        "suggestion": suggest(6, 6),
        "picture": load("block").render(cell=1),
        "board": board,
        "game": game,
        "cell": Cell(alive=True),
        "functions": [load, identify, search, check, suggest, ticklife.built_in, ticklife.common_name],
    }


def opened(release):
    return pickle.loads((SAVED / release / "values.pickle").read_bytes())


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_pickles_open(release):
    saved = opened(release)
    # A later release may draw and suggest differently.
    assert saved.pop("picture").data.startswith(b"\x89PNG") and len(saved.pop("suggestion").board) == 6
    for name, old in saved.items():
        new = values()[name]
        assert old == new, name
        if isinstance(old, Universe):
            facts = [(it.generation, it.name, it.author, it.comments, it.advance()) for it in (old, new)]
            assert facts[0] == facts[1], name
    assert str(saved["matrix"]) == "111\n111\n111"


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_search_resumes(release):
    shutil.copy(SAVED / release / "search.json", "a.json")
    assert Tally.load("a.json") == search_with_a_gap()
    assert search("kept_", 60, rule="HighLife", checkpoint="a.json") == search("kept_", 60, rule="HighLife")


def test_every_public_class_has_been_saved():
    kinds = {type(value) for release in RELEASES for value in opened(release).values()} | {ticklife.Growth}
    assert kinds >= {item for name in ticklife.__all__ if isinstance(item := getattr(ticklife, name), type)}


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_names_no_private_module(protocol):
    saved = pickle.dumps(values(), protocol)
    assert pickle.loads(saved) == values() and b"ticklife._" not in saved


@pytest.mark.parametrize("name", ["notes", "fate", "gun", "tally", "range", "report", "picture", "board", "game"])
def test_a_later_version_is_refused(name):
    saved = pickle.dumps(values()[name], 0)
    with pytest.raises(ValueError, match="version 99, which needs a later ticklife"):
        pickle.loads(saved.replace(b"\nI1\nsV", b"\nI99\nsV", 1))


def test_a_result_can_gain_fields():
    report = values()["report"]
    other = object.__new__(ticklife.Report)
    other.__setstate__({name: value for name, value in report.__getstate__().items() if name != "causes"} | {"new": 1})
    assert other == dataclasses.replace(report, causes=[]) != report


if __name__ == "__main__":
    (folder := SAVED / sys.argv[1]).mkdir()
    (folder / "values.pickle").write_bytes(pickle.dumps(values(), 4))
    search_with_a_gap().save(folder / "search.json")
