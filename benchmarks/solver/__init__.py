"""The solver alone, against other solvers. `run.py` can also be run by itself, on chosen cases."""

import subprocess
import sys

from benchmarks.harness import ROOT, case, line

HEADER = "| Case | fsel s | MB | Fastest peer | s | MB | Ratio |\n|---|--:|--:|---|--:|--:|--:|"
SHAPES_HEADER = (
    "| Shape | Ratio | Fresh seeds | Where a peer finished | Slower | Worst | Longest fit, s |\n"
    "|---|--:|--:|--:|--:|---|--:|"
)
QUICK_CASES = ("reviews-l?", "pos-l?", "pos-softmax-l2", "comp-softmax-l2")
REAL_CASES = ("conll-one-l?", "penn-l?", "szeged-l?", *QUICK_CASES)


def _run(*arguments):
    command = [sys.executable, "-m", "benchmarks.solver.run", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as running:
        for printed in running.stdout:
            line(*printed.rstrip("\n").split("\t"))
    if running.returncode:
        sys.exit("The solver's benchmark failed.")


@case(HEADER)
def solver(scratch):
    _run(*REAL_CASES, "scaling")


@case(SHAPES_HEADER)
def solver_shapes(scratch):
    _run("*/*", "--timeout", "10")


@case(HEADER, only_quick=True)
def solver_quick(scratch):
    _run(*QUICK_CASES)


@case(SHAPES_HEADER, only_quick=True)
def solver_shapes_quick(scratch):
    _run("*/ovr-*-1", "--timeout", "5")
