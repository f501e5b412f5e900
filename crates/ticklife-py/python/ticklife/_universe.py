"""A universe as an immutable value."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, cast, final

from . import _arguments, _display, _files, _native, _pickles, _picture, _sources
from ._arguments import Engine, Resources, Sides, StrPath, integer, optional_text, positive
from ._bounds import Bounds
from ._fate import CellFate
from ._picture import Picture, PictureFormat
from ._sources import Folders

if TYPE_CHECKING:
    import numpy
    from numpy.typing import DTypeLike, NDArray

Format: TypeAlias = Literal["matrix", "rle", "cells", "life106", "macrocell"]
Symmetry: TypeAlias = Literal[
    "identity",
    "rotate-clockwise",
    "rotate-half",
    "rotate-anticlockwise",
    "flip-left-right",
    "flip-top-bottom",
    "flip-diagonal",
    "flip-antidiagonal",
]

# The default of an argument that leaves its field as it is.
_SAME: Any = object()


@final
class Universe:
    """A pattern, its rule and its grid, at some generation. `load` makes one, and nothing changes it.

    Two are equal if they have the same cells in the same places, under the same rule on the same grid. The generation
    and the name do not count. `|`, `&`, `-` and `^` combine the cells, and `a <= b` says whether `b` has all the live
    cells of `a`. Life then yields to the other's rule, and the plane to the other's grid; any other difference raises
    ValueError. Where both have a live cell, `|` takes the right one's state, and `&` the left one's.

    >>> glider = load("glider")
    >>> glider.advance(4) == glider.translate(1, 1)
    True
    """

    __slots__ = ("__weakref__", "_hash", "_state")
    _state: _native.State
    _hash: int

    def __init__(self, *_: NoReturn, **__: NoReturn) -> None:
        raise TypeError("make a Universe with ticklife.load or Universe.from_cells")

    @staticmethod
    def from_cells(
        cells: Iterable[tuple[int, int] | tuple[int, int, int]] | NDArray[Any],
        *,
        rule: StrPath | None = None,
        rules: Folders = (),
    ) -> Universe:
        """The universe in which just these cells are alive. Each is (x, y) or (x, y, state).

        They may be the rows of an array, as from `to_coordinates`. `rule` and `rules` are those of `load`.

        >>> Universe.from_cells([(0, 0), (1, 0), (2, 0)]) == load("blinker")
        True
        """
        name = None if rule is None else _sources.rule_text(rule)
        return holding(_native.Loader(name, _sources.folders(rules)).cells(cells))

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._state.population()

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._state.generation

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds the live cells, or None if there are none."""
        sides = self._state.bounds()
        return None if sides is None else Bounds(*sides)

    @property
    def shape(self) -> tuple[int, int]:
        """The height and the width of a bounded grid, or else of `bounds`. That is the shape of `to_numpy()`."""
        return self._state.shape()

    @property
    def rule(self) -> str:
        """The rule in its canonical spelling, with any grid, as in "B3/S23:T64,64"."""
        return self._state.rule

    @property
    def states(self) -> int:
        """How many states a cell can have under the rule."""
        return self._state.states

    @property
    def background(self) -> int:
        """The state of empty space. Where a B0 rule makes it 1, the cells listed and counted are the dead ones."""
        return self._state.background

    @property
    def name(self) -> str | None:
        """The pattern's name, if its source gave one."""
        return self._state.notes[0]

    @property
    def author(self) -> str | None:
        """Who found or built it, if its source says."""
        return self._state.notes[1]

    @property
    def comments(self) -> list[str]:
        """The source's other comments, a line each."""
        return self._state.notes[2]

    def advance(
        self,
        generations: int = 1,
        *,
        engine: Engine = "auto",
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
    ) -> Universe:
        """The universe exactly so many generations later.

        The options never change the result. By default it uses every core and up to half of the memory. Past `memory`
        bytes it raises MemoryError, and past `timeout` seconds TimeoutError. Those and a KeyboardInterrupt have the
        last whole generation as their attribute `partial`.

        A negative number goes back, if the pattern repeats, or if each of its objects does and they would not have met.
        The result need not be what these cells really came from. Otherwise it raises ValueError. A generation that
        would be negative becomes 0.

        >>> load("r-pentomino").advance(1103).population
        116
        """
        resources = _arguments.resources(engine, threads, memory, timeout)
        if (generations := integer("generations", generations)) < 0:
            return holding(self._state.rewind(-generations, resources))
        state, stop = self._state.advance(generations, resources)
        if stop is not None:
            raise _arguments.with_partial(stop, holding(state))
        return holding(state)

    def populations(
        self,
        n: int,
        every: int = 1,
        *,
        engine: Engine = "auto",
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
    ) -> list[int]:
        """The population at the start, after `every` so many generations, and after `n` of them.

        The other options are those of `advance`, and `partial` is the list so far.

        >>> load("diehard").populations(130, every=65)
        [7, 23, 0]
        """
        resources = _arguments.resources(engine, threads, memory, timeout)
        populations, stop = self._state.populations(integer("n", n, 0), integer("every", every, 1), resources)
        if stop is not None:
            raise _arguments.with_partial(stop, populations)
        return populations

    def frames(
        self, n: int, every: int = 1, *, engine: Engine = "auto", threads: int | None = None, memory: int | None = None
    ) -> Iterator[Universe]:
        """The universe at each generation that `populations` counts. Each is worked out only when it is asked for.

        >>> [frame.generation for frame in load("glider").frames(5, every=2)]
        [0, 2, 4, 5]
        """
        resources = _arguments.resources(engine, threads, memory, None)
        return _frames(self, integer("n", n, 0), integer("every", every, 1), resources)

    def replace(
        self,
        *,
        name: str | None = _SAME,
        author: str | None = _SAME,
        comments: str | Iterable[str] = _SAME,
        generation: int = _SAME,
    ) -> Universe:
        """The same cells with another name, author, comments or generation. `comments` is a text or a list of lines.

        >>> load("glider").replace(name="first", generation=100)
        <Universe 'first' generation=100 population=5 rule='B3/S23'>
        """
        if comments is _SAME:
            comments = self.comments
        elif not isinstance(comments, Iterable):
            raise _arguments.wrong_type("comments", "a string or a list of strings", comments)
        texts = comments.splitlines() if isinstance(comments, str) else comments
        notes = (
            self.name if name is _SAME else optional_text("name", name),
            self.author if author is _SAME else optional_text("author", author),
            [line for text in texts for line in _arguments.text("each comment", text).split("\n")],
        )
        number = self.generation if generation is _SAME else integer("generation", generation, 0)
        return holding(self._state.with_notes(notes, number))

    def get(self, x: int, y: int) -> int:
        """The state of a cell, which must be on the grid. A board is centred on (0, 0)."""
        return self._state.get(integer("x", x), integer("y", y))

    def with_cell(self, x: int, y: int, state: int = 1) -> Universe:
        """The universe with one cell changed."""
        x, y = _arguments.coordinate("x", x), _arguments.coordinate("y", y)
        return holding(self._state.with_cell(x, y, integer("state", state, 0, 255)))

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """The x, y and state of each live cell, in reading order."""
        return self._state.cells()

    def fate(self, x: int, y: int) -> CellFate:
        """What the next tick does to a cell, and why."""
        return CellFate(**self._state.fate(_arguments.coordinate("x", x), _arguments.coordinate("y", y)))

    def translate(self, dx: int, dy: int) -> Universe:
        """The cells moved right by `dx` and down by `dy`. They wrap round a plain torus and must stay on any grid."""
        return holding(self._state.translate(integer("dx", dx), integer("dy", dy)))

    def at(self, x: int, y: int) -> Universe:
        """The cells moved so that the top left corner of their `bounds` is (x, y).

        >>> load("glider").advance(100).at(10, 20).bounds
        Bounds(left=10, top=20, right=12, bottom=22)
        """
        x, y, bounds = integer("x", x), integer("y", y), self.bounds
        return self if bounds is None else self.translate(x - bounds.left, y - bounds.top)

    def transform(self, symmetry: Symmetry) -> Universe:
        """The cells rotated or flipped about cell (0, 0), or on a bounded grid about its centre, as an array would be.

        `symmetry` is "identity", "rotate-clockwise", "rotate-half", "rotate-anticlockwise", "flip-left-right",
        "flip-top-bottom", "flip-diagonal" or "flip-antidiagonal". A grid's width and height swap if they must, but the
        rule and the way that the edges join stay as they are.

        >>> load([[1, 1, 0]]).transform("rotate-clockwise").to_rows()
        [[1], [1], [0]]
        """
        return holding(self._state.transform(_arguments.text("symmetry", symmetry)))

    def crop(self, region: Sides) -> Universe:
        """The cells inside (left, top, right, bottom), which are all inclusive and on the grid. The grid stays."""
        return holding(self._state.crop(_arguments.region(region)))

    def to_numpy(self, *, region: Sides | None = None) -> NDArray[numpy.uint8]:
        """A new array of states, indexed by row and then by column. They are the true ones, even under B0.

        It covers `region`, or else a whole bounded grid, or else `bounds`. One that would not fit in memory raises
        MemoryError at once.
        """
        return self._state.to_numpy(None if region is None else _arguments.region(region))

    def to_rows(self, *, region: Sides | None = None) -> list[list[int]]:
        """The same as `to_numpy`, as lists. They may take up to 2 GiB."""
        return self._state.to_rows(None if region is None else _arguments.region(region))

    def to_coordinates(self) -> NDArray[numpy.int64]:
        """A new array with a row (x, y) for each live cell, in reading order. With more states a row is (x, y, state).

        >>> load("blinker").to_coordinates().tolist()
        [[0, 0], [1, 0], [2, 0]]
        """
        return self._state.coordinates()

    def to_text(self, format: Format | None = None) -> str:
        """The contents of a pattern file. It refuses or warns of whatever the format cannot hold, as `save` does.

        The default, which `str` gives too, is a matrix for a matrix, and otherwise RLE, or macrocell if that is huge.

        >>> print(load("glider").to_text("cells"), end="")
        !Name: glider
        .O.
        ..O
        OOO
        """
        if format is not None:
            _arguments.warn(_native.losses(self._state, _arguments.text("format", format), None)[1])
        return _native.to_text(self._state, format)

    def save(self, path: StrPath, *, format: Format | None = None) -> None:
        """Write a pattern file, which replaces any old one in one step.

        By default the extension names the format: .rle, .mc, .cells, .lif or .txt. Add .gz to compress it. A format
        that would change the pattern's future raises ValueError, and any other loss is a warning. Both come before the
        file is touched.
        """
        path = _files.path_of(path)
        chosen, warnings = _native.losses(self._state, optional_text("format", format), path)
        _arguments.warn(f"{path}: {warning}" for warning in warnings)
        # The path may lead to standard output, where what has been printed must come first.
        with contextlib.suppress(AttributeError, OSError, ValueError):
            sys.stdout.flush()
        _native.save(self._state, path, chosen)

    def render(
        self,
        path: StrPath | None = None,
        *,
        format: PictureFormat | None = None,
        layout: Literal["cells", "sheet", "graph", "periods"] = "cells",
        generations: int | None = None,
        every: int | None = None,
        fps: float | None = None,
        region: Sides | None = None,
        cell: float | None = None,
        fit: int | tuple[int, int] | None = None,
        columns: int | None = None,
        theme: Literal["light", "dark"] | None = None,
        alive: str | None = None,
        dead: str | None = None,
        grid_lines: bool | None = None,
        title: str | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
    ) -> Picture:
        """Draw a picture, which a notebook displays, and write it to `path` if there is one.

        `format` is by default that of the path's extension, or PNG. Under the layout "cells" a GIF is an animation,
        and the others show the last of `generations`. "sheet" puts generations side by side, and "graph" plots the
        population. They show `every` so many generations, and by default one period. "periods" colours each cell of an
        oscillator by its own period. An animation has `fps` frames a second, by default 10, and a sheet has `columns`
        panels in a row.

        `region` is the (left, top, right, bottom) to show. `cell` is a cell's size in pixels, such as 8 or 1/8, and
        `fit` the (width, height) to fit into instead. `theme` replaces the rule's own colours, and so do `alive` and
        `dead`, which are as CSS writes them. `grid_lines` says whether to draw lines between cells. `title` is a
        graph's heading and an SVG's title. The last four options are those of `advance`, but a limit leaves no picture.

        >>> load("glider").render(format="svg", layout="sheet").data[:4]
        b'<svg'
        """
        file = None if path is None else _files.path_of(path)
        chosen = _picture.format_for(file, format)
        look = {
            "format": chosen,
            "layout": _arguments.text("layout", layout),
            "generations": None if generations is None else integer("generations", generations, 0),
            "every": positive("every", every, None),
            "fps": None if fps is None else _arguments.number("fps", fps),
            "region": None if region is None else _arguments.region(region),
            "cell": None if cell is None else _picture.cell_size(cell),
            "fit": _arguments.size("fit", fit),
            "columns": positive("columns", columns, 2**31),
            "theme": optional_text("theme", theme),
            "alive": optional_text("alive", alive),
            "dead": optional_text("dead", dead),
            "grid_lines": None if grid_lines is None else bool(grid_lines),
            "title": self.name if title is None else _arguments.text("title", title),
        }
        _picture.check_together(look)
        resources = _arguments.resources(engine, threads, memory, timeout)
        return Picture(format=chosen, data=_native.render(self._state, look, resources, file))

    def __or__(self, other: Universe) -> Universe:
        return self._combine("|", other)

    def __and__(self, other: Universe) -> Universe:
        return self._combine("&", other)

    def __sub__(self, other: Universe) -> Universe:
        return self._combine("-", other)

    def __xor__(self, other: Universe) -> Universe:
        return self._combine("^", other)

    def _combine(self, operator: str, other: object) -> Universe:
        if not isinstance(other, Universe):
            return cast(Universe, NotImplemented)
        return holding(self._state.combine(operator, other._state))

    def __le__(self, other: Universe) -> bool:
        return self._state.is_within(other._state)[0] if isinstance(other, Universe) else NotImplemented

    def __lt__(self, other: Universe) -> bool:
        return self._state.is_within(other._state) == (True, False) if isinstance(other, Universe) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._state.equals(other._state) if isinstance(other, Universe) else NotImplemented

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):
            self._hash = hash(self._state.digest())
        return self._hash

    def __bool__(self) -> bool:
        return self._state.bounds() is not None

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("cells are stored as bits, so an array of them is always a copy")
        return self.to_numpy() if dtype is None else self.to_numpy().astype(dtype, copy=False)

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        generation, population = _display.brief(self.generation), _display.brief(self.population)
        return f"<Universe{name} generation={generation} population={population} rule={self.rule!r}>"

    def _repr_png_(self) -> bytes:
        return _native.display(self._state)

    def __copy__(self) -> Universe:
        return self

    def __deepcopy__(self, memo: object) -> Universe:
        return self

    def __getstate__(self) -> dict[str, Any]:
        # RLE and macrocell will always be read, whatever becomes of the way that cells are held.
        pattern = _native.to_text(self._state.with_matrix(False), None)
        return _pickles.versioned(pattern=pattern, definition=self._state.definition, is_matrix=self._state.is_matrix)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        saved = _pickles.fields_of(saved)
        self._state = _native.Loader.restore(saved["pattern"], saved["definition"]).with_matrix(saved["is_matrix"])


def _frames(frame: Universe, left: int, every: int, resources: Resources) -> Iterator[Universe]:
    yield frame
    while leg := min(left, every):
        state, stop = frame._state.advance(leg, resources)
        frame, left = holding(state), left - leg
        if stop is not None:
            raise _arguments.with_partial(stop, frame)
        yield frame


def holding(state: _native.State) -> Universe:
    universe = object.__new__(Universe)
    universe._state = state
    return universe
