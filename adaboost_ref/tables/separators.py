"""Split lines into cells, and tell which separator a file uses."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from ..library.inputs import InputError
from .cells import looks_numeric

# "aligned" is two or more spaces, so that a cell may hold one; "none" is for a single column.
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "aligned": "\t",
    "space": " ",
    "none": "\x1f",
}
Line = tuple[int, list[str]]  # a line's number, and its cells


def best_separator(lines: Sequence[str]) -> str:
    return max(SEPARATORS, key=lambda name: _fitness(lines, name))


def split_rows(lines: Sequence[str], separator: str, source: str) -> Iterator[Line]:
    """The rows that hold anything."""
    mark = SEPARATORS[separator]
    texts: Iterator[str] = iter(lines)
    if separator in ("aligned", "space"):
        gap = re.compile(r"\s{2,}|\t" if separator == "aligned" else r"\t")
        texts = (gap.sub(mark, text.strip()) for text in texts)
    if separator != "space":  # csv allows no padding after a closing quote
        padding = re.compile(f'" +(?={re.escape(mark)}|$)')
        texts = (padding.sub('"', text) if '" ' in text else text for text in texts)
    reader = csv.reader(
        (text + "\n" for text in texts), delimiter=mark, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {number}: {error}; check its quotes") from None


def usual_width(rows: Sequence[Line]) -> int:
    return max(Counter(len(cells) for _, cells in rows).items(), key=lambda pair: pair[::-1])[0]


def _fitness(lines: Sequence[str], separator: str) -> float:
    """High if the separator gives rows of one width, and higher if it also gives numbers."""
    rows: list[Line] = []
    with suppress(InputError):
        rows.extend(islice(split_rows(lines, separator, ""), 60))
    width = usual_width(rows) if rows else 0
    if width < 2:
        return 0.3 * (separator == "none")
    alike = [cells[:50] for _, cells in rows if len(cells) == width]
    numeric = sum(map(looks_numeric, chain(*alike))) / sum(map(len, alike))
    return len(alike) / len(rows) * (1 + numeric)
