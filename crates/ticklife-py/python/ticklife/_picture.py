"""A picture file in memory, and checking the options for one."""

import base64
import dataclasses
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeAlias, cast, get_args

from . import _arguments
from ._pickles import Record

PictureFormat: TypeAlias = Literal["png", "svg", "gif"]


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Picture(Record):
    """What `Universe.render` drew. A notebook displays it."""

    format: PictureFormat
    """One of "png", "svg" and "gif"."""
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


def format_for(file: Path | None, format: str | None) -> PictureFormat:
    if format is None:
        format = "png" if file is None else file.suffix[1:]
    if (chosen := _arguments.text("format", format).lower()) not in (known := get_args(PictureFormat)):
        raise ValueError(f"a picture's format or extension must be one of {', '.join(known)}, not {format!r}")
    return cast(PictureFormat, chosen)


def check_together(look: Mapping[str, object]) -> None:
    """Objects to an option that would have no effect, as `ticklife render` does."""
    given = {name for name, value in look.items() if value is not None}
    layout, is_gif = str(look["layout"]).lower(), look["format"] == "gif"
    if "every" in given and (layout == "periods" or (layout == "cells" and not is_gif)):
        raise ValueError("every needs a GIF, a sheet or a graph")
    if "columns" in given and layout != "sheet":
        raise ValueError('columns needs layout="sheet"')
    if given >= {"cell", "fit"}:
        raise ValueError("give cell or fit, but not both")
    if layout == "graph" and (unused := given & {"region", "cell", "grid_lines"}):
        raise ValueError(f"{min(unused)} does not apply to a graph")
    if "fps" in given and not (is_gif and layout == "cells"):
        _arguments.warn(["fps applies only to an animated GIF"])


def cell_size(cell: float) -> tuple[int, int]:
    """A number of pixels, and how many times to halve it."""
    pixels = _arguments.number("cell", cell)
    if 1 <= pixels <= 65535 and pixels.is_integer():
        return int(pixels), 0
    mantissa, exponent = math.frexp(pixels)
    if pixels < 1 and mantissa == 0.5:
        return 1, 1 - exponent
    raise ValueError("cell must be whole pixels from 1 to 65535, or one over a power of two, as in 1/8")
