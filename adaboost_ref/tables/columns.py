"""Decide what each column of a sheet holds, and turn sheets into rows and labels."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from ..inputs import MAX_CLASSES, InputError, brief
from .cells import MISSING, key, to_number
from .layout import Field, Layout
from .sheet import Sheet

USUAL_CATEGORIES = 100  # more than this, unless asked for, are names, dates or free text
MAX_CATEGORIES = MAX_CLASSES
MAX_FEATURE_CELLS = 50_000_000  # rows times features, once categories are spread out


def _too_varied(n_distinct: int, n_cells: int) -> bool:
    return n_distinct > USUAL_CATEGORIES or (n_distinct >= 10 and 2 * n_distinct > n_cells)


def _spellings(cells: Sequence[str]) -> Counter[str]:
    """How often each word occurs, under its commonest spelling, in case-folded order."""
    chosen: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in sorted(Counter(cells).items(), key=lambda pair: (-pair[1], pair[0])):
        if key(text) not in MISSING:
            counts[chosen.setdefault(key(text), text)] += count
    return Counter({chosen[k]: counts[chosen[k]] for k in sorted(chosen)})


def _refuse_typos(
    sheet: Sheet, j: int, numbers: Collection[str], words: Sequence[str], remedy: str
) -> None:
    strays = set(words)
    if words and sum(text in numbers for text in sheet.columns[j]) >= sum(
        map(strays.__contains__, sheet.columns[j])
    ):
        header = "; if that line is a header, pass --header yes" * (
            sheet.columns[j][0] == words[0] and not sheet.names
        )
        raise sheet.complaint(
            j, words[0], f"is not a number, as most of its column is; {remedy}{header}"
        )


def _field(sheet: Sheet, j: int, as_categories: bool) -> Field | str:
    """The column as a field, or why it is left out."""
    cells, option = sheet.columns[j], sheet.option(j)
    numbers, words = ({}, []) if as_categories else sheet.read(j)
    if numbers and len(words) <= USUAL_CATEGORIES:
        _refuse_typos(
            sheet, j, numbers, words, f"mend it, or pass --ignore {option} or --categories {option}"
        )
    if numbers and not words:
        values = sorted([numbers[text] for text in cells if text in numbers])
        if j == 0 and sheet.names and not sheet.names[0] and len(numbers) == len(cells):
            return "unnamed row numbers"
        return Field(sheet.title(j), j, values[(len(values) - 1) // 2])
    counts = _spellings(cells)
    if not counts:
        return "empty"
    if not as_categories and _too_varied(len(counts), sum(counts.values())):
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


def _locate(sheet: Sheet, layout: Layout, fields: Sequence[Field]) -> list[int]:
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
    parts, n_missing, unseen = [], 0, []
    for field, j in zip(layout.fields, _locate(sheet, layout, layout.fields)):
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
    note = f" Filled {n_missing} missing cells." * bool(n_missing)
    if unseen:
        note += f" {len(unseen)} cells match no known category, such as {unseen[0]}."
    return [list(chain.from_iterable(row)) for row in zip(*parts)], note


def strip_labels(sheet: Sheet, layout: Layout, characters: str) -> tuple[Sheet, int]:
    """The sheet with those characters cut from the end of its labels, and the labels' column."""
    (j,) = _locate(sheet, layout, [layout.label])
    columns = list(sheet.columns)
    columns[j] = [text.rstrip(characters).strip() for text in columns[j]]
    for text in dict.fromkeys(columns[j]):
        if key(text) in MISSING:
            remedy = "fill it in or remove the row, or choose the label with --label"
            raise replace(sheet, columns=columns).complaint(
                j, text, f"is a missing label; {remedy}"
            )
    return replace(sheet, columns=columns), j


def read_targets(sheet: Sheet, j: int) -> list[float]:
    numbers, words = sheet.read(j)
    if words:
        raise sheet.complaint(j, words[0], "is not a number, which regression needs; see --label")
    return [numbers[text] for text in sheet.columns[j]]


def _as_label(sheet: Sheet, text: str) -> float | None:
    if re.fullmatch(r"[+-]?[0-9]{1,300}", text):
        return int(text)  # a float would merge long codes
    value = to_number(text, sheet.decimal, sheet.sure_of_decimal)
    return int(value) if value is not None and value.is_integer() and abs(value) < 1e15 else value


def learn_classes(sheet: Sheet, j: int, forced: bool) -> list[Any]:
    """The classes in order: as numbers if all are numbers, else as case-folded text."""
    numbers, words = sheet.read(j)
    option = sheet.option(j)
    if numbers and not forced:
        _refuse_typos(sheet, j, numbers, words, f"mend it, or pass --categories {option}")
    classes: list[Any] = list(_spellings(sheet.columns[j]))
    if not words:
        classes = sorted({_as_label(sheet, text) or 0 for text in numbers})
    keys = {key(label) for label in classes if isinstance(label, str)}
    for text in words:
        if text.endswith(".") and key(text[:-1]) in keys and not forced:
            remedy = f"pass --strip-labels . or, if it is another class, --categories {option}"
            raise sheet.complaint(j, text, f"differs from another label by a full stop; {remedy}")
    continuous = len(classes) > 20 and any(isinstance(label, float) for label in classes)
    if not forced and (continuous or _too_varied(len(classes), len(sheet.lines))):
        remedies = "" if words else "--method regression to predict a number, "
        raise InputError(
            f"the label, {sheet.title(j)}, has {len(classes)} different values; pass {remedies}"
            f"--label to choose another column, or --categories {option} if they are classes"
        )
    if len(classes) == 1:
        raise InputError(
            f"the label, {sheet.title(j)}, has only one class, {classes[0]!r}; see --label"
        )
    return classes


def read_labels(sheet: Sheet, j: int, classes: Sequence[Any]) -> list[int]:
    """Each row's label, as an index into the classes."""
    index = {key(label) if isinstance(label, str) else label: k for k, label in enumerate(classes)}
    found = {}
    for text in dict.fromkeys(sheet.columns[j]):
        if (k := index.get(key(text), index.get(_as_label(sheet, text)))) is None:
            near = key(text[:-1]) in index and not text[-1].isalnum()
            remedy = (
                f"pass --strip-labels {shlex.quote(text[-1])}" if near else "mend or remove the row"
            )
            raise sheet.complaint(j, text, f"is not one of the labels {brief(classes)}; {remedy}")
        found[text] = k
    return [found[text] for text in sheet.columns[j]]
