import pickle

import pytest

from ticklife import Bounds, collide, components, find, identify, load, predecessor, search


def test_the_components_add_up_to_the_whole():
    ash = load("acorn").advance(6000)
    parts = components(ash)
    assert sum(part.universe.population for part in parts) == ash.population
    assert [part.apgcode for part in parts].count("xs4_33") == identify("acorn").census["xs4_33"]
    assert pickle.loads(pickle.dumps(parts[0])) == parts[0]


def test_matches_are_removed_or_replaced():
    scene = load("block").translate(10, 20) | load("blinker")
    found = find(scene, "block", replace="beehive")
    assert [match.bounds for match in found.matches] == [Bounds(10, 20, 11, 21)]
    assert found.replaced == load("beehive").translate(10, 20) | load("blinker")
    assert (find(scene, "block", remove=True).replaced, find(scene, "block").replaced) == (load("blinker"), None)
    with pytest.raises(ValueError, match="not both"):
        find(scene, "block", remove=True, replace="tub")


def test_an_object_is_read_under_the_rule_of_the_pattern():
    ship = load("2A$2B$2C!", rule="345/2/4")
    assert find(ship, "xq1_11_66_22").count == find(ship, [[1, 1], [2, 2], [3, 3]]).count == 1


def test_a_collision_makes_what_it_says():
    found = collide("block", limit=9)
    assert (found.gliders, found.collisions) == (1, 6)
    for result in found.results:
        assert [identify(each).census or {} for each in result.patterns] == [result.census] * result.collisions
    with pytest.raises(TimeoutError):
        collide(gliders=3, timeout=0)


def test_a_predecessor_becomes_the_pattern():
    assert predecessor("glider", 2).universe.advance(2) == load("glider")
    assert predecessor("blinker", margin=0).verdict == "none-within-margin"
    assert predecessor("random:60x60", 4, timeout=0).stopped == "timeout"


def test_identify_has_the_measures_and_what_a_gun_emits():
    blinker, gun = identify("blinker"), identify("gosper-gun")
    assert (blinker.mod, blinker.symmetry, blinker.period_bounds) == (1, "D4_+1", Bounds(0, -1, 2, 1))
    assert (blinker.volatility, blinker.min_rule, gun.emits, gun.mod) == (0.8, "B3i/S2i", {"xq4_153": 1}, None)


def test_a_symmetric_soup_opens_as_it_was_searched():
    tally = search("sym_", 1, symmetry="D8_1")
    assert identify(load("soup:sym_0", symmetry=tally.symmetry)).census == tally.census
    assert (tally.growing, tally.notable) == ({}, {})
    with pytest.raises(ValueError, match="D8_1 and C1"):
        tally + search("other_", 1)
