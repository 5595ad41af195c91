"""The commands that use a saved model: predict and export."""

from __future__ import annotations

import csv
import sys
from argparse import Namespace
from typing import Any

from ..export import export as source_code
from ..model_file import load
from ..tables.cells import to_number
from ..tables.columns import read_features
from ..tables.labels import explain_positions
from ..tables.layout import numbered, unwrap
from .output import printable
from .reading import open_sheet


def predict(args: Namespace) -> int:
    model, layout = unwrap(load(args.model))
    layout = layout or numbered(model.width)
    sheet = open_sheet(args.data, args, layout)
    X, filled = read_features(sheet, layout)
    matched = explain_positions(sheet, layout, model.classes)
    print(printable(sheet.summary + matched + filled), file=sys.stderr)
    header, rows = ["prediction"], [[_as_text(value)] for value in model.predict(X)]
    if model.classes:
        header += [f"P({label})" for label in model.classes]
        rows = [row + chances for row, chances in zip(rows, model.probabilities(X))]
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    csv.writer(sys.stdout, lineterminator="\n").writerows([header, *rows])
    return 0


def _as_text(label: Any) -> Any:
    """A spreadsheet would run text such as =A1 as a formula. An apostrophe keeps it text."""
    if not isinstance(label, str):
        return label
    risky = len(label) > 1 and label[0] in "=+-@\t\r" and to_number(label) is None
    return "'" * risky + label.replace("\r", "\n")


def export(args: Namespace) -> int:
    sys.stdout.write(source_code(load(args.model), args.to))
    return 0
