#!/usr/bin/env python3
"""Hold heavy jobs to a limit on memory, and see how much they take and how soon they notice a deadline.

Each job runs under `--memory`, and again under `ulimit -v` with no option. It needs Linux. Exit status 0: no job
aborted, lost its work, or took more than a quarter over its limit, plus 32 MB and its input file.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parent.parent / "target"), "release/ticklife")
MEGABYTE = 1 << 20
TIMEOUT = 4

# In each, SIDE is the side of a square whose cells take a twentieth of the limit as bits, and HALF, TWICE, THRICE and
# FOURFOLD are multiples of that.
JOBS = [
    "run random:HALF -n 1e9 -o o.rle",
    "run random:SIDE -n 1e9 --engine tiles -o o.mc",
    "run random:SIDE -n 1e9 --engine hashlife -o o.mc",
    "run random:HALF -n 1e9 --engine hashlife --rule B2/S -o o.mc",
    "run random:SIDE --density 0.002 --rule B2/S -n 1e9 -o o.mc",
    "run random:TWICE --density 0.02 -n 1e9 --engine tiles -o o.rle",
    "run random:THRICE -n 1e9 --rule B2/S -o o.mc",
    "run random:THRICE -n 1e9 --edges wrap --checkpoint o.mc --checkpoint-every 1 --json",
    "run random:FOURFOLD -n 1e9 --json",
    "run random:TWICE --rule /2/3 -n 1e9 -o o.rle",
    "run random:HALF --rule 345/2/50 -n 1e9 -o o.mc",
    "run random:512 --rule /2/3 -n 1e9 --engine hashlife -o o.mc",
    "run random:512 --rule /2/3 -n 1e9 -o o.rle",
    "run random:SIDE --rule LifeHistory -n 1e9 -o o.cells",
    "run random:3000 --rule R500,C0,M1,S1..500000,B300000..500000,NC -n 1e9 -o o.rle",
    "run random:1500 --rule R120,C0,M1,S1..5000000,B3000..5000000,NG -n 1e9 -o o.rle",
    "run soup.rle -n 1e9 -o o.rle",
    "run soup.mc -n 1e9 -o o.mc",
    "run soup.rle.gz -n 1e9 -o o.rle",
    "run soup.txt -n 1e9 -o o.rle",
    "run thin.rle -n 1e9 -o o.mc",
    "run thin.lif -n 1e9 -o o.mc",
    "run states.rle -n 1e9 -o o.rle",
    "run talk.txt --json",
    "identify random:SIDE --json",
    "identify random:THRICE --json",
    "predecessor random:60 --json",
    "render random:SIDE -n 1000 -o o.gif",
    "render random:1900 -n 40 --cell 4 -o o.gif",
    "render random:1000 -n 40 --cell 3 -o o.gif",
    "render random:1900 --cell 4 -o o.png",
    "render random:TWICE -n 1e9 -o o.png",
    "render random:1900 --cell 1 -o o.svg",
    "render random:SIDE -n 1e5 --graph -o o.svg",
]
INPUTS = {
    "soup.rle": "convert random:SIDE",
    "soup.rle.gz": "convert random:HALF",
    "soup.mc": "convert random:HALF",
    "soup.txt": "convert random:SIDE",
    "thin.rle": "convert random:FOURFOLD --density 0.0005",
    "thin.lif": "convert random:TWICE --density 0.0005",
    "states.rle": "run random:HALF --rule 345/2/50 -n 5",
}


def words(job: str, megabytes: int) -> list[str]:
    side = (megabytes * MEGABYTE * 8 / 20) ** 0.5
    for name, times in {"HALF": 0.5, "SIDE": 1, "TWICE": 2, "THRICE": 3, "FOURFOLD": 4}.items():
        job = job.replace(name, str(int(side * times)))
    return job.split()


def attempt(arguments: list[str], address_space: int | None) -> tuple[int, float, float, str]:
    """The exit status, the peak in MB, the seconds past the deadline, and the last message."""

    def limit() -> None:
        if address_space is not None:
            resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))

    command, began = [str(PROGRAM), *arguments, "--timeout", str(TIMEOUT)], time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=limit)
    assert process.stderr
    messages = [line for line in process.stderr.read().splitlines() if "to go on" not in line]
    _, status, usage = os.wait4(process.pid, 0)
    late = max(time.monotonic() - began - TIMEOUT, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_maxrss / 1024, late, messages[-1] if messages else ""


def holds(job: str, megabytes: int, under_ulimit: bool) -> bool:
    arguments = words(job, megabytes)
    if under_ulimit:
        status, peak, late, message = attempt(arguments, 2 * megabytes * MEGABYTE)
    else:
        status, peak, late, message = attempt([*arguments, "--memory", f"{megabytes}M"], None)
    written = list(Path().glob("o.*"))
    allowed = 1.25 * megabytes + 32 + (os.path.getsize(arguments[1]) / MEGABYTE if Path(arguments[1]).exists() else 0)
    faults = {
        "ABORTED": status not in (0, 1, 2, 3),
        "OVER": peak > allowed,
        "NOT SAVED": not written and "o." in job and (status != 2 or "stopped" in message),
    }
    fault = " ".join(name for name, is_found in faults.items() if is_found)
    print(f"{job[:64]:64} {status:3} {peak / allowed:5.0%} {late:4.1f} s  {fault or message[:70]}", flush=True)
    for path in written:
        path.unlink()
    return not fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="", help="run only the jobs that have this text in them")
    parser.add_argument("--megabytes", type=int, default=100)
    options = parser.parse_args()
    jobs, outcomes = [job for job in JOBS if options.part in job], list[bool]()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["TMPDIR"] = folder
        for name, job in INPUTS.items():
            if any(name in each.split() for each in jobs):
                subprocess.run([PROGRAM, *words(job, options.megabytes), "-o", name], check=True, capture_output=True)
        Path("talk.txt").write_text("3o!\n" + "hi\n" * 20_000 * options.megabytes)
        for under_ulimit in (False, True):
            print(
                "Under ulimit -v" if under_ulimit else "Under --memory", "(status, share of the allowance, time over):"
            )
            outcomes += [holds(job, options.megabytes, under_ulimit) for job in jobs]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
