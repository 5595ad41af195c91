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
    if len(table.classes) == 2:
        leanings = measures.leanings(model, table.X)
        confusion = measures.confusion(table.y, [int(lead > 0) for lead in leanings], 2)
        return {"confusion": confusion, "auc": measures.auc(table.y, leanings)}
    index = {label: k for k, label in enumerate(table.classes)}
    predictions = [index[label] for label in model.predict(table.X)]
    return {"confusion": measures.confusion(table.y, predictions, len(index))}


def figures_text(model: Model, table: Table, title: str, found: dict[str, Any]) -> str:
    lines = []
    if "confusion" in found:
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
