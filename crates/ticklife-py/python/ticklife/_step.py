"""Many boards at once, from an array to an array."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _native, _sources
from ._arguments import StrPath
from ._sources import Folders
from ._universe import Universe

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def step(
    boards: ArrayLike,
    n: int = 1,
    rule: StrPath | Sequence[Any] | NDArray[Any] = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    *,
    rules: Folders = (),
    threads: int | None = None,
    timeout: float | None = None,
) -> NDArray[Any]:
    """What an array of boards becomes after `n` generations, in a new array of the same shape and dtype.

    `boards` has the shape (..., height, width), so it is one board or any number of them. Its numbers are states, but
    under a rule of two states any whole number but 0 is alive. `rule` is any that `load` takes, or a sequence with one
    for each board. `edges` says whether the cells around each board are dead, or its opposite edges are joined.
    `rules`, `threads` and `timeout` are those of `load` and `Universe.advance`.

    >>> step([[0, 0, 0], [1, 1, 1], [0, 0, 0]]).tolist()
    [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    import numpy

    if type(boards) is not numpy.ndarray:
        _check_parts(boards)
    array = numpy.asarray(boards)
    if array.ndim < 2 or 0 in array.shape[-2:]:
        raise ValueError(f"boards must have the shape (..., height, width) with cells in each, not {array.shape}")
    if isinstance(rule, str | os.PathLike):
        names = [_sources.rule_text(rule)]
    else:
        listed = numpy.asarray(rule, dtype=object)
        if listed.shape not in (array.shape[:-2], (array.size // (array.shape[-2] * array.shape[-1]),)):
            raise ValueError(f"the boards have the shape {array.shape[:-2]}, but their rules have {listed.shape}")
        names = [_sources.rule_text(each) for each in listed.flat]
    stepped = numpy.empty(array.shape, numpy.uint8)
    states = _native.step(
        array,
        stepped,
        _arguments.integer("n", n, 0),
        (names, _sources.folders(rules)),
        None if edges == "dead" else _arguments.text("edges", edges),
        _arguments.resources("auto", threads, None, timeout),
    )
    if states > {"?": 2, "b": 128}.get(array.dtype.char, 256):
        raise ValueError(f"an array of {array.dtype} cannot hold the rule's {states} states; give one of uint8")
    return stepped.view(array.dtype) if array.itemsize == 1 else stepped.astype(array.dtype)


def _check_parts(boards: object) -> None:
    """Refuses what numpy would make a plain array of, though that leaves something out."""
    import numpy.ma

    if isinstance(boards, Universe):
        raise TypeError("step would leave out a universe's rule and edges; use its method advance, or its to_numpy")
    if numpy.ma.is_masked(boards):
        raise ValueError("a masked entry is not a state; give it one with the array's method filled")
    if isinstance(boards, Sequence) and not isinstance(boards, str):
        for part in boards:
            if not isinstance(part, int | float):
                _check_parts(part)
