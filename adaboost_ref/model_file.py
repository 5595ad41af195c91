"""Save and load any model as strict JSON. The format is in spec/manual/model-files.md."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from .ensemble import Ensemble
from .files import MAX_BYTES, Path, read_bytes, write_text
from .inputs import MAX_FEATURES, InputError, brief, check_classes
from .jsonform import Json, member, number, parse, stump_from, stump_json, whole
from .models import KINDS, Model, kind_of, plain_classes
from .tables.cells import key
from .tables.layout import Field, Layout, TableModel, unwrap
from .trees import BaggedTrees, BoostingTree, Leaf, Split, Tree, TreeEnsemble

FORMAT, VERSION = "adaboost_ref", 1


def save(model: Model | TableModel, path: Path) -> None:
    """Write the whole file or nothing."""
    model, layout = unwrap(model)
    record: Json = {"format": FORMAT, "version": VERSION, "kind": kind_of(model)}
    record["n_features"] = model.n_features and int(model.n_features)
    if not isinstance(model, BoostingTree):
        record["classes"] = plain_classes(model)
    record.update({k: v for k, v in vars(model).items() if k in ("stop_reason", "oob_error")})
    if layout:
        record["table"] = asdict(layout)
    lines = [f' "{name}": {json.dumps(value, allow_nan=False)},' for name, value in record.items()]
    body = ",\n".join(f"  {json.dumps(step, allow_nan=False)}" for step in rounds_json(model))
    text = "\n".join(["{", *lines, ' "rounds": [', body, " ]", "}", ""])
    if len(text) > MAX_BYTES:  # it could never be loaded
        raise InputError(
            f"the model is past the limit of {MAX_BYTES >> 20} MB; use fewer or shallower trees"
        )
    write_text(path, text)


def rounds_json(model: Model) -> list[Json]:
    rounds: list[Json]
    if isinstance(model, Ensemble):
        rounds = [{"stump": stump_json(stump)} for stump in model.stumps]
    else:
        rounds = [{"nodes": list(map(vars, tree.nodes))} for tree in model.trees]
    for step, alpha in zip(rounds, getattr(model, "alphas", ())):
        step["alpha"] = alpha
    return rounds


def load(path: Path) -> Any:
    """The model as it was saved; a TableModel if it was trained from a table."""
    record = parse(read_bytes(path), path, parse_constant=_refuse)
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path} is not an adaboost_ref model file")
    if isinstance(version := record.get("version"), int) and version > VERSION:
        raise InputError(f"{path} has the newer format version {version}; upgrade adaboost_ref")
    try:
        whole(record, "version", 1, VERSION)
        model = _model(record)
        plain_classes(model)
        return TableModel(model, _layout(record["table"], model)) if "table" in record else model
    except InputError as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _refuse(constant: str) -> None:
    raise ValueError(f"it holds {constant}")


def _model(record: Json) -> Model:
    kind, rounds = member(record, "kind", str), member(record, "rounds", list)
    if kind not in KINDS.values():
        raise InputError(f'"kind" is {brief(kind)}; it must be one of {", ".join(KINDS.values())}')
    by_hand = kind == "stumps" and member(record, "n_features") is None
    width: Any = None if by_hand else whole(record, "n_features", 1, MAX_FEATURES)
    if kind == "regression":
        return BoostingTree(tuple(_tree(step, width, None) for step in rounds), width)
    classes = member(record, "classes", list)
    if kind == "bagging":
        trees = tuple(_tree(step, width, len(classes)) for step in rounds)
        oob_error = None if member(record, "oob_error") is None else number(record, "oob_error")
        return BaggedTrees(trees, check_classes(classes), width, oob_error)
    rest = (
        [number(step, "alpha") for step in rounds],
        classes,
        member(record, "stop_reason", str),
        width,
    )
    if kind == "stumps":
        return Ensemble([stump_from(member(step, "stump")) for step in rounds], *rest)
    return TreeEnsemble([_tree(step, width, len(classes)) for step in rounds], *rest)


def _tree(step: Any, width: int, n_classes: int | None) -> Tree:
    records = member(step, "nodes", list)
    if not records:
        raise InputError("a tree has no nodes")
    nodes: list[Split | Leaf] = []
    for i, node in enumerate(records):
        if isinstance(node, dict) and "value" not in node:
            # Children come after their parent, so a walk always ends.
            low, high = (whole(node, side, i + 1, len(records) - 1) for side in ("low", "high"))
            feature = whole(node, "feature", 0, width - 1)
            nodes.append(Split(feature, number(node, "threshold"), low, high, number(node, "gain")))
        elif n_classes is None:
            nodes.append(Leaf(number(node, "value", limit=1e300)))  # so that sums stay finite
        else:
            nodes.append(Leaf(whole(node, "value", 0, n_classes - 1)))
    return Tree(tuple(nodes))


def _layout(record: Any, model: Model) -> Layout:
    width = whole(record, "width", 2)

    def field(item: Any, has_fill: bool = True) -> Field:
        categories = tuple(member(item, "categories", list))
        fill = (
            member(item, "fill", str) if categories else number(item, "fill") if has_fill else None
        )
        texts = all(isinstance(category, str) for category in categories)
        if categories and not (
            texts and fill in categories and len(set(map(key, categories))) == len(categories)
        ):
            raise InputError(
                f"the categories {brief(categories)} must be distinct texts that include the fill"
            )
        return Field(
            member(item, "name", str), whole(item, "position", 0, width - 1), fill, categories
        )

    fields = tuple(map(field, member(record, "fields", list)))
    layout = Layout(
        fields, field(member(record, "label"), False), width, member(record, "named", bool)
    )
    if len({each.position for each in (*fields, layout.label)}) <= len(fields):
        raise InputError("two columns have one position")
    if len(layout.features) != model.n_features:
        raise InputError(f"the table has {len(layout.features)} features, not {model.n_features}")
    return layout
