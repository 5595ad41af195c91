"""A model keeps its column names. tests/peers/ tries the real data frames."""

import json
import shutil
import subprocess

import pytest

from adaboost_ref import InputError, train
from adaboost_ref.export import export
from adaboost_ref.model_file import load, save
from adaboost_ref.trees import train_bagging, train_regression, train_trees


class Frame(dict):
    """As much of a data frame as the library asks for."""

    @property
    def columns(self):
        return list(self)


TRAINING = Frame({"a": [0, 0, 1, 1], "A": [1, 1, 0, 1], 7: [5, 5, 5, 5]}), [0, 0, 1, 1]
SHUFFLED = Frame({"note": ["x", "y"], "7": [5, 5], "A": [1, 0], "a": [0, 1]})


@pytest.mark.parametrize("function", [train, train_trees, train_bagging, train_regression])
def test_columns_are_matched_by_name_before_and_after_saving(cli, tmp_path, function):
    save(function(*TRAINING), tmp_path / "m")
    for model in (function(*TRAINING), load(tmp_path / "m").after(1)):
        assert model.feature_names == ("a", "A", "7")
        assert model.predict(SHUFFLED) == model.predict([[0, 1, 5], [1, 0, 5]])
        assert model.predict([{"7": 5, "A": 0, "a": 1}]) == model.predict([[1, 0, 5]])
        with pytest.raises(InputError, match="no column '7'"):
            model.predict(Frame(a=[0], A=[0], b=[0]))
        with pytest.raises(InputError, match="does not tell apart"):
            model.predict(Frame({"a": [0], 7: [0]}))
    (tmp_path / "t.csv").write_text("7,A,a\n5,1,0\n5,0,1\n")
    _, *lines = cli("predict", tmp_path / "m", tmp_path / "t.csv")[1].splitlines()
    assert [float(line.split(",")[0]) for line in lines] == [0, 1]


def test_exports_match_by_name(tmp_path):
    model, module, row = train(*TRAINING), {}, {"7": 5, "A": 0, "a": 1}
    exec(export(model, "python"), module)
    assert module["predict"](row) == 1
    with pytest.raises(ValueError, match="under each name"):
        module["predict"]({"a": 1, "7": 5, "b": 0})
    if shutil.which("node"):
        script = export(model, "javascript") + f"console.log(predict({json.dumps(row)}))"
        (tmp_path / "m.mjs").write_text(script)
        assert subprocess.check_output(["node", tmp_path / "m.mjs"]) == b"1\n"
