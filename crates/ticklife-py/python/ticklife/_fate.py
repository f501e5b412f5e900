"""Why a cell lives or dies."""

import dataclasses

from ._pickles import Record


@dataclasses.dataclass(frozen=True, kw_only=True)
class CellFate(Record):
    """What the next tick does to one cell, and why. It prints as a sentence.

    >>> print(load("glider").fate(0, 1))
    It is dead and has 3 live neighbours, so it is born (reproduction).
    """

    state: int
    """1 if it is alive now, and 0 if it is dead."""
    live_neighbours: int
    """How many of its neighbours are alive now."""
    next_state: int
    """Its state after the tick."""
    reason: str
    """Such as "underpopulation", "overpopulation", "survival", "reproduction" or "no-birth"."""
    explanation: str = dataclasses.field(repr=False, compare=False)
    """The sentence, whose wording may change."""

    def __str__(self) -> str:
        return self.explanation
