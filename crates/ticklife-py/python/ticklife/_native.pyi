from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, TypeAlias, final

import numpy
from numpy.typing import DTypeLike, NDArray
from typing_extensions import Self

from ._arguments import Resources, Sides
from ._sources import Matrix

__all__ = [
    "Board",
    "Cell",
    "Checkpoint",
    "GameOfLife",
    "LiveCells",
    "Loader",
    "State",
    "Tally",
    "VERSION",
    "alive_neighbours",
    "built_in",
    "cell_status",
    "check",
    "collide",
    "common_name",
    "components",
    "display",
    "find",
    "identify",
    "losses",
    "predecessor",
    "render",
    "save",
    "search",
    "step",
    "suggest",
    "to_text",
]

_Warnings: TypeAlias = list[str]
_Fields: TypeAlias = dict[str, Any]

VERSION: str

@final
class Cell:
    """One cell, which is dead until it is set alive. A board may be given as rows of these."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, alive: bool = False) -> Self: ...
    def is_alive(self) -> bool:
        """Whether the cell is alive."""
    def set_alive(self, alive: bool) -> None:
        """Bring the cell to life, or kill it."""
    def __bool__(self) -> bool: ...
    def __index__(self) -> int: ...

def cell_status(cells: Matrix, row: int, column: int) -> int:
    """1 if this cell of `cells` is alive, and 0 if it is dead or out of bounds."""

def alive_neighbours(cells: Matrix, row: int, column: int) -> int:
    """How many of the eight cells around this cell of `cells` are alive."""
@final
class Board:
    """A square board that counts its generations. Everything beyond its edges is dead.

    `seed` is `dimension` rows of `dimension` numbers, in lists or an array. Any number but 0 is a live cell.
    """

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, dimension: int, seed: Matrix) -> Self: ...
    @property
    def dimension(self) -> int:
        """The number of rows, which is also the number of columns."""
    @property
    def generation(self) -> int:
        """The number of ticks so far."""
    @property
    def grid(self) -> list[list[int]]:
        """A copy of the cells, as rows of 0 and 1."""
    def apply_seed(self, seed: Matrix) -> None:
        """Replace the cells by those of a seed of the same size. The generation stays."""
    def cell_status(self, row: int, column: int) -> int:
        """1 for a live cell, and 0 for a dead one or one that is out of bounds."""
    def alive_neighbours(self, row: int, column: int) -> int:
        """How many of the eight cells around this one are alive."""
    def tick(self) -> None:
        """Move one generation on. All cells change at once."""
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
    def _repr_png_(self) -> bytes: ...

@final
class GameOfLife:
    """A rectangular board, with every board that it has been. Everything beyond its edges is dead.

    It starts from its own copy of `board`, which is rows of numbers, and has room for `n` boards, that one included.
    """

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, board: Matrix, n: int) -> Self: ...
    @staticmethod
    def clone_one_board(board: Matrix) -> list[list[int]]:
        """A deep copy of `board`, as rows of 0 and 1."""
    def evolve_corners(self, current_board: Matrix, new_board: list[list[int]] | NDArray[Any]) -> None:
        """Write into `new_board` what becomes of the corners of `current_board`, the cells with 3 neighbours."""
    def evolve_edges(self, current_board: Matrix, new_board: list[list[int]] | NDArray[Any]) -> None:
        """Write into `new_board` what becomes of the edges of `current_board`, the cells with 5 neighbours."""
    def evolve_middle(self, current_board: Matrix, new_board: list[list[int]] | NDArray[Any]) -> None:
        """Write into `new_board` what becomes of the middle of `current_board`, the cells with 8 neighbours."""
    @property
    def current_tick(self) -> int:
        """The tick of the current board, counted from 0."""
    @property
    def max_tick(self) -> int:
        """The last tick that there is room for, which is n - 1."""
    @property
    def current_board(self) -> list[list[int]]:
        """A copy of the board at the current tick, as rows of 0 and 1."""
    def board_at(self, tick: int) -> list[list[int]]:
        """A copy of the board at `tick`. Raises IndexError if that has not been reached."""
    def equals(self, board: Matrix) -> bool:
        """Whether `board` has the size and the cells of the current board."""
    @staticmethod
    def new_state(state: int, live_neighbours: int) -> int:
        """The rules of Life: whether a cell in this state, with this many live neighbours, becomes 0 or 1."""
    def evolve_once(self) -> None:
        """Store the next board and move to it. At `max_tick` it does nothing."""
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
    def _repr_png_(self) -> bytes: ...

@final
class Loader:
    def __new__(
        cls,
        rule: str | None,
        folders: list[Path],
        edges: str | None = None,
        size: tuple[int, int] | None = None,
        seed: int | None = None,
        density: float | None = None,
        format: str | None = None,
        pick: int | None = None,
        symmetry: str | None = None,
    ) -> Self: ...
    @staticmethod
    def under_rule_of(state: State) -> Loader: ...
    @staticmethod
    def restore(pattern: str, definition: str | None) -> State: ...
    def open(self, input: str) -> tuple[State, _Warnings]: ...
    def read(self, text: str | bytes | bytearray) -> tuple[State, _Warnings]: ...
    def matrix(self, matrix: object) -> tuple[State, bool]: ...
    def cells(self, cells: Iterable[Any]) -> State: ...
    def state(self, state: State) -> tuple[State, _Warnings]: ...

@final
class State:
    @property
    def generation(self) -> int: ...
    @property
    def rule(self) -> str: ...
    @property
    def states(self) -> int: ...
    @property
    def definition(self) -> str | None: ...
    @property
    def background(self) -> int: ...
    @property
    def notes(self) -> tuple[str | None, str | None, list[str]]: ...
    @property
    def is_bounded(self) -> bool: ...
    @property
    def is_matrix(self) -> bool: ...
    def with_matrix(self, is_matrix: bool) -> State: ...
    def with_notes(self, notes: tuple[str | None, str | None, list[str]], generation: int) -> State: ...
    def population(self) -> int: ...
    def shape(self) -> tuple[int, int]: ...
    def coordinates(self) -> NDArray[numpy.int64]: ...
    def rewind(self, generations: int, resources: Resources) -> State: ...
    def populations(
        self, generations: int, every: int, resources: Resources
    ) -> tuple[list[int], BaseException | None]: ...
    def is_within(self, other: State) -> tuple[bool, bool]: ...
    def bounds(self) -> Sides | None: ...
    def get(self, x: int, y: int) -> int: ...
    def fate(self, x: int, y: int) -> _Fields: ...
    def cells(self) -> LiveCells: ...
    def advance(self, generations: int, resources: Resources) -> tuple[State, BaseException | None]: ...
    def with_cell(self, x: int, y: int, state: int) -> State: ...
    def translate(self, dx: int, dy: int) -> State: ...
    def transform(self, symmetry: str) -> State: ...
    def crop(self, region: Sides) -> State: ...
    def combine(self, operator: str, other: State) -> State: ...
    def equals(self, other: State) -> bool: ...
    def digest(self) -> int: ...
    def to_numpy(self, region: Sides | None) -> NDArray[numpy.uint8]: ...
    def to_rows(self, region: Sides | None) -> list[list[int]]: ...

@final
class LiveCells:
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[int, int, int]: ...

@final
class Tally:
    @staticmethod
    def empty(rule: str, folders: list[Path], symmetry: str) -> Tally: ...
    @staticmethod
    def from_json(json: str) -> Tally: ...
    @staticmethod
    def read(file: BinaryIO) -> Tally: ...
    def save(self, path: Path) -> None: ...
    def missing_from(self, kind: Tally, seed: str, first: int, soups: int) -> list[tuple[int, int]]: ...
    def to_json(self) -> str: ...
    def ranges(self) -> list[tuple[str, int, int]]: ...
    def merged(self, other: Tally) -> Tally: ...

@final
class Checkpoint:
    def __new__(cls, path: Path) -> Self: ...
    def save(self, tally: Tally) -> None: ...
    def close(self) -> None: ...

def built_in() -> list[tuple[str, str]]: ...
def losses(state: State, format: str | None, path: Path | None) -> tuple[str, _Warnings]: ...
def to_text(state: State, format: str | None) -> str: ...
def save(state: State, path: Path, format: str) -> None: ...
def step(
    boards: NDArray[Any],
    next: NDArray[numpy.uint8],
    generations: int,
    rules: tuple[list[str], list[Path]],
    edges: str | None,
    resources: Resources,
) -> int: ...
def display(state: State) -> bytes: ...
def render(state: State, look: _Fields, resources: Resources, path: Path | None) -> bytes: ...
def identify(state: State, generations: int, resources: Resources) -> _Fields: ...
def common_name(apgcode: str) -> str | None:
    """The name that an object has in Life, such as "block" for "xs4_33", or None if it has no common one."""

def search(
    kind: Tally, seed: str, first: int, soups: int, threads: int | None, timeout: float | None
) -> tuple[Tally, BaseException | None]: ...
def components(state: State, resources: Resources) -> list[tuple[str, str | None, State]]: ...
def find(
    state: State, wanted: State, margin: int, limit: int, replacement: State | None, resources: Resources
) -> tuple[int, list[tuple[Sides, int, str]], State | None]: ...
def collide(
    target: State, gliders: int | None, window: int, limit: int, makes: tuple[State, bool] | None, resources: Resources
) -> tuple[int, int, list[tuple[str, list[tuple[str, int]] | None, int, list[State]]]]: ...
def predecessor(
    state: State, generations: int, margin: int, fewest: bool, resources: Resources
) -> tuple[str, State | None, bool | None, str | None]: ...
def check(
    trace: bytes | list[object],
    file: str | None,
    rule: str,
    edges: str,
    alive: str | None,
    start: Matrix | None,
    ticks: int | None,
) -> tuple[str, str, list[str], _Warnings]: ...
def suggest(width: int, height: int, rule: str, edges: str) -> tuple[list[list[int]], int, list[str]]: ...
