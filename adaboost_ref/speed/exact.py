"""Floats as integers, whose sums do not round."""

from math import frexp

from ..algorithms.adaboost import Floats


def as_integers(values: Floats) -> tuple[list[int], int]:
    """The values times a power of two that makes them all whole, and that power.

    Dividing a sum of them by the power rounds once, so it gives the very float that fsum gives.
    """
    smallest = min([abs(value) for value in values if value], default=0)
    least = min(0, frexp(smallest)[1])
    whole = [int(digits * 2.0**53) << (power - least) for digits, power in map(frexp, values)]
    return whole, 1 << (53 - least)
