"""The solver alone, against other solvers. `run.py` can also be run by itself, on chosen cases."""

import subprocess
import sys

from benchmarks.harness import ROOT, case, line

HEADER = (
    "| Case | fsel s | MB | Fastest peer | s | MB | Ratio | Peers that were stopped |\n"
    "|---|--:|--:|---|--:|--:|--:|---|"
)


@case(HEADER)
def solver(scratch):
    command = [sys.executable, ROOT / "benchmarks" / "solver" / "run.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        for printed in running.stdout:
            line(*printed.rstrip("\n").split("\t"))
    if running.returncode:
        sys.exit("The solver's benchmark failed.")
