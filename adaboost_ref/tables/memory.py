"""A data frame or a list of dicts as a sheet, so that one set of rules reads every table."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from typing import Any

from ..library.frames import frame_labels, named_rows
from ..library.inputs import InputError, as_list
from .cells import is_missing
from .sheet import Sheet, check_size


def raw_columns(table: Any) -> tuple[Sequence[str], list[Sequence[Any]]]:
    """The names, and the values under each. A key that a dict lacks is a missing value."""
    if frame_labels(table):
        rows, names = named_rows(table)
    else:
        records = as_list("the table", table)
        if not all(isinstance(record, Mapping) for record in records):
            raise InputError("the table's columns have no names; pass a path, a frame or dicts")
        keys = list(dict.fromkeys(key for record in records for key in record))
        check_size(len(records), len(keys), "the table")
        rows, names = [[record.get(key) for key in keys] for record in records], [*map(str, keys)]
    if not rows or not names:
        raise InputError("the table is empty")
    check_size(len(rows), len(names), "the table")
    return names, list(zip(*rows))


def sheet_of(names: Sequence[str], columns: Sequence[Sequence[Any]], decimal: str) -> Sheet:
    cells = [[_text(value, decimal) for value in column] for column in columns]
    rows = range(len(cells[0]))
    return Sheet("the table", names, cells, rows, ["in memory"], given_decimal=decimal, unit="row")


def truths_as_numbers(sheet: Sheet, raw: Sequence[Sequence[Any]], but: Collection[int]) -> Sheet:
    """A column of truth values becomes 1 and 0, so that either form can be predicted on."""
    columns = list(sheet.columns)
    for j, (cells, values) in enumerate(zip(sheet.columns, raw)):
        kinds = (type(x).__name__ for x, text in zip(values, cells) if not is_missing(text))
        if j not in but and all(kind in ("bool", "bool_") for kind in kinds):  # or numpy's
            columns[j] = [{"True": "1", "False": "0"}.get(text, text) for text in cells]
    return replace(sheet, columns=columns)


def refuse_dates(name: str, column: Sequence[Any]) -> None:
    """As categories they would lose their order, and match only in one spelling."""
    if any(issubclass(kind, (date, time, timedelta)) for kind in set(map(type, column))):
        raise InputError(f"{name} holds dates or times; turn them into numbers, or ignore it")


def _text(value: Any, decimal: str) -> str:
    if value is None or str(value) in ("<NA>", "NaT"):
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else str(value).replace(".", decimal)
    return str(value).strip()
