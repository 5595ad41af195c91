"""Run a driver once, within limits, and leave nothing of it running."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from ..library.inputs import InputError

MAX_OUTPUT = 32 * 2**20  # bytes; a driver that reports every field prints under one megabyte


def run_driver(command: Sequence[str], requests: str, timeout: float) -> tuple[bytes, str]:
    """Its output, and what went wrong, if anything. Files, unlike pipes, can block neither side."""
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(requests.encode())
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        except OSError as error:
            hint = "; pass its words without quotes around them" if " " in command[0] else ""
            raise InputError(f"cannot run {command[0]!r}: {error.strerror}{hint}") from None
        problem, deadline = "", time.monotonic() + timeout
        try:
            while not problem and process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.02)
                if sum(os.fstat(file.fileno()).st_size for file in (stdout, stderr)) > MAX_OUTPUT:
                    problem = f"The driver flooded its output with over {MAX_OUTPUT >> 20} MB."
                elif process.returncode is None and time.monotonic() > deadline:
                    problem = (
                        f"The driver timed out after {timeout:g} s. If it is slow, raise --timeout."
                    )
        finally:
            if hasattr(os, "killpg"):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)  # its children too
            process.kill()
            process.wait()
        if not problem and process.returncode:
            problem = f"The driver crashed, with exit status {process.returncode}."
        stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - 1000))
        tail = stderr.read(1000).decode(errors="replace").splitlines()[-6:]
        stdout.seek(0)
        return stdout.read(MAX_OUTPUT), problem and "\n  | ".join([problem, *tail])
