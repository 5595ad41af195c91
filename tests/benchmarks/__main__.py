"""Prints the tables of spec/manual/speed.md: tox -e bench [-- SECTION ...]"""

import os
import sys

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before numpy loads

from . import commands, library

SECTIONS = {**library.SECTIONS, **commands.SECTIONS}

for name in sys.argv[1:] or SECTIONS:
    print(f"\n## {name}\n", flush=True)
    for number, row in enumerate(SECTIONS[name]()):
        print("| " + " | ".join(row) + " |", flush=True)
        if number == 0:
            print("|---" + "|--:" * (len(row) - 1) + "|")
