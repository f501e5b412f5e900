import json
import pickle
from pathlib import Path

import pytest

from ticklife import Growth, SoupRange, Tally, common_name, identify, load, search


class Enough(Exception):
    pass


def test_identify():
    ship = identify(load("glider"))
    assert (ship.kind, ship.name, ship.period, ship.displacement) == ("spaceship", "glider", 4, (1, 1))
    ash = identify("r-pentomino")
    assert (ash.kind, ash.lifespan, ash.final_population, ash.census["xq4_153"]) == ("settles", 1103, 116, 6)
    assert common_name(next(iter(ash.census))) == "block" and pickle.loads(pickle.dumps(ash)) == ash
    assert identify("gosper-gun").growth == Growth(cells=5, generations=30)
    assert identify("acorn", generations=100).kind == "unknown"
    assert identify("glider", engine="hashlife", threads=1) == ship
    assert identify("acorn", timeout=0).stopped == "timeout"


def test_tallies_add_up_to_the_whole():
    whole = search("sum_", 90, threads=1)
    parts = [search("sum_", 30, first=first) for first in (60, 0, 30)]
    assert sum(parts) == whole != parts[0] and hash(sum(parts)) == hash(whole)
    assert whole.ranges == [SoupRange(seed="sum_", first=0, soups=90)] and (whole.soups, whole.unsettled) == (90, 0)
    soup, lifespan = next(iter(whole.longest_lived.items()))
    assert identify(f"soup:{soup}").lifespan == lifespan
    code, soup = list(whole.samples.items())[-1]
    assert code in identify(f"soup:{soup}").census
    with pytest.raises(ValueError, match="counted twice"):
        whole + parts[0]
    with pytest.raises(ValueError, match="rules differ"):
        whole + search("other_", 1, rule="HighLife")


def test_a_tally_is_saved_as_the_program_saves_it():
    tally = search("<i>", 20, rule="Life:T32,32")
    tally.save("a.json")
    assert json.loads(Path("a.json").read_text())["format"] == "ticklife-search"
    assert Tally.load("a.json") == pickle.loads(pickle.dumps(tally)) == tally and tally.rule == "B3/S23:T32,32"
    assert "&lt;i&gt;" in tally._repr_html_() and "<i>" not in tally._repr_html_()


def test_a_timeout_returns_an_unbroken_range():
    tally = search("t_", 10**12, first=7, timeout=0.2)
    assert tally == search("t_", tally.soups, first=7)


def test_a_search_runs_only_what_its_checkpoint_lacks():
    marked = json.loads((search("c_", 10, first=10) + search("c_", 10, first=40)).to_json())
    marked["census"]["xs4_33"] += 10**6
    Path("c.json").write_text(json.dumps(marked))
    tally, whole = search("c_", 60, checkpoint="c.json"), search("c_", 60)
    assert tally.census == {**whole.census, "xs4_33": whole.census["xs4_33"] + 10**6}
    assert tally.ranges == whole.ranges and Tally.load("c.json") == tally == search("c_", 60, checkpoint="c.json")


def test_an_exception_keeps_the_work_so_far():
    def progress(tally):
        raise Enough

    search("e_", 10, first=10).save("e.json")
    with pytest.raises(Enough) as caught:
        search("e_", 60, checkpoint="e.json", progress=progress)
    assert caught.value.partial == Tally.load("e.json") == search("e_", 20)


@pytest.mark.parametrize(
    "options, message",
    [({"seed": "b_"}, 'seed "a_"'), ({"soups": 9}, "0 to 9"), ({"first": 1}, "0 to 9"), ({"rule": "B36/S23"}, "rule")],
)
def test_another_searchs_checkpoint_is_refused_and_kept(options, message):
    tally = search("a_", 10, checkpoint="a.json")
    with pytest.raises(ValueError, match=message):
        search(**{"seed": "a_", "soups": 10, **options}, checkpoint="a.json")
    assert Tally.load("a.json") == tally


def test_an_empty_file_is_a_new_checkpoint():
    Path("a.json").touch()
    assert search("a\N{NO-BREAK SPACE}", 5, checkpoint="a.json") == Tally.load("a.json")


@pytest.mark.parametrize("contents", [b"my thesis", b"\xff\xfe"])
def test_a_file_that_is_no_checkpoint_is_refused_and_kept(contents):
    Path("a.json").write_bytes(contents)
    with pytest.raises(ValueError, match="a.json: this is not a saved search"):
        search(checkpoint="a.json")
    assert Path("a.json").read_bytes() == contents


@pytest.mark.parametrize(
    "options, error, message",
    [
        ({"seed": 1000}, TypeError, "seed must be a string"),
        ({"seed": "a\nb"}, ValueError, "control"),
        ({"soups": 1e6}, TypeError, "soups must be an integer"),
        ({"first": -1}, ValueError, "negative"),
        ({"rule": "Life:T8,8"}, ValueError, "8x8"),
        ({"checkpoint": "gone/a.json"}, FileNotFoundError, "gone/a.json"),
        ({"client": "scheduler"}, TypeError, "Client"),
        ({"progress": True}, TypeError, "function"),
    ],
)
def test_a_wrong_search_is_refused_before_it_begins(options, error, message):
    with pytest.raises(error, match=message):
        search(**{"soups": 10**15, **options})


def test_a_search_is_gzipped_by_its_name():
    tally = search("zip_", 5)
    tally.save("a.json.gz")
    assert Path("a.json.gz").read_bytes().startswith(b"\x1f\x8b") and Tally.load("a.json.gz") == tally
    Path("cut.gz").write_bytes(Path("a.json.gz").read_bytes()[:40])
    with pytest.raises(ValueError, match="cut.gz: this is not a saved search"):
        Tally.load("cut.gz")
