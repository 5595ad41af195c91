"""Input checks. Nothing here is part of the algorithm. Spec: Invalid input."""

from __future__ import annotations

import math
import reprlib
import struct
from array import array
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import starmap
from numbers import Integral
from typing import Any

from .stump import Stump

MAX_GRID_STEPS = 1_000_000
MAX_CLASSES = 1_000
MAX_FEATURES = 1_000_000
MAX_MAGNITUDE = 1e290  # of an alpha or a target, so that sums of them stay finite

Column = Sequence[float]
brief = reprlib.repr


class InputError(ValueError):
    """Input that cannot be used. The message says where it is and what to do."""


@dataclass(frozen=True)
class Dataset:
    """Checked training data. A label is an index into the classes; the weights sum to 1."""

    columns: Sequence[Column]
    labels: Sequence[int]
    classes: Sequence[Any]
    weights: Sequence[float]


def is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, ValueError, OverflowError):
        return False


def check_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        span = f"of {least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"{name} is {brief(value)}; pass a whole number {span}")


def check_positive(name: str, value: Any, below: float = math.inf) -> None:
    if isinstance(value, bool) or not is_finite(value) or not 0 < float(value) < below:
        limit = "" if below == math.inf else f" and below {below}"
        raise InputError(f"{name} is {brief(value)}; pass a finite number above 0{limit}")


def check_no_overflow(rule: object, low: float, high: float, *results: float) -> None:
    if not all(map(math.isfinite, results)):
        raise InputError(
            f"{rule} overflows on values from {low} to {high}; rescale them or use Midpoints()"
        )


def check_some_threshold(found: bool, rule: object) -> None:
    if not found:
        raise InputError(
            f"{rule} finds no threshold: in every feature, each step lands on a value or beyond "
            "the largest; pass a smaller step, such as half the gap between values, or Midpoints()"
        )


def nothing_to_boost(error: float) -> InputError:
    return InputError(
        f"no stump beats chance in round 1 (the least error is {error:.6g}), so there is "
        "nothing to boost; add a feature that tells the classes apart, or use deeper trees"
    )


def as_list(name: str, values: Any) -> Sequence[Any]:
    """A list of plain values from a sequence, a numpy array or a pandas object."""
    if type(values) in (list, tuple):
        return values  # type: ignore[no-any-return]
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is sparse; pass {name}.toarray()")
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()
    if hasattr(values, "tolist"):
        values = values.tolist()
    if not isinstance(values, Iterable) or isinstance(values, (str, bytes, Mapping, Set)):
        example = " for each row, as in [[1], [2]] or [[1, 2]]" * name.startswith("row ")
        raise InputError(f"{name} is {brief(values)}; pass a list{example}")
    return list(values)


def check_columns(X: Any, width: int | None = None) -> list[Column]:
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
                    "pass a finite number, not text, NaN or infinity"
                )


def one_per_row(name: str, values: Any, n_rows: int) -> Sequence[Any]:
    values = as_list(name, values)
    if len(values) != n_rows:
        raise InputError(f"X has {n_rows} rows but {name} has {len(values)}; pass one per row")
    return values  # type: ignore[no-any-return]


def check_weights(weights: Any, n_rows: int) -> list[float]:
    """The weights divided by their sum; equal ones if there are none. Spec: Row weights."""
    check_count("the number of rows", n_rows)
    if weights is None:
        return [1 / n_rows] * n_rows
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
    return [ratio / total for ratio in ratios]


def check_table(X: Any, y: Any, weights: Any) -> tuple[list[Column], list[Any], list[float]]:
    """The columns, one target per row, and weights that sum to 1."""
    columns = check_columns(X)
    targets = list(one_per_row("y", y, len(columns[0])))
    weights = weights if weights is None else as_list("weights", weights)
    shares = check_weights(weights, len(targets))
    # A row of weight 0 becomes a weightless copy of a real row. It then adds no threshold, class
    # or mistake, just as if it were left out, and the other rows keep their places.
    real = shares.index(max(shares))
    for i in (i for i, weight in enumerate(weights or ()) if weight == 0):
        for column in (*columns, targets):
            column[i] = column[real]  # type: ignore[index]
    return columns, targets, shares


def check_dataset(X: Any, y: Any, weights: Any, two_classes: bool = False) -> Dataset:
    columns, labels, weights = check_table(X, y, weights)
    classes = _classes(labels)
    if len(classes) == 1:
        raise InputError(f"y has only one class, {brief(classes[0])}; add rows of another")
    if len(classes) > (2 if two_classes else MAX_CLASSES):
        remedy = (
            "stumps need two: use train_trees" if two_classes else f"the limit is {MAX_CLASSES}"
        )
        raise InputError(f"y has {len(classes)} classes, {brief(classes)}; {remedy}")
    index = {label: i for i, label in enumerate(classes)}
    return Dataset(columns, [index[label] for label in labels], tuple(classes), tuple(weights))


def _classes(labels: Sequence[Any]) -> list[Any]:
    """The distinct labels in order. Spec: Labels."""
    try:
        distinct = set(labels)
    except TypeError:
        distinct = set()
    if not distinct or not all(map(_is_label, distinct)):
        i = next(i for i, label in enumerate(labels) if not _is_label(label))
        raise InputError(f"y[{i}] is {brief(labels[i])}; pass one label, such as a number or text")
    by_name = sorted(distinct, key=lambda label: (type(label).__name__, repr(label)))
    try:
        return sorted(by_name)
    except TypeError:
        return by_name


def _is_label(label: Any) -> bool:
    try:
        hash(label)
        return bool(label == label) and label not in (math.inf, -math.inf)  # NaN != NaN
    except TypeError:
        return False


def check_schedule(rounds: Any, shrinkage: Any) -> None:
    check_count("rounds", rounds)
    check_positive("shrinkage", shrinkage, below=2)


def check_boosting(
    X: Any, y: Any, weights: Any, rounds: Any, shrinkage: Any, two_classes: bool
) -> Dataset:
    check_schedule(rounds, shrinkage)
    return check_dataset(X, y, weights, two_classes)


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
    if not all(map(_is_label, classes)) or len(set(classes)) < len(classes):
        raise InputError(f"classes is {brief(classes)}; pass distinct labels")
    return tuple(classes)


def check_vote(model: Any, n_voters: int, most_classes: int = MAX_CLASSES) -> None:
    """Check a model's alphas and classes, and freeze them as tuples."""
    alphas = check_amounts("alphas", model.alphas)
    if len(alphas) != n_voters:
        raise InputError(f"there are {len(alphas)} alphas; pass {n_voters}, one for each round")
    vars(model).update(alphas=alphas, classes=check_classes(model.classes, most_classes))


def check_ensemble(model: Any) -> None:
    stumps = tuple(as_list("stumps", model.stumps))
    check_vote(model, len(stumps), most_classes=2)
    if model.n_features is not None:
        check_count("n_features", model.n_features, most=MAX_FEATURES)
    for i, stump in enumerate(stumps):
        if not isinstance(stump, Stump) or stump.polarity not in (-1, 1):
            raise InputError(f"stumps[{i}] is {stump!r}; pass a Stump with polarity -1 or +1")
        last = (model.n_features or MAX_FEATURES) - 1
        check_count(f"the feature of stumps[{i}]", stump.feature, 0, last)
        if not (is_finite(stump.threshold) or stump.threshold == -math.inf):
            raise InputError(f"stumps[{i}] is {stump!r}; pass a finite threshold or -math.inf")
    vars(model).update(stumps=stumps)


def width_of(model: Any) -> int:
    """Of the model's rows; for one built by hand, the least that its stumps need."""
    return int(model.n_features or 1 + max((stump.feature for stump in model.stumps), default=0))


def check_queries(model: Any, rows: Any) -> list[Column]:
    rows, width = as_list("X", rows), width_of(model)
    if rows and model.n_features is None:
        width = max(width, len(as_list("row 0 of X", rows[0])))
    return check_columns(rows, width)
