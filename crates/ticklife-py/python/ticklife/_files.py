"""Replacing a file in one step, or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from ._arguments import StrPath, wrong_type


def path_of(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("a path", "a string or a Path", path)
    return Path(os.path.expanduser(path))


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` unless there is an exception."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # A device or a pipe must be written to, and not replaced.
        return
    if exists := path.exists():
        path.open("ab").close()  # Renaming over a read-only file would succeed, so ask first.
    target = path.resolve()
    draft = target.with_name(f".ticklife-{secrets.token_hex(8)}")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        if exists:
            shutil.copymode(target, draft)
        yield draft
        if exists:
            # Otherwise a power cut could leave neither the old contents nor the new.
            with draft.open("ab") as file:
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
