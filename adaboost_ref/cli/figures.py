"""What a model gets wrong, class by class, and which columns it goes by."""

from __future__ import annotations

from typing import Any

from ..library import measures
from ..library.models import Model
from ..tables.examples import Table
from .output import aligned, printable

MOST_SHOWN = 12  # classes across a terminal, or columns down it


def figures(model: Model, table: Table) -> dict[str, Any]:
    if not table.classes:
        return {}
    index = {label: k for k, label in enumerate(table.classes)}
    predictions = [index[label] for label in model.predict(table.X)]
    found: dict[str, Any] = {"confusion": measures.confusion(table.y, predictions, len(index))}
    if len(index) == 2:
        found["auc"] = measures.auc(table.y, measures.leanings(model, table.X))
    return found


def figures_text(model: Model, table: Table, test: Table | None) -> str:
    found, lines = figures(model, test or table), []
    if "confusion" in found:
        title = "test rows" if test else "training rows"
        lines += ["", _confusion_text(title, list(map(str, table.classes)), found["confusion"])]
    if found.get("auc") is not None:
        lines.append(f"AUC: {found['auc']:.4f}")
    column_of = [i for i, _ in table.layout.features]
    ranked = sorted(measures.influence(model, table.X, column_of).items(), key=lambda x: -x[1])
    words = [f"{table.layout.fields[i].name} {share:.0%}" for i, share in ranked if share >= 0.005]
    if words:
        shown = words if len(words) <= MOST_SHOWN else [*words[:MOST_SHOWN], "..."]
        lines += ["", printable(f"What moves the scores: {', '.join(shown)}")]
    return "\n".join(lines)


def _confusion_text(title: str, names: list[str], confusion: list[list[int]]) -> str:
    across = range(len(names) if len(names) <= MOST_SHOWN else 0)
    rows = [[title, *(f"as {names[k]}" for k in across), "recall"]]
    for k, counts in enumerate(confusion):
        recall = f"{counts[k] / sum(counts):.4f}" if any(counts) else "no rows"
        rows.append([names[k], *(str(counts[j]) for j in across), recall])
    return aligned(rows)
