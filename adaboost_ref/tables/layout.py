"""How a table's columns become features. A model keeps this, to read new rows in the same way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..library.inputs import InputError, as_list, brief, is_finite
from ..library.models import Model, check_model
from .cells import MISSING, key, to_number


@dataclass(frozen=True)
class Field:
    """One column. A number is one feature; each category is a feature that is 1 or 0."""

    name: str
    position: int
    fill: Any = None  # stands in for a missing cell: a number, or one of the categories
    categories: Sequence[str] = ()

    def indicators(self) -> range:
        """Of two categories, the second says it all."""
        return range(len(self.categories) == 2, len(self.categories))

    @cached_property
    def codes(self) -> dict[str, int]:
        codes = {key(category): code for code, category in enumerate(self.categories)}
        return {**dict.fromkeys(MISSING, codes[key(self.fill)]), **codes}

    def encode(self, value: Any) -> list[float] | None:
        """The features for a raw value, or None if it should be a number and is not."""
        missing = value is None or str(value).strip().casefold() in ("<na>", *MISSING)
        if self.categories:
            if isinstance(value, float) and value.is_integer():
                value = int(value)
            code = self.codes.get("" if missing else key(str(value)))
            return [float(code == k) for k in self.indicators()]
        number: Any = (
            self.fill if missing else to_number(value.strip()) if isinstance(value, str) else value
        )
        return [number] if is_finite(number) else None


@dataclass(frozen=True)
class Layout:
    fields: Sequence[Field]
    label: Field
    width: int  # of the training table, with its label and the columns left out
    named: bool  # whether that table had a header

    @cached_property
    def features(self) -> list[tuple[int, int]]:
        """Each feature's field, and its category or -1."""
        return [(i, k) for i, field in enumerate(self.fields) for k in field.indicators() or [-1]]

    def feature_names(self) -> list[str]:
        pairs = [(self.fields[i], k) for i, k in self.features]
        return [
            field.name if k < 0 else f"{field.name} = {field.categories[k]}" for field, k in pairs
        ]

    def question(self, feature: int, threshold: float) -> str:
        """A split in the table's own words. It is true on the high side."""
        i, k = self.features[feature]
        field = self.fields[i]
        if threshold == float("-inf") or (k >= 0 and not 0 <= threshold < 1):
            return "always" if threshold < 0 else "never"
        return (
            f"{field.name} > {threshold:.15g}" if k < 0 else f"{field.name} = {field.categories[k]}"
        )

    def positions(self, width: int, source: str) -> list[int]:
        """Where the fields are in rows with no names: as in training, less the label, or alone."""
        if width == self.width:
            return [field.position for field in self.fields]
        if width == self.width - 1:
            return [f.position - (f.position > self.label.position) for f in self.fields]
        if width == len(self.fields):
            return list(range(width))
        names = ", ".join(field.name for field in self.fields[:30])
        raise InputError(
            f"{source} has {width} columns; the model needs {len(self.fields)}: {names}"
        )

    def encode(self, rows: Any) -> list[list[float]]:
        """Features from raw values. A row is a sequence, or a mapping from the columns' names."""
        if hasattr(rows, "columns") and self.named:  # a DataFrame
            rows = rows.to_dict("records")
        return [self._encode(row, f"row {i}") for i, row in enumerate(as_list("rows", rows))]

    def _encode(self, row: Any, where: str) -> list[float]:
        if isinstance(row, Mapping):
            by_name = {key(str(name)): value for name, value in row.items()}
            if absent := [field.name for field in self.fields if key(field.name) not in by_name]:
                raise InputError(f"{where} has no {absent[0]!r}; pass None for a missing value")
            values = [by_name[key(field.name)] for field in self.fields]
        else:
            row = as_list(where, row)
            values = [row[j] for j in self.positions(len(row), where)]
        features = []
        for field, value in zip(self.fields, values):
            if (encoded := field.encode(value)) is None:
                raise InputError(f"{where}, {field.name}: {brief(value)} is not a finite number")
            features += encoded
        return features


@dataclass(frozen=True)
class TableModel:
    """A model trained from a table. It takes raw values; its other attributes are the model's."""

    model: Model
    layout: Layout

    def predict(self, rows: Any) -> list[Any]:
        return self.model.predict(self.layout.encode(rows))

    def scores(self, rows: Any) -> Any:
        return self.model.scores(self.layout.encode(rows))

    def probabilities(self, rows: Any) -> Any:
        return self.model.probabilities(self.layout.encode(rows))

    def contributions(self, row: Any) -> Any:
        return self.model.contributions(*self.layout.encode([row]))

    def stages(self, rows: Any) -> Iterator[list[Any]]:
        return self.model.stages(self.layout.encode(rows))

    def after(self, rounds: int) -> TableModel:
        return TableModel(self.model.after(rounds), self.layout)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "model":  # pickle asks before there is a model
            raise AttributeError(name)
        return getattr(self.model, name)


def unwrap(model: Model | TableModel) -> tuple[Model, Layout | None]:
    if isinstance(model, TableModel):
        return model.model, model.layout
    return check_model(model), None


def numbered(n_features: int) -> Layout:
    """The layout of a model trained on plain rows of numbers, with perhaps a label after them."""
    fields = [Field(f"column {j}", j) for j in range(n_features)]
    return Layout(fields, Field(f"column {n_features}", n_features), n_features + 1, False)
