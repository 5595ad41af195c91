"""A table found in a text, as columns of cells."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from ..library.inputs import InputError, brief
from .cells import MISSING, decimal_mark, is_ambiguous, key, to_number
from .header import Hints, find_header, fits
from .separators import best_separator, split_rows, usual_width

MAX_CELLS = 20_000_000
MAX_COLUMNS = 100_000


@dataclass(frozen=True)
class Sheet:
    source: str
    names: Sequence[str]  # empty if there is no header
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]  # where each row is in the file
    decimal: str
    sure_of_decimal: bool
    summary: str

    def title(self, column: int) -> str:
        return (self.names[column] if self.names else "") or f"column {column}"

    def option(self, column: int) -> str:
        """How to name a column on a command line, without needing quotes."""
        name = self.title(column)
        return name if re.fullmatch(r"[A-Za-z_][\w.-]*", name) else str(column)

    def complaint(self, column: int, text: str, problem: str) -> InputError:
        line = self.lines[self.columns[column].index(text)]
        name = f" ({self.names[column]})" if self.names else ""
        return InputError(
            f"{self.source}, line {line}, column {column}{name}: {brief(text)} {problem}"
        )

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for j in range(len(self.columns)):
            found.setdefault(key(self.title(j)), []).append(j)
        return found

    def find(self, wanted: str, or_number: bool = True) -> int:
        found, width = self._by_name.get(key(wanted), []), len(self.columns)
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns named {wanted!r}; rename one")
        if found:
            return found[0]
        if or_number and re.fullmatch(r"-?[0-9]{1,9}", wanted) and -width <= int(wanted) < width:
            return int(wanted) % width
        names = f"are {', '.join(self.names[:30])}" if self.names else "have no names; see --header"
        raise InputError(
            f"{self.source} has no column {wanted!r}; its columns, 0 to {width - 1}, {names}"
        )

    def plain_numbers(self, column: int) -> list[float]:
        """The whole column, quickly, if it holds nothing but simple numbers."""
        cells = self.columns[column]
        if self.decimal == "." and re.fullmatch(r"[-+.\deE]*", "".join(cells), re.ASCII):
            with suppress(ValueError):
                if math.isfinite(sum(values := list(map(float, cells)))):
                    return values
        return []

    def read(self, column: int) -> tuple[dict[str, float], list[str]]:
        """A column's distinct cells that are not missing: the numbers, and the others."""
        numbers, words = {}, []
        for text in dict.fromkeys(self.columns[column]):
            if (value := to_number(text, self.decimal, self.sure_of_decimal)) is not None:
                numbers[text] = value
            elif is_ambiguous(text):
                raise self.complaint(
                    column, text, "may hold decimals or thousands; pass --decimal . or --decimal ,"
                )
            elif key(text) not in MISSING:
                words.append(text)
        return numbers, words


def _lines(text: str, source: str, skip: int) -> list[str]:
    if "\0" in text:
        raise InputError(f"{source} is not plain text; save it as CSV, or try --encoding utf-16")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_CELLS)
    for i, line in enumerate(lines):
        if i >= skip and line and not line.startswith("# "):
            break
        lines[i] = line[2:] * (i >= skip)  # numpy writes its header as a comment
    return lines


def read_sheet(text: str, source: str, hints: Hints = Hints()) -> Sheet:
    lines = _lines(text, source, hints.skip)
    separator = hints.separator or best_separator(lines)
    sample = list(islice(split_rows(lines, separator, source), 200))
    if not sample:
        raise InputError(f"{source} is empty")
    width = usual_width(sample)
    if width > MAX_COLUMNS or max(len(lines), width * (len(lines) - lines.count(""))) > MAX_CELLS:
        limits = f"{MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns"
        raise InputError(f"{source} is past the limit of {limits}")
    rows = list(split_rows(lines, separator, source))
    while not any(cells[width - 1] for _, cells in rows if len(cells) >= width):
        width -= 1  # a separator at the end of every line makes no column
    titles, names, start = find_header(sample, width, source, hints)
    if not (rows := rows[start:]):
        raise InputError(f"{source} has a header but no rows; if that is a row, pass --header no")
    for number, cells in rows:
        if not fits(cells, width):
            remedy = f"--skip {number} if it is a title" if number == rows[0][0] else "--separator"
            raise InputError(
                f"{source}, line {number}, column {min(len(cells), width)}: the row has "
                f"{len(cells)} cells where others have {width}; mend it, or pass {remedy}"
            )
    columns = list(islice(zip(*[cells for _, cells in rows]), width))
    samples = (dict.fromkeys(column) for column in columns)
    cells_to_go_by = chain.from_iterable(islice(sample, 200) for sample in samples)
    decimal, sure = (hints.decimal, True) if hints.decimal else decimal_mark(cells_to_go_by)
    numbers = [number for number, _ in rows]
    n_empty = sum(not line.strip(' \t,;|"') for line in lines[numbers[0] : numbers[-1]])
    facts = [
        f"{separator}-separated" * (separator != "none"),
        "a header" if names else "no header",
        "decimal commas" * (decimal == ","),
        f"a title skipped up to line {titles[-1][0]}" if titles else "",
        f"{counted(n_empty, 'empty row')} skipped" * bool(n_empty),
    ]
    summary = f"Read {counted(len(rows), 'row')} from {source}: {', '.join(filter(None, facts))}."
    return Sheet(source, names, columns, numbers, decimal, sure, summary)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
