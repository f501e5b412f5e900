"""Taking a pattern apart: its objects, and the copies of one object in it."""

import dataclasses

from . import _arguments, _display, _native
from ._arguments import integer
from ._bounds import Bounds
from ._load import Source, load, load_beside
from ._pickles import Record
from ._universe import Universe, holding


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Component(Record):
    """One object in a pattern."""

    kind: str
    """One of "still-life", "oscillator" and "spaceship" if it repeats when it is run alone, and otherwise "active"."""
    name: str | None
    """The common name that its apgcode has in Life."""
    apgcode: str | None
    """The code that Catagolue gives it, unless it is active."""
    universe: Universe
    """Its cells, in their place."""

    def __repr__(self) -> str:
        return _display.fields_that_apply(self)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Match(Record):
    """One copy of the object that `find` looked for."""

    bounds: Bounds
    """Those of its live cells."""
    phase: int
    """The fewest generations that the object must be advanced by to fit."""
    orientation: str
    """How it must then be turned, in Golly's words: "identity", "rcw", "flip-x" and so on."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Matches(Record):
    """What `find` found."""

    count: int
    """How many matches there are."""
    matches: list[Match] = dataclasses.field(hash=False)
    """The first of them, by their top and then their left."""
    replaced: Universe | None
    """The universe with every match removed or replaced, if that was asked for."""


def components(source: Source, *, timeout: float | None = None) -> list[Component]:
    """The separate objects in a universe, by their top and then their left. Each live cell is in exactly one.

    >>> [part.name for part in components(load("r-pentomino").advance(1200))].count("glider")
    6
    """
    found = _native.components(load(source)._state, _arguments.resources("auto", None, None, timeout))
    return [
        Component(kind=kind, name=code and _native.common_name(code), apgcode=code, universe=holding(state))
        for kind, code, state in found
    ]


def find(
    source: Source,
    object: Source,
    *,
    margin: int = 1,
    limit: int = 1000,
    remove: bool = False,
    replace: Source | None = None,
    timeout: float | None = None,
) -> Matches:
    """Find the copies of `object` in a universe, in any orientation and phase.

    All other cells within `margin` of a copy must be dead. All copies are counted, and `limit` of them are listed.
    With `remove` or `replace`, the result's `replaced` is the universe without them. `replace` is put in the place of
    each: it lies in the object's coordinates, and is advanced, turned and moved as the object was.

    >>> find(load("gosper-gun").advance(30 * 10**12), "glider").count
    1000000000000
    """
    if remove and replace is not None:
        raise ValueError("give remove or replace, but not both")
    universe = load(source)
    other = Universe.from_cells([]) if remove else replace
    count, first, replaced = _native.find(
        universe._state,
        load_beside(universe, object)._state,
        integer("margin", margin, 0, 2**32 - 1),
        integer("limit", limit, 0, _arguments.MOST_64_BITS),
        None if other is None else load_beside(universe, other)._state,
        _arguments.resources("auto", None, None, timeout),
    )
    matches = [Match(bounds=Bounds(*sides), phase=phase, orientation=way) for sides, phase, way in first]
    return Matches(count=count, matches=matches, replaced=None if replaced is None else holding(replaced))
