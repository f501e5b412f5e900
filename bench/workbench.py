#!/usr/bin/env python3
"""Time the analyses: soups beside lifelib and beside Life, identify beside a run, collisions and predecessors.

Each time is that of a whole process, the best of interleaved rounds.
"""

import argparse
import subprocess
import time

from race import BINARY, CACHE, LIFELIB, Command, best_of, prepare

SOUPS = 100_000


def search(rule: str) -> Command:
    return [BINARY, "search", "--seed", "race", "--soups", SOUPS, "--rule", rule, "--json"]


def seconds(commands: dict[str, Command], rounds: int) -> dict[str, float]:
    return {name: result.seconds for name, result in best_of(commands, rounds)[0].items()}


def time_to(status: int, command: Command) -> float:
    """The seconds that a command takes to end with this exit status."""
    start = time.perf_counter()
    if subprocess.run(list(map(str, command)), capture_output=True, check=False).returncode != status:
        raise SystemExit(f"{command} did not end with status {status}")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    prepare()

    rules = {rule: search(rule) for rule in ("B3/S23", "B36/S23", "B3/S2-i34q")}
    took = seconds({"lifelib": [LIFELIB, "soups", SOUPS], **rules}, rounds)
    print(f"Life: {SOUPS / took['B3/S23']:,.0f} soups a second, {took['lifelib'] / took['B3/S23']:.1f}x lifelib")
    for rule in list(rules)[1:]:
        print(f"{rule}: {SOUPS / took[rule]:,.0f} soups a second, {took['B3/S23'] / took[rule]:.2f} of Life's rate")

    run: Command = [BINARY, "run", "rabbits", "-n", 17_331, "--json"]
    took = seconds({"identify": [BINARY, "identify", "rabbits", "--json"], "run": run}, 5 * rounds)
    print(f"rabbits: identified in {took['identify']:.3f} s, {took['identify'] / took['run']:.1f}x its run")

    soup = CACHE / "soup-30-generation-2.rle"
    subprocess.run([BINARY, "run", "random:30x30", "-n", "2", "-o", soup], check=True)
    jobs: list[tuple[str, Command, int]] = [
        ("every collision of three gliders", ["collide", "--gliders", 3], 0),
        ("a parent of a 30x30 soup's second generation", ["predecessor", soup], 0),
        ("proving the Lexicon's Garden of Eden", ["predecessor", "Garden of Eden", "--pick", 1], 1),
    ]
    for name, arguments, status in jobs:
        print(f"{name}: {min(time_to(status, [BINARY, *arguments]) for _ in range(rounds)):.2f} s")


if __name__ == "__main__":
    main()
