"""The command line. Exit status: 0 fine, 1 a check or audit found a fault, 2 bad usage or input."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..library.inputs import InputError
from .options import parser
from .output import printable


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    if hasattr(sys.stderr, "reconfigure"):
        sys.stderr.reconfigure(line_buffering=True)  # PyPy would hold notes back until the end
    try:  # a command is imported only when it is run, which keeps start-up short
        status: int = getattr(import_module(f".{args.module}", __name__), args.command)(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # or the last flush fails too
        return 141
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
    except (InputError, OSError, MemoryError) as error:
        print(f"error: {printable(str(error) or 'out of memory')}", file=sys.stderr)
        return 2
