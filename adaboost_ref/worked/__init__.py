"""A worked solution for a small table, as a model answer has it. See spec/manual/explain.md."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

from ..algorithms.adaboost import Midpoints, Thresholds
from ..library.dataset import classification_data
from ..library.frames import Columns
from ..library.inputs import InputError
from ..tables.columns import Column
from ..tables.labelled import CHOICES, Choices, Labelled, training_table
from ..tables.layout import Field, Layout
from .narration import narrate
from .solution import Solution

__all__ = ["Solution", "explain"]


def explain(
    X: Any,
    y: Any = None,
    rounds: int = 3,
    thresholds: Thresholds = Midpoints(),
    weights: Any = None,
    stop_early: bool = True,
    **reading: Any,
) -> Solution:
    """Takes what train does. With no y, X is a raw table, read as train_table reads it.

    >>> print(str(explain([[0], [1], [2]], [-1, 1, -1])).count("Round"))
    3
    """
    for name in sorted(reading.keys() - (CHOICES if y is None else ())):
        raise InputError(f"{name} is not an option of explain, given {'no ' * (y is None)}y")
    if y is None:
        table = training_table(X, Choices(weights=weights, **reading))
    else:
        table = _plain_table(X, y, weights)
    for caution in table.cautions:
        warnings.warn(caution, stacklevel=2)
    return Solution(narrate(table, rounds, thresholds, stop_early))


def _plain_table(X: Any, y: Any, weights: Any) -> Labelled:
    """Its features are called x, or x1, x2 and so on, unless they have names."""
    data = classification_data(X, y, weights)
    width = len(data.columns)
    names: Sequence[str] = data.names or [f"x{j + 1}" if width > 1 else "x" for j in range(width)]
    layout = Layout(
        [Field(name, j) for j, name in enumerate(names)], Field("y", width), width + 1, True
    )
    columns = [Column(name, j, data.columns[j]) for j, name in enumerate(names)]
    rows = [i for i, weight in enumerate(data.weights) if weight]
    whole = Labelled(
        Columns(data.columns), data.labels, data.classes, data.weights, layout, columns=columns
    )
    # A row of weight 0 is no row, and the others keep their numbers.
    part = whole.part(rows, layout)
    return part._replace(columns=[each.rows(rows) for each in columns], names=[i + 1 for i in rows])
