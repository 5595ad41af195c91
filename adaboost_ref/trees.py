"""Trees, and what is built of them: many-class AdaBoost, the boosting tree and bagging."""

from .algorithms.boosting_tree import Round as RegressionRound
from .algorithms.tree import Leaf, Split, Tree
from .library.classification import (
    BaggedTrees,
    TreeEnsemble,
    boost_trees,
    train_bagging,
    train_trees,
)
from .library.regression import BoostingTree, boost_regression, train_regression

__all__ = [
    "BaggedTrees",
    "BoostingTree",
    "Leaf",
    "RegressionRound",
    "Split",
    "Tree",
    "TreeEnsemble",
    "boost_regression",
    "boost_trees",
    "train_bagging",
    "train_regression",
    "train_trees",
]
