"""What one cell can mean: nothing, a number, or a word."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

MISSING = ("", "?", "na", "n/a", "#n/a", "nan", "null")
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '\xa0\u202f]\d{3})+(\.\d*)?", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)  # thousands, or three decimals?
_SWAP = str.maketrans(",.", ".,")


def key(text: str) -> str:
    """Words that differ only in case or surrounding spaces are the same."""
    return text.strip().casefold()


def to_number(text: str, decimal: str = ".", sure: bool = False) -> float | None:
    """None if it is no finite number. 1,234 is one only if we are sure of the decimal mark."""
    text = text.replace("\u2212", "-")
    if decimal == ",":
        text = text.translate(_SWAP)
    if not _PLAIN.fullmatch(text):
        if not _GROUPED.fullmatch(text) or (not sure and _EITHER.fullmatch(text)):
            return None
        text = re.sub(r"[^-.\d]", "", text)
    return value if math.isfinite(value := float(text)) else None


def looks_numeric(text: str) -> bool:
    return to_number(text) is not None or to_number(text, ",") is not None


def is_ambiguous(text: str) -> bool:
    return bool(_EITHER.fullmatch(text.replace(".", ",")))


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that most of these cells vouch for; a point unless they say otherwise."""
    votes = 0
    for text in cells:
        if ("," in text or "." in text) and not is_ambiguous(text):
            votes += (to_number(text, ",") is not None) - (to_number(text) is not None)
    return "," if votes > 0 else "."
