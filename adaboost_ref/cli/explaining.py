"""The explain command."""

from __future__ import annotations

import sys
from argparse import Namespace

from ..algorithms.adaboost import Midpoints
from ..tables.labelled import CHOICES, Choices, training_table
from ..worked.narration import narrate
from ..worked.solution import Solution
from .options import given, threshold_rule
from .output import print_in_utf8, print_notes


def explain(args: Namespace) -> int:
    table = training_table(args.data, Choices(**given(args, *CHOICES)))
    rule = threshold_rule(args) or Midpoints()
    solution = Solution(narrate(table, args.rounds, rule, args.early_stop is not False))
    print_notes(table.notes, table.cautions, sys.stderr)
    if args.to != "text":
        print_in_utf8()
    print(solution if args.to == "text" else getattr(solution, args.to)().rstrip())
    return 0
