"""The train command: check the options, train, and write what was asked for."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import hypot, sqrt
from operator import mul, ne, sub
from typing import Any, NamedTuple

from .. import pictures, trees
from ..library.files import write_text
from ..library.inputs import InputError
from ..library.models import Model
from ..model_file import WITHOUT_CLASSES, save
from ..tables.layout import TableModel
from .options import given, threshold_rule
from .output import check_outputs, printable, progress
from .reading import Table, test_table, training_table
from .rounds import Curves, as_json, as_text


class Method(NamedTuple):
    train: Callable[..., Any]
    options: Sequence[str]  # of those that only some methods take
    figures: Sequence[str]  # that its rounds report


DISCRETE = ("error", "alpha", "normalizer", "training_error")
PARTICULAR = ("depth", "criterion", "shrinkage", "no_early_stop", "seed", "loss")
METHODS = {
    "stumps": Method(
        partial(trees.train_trees, criterion=None), ("shrinkage", "no_early_stop"), DISCRETE
    ),
    "trees": Method(
        trees.train_trees, ("depth", "criterion", "shrinkage", "no_early_stop"), DISCRETE
    ),
    "real": Method(trees.train_real, ("depth", "shrinkage"), ("normalizer",)),
    "gentle": Method(trees.train_gentle, ("depth", "shrinkage"), ("normalizer",)),
    "logit": Method(trees.train_logit, ("depth", "shrinkage"), ()),
    "regression": Method(trees.train_regression, ("depth", "shrinkage"), ("training_error",)),
    "r2": Method(trees.train_r2, ("depth", "shrinkage", "loss"), ("error", "alpha")),
    "bagging": Method(trees.train_bagging, ("depth", "criterion", "seed"), ()),
}


def train(args: Namespace) -> int:
    method = args.method or ("trees" if given(args, "depth", "criterion") else "stumps")
    options = _options(args, method)
    check_outputs([args.out, args.plot], [args.data, args.test])
    table = training_table(args, method in WITHOUT_CLASSES)
    test = test_table(args, table) if args.test else None
    curves: Curves = {}
    weights = [[1 / len(table.X)] * len(table.X)]
    with progress(args.rounds) as show:
        watch = _recorder(method, curves, weights, show)
        model = METHODS[method].train(table.X, table.y, args.rounds, watch=watch, **options)
    if "training_error" not in curves:
        curves["training_error"] = _staged_errors(model, table)
    if test:
        curves["test_error"] = _staged_errors(model, test)
    picture = args.plot and _picture(args.data, model, table, curves, weights)
    model = replace(model, classes=tuple(table.classes))
    if args.out:  # before any printing, which a closed pipe could cut short
        save(TableModel(model, table.layout), args.out)
    if picture:
        write_text(args.plot, picture)
    notes = "\n".join(map(printable, table.notes + (test.notes if test else [])))
    print(notes, file=sys.stderr if args.json else sys.stdout)
    print(as_json(model, table, curves) if args.json else as_text(model, table, test, curves))
    return 0


def _options(args: Namespace, method: str) -> dict[str, Any]:
    for name in given(args, *PARTICULAR).keys() - METHODS[method].options:
        raise InputError(f"--{name.replace('_', '-')} does not apply to --method {method}")
    options = given(args, "criterion", "shrinkage", "seed", "loss")
    if args.depth is not None:
        if args.depth != "none" and not (args.depth.isdecimal() and len(args.depth) < 10):
            raise InputError(f"--depth is {args.depth!r}; pass a whole number, or none")
        options["depth"] = None if args.depth == "none" else int(args.depth)
    if args.no_early_stop:
        options["stop_early"] = False
    if rule := threshold_rule(args):
        options["thresholds"] = rule
    return options


def _recorder(method: str, curves: Curves, weights: list[Any], show: Callable[[], None]) -> Any:
    def record(step: Any) -> None:
        for name in METHODS[method].figures:
            curves.setdefault(name, []).append(getattr(step, name))
        if "alpha" in curves and len(weights) < pictures.MAX_STAGES:
            weights.append(step.weights)
        show()

    return record


def _staged_errors(model: Model, table: Table) -> list[float]:
    """After each round, the share of wrong predictions, or the root mean squared error."""
    errors = []
    for predictions in model.stages(table.X):
        if table.classes:
            errors.append(sum(map(ne, predictions, table.y)) / len(table.y))
        else:
            errors.append(hypot(*map(sub, predictions, table.y)) / sqrt(len(table.y)))
    return errors


def _picture(source: str, model: Model, table: Table, curves: Curves, weights: list[Any]) -> str:
    lines = {
        name: curves[f"{name}_error"] for name in ("training", "test") if f"{name}_error" in curves
    }
    stages = []
    if "normalizer" in curves:
        lines["bound"] = [min(1.0, bound) for bound in accumulate(curves["normalizer"], mul)]
    if model.leaves_are_classes and "alpha" in curves and len(table.X) <= pictures.MAX_ROWS:
        for before, tree, alpha in zip(weights, model.trees, model.alphas):
            stages.append(
                (before, [tree.vote(x) != k for x, k in zip(zip(*table.X.columns), table.y)], alpha)
            )
    measure = "share of rows wrong" if table.classes else "root mean squared error"
    name = "standard input" if source == "-" else os.path.basename(source)
    return pictures.plot(f"{name}: {model.kind}", measure, lines, stages)
