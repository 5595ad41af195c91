"""Quicker stand-ins for functions in algorithms/, with the same arguments and the same answers.

A reader can skip this folder, and an embedder can delete it. Each shortcut's file opens with the
reason why it cannot change an answer.

stumps.py finds AdaBoost's stump, trees/ finds a tree's cut, and prediction/ runs a model on many
rows. The other files are what they share.
"""

from .prediction.votes import class_scores, outputs, stump_scores, sums
from .stumps import search
from .table import Table
from .thresholds import useful_thresholds
from .trees.cuts import best_cut

__all__ = [
    "Table",
    "best_cut",
    "class_scores",
    "outputs",
    "search",
    "stump_scores",
    "sums",
    "useful_thresholds",
]
