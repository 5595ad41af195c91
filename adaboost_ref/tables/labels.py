"""A sheet's label column, as classes or as numbers."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..library.frames import key, match
from ..library.inputs import InputError, brief
from .cells import is_missing, to_number
from .columns import refuse_typos, spellings, too_varied
from .layout import Layout
from .sheet import Sheet


def explain_positions(sheet: Sheet, layout: Layout, classes: Sequence[Any]) -> str:
    """Say how columns with no names were matched, and refuse if two ways fit."""
    width = len(sheet.columns)
    if sheet.names and layout.named:
        return ""
    if layout.width == width == 2 and sheet.separator == "comma" and classes:
        cells = sheet.columns[layout.label.position]
        if all(map(str.isdecimal, cells)) and not _are_labels(cells, classes):
            raise InputError(
                f"the commas in {sheet.source} may be decimal marks; pass --separator none if they "
                "are, or else remove the label column"
            )
    if width != layout.width - 1:
        return ""
    if width == len(layout.fields) + 1:  # the label or a column that was left out: which is gone?
        j = sum(field.position < layout.label.position for field in layout.fields)
        if _are_labels(sheet.columns[j], classes):
            raise InputError(
                f"{sheet.source}, column {j} may be the label or a feature; pass all "
                f"{layout.width} columns of the training table, or only the "
                f"{len(layout.fields)} that the model uses"
            )
    return " Took the columns for the training table's, without its label."


def label_column(sheet: Sheet, layout: Layout) -> int:
    if sheet.names and layout.named:
        return match([layout.label.name], sheet.titles, sheet.source)[0]
    if len(sheet.columns) != layout.width:
        raise InputError(f"{sheet.source} has no label; it needs all {layout.width} columns")
    return layout.label.position


def strip_labels(sheet: Sheet, j: int, characters: str, as_written: bool) -> Sheet:
    """The sheet with those characters cut from the end of its labels. None may be missing."""
    if characters:
        columns = list(sheet.columns)
        columns[j] = [text.rstrip(characters).strip() for text in columns[j]]
        sheet = replace(sheet, columns=columns)
    for text in dict.fromkeys(sheet.columns[j]):
        if text in ("", "?") or (is_missing(text) and not as_written):
            remedy = "fill it in or remove the row, or choose the label with --label"
            if text.isalpha():
                remedy += f"; if it is a class, pass --categories {sheet.option(j)}"
            raise sheet.complaint(j, text, f"is a missing label; {remedy}")
    return sheet


def read_targets(sheet: Sheet, j: int) -> list[float]:
    numbers, words = sheet.read(j)
    if words:
        raise sheet.complaint(j, words[0], "is not a number, which regression needs; see --label")
    return [numbers[text] for text in sheet.columns[j]]


def _as_label(text: str, decimal: str) -> float | None:
    if re.fullmatch(r"[+-]?[0-9]{1,300}", text):
        return int(text)  # a float would merge long codes
    value = to_number(text, decimal)
    if value is not None and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value


def learn_classes(sheet: Sheet, j: int, as_written: bool) -> list[Any]:
    """The classes in order: as numbers if all are numbers, else as case-folded text."""
    if as_written:
        classes: list[Any] = sorted(set(sheet.columns[j]), key=lambda text: (key(text), text))
    else:
        classes = _likely_classes(sheet, j)
    if len(classes) == 1:
        raise InputError(
            f"the label, {sheet.title(j)}, has only one class, {classes[0]!r}; see --label"
        )
    return classes


def _likely_classes(sheet: Sheet, j: int) -> list[Any]:
    numbers, words = sheet.read(j)
    option, decimal = sheet.option(j), sheet.decimal_in(j)
    refuse_typos(sheet, j, numbers, words, f"mend it, or pass --categories {option}")
    classes: list[Any] = list(spellings(sheet.columns[j]))
    if not words:
        classes = sorted({_as_label(text, decimal) or 0 for text in numbers})
    keys = set(map(key, words))
    for text in words:
        if text.endswith(".") and key(text[:-1]) in keys:
            remedy = f"pass --strip-labels . or, if it is another class, --categories {option}"
            raise sheet.complaint(j, text, f"differs from another label by a full stop; {remedy}")
    continuous = len(classes) > 20 and any(isinstance(label, float) for label in classes)
    if continuous or too_varied(len(classes), len(sheet.lines)):
        remedies = "" if words else "--method regression to predict a number, "
        raise InputError(
            f"the label, {sheet.title(j)}, has {len(classes)} different values; pass {remedies}"
            f"--label to choose another column, or --categories {option} if they are classes"
        )
    return classes


class ClassIndex:
    """Finds a cell among the classes: as it is written, in another letter case, or as a number."""

    def __init__(self, classes: Sequence[Any], decimal: str) -> None:
        self.exact = {label: k for k, label in enumerate(classes)}
        self.folded = {key(x): k for k, x in enumerate(classes) if isinstance(x, str)}
        self.decimal = decimal

    def find(self, text: str) -> int | None:
        if text in self.exact:
            return self.exact[text]
        if key(text) in self.folded:
            return self.folded[key(text)]
        number = _as_label(text, self.decimal)
        return None if number is None else self.exact.get(number)


def _are_labels(cells: Sequence[str], classes: Sequence[Any]) -> bool:
    index = ClassIndex(classes, ".")
    return all(index.find(text) is not None for text in set(cells))


def read_labels(sheet: Sheet, j: int, classes: Sequence[Any]) -> list[int]:
    """Each row's label, as an index into the classes."""
    index = ClassIndex(classes, "." if isinstance(classes[0], str) else sheet.decimal_in(j))
    found = {}
    for text in dict.fromkeys(sheet.columns[j]):
        k = index.find(text)
        if k is None:
            remedy = "mend or remove the row"
            if key(text[:-1]) in index.folded and not text[-1].isalnum():
                remedy = f"pass --strip-labels {shlex.quote(text[-1])}"
            raise sheet.complaint(j, text, f"is not one of the labels {brief(classes)}; {remedy}")
        found[text] = k
    return [found[text] for text in sheet.columns[j]]


def merged_spellings(sheet: Sheet, j: int, labels: Sequence[int]) -> str:
    """A sentence, if cells that are written differently were taken for one class."""
    first: dict[int, str] = {}
    for text, k in dict.fromkeys(zip(sheet.columns[j], labels)):
        if first.setdefault(k, text) != text:
            return (
                f" Merged labels such as {brief(first[k])} and {brief(text)}; "
                f"--categories {sheet.option(j)} keeps them apart."
            )
    return ""
