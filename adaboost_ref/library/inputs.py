"""Checks of numbers, lists and rows. Spec: Invalid input."""

from __future__ import annotations

import math
import reprlib
import struct
from array import array
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import starmap
from numbers import Integral
from typing import Any

from ..algorithms.adaboost import Floats

MAX_CLASSES = 1_000
MAX_FEATURES = 1_000_000
MAX_MAGNITUDE = 1e290  # of an alpha or a target, so that sums of them stay finite

brief = reprlib.repr


class InputError(ValueError):
    """Input that cannot be used. The message says where it is and what to do."""


def is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, ValueError, OverflowError):
        return False


def check_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    span = f"of {least} or more" if most == math.inf else f"from {least} to {most:,}"
    raise InputError(f"{name} is {brief(value)}; pass a whole number {span}")


def check_positive(name: str, value: Any, below: float = math.inf) -> float:
    if is_finite(value) and not isinstance(value, bool) and 0 < float(value) < below:
        return float(value)
    limit = "" if below == math.inf else f" and below {below}"
    raise InputError(f"{name} is {brief(value)}; pass a finite number above 0{limit}")


def check_schedule(rounds: Any, shrinkage: Any) -> tuple[int, float]:
    return check_count("rounds", rounds), check_positive("shrinkage", shrinkage, below=2)


def as_list(name: str, values: Any) -> Sequence[Any]:
    """A list of plain values from a sequence, or any library's array."""
    if type(values) in (list, tuple):
        return values  # type: ignore[no-any-return]
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is sparse; pass {name}.toarray()")
    values = _plain(values)
    if not isinstance(values, Iterable) or isinstance(values, (str, bytes, Mapping, Set)):
        remedy = "pass a list"
        if name.startswith("row "):
            remedy += " for each row, as in [[1], [2]] or [[1, 2]]"
        raise InputError(f"{name} is {brief(values)}; {remedy}")
    return list(values)


def _plain(values: Any) -> Any:
    """What pyarrow, pandas, polars or numpy makes of its array as a list."""
    for method in ("to_pylist", "to_list"):
        if hasattr(type(values), method):
            return getattr(values, method)()
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()
    if getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M"):
        return values  # tolist would turn these dates into integers
    return values.tolist() if hasattr(values, "tolist") else values


def check_columns(X: Any, width: int | None = None) -> list[Floats]:
    """The columns of X as 64-bit floats. A model passes the width that it was trained on."""
    rows = as_list("X", X)
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [as_list(f"row {i} of X", row) for i, row in enumerate(rows)]
    if width is None:
        if not rows or not rows[0]:
            raise InputError("X has no rows or no features; pass rows of at least one number")
        width = len(rows[0])
        check_count("the number of features", width, most=MAX_FEATURES)
    cells = array("d")
    try:  # packing checks every row's width and every cell's type in one quick pass
        cells.frombytes(b"".join(starmap(struct.Struct(f"{width}d").pack, rows)))
        suspect = not math.isfinite(sum(cells))
    except (struct.error, TypeError, ValueError, OverflowError):
        suspect = True
    if suspect:
        _name_bad_cell(rows, width)
    return [cells[j::width] for j in range(width)]


def _name_bad_cell(rows: Sequence[Sequence[Any]], width: int) -> None:
    for i, row in enumerate(rows):
        if len(row) != width:
            raise InputError(f"row {i} of X has {len(row)} values; every row needs {width}")
        for j, value in enumerate(row):
            if not is_finite(value):
                raise InputError(
                    f"row {i}, column {j} of X is {brief(value)}; "
                    "pass a finite number, not text, NaN or infinity, or for a table with text "
                    "and missing values use adaboost_ref.tables.train_table"
                )


def one_per_row(name: str, values: Any, n_rows: int) -> Sequence[Any]:
    values = as_list(name, values)
    if len(values) != n_rows:
        raise InputError(f"X has {n_rows} rows but {name} has {len(values)}; pass one per row")
    return values  # type: ignore[no-any-return]


def check_weights(weights: Any, n_rows: int) -> Floats:
    """The weights divided by their sum; equal ones if there are none. Spec: Row weights."""
    check_count("the number of rows", n_rows)
    if weights is None:
        return (1 / n_rows,) * n_rows
    weights = one_per_row("weights", weights, n_rows)
    for i, weight in enumerate(weights):
        if not (isinstance(weight, int) or is_finite(weight)) or weight < 0:
            raise InputError(f"weights[{i}] is {brief(weight)}; pass a finite number, 0 or more")
    exact = [w if isinstance(w, (int, float)) else float(w) for w in weights]  # an int may be huge
    largest = max(exact)
    if largest == 0:
        raise InputError("all weights are zero; give at least one row a positive weight")
    if not is_finite(largest):
        exact = list(map(int, exact))
    ratios = [weight / largest for weight in exact]  # first, so that the sum cannot overflow
    total = math.fsum(ratios)
    return tuple([ratio / total for ratio in ratios])


def is_label(label: Any) -> bool:
    try:
        hash(label)
        return bool(label == label) and label not in (math.inf, -math.inf)  # NaN != NaN
    except TypeError:
        return False


def check_amounts(name: str, values: Any) -> tuple[float, ...]:
    values = as_list(name, values)
    for i, value in enumerate(values):
        if not is_finite(value) or abs(value) > MAX_MAGNITUDE:
            raise InputError(
                f"{name}[{i}] is {brief(value)}; pass a finite number within {MAX_MAGNITUDE} of 0"
            )
    return tuple(map(float, values))


def check_classes(classes: Any, most: int = MAX_CLASSES) -> tuple[Any, ...]:
    classes = as_list("classes", classes)
    check_count("the number of classes", len(classes), 2, most)
    if not all(map(is_label, classes)) or len(set(classes)) < len(classes):
        raise InputError(f"classes is {brief(classes)}; pass distinct labels")
    return tuple(classes)
