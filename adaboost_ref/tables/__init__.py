"""Tables as people save them, with text and missing cells. See spec/manual/tables.md."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .layout import TableModel


def train_table(source: Any, **options: Any) -> TableModel:
    """From a path, a data frame or a list of dicts. See spec/manual/library.md for the options."""
    from .layout import TableModel  # here, so that predicting need not import all of training
    from .training import run_on

    run = run_on(source, options)
    for note in run.table.notes:
        if "Left out: " in note:  # the command prints this; here nothing else would show it
            warnings.warn(note, stacklevel=2)
    return TableModel(run.kept, run.table.layout)
