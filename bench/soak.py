#!/usr/bin/env python3
"""Send random signals and limits to every command that writes, and see that nothing is lost or left behind.

Each trial starts in a folder that already holds an earlier result under the output's name. Afterwards:

- the command has ended as its signal or its limit says, and has not aborted;
- the earlier result is still in some file, unless the command finished;
- every new file is whole, and a saved run or search equals an unbroken one of the same length;
- a run or a search that was asked to stop has saved its work;
- there is no file that is hidden, empty or unnamed.

It needs Linux. Exit status 0: every trial held.
"""

import argparse
import json
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "release/ticklife")
EARLIER = b"#C an earlier result\nx = 3, y = 1\n3o!\n"
SOUP = "random:700x700 --edges wrap --rule B34/S34"
GROWING = "random:200x200 --rule /2/3"
SOLUTION = ROOT / "crates/ticklife-cli/tests/solutions/python"

# Each ends in the name of its output.
COMMANDS = [
    f"run {SOUP} -n 60000 -o o.rle",
    f"run {SOUP} -n 60000 -o o.mc.gz",
    f"run {SOUP} -n 60000 --json --checkpoint-every 0.02 --checkpoint o.mc",
    f"run {GROWING} -n 1500 -o o.mc",
    f"run {GROWING} -n 1500 --json --checkpoint-every 0.05 --checkpoint o.rle",
    "convert random:7000x7000 -o o.rle",
    "search --soups 12000 -o o.json",
    "render random:300x300 -n 150 -o o.gif",
    "render random:1500x1500 -n 3000 -o o.png",
    "render acorn -n 20000 --graph -o o.svg",
    "find random:2500x2500 block --remove -o o.rle",
    "components random:150x150 --density 0.1 --object 1 -o o.rle",
    "collide --gliders 3 --window 3 --makes pond -o o.rle",
    "predecessor pulsar --fewest --timeout 0.7 -o o.rle",
    f"grade {SOLUTION} --run python3_life.py --csv o.csv",
]
WITH_LIMITS = ("run", "render", "predecessor")


@dataclass
class Trouble:
    name: str
    signals: list[int] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    limits: dict[int, int] = field(default_factory=dict)


def some_trouble(draw: random.Random, command: list[str]) -> Trouble:
    troubles = [Trouble(number.name, [number]) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
    troubles += [
        Trouble("SIGKILL", [signal.SIGKILL]),
        Trouble("two signals", [signal.SIGINT, signal.SIGTERM]),
        Trouble("ulimit -f", limits={resource.RLIMIT_FSIZE: int(10 ** draw.uniform(1, 6))}),
    ]
    # The programs that grade starts would inherit the limit.
    if command[0] != "grade":
        troubles.append(Trouble("ulimit -v", limits={resource.RLIMIT_AS: draw.randrange(80, 300) << 20}))
    if command[0] in WITH_LIMITS:
        troubles.append(Trouble("--memory", options=["--memory", f"{draw.choice([1, 2, 4, 10, 30])}M"]))
    if command[0] not in ("convert", "grade", "predecessor"):
        troubles.append(Trouble("--timeout", options=["--timeout", f"{draw.uniform(0, 0.6):.3f}"]))
    return draw.choice(troubles)


def output(*arguments: object) -> bytes:
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, check=True).stdout


def check_whole(path: Path, command: list[str]) -> None:
    data = path.read_bytes()
    assert data, f"{path} is empty"
    if command[0] == "run":
        generation = json.loads(output("convert", path, "--json"))["generation"]
        unbroken = output(*command[: command.index("-n")], "-n", generation, "--format", "rle")
        assert output("convert", path, "--format", "rle") == unbroken, f"{path} is not generation {generation}"
    elif command[0] == "search":
        saved = json.loads(data)
        assert saved["census"] == json.loads(output("search", "--soups", saved["soups"], "--json"))["census"]
    elif path.suffix == ".svg":
        ElementTree.fromstring(data)
    else:
        ending = {".rle": b"!\n", ".gif": b";", ".png": b"IEND\xaeB`\x82", ".csv": b"\n"}[path.suffix]
        assert data.endswith(ending), f"{path} is cut short"


def trial(command: list[str], trouble: Trouble, delay: float) -> int:
    """Runs in the current folder, and gives the exit status."""

    def prepare() -> None:
        for kind, size in trouble.limits.items():
            resource.setrlimit(kind, (size, size))
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    target = Path(command[-1])
    target.write_bytes(EARLIER)
    process = subprocess.Popen(
        [PROGRAM, *command, *trouble.options],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare,
    )
    for number in trouble.signals:
        time.sleep(delay)
        process.send_signal(number)
    messages, status = process.communicate(timeout=60)[1], process.returncode
    assert status in (0, 1, 2, 3, 130, *(-number for number in trouble.signals)), f"status {status}: {messages}"
    files = [path for path in Path().iterdir() if path.is_file()]
    new = [path for path in files if path.read_bytes() != EARLIER]
    assert len(new) < len(files) or status in (0, 1) or trouble.signals, "the earlier result is gone"
    if len(new) == len(files) and status not in (0, 1):
        # A signal may come just after the work is finished.
        finished = subprocess.run([PROGRAM, *command[:-1], f"again{''.join(target.suffixes)}"], capture_output=True)
        again = next(Path().glob("again*"))
        assert "stopped" not in messages or finished.returncode == 3, "the earlier result is gone"
        assert command[0] == "predecessor" or again.stat().st_size == target.stat().st_size, "it is unfinished"
    for path in files:
        is_named = path == target or path.name in messages or path.name == f"{target}.old"
        assert is_named, f"{path} was left behind"
    for path in new:
        check_whole(path, command)
    if command[0] in ("run", "search") and "stopped" in messages and trouble.name != "ulimit -f":
        assert new, "the work was not saved"
    # Nothing can clear away grade's working folders after a kill.
    if command[0] != "grade" or trouble.name not in ("SIGKILL", "two signals"):
        assert not any(path.is_dir() for path in Path().iterdir()), "a folder was left behind"
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    draw, statuses, faults = random.Random(options.seed), Counter[int](), 0
    for number in range(options.trials):
        command = [word.replace("python3_", "python3 ") for word in COMMANDS[number % len(COMMANDS)].split()]
        trouble, delay = some_trouble(draw, command), draw.uniform(0, 0.6)
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["TMPDIR"] = folder
            try:
                statuses[trial(command, trouble, delay)] += 1
            except (AssertionError, subprocess.SubprocessError) as fault:
                print(f"{' '.join(command)}, with {trouble} after {delay:.2f} s: {fault}", flush=True)
                faults += 1
            os.chdir(ROOT)
    print(f"{options.trials - faults} of {options.trials} trials held; exit statuses: {dict(statuses)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
