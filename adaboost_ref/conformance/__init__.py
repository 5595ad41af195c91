"""Tell another AdaBoost what it gets wrong: on the test vectors, or on its own data."""

from .audit import Audit, audit
from .checker import check
from .report import Report
from .theory import Conventions
from .vectors import load_vectors

__all__ = ["Audit", "Conventions", "Report", "audit", "check", "load_vectors"]
