"""The known mistakes: what to call each, and how a program that makes it would behave."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from math import exp, fsum, log
from typing import Any

from ..algorithms.adaboost import Floats, LearningRateStep, Stump, stump_weight, weighted_error
from ..library.jsonform import Json
from ..library.models import shares
from .fault import Fault
from .stump_judge import StumpJudge
from .theory import Step

MESSAGES = {
    "accepts-invalid": "Invalid input is not rejected.",
    "alpha-1-plus-error": "Alpha has 1 + error where error or 1 - error belongs.",
    "alpha-full": "Alpha is exactly twice the spec's, as in scikit-learn and OpenCV.",
    "alpha-full-both-sides": "Alpha lacks its 0.5, yet the update scales both sides, so too far.",
    "alpha-half": "Alpha is the spec's, not twice it as --alpha-scale full declares.",
    "alpha-inverted": "The ratio in alpha is inverted, so alpha has the wrong sign.",
    "alpha-log-base": "Alpha uses log10 or log2 instead of the natural logarithm.",
    "at-values": "Thresholds lie on the values instead of at the midpoints between them.",
    "chance": "A stump no better than chance is kept. Test for one half with the tolerance.",
    "comparison": "A value on the threshold takes the wrong side: < for <=, or >= for >.",
    "comparison-high": "A value on the threshold goes to the high side: < for <=, or >= for >.",
    "direction": "The direction (polarity) stored is the last threshold's, not the best one's.",
    "entropy": "Stumps are chosen by entropy, as in Weka, not by least weighted error.",
    "equal-values": "The search splits between equal values, which no threshold can do.",
    "error-unweighted": "The error ignores the weights: it counts the mistakes.",
    "features-from-1": "Features are numbered from 1; they count from 0.",
    "finite-constant": "The constant stump has a finite threshold; it must be minus infinity.",
    "gini": "Stumps are chosen by Gini impurity, as in scikit-learn, not by least weighted error.",
    "grid-range": "The grid starts or ends one step off: j must run from -1 to steps.",
    "labels": "Labels such as 0 and 1 are used as if they were -1 and +1, or are mapped wrongly.",
    "last-stump-only": "Only the last stump votes.",
    "midpoint": "A midpoint rounded onto the upper value, outside its gap.",
    "never-stops": "Training does not stop at zero training error.",
    "no-constant": "There is no constant stump among the candidates.",
    "no-gain": "An impure node is left unsplit because no split gains.",
    "no-replacement": "Bagging draws without replacement.",
    "not-normalised": "The weights are not normalised after the update.",
    "not-residuals": "Each tree is fitted to y instead of the residuals.",
    "one-polarity": "Only one polarity is tried.",
    "polarity-reversed": "Polarity is reversed: it must be the vote above the threshold.",
    "precision": "Values are cast to 32 bits.",
    "probability-scale": "Probabilities do not come from twice the score.",
    "probability-reversed": "Probabilities disagree with the label: the classes are swapped.",
    "rounds-off-by-one": "The number of rounds is off by one.",
    "row-weights": "The given row weights are ignored or misapplied.",
    "samme-term": "SAMME's alpha lacks the term ln(K - 1).",
    "search-unweighted": "The search ignores the weights.",
    "shrinkage": "Shrinkage is ignored, or does not scale all of alpha, in the update too.",
    "starts-from-mean": "The mean is kept apart from the trees. Add it to the first one's leaves.",
    "starts-from-zero": "Shrinkage applies to the mean too. The first tree must carry it unshrunk.",
    "step-range": "The walk has the wrong thresholds: it starts at i = 1, and skips the values.",
    "stops-at-half": "SAMME stops at an error of one half, but chance is 1 - 1/K.",
    "stops-early": "Training stops too early.",
    "tied-vote": "A tied vote does not go to the first class.",
    "ties": "Among tied candidates the first must win; here the last does, or rounding decides.",
    "tiny": "Tiny errors are lost: by subtraction, a floor on weights, or an absolute tolerance.",
    "update-ensemble": "Weights are updated from the ensemble's prediction, not the new stump's.",
    "update-from-start": "The update starts again from the first weights in every round.",
    "weights-unused": "The weights are never updated, or both error and search ignore them.",
    "update-one-side": "With half alpha, the update scales only the wrong (or the right) rows.",
    "update-reversed": "The update's sign is reversed: mistakes lose weight.",
    "vote-unweighted": "The final vote is unweighted: it ignores alpha.",
    "zero-error": "Zero or tiny error is mishandled. Floor it at 1e-16 in alpha, with no epsilon; "
    "keep a perfect stump, then stop.",
    "zero-is-right": "Training stops too early, counting a score of zero as right.",
    "zero-score": "A score of zero (within 1e-12) must give the first class, not 0 or the second.",
}
# Where the spec settles a mistake, if that is not where its symptom shows.
CAUSES = {
    "Update": ("update-", "not-normalised", "weights-unused", "alpha-full-both"),
    "Weighted error": ("error-unweighted", "tiny"),
    "Stumps": ("comparison", "polarity-reversed"),
    "Labels": ("labels",),
    "Midpoints": ("midpoint", "no-constant", "precision"),
    "Grid step": ("grid-range",),
    "Learning-rate step": ("step-range",),
    "Many classes": ("samme-term", "stops-at-half"),
    "Regression": ("not-residuals", "starts-from-"),
    "Draws": ("no-replacement",),
    "Score of zero": ("zero-score",),
}


def _alpha(ratio: Callable[[float], float], factor: float = 0.5, floor: float = 1e-16) -> Json:
    return {
        "alpha": lambda error, shrinkage, k: (
            shrinkage * factor * log(ratio(max(error, floor)) * (k - 1))
        )
    }


def _epsilon(epsilon: float) -> Json:
    return _alpha(lambda error: (1 - error) / (error + epsilon), floor=0)


def _odds(error: float) -> float:
    return (1 - error) / error


def _scaled(weights: Floats, mistakes: Any, if_wrong: float, if_right: float) -> Floats:
    return [w * exp(if_wrong if wrong else if_right) for w, wrong in zip(weights, mistakes)]


def _update(times: float) -> Json:
    """Mistakes gain on the other rows by exp(times * alpha). In the spec, times is 2."""
    return {"update": lambda s: shares(_scaled(s.weights, s.mistakes, times * s.alpha, 0))}


def _by_ensemble(vote_at_zero: int) -> Json:
    def update(step: Step) -> Floats:
        agreements = [
            math.copysign(1, margin)
            if abs(margin) > 1e-12
            else vote_at_zero * (1 if label > 0 else -1)
            for margin, label in zip(step.margins, step.labels)
        ]
        return shares([w * exp(-step.alpha * x) for w, x in zip(step.weights, agreements)])

    return {"update": update}


def _unshrunk(step: Step) -> Floats:
    return shares(_scaled(step.weights, step.mistakes, 2 * step.alpha / step.shrinkage, 0))


def _given(key: str, change: Callable[[Any], Any]) -> Json:
    return {"given": lambda given: {**given, key: change(given[key])} if key in given else given}


def _uniform(weights: Floats) -> Floats:
    return shares([float(weight > 0) for weight in weights])


def _counted(weights: Floats, mistakes: Any) -> float:
    return weighted_error(_uniform(weights), mistakes)


def _flipped(stump: Stump, *_: Any) -> Stump:
    return replace(stump, polarity=-stump.polarity)


def _last_direction(last_feature: bool) -> Json:
    def meant(stump: Stump, judge: StumpJudge, weights: Floats) -> Stump:
        def error(candidate: Stump) -> float:
            return weighted_error(weights, judge.mistakes(candidate))

        feature = len(judge.data.columns) - 1 if last_feature else stump.feature
        last = max(judge.setting.candidates(judge.data.columns[feature]))
        if error(Stump(feature, last, stump.polarity)) > 0.5 + 1e-9:
            raise Fault("threshold", "the last threshold's direction", "the other")
        return stump if error(stump) <= 0.5 else _flipped(stump)

    return {"meant": meant}


def _walk(first: int, beyond: int, skip_values: bool) -> Json:
    def walk(rule: LearningRateStep, column: Floats) -> Floats:
        steps = range(first, rule.n_steps(min(column), max(column)) + beyond)
        found = [rule.position(min(column), i) for i in steps]
        return [threshold for threshold in found if not (skip_values and threshold in column)]

    return {"walk": walk}


def _less_the_mean(residuals: Floats, y: Floats) -> Floats:
    mean = fsum(y) / len(y)
    return [residual - mean for residual in residuals]


def _unguarded_midpoints(_: object, column: Floats) -> Floats:
    values = sorted(set(column))
    return [-math.inf, *(a / 2 + b / 2 for a, b in zip(values, values[1:]))]


# Each mistake's id, with the fields of Theory that it changes.
THEORIES: list[tuple[str, Json]] = [
    ("alpha-full", {"alpha_scale": "full"}),
    ("alpha-half", {"alpha_scale": "half"}),
    ("gini", {"criterion": "gini"}),
    ("entropy", {"criterion": "entropy"}),
    ("comparison-high", {"on_threshold": "high"}),
    ("never-stops", {"stopping": "rounds"}),
    ("precision", {"precision": 32}),
    ("alpha-full-both-sides", _alpha(_odds, 1.0)),
    ("alpha-inverted", _alpha(_odds, -0.5)),
    ("alpha-1-plus-error", _alpha(lambda error: (1 + error) / error)),
    ("alpha-1-plus-error", _alpha(lambda error: (1 - error) / (1 + error))),
    *(("alpha-log-base", _alpha(_odds, 0.5 / log(base))) for base in (10, 2)),
    *(("zero-error", _epsilon(10.0**-power)) for power in (6, 8, 9, 10, 12)),
    ("samme-term", {"alpha": lambda error, shrinkage, _: stump_weight(error, shrinkage)}),
    ("shrinkage", {"alpha": lambda e, s, k: stump_weight(e, s) + 0.5 * log(k - 1)}),
    ("shrinkage", {"update": _unshrunk}),
    ("shrinkage", _given("shrinkage", lambda _: 1.0)),
    ("row-weights", _given("weights", lambda weights: [1 / len(weights)] * len(weights))),
    *(("rounds-off-by-one", _given("rounds", extra.__add__)) for extra in (-1, 1)),
    ("update-one-side", _update(1)),
    ("update-reversed", _update(-2)),
    ("weights-unused", _update(0)),
    ("alpha-full-both-sides", _update(4)),
    ("not-normalised", {"update": lambda s: _scaled(s.weights, s.mistakes, s.alpha, -s.alpha)}),
    ("not-normalised", {"update": lambda s: _scaled(s.weights, s.mistakes, 2 * s.alpha, 0)}),
    *(("update-ensemble", _by_ensemble(vote)) for vote in (-1, 0, 1)),
    (
        "update-ensemble",
        {"update": lambda s: shares([w * exp(-m) for w, m in zip(s.weights, s.margins)])},
    ),
    (
        "update-ensemble",
        {"update": lambda s: shares([w * exp(-s.alpha * m) for w, m in zip(s.weights, s.margins)])},
    ),
    (
        "update-from-start",
        {"update": lambda s: shares(_scaled(s.start, s.mistakes, 2 * s.alpha, 0))},
    ),
    ("search-unweighted", {"search_weights": _uniform}),
    ("error-unweighted", {"error": _counted}),
    ("weights-unused", {"error": _counted, "search_weights": _uniform}),
    ("direction", _last_direction(last_feature=False)),
    ("direction", _last_direction(last_feature=True)),
    ("polarity-reversed", {"meant": _flipped, "used": _flipped}),
    ("features-from-1", {"first_feature": 1}),
    ("one-polarity", {"admits": lambda stump: stump.polarity > 0}),
    ("one-polarity", {"admits": lambda stump: stump.polarity < 0}),
    ("no-constant", {"admits": lambda stump: stump.threshold > -math.inf}),
    *(("comparison", {"high_in_training": p, "high_in_prediction": p}) for p in ([1], [-1])),
    *(("comparison", {"high_in_prediction": p}) for p in ([1], [-1], [1, -1])),
    *(("comparison", {"high_in_training": p}) for p in ([1], [-1], [1, -1])),
    ("midpoint", {"walk": _unguarded_midpoints}),
    ("grid-range", {"grid": lambda grid: grid[1:]}),
    ("grid-range", {"grid": lambda grid: grid[:-1]}),
    ("grid-range", {"grid": lambda grid: grid[1:-1]}),
    ("grid-range", {"grid": lambda grid: grid[2:]}),
    ("grid-range", {"grid": lambda grid: [grid[1] - 2 * (grid[1] - grid[0]), *grid]}),
    *(
        ("step-range", _walk(*ends))
        for ends in ((1, 0, False), (0, 0, False), (1, 1, True), (1, -1, True))
    ),
    ("vote-unweighted", {"says": lambda alphas: [1.0] * len(alphas)}),
    ("last-stump-only", {"says": lambda alphas: [0.0] * (len(alphas) - 1) + [alphas[-1]]}),
    *(("probability-scale", {"sharpness": factor}) for factor in (0.5, 2)),
    ("probability-reversed", {"sharpness": -1}),
    ("not-residuals", {"targets": lambda _, y: y}),
    ("starts-from-mean", {"targets": _less_the_mean, "start": lambda _: 0.0}),
    ("starts-from-zero", {"start": lambda _: 0.0}),
    ("no-replacement", {"draw": lambda draw: range(len(draw))}),
]


def concerns(mistake: str, op: str, given: Json) -> bool:
    """False where the mistake can make no difference, which spares replaying a long run."""
    if kind := {"grid-range": "grid", "step-range": "step", "midpoint": "midpoints"}.get(mistake):
        return bool(given.get("thresholds", {}).get("kind") == kind)
    if mistake.startswith(("vote-", "last-stump", "probability-")):
        return bool(given.get("queries"))
    if mistake.startswith(("not-residuals", "starts-from-")):
        return op == "fit_regression"
    if mistake == "shrinkage":
        return bool(given.get("shrinkage", 1) != 1)
    if mistake == "samme-term":
        return op == "fit_trees"
    needs = {"row-weights": "weights", "no-replacement": "seed", "rounds-off-by-one": "X"}
    return mistake not in needs or needs[mistake] in given
