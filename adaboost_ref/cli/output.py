"""Text for a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


def printable(text: str) -> str:
    """A file's text must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@contextmanager
def progress(rounds: int) -> Iterator[Callable[[], None]]:
    """Counts rounds on a terminal, once training has taken half a second."""
    due, line, number = time.monotonic() + 0.5, "", 0

    def show() -> None:
        nonlocal due, line, number
        number += 1
        if time.monotonic() > due and sys.stderr.isatty():
            due, line = time.monotonic() + 0.1, f"round {number} of {rounds}"
            print("\r" + line, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if line:
            print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)
