"""The claims that the shortcuts rest on, each on input that comes close to its limit.

Loosen a bound, or cut an allowance for rounding to a thousandth, and one of these fails.
"""

import math
import random
from fractions import Fraction
from itertools import product

import pytest

from adaboost_ref import Midpoints, speed
from adaboost_ref.algorithms import adaboost, tree
from adaboost_ref.speed.blocks import Blocks
from adaboost_ref.speed.totals import Totals
from adaboost_ref.speed.trees import cuts, gains, groups, ties

from .support import column

LOST = 0.99 * 2.0**-53  # adding this to 1 changes nothing
CRITERIA = [
    (tree.gini, 2),
    (tree.gini, 3),
    (tree.entropy, 2),
    (tree.entropy, 3),
    (tree.misclassified, 2),
    (tree.misclassified, 3),
    (tree.squared_error, 3),
]


def root_of(values, targets, weights, impurity):
    """The literal root, and the quick one with its table."""
    X, rows = column(*values), list(range(len(values)))
    problem = tree.Problem(X, targets, weights, impurity, Midpoints())
    table = speed.Table([values])
    return tree.Group(problem, rows), groups.quick_group(tree.Group(problem, rows), table), table


def true_gain(root, top):
    return root.impurity - tree.cut_at(root, 0, top).cost()


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_no_cut_in_a_block_beats_its_bound(impurity, n_classes):
    rng, values = random.Random(n_classes), [float(i) for i in range(36)]
    for _ in range(60):
        targets = [k for _ in range(12) for k in [rng.randrange(n_classes)] * 3]
        targets[:n_classes] = range(n_classes)
        weights = [rng.choice([1, 1, 0.01, rng.random()]) for _ in values]
        root, group, table = root_of(values, targets, weights, impurity)
        blocks = Blocks([values], [None], [range(36)], [i / 6 for i in range(1, 6)])
        node = gains.node_of(group, blocks)
        for i, bound in zip(list(blocks.loose), node.survey(blocks, table).bounds):
            for top in blocks.values(i)[:-1]:
                assert true_gain(root, top) / node.unit <= bound + node.doubt


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_a_sweep_notes_every_cut_that_reaches_the_floor(impurity, n_classes):
    rng, values = random.Random(n_classes), [float(i) for i in range(60)]
    for _ in range(12):
        targets = [k for _ in range(10) for k in [rng.randrange(n_classes)] * 6]
        targets[:n_classes] = range(n_classes)
        root, group, table = root_of(values, targets, [rng.random() for _ in values], impurity)
        node = gains.node_of(group, None)
        truth = {top: true_gain(root, top) / node.unit for top in values[:-1]}
        floor, noted = 0.7 * max(truth.values()), []

        def note(below, above, gain, floor=floor, noted=noted):
            noted.append(below)
            return floor

        wanted = {top for top, gain in truth.items() if gain > floor + node.doubt}
        node.sweep_all(list(range(60)), values, floor, note)
        assert wanted <= set(noted)
        noted.clear()
        blocks = Blocks([values], [None], [range(60)], [0.25, 0.5, 0.75])
        node.survey(blocks, table)
        for i in list(blocks.loose):
            node.sweep_block(i, blocks.opened(i), values, floor, note)
        assert wanted <= {*noted, *(block.top for block in blocks.blocks)}


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_the_doubt_covers_weights_that_the_sums_lose(impurity, n_classes):
    values = [0.0] * 3001 + [1.0] * n_classes
    targets = [0] * 3001 + [0, *range(1, n_classes)]
    weights = [1.0] + [LOST] * 3000 + [1e-3] + [1.0] * (n_classes - 1)
    root, group, _ = root_of(values, targets, weights, impurity)
    node, noted = gains.node_of(group, None), []
    node.sweep_all(list(range(len(values))), values, -math.inf, lambda *x: noted.append(x) or 0)
    ((_, _, gain),) = noted
    assert abs(gain - true_gain(root, 0.0) / node.unit) <= node.doubt


def test_gini_for_many_classes_stays_under_its_bound_and_within_its_safe_distance():
    rng = random.Random(0)
    for _ in range(600):
        totals = [10 ** -(2 * rng.random()) for _ in range(3)]
        node = gains.node_of(root_of([0.0, 1.0, 2.0], [0, 1, 2], totals, tree.gini)[1], None)
        first = [total * rng.random() for total in totals]
        last = [x + (total - x) * rng.random() ** 3 for x, total in zip(first, totals)]
        bound = node.bound(first, last, node.gain(first), node.gain(last))
        assert max(map(node.gain, product(*zip(first, last)))) <= bound
        floor = 1.1 * node.gain(first)
        distance = node.safe_distance(first, node.gain(first), floor)
        for k in range(3):
            moved = first.copy()
            moved[k] = min(totals[k], first[k] + distance)
            assert node.gain(moved) <= floor


def exact_total(weights):
    return sum(map(Fraction, weights))


def test_carried_totals_stay_within_their_error():
    n = 2000
    blocks = Blocks([[float(i > n - 9) for i in range(n)]], [None], [range(n)], [0.5])
    totals, weights = Totals(blocks, range(n)), [1.0] + [LOST] * (n - 1)
    for step in range(12):
        totals.follow(weights)
        assert abs(Fraction(totals.running[-1]) - exact_total(weights)) <= totals.error
        weights = [w * 1.7 for w in weights]
        weights[0] *= 1 + 1e-11 if step < 6 else 1e-3  # a near miss of the factor, then a plunge


@pytest.mark.parametrize("drift", [3 * 2.0**-53, -3 * 2.0**-53, 1e-12, -1e-12])
def test_a_row_that_strays_from_the_factor_is_visited_or_allowed_for(drift):
    blocks = Blocks([[0.0] * 5], [None], [range(5)], [0.5])
    totals, weights = Totals(blocks, range(5)), [1.5, 1e-9, 1e-9, 1e-9, 1e-9]
    for _ in range(100):
        totals.follow(weights)
        assert abs(Fraction(totals.running[-1]) - exact_total(weights)) <= totals.error
        weights = [weights[0] + weights[0] * drift, *weights[1:]]


def test_a_remainder_inherits_the_error_of_the_whole():
    values = [0.0] * 1001 + [1.0] * 1002
    weights = [1.0] + [LOST] * 1000 + [1e-4 * LOST] * 1000 + [1e-4, 1e-4]
    order = [0, *range(1001, 2003), *range(1, 1001)]
    targets = [0] * 2002 + [1]
    _, group, _ = root_of(
        [values[i] for i in order], targets, [weights[i] for i in order], tree.gini
    )
    blocks = Blocks([[values[i] for i in order]], [None], [range(2003)], [0.5])
    group.sums(blocks)
    _, high = group.parted(range(2003), 0)
    running, error = high.sums(blocks)
    assert abs(Fraction(running[0][-1]) - Fraction(high.tally[0])) <= error
    assert gains.node_of(high, blocks).doubt >= error


def test_a_near_tie_is_kept_when_the_sums_are_made_exact():
    X, y = column(*range(400)), [(-1) ** i for i in range(400)]
    for excess in (1e-10, 3e-10):  # the errors are near 200, so the first is within the tolerance
        weights = [1.0] * 398 + [1 + excess, 1.0]
        found = speed.search(X, y, weights, Midpoints())
        assert found == adaboost.literal_search(X, y, weights, Midpoints())


def test_weights_lost_to_rounding_still_decide_between_two_stumps():
    """Feature 0 errs on the featherweights too, but its running sums swallow them."""
    X = [[0, 0], [0, 0], [1, 1], [1, 0]] + [[0, 1]] * 40_000
    y = [-1, 1, 1, -1] + [1] * 40_000
    weights = [4.0, 1.0, 4.0, 1e-30] + [LOST] * 40_000
    for rows in (X, [row[::-1] for row in X]):
        assert speed.search(rows, y, weights, Midpoints()) == adaboost.literal_search(
            rows, y, weights, Midpoints()
        )


def test_only_a_sure_tie_is_taken_without_exact_sums():
    def places(gains, doubt):
        near = [ties.Candidate(j, 0.0, 1.0, gain) for j, gain in enumerate(gains)]
        return [cut.feature for cut in ties.contenders(near, 10, doubt)]

    assert places([92, 100], 1) == [0]
    assert places([91.9, 100], 1) == places([88, 100], 1) == [0, 1]
    assert places([87.9, 100], 1) == [1]


def test_the_shortlist_keeps_whatever_may_tie():
    _, group, _ = root_of([0.0, 1.0], [0, 1], [1.0, 1.0], tree.gini)
    node = gains.node_of(group, None)
    node.doubt = 1.0
    shortlist = cuts.Shortlist(node, 10)
    shortlist.turn_to(0, None)
    for below, gain in enumerate([87.9, 88, 100]):
        shortlist.note(below, below + 1, gain)
    assert [cut.gain for cut in shortlist.survivors()] == [88, 100]


@pytest.mark.parametrize("offset", [0, 1e9])
def test_splits_at_the_very_edge_of_the_tolerance_fall_as_the_definition_rounds(offset):
    rng, X = random.Random(0), column(0, 1, 2, 3)
    for _ in range(40):
        a, b = rng.random(), rng.random() / 100
        y = [offset + a, offset, offset + b, offset + b - a]
        problem = tree.Problem(X, y, [1.0] * 4, tree.squared_error, Midpoints())
        light, heavy = 1.0, 1.001  # the last row's weight, on either side of where the cut moves
        while heavy - light > 2.0**-52:
            middle = (light + heavy) / 2
            group = tree.Group(problem._replace(weights=[1.0, 1.0, 1.0, middle]), range(4))
            expected = tree.best_cut(group).threshold
            if heavy - light < 1e-14:
                assert speed.best_cut(group).threshold == expected
            light, heavy = (middle, heavy) if expected < 1 else (light, middle)
