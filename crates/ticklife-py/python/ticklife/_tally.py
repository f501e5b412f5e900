"""The result of a search."""

from __future__ import annotations

import dataclasses
import functools
import json
from typing import Any, NoReturn, final

from . import _arguments, _display, _files, _native, _pickles
from ._arguments import StrPath

_ROWS_DISPLAYED = 20


@dataclasses.dataclass(frozen=True, kw_only=True)
class SoupRange(_pickles.Record):
    """Consecutive soups of one seed."""

    seed: str
    """What their IDs begin with."""
    first: int
    """The number of the first."""
    soups: int
    """How many there are."""


@final
class Tally:
    """What some soups left behind. It depends only on which soups they were, however the work was divided.

    `a + b` adds two up, and raises ValueError if their rules or symmetries differ, or a soup is in both. A soup is
    named by its ID, and `load(f"soup:{ID}", rule=tally.rule, symmetry=tally.symmetry)` opens it.

    >>> search("demo_", 20) + search("demo_", 10, first=20) == search("demo_", 30)
    True
    """

    _tally: _native.Tally

    def __init__(self, *_: NoReturn, **__: NoReturn) -> None:
        raise TypeError("make a Tally with ticklife.search, Tally.load or Tally.from_json")

    @staticmethod
    def from_json(text: str) -> Tally:
        """Read what `to_json` gave."""
        return holding(_native.Tally.from_json(_arguments.text("text", text)))

    @staticmethod
    def load(path: StrPath) -> Tally:
        """Read a file from `save`, from a search's checkpoint or from `ticklife search -o`."""
        try:
            with _files.path_of(path).open("rb") as file:
                return holding(_native.Tally.read(file))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def to_json(self) -> str:
        """The line that `ticklife search --json` prints."""
        return self._tally.to_json()

    def save(self, path: StrPath) -> None:
        """Write the JSON to a file, gzipped if its name ends in ".gz". It replaces any old one in one step."""
        self._tally.save(_files.path_of(path))

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    @property
    def rule(self) -> str:
        """The rule in its canonical spelling, with any grid."""
        return str(self._fields["rule"])

    @property
    def symmetry(self) -> str | None:
        """That of the soups. It is None if they are the mirror images that version 1 of the saved format counted."""
        return self._fields.get("symmetry")

    @property
    def soups(self) -> int:
        """How many soups were run, settled or not."""
        return sum(each.soups for each in self.ranges)

    @property
    def ranges(self) -> list[SoupRange]:
        """Which soups they were, in order of seed and number."""
        return [SoupRange(seed=seed, first=first, soups=soups) for seed, first, soups in self._tally.ranges()]

    @property
    def census(self) -> dict[str, int]:
        """How many there were of each object, by apgcode, the commonest first."""
        return dict(self._fields["census"])

    @property
    def growing(self) -> dict[str, int]:
        """What grows in the soups that did not settle, by Catagolue's names, which start with "yl" or "zz_"."""
        return dict(self._fields["growing"])

    @property
    def notable(self) -> dict[str, int]:
        """How many of Life's soups lasted long, vanished late or left much, by names such as "methuselah_25k"."""
        return dict(self._fields["notable"])

    @property
    def samples(self) -> dict[str, str]:
        """The ID of the first soup for each name in `census`, `growing` and `notable`."""
        return dict(self._fields["samples"])

    @property
    def longest_lived(self) -> dict[str, int]:
        """The lifespans of the ten soups that took longest to settle, by ID, the longest first."""
        return {each["soup"]: int(each["lifespan"]) for each in self._fields["longest_lived"]}

    @property
    def unsettled(self) -> int:
        """How many soups did not settle. They add nothing to the census."""
        return int(self._fields["unsettled"])

    @property
    def unsettled_samples(self) -> list[str]:
        """The IDs of the first ten of those."""
        return list(self._fields["unsettled_samples"])

    def __add__(self, other: Tally) -> Tally:
        return holding(self._tally.merged(other._tally)) if isinstance(other, Tally) else NotImplemented

    def __radd__(self, other: int) -> Tally:
        # `sum` starts from 0.
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Tally) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        return f"<Tally soups={self.soups} objects={sum(self.census.values())} rule={self.rule!r}>"

    def _repr_html_(self) -> str:
        census, samples = self.census, self.samples
        rows = [[f"{n:,}", _native.common_name(code) or "", code, samples[code]] for code, n in census.items()]
        if len(rows) > _ROWS_DISPLAYED:
            rows[_ROWS_DISPLAYED // 2 : -_ROWS_DISPLAYED // 2] = [["…"] * 4]
        caption = (
            f"{self.soups:,} soups under {self.rule} left {sum(census.values()):,} objects of {len(census):,} kinds"
        )
        if self.unsettled:
            caption += f", and {self.unsettled:,} did not settle"
        return _display.table(caption, ["count", "object", "apgcode", "sample"], rows)

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.versioned(json=self.to_json())

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._tally = _native.Tally.from_json(_pickles.fields_of(saved)["json"])


def holding(native: _native.Tally) -> Tally:
    tally = object.__new__(Tally)
    tally._tally = native
    return tally
