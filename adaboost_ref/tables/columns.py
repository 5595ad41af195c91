"""Decide what each column of a sheet holds, and turn sheets into rows of features."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

from ..library.inputs import MAX_CLASSES, InputError
from .cells import MISSING, key, looks_numeric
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
        if key(text) not in MISSING:
            counts[chosen.setdefault(key(text), text)] += count
    return Counter({chosen[k]: counts[chosen[k]] for k in sorted(chosen)})


def refuse_typos(
    sheet: Sheet, j: int, numbers: Collection[str], words: Sequence[str], remedy: str
) -> None:
    """Refuse words among numbers, unless there are enough of them for a column of codes."""
    cells, strays = sheet.columns[j], set(words)
    n_numbers, n_words = (sum(map(kind.__contains__, cells)) for kind in (numbers, strays))
    mostly = n_numbers >= n_words * (4 if len(words) > USUAL_CATEGORIES else 1)
    if words and (mostly or len(numbers) >= 5 * len(words)):
        if cells[0] == words[0] and not sheet.names:
            remedy += "; if that line is a header, pass --header yes"
        raise sheet.complaint(
            j, words[0], f"is not a number, as others in its column are; {remedy}"
        )
    if len(words) > 5 and all(looks_numeric(word.strip(" %$\xa3\xa5\u20ac")) for word in words):
        raise sheet.complaint(j, words[0], f"is a number with a unit sign; {remedy}")


def _field(sheet: Sheet, j: int, as_categories: bool) -> Field | str:
    """The column as a field, or why it is left out."""
    cells, option = sheet.columns[j], sheet.option(j)
    values = [] if as_categories else sheet.plain_numbers(j)
    if not (values or as_categories):
        numbers, words = sheet.read(j)
        remedy = f"mend it, or pass --ignore {option} or --categories {option}"
        refuse_typos(sheet, j, numbers, words, remedy)
        values = [] if words else [numbers[text] for text in cells if text in numbers]
    if values:
        unnamed = j == 0 and sheet.names and not sheet.names[0]
        if unnamed and all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells):
            return "unnamed row numbers"
        return Field(sheet.title(j), j, sorted(values)[(len(values) - 1) // 2])
    counts = spellings(cells)
    if not counts:
        return "empty"
    if not as_categories and too_varied(len(counts), sum(counts.values())):
        return f"{len(counts)} different texts"
    if len(counts) > MAX_CATEGORIES:
        raise InputError(
            f"{sheet.title(j)} has {len(counts)} categories; the limit is {MAX_CATEGORIES}"
        )
    return Field(sheet.title(j), j, max(counts, key=counts.__getitem__), tuple(counts))


def learn_layout(
    sheet: Sheet, label: int, ignore: Collection[int], categories: Collection[int]
) -> tuple[Layout, str]:
    """The layout, and a sentence or two on it."""
    found = {
        j: _field(sheet, j, j in categories)
        for j in range(len(sheet.columns))
        if j != label and j not in ignore
    }
    fields = tuple(field for field in found.values() if isinstance(field, Field))
    left_out = [f"{sheet.title(j)} ({why})" for j, why in found.items() if isinstance(why, str)]
    note = f" Left out: {', '.join(left_out)}; --categories keeps a text column." * bool(left_out)
    if not fields:
        raise InputError(f"{sheet.source} has no column to learn from besides the label.{note}")
    layout = Layout(fields, Field(sheet.title(label), label), len(sheet.columns), bool(sheet.names))
    n_text = sum(bool(field.categories) for field in fields)
    return layout, f"Features: {len(fields) - n_text} numeric, {n_text} text.{note}"


def locate(sheet: Sheet, layout: Layout, fields: Sequence[Field]) -> list[int]:
    """Those fields' columns in another sheet: by name if both have names, else by position."""
    if not (sheet.names and layout.named):
        positions = layout.positions(len(sheet.columns), sheet.source)
        if fields == layout.fields:
            return positions
        if len(sheet.columns) != layout.width:
            raise InputError(f"{sheet.source} has no label; it needs all {layout.width} columns")
        return [layout.label.position]
    return [sheet.find(field.name, or_number=False) for field in fields]


def read_features(sheet: Sheet, layout: Layout) -> tuple[list[list[float]], str]:
    """The rows of features, and a sentence or two on any cells that needed a rule."""
    if len(sheet.lines) * len(layout.features) > MAX_FEATURE_CELLS:
        raise InputError(
            f"{len(sheet.lines):,} rows of {len(layout.features):,} features are past the limit of "
            f"{MAX_FEATURE_CELLS:,} cells; use fewer rows, or --ignore columns with many categories"
        )
    parts: list[Iterable[Any]] = []
    n_missing, unseen = 0, []
    for field, j in zip(layout.fields, locate(sheet, layout, layout.fields)):
        if not field.categories and (values := sheet.plain_numbers(j)):
            parts.append(zip(values))
            continue
        counts = Counter(sheet.columns[j])
        encoded: dict[str, Any] = {}
        if not field.categories:
            numbers, words = sheet.read(j)
            if words:
                raise sheet.complaint(j, words[0], "is not a number")
            encoded = {text: (value,) for text, value in numbers.items()}
        for text in [text for text in counts if text not in encoded]:
            if (value := field.encode(text)) is None:
                raise sheet.complaint(j, text, "is missing, and this model has no value to fill in")
            encoded[text] = value
            if key(text) in MISSING:
                n_missing += counts[text]
            elif key(text) not in field.codes:
                unseen += [f"{text!r} in {field.name}"] * counts[text]
        parts.append(map(encoded.__getitem__, sheet.columns[j]))
    note = f" Filled {counted(n_missing, 'missing cell')}." * bool(n_missing)
    if unseen:
        note += f" No known category in {counted(len(unseen), 'cell')}, such as {unseen[0]}."
    return [list(chain.from_iterable(row)) for row in zip(*parts)], note
