#!/usr/bin/env python3
"""Draw every row's ratio as an SVG chart, from what race.py and sweep.py printed.

Usage: chart.py DEFAULT FRUGAL > docs/ratios.svg

DEFAULT is a file of their output, and FRUGAL one of their output with --frugal.
"""

import re
import sys
from html import escape
from itertools import groupby
from math import log10
from pathlib import Path

LINE = 15
# Where a ratio of 1 lies, and the width of a factor of 10.
ORIGIN, DECADE = 370, 190
BLUE, RED, GREY = "#2a6fb0", "#c0392b", "#666"


def ratios(path: str) -> dict[tuple[str, str], float]:
    rows = re.findall(r"^(\S+) +(.+?) +([\d.]+)x  ", Path(path).read_text(), re.M)
    return {(kind, name): float(ratio) for kind, name, ratio in rows}


def place(ratio: float) -> int:
    return round(ORIGIN + DECADE * log10(max(ratio, 0.6)))


def text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def row(y: int, name: str, ratio: float, alone: float) -> list[str]:
    left, right = sorted([ORIGIN, place(ratio)])
    return [
        text(ORIGIN - 50, y, name, 'text-anchor="end"'),
        f'<rect x="{left}" y="{y - 10}" width="{right - left}" height="11" fill="{BLUE if ratio >= 1 else RED}"/>',
        f'<circle cx="{place(alone)}" cy="{y - 4.5}" r="3.5" fill="{"white" if alone >= 1 else RED}" stroke="black"/>',
        text(max(right, place(alone)) + 8, y, f"{ratio:.1f} ({alone:.1f})"),
    ]


def main(default: str, frugal: str) -> None:
    together, alone = ratios(default), ratios(frugal)
    kinds = [kind for kind, _ in together]
    shapes, y = [], 4 * LINE
    for kind, keys in groupby(sorted(together, key=lambda key: kinds.index(key[0])), lambda key: key[0]):
        shapes.append(text(8, y := y + LINE // 2, kind, 'font-weight="bold"'))
        for key in keys:
            shapes += row(y, key[1], together[key], alone[key])
            y += LINE
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{y}" font-family="sans-serif" font-size="11">')
    print('<rect width="100%" height="100%" fill="white"/>')
    print(text(8, LINE + 2, "The peer's time over ticklife's. The dot and the bracketed number are for one thread."))
    for ratio in (1, 2, 5, 10, 20, 50, 100):
        print(f'<path d="M{place(ratio)} {3 * LINE}V{y}" stroke="{GREY if ratio == 1 else "#ddd"}"/>')
        print(text(place(ratio), 3 * LINE - 4, f"{ratio}x", f'text-anchor="middle" fill="{GREY}"'))
    print(*shapes, "</svg>", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
