"""Trees, and what is built of them: the rest of the boosting family, and bagging."""

from .algorithms.boosting_tree import Round as RegressionRound
from .algorithms.tree import Leaf, Split, Tree
from .library.additive import AdditiveTrees, train_gentle, train_logit, train_real
from .library.classification import (
    BaggedTrees,
    TreeEnsemble,
    boost_trees,
    train_bagging,
    train_trees,
)
from .library.regression import (
    BoostingTree,
    MedianTrees,
    boost_regression,
    train_r2,
    train_regression,
)

__all__ = [
    "AdditiveTrees",
    "BaggedTrees",
    "BoostingTree",
    "Leaf",
    "MedianTrees",
    "RegressionRound",
    "Split",
    "Tree",
    "TreeEnsemble",
    "boost_regression",
    "boost_trees",
    "train_bagging",
    "train_gentle",
    "train_logit",
    "train_r2",
    "train_real",
    "train_regression",
    "train_trees",
]
