"""Send all the rows down a tree at once. A set of rows is an integer, with a bit for each row.

A value is above a feature's k-th threshold, counting from 0, if more than k thresholds are below
it. That count is its rank. Ranks are whole numbers, so comparing them a bit at a time is exact.
"""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat

from ...algorithms.adaboost import Floats
from ...algorithms.tree import Leaf, Split, Tree

# For each bit of a byte, a table that turns the byte into the digit "0" or "1".
DIGITS = [bytes(ord("0") + (byte >> bit & 1) for byte in range(256)) for bit in range(8)]


class Masks:
    def __init__(self, trees: Sequence[Tree], columns: Sequence[Floats]) -> None:
        self.n_rows = len(columns[0])
        self.zeros = int.from_bytes(b"0" * self.n_rows, "big")
        found = defaultdict(set)
        for tree in trees:
            for node in tree.nodes:
                if isinstance(node, Split):
                    found[node.feature].add(node.threshold)
        self.thresholds = {feature: sorted(each) for feature, each in found.items()}
        self.planes = {feature: self._planes(feature, columns[feature]) for feature in found}

    def _planes(self, feature: int, column: Floats) -> list[int]:
        """For each bit of a rank, lowest first, the rows that have it."""
        thresholds = self.thresholds[feature]
        ranks = struct.pack(f"<{self.n_rows}I", *map(bisect_left, repeat(thresholds), column))
        bits = range(len(thresholds).bit_length())
        return [int(ranks[bit // 8 :: 4].translate(DIGITS[bit % 8]), 2) for bit in bits]

    def above(self, split: Split) -> int:
        k, rows = bisect_left(self.thresholds[split.feature], split.threshold), 0
        for plane in self.planes[split.feature]:
            if k & 1:
                rows &= plane
            else:
                rows |= plane
            k >>= 1
        return rows

    def codes(self, tree: Tree, code_of: dict[float, int]) -> int:
        """A byte for each row: the code, below 256, of the value in its leaf."""
        by_code: dict[int, int] = defaultdict(int)
        waiting = [(tree.nodes[0], 2**self.n_rows - 1)]
        while waiting:
            node, rows = waiting.pop()
            if isinstance(node, Leaf):
                by_code[code_of[node.value]] |= rows
            elif rows:
                high = rows & self.above(node)
                waiting += [(tree.nodes[node.low], rows ^ high), (tree.nodes[node.high], high)]
        codes = 0
        for bit in range(max(by_code).bit_length()):
            rows = sum(each for code, each in by_code.items() if code >> bit & 1)
            digits = format(rows, f"0{self.n_rows}b").encode()
            codes |= (int.from_bytes(digits, "big") ^ self.zeros) << bit
        return codes
