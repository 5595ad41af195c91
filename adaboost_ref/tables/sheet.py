"""A table found in a text, as columns of cells, and the numbers in them."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ..library.frames import Names
from ..library.inputs import InputError, brief
from .cells import is_ambiguous, is_missing, is_word, mark_in, to_number

MAX_CELLS = 20_000_000
MAX_COLUMNS = 100_000


def check_size(n_rows: int, width: int, source: str) -> None:
    if width > MAX_COLUMNS or n_rows * width > MAX_CELLS:
        limits = f"{MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns"
        raise InputError(f"{source} is past the limit of {limits}")


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


@dataclass(frozen=True)
class Sheet:
    source: str
    names: Sequence[str]  # empty if there is no header
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]  # where each row is in the file
    facts: Sequence[str]  # about how it was read
    separator: str | None = None
    given_decimal: str | None = None  # by the user, or by the format
    usual_decimal: str | None = None  # the training table's
    nominal: Collection[int] = ()  # the columns that the file declares to be categories
    blank_tail: int = 0  # the empty cells that end every row: columns, or only separators
    unit: str = "line"  # what `lines` counts

    def summary(self) -> str:
        facts = [*self.facts, "decimal commas"] if self.decimal == "," else self.facts
        return f"Read {counted(len(self.lines), 'row')} from {self.source}: {', '.join(facts)}."

    def rows(self, wanted: Sequence[int]) -> Sheet:
        columns = [[cells[i] for i in wanted] for cells in self.columns]
        lines = [self.lines[i] for i in wanted]
        return replace(self, columns=columns, lines=lines, usual_decimal=self.decimal)

    def title(self, column: int) -> str:
        if self.names and self.names[column]:
            return self.names[column]
        return f"column {column}"

    def option(self, column: int) -> str:
        """How to name a column on a command line, without needing quotes."""
        name = self.title(column)
        return name if re.fullmatch(r"[A-Za-z_][\w.-]*", name) else str(column)

    def complaint(self, column: int, text: str, problem: str) -> InputError:
        line = self.lines[self.columns[column].index(text)]
        name = f" ({self.names[column]})" if self.names else ""
        return InputError(
            f"{self.source}, {self.unit} {line}, column {column}{name}: {brief(text)} {problem}"
        )

    @cached_property
    def titles(self) -> list[str]:
        return list(map(self.title, range(len(self.columns))))

    @cached_property
    def _index(self) -> Names:
        return Names(self.titles)

    def find(self, wanted: str) -> int:
        """A column, by its name or its number."""
        found, width = self._index.find(wanted, self.source), len(self.columns)
        if found is not None:
            return found
        if re.fullmatch(r"-?[0-9]{1,9}", wanted) and -width <= int(wanted) < width:
            return int(wanted) % width
        names = f"are {', '.join(self.names[:30])}" if self.names else "have no names; see --header"
        raise InputError(
            f"{self.source} has no column {wanted!r}; its columns, 0 to {width - 1}, {names}"
        )

    @cached_property
    def _marks(self) -> list[str | None]:
        """For each column of numbers, the decimal mark that its own cells show."""
        marks = []
        for cells in self.columns:
            mark, text = None, "".join(cells)
            if ("." in text or "," in text) and 2 * sum(map(is_word, cells[:20])) <= len(
                cells[:20]
            ):
                mark = next(filter(None, map(mark_in, cells)), None)
            marks.append(mark)
        return marks

    @cached_property
    def decimal(self) -> str | None:
        """The table's decimal mark, if anything settles it."""
        if self.given_decimal:
            return self.given_decimal
        shown = set(self._marks) - {None}
        if len(shown) == 1:
            return shown.pop()
        return None if shown else self.usual_decimal

    def decimal_in(self, column: int) -> str:
        """The mark to read a column with. It is never a guess where that would matter."""
        mark = self.given_decimal or self._marks[column] or self.decimal
        if mark:
            return mark
        cells = dict.fromkeys(self.columns[column])
        doubtful = list(filter(is_ambiguous, cells))
        if self.separator == "comma":
            # A point is the mark in such a file. But no program writes 450 beside 1.200.
            has_whole = any(text.lstrip("+-").isdecimal() for text in cells)
            doubtful = [text for text in doubtful if "," in text or (has_whole and text[-1] == "0")]
        if doubtful and 2 * sum(map(is_word, cells)) <= len(cells):
            problem = "may hold decimals or thousands; pass --decimal . or --decimal ,"
            raise self.complaint(column, doubtful[0], problem)
        return "."

    def plain_numbers(self, column: int) -> list[float]:
        """The whole column, quickly, if it holds nothing but simple numbers."""
        cells = self.columns[column]
        if re.fullmatch(r"[-+.\deE]*", "".join(cells), re.ASCII) and self.decimal_in(column) == ".":
            with suppress(ValueError):
                values = list(map(float, cells))
                if math.isfinite(sum(values)):
                    return values
        return []

    def read(self, column: int) -> tuple[dict[str, float], list[str]]:
        """A column's distinct cells that are not missing: the numbers, and the others."""
        numbers, words, decimal = {}, [], self.decimal_in(column)
        for text in dict.fromkeys(self.columns[column]):
            value = to_number(text, decimal)
            if value is not None:
                numbers[text] = value
            elif not is_missing(text):
                words.append(text)
        return numbers, words
