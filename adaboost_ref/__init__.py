"""The reference implementation of AdaBoost.

Read it in this order: stump.py, thresholds.py, search.py, boosting.py, ensemble.py.
"Spec: Name" in a docstring points to that section of the specification in spec/.
"""

from .boosting import Round, boost, normalizer, reweight, stump_weight, train
from .ensemble import Ensemble
from .inputs import InputError
from .search import best_stump, weighted_error
from .stump import Stump
from .thresholds import GridStep, LearningRateStep, Midpoints

__all__ = [
    "Ensemble",
    "GridStep",
    "InputError",
    "LearningRateStep",
    "Midpoints",
    "Round",
    "Stump",
    "best_stump",
    "boost",
    "normalizer",
    "reweight",
    "stump_weight",
    "train",
    "weighted_error",
]
