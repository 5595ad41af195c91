"""The weak classifier: one question about one feature."""

from collections.abc import Sequence
from dataclasses import dataclass

Row = Sequence[float]


@dataclass(frozen=True)
class Stump:
    """Votes `polarity` above the threshold, and the opposite on it or below. Spec: Stumps.

    >>> stump = Stump(feature=0, threshold=2.5, polarity=-1)
    >>> stump.vote([2.0]), stump.vote([2.5]), stump.vote([3.0])
    (1, 1, -1)
    """

    feature: int
    threshold: float
    polarity: int

    def vote(self, row: Row) -> int:
        return self.polarity if row[self.feature] > self.threshold else -self.polarity

    def mistakes(self, X: Sequence[Row], y: Sequence[int]) -> list[bool]:
        """For each row, whether the vote differs from its label, -1 or +1."""
        return [self.vote(row) != label for row, label in zip(X, y)]
