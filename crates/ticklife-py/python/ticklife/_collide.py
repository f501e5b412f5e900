"""Every way in which gliders can meet."""

import dataclasses

from . import _arguments, _native
from ._arguments import integer
from ._load import Source, load, load_beside
from ._pickles import Record
from ._sources import Folders
from ._universe import Universe, holding


@dataclasses.dataclass(frozen=True, kw_only=True)
class CollisionResult(Record):
    """The collisions that end alike."""

    kind: str
    """What `identify` says of them."""
    census: dict[str, int] | None = dataclasses.field(hash=False)
    """What they leave, by apgcode, unless they grow or are unknown."""
    collisions: int
    """How many they are."""
    patterns: list[Universe] = dataclasses.field(hash=False, repr=False)
    """The first of them, from before any contact."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Collisions(Record):
    """What `collide` found."""

    gliders: int
    """How many gliders each collision has."""
    collisions: int
    """How many were tried."""
    results: list[CollisionResult] = dataclasses.field(hash=False, repr=False)
    """The commonest first."""


def collide(
    target: Source | None = None,
    *,
    gliders: int | None = None,
    window: int = 16,
    makes: Source | None = None,
    dirty: bool = False,
    limit: int = 1,
    rule: str | None = None,
    rules: Folders = (),
    threads: int | None = None,
    timeout: float | None = None,
) -> Collisions:
    """Run every different collision of gliders with each other, and with a still life or an oscillator as `target`.

    There are 2 `gliders`, or 1 with a target, and there may be one more. The last makes contact at most `window`
    generations after the first. `makes` keeps just the result that leaves what it does, and with `dirty` also those
    that leave more. Each result has up to `limit` patterns. `rule` and `rules` are those of `load`.

    >>> collide(makes="block").results
    [CollisionResult(kind='settles', census={'xs4_33': 1}, collisions=6)]
    """
    if dirty and makes is None:
        raise ValueError("dirty needs makes")
    universe = load(Universe.from_cells([]) if target is None else target, rule=rule, rules=rules)
    count, collisions, results = _native.collide(
        universe._state,
        _arguments.positive("gliders", gliders),
        integer("window", window, 0, 2**32 - 1),
        integer("limit", limit, 0, _arguments.MOST_64_BITS),
        None if makes is None else (load_beside(universe, makes)._state, bool(dirty)),
        _arguments.resources("auto", threads, None, timeout),
    )
    listed = [
        CollisionResult(
            kind=kind,
            census=None if census is None else dict(census),
            collisions=number,
            patterns=[holding(state) for state in states],
        )
        for kind, census, number, states in results
    ]
    return Collisions(gliders=count, collisions=collisions, results=listed)
