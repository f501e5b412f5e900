"""Telling what kind of thing `load` was given."""

import errno
import itertools
import math
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any, Literal, Protocol, SupportsIndex, TypeAlias

from . import _arguments, _files, _native
from ._arguments import StrPath


class SupportsArray(Protocol):
    def __array__(self) -> Any: ...


Edges: TypeAlias = Literal["dead", "wrap", "open"]
Matrix: TypeAlias = Sequence[Sequence[float | SupportsIndex] | SupportsArray] | SupportsArray
Folders: TypeAlias = StrPath | Iterable[StrPath]
Readable: TypeAlias = StrPath | bytes | IO[str] | IO[bytes] | list[str] | Matrix

_FOR_COORDINATES = "for coordinates, use Universe.from_cells"
_SEVERAL_LINES = re.compile(r"\S[^\S\r\n]*[\r\n]\s*\S")
# A misspelt file name must be reported as missing, so one line is a pattern only if it plainly looks like one.
_PATTERN_ON_ONE_LINE = re.compile(
    r"""
      (?!soup:) .*!              # RLE
    | [\dbo\s]* \$ [\dbo\s$]*    # RLE without its end
    | [\[{] .* [\]}]             # nested brackets, or a forum's tags
    | [01] [01\s/,;]*            # rows of a matrix
    | (?-i: \.* [O*] [.O*]* )    # one row of a picture
    """,
    re.VERBOSE | re.IGNORECASE,
)


def read(loader: _native.Loader, source: Readable, format: str | None = None) -> tuple[_native.State, list[str]]:
    """The universe, and the reader's warnings."""
    # numpy's own strings have both attributes too.
    if (hasattr(source, "__array__") or hasattr(source, "__array_interface__")) and not isinstance(source, str | bytes):
        import numpy

        # A mask must be seen to be refused, so a subclass of array stays what it is.
        array = numpy.asanyarray(source)
        # A table whose columns differ in type gives an array of objects.
        return _matrix(loader, array.tolist() if array.dtype.hasobject and array.ndim == 2 else array, format)
    if isinstance(source, os.PathLike):
        path = _files.path_of(source)
        # A path may lead into a zip archive.
        if not path.exists() and not any(parent.is_file() for parent in path.parents):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        return _open(loader, str(path))
    if isinstance(source, str):
        if _SEVERAL_LINES.search(source):
            return loader.read(source)
        if not (line := source.strip()):
            raise ValueError("the source is empty; give a path, a name or the text of a pattern")
        if os.path.isfile(name := os.path.expanduser(source)):
            return _open(loader, name)
        return loader.read(source) if _PATTERN_ON_ONE_LINE.fullmatch(line) else _open(loader, os.path.expanduser(line))
    if isinstance(source, bytes | bytearray):
        return loader.read(source)
    if hasattr(source, "read"):
        return loader.read(source.read())
    if isinstance(source, list | tuple) and source and all(isinstance(row, str) for row in source):
        return loader.read("\n".join(row.rstrip("\r\n") for row in source))
    if isinstance(source, Sequence):
        return _matrix(loader, source, format)
    error = _arguments.wrong_type("the source", "a path, a name, text, a list of rows or an array", source)
    raise TypeError(f"{error}; {_FOR_COORDINATES}") if isinstance(source, Iterable) else error


def rule_text(rule: StrPath) -> str:
    """A rule's notation or name, or the path of its file."""
    if isinstance(rule, os.PathLike):
        return os.fspath(_files.path_of(rule))
    return os.path.expanduser(rule) if _arguments.text("rule", rule).startswith("~") else rule


def folders(rules: Folders) -> list[Path]:
    if isinstance(rules, tuple) and not rules:
        return []
    if not isinstance(rules, os.PathLike | Iterable):
        raise _arguments.wrong_type("rules", "a folder or a list of folders", rules)
    paths = [_files.path_of(each) for each in ([rules] if isinstance(rules, str | os.PathLike) else rules)]
    for path in paths:
        if not path.is_dir():
            raise OSError(errno.ENOTDIR if path.exists() else errno.ENOENT, "rules must name a folder", str(path))
    return paths


def folder_holding(source: object) -> list[Path]:
    """The folder of a source that is a file, since a rule's file may lie beside it."""
    is_file = isinstance(source, str | os.PathLike) and os.path.isfile(path := os.path.expanduser(source))
    return [Path(path).parent] if is_file else []


def _matrix(loader: _native.Loader, matrix: Any, format: str | None) -> tuple[_native.State, list[str]]:
    """Any whole number but 0 is alive, so this looks at whether the first ones were meant as something else."""
    state, has_other_numbers = loader.matrix(matrix)
    if not has_other_numbers or format == "matrix":
        return state, []
    rows = matrix if isinstance(matrix, Sequence) else matrix[:32, :8].tolist()
    first_rows = [list(itertools.islice(row, 8)) for row in itertools.islice(rows, 32)]
    numbers = {float(number) for row in first_rows for number in row}
    if len(numbers - {0}) > 1 and len(first_rows[0]) == 2 and len(first_rows) > 2:
        raise ValueError(
            f'these pairs may be cells or a board; {_FOR_COORDINATES}, and for a board give format="matrix"'
        )
    if len(numbers - {0}) > 1 and len(first_rows[0]) in (2, 3):
        return state, [f"these numbers were read as rows of a board; {_FOR_COORDINATES}"]
    if len(numbers) > 1 and 0 not in numbers and state.population() == math.prod(state.shape()):
        return state, ["no number is 0, so every cell is alive; compare them first, as in array > 127"]
    return state, []


def _open(loader: _native.Loader, name: str) -> tuple[_native.State, list[str]]:
    state, warnings = loader.open(name)
    return state, [f"{name}: {warning}" for warning in warnings]
