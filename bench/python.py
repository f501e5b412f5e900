#!/usr/bin/env python3
"""Time the installed Python package against the same work in Rust, which is in python.rs.

Build that first, with `cargo build --release -p ticklife-py --example bench-twin`. Each time is the best of
interleaved rounds. Exit status 0: the answers agree, and no job takes over 10% longer from Python.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ticklife import Universe, identify, load, search

TWIN = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parent.parent / "target"), "release/examples/bench-twin")
SIDE = 12_000
MOST_RATIO = 1.1
Input = TypeVar("Input")
Timing = tuple[float, str]


def soup(side: int) -> Universe:
    return load(f"random:{side}x{side}")


def torus(side: int) -> Universe:
    return load(f"random:{side}x{side}", edges="wrap")


def timed(given: Input, work: Callable[[Input], object]) -> Timing:
    start = time.perf_counter()
    answer = work(given)
    return time.perf_counter() - start, str(answer)


def advanced(universe: Universe, engine: Any, calls: int, generations: int) -> Timing:
    def work(universe: Universe) -> int:
        for _ in range(calls):
            universe = universe.advance(generations, engine=engine)
        return universe.population

    return timed(universe, work)


JOBS: dict[str, Callable[[], Timing]] = {
    "dense": lambda: advanced(torus(2048), "auto", 1, 1000),
    "tiles": lambda: advanced(soup(512), "tiles", 1, 3000),
    "hashlife": lambda: advanced(soup(384), "hashlife", 1, 2**30),
    "steps": lambda: advanced(torus(4096), "auto", 10, 200),
    "read": lambda: timed(soup(4000).to_text("rle"), lambda text: load(text).population),
    "write": lambda: timed(soup(4000), lambda universe: len(universe.to_text("rle"))),
    "from-array": lambda: timed(soup(SIDE).to_numpy(), lambda array: load(array).population),
    "to-array": lambda: timed(soup(SIDE), lambda universe: universe.to_numpy().size),
    "union": lambda: timed(soup(3000), lambda universe: (universe | universe.translate(5, 3)).population),
    "identify": lambda: timed(soup(128), lambda universe: identify(universe).lifespan),
    "search": lambda: timed("bench_", lambda seed: sum(search(seed, 2000).census.values())),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    holds = True
    with subprocess.Popen(TWIN, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as twin:

        def in_rust(job: str) -> Timing:
            assert twin.stdin and twin.stdout
            print(job, file=twin.stdin, flush=True)
            seconds, answer = twin.stdout.readline().split()
            return float(seconds), answer

        for job in options.jobs or JOBS:
            rounds = [(JOBS[job](), in_rust(job)) for _ in range(options.rounds)]
            (python, ours), (rust, theirs) = map(min, zip(*rounds, strict=True))
            fault = "  the answers differ" if ours != theirs else "  too slow" if python > MOST_RATIO * rust else ""
            print(f"{job:12} Python {python * 1e3:7.1f} ms   Rust {rust * 1e3:7.1f} ms   {python / rust:4.2f}x{fault}")
            holds &= not fault
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
