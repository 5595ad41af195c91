"""What one cell can mean: nothing, a number, or a word."""

from __future__ import annotations

import math
import re

from ..library.frames import key

MISSING = ("", "?", "na", "n/a", "#n/a", "nan", "null")
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '\xa0\u202f]\d{3})+(\.\d*)?", re.ASCII)
_EITHER = re.compile(r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_SWAP = str.maketrans(",.", ".,")


def to_number(text: str, decimal: str = ".") -> float | None:
    """None if it is no finite number, with that decimal mark."""
    text = text.replace("\u2212", "-")
    if decimal == ",":
        text = text.translate(_SWAP)
    if not _PLAIN.fullmatch(text):
        if not _GROUPED.fullmatch(text):
            return None
        text = re.sub(r"[^-.\d]", "", text)
    value = float(text)
    return value if math.isfinite(value) else None


def is_missing(text: str) -> bool:
    return key(text) in MISSING


def is_number(text: str) -> bool:
    return to_number(text) is not None or to_number(text, ",") is not None


def is_word(text: str) -> bool:
    return not is_missing(text) and not is_number(text)


def is_ambiguous(text: str) -> bool:
    """1,234 or 1.234: thousands, or three decimals?"""
    return bool(_EITHER.fullmatch(text))


def mark_in(text: str) -> str | None:
    """The decimal mark, if the text is a number with just one of the two."""
    if "." not in text and "," not in text:
        return None
    marks = [mark for mark in ".," if to_number(text, mark) is not None]
    return marks[0] if len(marks) == 1 else None
