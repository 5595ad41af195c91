"""For each op, follow the program's own path and find the first thing that is wrong."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import fsum, isinf
from operator import mul, ne
from typing import Any

from ...algorithms import bagging, boosting_tree, r2, samme
from ...algorithms.adaboost import TOLERANCE, Floats, add_vote, weighted_error, why_stop
from ...algorithms.bagging import out_of_bag_error, seeded_draws
from ...algorithms.tree import Tree
from ...jsonform import member
from ...library import quick
from ...library.additive import trees_of
from ...library.dataset import regression_data
from ...library.inputs import InputError, brief
from ...library.methods import METHODS
from ..protocol.results import read_stump
from .fault import Fault, compare
from .replay import Case, Replay
from .stumps import predicting_tree
from .theory import Step, Theory
from .thresholds import Setting
from .trees import NumberJudge, TreeJudge

RUNS_ON = {"perfect_stump": "zero-error", "zero_training_error": "never-stops", "rounds": ""}


def judge(case: Case, theory: Theory) -> Fault | None:
    replay = Replay(case, theory)
    try:
        if case.invalid:
            replay.must_reject(case.invalid)
        elif case.op in ("fit", "fit_trees"):  # which may rightly find nothing to boost
            _fit(replay)
        else:
            replay.must_answer()
            OPS[case.op](replay)
        return None
    except Fault as found:
        fault = found
    except (ArithmeticError, ValueError, StopIteration) as error:
        if not isinstance(error, InputError) and theory == Theory():
            raise  # only a departure from the spec has an excuse for breaking the arithmetic
        fault = Fault("reply", "what the protocol describes", str(error))
    fault.round = replay.round
    return fault


def _fit(replay: Replay) -> None:
    setting, theory, given = replay.setting(), replay.theory, replay.input
    data, voters = setting.data, replay.voter_judge(setting)
    replay.round = 1
    if theory.precision == 32 and any(map(isinf, chain(*data.columns))):
        if theory.declared.precision == 64 and "rejected" not in replay.case.reply:
            raise OverflowError  # so this reply says nothing about a suspected cast
        return replay.must_reject("a value beyond 32 bits")
    if not setting.has_threshold():
        return replay.must_reject("no threshold in any feature")
    chance = 1 - 1 / len(data.classes) - TOLERANCE
    stop_early = given.get("stop_early", True) and theory.stopping == "spec"
    weights, stop = data.weights, "" if given["rounds"] else "rounds"
    margins: Floats = [0.0] * len(weights)
    trees: list[Tree] = []
    alphas: list[float] = []
    for record in replay.rounds() if "result" in replay.case.reply else ():
        if stop:
            said = len(replay.result["rounds"])
            raise Fault("number of rounds", f"{len(trees)} ({stop})", said, RUNS_ON[stop])
        tree, mistakes = voters.check(record, weights)
        if (error := theory.error(weights, mistakes)) >= chance:
            raise Fault("stop", f"no round: error {error:.12g} is chance", "a round", "chance")
        trees.append(tree)
        alphas.append(alpha := theory.alpha(error, replay.shrinkage, len(data.classes)))
        two = len(data.classes) == 2
        margins = add_vote(margins, mistakes, alpha) if two else _leads(setting, trees, alphas)
        step = Step(
            weights, mistakes, error, alpha, replay.shrinkage, data.weights, margins, data.labels
        )
        weights = replay.check_numbers(record, step)
        if "training_error" in record:
            wrong = weighted_error(data.weights, [margin <= TOLERANCE for margin in margins])
            compare(record, "training_error", wrong, replay.tolerance)
        stop = why_stop(error, margins, stop_early, last_round=len(trees) == given["rounds"])
    if not stop:  # then only chance can have ended it
        replay.round, stop = len(trees) + 1, "no_better_than_chance"
        error = theory.error(weights, voters.best(theory.search_weights(weights))[1])
        if error < chance - replay.tolerance * replay.single:
            sign = _why_it_stopped(error, margins if trees else [])
            replay.must_answer(sign)
            expected = f"more, for the next has error {error:.12g}"
            raise Fault("number of rounds", expected, len(trees), sign or "stops-early")
        if not trees:
            return replay.must_reject("no stump beats chance", "chance")
    replay.must_answer()
    replay.round = None
    if replay.result.get("stop_reason", stop) != stop:
        raise Fault("stop_reason", stop, brief(replay.result["stop_reason"]))
    replay.check_vote(trees, alphas, data.classes, len(data.columns))


def _leads(setting: Setting, trees: Sequence[Tree], alphas: Floats) -> Floats:
    """By how much each row's own class leads the others."""
    data = setting.data
    class_scores = quick.class_scores if setting.is_audit else samme.class_scores
    table = class_scores(trees, alphas, len(data.classes), data.X)
    return [samme.lead(scores, label) for scores, label in zip(table, data.labels)]


def _why_it_stopped(next_error: float, margins: Floats) -> str:
    if next_error == 0:
        return "zero-error"
    if next_error >= 0.5 - TOLERANCE:
        return "stops-at-half"
    return "zero-is-right" if margins and abs(min(margins)) <= TOLERANCE else ""


def _search(replay: Replay) -> None:
    setting = replay.setting()
    _, mistakes = replay.voter_judge(setting).check(replay.result, setting.data.weights)
    error = replay.theory.error(setting.data.weights, mistakes)
    compare(replay.result, "error", error, replay.tolerance, replay.tiny)


def _update(replay: Replay) -> None:
    member(replay.result, "weights")
    weights, y = replay.input["weights"], replay.input["y"]
    mistakes = list(map(ne, y, replay.input["votes"]))
    error = replay.theory.error(weights, mistakes)
    alpha = replay.theory.alpha(error, replay.shrinkage, 2)
    margins = add_vote([0.0] * len(y), mistakes, alpha)
    step = Step(weights, mistakes, error, alpha, replay.shrinkage, weights, margins, y)
    replay.check_numbers(replay.result, step)


def _predict(replay: Replay) -> None:
    steps, classes = replay.input["rounds"], replay.input["classes"]
    width = len(replay.input["queries"][0])
    trees = [predicting_tree(read_stump(step, classes, width), replay.theory) for step in steps]
    replay.check_vote(trees, [step["alpha"] / replay.scale for step in steps], classes, width)


def _fit_regression(replay: Replay) -> None:
    given = replay.input
    setting = replay.setting(regression_data(given["X"], given["y"], given.get("weights")))
    data, y = setting.data, setting.data.targets
    size = max(map(abs, y))
    voters = NumberJudge(setting, given["depth"], size)
    residuals = y
    trees: list[Tree] = []
    for record in replay.rounds(given["rounds"]):
        voters.targets = replay.theory.targets(residuals, y)
        start = 0.0 if trees else replay.theory.start(fsum(map(mul, data.weights, y)))
        voters.leaf_rule = partial(
            boosting_tree.shrunk_mean, shrinkage=replay.shrinkage, start=start
        )
        trees.append(voters.check(record, data.weights)[0])
        residuals = [r - trees[-1].vote(row) for r, row in zip(residuals, data.X)]
        compare(record, "residuals", residuals, replay.tolerance, size)
    expected = boosting_tree.predict(trees, replay.queries(len(data.columns)))
    member(replay.result, "predictions")
    compare(replay.result, "predictions", expected, replay.tolerance, size)


def _fit_bagging(replay: Replay) -> None:
    setting, given = replay.setting(), replay.input
    voters = TreeJudge(setting, given["depth"], given["criterion"])
    data, n_rows = setting.data, len(given["X"])
    draws = given.get("draws") or list(seeded_draws(n_rows, given["size"], given["seed"]))
    steps = []
    for record, draw in zip(replay.rounds(len(draws)), draws):
        if isinstance(record, dict) and (said := record.get("draw", draw)) != draw:
            distinct = isinstance(said, list) and len(set(map(str, said))) == len(said)
            raise Fault("draw", str(draw), str(said)[:200], "no-replacement" if distinct else "")
        copies = [float(replay.theory.draw(draw).count(row)) for row in range(n_rows)]
        tree, _ = voters.check(record, copies)
        left_out = {i: tree.vote(row) for i, row in enumerate(data.X) if not copies[i]}
        steps.append(bagging.Round(tree, left_out))
    trees, queries = [step.tree for step in steps], replay.queries(len(data.columns))
    votes = samme.class_scores(trees, [1.0] * len(trees), len(data.classes), queries)
    replay.check_labels(votes, data.classes, "tied-vote")
    oob_error = out_of_bag_error(steps, data.labels)
    if oob_error is not None:
        compare(replay.result, "oob_error", oob_error, replay.tolerance)
    elif replay.result.get("oob_error") is not None:
        raise Fault("oob_error", "null", brief(replay.result["oob_error"]))


def _fit_additive(replay: Replay) -> None:
    setting, given, op = replay.setting(), replay.input, replay.case.op
    data, rounds = setting.data, given["rounds"]
    judge: Any = NumberJudge(setting, given["depth"], 1.0)
    kind: Any = METHODS[op.removeprefix("fit_")].model
    steps = kind.run(setting.X, data, rounds, replay.shrinkage, judge)
    trees: list[Any] = []
    for record in replay.rounds(rounds):
        judge.records = iter(_trees_in(record, len(data.classes)))
        step = next(steps)
        trees += trees_of(step)
        if hasattr(step, "weights"):
            compare(record, "normalizer", step.normalizer, replay.tolerance, 0)
            compare(record, "weights", step.weights, replay.tolerance, replay.tiny)
    model = kind.of(data, trees)
    queries = replay.queries(model.width)
    chances = [model.probabilities([row])[0] for row in queries]  # singly, by the definitions
    compare(replay.result, "scores", [model.scores([row])[0] for row in queries], replay.tolerance)
    replay.check_labels(chances, data.classes, "zero-score")
    compare(replay.result, "probabilities", chances, replay.tolerance)


def _trees_in(record: Any, n_classes: int) -> list[Any]:
    if n_classes == 2:
        return [record]
    trees = member(record, "trees", list)
    if len(trees) != n_classes:
        raise Fault("reply", f"{n_classes} trees, one for each class", len(trees))
    return [{"tree": tree} for tree in trees]


def _fit_r2(replay: Replay) -> None:
    given = replay.input
    setting = replay.setting(regression_data(given["X"], given["y"], given.get("weights")))
    y, weights, size = setting.data.targets, setting.data.weights, max(map(abs, given["y"]))
    judge: Any = NumberJudge(setting, given["depth"], size)
    run = r2.boost(setting.X, y, weights, given["rounds"], replay.shrinkage, judge, given["loss"])
    steps: list[r2.Round] = []
    for record in replay.rounds():
        judge.records = iter([record])
        step = next(run, None)
        if step is None:
            raise Fault("number of rounds", len(steps), len(replay.result["rounds"]))
        steps.append(step)
        compare(record, "error", step.error, replay.tolerance, replay.tiny)
        member(record, "alpha")
        compare(record, "alpha", step.alpha, replay.tolerance)
        compare(record, "weights", step.weights, replay.tolerance, replay.tiny)
    if next(run, None):
        raise Fault("number of rounds", "more", len(steps))
    queries, alphas = replay.queries(len(setting.data.columns)), [step.alpha for step in steps]
    stop_reason = steps[-1].stop_reason or "no_better_than_chance"
    if replay.result.get("stop_reason", stop_reason) != stop_reason:
        raise Fault("stop_reason", stop_reason, replay.result["stop_reason"])
    medians = [r2.median([step.tree.vote(row) for step in steps], alphas) for row in queries]
    member(replay.result, "predictions")
    compare(replay.result, "predictions", medians, replay.tolerance, size)


OPS = {
    "fit_regression": _fit_regression,
    "fit_bagging": _fit_bagging,
    "fit_real": _fit_additive,
    "fit_gentle": _fit_additive,
    "fit_logit": _fit_additive,
    "fit_r2": _fit_r2,
    "search": _search,
    "update": _update,
    "predict": _predict,
}
