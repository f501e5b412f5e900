"""Saying what a pattern does."""

import dataclasses
from typing import NamedTuple

from . import _arguments, _display, _native
from ._arguments import integer, positive
from ._universe import Source, load

# The seconds allowed when no limit is given.
_PATIENCE = 10.0


class Growth(NamedTuple):
    """A pattern gains `cells` in every so many `generations`, on average."""

    cells: int
    generations: int


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Identity:
    """What `identify` found. A field is None where it does not apply."""

    kind: str
    """One of "dies", "still-life", "oscillator", "spaceship", "settles", "grows" and "unknown"."""
    name: str | None = None
    """The common name that its apgcode has in Life."""
    period: int | None = None
    """That of the pattern, of all that it settles into if that repeats as a whole, or of a gun or a puffer."""
    displacement: tuple[int, int] | None = None
    """How far it moves in a period, rightward and downward."""
    speed: str | None = None
    """Such as "c/4 diagonal"."""
    heat: float | None = None
    """How many cells change in a generation, on average."""
    population_range: tuple[int, int] | None = None
    apgcode: str | None = None
    lifespan: int | None = None
    """The generations that it takes to die or to settle."""
    final_population: int | None = None
    census: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The objects that it consists of or leaves, by apgcode, the commonest first."""
    growth: Growth | None = None
    followed: int | None = None
    """The generations that it was followed for, if its kind is unknown."""
    stopped: str | None = None
    """The limit on time or memory that left its kind unknown, in words."""

    def __repr__(self) -> str:
        return _display.fields_that_apply(self)


def identify(
    source: Source,
    *,
    generations: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    timeout: float | None = None,
) -> Identity:
    """Say what a universe does, or anything else that `load` takes.

    The kind is "unknown" if `generations`, `memory` bytes or `timeout` seconds do not decide it. With neither
    `generations` nor `timeout`, it gives up after 10 seconds.

    >>> identify("glider").speed
    'c/4 diagonal'
    """
    most = 2**64 - 1
    fields = _native.identify(
        load(source)._state,
        most if generations is None else min(integer("generations", generations, 0), most),
        positive("threads", threads),
        positive("memory", memory),
        _PATIENCE if (generations, timeout) == (None, None) else _arguments.seconds(timeout),
    )
    fields["growth"] = fields["growth"] and Growth(*fields["growth"])
    return Identity(**fields)
