"""Run the benchmarks, and print their Markdown tables."""

import argparse
import compileall
import re
import tempfile
from pathlib import Path

from benchmarks import (  # noqa: F401  (each registers its cases)
    deploying,
    keyness,
    ngrams,
    quality,
    selection,
    sequences,
    solver,
    sweeps,
    texts,
    thesis,
)
from benchmarks.commands import run
from benchmarks.harness import CASES, DATA, PEERS, PRINTED, ROOT

QUICK = [
    *("demo", "books", "sweep", "all-chunks", "documents"),
    *("solver-quick", "solver-shapes-quick"),
]


def publish(header, rows):
    """Replace the manual's table that has this header."""
    table = re.compile(re.escape(header) + r"\n(\|.*\n)*")
    for page in (ROOT / "docs").glob("*.md"):
        new = table.sub(lambda _: "\n".join([header, *rows, ""]), page.read_text("utf-8"))
        page.write_text(new, "utf-8")


parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("cases", nargs="*", help=f"by default all: {' '.join(CASES)}")
parser.add_argument("--quick", action="store_true", help=f"a short run: {' '.join(QUICK)}")
parser.add_argument("--write", action="store_true", help="put each finished table in the manual")
options = parser.parse_args()
if unknown := set(options.cases) - set(CASES):
    parser.error(f"no case is called {min(unknown)}. The cases are: {' '.join(CASES)}")

DATA.mkdir(exist_ok=True)
compileall.compile_dir(ROOT / "fsel", quiet=1)  # as an installed package is
SPEED_HEADERS = (run.HEADER, PEERS, solver.HEADER, solver.SHAPES_HEADER, deploying.HEADER)
for header in (*SPEED_HEADERS, *quality.HEADERS, *thesis.HEADERS):
    every = [name for name in CASES if CASES[name][0] == header]
    every.sort(key=lambda name: name != "demo")  # a child's peak memory starts from this process's
    whole = [name for name in every if not CASES[name][2]]
    asked = [*options.cases, *(QUICK if options.quick else [])]
    chosen = [name for name in every if name in asked] if asked else whole
    PRINTED.clear()
    print(f"\n{header}\n" * bool(chosen), end="", flush=True)
    for name in chosen:
        with tempfile.TemporaryDirectory(dir=DATA) as scratch:
            CASES[name][1](Path(scratch))
    if options.write and chosen == whole:
        publish(header, PRINTED)
