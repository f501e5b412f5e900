"""A universe as an immutable value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, cast, final

from . import _arguments, _display, _files, _native, _pickles, _picture, _sources
from ._arguments import Engine, Sides, StrPath, integer, optional_text, positive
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


@final
class Universe:
    """A pattern, its rule and its grid, at some generation. `load` makes one, and nothing changes it.

    Two are equal if they have the same cells in the same places, under the same rule on the same grid. The generation
    and the name do not count. `|`, `&`, `-` and `^` combine the cells, and keep the left one's rule, grid and
    generation. Where both have a live cell, `|` takes the right one's state, and `&` the left one's.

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
        cells: Iterable[tuple[int, int] | tuple[int, int, int]], *, rule: str | None = None, rules: Folders = ()
    ) -> Universe:
        """The universe in which just these cells are alive. Each is (x, y) or (x, y, state).

        `rule` and `rules` are those of `load`.

        >>> Universe.from_cells([(0, 0), (1, 0), (2, 0)]) == load("blinker")
        True
        """
        state, _ = _native.Loader(optional_text("rule", rule), _sources.folders(rules)).cells(cells)
        return holding(state)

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
    def rule(self) -> str:
        """The rule in its canonical spelling, with any grid, as in "B3/S23:T64,64"."""
        return self._state.rule

    @property
    def states(self) -> int:
        """How many states a cell can have under the rule."""
        return self._state.states

    @property
    def background(self) -> int:
        """The state of empty space. Where a B0 rule makes it 1, the cells given and counted are the dead ones."""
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

        >>> load("r-pentomino").advance(1103).population
        116
        """
        resources = _arguments.resources(engine, threads, memory, timeout)
        state, stop = self._state.advance(integer("generations", generations, 0), resources)
        if stop is not None:
            raise _arguments.with_partial(stop, holding(state))
        return holding(state)

    def get(self, x: int, y: int) -> int:
        """The state of a cell: 0 if it is dead or outside the grid."""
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
        """The cells moved right by `dx` and down by `dy`. None may leave the grid."""
        return holding(self._state.translate(integer("dx", dx), integer("dy", dy)))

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
        """The cells inside (left, top, right, bottom), which are all inclusive. The grid stays as it is."""
        return holding(self._state.crop(_arguments.region(region)))

    def to_numpy(self, *, region: Sides | None = None) -> NDArray[numpy.uint8]:
        """A new array of states, indexed by row and then by column.

        It covers `region`, or else a whole bounded grid, or else `bounds`. One that would not fit in memory raises
        MemoryError at once.
        """
        return self._state.to_numpy(None if region is None else _arguments.region(region))

    def to_rows(self, *, region: Sides | None = None) -> list[list[int]]:
        """The same as `to_numpy`, as lists. They may take up to 2 GiB."""
        return self._state.to_rows(None if region is None else _arguments.region(region))

    def to_text(self, format: Format | None = None) -> str:
        """The contents of a pattern file. It warns of whatever the format cannot hold.

        The default, which `str` gives too, is a matrix for a matrix, and otherwise RLE, or macrocell if that is huge.

        >>> print(load("glider").to_text("cells"), end="")
        !Name: glider
        .O.
        ..O
        OOO
        """
        text, warnings = _native.to_text(self._state, optional_text("format", format))
        _arguments.warn(warnings if format else ())
        return text

    def save(self, path: StrPath, *, format: Format | None = None) -> None:
        """Write a pattern file, which replaces any old one in one step. It warns of whatever the format cannot hold.

        By default the extension names the format: .rle, .mc, .cells, .lif or .txt. Add .gz to compress it.
        """
        path = _files.path_of(path)
        warnings = _native.save(self._state, path, optional_text("format", format))
        _arguments.warn(f"{path}: {warning}" for warning in warnings)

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
        pattern, _ = _native.to_text(self._state.with_matrix(False), None)
        return _pickles.versioned(pattern=pattern, definition=self._state.definition, is_matrix=self._state.is_matrix)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        saved = _pickles.fields_of(saved)
        self._state = _native.Loader.restore(saved["pattern"], saved["definition"]).with_matrix(saved["is_matrix"])


def holding(state: _native.State) -> Universe:
    universe = object.__new__(Universe)
    universe._state = state
    return universe
