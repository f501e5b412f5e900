"""Spreading ranges of soups over a Dask cluster.

A range's tally depends on nothing but the range, so Dask may run it again wherever a worker is lost. Each is handed on
once, as it arrives, and `Tally` refuses to count any soup twice.
"""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from collections import deque
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from . import _native
from ._tally import Tally, holding

if TYPE_CHECKING:
    from distributed import Client

# Soups differ a thousandfold in cost between rules, so tasks start small and grow to a length in seconds.
_FIRST_SOUPS = 50
_MOST_GROWTH = 4
_TASK_SECONDS = 2.0
# Tasks are longer on a cluster so large that they would otherwise swamp the scheduler.
_MOST_TASKS_A_SECOND = 50
# An adaptive cluster grows only while each thread has more than five seconds of work, running or waiting.
_TASKS_A_THREAD = 6
_SECONDS_BETWEEN_LOOKS = 0.5
_LONGEST_FETCH = 5.0


def run_soups(seed: str, soups: range, kind: Tally, threads: int) -> tuple[Tally, float]:
    """A worker's task, under the rule and in the symmetry of the empty tally `kind`.

    It also returns the seconds that it took.
    """
    began = time.perf_counter()
    native, interruption = _native.search(kind._tally, seed, soups.start, len(soups), threads, None)
    if interruption is not None:
        raise interruption
    return holding(native), time.perf_counter() - began


def parts(
    client: Client,
    seed: str,
    kind: Tally,
    missing: list[range],
    threads: int,
    deadline: float,
    is_cancelled: threading.Event,
) -> Generator[Tally, None, None]:
    """The tallies of the missing soups, in any order. Closing it cancels what is under way."""
    import asyncio

    waiting = deque(missing)
    under_way: set[Any] = set()
    arrived: queue.SimpleQueue[Any] = queue.SimpleQueue()
    size, slots, next_look = _FIRST_SOUPS, 1, 0.0
    try:
        while (waiting or under_way) and (now := time.monotonic()) < deadline and not is_cancelled.is_set():
            if now >= next_look:
                # Workers come and go. With none, a few tasks wait for them, and tell an adaptive cluster to grow.
                slots, next_look = max(1, sum(client.nthreads().values())), now + _SECONDS_BETWEEN_LOOKS
            while waiting and len(under_way) < _TASKS_A_THREAD * slots:
                soups = _take(waiting, size, slots)
                future = client.submit(run_soups, seed, soups, kind, threads, pure=False)
                under_way.add(future)
                future.add_done_callback(arrived.put)
            try:
                future = arrived.get(timeout=min(deadline - now, _SECONDS_BETWEEN_LOOKS))
            except queue.Empty:
                continue
            try:
                tally, seconds = future.result(timeout=max(min(deadline - time.monotonic(), _LONGEST_FETCH), 1e-3))
            except (TimeoutError, asyncio.TimeoutError):
                # Its worker has left with the result, and Dask runs the range again when it can.
                arrived.put(future)
                continue
            under_way.remove(future)
            growth = max(_TASK_SECONDS, slots / _MOST_TASKS_A_SECOND) / max(seconds, 1e-3)
            size = max(1, min(int(tally.soups * growth), size * _MOST_GROWTH))
            yield tally
    finally:
        # If the cluster is gone, that is the error to report.
        with contextlib.suppress(Exception):
            client.cancel(list(under_way))


def _take(waiting: deque[range], size: int, slots: int) -> range:
    """The next range to run. They shrink near the end, so that all workers finish together."""
    share = sum(map(len, waiting)) // (2 * slots)
    size = min(size, max(share, _FIRST_SOUPS))
    soups = waiting.popleft()
    if rest := soups[size:]:
        waiting.appendleft(rest)
    return soups[:size]
