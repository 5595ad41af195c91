"""train_table on other libraries' frames, and the honest figures against scikit-learn's."""

import json

import pandas as pd
import polars as pl
import pytest
from pyarrow import csv
from sklearn import metrics

from adaboost_ref.tables import train_table

from ..support import real_table

pytestmark = pytest.mark.filterwarnings("ignore:.*Left out")


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv, csv.read_csv])
def test_a_frame_gives_the_files_model(read):
    path = real_table("titanic.csv")
    expected, frame = train_table(path, label="Survived"), read(path)
    model = train_table(frame, label="Survived")
    assert model.model == expected.model
    assert model.predict(frame) == expected.predict(pd.read_csv(path))


@pytest.mark.parametrize("method", ["stumps", "gentle", "bagging"])
def test_confusion_and_auc(cli, method):
    path = real_table("titanic.csv")
    frame, model = pd.read_csv(path), train_table(path, label="Survived", method=method, rounds=5)
    options = "--label", "Survived", "--method", method, "--rounds", 5, "--json"
    run = json.loads(cli("train", path, *options)[1])
    chances = [second for _, second in model.probabilities(frame)]
    assert (
        run["confusion"] == metrics.confusion_matrix(frame.Survived, model.predict(frame)).tolist()
    )
    assert run["auc"] == pytest.approx(metrics.roc_auc_score(frame.Survived, chances))
