"""An adapter for OpenCV's ml.Boost, whose stumps can be read only from its saved form."""

import json
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np


def booster(rounds, kind=cv2.ml.BOOST_DISCRETE):
    model = cv2.ml.Boost_create()
    model.setBoostType(kind)
    model.setWeakCount(rounds)
    model.setMaxDepth(1)
    model.setWeightTrimRate(0)
    model.setMinSampleCount(1)
    model.setRegressionAccuracy(0)
    return model


def fit(X, y, rounds, queries):
    classes, model = sorted(set(y)), booster(rounds)
    model.train(np.array(X, "f"), cv2.ml.ROW_SAMPLE, np.array(list(map(classes.index, y)), "i"))
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := str(Path(folder, "model.json")))
        saved = json.loads(Path(path).read_text())["opencv_ml_boost"]
    steps = []
    for tree in saved["trees"]:
        root, *leaves = tree["nodes"]
        labels = [classes[leaf["norm_class_idx"]] for leaf in leaves or [root]]
        stump = labels[0]
        if leaves:
            (split,) = root["splits"]
            threshold = float(np.float32(split["le"]))
            stump = {
                "feature": split["var"],
                "threshold": threshold,
                "low": labels[0],
                "high": labels[1],
            }
        steps.append({"stump": stump, "alpha": abs(root["value"])})
    _, answers = model.predict(np.array(queries, "f"))
    return {"rounds": steps, "predictions": [classes[int(k)] for (k,) in answers]}


def answer(op, given):
    if op != "fit" or len(given) > 5 or given.pop("thresholds")["kind"] != "midpoints":
        return {"unsupported": "it has only plain fits, with midpoints"}
    try:
        return {"result": fit(**given)}
    except (cv2.error, ValueError) as error:
        return {"rejected": str(error)}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        print(json.dumps({"id": request["id"], **answer(request["op"], request["input"])}))
