#!/usr/bin/env python3
"""Time the installed Python package beside plain numpy, on many boards, one small board, series and coordinates.

Each time is the best of interleaved rounds. Exit status 0: the answers agree, and every job meets its goal.
"""

import os
import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy
from numpy.typing import NDArray

import ticklife

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parent.parent / "target"), "release/ticklife")
Work = Callable[[], object]


def in_numpy(boards: NDArray[numpy.uint8], generations: int) -> NDArray[numpy.uint8]:
    """Life on tori, with each column's sum shared by its three users."""
    for _ in range(generations):
        padded = numpy.pad(boards, [(0, 0)] * (boards.ndim - 2) + [(1, 1)] * 2, "wrap")
        columns = padded[..., :-2, :] + padded[..., 1:-1, :] + padded[..., 2:, :]
        around = columns[..., :-2] + columns[..., 1:-1] + columns[..., 2:] - boards
        boards = ((around | boards) == 3).view(numpy.uint8)
    return boards


def best(works: list[Work], calls: int = 1, rounds: int = 7) -> list[float]:
    times = [[timeit.timeit(work, number=calls) / calls for work in works] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def race(job: str, ours: Work, peer: str, theirs: Work, goal: float, rounds: int = 7) -> bool:
    own, other = best([ours, theirs], rounds=rounds)
    print(f"{job:34} {own * 1e3:8.2f} ms   {peer:12} {other * 1e3:8.2f} ms   {other / own:6.2f}x, goal {goal}x")
    return other / own >= goal


def loop(generations: int) -> int:
    universe = ticklife.load("acorn")
    for _ in range(generations):
        universe = universe.advance()
    return universe.population


def main() -> int:
    draw = numpy.random.default_rng(1)
    boards = draw.integers(0, 2, (10_000, 32, 32), numpy.uint8)
    one, large = boards[0], draw.integers(0, 2, (2000, 2000), numpy.uint8)
    acorn, soup = ticklife.load("acorn"), ticklife.load(large, edges="open")
    cells = soup.to_coordinates()
    agree = [
        (ticklife.step(boards, 3, edges="wrap") == in_numpy(boards, 3)).all(),
        (cells[:, ::-1] + 1000 == numpy.argwhere(large)).all(),
        ticklife.Universe.from_cells(cells) == soup,
        acorn.populations(20_000)[-1] == loop(20_000),
    ]

    def series() -> None:
        subprocess.run([PROGRAM, "run", "acorn", "-n", "20000", "--every", "1", "--csv"], capture_output=True)

    def argwhere() -> object:
        return numpy.argwhere(large)

    def stepped(generations: int) -> Work:
        return lambda: ticklife.step(boards, generations, edges="wrap")

    met = [
        race("10,000 tori, one step", stepped(1), "numpy", lambda: in_numpy(boards, 1), 8, rounds=21),
        race("10,000 tori, 100 steps", stepped(100), "numpy", lambda: in_numpy(boards, 100), 100, rounds=3),
        race("acorn's 20,000 populations", lambda: acorn.populations(20_000), "the program", series, 0.9),
        race("a loop of 20,000 advances", lambda: loop(20_000), "populations", lambda: acorn.populations(20_000), 0.2),
        race("2 million cells to coordinates", soup.to_coordinates, "argwhere", argwhere, 1),
        race("2 million cells from coordinates", lambda: ticklife.Universe.from_cells(cells), "argwhere", argwhere, 1),
    ]
    small: dict[str, Work] = {
        "step": lambda: ticklife.step(one, edges="wrap"),
        "load, advance, to_numpy": lambda: ticklife.load(one, edges="wrap").advance().to_numpy(),
        "numpy": lambda: in_numpy(one, 1),
    }
    for name, seconds in zip(small, best(list(small.values()), calls=2000), strict=True):
        print(f"one 32x32 torus by {name:24} {seconds * 1e6:6.1f} microseconds")
        met.append(name == "numpy" or seconds < 30e-6)
    if not all(agree):
        print("The answers differ.")
    return 0 if all(agree) and all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
