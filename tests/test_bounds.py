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
from adaboost_ref.algorithms.impurity import entropy, gini, misclassified, squared_error
from adaboost_ref.speed.blocks import Blocks
from adaboost_ref.speed.totals import Totals
from adaboost_ref.speed.trees import gains, groups, ties

from .support import column

LOST = 0.99 * 2.0**-53  # adding this to 1 changes nothing
GAINED = 1.01 * 2.0**-53  # and adding this adds nearly twice as much
CRITERIA = [
    (gini, 2),
    (gini, 3),
    (entropy, 2),
    (entropy, 3),
    (misclassified, 2),
    (misclassified, 3),
    (squared_error, 3),
]


def root_of(values, targets, weights, impurity):
    """The literal root, and the quick one with its table."""
    X, rows = column(*values), list(range(len(values)))
    problem = tree.Problem(X, targets, weights, impurity, Midpoints())
    table = speed.Table([values])
    return tree.Group(problem, rows), groups.quick_group(tree.Group(problem, rows), table), table


def blocks_of(values, count):
    return Blocks([values], [None], [range(len(values))], [i / count for i in range(1, count)])


def true_gain(group, top):
    literal = tree.Group(group.problem, group.rows)
    if all(group.problem.X[row][0] <= top for row in group.rows):
        return 0.0
    if all(group.problem.X[row][0] > top for row in group.rows):
        return 0.0
    return literal.impurity - tree.cut_at(literal, 0, top).cost()


def surveyed(group, blocks, table):
    """The node, the gains at all its blocks' tops, and all the bounds inside."""
    sums = group.sums(blocks, table)
    node = gains.node_of(group, sums)
    return node, *node.survey(blocks, sums, math.inf)


def shortlist_at(floor, values):
    """One whose floor does not rise."""
    shortlist = ties.Shortlist([values], [None], math.inf, 0.0)
    shortlist.floor = floor
    return shortlist


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_no_cut_in_a_block_beats_its_bound(impurity, n_classes):
    rng, values = random.Random(n_classes), [float(i) for i in range(36)]
    for _ in range(40):
        targets = [k for _ in range(12) for k in [rng.randrange(n_classes)] * 3]
        targets[:n_classes] = range(n_classes)
        weights = [rng.choice([1, 1, 0.01, rng.random()]) for _ in values]
        _, root, table = root_of(values, targets, weights, impurity)
        blocks = blocks_of(values, 6)
        root.sums(blocks, table)
        sides = root.parted([k + 2 * rng.random() for k in targets], n_classes / 2 + 0.5)
        for group in [root, *(side for side in sides if not side.is_pure())]:
            node, tops, insides = surveyed(group, blocks, table)
            for gain, i in tops:
                assert abs(true_gain(group, blocks.blocks[i].top) / node.unit - gain) <= node.doubt
            for bound, i in insides:
                for top in blocks.values(i)[:-1]:
                    assert true_gain(group, top) / node.unit <= bound + node.doubt


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_a_survey_drops_only_what_is_beyond_the_margin(impurity, n_classes):
    rng, values = random.Random(n_classes), [float(i) for i in range(90)]
    targets = [rng.randrange(n_classes) for _ in values]
    _, group, table = root_of(values, targets, [rng.random() for _ in values], impurity)
    blocks = blocks_of(values, 30)
    node, tops, insides = surveyed(group, blocks, table)
    best, _ = max(tops)
    kept = node.survey(blocks, group.sums(blocks, table), 0.9 * best)
    for every, its_kept in zip([tops, insides], kept):
        assert {hope for hope in every if hope[0] > 0.11 * best} <= set(its_kept)


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_a_sweep_notes_every_cut_that_reaches_the_floor(impurity, n_classes):
    rng, values = random.Random(n_classes), [float(i) for i in range(60)]
    for _ in range(12):
        targets = [k for _ in range(10) for k in [rng.randrange(n_classes)] * 6]
        targets[:n_classes] = range(n_classes)
        root, group, table = root_of(values, targets, [rng.random() for _ in values], impurity)
        node = gains.node_of(group, None)
        truth = {top: true_gain(root, top) / node.unit for top in values[:-1]}
        floor = 0.7 * max(truth.values())
        wanted = {top for top, gain in truth.items() if gain > floor + node.doubt}
        shortlist = shortlist_at(floor, values)
        node.sweep(list(range(60)), 0, 0, shortlist)
        assert wanted <= {cut.below for cut in shortlist.survivors()}

        blocks, shortlist = blocks_of(values, 4), shortlist_at(floor, values)
        node, _, insides = surveyed(group, blocks, table)
        for _, i in insides:
            node.sweep(blocks.opened(i), 0, i - 1, shortlist)
        tops = {block.top for block in blocks.blocks}
        assert wanted - tops <= {cut.below for cut in shortlist.survivors()}


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
def test_the_doubt_covers_weights_that_the_sums_lose(impurity, n_classes):
    values = [0.0] * 3001 + [1.0] * n_classes
    targets = [0] * 3001 + [0, *range(1, n_classes)]
    weights = [1.0] + [LOST] * 3000 + [1e-3] + [1.0] * (n_classes - 1)
    root, group, _ = root_of(values, targets, weights, impurity)
    node, shortlist = gains.node_of(group, None), shortlist_at(-math.inf, values)
    node.sweep(list(range(len(values))), 0, 0, shortlist)
    (cut,) = shortlist.survivors()
    assert abs(cut.gain - true_gain(root, 0.0) / node.unit) <= node.doubt


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
@pytest.mark.parametrize("second, n_lost", [(0.25, 0), (1.0, 3000)])
def test_the_doubt_covers_a_side_that_rounds_to_no_weight(impurity, n_classes, second, n_lost):
    light = [LOST] * n_lost + [GAINED] * 3200
    values = [0.0] * n_classes + [i + 1.0 for i in range(len(light))]
    targets = [*range(n_classes)] + [1] * n_lost + [0] * 3200
    weights = [1.0, second, 0.25][:n_classes] + light
    _, group, _ = root_of(values, targets, weights, impurity)
    node, shortlist = gains.node_of(group, None), shortlist_at(-math.inf, values)
    node.sweep(list(range(len(values))), 0, 0, shortlist)
    most = 40 * sum(light)  # more than so light a side can gain
    assert all(abs(cut.gain) <= most + node.doubt for cut in shortlist.survivors())
    assert len(shortlist.survivors()) == len(light)


def test_the_doubt_covers_a_mean_that_is_rounded():
    values, targets = [0.0, 1.0, 2.0], [2.0**40, 2.0**40 + 1, 2.0**40 + 3]
    _, group, _ = root_of(values, targets, [1.0] * 3, squared_error)
    node, shortlist = gains.node_of(group, None), shortlist_at(-math.inf, values)
    node.sweep([0, 1, 2], 0, 0, shortlist)
    assert [cut.gain for cut in shortlist.survivors()] == pytest.approx(
        [8 / 3, 25 / 6], abs=node.doubt
    )


@pytest.mark.parametrize("impurity, n_classes", CRITERIA)
@pytest.mark.parametrize("is_root", [True, False])
def test_the_doubt_of_a_remainder_covers_what_the_whole_lost(impurity, n_classes, is_root):
    """A heavy row swallows the featherweights in each block. Without it, they decide the gain.

    No block is common enough to be found by the built-in sum, which loses less from Python 3.12.
    """
    values = [float(i % 6) for i in range(2407)] + [6.0] * n_classes
    targets = [0] * 2407 + [*range(n_classes)]
    weights = [1.0] * 6 + [LOST] * 2400 + [1e-4] * (1 + n_classes)
    rows = range(len(values))
    if not is_root:
        values, targets, weights = [*values, 6.0], [*targets, 0], [*weights, 0.0]
    problem = tree.Problem(column(*values), targets, weights, impurity, Midpoints())
    table, blocks = speed.Table([values]), blocks_of(values, 8)
    whole = groups.quick_group(tree.Group(problem, rows), table)
    whole_error = whole.sums(blocks, table).error
    heavy, rest = whole.parted(rows, 5)
    node, tops, _ = surveyed(rest, blocks, table)
    _, weight, error = rest.sums(blocks, table)
    assert 1000 * LOST < abs(weight - rest.weight) <= whole_error
    assert node.doubt >= error >= whole_error + heavy.sums(blocks, table).error
    for gain, i in tops:
        assert abs(true_gain(rest, blocks.blocks[i].top) / node.unit - gain) <= node.doubt


def test_the_doubt_of_a_remainder_covers_an_outlier_that_has_left():
    rng, values = random.Random(0), [float(i) for i in range(40)]
    targets = [1e12] + [rng.random() for _ in range(39)]
    _, whole, table = root_of(values, targets, [1.0] * 40, squared_error)
    blocks = blocks_of(values, 5)
    whole.sums(blocks, table)
    _, rest = whole.parted(values, 0)
    node, tops, _ = surveyed(rest, blocks, table)
    for gain, i in tops:
        assert abs(true_gain(rest, blocks.blocks[i].top) - gain) <= node.doubt


@pytest.mark.parametrize("impurity", [squared_error, entropy])
@pytest.mark.parametrize("n_targets", [2, 3, 6])
@pytest.mark.parametrize("offset", [0, 2.0**53 - 9])
def test_the_tolerance_is_never_above_its_bound(impurity, n_targets, offset):
    rng, values = random.Random(n_targets), [float(k) for k in range(n_targets)]
    for _ in range(200):
        weights = [rng.random() ** rng.choice([1, 9]) for _ in values]
        root, group, table = root_of(values, [offset + k for k in values], weights, impurity)
        group.sums(blocks_of(values, 2), table)
        assert group.most_tolerance() >= tree.tolerance(root)


def test_the_centre_lies_among_the_targets_however_its_sum_rounds():
    targets = [2.0**52 + 5 + i % 3 for i in range(1000)]
    _, group, _ = root_of([0.0] * 1000, targets, [1.0] * 1000, squared_error)
    assert min(targets) <= group.centre <= max(targets)


def test_gini_for_many_classes_stays_under_its_bound():
    rng = random.Random(0)
    for _ in range(600):
        totals = [10 ** -(2 * rng.random()) for _ in range(3)]
        node = gains.node_of(root_of([0.0, 1.0, 2.0], [0, 1, 2], totals, gini)[1], None)
        first = [total * rng.random() ** rng.choice([1, 9]) for total in totals]
        last = [x + (total - x) * rng.random() ** 3 for x, total in zip(first, totals)]
        bound = node.bound(first, last, node.gain(first), node.gain(last))
        assert max(map(node.gain, product(*zip(first, last)))) <= bound


def test_ginis_bound_holds_where_a_light_pure_side_takes_in_a_little_of_every_class():
    labels = list(range(16))
    node = gains.node_of(root_of(labels, labels, [1.0] * 16, gini)[1], None)
    first = [0.1] + [0.0] * 15
    last = [weight + 0.02 for weight in first]
    inside = [0.12, *first[1:]]
    assert node.gain(inside) <= node.bound(first, last, node.gain(first), node.gain(last))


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


def test_carried_totals_allow_for_what_the_visited_rows_lose():
    n = 2000
    totals = Totals(blocks_of([float(i // 300) for i in range(n)], 8), range(n))
    totals.restart([1e-30] * n)
    weights = [1.0] + [LOST] * 299 + [1e-30] * (n - 300)
    totals.scale(weights, 1.0, range(300))
    assert 200 * LOST < abs(Fraction(totals.running[-1]) - exact_total(weights)) <= totals.error


@pytest.mark.parametrize("drift", [3 * 2.0**-53, -3 * 2.0**-53, 1e-12, -1e-12])
def test_a_row_that_strays_from_the_factor_is_visited_or_allowed_for(drift):
    blocks = Blocks([[0.0] * 5], [None], [range(5)], [0.5])
    totals, weights = Totals(blocks, range(5)), [1.5, 1e-9, 1e-9, 1e-9, 1e-9]
    for _ in range(100):
        totals.follow(weights)
        assert abs(Fraction(totals.running[-1]) - exact_total(weights)) <= totals.error
        weights = [weights[0] + weights[0] * drift, *weights[1:]]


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
    shortlist = ties.Shortlist([], [None], tolerance=10, doubt=1)
    for below, gain in enumerate([87.9, 88, 100]):
        shortlist.note(0, below, below + 1, gain)
    assert [cut.gain for cut in shortlist.survivors()] == [88, 100]


@pytest.mark.parametrize("offset", [0, 1e9])
def test_splits_at_the_very_edge_of_the_tolerance_fall_as_the_definition_rounds(offset):
    rng, X = random.Random(0), column(0, 1, 2, 3)
    for _ in range(40):
        a, b = rng.random(), rng.random() / 100
        y = [offset + a, offset, offset + b, offset + b - a]
        problem = tree.Problem(X, y, [1.0] * 4, squared_error, Midpoints())
        light, heavy = 1.0, 1.001  # the last row's weight, on either side of where the cut moves
        while heavy - light > 2.0**-52:
            middle = (light + heavy) / 2
            group = tree.Group(problem._replace(weights=[1.0, 1.0, 1.0, middle]), range(4))
            expected = tree.best_cut(group).threshold
            if heavy - light < 1e-14:
                assert speed.best_cut(group).threshold == expected
            light, heavy = (middle, heavy) if expected < 1 else (light, middle)
