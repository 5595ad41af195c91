"""A finished run, as a table to read or as JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from ..algorithms.tree import Split, Tree
from ..library.rules import Rules
from ..model_file import about, rounds_json
from ..tables.training import Run
from .figures import figures, figures_text
from .output import aligned

ALL_ROUNDS = 100  # of a longer run, only round numbers are shown
STOPS = {
    "rounds": "--rounds allows no more",
    "zero_training_error": "no training row is wrong",
    "perfect_stump": "the last one made no mistake",
    "no_better_than_chance": "nothing more beats chance",
}


def _errors(run: Run, found: dict[str, Any]) -> dict[str, float]:
    """Wrong predictions count here, whereas a round's training error also counts zero scores."""
    model, table = run.kept, run.table
    names = [name for name in ("training_error", "test_error") if name in run.curves]
    errors: dict[str, float] = {name: run.curves[name][model.n_rounds - 1] for name in names}
    if model.classes:
        confusion = (figures(model, table) if run.test else found)["confusion"]
        n_right = sum(counts[k] for k, counts in enumerate(confusion))
        errors["training_error"] = (len(table.y) - n_right) / len(table.y)
    return errors


def as_json(run: Run) -> str:
    model, table, test, curves = run
    rounds = rounds_json(model)
    for name, values in curves.items():
        for step, value in zip(rounds, values):
            step[name] = value
    features = table.layout.feature_names()
    record = {"method": model.kind, "features": features, **about(model), "rounds": rounds}
    kept = run.kept
    if "cv_error" in curves:
        record.update(cv_error=curves["cv_error"], best_round=kept.n_rounds)
    found = figures(kept, test or table)
    return json.dumps({**record, **_errors(run, found), **found})


def as_text(run: Run) -> str:
    model, table, test, curves = run
    size = model.trees_a_round
    trees = [_boldest(model.trees[i : i + size]) for i in range(0, len(model.trees), size)]
    names = [name for name in curves if name != "normalizer"]
    rows = [["round", "if", "then", "else", *(name.replace("_", " ") for name in names)]]
    if table.weights and "cv_error" in curves:
        rows[0][-1] = "weighted cv error"
    if size > 1:
        rows[0].insert(1, "for")
    for number, (k, tree) in enumerate(trees, 1):
        if number == len(trees) or len(trees) <= ALL_ROUNDS or len(str(number).rstrip("0")) == 1:
            numbers = [
                format(curves[name][number - 1], ".4f" if table.classes else ".6g")
                for name in names
            ]
            rows.append(
                [str(number), *Rules(tree, table.layout.question, model.answer).top(), *numbers]
            )
            if size > 1:
                rows[-1].insert(1, str(table.classes[k]))
    lines = ["", aligned(rows), ""]
    if "stop_reason" in about(model):
        lines.append(f"Stopped after round {len(trees)}: {STOPS[model.stop_reason]}.")
    if "cv_error" in curves:
        model = run.kept
        least = format(min(curves["cv_error"]), ".4f" if table.classes else ".6g")
        lines.append(f"Kept up to round {model.n_rounds}, where cv error is least: {least}.")
    found = figures(model, test or table)
    for (name, error), rows_of in zip(_errors(run, found).items(), (table, test)):
        n_rows = len(rows_of.X) if rows_of else 0
        counted = f"{error:.4f} ({round(error * n_rows)} of {n_rows} wrong)"
        figure = counted if table.classes else f"{error:.6g} (root mean squared)"
        lines.append(f"{name.replace('_', ' ').capitalize()}: {figure}")
    if model.oob_error is not None:
        lines.append(f"Out-of-bag error: {model.oob_error:.4f}")
    title = "test rows" if test else "training rows"
    return "\n".join([*lines, figures_text(model, table, title, found)]).rstrip()


def _boldest(trees: Sequence[Tree]) -> tuple[int, Tree]:
    """Of a round's trees, one for each class, the one whose first split gains most."""
    gains = [tree.nodes[0].gain if isinstance(tree.nodes[0], Split) else 0.0 for tree in trees]
    k = gains.index(max(gains))
    return k, trees[k]
