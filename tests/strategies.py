"""Hypothesis strategies for tables that are rich in ties, duplicates and extreme weights."""

import os

from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st

from adaboost_ref import GridStep, InputError, LearningRateStep, Midpoints

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

RULES = {
    "grid": st.builds(GridStep, st.sampled_from([1, 3, 10, 40])),
    "step": st.builds(LearningRateStep, st.sampled_from([0.3, 0.5, 1.0, 2.5])),
    "midpoints": st.just(Midpoints()),
}
VALUES = [
    st.integers(0, 2),
    st.integers(-6, 6),
    st.integers(-60, 60).map(lambda tenths: tenths / 10),
    st.floats(-5, 5),
    st.integers(0, 4).map(lambda ulps: 1 + ulps * 2**-52),
]
EXTREME = st.integers(-140, 140).map(lambda power: 10.0**power)


def per_row(X, values):
    return st.lists(values, min_size=len(X), max_size=len(X))


@st.composite
def tables(draw, n_classes=2, most_rows=12):
    """X and y, with at least two classes; -1 and +1 if there are two."""
    row = st.tuples(*draw(st.lists(st.sampled_from(VALUES), min_size=1, max_size=3)))
    n_rows = draw(st.integers(3, most_rows))
    X = draw(st.lists(row.map(list), min_size=n_rows, max_size=n_rows))
    y = draw(per_row(X, st.sampled_from([-1, 1, 2, 3][:n_classes])))
    assume(len(set(y)) > 1)
    return X, y


def trainable(function, *arguments, **options):
    """The function's result, discarding tables that it rightly has nothing to say about."""
    try:
        return function(*arguments, **options)
    except InputError as error:
        assume(not any(why in str(error) for why in ("chance", "no threshold", "one class")))
        raise


JUNK = st.sampled_from([None, True, -1, 0, 2, 0.5, 10**400, 1e308, "", "x", [], [[]], {}, {"a": 1}])


@st.composite
def damaged(draw, value):
    """A JSON value with one part, at any depth, replaced or removed."""
    if not isinstance(value, (dict, list)) or not value or draw(st.integers(0, 9)) == 9:
        return draw(JUNK)
    value = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 9)) == 9:
        del value[key]
    else:
        value[key] = draw(damaged(value[key]))
    return value
