"""A tree in words."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..algorithms.tree import Leaf, Split, Tree

Question = Callable[[int, float], str]  # from a feature and a threshold; or "always" or "never"
Answer = Callable[[float], str]


class Rules:
    """Leaves out every question that cannot change the answer."""

    def __init__(self, tree: Tree, question: Question, answer: Answer) -> None:
        self.question, self.answer = question, answer
        self.nodes = list(tree.nodes)
        for i, node in reversed(list(enumerate(tree.nodes))):  # children follow their parents
            if isinstance(node, Split):
                low, high, words = self.nodes[node.low], self.nodes[node.high], self.ask(node)
                if words == "always" or low == high:
                    self.nodes[i] = high
                elif words == "never":
                    self.nodes[i] = low

    def ask(self, split: Split) -> str:
        return self.question(split.feature, split.threshold)

    def top(self) -> tuple[str, str, str]:
        """The first question, and what follows on either side."""
        root = self.nodes[0]
        if isinstance(root, Leaf):
            return "always", self.answer(root.value), ""
        return self.ask(root), self._brief(root.high), self._brief(root.low)

    def _brief(self, i: int) -> str:
        node = self.nodes[i]
        return self.answer(node.value) if isinstance(node, Leaf) else f"({self.ask(node)} ...)"

    def lines(self) -> Iterator[str]:
        waiting = [(0, "", "")]  # a node, its indent, and the words before it
        while waiting:
            i, indent, start = waiting.pop()
            node = self.nodes[i]
            if isinstance(node, Leaf):
                yield f"{indent}{start or 'always '}{self.answer(node.value)}"
            elif all(isinstance(self.nodes[k], Leaf) for k in (node.low, node.high)):
                high, low = self._brief(node.high), self._brief(node.low)
                yield f"{indent}{start}if {self.ask(node)} then {high} else {low}"
            else:
                yield f"{indent}{start}if {self.ask(node)}"
                waiting += [(node.low, indent + "  ", "else "), (node.high, indent + "  ", "then ")]
