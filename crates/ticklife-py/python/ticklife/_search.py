"""Searching soups, here or on a cluster, and going on from a checkpoint."""

from __future__ import annotations

import contextlib
import math
import time
import unicodedata
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from . import _arguments, _cluster, _files, _native, _sources
from ._arguments import MOST_64_BITS, StrPath, integer, text
from ._sources import Folders
from ._tally import Tally, holding

if TYPE_CHECKING:
    from distributed import Client

# The most work that a crash can cost, beyond the ranges that a cluster has under way.
_SECONDS_BETWEEN_SAVES = 2.0


def search(
    seed: str = "ticklife_",
    soups: int = 100_000,
    *,
    first: int = 0,
    rule: str = "B3/S23",
    rules: Folders = (),
    symmetry: str = "C1",
    threads: int | None = None,
    timeout: float | None = None,
    checkpoint: StrPath | None = None,
    progress: Callable[[Tally], object] | None = None,
    client: Client | None = None,
) -> Tally:
    """Run random soups, numbered from `first`, and count what they leave behind.

    A soup's ID is `seed` followed by its number. `symmetry` is one of apgsearch's, such as "C2_4" or "D8_1". `rules` is
    a folder of .rule files to look in first, or several. The result depends only on the rule and on the soups.
    After `timeout` seconds it returns those done so far. An exception, such as KeyboardInterrupt, has them as its
    attribute `partial`.

    With `checkpoint`, the tally is saved in that file every few seconds and at the end, and the soups that the file
    already holds are not run again. `progress` is called with the tally so far, every few seconds or more often.

    With a `dask.distributed.Client`, its workers run the soups, and are sent the rule with them. `threads` is then
    the number for each task, by default 1; otherwise the default is one for each core.

    >>> search("demo_", 200).census["xs4_33"]
    1404
    """
    if any(unicodedata.category(character) == "Cc" for character in text("seed", seed)):
        raise ValueError("a seed cannot hold control characters")
    first, soups = integer("first", first, 0, MOST_64_BITS), integer("soups", soups, 0, MOST_64_BITS)
    threads, timeout = _arguments.positive("threads", threads), _arguments.seconds(timeout)
    if progress is not None and not callable(progress):
        raise _arguments.wrong_type("progress", "a function", progress)
    if client is not None and not all(hasattr(client, name) for name in ("submit", "nthreads")):
        raise _arguments.wrong_type("client", "a dask.distributed.Client", client)
    deadline = math.inf if timeout is None else time.monotonic() + timeout

    # A bad rule is refused here, and a bad path by the first save, before any time is spent.
    tally = kind = holding(_native.Tally.empty(text("rule", rule), _sources.folders(rules), text("symmetry", symmetry)))
    file = None if checkpoint is None else _files.path_of(checkpoint)
    # An empty file, such as `tempfile` makes, holds nothing to lose.
    if file is not None and file.exists() and file.stat().st_size:
        tally = Tally.load(file)
    try:
        missing = [range(*ends) for ends in tally._tally.missing_from(kind._tally, seed, first, soups)]
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    if file is not None:
        tally.save(file)

    if client is not None:
        parts = _cluster.parts(client, seed, kind, missing, threads or 1, deadline)
    else:
        is_watched = file is not None or progress is not None
        parts = _parts(seed, kind, missing, threads, deadline, _SECONDS_BETWEEN_SAVES if is_watched else math.inf)
    saved_at = time.monotonic()
    try:
        try:
            for part in parts:
                tally += part
                if file is not None and time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                    tally.save(file)
                    saved_at = time.monotonic()
                if progress is not None:
                    progress(tally)
        finally:
            # Saving comes first, since closing waits for a cluster.
            with contextlib.closing(parts):
                if file is not None:
                    tally.save(file)
    except BaseException as error:
        _arguments.with_partial(error, tally)
        raise
    return tally


def _parts(
    seed: str, kind: Tally, missing: list[range], threads: int | None, deadline: float, longest: float
) -> Generator[Tally, None, None]:
    """Runs the soups in this process, for `longest` seconds at a time."""
    for soups in missing:
        while soups and (seconds := min(deadline - time.monotonic(), longest)) > 0:
            native, interruption = _native.search(kind._tally, seed, soups.start, len(soups), threads, seconds)
            yield (part := holding(native))
            if interruption is not None:
                raise interruption
            soups = soups[part.soups :]
