"""Showing results at a prompt and in a notebook."""

import dataclasses
import html
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


def brief(number: int) -> str:
    """Python refuses to print an integer of thousands of digits."""
    if number.bit_length() <= 128:
        return str(number)
    exponent = int(number.bit_length() * 0.30102999566) - 10
    mantissa, _, more = f"{number // 10**exponent:.3e}".partition("e")
    return f"{mantissa}e+{exponent + int(more)}"


def fields_that_apply(record: "DataclassInstance") -> str:
    values = ((field.name, getattr(record, field.name)) for field in dataclasses.fields(record) if field.repr)
    shown = ", ".join(f"{name}={value!r}" for name, value in values if value is not None and value != [])
    return f"{type(record).__name__}({shown})"


def table(caption: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    head = f"<caption>{html.escape(caption)}</caption><thead>{line('th', headings)}</thead>"
    return f"<table>{head}<tbody>{body}</tbody></table>"
