"""An adapter for Weka 3.6's AdaBoostM1. It needs a JDK, and WEKA_JAR if that is not Debian's."""

import json
import os
import subprocess
import sys
from pathlib import Path

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")


def is_supported(request):
    """Invalid tables would test this adapter, not Weka."""
    given = request["input"]
    plain = (
        request["op"] == "fit" and len(given) == 5 and given["thresholds"]["kind"] == "midpoints"
    )
    return plain and (not request["id"].startswith("invalid/") or "chance" in request["id"])


def numbers(X, y, rounds, queries, **_):
    classes = sorted(set(y))
    training = [value for row, label in zip(X, y) for value in (*row, classes.index(label))]
    asked = [value for row in queries for value in (*row, 0)]
    return " ".join(map(str, [rounds, len(X[0]), len(X), *training, len(queries), *asked]))


def result(line, classes):
    *stumps, predictions = line.split(",")
    rounds = []
    for feature, threshold, low, high, alpha in map(str.split, stumps):
        sides = {"low": classes[int(low)], "high": classes[int(high)]}
        stump = {"feature": int(feature), "threshold": float(threshold), **sides}
        rounds.append({"stump": stump, "alpha": float(alpha)})
    return {"rounds": rounds, "predictions": [classes[int(k)] for k in predictions.split()]}


if __name__ == "__main__":
    requests = list(map(json.loads, sys.stdin))
    fits = "\n".join(numbers(**r["input"]) for r in requests if is_supported(r))
    java = ["java", "-cp", JAR, str(Path(__file__).with_name("WekaFit.java"))]
    lines = iter(subprocess.check_output(java, input=fits, text=True).splitlines())
    for request in requests:
        reply = {"unsupported": "this adapter has only plain fits, with midpoints"}
        if is_supported(request):
            reply = {"result": result(next(lines), sorted(set(request["input"]["y"])))}
        print(json.dumps({"id": request["id"], **reply}))
