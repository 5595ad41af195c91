"""Trees, and what is built of them: many-class AdaBoost, the boosting tree and bagging."""

from .bagging import BaggedTrees, train_bagging
from .regression import BoostingTree, RegressionRound, boost_regression, train_regression
from .samme import TreeEnsemble, boost_trees, train_trees
from .tree import Leaf, Split, Tree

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
