"""A plain AdaBoost as a port would write it, with a switch for each mistake that ports make.

It shares nothing with the checker's own models of those mistakes.
"""

import math
import random
import struct
from fractions import Fraction
from itertools import accumulate

from . import oracle
from .vectors.build import rounded

# Each bug, and what the checker should call it; None where it need only be caught.
BUGS = {
    "zero error unguarded": "zero-error",
    "perfect stump dropped": "zero-error",
    "epsilon in alpha": "zero-error",
    "floor of 1e-10": "zero-error",
    "half alpha, wrong rows only": "update-one-side",
    "full alpha, both sides": "alpha-full-both-sides",
    "full alpha": "alpha-full",
    "last direction": "direction",
    ">= in both": "comparison-high",
    ">= in polarity -1": "comparison",
    ">= at prediction": "comparison",
    "not normalised": "not-normalised",
    "no test for chance": "chance",
    "chance without tolerance": "chance",
    "last tie wins": "ties",
    "rounding decides ties": "ties",
    "polarity before threshold": "ties",
    "error ignores weights": "error-unweighted",
    "search ignores weights": "search-unweighted",
    "raw labels": "labels",
    "predicts signs": "labels",
    "first label is -1": None,
    "1 + error": "alpha-1-plus-error",
    "alpha inverted": "alpha-inverted",
    "log10": "alpha-log-base",
    "update from ensemble": "update-ensemble",
    "32-bit values": "precision",
    "midpoint unguarded": "midpoint",
    "midpoint overflows": None,
    "thresholds at values": "at-values",
    "no constant stump": "no-constant",
    "finite constant stump": "finite-constant",
    "grid from 0": "grid-range",
    "grid ends early": "grid-range",
    "grid in another form": None,
    "walk keeps values": "step-range",
    "walk ends early": "step-range",
    "walk by floor": None,
    "walk by adding": None,
    "zero score gives 0": "zero-score",
    "zero score gives +1": "zero-score",
    "never stops": "never-stops",
    "zero score counts as right": "zero-is-right",
    "one round short": "rounds-off-by-one",
    "one polarity": "one-polarity",
    "update reversed": "update-reversed",
    "no update": "weights-unused",
    "unweighted vote": "vote-unweighted",
    "splits equal values": "equal-values",
    "skips last feature": None,
    "merges close values": None,
    "sorts as text": None,
    "features from 1": "features-from-1",
    "balanced start": None,
    "gives up at 0.49": None,
    "accepts one class": "accepts-invalid",
}
# These show only in further fields of a reply, further input keys or other ops.
FULL_REPLY_BUGS = {
    "probability without 2": "probability-scale",
    "probabilities swapped": "probability-reversed",
    "shrinkage not in update": "shrinkage",
    "row weights ignored": "row-weights",
    "weights floored": "tiny",
    "SAMME without ln(K - 1)": "samme-term",
    "SAMME stops at one half": "stops-at-half",
    "SAMME shrinks one term": "shrinkage",
    "bagging without replacement": "no-replacement",
    "regression fits y": "not-residuals",
}


def single(x):
    return struct.unpack("f", struct.pack("f", x))[0] if abs(x) < 3e38 else x * math.inf


class Port:
    def __init__(self, bug="", full=False):
        self.bug, self.full = bug, full

    def __call__(self, request):
        given, op = request["input"], request["op"]
        plain = op == "fit" and len(given) == 5
        if not (plain or (self.full and op.startswith("fit") and hasattr(self, op))):
            return {"id": request["id"], "unsupported": op}
        try:
            result = getattr(self, op)(**given)
        except oracle.Rejected as why:
            return {"id": request["id"], "rejected": str(why)}
        return {"id": request["id"], "result": rounded(result)}

    def vote(self, stump, row, predicting=False):
        feature, threshold, polarity = stump
        on_is_high = self.bug in (">= in both", f">= in polarity {polarity}") or (
            predicting and self.bug == ">= at prediction"
        )
        high = row[feature] >= threshold if on_is_high else row[feature] > threshold
        return polarity if high else -polarity

    def thresholds(self, rule, column, feature):
        bug, values = (
            self.bug,
            sorted(set(column), key=str if self.bug == "sorts as text" else None),
        )
        low, high = min(values), max(values)
        if rule["kind"] == "grid":
            steps = rule["steps"]
            js = range(0 if bug == "grid from 0" else -1, steps + (bug != "grid ends early"))
            if bug == "grid in another form":
                return [low + j * (high - low) / steps for j in js]
            return [low + j * ((high - low) / steps) for j in js]
        if rule["kind"] == "step":
            size = rule["learning_rate"]
            count = (
                (high - low + size) / size
                if bug == "walk by floor"
                else (high - low + size) // size
            )
            walk = [low + size * i for i in range(1, int(count) - (bug == "walk ends early"))]
            if bug == "walk by adding":
                walk = list(accumulate([size] * len(walk), initial=low))[1:]
            return [t for t in walk if t not in values or bug == "walk keeps values"]
        found = [low - 1 if bug == "finite constant stump" else -math.inf]
        found = [] if feature or bug == "no constant stump" else found
        for a, b in zip(values, values[1:]):
            middle = (a + b) / 2 if bug == "midpoint overflows" else a / 2 + b / 2
            if bug == "thresholds at values" or (middle == b and bug != "midpoint unguarded"):
                middle = a
            if b - a > 1e-12 or bug != "merges close values":
                found.append(middle)
        return found

    def search(self, X, y, weights, rule):
        """The stump to store, and the stump to train with."""
        bug, scored = self.bug, []
        if bug == "search ignores weights":
            weights = [1 / len(X)] * len(X)
        for feature, column in enumerate(zip(*X)):
            if bug == "skips last feature" and 0 < feature == len(X[0]) - 1:
                break
            for threshold in self.thresholds(rule, column, feature):
                for polarity in (1,) if bug == "one polarity" else (1, -1):
                    stump = feature, threshold, polarity
                    scored.append((self.error(stump, X, y, weights), stump))
            if bug == "splits equal values" and rule["kind"] == "midpoints":
                order = sorted(range(len(X)), key=column.__getitem__)
                for k in range(1, len(X)):
                    if column[order[k - 1]] == column[order[k]]:
                        error = sum(
                            weights[i] for n, i in enumerate(order) if (n >= k) != (y[i] > 0)
                        )
                        scored += [
                            (e + 1e-9, (feature, column[order[k]], p))
                            for e, p in ((error, 1), (1 - error, -1))
                        ]
        if not scored:
            raise oracle.Rejected("no threshold")
        least = min(error for error, _ in scored)
        tolerance = 0 if bug == "rounding decides ties" else 1e-12
        tied = [stump for error, stump in scored if error <= least * (1 + tolerance)]
        if bug == "polarity before threshold":
            tied.sort(key=lambda stump: (stump[0], -stump[2]))
        best = tied[-1] if bug == "last tie wins" else tied[0]
        if bug == "last direction":
            plus, minus = [pair for pair in scored if pair[1][0] == best[0]][-2:]
            return (*best[:2], 1 if plus[0] < minus[0] else -1), best
        return best, best

    def error(self, stump, X, y, weights):
        error = 0.0
        for row, label, weight in zip(X, y, weights):
            if self.vote(stump, row) != label:
                error += weight
        return error

    def alpha(self, error):
        odds = (1 - error) / max(error, 1e-10 if self.bug == "floor of 1e-10" else 1e-16)
        if self.bug == "zero error unguarded":
            odds = (1 - error) / error
        if self.bug == "epsilon in alpha":
            odds = (1 - error) / (error + 1e-10)
        if self.bug == "1 + error":
            odds = (1 + error) / max(error, 1e-16)
        factors = {"alpha inverted": -0.5, "log10": 0.5 / math.log(10), "full alpha, both sides": 1}
        return factors.get(self.bug, 0.5) * math.log(odds)

    def validate(self, X, y, rounds, rule, queries, weights, shrinkage):
        cells = [x for row in X for x in row]
        fine = (
            len(X) == len(y) == len(weights) > 0
            and len({len(row) for row in X + queries}) == 1
            and all(isinstance(x, (int, float)) and math.isfinite(x) for x in cells)
            and (rule["kind"] != "grid" or math.isfinite(max(cells) - min(cells)))
            and min(rounds, rule.get("steps", 1), rule.get("learning_rate", 1), max(weights)) > 0
            and min(weights) >= 0
            and 0 < shrinkage < 2
        )
        if not fine or len(set(y)) not in ((1, 2) if self.bug == "accepts one class" else (2,)):
            raise oracle.Rejected("invalid")

    def fit(self, X, y, rounds, thresholds, queries, weights=None, shrinkage=1, stop_early=True):
        bug, weights, n_rows = self.bug, weights or [1] * len(X), len(X)
        self.validate(X, y, rounds, thresholds, queries, weights, shrinkage)
        if bug == "32-bit values":
            X, queries = ([[single(x) for x in row] for row in rows] for rows in (X, queries))
            self.validate(X, y, rounds, thresholds, queries, weights, shrinkage)
        if bug == "row weights ignored":
            weights = [1] * len(X)
        if bug == "balanced start":
            weights = [1 / y.count(label) for label in y]
        X, y, weights = zip(*[(r, k, w / max(weights)) for r, k, w in zip(X, y, weights) if w])
        classes = list(dict.fromkeys(y)) if bug == "first label is -1" else sorted(set(y))
        signs = y if bug == "raw labels" else [1 if label == classes[-1] else -1 for label in y]
        weights = [w / sum(weights) for w in weights]
        model, scores, trace = [], [0.0] * len(X), []
        for _ in range(rounds - (bug == "one round short")):
            stored, stump = self.search(X, signs, weights, thresholds)
            error = self.error(stump, X, signs, weights)
            if bug == "error ignores weights":
                error = self.error(stump, X, signs, [1] * len(X)) / len(X)
            limits = {
                "no test for chance": 2,
                "chance without tolerance": 0.5,
                "gives up at 0.49": 0.49,
            }
            if error >= limits.get(bug, 0.5 - 1e-12):
                if not model:
                    raise oracle.Rejected("chance")
                break
            if error == 0 and bug == "perfect stump dropped":
                break
            alpha = shrinkage * self.alpha(error)
            model.append((stored, alpha))
            votes = [self.vote(stump, row) for row in X]
            scores = [score + alpha * vote for score, vote in zip(scores, votes)]
            if bug == "update from ensemble":
                votes = [1 if score > 0 else -1 for score in scores]
            weights = self.update(weights, signs, votes, alpha, shrinkage)
            fields = dict(zip(("feature", "threshold", "polarity"), stored))
            fields["feature"] += bug == "features from 1"
            fields["threshold"] = None if stored[1] == -math.inf else stored[1]
            trace.append({"stump": fields, "alpha": alpha * (2 if bug == "full alpha" else 1)})
            if self.full:
                trace[-1].update(error=error, **({"weights": weights} if len(X) == n_rows else {}))
            least = -1e-12 if bug == "zero score counts as right" else 1e-12
            done = all(sign * score > least for sign, score in zip(signs, scores))
            if error == 0 or (done and stop_early and bug != "never stops"):
                break
        return {"rounds": trace, **self.predict(model, classes, queries)}

    def update(self, weights, signs, votes, alpha, shrinkage):
        bug = self.bug
        alpha *= {
            "update reversed": -1,
            "no update": 0,
            "shrinkage not in update": 1 / shrinkage,
        }.get(bug, 1)
        factors = [math.exp(-alpha * sign * vote) for sign, vote in zip(signs, votes)]
        if bug == "half alpha, wrong rows only":
            factors = [max(factor, 1) for factor in factors]
        weights = [w * factor for w, factor in zip(weights, factors)]
        total = 1 if bug == "not normalised" else sum(weights)
        return [max(w / total, 1e-15 * (bug == "weights floored")) for w in weights]

    def predict(self, model, classes, queries):
        bug = self.bug
        says = [(stump, 1 if bug == "unweighted vote" else alpha) for stump, alpha in model]
        scores = [sum(say * self.vote(stump, row, True) for stump, say in says) for row in queries]
        low, high = (
            (-1, 1) if bug in ("predicts signs", "raw labels") else (classes[0], classes[-1])
        )
        zero = {"zero score gives 0": 0, "zero score gives +1": high}.get(bug, low)
        result = {
            "predictions": [zero if abs(s) <= 1e-12 else high if s > 0 else low for s in scores]
        }
        if self.full:
            scale = {"probability without 2": 1, "probabilities swapped": -2}.get(bug, 2)
            second = [(1 + math.tanh(scale * score / 2)) / 2 for score in scores]
            result["probabilities"] = [[1 - p, p] for p in second]
        return result

    def fit_trees(
        self, X, y, rounds, thresholds, queries, depth, criterion, shrinkage=1, weights=None
    ):
        classes, weights, trace = sorted(set(y)), weights or [1] * len(X), []
        weights = [w / sum(weights) for w in weights]
        for _ in range(rounds):
            tree, _ = oracle.grow(X, y, list(map(Fraction, weights)), depth, criterion, thresholds)
            wrong = [oracle.walk(tree, row) != label for row, label in zip(X, y)]
            error = sum(w for w, bad in zip(weights, wrong) if bad)
            if (
                error
                >= 1 - 1 / (2 if self.bug == "SAMME stops at one half" else len(classes)) - 1e-12
            ):
                break
            share = {"SAMME without ln(K - 1)": 0, "SAMME shrinks one term": 1}.get(
                self.bug, shrinkage
            )
            alpha = shrinkage * self.alpha(error) + share * math.log(len(classes) - 1) / 2
            weights = self.update(
                weights, [1] * len(X), [1 - 2 * bad for bad in wrong], alpha, shrinkage
            )
            trace.append({"tree": tree, "alpha": alpha})
            table = [oracle.class_scores(trace, classes, row) for row in X]
            if all(s.pop(classes.index(label)) > max(s) for s, label in zip(table, y)):
                break
        return {
            "rounds": trace,
            "predictions": oracle.predict(trace, classes, queries)["predictions"],
        }

    def fit_regression(self, **given):
        if self.bug != "regression fits y":
            return oracle.fit_regression(**given)
        once = oracle.fit_regression(**{**given, "rounds": 1})
        rounds = [{"tree": once["rounds"][0]["tree"]}] * given["rounds"]
        return {"rounds": rounds, "predictions": [p * given["rounds"] for p in once["predictions"]]}

    def fit_bagging(self, **given):
        if self.bug == "bagging without replacement" and "seed" in given:
            rng, n_rows = random.Random(0), len(given["X"])
            given["draws"] = [rng.sample(range(n_rows), n_rows) for _ in range(given["size"])]
        result = oracle.fit_bagging(**given)
        return {**result, "rounds": [{"tree": step["tree"]} for step in result["rounds"]]}
