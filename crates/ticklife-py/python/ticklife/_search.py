"""Searching soups, here or on a cluster, and going on from a checkpoint."""

from __future__ import annotations

import contextlib
import functools
import math
import threading
import time
import unicodedata
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast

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
    rule: StrPath = "B3/S23",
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
    the number for each task, by default 1; otherwise the default is one for each core. With an asynchronous client,
    `await` the result.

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
    kind = holding(_native.Tally.empty(_sources.rule_text(rule), _sources.folders(rules), text("symmetry", symmetry)))
    file = None if checkpoint is None else _files.path_of(checkpoint)
    run = functools.partial(_run, seed, range(first, first + soups), kind, threads, deadline, file, progress, client)
    if getattr(client, "asynchronous", False):
        return cast(Tally, _in_thread(run))
    return run(threading.Event())


async def _in_thread(run: Callable[[threading.Event], Tally]) -> Tally:
    """Outside its event loop's thread, an asynchronous client behaves as any other does."""
    import asyncio

    is_cancelled = threading.Event()
    try:
        return await asyncio.to_thread(run, is_cancelled)
    finally:
        is_cancelled.set()


def _run(
    seed: str,
    soups: range,
    kind: Tally,
    threads: int | None,
    deadline: float,
    file: Path | None,
    progress: Callable[[Tally], object] | None,
    client: Client | None,
    is_cancelled: threading.Event,
) -> Tally:
    with contextlib.ExitStack() as closing:
        checkpoint = None if file is None else closing.enter_context(contextlib.closing(_native.Checkpoint(file)))
        # An empty file, such as `tempfile` makes, holds nothing to lose.
        tally = Tally.load(file) if file is not None and file.exists() and file.stat().st_size else kind
        try:
            ends = tally._tally.missing_from(kind._tally, seed, soups.start, soups.stop - soups.start)
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from None
        missing = [range(*pair) for pair in ends]
        if client is not None:
            parts = _cluster.parts(client, seed, kind, missing, threads or 1, deadline, is_cancelled)
        else:
            longest = math.inf if file is None and progress is None else _SECONDS_BETWEEN_SAVES
            parts = _parts(seed, kind, missing, threads, deadline, longest)
        # Saving comes first, since closing waits for a cluster.
        return _add_up(tally, closing.enter_context(contextlib.closing(parts)), checkpoint, progress)


def _add_up(
    tally: Tally,
    parts: Iterable[Tally],
    checkpoint: _native.Checkpoint | None,
    progress: Callable[[Tally], object] | None,
) -> Tally:
    def save() -> float:
        if checkpoint is not None:
            checkpoint.save(tally._tally)
        return time.monotonic()

    saved_at = save()
    try:
        try:
            for part in parts:
                tally += part
                if time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                    saved_at = save()
                if progress is not None:
                    progress(tally)
        finally:
            save()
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
