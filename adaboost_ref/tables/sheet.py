"""Find the table in a text: its separator, its header and its rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from ..inputs import InputError, brief
from .cells import MISSING, decimal_mark, is_ambiguous, key, looks_numeric, to_number

MAX_CELLS = 20_000_000
MAX_COLUMNS = 100_000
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


@dataclass(frozen=True)
class Hints:
    """What the user said about a file, and what a model knows of the table that it came from."""

    separator: str | None = None
    header: str | None = None  # "yes" or "no"
    decimal: str | None = None
    names: Collection[str] = ()
    words: Collection[str] | None = None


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
        names = f"are {', '.join(self.names[:30])}" if self.names else "have no names"
        raise InputError(
            f"{self.source} has no column {wanted!r}; its columns, 0 to {width - 1}, {names}"
        )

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


def read_sheet(text: str, source: str, hints: Hints = Hints()) -> Sheet:
    if "\0" in text:
        raise InputError(f"{source} is not plain text; save it as CSV, or try --encoding utf-16")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_CELLS // 2)
    separator = hints.separator or max(SEPARATORS, key=lambda name: _fitness(lines, name))
    sample = list(islice(_rows(lines, separator, source), 200))
    if not sample:
        raise InputError(f"{source} is empty")
    usual = _usual_width(sample)
    if usual > MAX_COLUMNS or usual * (len(lines) - lines.count("")) > MAX_CELLS:
        raise InputError(
            f"{source} is past the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns"
        )
    rows = list(_rows(lines, separator, source))
    # A separator at the end of every line makes no column.
    width = usual
    while not any(cells[width - 1] for _, cells in rows if len(cells) >= width):
        width -= 1
    start = _first_data_row(sample, width, source, hints)
    titles, header = rows[:start], []
    if (
        hints.header != "no"
        and titles
        and _fits(titles[-1][1], width)
        and _filled(titles[-1][1]) >= min(2, width)
    ):
        header = titles.pop()[1][:width]
    if header and not hints.names and titles and _filled(titles[-1][1]) == width == _filled(header):
        raise InputError(
            f"{source}: lines {titles[-1][0]} and {rows[start - 1][0]} both look like a header; "
            "remove or mend the one that is not, such as a line of units"
        )
    # Only a header shows that lines of several cells above it are not damaged rows.
    doubtful = [
        line
        for line in titles
        if not header and (_filled(line[1]) > 1 or looks_numeric(line[1][0]))
    ]
    for number, cells in chain(doubtful, rows[start:]):
        if not _fits(cells, width) or doubtful:
            raise InputError(
                f"{source}, line {number}, column {min(len(cells), width)}: the row has "
                f"{len(cells)} cells where others have {width}; mend it, or pass --separator "
                f"if the file is not {separator}-separated"
            )
    if start >= len(rows):
        raise InputError(f"{source} has a header but no rows")
    columns = list(islice(zip(*[cells for _, cells in rows[start:]]), width))
    samples = (islice(dict.fromkeys(column), 200) for column in columns)
    decimal, sure = (hints.decimal, True) if hints.decimal else decimal_mark(chain(*samples))
    facts = [f"{separator}-separated"] * (separator != "none") + [
        "a header" if header else "no header"
    ]
    facts += ["decimal commas"] * (decimal == ",")
    facts += [f"a title skipped up to line {number}" for number, _ in titles[-1:]]
    summary = f"Read {len(rows) - start} rows from {source}: {', '.join(facts)}."
    numbers = [number for number, _ in rows[start:]]
    return Sheet(source, header, columns, numbers, decimal, sure, summary)


def _rows(lines: Sequence[str], separator: str, source: str) -> Iterator[Line]:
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


def _usual_width(rows: Sequence[Line]) -> int:
    return max(Counter(len(cells) for _, cells in rows).items(), key=lambda pair: pair[::-1])[0]


def _fitness(lines: Sequence[str], separator: str) -> float:
    """High if the separator gives rows of one width, and higher if it also gives numbers."""
    rows: list[Line] = []
    with suppress(InputError):
        rows.extend(islice(_rows(lines, separator, ""), 60))
    width = _usual_width(rows) if rows else 0
    if width < 2:
        return 0.3 * (separator == "none")
    alike = [cells[:50] for _, cells in rows if len(cells) == width]
    numeric = sum(map(looks_numeric, chain(*alike))) / sum(map(len, alike))
    return len(alike) / len(rows) * (1 + numeric)


def _filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _fits(cells: Sequence[str], width: int) -> bool:
    return len(cells) == width or (len(cells) > width and not any(cells[width:]))


def _first_data_row(rows: Sequence[Line], width: int, source: str, hints: Hints) -> int:
    """Above it are a title, a header, both or neither."""
    full = [i for i, (_, cells) in enumerate(rows) if _fits(cells, width)]
    named = [i for i in full if _filled(rows[i][1]) >= min(2, width)] or full or [0]
    if hints.header:
        return named[0] + 1 if hints.header == "yes" else [*full, 0][0]
    words = hints.words or ()
    for i in named[:10]:
        keys = set(map(key, rows[i][1]))
        if sum(name in keys and name not in words for name in hints.names) * 2 > len(hints.names):
            return i + 1
    columns = [[key(rows[i][1][j]) for i in full] for j in range(min(width, 200))]
    repeated = [{text for text, n in Counter(column).items() if n > 1} for column in columns]
    for i in full[:10]:
        cells = list(map(key, rows[i][1][:width]))
        known = [
            text for text, seen in zip(cells, repeated) if text and (text in seen or text in words)
        ]
        if known or any(map(looks_numeric, cells)) or all(text in MISSING for text in cells):
            break
    else:
        return named[0] + 1
    if i == full[0] and hints.words is None and _may_be_header(cells, columns[-1]):
        raise InputError(
            f"{source}, line {rows[i][0]} may be a header; pass --header yes or --header no"
        )
    return i


def _may_be_header(cells: Sequence[str], last_column: Sequence[str]) -> bool:
    """Columns may be named by numbers. Then the last name is unlike the labels below it."""
    counts = Counter(last_column)
    if len(cells) > 3 and list(cells) == list(map(str, range(len(cells)))):
        return True
    odd_one_out = [text for text, count in counts.items() if count == 1] == [cells[-1]]
    return odd_one_out and len(last_column) > 4 * len(counts) and not looks_numeric(cells[-1])
