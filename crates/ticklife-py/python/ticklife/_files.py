"""Paths that are given as arguments."""

import os
from pathlib import Path

from ._arguments import StrPath, wrong_type


def path_of(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("a path", "a string or a Path", path)
    return Path(os.path.expanduser(path))
