"""The train command: train, and write what was asked for."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from itertools import accumulate
from operator import mul
from typing import Any

from ..library.inputs import InputError
from ..model_file import save
from ..pictures.curves import error_chart, margins, roc
from ..pictures.rows import MOST_BARS, bars, plane
from ..pictures.subject import REWEIGHTING
from ..pictures.svg import Picture, check_svg_name, stacked
from ..tables.layout import TableModel
from ..tables.training import OPTIONS, Run, run_on
from .options import given, threshold_rule
from .output import check_outputs, printable, progress
from .rounds import as_json, as_text


def train(args: Namespace) -> int:
    options = _options(args)
    check_outputs([args.out, args.plot], [args.data, args.test])
    check_svg_name(args.plot or "")
    run = run_on(args.data, options, args.test, progress)
    if args.out:  # before any printing, which a closed pipe could cut short
        save(TableModel(run.kept, run.table.layout), args.out)
    if args.plot:
        _picture(args.data, run).save(args.plot)
    notes = "\n".join(map(printable, run.table.notes + (run.test.notes if run.test else [])))
    print(notes, file=sys.stderr if args.json else sys.stdout)
    print(as_json(run) if args.json else as_text(run))
    return 0


def _options(args: Namespace) -> dict[str, Any]:
    options = given(args, *OPTIONS.intersection(vars(args)))
    if args.depth is not None:
        if args.depth != "none" and not (args.depth.isdecimal() and len(args.depth) < 10):
            raise InputError(f"--depth is {args.depth!r}; pass a whole number, or none")
        options["depth"] = None if args.depth == "none" else int(args.depth)
    if args.no_early_stop:
        options["stop_early"] = False
    if rule := threshold_rule(args):
        options["thresholds"] = rule
    return options


def _picture(source: str, run: Run) -> Picture:
    """Those that suit the table, one below the other."""
    table, judged, kept = run.table, run.test or run.table, run.kept
    model = TableModel(kept, table.layout)
    y, truth = (
        [table.classes[k] for k in each.y] if table.classes else [] for each in (table, judged)
    )
    names = [name for name in ("training", "test", "cv") if f"{name}_error" in run.curves]
    curves = {name: run.curves[f"{name}_error"] for name in names}
    if table.weights and "cv" in curves:
        curves["weighted cv"] = curves.pop("cv")
    if "normalizer" in run.curves and not table.weights:
        curves["bound"] = [min(1.0, bound) for bound in accumulate(run.curves["normalizer"], mul)]
    parts = [error_chart(curves, regression=not table.classes)]
    if table.classes and [k for _, k in table.layout.features] == [-1, -1]:  # two numbers
        parts.insert(0, plane(model, table.X, y, table.weights))
    if kept.kind in REWEIGHTING and len(y) <= MOST_BARS:
        parts.append(bars(model, table.X, y, table.weights))
    if len(y) > MOST_BARS:  # with fewer rows, these say nothing
        if kept.leaves_are_classes:
            parts.append(margins(model, table.X, y))
        if len(table.classes) == len(set(truth)) == 2:
            parts.append(roc(model, judged.X, truth))
    name = "standard input" if source == "-" else os.path.basename(source)
    return stacked(f"{name}: {kept.kind}", parts)
