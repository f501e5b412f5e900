"""A picture file in memory."""

import base64
import dataclasses
import math
from typing import Literal, TypeAlias

from . import _arguments

PictureFormat: TypeAlias = Literal["png", "svg", "gif"]


@dataclasses.dataclass(frozen=True, repr=False)
class Picture:
    """What `Universe.render` drew. A notebook displays it."""

    format: PictureFormat
    data: bytes
    """The contents of the file."""

    def __repr__(self) -> str:
        return f"<Picture format={self.format!r}, {len(self.data):,} bytes>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        # Not every notebook takes image/gif.
        if self.format != "gif":
            return None
        return f'<img alt="An animation" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'


def cell_size(cell: float) -> tuple[int, int]:
    """A number of pixels, and how many times to halve it."""
    pixels = _arguments.number("cell", cell)
    if 1 <= pixels <= 65535 and pixels.is_integer():
        return int(pixels), 0
    mantissa, exponent = math.frexp(pixels)
    if pixels < 1 and mantissa == 0.5:
        return 1, 1 - exponent
    raise ValueError("cell must be whole pixels from 1 to 65535, or one over a power of two, as in 1/8")
