"""Telling what kind of thing `load` was given."""

import errno
import itertools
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


def read(loader: _native.Loader, source: Readable) -> tuple[_native.State, list[str]]:
    """The universe, and the reader's warnings."""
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
    if hasattr(source, "read") and not hasattr(source, "__array__"):
        return loader.read(source.read())
    if isinstance(source, list | tuple) and source and all(isinstance(row, str) for row in source):
        return loader.read("\n".join(row.rstrip("\r\n") for row in source))
    if any(hasattr(source, name) for name in ("__array__", "__array_interface__")):
        import numpy

        array = numpy.asarray(source)
        # A table whose columns differ in type gives an array of objects.
        return _matrix(loader, array.tolist() if array.dtype == object and array.ndim == 2 else array)
    if isinstance(source, Sequence):
        return _matrix(loader, source)
    error = _arguments.wrong_type("the source", "a path, a name, text, a list of rows or an array", source)
    raise TypeError(f"{error}; {_FOR_COORDINATES}") if isinstance(source, Iterable) else error


def folders(rules: Folders) -> list[Path]:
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


def _matrix(loader: _native.Loader, matrix: Any) -> tuple[_native.State, list[str]]:
    """Any number but 0 is alive, so this warns if the first ones suggest that something else was meant."""
    state, warnings = loader.matrix(matrix)
    first_rows = [list(itertools.islice(row, 8)) for row in itertools.islice(matrix, 32)]
    numbers = {float(number) for row in first_rows for number in row}
    if state.states == 2 and len(numbers - {0}) > 1:
        if len(first_rows[0]) in (2, 3) and all(number.is_integer() for number in numbers):
            warnings.append(f"these numbers were read as rows of a board; {_FOR_COORDINATES}")
        elif 0 not in numbers and state.population() == len(matrix) * len(matrix[0]):
            warnings.append("no number is 0, so every cell is alive; compare them first, as in array > 0.5")
    return state, warnings


def _open(loader: _native.Loader, name: str) -> tuple[_native.State, list[str]]:
    state, warnings = loader.open(name)
    return state, [f"{name}: {warning}" for warning in warnings]
