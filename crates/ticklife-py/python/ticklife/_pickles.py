"""Pickles that every later release opens. `docs/python.md` says what they hold."""

import dataclasses
from typing import Any

# It changes when a field changes its meaning. New fields do not change it.
_VERSION = 1


def versioned(**fields: object) -> dict[str, Any]:
    return {"version": _VERSION, **fields}


def fields_of(saved: dict[str, Any]) -> dict[str, Any]:
    if saved["version"] > _VERSION:
        raise ValueError(f"this was pickled in format version {saved['version']}, which needs a later ticklife")
    return {name: value for name, value in saved.items() if name != "version"}


@dataclasses.dataclass(frozen=True)
class Record:
    """A result that can gain fields. A new one needs a default, which it takes in an older pickle."""

    def __getstate__(self) -> dict[str, Any]:
        return versioned(**vars(self))

    def __setstate__(self, saved: dict[str, Any]) -> None:
        known = {field.name for field in dataclasses.fields(self)}
        type(self).__init__(self, **{name: value for name, value in fields_of(saved).items() if name in known})
