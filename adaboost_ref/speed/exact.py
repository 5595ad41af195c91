"""Floats as integers, whose sums do not round."""

from collections.abc import Sequence
from math import frexp


def as_integers(values: Sequence[float]) -> tuple[list[int], int]:
    """The values times a power of two that makes them all whole, and that power.

    Dividing a sum of them by the power rounds once, so it gives the very float that fsum gives.
    """
    least = min(0, frexp(min(map(abs, filter(None, values)), default=0))[1])
    whole = [int(digits * 2.0**53) << (power - least) for digits, power in map(frexp, values)]
    return whole, 1 << (53 - least)
