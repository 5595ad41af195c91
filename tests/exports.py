"""Models to export with rows to try them on, and how to run an export in each language."""

import json
import math
import subprocess
import sys

from adaboost_ref import Ensemble, GridStep, Stump, train
from adaboost_ref.model_file import load
from adaboost_ref.tables.layout import Field, Layout, TableModel
from adaboost_ref.trees import (
    Split,
    train_bagging,
    train_gentle,
    train_logit,
    train_r2,
    train_real,
    train_regression,
    train_trees,
)

from .support import PICTURE, ROOT, column, signed
from .vectors.cases import table

HOSTILE = ['"); exit(1); /* */ \\', "'''\n??/ $TREES </script>\u2028.", "@all", "Größe Σ 😀"]


def on_and_beside(model):
    splits = [n for tree in model.trees for n in tree.nodes if isinstance(n, Split)]
    places = {n.threshold for n in splits if math.isfinite(n.threshold)} | {0.0}
    values = sorted(x for t in places for x in (math.nextafter(t, -99), t, math.nextafter(t, 99)))
    values = [x for x in values if x == 0 or abs(x) > 1e-300]
    return model, [[x, values[7 * i % len(values)]][: model.width] for i, x in enumerate(values)]


def hostile_table():
    fields = Field(HOSTILE[0], 0, HOSTILE[1], HOSTILE), Field(HOSTILE[1], 1, 2.0)
    layout = Layout(fields, Field("y", 2), 3, True)
    rows = [[word, 2.0] for word in HOSTILE]
    model = train_trees(layout.encode(rows), HOSTILE, depth=None)
    more = [
        [" GRÖSSE \u03c3 😀 ", None],
        ["Gro\u0308ße Σ 😀", 1.0],
        ["größe", 1.0],
        [None, 1.0],
        [" N/A", 0.0],
    ]
    return TableModel(model, layout), rows + more


def with_missing_categories():
    layout = Layout([Field("region", 0, "", ("", "EU", "NA"))], Field("y", 1), 2, True)
    model = train_trees(layout.encode([[None], ["EU"], ["NA"]]), list("abc"), depth=None)
    return TableModel(model, layout), [[None], ["?"], ["eu"], ["NA"], ["null"], ["AS"]]


def cases():
    X, y = table(1, 30, labels=("a", "b", "c"))
    plants = [
        [a, b, c]
        for a in ("sun", " SHADE", "moon", "")
        for b in (30, 100, None, 330)
        for c in ("clay", "Glazed", None)
    ]
    return {
        "stumps": on_and_beside(train(*PICTURE, 20, stop_early=False)),
        "grid": on_and_beside(train(*table(2, 30), 20, GridStep(7))),
        "zero scores": on_and_beside(train(*signed("+++-++-+"), 2)),
        "no splits": on_and_beside(Ensemble([Stump(0, -math.inf, 1)], [1], [False, True])),
        "trees": on_and_beside(train_trees(X, y, 10, 2)),
        "bagging": on_and_beside(train_bagging(X, y, 6)),
        "regression": on_and_beside(train_regression(X, [row[0] * row[1] for row in X], 10, 2)),
        "gentle": on_and_beside(train_gentle(*PICTURE, 6)),
        "real": on_and_beside(train_real(*PICTURE, 6, 2)),
        "logit": on_and_beside(train_logit(X, y, 6)),
        "r2": on_and_beside(train_r2(X, [row[0] * row[1] for row in X], 10)),
        "deep": on_and_beside(train_trees(column(*range(150)), [0, 1] * 75, depth=None)),
        "table": (load(ROOT / "tests" / "fixtures" / "v1-table.json"), plants),
        "missing is a category": with_missing_categories(),
        "hostile": hostile_table(),
    }


def run_python(folder, source, model, rows, interpreter=(sys.executable, "-I", "-S")):
    script = f"import json\nprint(json.dumps([predict(row) for row in {rows!a}]))\n"
    (folder / "model.py").write_text(source + script)
    return json.loads(subprocess.check_output([*interpreter, folder / "model.py"]))


def run_javascript(folder, source, model, rows):
    (folder / "model.mjs").write_text(source)
    script = 'import {predict} from "./model.mjs";'
    script += f"console.log(JSON.stringify({json.dumps(rows)}.map(predict)))"
    (folder / "main.mjs").write_text(script)
    return json.loads(subprocess.check_output(["node", folder / "main.mjs"]))


def run_c(folder, source, model, rows):
    def call(row):
        numbers = [float(x).hex() if isinstance(x, (int, float)) else "NAN" for x in row]
        texts = [
            '"' + "".join(f"\\{b:o}" for b in x.encode()) + '"' if isinstance(x, str) else "0"
            for x in row
        ]
        text = f", (const char *[]){{{', '.join(texts)}}}" * isinstance(model, TableModel)
        return f'printf("%.17g\\n", (double)predict((double[]){{{", ".join(numbers)}}}{text}));\n'

    main = "#include <stdio.h>\nint main(void) {\n" + "".join(map(call, rows)) + "}\n"
    (folder / "model.c").write_text(source + main)
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run(["cc", *flags, "model.c", "-o", "model"], cwd=folder, check=True)
    answers = list(map(float, subprocess.check_output([folder / "model"]).split()))
    return [model.classes[int(k)] for k in answers] if model.classes else answers
