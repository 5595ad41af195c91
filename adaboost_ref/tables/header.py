"""Tell a table's title and header from its rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..library.inputs import InputError
from .cells import MISSING, key, looks_numeric
from .separators import Line


@dataclass(frozen=True)
class Hints:
    """What the user said about a file, and what a model knows of the table that it came from."""

    separator: str | None = None
    header: str | None = None  # "yes" or "no"
    decimal: str | None = None
    skip: int = 0
    names: Collection[str] = ()
    words: Collection[str] | None = None  # None if there is no model yet


def fits(cells: Sequence[str], width: int) -> bool:
    return len(cells) == width or (len(cells) > width and not any(cells[width:]))


def _filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def find_header(
    rows: Sequence[Line], width: int, source: str, hints: Hints
) -> tuple[Sequence[Line], list[str], int]:
    """The title lines, the columns' names if any, and the index of the first row of data."""
    start = _first_data_row(rows, width, source, hints)
    titles, names = list(rows[:start]), []
    last = titles[-1][1] if titles and hints.header != "no" else []
    if fits(last, width) and _filled(last) >= min(2, width):
        names = titles.pop()[1][:width]
    elif len(last) == width - 1 > 1 and [cells[0] for _, cells in rows[start:][:2]] == ["1", "2"]:
        names = ["", *titles.pop()[1]]  # R leaves its row numbers without a name
    if names and not hints.names and titles and _filled(titles[-1][1]) == _filled(names) == width:
        raise InputError(
            f"{source}: lines {titles[-1][0]} and {rows[start - 1][0]} both look like a header; "
            f"remove the one that is not, or pass --skip {titles[-1][0]} if it is the first"
        )
    # Only a header shows that lines of several cells above it are not damaged rows.
    for i, (_, cells) in enumerate(() if names else titles):
        if not fits(cells, width) and (_filled(cells) > 1 or looks_numeric(cells[0])):
            return titles[:i], [], i
    return titles, names, start


def _first_data_row(rows: Sequence[Line], width: int, source: str, hints: Hints) -> int:
    full = [i for i, (_, cells) in enumerate(rows) if fits(cells, width)]
    named = [i for i in full if _filled(rows[i][1]) >= min(2, width)] or full or [0]
    if hints.header:
        return named[0] + 1 if hints.header == "yes" else [*full, 0][0]
    words = hints.words or ()
    for i in named[:10]:
        if any(key(cell) in hints.names and key(cell) not in words for cell in rows[i][1]):
            return i + 1
    columns = [[key(rows[i][1][j]) for i in full] for j in range(min(width, 200))]
    repeated = [{text for text, n in Counter(column).items() if n > 1} for column in columns]
    numeric = [j for j, column in enumerate(columns) if any(map(looks_numeric, column))]
    for i in full[:10]:
        cells = list(map(key, rows[i][1][:width]))
        known = any(text and (text in seen or text in words) for text, seen in zip(cells, repeated))
        if known or any(map(looks_numeric, cells)):
            break
        if numeric and i in named and all(cells[j] in MISSING for j in numeric):
            break
        if not numeric and i in named:  # all text: unless a model knows better, this is the header
            return i + (hints.words is None)
    else:
        return named[0] + 1
    if i == named[0] and hints.words is None and _may_be_header(cells, columns[-1]):
        line = rows[i][0]
        raise InputError(
            f"{source}, line {line} may be a header; pass --header yes or --header no, "
            f"or --skip {line} if it is a title"
        )
    return i


def _may_be_header(cells: Sequence[str], last_column: Sequence[str]) -> bool:
    """Columns may be named by numbers. Then the last name is unlike the labels below it."""
    counts, names = Counter(last_column), list(filter(None, cells))
    unique = counts[cells[-1]] == 1
    if any(names == [str(k + first) for k in range(len(names))] for first in (0, 1)):
        return len(names) > 3 or (unique and len(counts) > 2)
    return unique and 2 < len(counts) < 0.65 * len(last_column) and not looks_numeric(cells[-1])
