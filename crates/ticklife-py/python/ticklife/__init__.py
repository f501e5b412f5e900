"""Conway's Game of Life: exact, fast on every kind of pattern, and able to open what you paste.

>>> import ticklife
>>> ticklife.load("acorn").advance(5206).population
633

`load` gives a `Universe`, which is an immutable value, and `step` advances an array of many boards. `identify` says
what a pattern does, and `search` counts what random soups leave behind. `components` and `find` take a pattern apart,
`collide` builds things from gliders, and `predecessor` runs one backwards. `Board` and `GameOfLife` are two small
simulators to learn from, and `check` finds the bug in yours.
"""

from . import _native
from ._bounds import Bounds
from ._check import Report, Suggestion, check, suggest
from ._collide import CollisionResult, Collisions, collide
from ._dissect import Component, Match, Matches, components, find
from ._fate import CellFate
from ._identify import Growth, Identity, identify
from ._load import built_in, load
from ._native import Board, Cell, GameOfLife, alive_neighbours, cell_status, common_name
from ._picture import Picture
from ._predecessor import Predecessor, predecessor
from ._search import search
from ._step import step
from ._tally import SoupRange, Tally
from ._universe import Universe

__version__: str = _native.VERSION
__all__ = [
    "Board",
    "Bounds",
    "Cell",
    "CellFate",
    "CollisionResult",
    "Collisions",
    "Component",
    "GameOfLife",
    "Growth",
    "Identity",
    "Match",
    "Matches",
    "Picture",
    "Predecessor",
    "Report",
    "SoupRange",
    "Suggestion",
    "Tally",
    "Universe",
    "alive_neighbours",
    "built_in",
    "cell_status",
    "check",
    "collide",
    "common_name",
    "components",
    "find",
    "identify",
    "load",
    "predecessor",
    "search",
    "step",
    "suggest",
]

# A pickle names a class or a function by its module, and only this one is kept for ever.
for _name in __all__:
    if globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
