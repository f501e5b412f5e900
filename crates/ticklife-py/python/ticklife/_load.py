"""The front door: making a universe from whatever you have."""

from typing import TypeAlias

from . import _arguments, _native, _sources
from ._arguments import StrPath
from ._sources import Edges, Folders, Readable
from ._universe import Universe, holding

Source: TypeAlias = Universe | Readable


def load(
    source: Source,
    *,
    rule: StrPath | None = None,
    rules: Folders = (),
    edges: Edges | None = None,
    size: int | tuple[int, int] | None = None,
    seed: int | None = None,
    density: float | None = None,
    format: str | None = None,
    pick: int | None = None,
    symmetry: str | None = None,
) -> Universe:
    """Make a universe from whatever you have.

    `source` is a path, an open file, pasted text in any format, a name from `built_in()`, an apgcode, "random:WxH",
    "soup:ID", another universe, or a matrix: nested lists or an array. A matrix is a board with dead edges, centred on
    (0, 0). Its numbers are states, but under a rule of two states any whole number but 0 is alive. It warns of whatever
    had to be assumed or dropped.

    `rule` replaces the source's. It is a notation, a name or the path of a .rule file, and may name a grid, as in
    "B36/S23:T64,64". `rules` is a folder of .rule files to look in first, or several. `edges` says what lies beyond the
    edges: dead cells, the opposite edge, or the open plane. `size` is the board's (width, height), or one number for a
    square, and by default the source's own.
    `seed` and `density` are for "random:WxH", and are by default 1 and 0.5. `format` and `pick` are the program's
    --from and --pick: the format of text that could be read in two ways, and which of several patterns to take.
    `symmetry` is that of a "soup:ID", as `search` takes it.

    >>> load([[0, 0, 1], [1, 1, 1], [0, 1, 0]]).advance(3).to_rows()
    [[0, 1, 0], [1, 0, 1], [0, 0, 0]]
    """
    if (seed is not None or density is not None) and not _starts_with(source, "random:"):
        raise ValueError('seed and density apply only to a "random:WxH" source')
    if symmetry is not None and not _starts_with(source, "soup:"):
        raise ValueError('symmetry applies only to a "soup:ID" source')
    folders = _sources.folders(rules) + ([] if rule is None else _sources.folder_holding(source))
    loader = _native.Loader(
        None if rule is None else _sources.rule_text(rule),
        folders,
        _arguments.optional_text("edges", edges),
        _arguments.size("size", size),
        None if seed is None else _arguments.integer("seed", seed, 0, 2**64 - 1),
        None if density is None else _arguments.number("density", density),
        _arguments.optional_text("format", format),
        None if pick is None else _arguments.integer("pick", pick, 1, 2**32 - 1),
        _arguments.optional_text("symmetry", symmetry),
    )
    if isinstance(source, Universe):
        state, warnings = loader.state(source._state)
    else:
        state, warnings = _sources.read(loader, source, format)
    _arguments.warn(warnings)
    return holding(state)


def _starts_with(source: Source, prefix: str) -> bool:
    return isinstance(source, str) and source.lower().startswith(prefix)


def load_beside(universe: Universe, source: Source) -> Universe:
    """A second pattern for some work on `universe`. One that has yet to be read is read under the same rule."""
    if isinstance(source, Universe):
        return source
    state, warnings = _sources.read(_native.Loader.under_rule_of(universe._state), source)
    _arguments.warn(warnings)
    return holding(state)


def built_in() -> dict[str, str]:
    """The names that `load` knows, each with what the pattern does in Life.

    >>> "gosper-gun" in built_in()
    True
    """
    return dict(_native.built_in())
