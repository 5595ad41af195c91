"""Ask a program about tables. A reply that never comes is no evidence of anything."""

from __future__ import annotations

import json
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ...jsonform import Json
from ..protocol.driver import as_json, read_replies, run_driver
from .probes import Probe

MOST_LOSSES = 4  # on tables where a program may well hang or crash

# From inputs and a time limit to a reply or None for each, and why any is None.
Transport = Callable[[Sequence[Json], float], tuple[Sequence[Any], str]]


class Answer(NamedTuple):
    probe: Probe
    labels: list[Any]  # none if there is a problem
    result: Json
    problem: str  # what it did instead, such as "raises KeyError: 3"

    def beside(self, expected: Sequence[int]) -> str:
        """The table, to be run, and what goes wrong on it."""
        said = self.problem or f"predicts {self.labels}"
        return f"{self.probe}\nIt {said}" + (
            f"; AdaBoost predicts {expected}." if expected else "."
        )


class Unanswered(Exception):
    """What became of the program."""


class Program:
    def __init__(self, transport: Transport, timeout: float) -> None:
        self.transport, self.timeout = transport, timeout
        self.slowest = 0.0

    def ask(self, asked: Iterable[Probe]) -> list[Answer]:
        probes, start = list(asked), time.monotonic()
        replies, why = self.transport([probe.input() for probe in probes], self.timeout)
        if None in replies:
            n_lost = replies.count(None)
            raise Unanswered(f"It left {n_lost} of {len(probes)} tables unanswered: it {why}.")
        self.slowest = max(self.slowest, time.monotonic() - start)
        return list(map(_answer, probes, replies))

    def try_on(self, probes: Sequence[Probe]) -> list[Answer]:
        """For small and awkward tables. A hang or a crash is put down to the table that has it."""
        limit = min(self.timeout, 2 + 2 * self.slowest)
        answers: dict[int, Answer] = {}
        for _ in range(MOST_LOSSES):
            # All of them, then the first silent one alone: replies may be held back.
            for most in (len(probes), 1):
                waiting = [i for i in range(len(probes)) if i not in answers][:most]
                if waiting:
                    replies, why = self.transport([probes[i].input() for i in waiting], limit)
                    for i, reply in zip(waiting, replies):
                        if reply or len(waiting) == 1:
                            answers[i] = _answer(probes[i], reply, why)
        return [answers.get(i) or _answer(x, None, "gave no reply") for i, x in enumerate(probes)]


def _answer(probe: Probe, reply: Json | None, why: str = "") -> Answer:
    if reply is None:
        return Answer(probe, [], {}, why)
    result = reply.get("result")
    labels = result.get("predictions") if isinstance(result, dict) else None
    if isinstance(labels, list) and len(labels) == 1 and isinstance(labels[0], list):
        labels = labels[0]  # a matrix of one row
    if isinstance(labels, list) and len(labels) == len(probe.queries):
        labels = [x[0] if isinstance(x, list) and len(x) == 1 else x for x in labels]
        return Answer(probe, labels, reply["result"], "")
    refusal = " ".join(str(reply.get("rejected") or reply.get("unsupported") or "").split())
    return Answer(
        probe, [], {}, f"raises {refusal[:160]}" if refusal else "gives not one label a query"
    )


def by_driver(command: Sequence[str], tick: Callable[[], None]) -> Transport:
    def transport(inputs: Sequence[Json], limit: float) -> tuple[Sequence[Any], str]:
        requests = {f"probe/{i}": given for i, given in enumerate(inputs)}
        lines = [json.dumps({"id": i, "op": "probe", "input": x}) for i, x in requests.items()]
        output, problem, last_words = run_driver(command, "\n".join([*lines, ""]), limit, tick)
        replies, _ = read_replies(output, requests)
        why = (problem or "ended without a reply") + "".join(f" ({x})" for x in last_words[-1:])
        return [replies.get(name) for name in requests], why

    return transport


def by_function(fit_predict: Callable[..., Any]) -> Transport:
    def transport(inputs: Sequence[Json], limit: float) -> tuple[Sequence[Any], str]:
        replies: list[Any] = [None] * len(inputs)
        try:
            with _time_limit(limit) as rings:
                for i, given in enumerate(inputs):
                    reply = _reply(fit_predict, as_json(given))
                    if rings:  # it caught the alarm, and went on
                        raise _Late
                    replies[i] = reply
        except _Late:
            return replies, f"timed out after {limit:.3g} s"
        except SystemExit as ending:
            return replies, f"called exit({ending.code!r})"
        except MemoryError:
            return replies, "ran out of memory"
        return replies, ""

    return transport


def _reply(fit_predict: Callable[..., Any], given: Json) -> Json:
    try:
        result = as_json(fit_predict(*given.values()))
    except MemoryError:
        raise
    except Exception as error:
        return {"rejected": f"{type(error).__name__}: {error}"}
    return {"result": result if isinstance(result, dict) else {"predictions": result}}


class _Late(BaseException):
    pass


@contextmanager
def _time_limit(seconds: float) -> Iterator[list[int]]:
    """Only the main thread can have an alarm, and not on Windows. A caller's own alarm stands."""
    rings: list[int] = []

    def ring(number: int, _: Any) -> None:
        rings.append(number)
        raise _Late

    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and hasattr(signal, "setitimer")) or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield rings
        return
    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8), 0.5)
    try:
        yield rings
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
