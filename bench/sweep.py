#!/usr/bin/env python3
"""Race ticklife, on its default settings, against Golly's best algorithm on a wide sample of Golly's own patterns.

Usage: sweep.py [FAMILY...] [--only TEXT] [--rounds N] [--each RATIO] [--mean RATIO] [--frugal]

Ratios, options and exit status are those of race.py. sweep.tsv gives each file its family of rules, and the first power
of two generations that takes Golly about a fifth of a second.
"""

import csv
from pathlib import Path

import race


def workload(row: dict[str, str]) -> race.Row:
    path, log2 = race.golly(row["file"]), int(row["log2"])
    peers = {"bgolly": race.bgolly(row["algorithm"], "-m", 2**log2, path)}
    return race.on_file(row["family"], path, log2, peers, "--rules", race.GOLLY / "Rules")


def workloads() -> list[race.Row]:
    with Path(__file__).with_name("sweep.tsv").open() as lines:
        return [workload(row) for row in csv.DictReader(lines, delimiter="\t")]


if __name__ == "__main__":
    race.main(workloads, __doc__)
