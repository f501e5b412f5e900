#!/usr/bin/env python3
"""Measure ticklife against itself: threads, rules, size, and `auto` against the fixed engines.

Each ratio is of whole processes, the best of interleaved rounds.
"""

import argparse

from race import BINARY, Command, Result, best_of, prepare, workloads


def run(*arguments: object) -> Command:
    return [BINARY, "run", *arguments, "--json"]


def torus(side: int, generations: int, engine: str, *options: object) -> Command:
    return run(f"random:{side}x{side}", "--edges", "wrap", "-n", generations, "--engine", engine, *options)


def compare(title: str, first: Command, second: Command, rounds: int) -> None:
    a, b = best_of({"first": first, "second": second}, rounds)[0].values()
    print(f"{title:52} time {a.seconds / b.seconds:5.2f}x  memory {a.megabytes / b.megabytes:5.2f}x", flush=True)


def scaling(rounds: int) -> None:
    one = ("--threads", 1)
    for side, generations in [(4096, 2048), (16384, 256)]:
        by_threads = (torus(side, generations, "dense", "--threads", threads) for threads in (1, 2))
        compare(f"dense {side}: one thread over two", next(by_threads), next(by_threads), rounds)
    for rule in ["B3678/S34678", "B3/S2-i34q", "B2-a3/S23-a4i"]:
        conway = torus(4096, 512, "dense", *one)
        compare(f"dense 4096: {rule} over Conway's rule", [*conway, "--rule", rule], conway, rounds)
    for engine, side in [("dense", 10000), ("tiles", 4000)]:
        large, small = (torus(round(side * factor), 128, engine, *one) for factor in (10**0.5, 1))
        compare(f"{engine} {side}: ten times the cells", large, small, rounds)


def choice(rounds: int) -> None:
    for row in (row for row in workloads() if row.ours[0] == "run"):
        auto = [BINARY, *row.ours, "--json"]
        took = best_of({"auto": auto}, 1)[0]["auto"].seconds
        # An engine that is three times slower need not be waited for.
        fixed = {name: [*auto, "--engine", name, "--timeout", 3 * took] for name in ("dense", "tiles", "hashlife")}
        best: dict[str, Result] = best_of({"auto": auto, **fixed}, rounds)[0]
        fastest = min(fixed, key=lambda name: best[name].seconds)
        print(f"{row.name:52} auto over {fastest:8} {best['auto'].seconds / best[fastest].seconds:5.2f}x", flush=True)


def main() -> None:
    jobs = {"scaling": scaling, "choice": choice}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    prepare()
    jobs[options.job](options.rounds)


if __name__ == "__main__":
    main()
