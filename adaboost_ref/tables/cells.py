"""What one cell can mean: nothing, a number, or a word."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from unicodedata import normalize

MISSING = ("", "?", "na", "n/a", "#n/a", "nan", "null")
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '\xa0\u202f]\d{3})+(\.\d*)?", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)  # thousands, or three decimals?
_SWAP = str.maketrans(",.", ".,")


def fold(text: str) -> str:
    return normalize("NFKC", text).casefold()


def key(text: str) -> str:
    """Words that differ only in case, surrounding spaces or Unicode form are the same."""
    return fold(text.strip())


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


def decimal_mark(cells: Iterable[str]) -> tuple[str, bool]:
    """The mark that most cells vouch for, and whether any shows the other between thousands."""
    telling = [text for text in cells if ("," in text or "." in text) and not is_ambiguous(text)]
    points, commas = ([t for t in telling if to_number(t, mark) is not None] for mark in ".,")
    if len(commas) > len(points):
        return ",", any("." in text for text in commas)
    return ".", any("," in text for text in points)
