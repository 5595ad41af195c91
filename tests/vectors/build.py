"""Turn the cases into the text of the vector files. Every expected value comes from the oracle."""

import json
from fractions import Fraction
from pathlib import Path

from .. import oracle
from .cases import FILES

FOLDER = Path(__file__).resolve().parents[2] / "spec" / "vectors"
WIDE = Fraction(1, 1000)


def solve(op, given):
    if op == "search":
        weights = [Fraction(w) for w in given["weights"]]
        stump, error, margin = oracle.search(given["X"], given["y"], weights, given["thresholds"])
        return {"stump": stump, "error": error, "margin": margin}
    if op == "update":
        weights = [Fraction(str(w)) for w in given["weights"]]
        wrong = [label != vote for label, vote in zip(given["y"], given["votes"])]
        return oracle.update(weights, wrong, given.get("shrinkage", 1))
    return getattr(oracle, "fit" if op == "fit_trees" else op)(**given)


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return float(value) if isinstance(value, Fraction) else value


def add_exact(step):
    exact = {}
    if "error" in step and step["error"].denominator < 10**4:
        exact["error"] = str(step["error"])
    weights = step.get("weights", [])
    if 0 < len(weights) <= 16 and all(weight.denominator < 10**4 for weight in weights):
        exact["weights"] = [str(weight) for weight in weights]
    if exact:
        step["exact"] = exact


def vector(name, section, purpose, op, given, rejected=None, tolerance=1e-9):
    margins = []
    try:
        expected = {"rejected": rejected} if rejected else solve(op, given)
    except oracle.Rejected as why:
        expected = {"rejected": str(why)}
    for step in [expected, *expected.get("rounds", [])]:
        margins += [step.pop("margin")] if "margin" in step else []
        add_exact(step)
    scores = [s for s in expected.get("scores", []) if not isinstance(s, list)]
    leads = [
        sorted(s)[-1] - sorted(s)[-2] for s in expected.get("scores", []) if isinstance(s, list)
    ]
    at_chance = expected.get("stop_reason") == "no_better_than_chance" or "chance" in name
    tie_free = min([1, *margins, *map(abs, scores), *leads]) >= WIDE and not at_chance
    head = {"id": name, "op": op, "purpose": purpose, "section": section, "tolerance": tolerance}
    return {**head, "tie_free": tie_free, "input": given, "expected": rounded(expected)}


def layout(value, indent, levels):
    """JSON with one line for each field of a vector, and for each round."""
    if not levels or not isinstance(value, (dict, list)) or not value:
        return json.dumps(value, allow_nan=False, ensure_ascii=True)
    inner = indent + " "
    if isinstance(value, list):
        lines, ends = [layout(item, inner, levels - 1) for item in value], "[]"
    else:
        opened = ("vectors", "expected", "rounds")
        lines = [
            f'"{k}": {layout(v, inner, (levels - 1) * (k in opened))}' for k, v in value.items()
        ]
        ends = "{}"
    return ends[0] + "\n" + ",\n".join(inner + line for line in lines) + "\n" + indent + ends[1]


def files():
    return {
        f"{name}.json": layout(
            {"version": 1, "vectors": [vector(*case) for case in cases()]}, "", 5
        )
        + "\n"
        for name, cases in FILES.items()
    }
