"""Exports are compiled, run and compared with the library."""

import math
import shutil

import pytest

from adaboost_ref import InputError, train
from adaboost_ref.export import export

from . import exports
from .support import TEN, close

CASES = exports.cases()


@pytest.mark.parametrize(
    "language, program", [("python", None), ("c", "cc"), ("javascript", "node")]
)
@pytest.mark.parametrize("case", CASES)
def test_an_export_predicts_as_the_library_does(tmp_path, language, program, case):
    if program and not shutil.which(program):
        pytest.skip(f"needs {program}")
    model, rows = CASES[case]
    source = export(model, language)
    assert source.isascii()
    answers = getattr(exports, f"run_{language}")(tmp_path, source, model, rows)
    expected = model.predict(rows)
    assert answers == (close(expected, 1e-12) if case == "regression" else expected)


@pytest.mark.parametrize("row", [[math.nan], [math.inf], [None], ["x"], [1, 2], []])
def test_a_python_export_refuses_a_bad_row(row):
    module = {}
    exec(export(train(*TEN), "python"), module)
    with pytest.raises(ValueError):
        module["predict"](row)


def test_bad_arguments():
    with pytest.raises(InputError, match="python, c, javascript"):
        export(train(*TEN), "cobol")
    with pytest.raises(InputError, match="not a model"):
        export("model.json", "c")
