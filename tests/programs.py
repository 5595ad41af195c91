"""AdaBoost as people write it: a choice of conventions, with perhaps a bug on top."""

import math
import random
from dataclasses import dataclass


@dataclass
class Program:
    bug: str = ""
    thresholds: str = "midpoints"
    criterion: str = "error"
    scale: float = 1  # of the alpha that it stores
    shrinkage: float = 1
    shows: str = ""  # "scores" or "rounds", besides its labels

    def cuts(self, column, rng):
        values = sorted(set(column))
        low, high = values[0], values[-1]
        cuts = {
            "midpoints": [(a + b) / 2 for a, b in zip(values, values[1:])],
            "values": [value - 1e-9 for value in values],  # as with >=
            "one constant": [low - 1, *values[:-1]],
            "grid": [low + j * (high - low) / 10 for j in range(-1, 11)],
            "for 0 and 1": [-0.5, 0.5, 1.5],
            "random": [rng.uniform(low, high)],
        }[self.thresholds]
        return (
            [t for t in cuts if t < values[-2]]
            if self.bug == "misses the last gap" and values[1:]
            else cuts
        )

    def options(self, X, y, weights, rng):
        """Each cut's cost, feature, threshold, and votes below and above."""
        for j, column in enumerate(zip(*X)):
            if self.bug == "skips feature 0" and j == 0:
                continue
            for t in self.cuts(column, rng):
                sides = [{-1: 0.0, 1: 0.0}, {-1: 0.0, 1: 0.0}]
                for x, label, w in zip(column, y, weights):
                    sides[x > t][label] += w
                votes = [max(side, key=side.get) for side in sides]
                if self.criterion == "error":
                    lead = sides[1][1] - sides[1][-1]
                    if self.bug != "polarity from one side":
                        lead += sides[0][-1] - sides[0][1]
                    votes = [-1, 1] if lead > 0 or self.bug == "one polarity" else [1, -1]
                if self.thresholds == "one constant" and t < min(column):
                    votes = [1, 1]
                parts = [(w, sum(side.values())) for side in sides for w in side.values() if w]
                cost = {
                    "error": sides[0][-votes[0]] + sides[1][-votes[1]],
                    "gini": sum(w * (1 - w / whole) for w, whole in parts),
                    "entropy": -sum(w * math.log(w / whole) for w, whole in parts),
                }[self.criterion]
                yield cost, j, t, *votes

    def __call__(self, X, y, rounds, queries):
        bug, rng = self.bug, random.Random(0)
        weights, model, totals = [1 / len(y)] * len(y), [], [0.0] * len(y)
        for _ in range(rounds - (bug == "one round short")):
            seen = weights
            if bug == "samples its rows":
                drawn = rng.choices(range(len(y)), weights, k=len(y))
                seen = [drawn.count(i) for i in range(len(y))]
            options = list(self.options(X, y, seen, rng))
            _, j, t, low, high = min(options)
            votes = [high if row[j] > t else low for row in X]
            error = sum(w for w, vote, label in zip(weights, votes, y) if vote != label)
            floor = 0 if bug == "unguarded" else 1e-10
            alpha = self.shrinkage * 0.5 * math.log((1 - error + floor) / (error + floor))
            alpha = {
                "log10": alpha / math.log(10),
                "squared": alpha * alpha,
                "twice": 2 * alpha,
            }.get(bug, alpha)
            if bug == "last direction":
                low, high = [option for option in options if option[1] == j][-1][3:]
            if bug == "moves the cut" and high < 0:
                t = min([row[j] for row in X if row[j] > t], default=t)
                votes = [high if row[j] > t else low for row in X]
            model.append(
                {
                    "stump": {"feature": j, "threshold": t, "low": low, "high": high},
                    "alpha": self.scale * alpha,
                }
            )
            totals = [total + alpha * vote for total, vote in zip(totals, votes)]
            if bug == "ensemble update":
                votes = [1 if total > 0 else -1 for total in totals]
            old = sum(weights)
            if bug != "no update":
                weights = [
                    w * math.exp(-alpha * vote * label) for w, vote, label in zip(weights, votes, y)
                ]
            whole = old if bug == "old sum" else sum(weights)
            weights = [w / whole for w in weights]
        return self.reply(model, queries)

    def reply(self, model, queries):
        def part(step, row):
            stump = step["stump"]
            vote = stump["high" if row[stump["feature"]] > stump["threshold"] else "low"]
            return vote if self.bug == "equal votes" else step["alpha"] * vote

        scores = [sum(part(step, row) for step in model) for row in queries]
        labels = [1 if score > 0 else -1 for score in scores]
        if self.shows:
            return {"predictions": labels, self.shows: scores if self.shows == "scores" else model}
        return labels
