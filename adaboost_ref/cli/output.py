"""Text for a terminal, and files to be written."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TextIO

from ..files import check_writable
from ..library.inputs import InputError
from ..text import printable


def print_notes(notes: Sequence[str], cautions: Sequence[str], file: TextIO) -> None:
    for line in [*notes, *(f"Warning: {caution}" for caution in cautions)]:
        print(printable(line), file=file)


def print_in_utf8() -> None:
    """For output that is bound for a file, whatever the terminal's encoding."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def progress(rounds: int, prefix: str = "") -> AbstractContextManager[Callable[[], None]]:
    return _status(lambda calls, _: f"{prefix}round {calls} of {rounds}")


def waiting(words: str) -> AbstractContextManager[Callable[[], None]]:
    return _status(lambda _, seconds: f"{printable(words)}: {seconds:.0f} s")


@contextmanager
def _status(describe: Callable[[int, float], str]) -> Iterator[Callable[[], None]]:
    """Keeps one line of a terminal up to date, once the work has taken half a second."""
    start, line, calls = time.monotonic(), "", 0
    due = start + 0.5

    def show() -> None:
        nonlocal due, line, calls
        calls += 1
        if time.monotonic() > due and sys.stderr.isatty():
            due, line = time.monotonic() + 0.1, describe(calls, time.monotonic() - start)
            print("\r" + line, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if line:
            print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)


def check_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Before any work, so that neither a file nor the time is lost."""
    targets = [os.path.realpath(path) for path in outputs if path is not None]
    if len(set(targets)) < len(targets):
        raise InputError("two outputs name the same file")
    for target in targets:
        for source in filter(None, inputs):
            with suppress(OSError):
                if os.path.samestat(os.stat(0 if source == "-" else source), os.stat(target)):
                    raise InputError(f"{target} is an input; choose another name for the output")
        check_writable(target)
