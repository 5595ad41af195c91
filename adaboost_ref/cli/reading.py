"""Read the tables that a command names."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..library.files import read_text
from ..library.inputs import InputError, brief
from ..tables import columns, labels
from ..tables.cells import key
from ..tables.header import Hints
from ..tables.layout import Layout
from ..tables.sheet import Sheet, read_sheet


class Table(NamedTuple):
    X: list[list[float]]
    y: Sequence[Any]  # indices into the classes; for regression, which has none, numbers
    classes: Sequence[Any]
    layout: Layout
    notes: list[str]


def open_sheet(path: str, args: Namespace, layout: Layout | None = None) -> Sheet:
    text = read_text(path, args.encoding)
    hints = Hints(args.separator, args.header, args.decimal, args.skip)
    if layout:
        names = [key(field.name) for field in layout.fields] if layout.named else []
        words = {key(word) for field in layout.fields for word in field.categories}
        hints = replace(hints, names=names, words=words)
        if names and names == [key(line) for line in text.lstrip()[:1000].splitlines()[:1]]:
            hints = replace(hints, separator="none")  # one column, whose cells may hold commas
    return read_sheet(text, "standard input" if path == "-" else path, hints)


def training_table(args: Namespace, regression: bool = False) -> Table:
    sheet = open_sheet(args.data, args)
    label = sheet.find(args.label)
    ignore, categories = (set(map(sheet.find, names)) for names in (args.ignore, args.categories))
    if label in ignore:
        raise InputError(
            f"{sheet.title(label)} is both ignored and the label; pass another --label"
        )
    layout, features = columns.learn_layout(sheet, label, ignore, categories)
    sheet, _ = labels.strip_labels(sheet, layout, args.strip_labels)
    classes = [] if regression else labels.learn_classes(sheet, label, label in categories)
    y = labels.read_labels(sheet, label, classes) if classes else labels.read_targets(sheet, label)
    X, filled = columns.read_features(sheet, layout)
    counts = Counter(y)
    sizes = [f"{brief(name)} in {counts[k]}" for k, name in enumerate(classes[:10])]
    about = f" ({len(classes)} classes: {', '.join(sizes)}{', ...' * (len(classes) > 10)})"
    notes = [
        sheet.summary,
        f"Label: {layout.label.name}{about * bool(classes)}. {features}{filled}",
    ]
    return Table(X, y, classes, layout, notes)


def test_table(args: Namespace, training: Table) -> Table:
    sheet = open_sheet(args.test, args, training.layout)
    sheet, j = labels.strip_labels(sheet, training.layout, args.strip_labels)
    classes = training.classes
    y = labels.read_labels(sheet, j, classes) if classes else labels.read_targets(sheet, j)
    X, filled = columns.read_features(sheet, training.layout)
    return training._replace(X=X, y=y, notes=[sheet.summary + filled])
