"""Quicker stand-ins for functions in algorithms/, with the same arguments and the same answers.

A reader can skip this folder, and an embedder can delete it. Each shortcut's file opens with the
reason why it cannot change an answer.
"""

from .cuts import best_cut
from .stumps import search
from .table import Table
from .votes import class_scores, outputs, stump_scores, sums
from .walk import useful_thresholds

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
