"""A sheet's label column, as classes or as numbers."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..library.inputs import InputError, brief
from .cells import MISSING, key, to_number
from .columns import locate, refuse_typos, spellings, too_varied
from .layout import Layout
from .sheet import Sheet


def explain_positions(sheet: Sheet, layout: Layout, classes: Sequence[Any]) -> str:
    """Say how columns with no names were matched, and refuse if two ways fit."""
    width = len(sheet.columns)
    if (sheet.names and layout.named) or width != layout.width - 1:
        return ""
    if width == len(layout.fields) + 1:  # the label or a column that was left out: which is gone?
        j = sum(field.position < layout.label.position for field in layout.fields)
        index = _index(classes)
        if all(_find_label(sheet, text, index) is not None for text in set(sheet.columns[j])):
            raise InputError(
                f"{sheet.source}, column {j} may be the label or a feature; pass all "
                f"{layout.width} columns of the training table, or only the "
                f"{len(layout.fields)} that the model uses"
            )
    return " Took the columns for the training table's, without its label."


def strip_labels(sheet: Sheet, layout: Layout, characters: str) -> tuple[Sheet, int]:
    """The sheet with those characters cut from the end of its labels, and the labels' column."""
    (j,) = locate(sheet, layout, [layout.label])
    columns = list(sheet.columns)
    columns[j] = [text.rstrip(characters).strip() for text in columns[j]]
    for text in dict.fromkeys(columns[j]):
        if key(text) in MISSING:
            remedy = "fill it in or remove the row, or choose the label with --label"
            raise replace(sheet, columns=columns).complaint(
                j, text, f"is a missing label; {remedy}"
            )
    return replace(sheet, columns=columns), j


def read_targets(sheet: Sheet, j: int) -> list[float]:
    numbers, words = sheet.read(j)
    if words:
        raise sheet.complaint(j, words[0], "is not a number, which regression needs; see --label")
    return [numbers[text] for text in sheet.columns[j]]


def _as_label(sheet: Sheet, text: str) -> float | None:
    if re.fullmatch(r"[+-]?[0-9]{1,300}", text):
        return int(text)  # a float would merge long codes
    value = to_number(text, sheet.decimal, sheet.sure_of_decimal)
    return int(value) if value is not None and value.is_integer() and abs(value) < 1e15 else value


def learn_classes(sheet: Sheet, j: int, forced: bool) -> list[Any]:
    """The classes in order: as numbers if all are numbers, else as case-folded text."""
    numbers, words = sheet.read(j)
    option = sheet.option(j)
    if not forced:
        refuse_typos(sheet, j, numbers, words, f"mend it, or pass --categories {option}")
    classes: list[Any] = list(spellings(sheet.columns[j]))
    if not words:
        classes = sorted({_as_label(sheet, text) or 0 for text in numbers})
    keys = {key(label) for label in classes if isinstance(label, str)}
    for text in words:
        if text.endswith(".") and key(text[:-1]) in keys and not forced:
            remedy = f"pass --strip-labels . or, if it is another class, --categories {option}"
            raise sheet.complaint(j, text, f"differs from another label by a full stop; {remedy}")
    continuous = len(classes) > 20 and any(isinstance(label, float) for label in classes)
    if not forced and (continuous or too_varied(len(classes), len(sheet.lines))):
        remedies = "" if words else "--method regression to predict a number, "
        raise InputError(
            f"the label, {sheet.title(j)}, has {len(classes)} different values; pass {remedies}"
            f"--label to choose another column, or --categories {option} if they are classes"
        )
    if len(classes) == 1:
        raise InputError(
            f"the label, {sheet.title(j)}, has only one class, {classes[0]!r}; see --label"
        )
    return classes


def _index(classes: Sequence[Any]) -> dict[Any, int]:
    return {key(label) if isinstance(label, str) else label: k for k, label in enumerate(classes)}


def _find_label(sheet: Sheet, text: str, index: dict[Any, int]) -> int | None:
    return index.get(key(text), index.get(_as_label(sheet, text)))


def read_labels(sheet: Sheet, j: int, classes: Sequence[Any]) -> list[int]:
    """Each row's label, as an index into the classes."""
    index, found = _index(classes), {}
    for text in dict.fromkeys(sheet.columns[j]):
        if (k := _find_label(sheet, text, index)) is None:
            near = key(text[:-1]) in index and not text[-1].isalnum()
            remedy = (
                f"pass --strip-labels {shlex.quote(text[-1])}" if near else "mend or remove the row"
            )
            raise sheet.complaint(j, text, f"is not one of the labels {brief(classes)}; {remedy}")
        found[text] = k
    return [found[text] for text in sheet.columns[j]]
