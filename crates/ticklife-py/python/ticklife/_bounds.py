"""A rectangle of cells."""

from typing import NamedTuple


class Bounds(NamedTuple):
    """A rectangle of cells, which serves as a `region`. All four sides are inclusive, and y grows downward."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        """The number of rows."""
        return self.bottom - self.top + 1
