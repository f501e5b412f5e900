"""Checking arguments, so that a wrong one gets a message that names it."""

import numbers
import operator
import os
import sys
import traceback
import warnings
from collections.abc import Iterable
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Sides: TypeAlias = tuple[int, int, int, int]
Engine: TypeAlias = Literal["auto", "dense", "tiles", "hashlife"]
Resources: TypeAlias = tuple[str, int | None, int | None, float | None]

MOST_64_BITS = 2**63 - 1


def wrong_type(name: str, wanted: str, given: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(given).__name__}")


def integer(name: str, value: SupportsIndex, least: int | None = None, most: int | None = None) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        advice = "; write 10**6 for 1e6" if isinstance(value, float) and value >= 1000 else ""
        raise TypeError(f"{wrong_type(name, 'an integer', value)}{advice}") from None
    if least is not None and number < least:
        raise ValueError(f"{name} cannot be negative" if least == 0 else f"{name} must be at least {least:,}")
    if most is not None and number > most:
        raise ValueError(f"{name} must be at most {most:,}")
    return number


def positive(name: str, value: SupportsIndex | None, most: int | None = MOST_64_BITS) -> int | None:
    return None if value is None else integer(name, value, 1, most)


def coordinate(name: str, value: SupportsIndex) -> int:
    return integer(name, value, -MOST_64_BITS - 1, MOST_64_BITS)


def number(name: str, value: SupportsFloat) -> float:
    if not isinstance(value, SupportsFloat):
        raise wrong_type(name, "a number", value)
    return float(value)


def seconds(value: SupportsFloat | None) -> float | None:
    if value is None:
        return None
    if not (timeout := number("timeout", value)) >= 0:
        raise ValueError("timeout must be 0 seconds or more")
    return timeout


def text(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def optional_text(name: str, value: str | None) -> str | None:
    return None if value is None else text(name, value)


def resources(engine: str, threads: int | None, memory: int | None, timeout: float | None) -> Resources:
    # A loop of short advances would spend a third of its time on the checks.
    if threads is None and memory is None and timeout is None and isinstance(engine, str):
        return engine, None, None, None
    return text("engine", engine), positive("threads", threads), positive("memory", memory), seconds(timeout)


def items(name: str, value: object, *parts: str) -> tuple[Any, ...]:
    """The items of a tuple that has one for each of `parts`."""
    shape = f"({', '.join(parts)})"
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise wrong_type(name, shape, value)
    if len(found := tuple(value)) != len(parts):
        raise ValueError(f"{name} must be {shape}, but its length is {len(found)}")
    return found


def size(name: str, value: int | Iterable[int] | None) -> tuple[int, int] | None:
    if value is None:
        return None
    sides: tuple[Any, ...]
    sides = (value, value) if isinstance(value, numbers.Integral) else items(name, value, "width", "height")
    width, height = (integer(f"each side of {name}", side, 1, 2_000_000_000) for side in sides)
    return width, height


def region(value: Iterable[int]) -> Sides:
    sides = items("region", value, "left", "top", "right", "bottom")
    left, top, right, bottom = (integer("each side of region", side) for side in sides)
    if right < left or bottom < top:
        raise ValueError("a region is (left, top, right, bottom), and the first two cannot be past the others")
    return left, top, right, bottom


def warn(messages: Iterable[str]) -> None:
    """Blames the line that called into the package."""
    for message in messages:
        frames = enumerate(traceback.walk_stack(sys._getframe()), 1)
        outside = (level for level, (frame, _) in frames if frame.f_globals.get("__package__") != __package__)
        warnings.warn(message, stacklevel=next(outside, 1))


def with_partial(error: BaseException, partial: object) -> BaseException:
    """Work that is stopped leaves what it had done on the exception."""
    error.partial = partial  # type: ignore[attr-defined]
    return error
