"""Tell another AdaBoost what it gets wrong: by probing it, on the vectors, or on its own data."""

from .audit import Audit, audit
from .checker import check
from .diagnosis import diagnose
from .findings import Diagnosis
from .report import Report
from .theory import Conventions
from .vectors import load_vectors

__all__ = [
    "Audit",
    "Conventions",
    "Diagnosis",
    "Report",
    "audit",
    "check",
    "diagnose",
    "load_vectors",
]
