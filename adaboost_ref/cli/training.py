"""The train command: check the options, train, and write what was asked for."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from operator import mul
from typing import Any

from .. import plot
from ..boosting import Round
from ..files import write_text
from ..inputs import InputError
from ..model_file import save
from ..models import Model, kind_of, staged_errors, voters
from ..tables.layout import TableModel
from ..trees import BoostingTree, boost_regression, boost_trees, train_bagging
from ..trees.regression import regressor
from ..trees.samme import classifier
from .options import given, threshold_rule
from .output import printable, progress
from .reading import Table, test_table, training_table
from .rounds import Curves, as_json, as_text

UNUSED = {
    "stumps": ("depth", "criterion", "seed"),
    "trees": ("seed",),
    "regression": ("criterion", "no_early_stop", "seed"),
    "bagging": ("shrinkage", "no_early_stop"),
}


def train(args: Namespace) -> int:
    method = args.method or ("trees" if given(args, "depth", "criterion") else "stumps")
    options = _options(args, method)
    _check_outputs(args)
    table = training_table(args, method == "regression")
    test = test_table(args, table) if args.test else None
    if method == "stumps" and len(table.classes) == 2:
        options["criterion"] = "error"
    curves: Curves = {}
    weights = [[1 / len(table.X)] * len(table.X)]
    with progress(args.rounds) as show:
        model = _fit(method, table, args.rounds, options, _recorder(curves, weights, show), show)
    if "training_error" not in curves:
        curves["training_error"] = list(staged_errors(model, table.X, table.y))
    if test:
        curves["test_error"] = list(staged_errors(model, test.X, test.y))
    picture = args.plot and _picture(args.data, model, table, curves, weights)
    if not isinstance(model, BoostingTree):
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
    for name in given(args, *UNUSED[method]):
        raise InputError(f"--{name.replace('_', '-')} does not apply to --method {method}")
    options = given(args, "criterion", "shrinkage", "seed")
    if args.depth is not None:
        if args.depth != "none" and not (args.depth.isdecimal() and len(args.depth) < 10):
            raise InputError(f"--depth is {args.depth!r}; pass a whole number, or none")
        options["depth"] = None if args.depth == "none" else int(args.depth)
    if args.no_early_stop:
        options["stop_early"] = False
    if rule := threshold_rule(args):
        options["thresholds"] = rule
    return options


def _check_outputs(args: Namespace) -> None:
    """Before training, so that neither a table nor the time is lost."""
    outputs = [os.path.realpath(path) for path in (args.out, args.plot) if path is not None]
    if len(set(outputs)) < len(outputs):
        raise InputError("--out and --plot name the same file")
    for output in outputs:
        if os.path.isdir(output) or not os.path.isdir(os.path.dirname(output)):
            raise InputError(f"cannot write {output}; name a file in a folder that exists")
        for source in filter(None, (args.data, args.test)):
            with suppress(OSError):
                if os.path.samestat(os.stat(0 if source == "-" else source), os.stat(output)):
                    raise InputError(
                        f"{output} is an input table; choose another name for the output"
                    )


def _recorder(curves: Curves, weights: list[Any], show: Callable[[int], None]) -> Any:
    def record(run: Iterable[Any]) -> Iterator[Any]:
        for number, step in enumerate(run, 1):
            for name in ("error", "alpha", "normalizer", "training_error"):
                if (value := getattr(step, name, None)) is not None:
                    curves.setdefault(name, []).append(value)
            if (
                isinstance(step, Round)
                and number < plot.MAX_STAGES
                and len(step.weights) <= plot.MAX_ROWS
            ):
                weights.append(step.weights)
            show(number)
            yield step

    return record


def _fit(method: str, table: Table, rounds: int, options: Any, record: Any, show: Any) -> Model:
    if method == "bagging":
        return train_bagging(table.X, table.y, rounds, progress=show, **options)
    if method == "regression":
        return regressor(record(boost_regression(table.X, table.y, rounds, **options)))
    return classifier(record(boost_trees(table.X, table.y, rounds, **options)))


def _picture(source: str, model: Model, table: Table, curves: Curves, weights: list[Any]) -> str:
    lines = {
        name: curves[f"{name}_error"] for name in ("training", "test") if f"{name}_error" in curves
    }
    stages = []
    if "normalizer" in curves:
        lines["bound"] = [min(1.0, bound) for bound in accumulate(curves["normalizer"], mul)]
        for before, (tree, alpha) in zip(weights * (len(table.X) <= plot.MAX_ROWS), voters(model)):
            stages.append((before, [tree.vote(x) != k for x, k in zip(table.X, table.y)], alpha))
    measure = "share of rows wrong" if table.classes else "root mean squared error"
    name = "standard input" if source == "-" else os.path.basename(source)
    return plot.plot(f"{name}: {kind_of(model)}", measure, lines, stages)
