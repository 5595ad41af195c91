"""Following a loop round by round, without holding on to each round's weights."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Optional, Protocol, TypeVar

from ..algorithms.adaboost import Floats
from .inputs import InputError

Step = TypeVar("Step")
Voter = TypeVar("Voter", covariant=True)
Watch = Optional[Callable[[Any], None]]  # is shown each round's record as the round ends


class Vote(Protocol[Voter]):
    """A round of AdaBoost, whether it chose a stump or a tree."""

    @property
    def stump(self) -> Voter: ...
    @property
    def alpha(self) -> float: ...
    @property
    def stop_reason(self) -> str: ...


def at_least_one(run: Iterable[Step]) -> Iterator[Step]:
    step = None
    for step in run:
        yield step
    if step is None:
        raise InputError(
            "no stump beats chance in round 1, so there is nothing to boost; "
            "add a feature that tells the classes apart, or use deeper trees"
        )


def watched(run: Iterable[Step], watch: Watch) -> Iterator[Step]:
    for step in run:
        if watch is not None:
            watch(step)
        yield step


def collect(run: Iterable[Vote[Voter]]) -> tuple[tuple[Voter, ...], Floats, str]:
    """The stumps or trees, their alphas, and why the run stopped."""
    voters, alphas = [], []
    for step in run:
        voters.append(step.stump)
        alphas.append(step.alpha)
    return tuple(voters), tuple(alphas), step.stop_reason or "no_better_than_chance"
