"""Finding the mistake in your own Life program."""

import dataclasses
import os
from collections.abc import Iterable
from typing import Any

from . import _arguments, _display, _files, _native
from ._arguments import StrPath, integer, text
from ._sources import Matrix
from ._universe import Edges

# More than the library takes, so that it is the one to refuse a longer trace.
_MOST_BYTES = 65 << 20


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Report:
    """What `check` found. It is true if every board is right, and prints as an explanation."""

    verdict: str
    """Either "correct" or "wrong"."""
    tick: int | None = None
    """The first wrong board. The first board is at tick 0."""
    row: int | None = None
    """The row of its first wrong cell, from 0."""
    column: int | None = None
    causes: list[str] = dataclasses.field(default_factory=list, hash=False)
    """Each mistake that reproduces all the boards by itself, such as "in-place-update"."""
    combination: list[str] | None = dataclasses.field(default=None, hash=False)
    """If there is none, two that do so together."""
    rule: str | None = None
    """The rule that the program follows, if a mistake is "wrong-rule"."""
    untested: list[str] = dataclasses.field(default_factory=list, hash=False)
    """For boards that are right, the mistakes that would have given the very same ones."""
    explanation: str = dataclasses.field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __str__(self) -> str:
        return self.explanation

    def __repr__(self) -> str:
        return _display.fields_that_apply(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.explanation)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Suggestion:
    """A board to test a program with."""

    seed: list[list[int]]
    """The first board."""
    ticks: int
    """How many boards to give `check` after it."""
    untested: list[str]
    """The mistakes that it does not expose, because it is too small."""


def check(
    trace: StrPath | bytes | Iterable[Matrix], *, rule: str = "B3/S23", edges: Edges = "dead", alive: str | None = None
) -> Report:
    """Find and explain the first mistake in the boards that a Life program made.

    `trace` is a list of boards, one for each tick, or what the program printed, or the path of a file that holds that.
    `rule` and `edges` are what the program should follow. `alive` is the character of a live cell in printed boards,
    if it should not be told from them.

    >>> check([[[0, 0, 0], [1, 1, 1], [0, 0, 0]], [[0, 1, 0], [0, 1, 0], [0, 1, 0]]]).verdict
    'correct'
    """
    if alive is not None and len(text("alive", alive)) != 1:
        raise ValueError("alive must be one character")
    name = None
    if isinstance(trace, str) and "\n" in trace:
        trace = trace.encode()
    elif isinstance(trace, str | os.PathLike):
        name = str(path := _files.path_of(trace))
        with path.open("rb") as file:
            trace = file.read(_MOST_BYTES)
    elif not isinstance(trace, Iterable):
        raise _arguments.wrong_type("the trace", "a list of boards, text or a path", trace)
    fields, warnings = _native.check(trace, name, text("rule", rule), text("edges", edges), alive)
    _arguments.warn(warnings)
    return Report(**fields)


def suggest(width: int, height: int, *, rule: str = "B3/S23", edges: Edges = "dead") -> Suggestion:
    """A first board on which the usual mistakes show. The same arguments give the same board."""
    width, height = integer("width", width, 1, 2**31), integer("height", height, 1, 2**31)
    seed, ticks, untested = _native.suggest(width, height, text("rule", rule), text("edges", edges))
    return Suggestion(seed=seed, ticks=ticks, untested=untested)
