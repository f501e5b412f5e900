"""What Oracle.java says of Java classes, for folders that hold life.py."""

import contextlib
import io
import random
import sys
from pathlib import Path


def record(folder):
    code = compile(Path(folder, "life.py").read_text(), "life.py", "exec")
    numbers, seen = random.Random(1), io.StringIO()
    for _ in range(150):
        height, width, density = numbers.randint(3, 8), numbers.randint(3, 8), numbers.random()
        rows = (" ".join(str(int(numbers.random() < density)) for _ in range(width)) for _ in range(height))
        sys.stdin = io.StringIO("\n".join([f"{height} {width} 2", *rows]))
        try:
            with contextlib.redirect_stdout(seen):
                exec(code, {})
        except IndexError:
            return None
    return seen.getvalue()


original, *mutants = map(record, sys.argv[1:])
for own in mutants:
    print("fails" if own is None else "same" if own == original else "differs")
