"""Train on a raw table. The train command is this, and printing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, replace
from functools import partial
from itertools import compress
from math import fsum, hypot, isclose, sqrt
from operator import mul, ne, sub
from typing import Any, NamedTuple

from .. import trees
from ..algorithms.adaboost import Floats
from ..library.inputs import InputError, brief, check_count, check_weights
from ..library.measures import balanced, deal, staged_errors
from ..library.models import Model
from .examples import Choices, Table, fold_tables, test_table, training_table

Curves = dict[str, list[float]]  # by name, a figure for each round
Progress = Callable[[int, str], AbstractContextManager[Callable[[], None]]]


class Method(NamedTuple):
    train: Callable[..., Any]
    options: Sequence[str]  # of those that only some methods take
    figures: Sequence[str]  # that its rounds report


DISCRETE = ("error", "alpha", "normalizer", "training_error")
REGRESSOR = ("depth", "shrinkage", "weights")
CLASSIFIER = (*REGRESSOR, "balanced")
METHODS = {
    "stumps": Method(
        partial(trees.train_trees, criterion=None),
        ("shrinkage", "weights", "balanced", "stop_early"),
        DISCRETE,
    ),
    "trees": Method(trees.train_trees, (*CLASSIFIER, "criterion", "stop_early"), DISCRETE),
    "real": Method(trees.train_real, CLASSIFIER, ("normalizer",)),
    "gentle": Method(trees.train_gentle, CLASSIFIER, ("normalizer",)),
    "logit": Method(trees.train_logit, CLASSIFIER, ()),
    "regression": Method(trees.train_regression, REGRESSOR, ("training_error",)),
    "r2": Method(trees.train_r2, (*REGRESSOR, "loss"), ("error", "alpha")),
    "bagging": Method(trees.train_bagging, ("depth", "criterion", "seed"), ()),
}
READING = [field.name for field in fields(Choices) if field.name != "empty_rows"]
PARTICULAR = {name for method in METHODS.values() for name in method.options}
OPTIONS = {*READING, *PARTICULAR, "method", "rounds", "thresholds", "folds"}


class Run(NamedTuple):
    model: Model  # with every round that was trained
    table: Table
    test: Table | None
    curves: Curves

    @property
    def kept(self) -> Model:
        """After cross-validation, only the fewest rounds that reach its least error."""
        if "cv_error" not in self.curves:
            return self.model
        errors = self.curves["cv_error"]
        least = min(errors)
        return self.model.after(1 + [isclose(error, least) for error in errors].index(True))


def run_on(
    source: Any,
    options: Mapping[str, Any],
    test_source: Any = None,
    progress: Progress = lambda rounds, prefix: nullcontext(lambda: None),
) -> Run:
    name = _method(options)
    method, folds = METHODS[name], options.get("folds")
    choices = Choices(**{key: options[key] for key in READING if key in options})
    table = training_table(source, choices, regression=name in ("regression", "r2"))
    test = None if test_source is None else test_table(test_source, choices, table)
    if name in ("real", "gentle") and len(table.classes) > 2:
        about = f"{table.layout.label.name} has {len(table.classes)} classes"
        raise InputError(f"{about}, and --method {name} takes two; use logit or trees")
    if options.get("balanced"):
        table = table._replace(weights=balanced(table.y, _weights(table)))
    if folds is not None:
        seed = check_count("seed", options.get("seed", 0), least=0)
        dealt = deal(table.y, check_count("folds", folds, 2, len(table.y)), seed)
    else:  # only folds read the cells again, and they take much memory
        table = table._replace(sheet=table.sheet.rows([]))
    passed = {*method.options, "thresholds"} - {"weights", "balanced"}
    train = partial(method.train, **{key: options[key] for key in passed if key in options})

    def fit(table: Table, rounds: int, curves: Curves, prefix: str = "") -> Any:
        def watch(step: Any) -> None:
            for figure in method.figures:
                curves.setdefault(figure, []).append(getattr(step, figure))
            show()

        weights = {"weights": table.weights} if table.weights else {}
        with progress(rounds, prefix) as show:
            return train(table.X, table.y, rounds, watch=watch, **weights)

    curves: Curves = {}
    model = fit(table, options.get("rounds", 50), curves)
    if "training_error" not in curves or table.weights:  # these errors count every row alike
        curves["training_error"] = staged_errors(model, table.X, table.y)
    if test:
        curves["test_error"] = staged_errors(model, test.X, test.y)
    if folds is not None:
        curves["cv_error"] = _cross_validated(fit, table, dealt, model.n_rounds)
    classes = tuple(table.classes[k] for k in model.classes)
    return Run(replace(model, classes=classes), table, test, curves)


def _method(options: Mapping[str, Any]) -> str:
    """Its name, if the other options go with it."""
    for key in sorted(options.keys() - OPTIONS):
        raise InputError(f"there is no option {key!r}; there are {', '.join(sorted(OPTIONS))}")
    for key in ("balanced", "stop_early"):
        if options.get(key, True) not in (True, False):
            raise InputError(f"{key} is {brief(options[key])}; pass True or False")
    name = options.get("method") or (
        "trees" if options.keys() & {"depth", "criterion"} else "stumps"
    )
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"method is {brief(name)}; pass one of {', '.join(METHODS)}")
    allowed = {*METHODS[name].options, "seed"} if options.get("folds") else METHODS[name].options
    for key in sorted(PARTICULAR.intersection(options).difference(allowed)):
        flag = "no-early-stop" if key == "stop_early" else key
        raise InputError(f"--{flag} does not apply to --method {name}")
    return name


def _weights(table: Table) -> Floats:
    return check_weights(table.weights, len(table.y))


def _cross_validated(
    fit: Callable[..., Model], table: Table, folds: Sequence[Sequence[int]], rounds: int
) -> list[float]:
    """After each round, the weighted error of the models that did not see the rows they judge."""
    weights, parts = _weights(table), []
    for number, rows in enumerate(folds, 1):
        try:
            rest, held_out = fold_tables(table, rows)
            model = fit(rest, rounds, {}, f"fold {number} of {len(folds)}, ")
        except InputError as error:
            raise InputError(f"without the rows of fold {number}: {error}") from None
        says, losses = [weights[i] for i in rows], []
        for predictions in model.stages(held_out.X):
            if table.classes:
                losses.append(fsum(compress(says, map(ne, predictions, held_out.y))))
            else:
                losses.append(hypot(*map(mul, map(sqrt, says), map(sub, predictions, held_out.y))))
        parts.append(losses + losses[-1:] * (rounds - len(losses)))  # it may have stopped early
    return [fsum(losses) if table.classes else hypot(*losses) for losses in zip(*parts)]
