#!/usr/bin/env python3
"""Race ticklife, on its default settings, against the fastest peer of each workload on its best ones.

Usage: race.py [CLASS...] [--only TEXT] [--rounds N] [--each RATIO] [--mean RATIO] [--frugal]
Classes: dense, chaotic, regular, rules, isotropic, states, series, soups.

A ratio is the fastest peer's time over ticklife's: above 1, ticklife wins. Times are of the whole
process, the best of interleaved rounds; on dense rows the peer is charged for stepping alone.
The first run builds the peers (peers/build). Exit status 0: every population agrees, every row
reaches --each, and every class's geometric mean reaches --mean. With --frugal, ticklife gets one
thread, and a row also fails if it takes more memory than both the fastest peer and 32 MB.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

BINARY = Path(os.environ.get("TICKLIFE", Path(__file__).parent.parent / "target/release/ticklife"))
GOLLY = Path(os.environ.get("GOLLY_DIR", "/usr/share/golly"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ticklife-race")
GOL_ENGINES, LIFELIB = CACHE / "gol_engines", CACHE / "lifelib"
PATIENCE = 60  # seconds, after which a run counts as lost
Command = list[object]


@dataclass
class Row:
    kind: str
    name: str
    ours: Command
    peers: dict[str, Command]


@dataclass
class Result:
    seconds: float
    megabytes: int
    population: str | None


def bgolly(algorithm: str, *args: object) -> Command:
    return ["bgolly", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-M", 8000, *args]


def rewritten(source: Path, suffix: str) -> Path:
    """The pattern as bgolly writes it, since the other peers read little else."""
    path = CACHE / (source.name.split(".")[0] + suffix)
    if not path.exists():
        command = bgolly("HashLife", "-m", 0, "-o", path, source)
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return path


def soup(side: int, rule: str = "B3/S23") -> Path:
    path = CACHE / f"soup-{side}-{re.sub(r'[^A-Za-z0-9]', '', rule)}.rle"
    if not path.exists():
        with path.open("w") as file:
            subprocess.run([GOL_ENGINES, "soup", str(side), rule], check=True, stdout=file)
    return path


def golly(name: str) -> Path:
    return GOLLY / "Patterns" / name


def on_file(kind: str, path: Path, log2: int, peers: dict[str, Command], *options: object) -> Row:
    return Row(kind, f"{path.name.split('.')[0]} 2^{log2}", ["run", path, "-n", f"2^{log2}", *options], peers)


def dense(side: int, log2: int) -> Row:
    ours: Command = ["run", f"random:{side}x{side}", "--edges", "wrap", "-n", f"2^{log2}"]
    return Row("dense", f"torus {side} 2^{log2}", ours, {"gol_engines": [GOL_ENGINES, "dense", side, log2]})


def chaotic(path: Path, log2: int, *torus_side: int) -> Row:
    rle = path if path.parent == CACHE else rewritten(path, ".rle")
    return on_file("chaotic", path, log2, {"lifelib": [LIFELIB, "tiles", rle, 2**log2, *torus_side]})


def regular(path: Path, log2: int, table_mib: int) -> Row:
    macrocell = rewritten(path, ".mc")
    peers: dict[str, Command] = {
        "gol_engines": [GOL_ENGINES, "hashlife", macrocell, log2, table_mib],
        "lifelib": [LIFELIB, "hashlife", macrocell, 2**log2],
    }
    return on_file("regular", path, log2, peers)


def against_golly(kind: str, path: Path, log2: int, algorithm: str) -> Row:
    # Golly hashes a rule's file, and is fastest when it takes all the generations in one step.
    step: Command = ["-i", 2**log2] if algorithm == "RuleLoader" else []
    peers = {"bgolly": bgolly(algorithm, "-m", 2**log2, *step, path)}
    return on_file(kind, path, log2, peers, "--rules", GOLLY / "Rules")


def series(path: Path, log2: int) -> Row:
    """The population at every generation."""
    return on_file("series", path, log2, {"bgolly": bgolly("QuickLife", "-m", 2**log2, "-i", 1, path)}, "--every", 1)


def workloads() -> list[Row]:
    return [
        dense(1024, 13),
        dense(4096, 11),
        dense(16384, 8),
        # The first two settle before they end. This one is busy all over throughout.
        dense(8192, 9),
        chaotic(golly("Life/Methuselahs/lidka-predecessor.rle"), 15),
        chaotic(soup(2048), 15),
        chaotic(soup(4096), 12),
        chaotic(soup(896, "B3/S23:T896,896"), 16, 896),
        chaotic(golly("Life/Puffers/line-puffer-unstable.rle"), 16),
        regular(golly("HashLife/metapixel-galaxy.mc.gz"), 30, 48),
        regular(golly("Life/Signal-Circuitry/Turing-Machine-3-state.rle"), 30, 48),
        regular(golly("HashLife/metapixel-parity64.mc.gz"), 22, 192),
        regular(golly("HashLife/demonoid-c512-hashlife-friendly.mc.gz"), 19, 192),
        regular(golly("HashLife/metacatacryst.mc"), 33, 192),
        regular(golly("HashLife/unlimited-novelty.mc"), 17, 192),
        against_golly("rules", soup(1024, "B3678/S34678"), 12, "QuickLife"),
        against_golly("rules", soup(2048, "B3/S2-i34q"), 12, "QuickLife"),
        *(
            against_golly("isotropic", soup(1024, rule), 11, "QuickLife")
            for rule in ("B2-a/S12", "B2e3-a/S23", "B3-j/S234w")
        ),
        against_golly("states", soup(256, "345/2/4:T256,256"), 10, "Generations"),
        against_golly("states", soup(1024, "R5,C0,M1,S34..58,B34..45,NM:T1024,1024"), 8, "Larger than Life"),
        against_golly("states", golly("WireWorld/primes.mc"), 23, "RuleLoader"),
        series(golly("Life/Methuselahs/acorn.lif"), 14),
        series(soup(256), 13),
        Row(
            "soups",
            "20,000 soups",
            ["search", "--seed", "race", "--soups", 20_000],
            {"lifelib": [LIFELIB, "soups", 20_000]},
        ),
    ]


def timed(command: Command) -> Result:
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        words = list(map(str, command))
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.DEVNULL)
        alarm = threading.Timer(PATIENCE, process.kill)
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        alarm.cancel()
        log.seek(0)
        said = log.read()
    if status:
        return Result(float("inf"), 0, "failed")
    stepping = re.search(r"stepping=(\S+)", said)
    counts = re.findall(r'(?:population"?[=:]\s*"?|^[\d,]+: )(\d[\d,]*)', said, re.M)
    population = counts[-1].replace(",", "") if counts else None
    return Result(float(stepping[1]) if stepping else seconds, usage.ru_maxrss // 1024, population)


def best_of(commands: dict[str, Command], rounds: int) -> tuple[dict[str, Result], set[str | None]]:
    """Each command's fastest run, and every population that any run gave."""
    runs = [{name: timed(command) for name, command in commands.items()} for _ in range(rounds)]
    best = {name: min((run[name] for run in runs), key=lambda result: result.seconds) for name in commands}
    return best, {result.population for run in runs for result in run.values()}


def race(row: Row, rounds: int, frugal: bool) -> tuple[float, bool]:
    """Print one row. Return its ratio, which is 0 for a failed run or a wrong population, and whether it fitted."""
    ours: Command = [BINARY, *row.ours, "--json", *(["--threads", "1"] if frugal else [])]
    best, populations = best_of({**row.peers, "ticklife": ours}, rounds)
    agreed = len(populations) == 1 and "failed" not in populations
    peer = min((best[name] for name in row.peers), key=lambda result: result.seconds)
    ratio = peer.seconds / best["ticklife"].seconds if agreed else 0
    fitted = not frugal or best["ticklife"].megabytes <= max(peer.megabytes, 32)
    times = "  ".join(f"{name} {result.seconds:.3f} s {result.megabytes} MB" for name, result in best.items())
    fault = f"DISAGREE {populations}" if not agreed else "" if fitted else "TOO MUCH MEMORY"
    print(f"{row.kind:8} {row.name:48} {ratio:6.2f}x  {times}", fault, flush=True)
    return ratio, fitted


def prepare() -> None:
    if not BINARY.exists():
        sys.exit("no ticklife binary: cargo build --release, or set TICKLIFE")
    if not (GOLLY / "Patterns").exists():
        sys.exit("Golly's patterns are missing: apt-get install golly, or set GOLLY_DIR")
    if not GOL_ENGINES.exists():
        subprocess.run(["bash", Path(__file__).parent / "peers/build", CACHE], check=True)


def main(workloads: Callable[[], list[Row]], usage: str | None) -> None:
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("classes", nargs="*")
    parser.add_argument("--only", default="")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--frugal", action="store_true")
    parser.add_argument("--each", type=float, default=1)
    parser.add_argument("--mean", type=float, default=1)
    options = parser.parse_args()
    prepare()
    all_fitted = True
    ratios: dict[str, list[float]] = defaultdict(list)
    for row in workloads():
        if (row.kind in options.classes or not options.classes) and options.only in row.name:
            ratio, fitted = race(row, options.rounds, options.frugal)
            ratios[row.kind].append(ratio)
            all_fitted &= fitted
    means = {kind: geometric_mean(found) if all(found) else 0 for kind, found in ratios.items()}
    print("; ".join(f"{kind} {means[kind]:.2f}x, worst {min(found):.2f}x" for kind, found in ratios.items()))
    held = all(means[kind] >= options.mean and min(found) >= options.each for kind, found in ratios.items())
    sys.exit(0 if ratios and held and all_fitted else 1)


if __name__ == "__main__":
    main(workloads, __doc__)
