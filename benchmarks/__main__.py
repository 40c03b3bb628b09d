"""python -m benchmarks [CASE ...]: print a Markdown row for each measurement."""

import sys
import tempfile
from pathlib import Path

from benchmarks import commands, ngrams, selection, sequences, texts  # noqa: F401
from benchmarks.harness import CASES, DATA

names = sys.argv[1:] or sorted(CASES, key=lambda name: name == "solver")
if set(names) - set(CASES):
    sys.exit(f"The cases are: {' '.join(CASES)}")
DATA.mkdir(exist_ok=True)
print("| Job | fsel s | MB | Peer | s | MB | Ratio | Check |\n|---|--:|--:|---|--:|--:|--:|---|")
for name in names:
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        CASES[name](Path(scratch))
