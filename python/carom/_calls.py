"""What every call into the compiled module needs: paths, warnings and Ctrl-C."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import PurePath
from types import FrameType
from typing import TypeAlias, TypeVar

from . import _core

PathLike: TypeAlias = str | os.PathLike[str]
Sources: TypeAlias = PathLike | Iterable[PathLike]
Result = TypeVar("Result")

# How long Ctrl-C waits for work to stop, before it leaves it to end by itself.
_SECONDS_TO_STOP = 1.0


class CaromWarning(UserWarning):
    """What the command line would print as a warning."""


def warn(messages: Iterable[str]) -> None:
    """Issues each message at the line of the user's that called the package."""
    for message in messages:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, CaromWarning, stacklevel=level)


def encoded(path: PathLike) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise _core.Error(f"{path!r} is no file's name: it holds a null character")
    return name


def flattened(sources: Iterable[Sources]) -> list[bytes]:
    """Paths as they stand. Those of a set or of a glob, which come in no order, are sorted."""
    paths: list[bytes] = []
    for source in sources:
        if isinstance(source, (str, os.PathLike)):
            paths.append(encoded(source))
        else:
            several = [encoded(path) for path in source]
            paths += several if isinstance(source, (list, tuple)) else sorted(several)
    return paths


def format_of(path: PathLike, *endings: str) -> str:
    """The one of `endings` that the path has. Any other is refused, so that no slip overwrites a part file."""
    ending = PurePath(path).suffix.lower().removeprefix(".")
    if ending not in endings:
        raise _core.Error(f"{os.fspath(path)}: end the name with {' or '.join('.' + known for known in endings)}")
    return ending


def scene_path(path: PathLike) -> bytes:
    format_of(path, "toml")
    return encoded(path)


def interruptibly(work: Callable[[_core.Progress], Result]) -> Result:
    """Does long work on another thread, since Python sees Ctrl-C only on its main one."""
    progress = _core.Progress()
    if threading.current_thread() is not threading.main_thread():
        return work(progress)
    pool = ThreadPoolExecutor(1, "carom")
    result = pool.submit(work, progress)
    try:
        # The signal may go to any thread, and then it does not end a wait.
        while not wait([result], 0.1).done:
            pass
        return result.result()
    finally:
        progress.cancel()
        wait([result], _SECONDS_TO_STOP)
        pool.shutdown(wait=result.done())
