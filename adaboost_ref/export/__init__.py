"""A model as one self-contained source file. See spec/manual/embedding.md.

The model is flattened once, into tables. A language adds only its literals and a short template,
in which $NAME is filled in, and a line such as @text says which models the next lines are for.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from importlib.resources import files
from typing import Any
from unicodedata import normalize

from ..algorithms.adaboost import TOLERANCE
from ..algorithms.tree import Leaf, Split
from ..library.frames import fold, key
from ..library.inputs import InputError
from ..library.models import Model
from ..tables.cells import MISSING
from ..tables.layout import Layout, TableModel, plain_layout, unwrap
from .languages import LANGUAGES, Language

Table = list[tuple[Any, str]]  # each row's value, and a comment on it


def export(model: Model | TableModel, language: str) -> str:
    """Source code that defines predict(row), in "python", "c" or "javascript"."""
    if language not in LANGUAGES:
        raise InputError(f"language is {language!r}; pass one of {', '.join(LANGUAGES)}")
    model, table = unwrap(model)
    kind, layout, target = model.kind, table or plain_layout(model), LANGUAGES[language]
    classes = model.plain_classes()
    categories = [
        (j, key(word), code)
        for j, f in enumerate(layout.fields)
        for code, word in enumerate(f.categories)
    ]
    columns = [
        (field.name, bool(field.categories), field.codes[""] if field.categories else field.fill)
        for field in layout.fields
    ]
    tables = {
        "CLASSES": _uncommented(map(str, classes) if language == "c" else classes),
        "COLUMNS": _uncommented(columns),
        "CATEGORIES": _uncommented(categories),
        "FOLDS": _uncommented(_folds(layout)),
        **_flatten(model, layout),
    }
    facts = {
        "all",
        "classifier" if classes else "regression",
        "text" if categories else "numeric",
        "votes" if model.leaves_are_classes else "numbers",
        _combination(model),
        "named" if layout.named else "unnamed",
    }
    values = {
        "KIND": kind,
        "TYPE": "int" if classes else "double",
        "MISSING": ", ".join(map(target.literal, MISSING)),
        "N_MISSING": str(len(MISSING)),
        "LANES": str(model.trees_a_round),
        "FIRST_LANE": "1" if model.trees_a_round == 1 else "0",
        "TOLERANCE": repr(TOLERANCE),
        **{f"N_{name}": str(len(rows)) for name, rows in tables.items()},
        **{name: _render(rows, target) for name, rows in tables.items()},
    }
    lines, wanted = [], True
    for line in (files(__name__) / f"{language}.template").read_text().splitlines():
        if line.startswith("@"):
            wanted = line[1:] in facts
        elif wanted:
            lines.append(line)
    return re.sub(r"\$([A-Z_]+)", lambda match: values[match[1]], "\n".join(lines)) + "\n"


def _combination(model: Model) -> str:
    if model.classes:
        return "voting" if model.leaves_are_classes else "additive"
    return "median" if model.kind == "r2" else "sum"


def _uncommented(values: Iterable[Any]) -> Table:
    return [(value, "") for value in values]


def _folds(layout: Layout) -> list[tuple[str, str]]:
    """C and MicroPython lower only ASCII, so list how to fold the categories' other letters."""
    text = "".join(word for field in layout.fields for word in field.categories)
    letters = set(normalize("NFC", text + text.upper() + text.lower()))
    forms = {form for c in letters if not c.isascii() for form in (c, normalize("NFD", c))}
    pairs = [(form, fold(form)) for form in forms if form != fold(form)]
    return sorted(pairs, key=lambda pair: (-len(pair[0]), pair))


def _flatten(model: Model, layout: Layout) -> dict[str, Table]:
    """A link is an index into SPLITS or, if negative, -1 - (a class, or an index into LEAVES)."""
    trees: Table = []
    splits: Table = []
    leaves: Table = []
    for tree, say in zip(model.trees, model.alphas):
        links: dict[int, int] = {}
        for i, node in reversed(list(enumerate(tree.nodes))):
            if isinstance(node, Split) and node.threshold == -math.inf:
                links[i] = links[node.high]
            elif isinstance(node, Split):
                links[i] = len(splits)
                test = *layout.features[node.feature], float(node.threshold)
                question = layout.question(node.feature, node.threshold)
                splits.append(
                    ((*test, links[node.low], links[node.high]), f"{links[i]}: {question}")
                )
            elif isinstance(node, Leaf):
                links[i] = -1 - (int(node.value) if model.leaves_are_classes else len(leaves))
                leaves.append((node.value, ""))
        trees.append(((links[0], say), ""))
    return {"TREES": trees, "SPLITS": splits, "LEAVES": leaves}


def _render(rows: Table, target: Language) -> str:
    def literal(value: Any) -> str:
        if isinstance(value, tuple):
            return target.row.format(", ".join(map(literal, value)))
        return target.literal(value)

    def comment(text: str) -> str:  # only characters that mean nothing in any of the languages
        if not text:
            return ""
        return f"  {target.comment} " + re.sub(r"[^A-Za-z0-9 .,:=<>_+-]", "_", text)

    lines = [f"    {literal(value)},{comment(text)}" for value, text in rows]
    return "\n".join(lines) or target.empty
