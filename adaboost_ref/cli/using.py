"""The commands for using a model elsewhere: predict, export and bundle."""

from __future__ import annotations

import csv
import sys
from argparse import Namespace
from typing import Any

from ..export import export as source_code
from ..export.bundle import bundle as for_micropython
from ..library.files import write_text
from ..library.models import MOST_SCORES
from ..model_file import load
from ..tables.cells import to_number
from ..tables.columns import read_features
from ..tables.labels import explain_positions
from ..tables.layout import plain_layout, unwrap
from ..tables.reader import Hints, open_sheet
from .options import FILE_OPTIONS, given
from .output import check_outputs, printable


def predict(args: Namespace) -> int:
    model, layout = unwrap(load(args.model))
    layout = layout or plain_layout(model)
    hints = Hints(**given(args, *FILE_OPTIONS), empty_rows=args.empty_rows)
    sheet = open_sheet(args.data, hints, layout)
    X, filled = read_features(sheet, layout)
    matched = explain_positions(sheet, layout, model.classes)
    print(printable(sheet.summary() + matched + filled), file=sys.stderr)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["prediction", *(f"P({label})" for label in model.classes)])
    labels = list(map(_as_text, model.classes))
    for batch in X.batches(MOST_SCORES // max(50, len(labels))):
        if labels:  # the first greatest probability is always the predicted class's
            for row in model.probabilities(batch):
                digits = {chance: repr(chance) for chance in set(row)}  # of many, most are equal
                writer.writerow([labels[row.index(max(row))], *map(digits.__getitem__, row)])
        else:
            writer.writerows([number] for number in model.predict(batch))
    return 0


def _as_text(label: Any) -> Any:
    """A spreadsheet would run text such as =A1 as a formula. An apostrophe keeps it text."""
    if not isinstance(label, str):
        return label
    if len(label) > 1 and label[0] in "=+-@\t\r" and to_number(label) is None:
        label = "'" + label
    return label.replace("\r", "\n")


def export(args: Namespace) -> int:
    check_outputs([args.out], [args.model])
    return _deliver(source_code(load(args.model), args.to, args.precision), args.out)


def bundle(args: Namespace) -> int:
    return _deliver(for_micropython(), args.out)


def _deliver(source: str, path: str | None) -> int:
    if path is None:
        sys.stdout.write(source)
    else:
        write_text(path, source)
    return 0
