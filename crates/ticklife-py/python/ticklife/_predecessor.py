"""Running a pattern backwards."""

import dataclasses

from . import _arguments, _display, _native
from ._arguments import integer
from ._load import Source, load
from ._pickles import Record
from ._universe import Universe, holding


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Predecessor(Record):
    """What `predecessor` found. A field is None where it does not apply."""

    verdict: str
    """One of "found", "none", "none-within-margin" and "unknown"."""
    universe: Universe | None
    """The predecessor, which has been run to check it."""
    fewest: bool | None
    """If the fewest cells were sought, whether it is proved to have them."""
    stopped: str | None
    """Either "timeout" or "memory", if that ended the work early."""

    def __repr__(self) -> str:
        return _display.fields_that_apply(self)


def predecessor(
    source: Source,
    generations: int = 1,
    *,
    margin: int = 2,
    fewest: bool = False,
    memory: int | None = None,
    timeout: float | None = None,
) -> Predecessor:
    """Find a universe that becomes this one after so many generations, or prove that there is none.

    On the plane its cells lie within `margin` of the source's bounds. With `fewest`, the search goes on until no
    predecessor has fewer cells. After `timeout` seconds the verdict is "unknown", or the result is the best so far.

    >>> predecessor("block", fewest=True).universe.population
    3
    """
    verdict, state, is_fewest, stopped = _native.predecessor(
        load(source)._state,
        integer("generations", generations, 1, 2**32 - 1),
        integer("margin", margin, 0, 2**32 - 1),
        bool(fewest),
        _arguments.resources("auto", None, memory, timeout),
    )
    return Predecessor(
        verdict=verdict, universe=None if state is None else holding(state), fewest=is_fewest, stopped=stopped
    )
