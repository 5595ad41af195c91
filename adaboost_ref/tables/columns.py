"""Decide what each column of a sheet holds, and turn sheets into features."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from ..library.frames import Columns, key, match
from ..library.inputs import MAX_CLASSES, InputError
from .cells import is_missing, is_number, to_number
from .layout import Field, Layout
from .sheet import Sheet, counted

USUAL_CATEGORIES = 100  # more than this, unless asked for, are names, dates or free text
MAX_CATEGORIES = MAX_CLASSES
MAX_FEATURE_CELLS = 50_000_000  # rows times features, once categories are spread out


def too_varied(n_distinct: int, n_cells: int) -> bool:
    return n_distinct > USUAL_CATEGORIES or (n_distinct >= 10 and 2 * n_distinct > n_cells)


def spellings(cells: Sequence[str]) -> Counter[str]:
    """How often each word occurs, under its commonest spelling, in case-folded order."""
    chosen: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in sorted(Counter(cells).items(), key=lambda pair: (-pair[1], pair[0])):
        counts[chosen.setdefault(key(text), text)] += count
    return Counter({chosen[k]: counts[chosen[k]] for k in sorted(chosen)})


def refuse_typos(
    sheet: Sheet, j: int, numbers: Collection[str], words: Sequence[str], remedy: str
) -> None:
    """Refuse words among numbers, unless there are enough of them for a column of codes."""
    if not words:
        return
    if all(is_number(word.strip(" %$\xa0\xa3\xa5\u20ac\u20b9").replace("$", "")) for word in words):
        problem = "is a number with a unit sign, or with another decimal mark than its column's"
        raise sheet.complaint(j, words[0], f"{problem}; {remedy}")
    cells, strays = sheet.columns[j], set(words)
    n_numbers = sum(text in numbers for text in cells)
    n_words = sum(text in strays for text in cells)
    if len(words) > USUAL_CATEGORIES:  # codes, such as tickets, of which many may be all digits
        n_words *= 4
    if n_numbers >= n_words or len(numbers) >= 5 * len(words):
        if cells[0] == words[0] and not sheet.names:
            remedy += "; if that line is a header, pass --header yes"
        problem = "is not a number, as others in its column are"
        raise sheet.complaint(j, words[0], f"{problem}; {remedy}")


def refuse_totals(sheet: Sheet) -> None:
    """A last row that sums the others is no example to learn from."""
    last = [column[-1] for column in sheet.columns]
    is_called_so = any(re.match(r"(grand )?total|sum\b", key(text)) for text in last)
    numeric = [j for j, text in enumerate(last[:200]) if is_number(text)]
    sums, n_others = [], 0
    for j in numeric:
        if _ends_in_its_sum(sheet.columns[j], sheet.decimal or "."):
            sums.append(j)
        else:
            n_others += 1
        if n_others > 1 and not (sums or is_called_so):
            return
    if (sums and is_called_so) or (len(sums) > max(1, n_others) and len(sheet.lines) > 4):
        raise InputError(
            f"{sheet.source}, {sheet.unit} {sheet.lines[-1]} is the total of the rows above it in "
            f"{sheet.title(sums[0])}; remove it or, if it is a real row, move it up"
        )


def _ends_in_its_sum(cells: Sequence[str], decimal: str) -> bool:
    last = to_number(cells[-1], decimal) or 0.0
    counts = Counter(cells[:-1])
    terms = [(to_number(text, decimal) or 0.0, count) for text, count in counts.items()]
    total = sum(value * count for value, count in terms)
    n_terms = sum(count for value, count in terms if value)
    return n_terms > 1 and last != 0 and math.isclose(total, last, rel_tol=1e-4)


def _field(sheet: Sheet, j: int, as_categories: bool) -> Field | str:
    """The column as a field, or why it is left out."""
    values = [] if as_categories else _numbers(sheet, j)
    if not values:
        return _text_field(sheet, j, as_categories)
    cells = sheet.columns[j]
    is_unnamed = j == 0 and sheet.names and not sheet.names[0]
    if is_unnamed and all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells):
        return "unnamed row numbers"
    return Field(sheet.title(j), j, sorted(values)[(len(values) - 1) // 2])


def _numbers(sheet: Sheet, j: int) -> list[float]:
    """None at all, if it is a column of words."""
    values = sheet.plain_numbers(j)
    if values:
        return values
    numbers, words = sheet.read(j)
    option = sheet.option(j)
    remedy = f"mend it, or pass --ignore {option} or --categories {option}"
    refuse_typos(sheet, j, numbers, words, remedy)
    return [] if words else [numbers[text] for text in sheet.columns[j] if text in numbers]


def _text_field(sheet: Sheet, j: int, as_categories: bool) -> Field | str:
    counts = spellings(sheet.columns[j])
    marks = [text for text in counts if is_missing(text)]
    if len(marks) == len(counts):
        return "empty"
    only_na = len(marks) == 1 and key(marks[0]) == "na"
    if not only_na:  # beside another mark, NA is a word: North America, or Namibia
        marks = [text for text in marks if key(text) != "na"]
    words = [text for text in counts if text not in marks]
    if not as_categories and too_varied(len(words), sum(counts[word] for word in words)):
        return f"{len(words)} different texts"
    if len(words) > MAX_CATEGORIES:
        raise InputError(
            f"{sheet.title(j)} has {len(words)} categories; the limit is {MAX_CATEGORIES}"
        )
    if not marks:
        return Field(sheet.title(j), j, max(words, key=counts.__getitem__), tuple(words))
    missing = marks[0] if only_na else ""
    return Field(sheet.title(j), j, missing, (missing, *words))


def learn_layout(
    sheet: Sheet, label: int, ignore: Collection[int], categories: Collection[int]
) -> tuple[Layout, str]:
    """The layout, and a sentence or two on it."""
    found = {
        j: _field(sheet, j, j in categories or j in sheet.nominal)
        for j in range(len(sheet.columns))
        if j != label and j not in ignore
    }
    fields = tuple(field for field in found.values() if isinstance(field, Field))
    left_out = [f"{sheet.title(j)} ({why})" for j, why in found.items() if isinstance(why, str)]
    note = ""
    if left_out:
        note = f" Left out: {', '.join(left_out)}; --categories keeps a text column."
    if not fields:
        raise InputError(f"{sheet.source} has no column to learn from besides the label.{note}")
    for field in fields:
        sheet.find(field.name)  # two columns of one name could not be told apart later
    width, named = len(sheet.columns), bool(sheet.names)
    layout = Layout(
        fields, Field(sheet.title(label), label), width, named, sheet.separator, sheet.decimal
    )
    n_text = sum(1 for field in fields if field.categories)
    return layout, f"Features: {len(fields) - n_text} numeric, {n_text} text.{note}"


def locate(sheet: Sheet, layout: Layout) -> tuple[Sheet, Sequence[int]]:
    """The fields' columns in a sheet: by name if both have names, else by position."""
    if sheet.names and layout.named:
        return sheet, match([field.name for field in layout.fields], sheet.titles, sheet.source)
    width = len(sheet.columns)
    ways = {tuple(layout.positions(width + n) or ()) for n in range(sheet.blank_tail + 1)} - {()}
    if not ways:
        raise layout.wrong_width(width, sheet.source)
    if len(ways) > 1:
        raise InputError(
            f"every line of {sheet.source} ends in an empty cell, which may or may not be a "
            "column; remove it, or write ? there"
        )
    blanks = [[""] * len(sheet.lines)] * sheet.blank_tail
    names = [*sheet.names, *[""] * sheet.blank_tail] if sheet.names else []
    padded = replace(sheet, columns=[*sheet.columns, *blanks], names=names)
    return padded if blanks else sheet, ways.pop()


def read_features(sheet: Sheet, layout: Layout) -> tuple[Columns, str]:
    """The features, and a sentence or two on any cells that needed a rule."""
    if len(sheet.lines) * len(layout.features) > MAX_FEATURE_CELLS:
        raise InputError(
            f"{len(sheet.lines):,} rows of {len(layout.features):,} features are past the limit of "
            f"{MAX_FEATURE_CELLS:,} cells; use fewer rows, or --ignore columns with many categories"
        )
    sheet, places = locate(sheet, layout)
    columns, n_filled = [], 0
    unseen: Counter[str] = Counter()
    for field, j in zip(layout.fields, places):
        values = [] if field.categories else sheet.plain_numbers(j)
        if not values:
            counts = Counter(sheet.columns[j])
            meanings = _meanings(sheet, j, field, counts)
            values = [meanings[text] for text in sheet.columns[j]]
            for text, count in counts.items():
                if field.categories and meanings[text] < 0:
                    unseen[f"{text!r} in {field.name}"] += count
                elif is_missing(text) and not is_missing(str(field.fill)):
                    n_filled += count
        columns += field.features(values)
    note = ""
    if n_filled:
        note += f" Filled {counted(n_filled, 'missing cell')}."
    if unseen:
        n_cells = counted(sum(unseen.values()), "cell")
        note += f" No known category in {n_cells}, such as {next(iter(unseen))}."
    return Columns(columns), note


def _meanings(sheet: Sheet, j: int, field: Field, texts: Collection[str]) -> dict[str, float]:
    meanings: dict[str, float] = {}
    if not field.categories:
        meanings, words = sheet.read(j)
        if words:
            raise sheet.complaint(j, words[0], "is not a number")
    for text in texts:
        if text not in meanings:
            value = field.read(text, None)
            if value is None:
                raise sheet.complaint(j, text, "is missing, and this model has no value to fill in")
            meanings[text] = value
    return meanings
