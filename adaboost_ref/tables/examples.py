"""From a raw table to features and labels, for training, for testing, or for one fold."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

from ..algorithms.adaboost import Floats
from ..library.frames import Columns
from ..library.inputs import InputError, as_list, brief, check_count
from . import columns, labels, memory
from .cells import is_missing
from .layout import Layout
from .reader import Hints, open_sheet
from .sheet import Sheet

WORDS = {
    "separator": ("comma", "semicolon", "tab", "bar", "aligned", "space", "none"),
    "header": ("yes", "no"),
    "decimal": (".", ","),
}


class Table(NamedTuple):
    X: Columns
    y: Sequence[Any]  # indices into the classes; for regression, which has none, numbers
    classes: Sequence[Any]
    layout: Layout
    notes: list[str]
    sheet: Sheet
    weights: Floats | None = None


@dataclass(frozen=True)
class Choices(Hints):
    """What the user said about a table's columns. A column is a name or a number."""

    label: Any = None
    ignore: Any = ()  # a column, or several
    categories: Any = ()
    weights: Any = None
    strip_labels: str = ""

    def __post_init__(self) -> None:
        check_count("skip", self.skip, least=0)
        for name, words in WORDS.items():
            if getattr(self, name) not in (None, *words):
                given = brief(getattr(self, name))
                raise InputError(f"{name} is {given}; pass one of {', '.join(map(repr, words))}")


def training_table(source: Any, choices: Choices, regression: bool = False) -> Table:
    if isinstance(source, (str, os.PathLike)):
        return _table_of(open_sheet(source, choices), choices, regression)
    names, raw = memory.raw_columns(source)
    sheet = memory.sheet_of(names, raw, choices.decimal or ".")
    for j in sorted(set(range(len(raw))) - _find_all(sheet, choices.ignore)):
        memory.refuse_dates(sheet.title(j), raw[j])
    sheet = memory.truths_as_numbers(sheet, raw, but=_find_all(sheet, choices.categories))
    table = _table_of(sheet, choices, regression)
    # The classes go back to the caller's own values, such as True or "007".
    firsts = dict(zip(reversed(table.y), reversed(raw[table.layout.label.position])))
    return table._replace(classes=[firsts[k] for k in range(len(table.classes))])


def _find_all(sheet: Sheet, wanted: Any) -> set[int]:
    several = [wanted] if isinstance(wanted, (str, int)) else as_list("the columns", wanted)
    return {sheet.find(str(column)) for column in several}


def _table_of(sheet: Sheet, choices: Choices, regression: bool) -> Table:
    j = sheet.find("-1" if choices.label is None else str(choices.label))
    ignore, categories = _find_all(sheet, choices.ignore), _find_all(sheet, choices.categories)
    if j in ignore:
        raise InputError(f"{sheet.title(j)} is both ignored and the label; pass another --label")
    columns.refuse_totals(sheet)
    weights = None
    if choices.weights is not None:
        if not isinstance(choices.weights, (str, int)):
            raise InputError(f"weights is {brief(choices.weights)}; pass the name of a column")
        weights = _weights(sheet, sheet.find(str(choices.weights)), j)
        ignore.add(sheet.find(str(choices.weights)))
    layout, features = columns.learn_layout(sheet, j, ignore, categories)
    as_written = not regression and (j in categories or j in sheet.nominal)
    sheet = labels.strip_labels(sheet, j, choices.strip_labels, as_written)
    about = f"Label: {layout.label.name}"
    y: Sequence[Any]
    if regression:
        classes, y = [], labels.read_targets(sheet, j)
        about += "."
    else:
        classes = labels.learn_classes(sheet, j, as_written)
        y = labels.read_labels(sheet, j, classes)
        about += f" ({_class_sizes(classes, y)}).{labels.merged_spellings(sheet, j, y)}"
    if weights and any(weights) and classes:
        for k in sorted(set(y) - set(compress(y, weights))):
            raise InputError(
                f"every row of the class {classes[int(k)]!r} has weight 0; remove them"
            )
    if choices.label is None and _may_be_a_feature(classes, layout):
        about += " That is only the last column; if the label is another, pass --label."
    X, filled = columns.read_features(sheet, layout)
    notes = [sheet.summary(), f"{about} {features}{filled}"]
    return Table(X, y, classes, layout, notes, sheet, weights)


def _weights(sheet: Sheet, j: int, label: int) -> list[float]:
    if j == label:
        raise InputError(f"{sheet.title(j)} is both the weights and the label; pass --label")
    numbers, _ = sheet.read(j)
    for text in sheet.columns[j]:
        if numbers.get(text, -1) < 0:
            raise sheet.complaint(j, text, "is not a weight, which is a number from 0 up")
    return [numbers[text] for text in sheet.columns[j]]


def _class_sizes(classes: Sequence[Any], y: Sequence[int]) -> str:
    counts = Counter(y)
    sizes = [f"{brief(name)} in {counts[k]}" for k, name in enumerate(classes[:10])]
    if len(classes) > 10:
        sizes.append("...")
    return f"{len(classes)} classes: {', '.join(sizes)}"


def _may_be_a_feature(classes: Sequence[Any], layout: Layout) -> bool:
    """Many numbers in the last column, or several when the first column holds words."""
    if len(classes) < 3 or isinstance(classes[0], str):
        return False
    return len(classes) > 10 or bool(layout.fields[0].categories)


def test_table(path: str, choices: Choices, training: Table) -> Table:
    layout, classes = training.layout, training.classes
    sheet = open_sheet(path, choices, layout)
    columns.refuse_totals(sheet)
    j = labels.label_column(sheet, layout)
    as_written = any(isinstance(label, str) and is_missing(label) for label in classes)
    sheet = labels.strip_labels(sheet, j, choices.strip_labels, as_written)
    y = labels.read_labels(sheet, j, classes) if classes else labels.read_targets(sheet, j)
    X, filled = columns.read_features(sheet, layout)
    return training._replace(X=X, y=y, notes=[sheet.summary() + filled], sheet=sheet, weights=None)


def fold_tables(table: Table, held_out: Sequence[int]) -> tuple[Table, Table]:
    """The other rows and those held out. Fills and categories come from the other rows alone."""
    rest = sorted(set(range(len(table.y))) - set(held_out))
    fields, label = table.layout.fields, table.layout.label.position
    ignore = set(range(table.layout.width)) - {label} - {field.position for field in fields}
    categories = {field.position for field in fields if field.categories}
    layout, _ = columns.learn_layout(table.sheet.rows(rest), label, ignore, categories)

    def part(rows: Sequence[int]) -> Table:
        sheet = table.sheet.rows(rows)
        X, _ = columns.read_features(sheet, layout)
        weights = table.weights and [table.weights[i] for i in rows]
        return Table(X, [table.y[i] for i in rows], table.classes, layout, [], sheet, weights)

    return part(rest), part(held_out)
