"""Read the tables that a command names."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..library.frames import Columns
from ..library.inputs import InputError, brief
from ..tables import columns, labels
from ..tables.cells import is_missing
from ..tables.layout import Layout
from ..tables.reader import Hints, open_sheet


class Table(NamedTuple):
    X: Columns
    y: Sequence[Any]  # indices into the classes; for regression, which has none, numbers
    classes: Sequence[Any]
    layout: Layout
    notes: list[str]


def hints_of(args: Namespace, empty_rows: str | None = "skip") -> Hints:
    return Hints(args.separator, args.header, args.decimal, args.skip, args.encoding, empty_rows)


def training_table(args: Namespace, regression: bool = False) -> Table:
    sheet = open_sheet(args.data, hints_of(args))
    j = sheet.find(args.label or "-1")
    ignore = set(map(sheet.find, args.ignore))
    categories = set(map(sheet.find, args.categories))
    if j in ignore:
        raise InputError(f"{sheet.title(j)} is both ignored and the label; pass another --label")
    columns.refuse_totals(sheet)
    layout, features = columns.learn_layout(sheet, j, ignore, categories)
    as_written = not regression and (j in categories or j in sheet.nominal)
    sheet = labels.strip_labels(sheet, j, args.strip_labels, as_written)
    about = f"Label: {layout.label.name}"
    y: Sequence[Any]
    if regression:
        classes, y = [], labels.read_targets(sheet, j)
        about += "."
    else:
        classes = labels.learn_classes(sheet, j, as_written)
        y = labels.read_labels(sheet, j, classes)
        about += f" ({_class_sizes(classes, y)}).{labels.merged_spellings(sheet, j, y)}"
    if args.label is None and _may_be_a_feature(classes, layout):
        about += " That is only the last column; if the label is another, pass --label."
    X, filled = columns.read_features(sheet, layout)
    return Table(X, y, classes, layout, [sheet.summary(), f"{about} {features}{filled}"])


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


def test_table(args: Namespace, training: Table) -> Table:
    layout, classes = training.layout, training.classes
    sheet = open_sheet(args.test, hints_of(args), layout)
    columns.refuse_totals(sheet)
    j = labels.label_column(sheet, layout)
    as_written = any(isinstance(label, str) and is_missing(label) for label in classes)
    sheet = labels.strip_labels(sheet, j, args.strip_labels, as_written)
    y = labels.read_labels(sheet, j, classes) if classes else labels.read_targets(sheet, j)
    X, filled = columns.read_features(sheet, layout)
    return training._replace(X=X, y=y, notes=[sheet.summary() + filled])
