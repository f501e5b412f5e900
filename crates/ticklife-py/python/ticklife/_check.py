"""Finding the mistake in your own Life program."""

import dataclasses
import json
import os
from collections.abc import Iterable, Sequence
from typing import IO, Any

from . import _arguments, _display, _files, _native
from ._arguments import StrPath, integer, text
from ._pickles import Record
from ._sources import Edges, Matrix
from ._universe import Universe

# More than the library takes, so that it is the one to refuse a longer trace.
_MOST_BYTES = 65 << 20


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Report(Record):
    """What `check` found. It is true if nothing is wrong, and prints as an explanation."""

    verdict: str
    """One of "correct", "wrong" and "crashes"."""
    tick: int | None = None
    """The first wrong board, if there is one. The first board is at tick 0."""
    row: int | None = None
    """The row of its first wrong cell, from 0."""
    column: int | None = None
    """The column of that cell, from 0."""
    causes: list[str] = dataclasses.field(default_factory=list, hash=False)
    """Each mistake that reproduces all the boards by itself, such as "in-place-update"."""
    combination: list[str] | None = dataclasses.field(default=None, hash=False)
    """If there is none, those that do so together, or an empty list."""
    region: str | None = None
    """Where the wrong cells are, such as "top-left", if a mistake keeps to a part of the board."""
    wrong_rule: str | None = None
    """The rule that the program follows, if a mistake is "wrong-rule"."""
    untested: list[str] = dataclasses.field(default_factory=list, hash=False)
    """For boards that are right, the mistakes that would have given the very same ones."""
    explanation: str = dataclasses.field(repr=False, compare=False)
    """All this in words, which may change."""

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __str__(self) -> str:
        return self.explanation

    def __repr__(self) -> str:
        return _display.fields_that_apply(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.explanation)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Suggestion(Record):
    """A board to test a program with."""

    board: list[list[int]] = dataclasses.field(hash=False)
    """The first board."""
    ticks: int
    """How many boards to give `check` after it."""
    untested: list[str] = dataclasses.field(hash=False)
    """The mistakes that it does not expose, because it is too small."""


def check(
    trace: StrPath | bytes | IO[str] | IO[bytes] | Iterable[Matrix | Sequence[Sequence[str]]],
    *,
    rule: str = "B3/S23",
    edges: Edges = "dead",
    alive: str | None = None,
    start: Matrix | None = None,
    ticks: int | None = None,
) -> Report:
    """Find and explain the first mistake in the boards that a Life program made.

    `trace` is a list of boards, one for each tick, or what the program printed, or a file that holds that, or its path.
    A board's rows hold numbers or characters. `rule` and `edges` are what the program should follow. `alive` is the
    character of a live cell, if it should not be told from the boards. `start` is the first board, if `trace` may leave
    that out, and `ticks` is the tick of the last board, if it may leave out those between.

    >>> check([[[0, 0, 0], [1, 1, 1], [0, 0, 0]], [[0, 1, 0], [0, 1, 0], [0, 1, 0]]]).verdict
    'correct'
    """
    if alive is not None and len(text("alive", alive)) != 1:
        raise ValueError("alive must be one character")
    ticks = None if ticks is None else integer("ticks", ticks, 1, 2**63)
    rule, edges_name = text("rule", rule), text("edges", edges)
    fields, explanation, untested, warnings = _native.check(*_contents(trace), rule, edges_name, alive, start, ticks)
    _arguments.warn(warnings)
    return Report(**json.loads(fields) | {"explanation": explanation, "untested": untested})


def suggest(width: int, height: int, *, rule: str = "B3/S23", edges: Edges = "dead") -> Suggestion:
    """A first board on which the usual mistakes show. The same arguments give the same board.

    `rule` and `edges` are those of `check`.

    >>> suggest(8, 6).untested
    []
    """
    width, height = integer("width", width, 1, 2**31), integer("height", height, 1, 2**31)
    board, ticks, untested = _native.suggest(width, height, text("rule", rule), text("edges", edges))
    return Suggestion(board=board, ticks=ticks, untested=untested)


def _contents(trace: object) -> tuple[bytes | list[object], str | None]:
    """Text or boards, and the name of the file that they came from."""
    if isinstance(trace, os.PathLike) or isinstance(trace, str) and "\n" not in trace:
        with (path := _files.path_of(trace)).open("rb") as file:
            return file.read(_MOST_BYTES), str(path)
    if hasattr(trace, "read"):
        trace = trace.read(_MOST_BYTES)
    if isinstance(trace, str | bytes):
        return trace.encode() if isinstance(trace, str) else trace, None
    if not isinstance(trace, Iterable):
        raise _arguments.wrong_type("the trace", "a list of boards, text or a path", trace)
    items = list(trace)
    if items and all(isinstance(item, str) for item in items):
        # Each is a whole board or a single line.
        gap = "\n\n" if any("\n" in item.strip() for item in items) else "\n"
        return gap.join(item.rstrip("\r\n") for item in items).encode(), None
    if items and all(map(_holds_characters, items)):
        # Headings part the boards, since a row may be all blanks.
        boards = ("\n".join("".join(map(str, row)) for row in item) for item in items)
        return "".join(f"Tick {tick}\n{board}\n" for tick, board in enumerate(boards)).encode(), None
    if any(isinstance(item, Universe) and not item._state.is_bounded for item in items):
        raise ValueError("a universe without a bounded grid is no board; give load a size, or to_rows a region")
    return items, None


def _holds_characters(board: Any) -> bool:
    try:
        # A cell may be doubled, or have a blank after it.
        return isinstance(cell := board[0][0], str) and len(cell) <= 2
    except (LookupError, TypeError):
        return False
