"""The predict command."""

from __future__ import annotations

import csv
import sys
from argparse import Namespace
from typing import Any

from ..library.models import MOST_SCORES
from ..model_file import load
from ..tables.cells import to_number
from ..tables.features import locate, read_features
from ..tables.labelled import CHOICES
from ..tables.labels import explain_positions
from ..tables.model import unwrap
from ..tables.text.reader import Hints, open_sheet
from .options import given
from .output import print_in_utf8, print_notes


def predict(args: Namespace) -> int:
    model, layout = unwrap(load(args.model))
    sheet = open_sheet(
        args.data, Hints(**given(args, *CHOICES), empty_rows=args.empty_rows), layout
    )
    padded, places = locate(sheet, layout)
    X, filled, cautions = read_features(padded, layout, places)
    matched = explain_positions(sheet, layout, model.classes)
    print_notes([sheet.summary() + matched + filled], cautions, sys.stderr)
    print_in_utf8()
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
